// What the parts with AMD's builtins are written with.
#ifndef __WAVECC_BUILTIN

// They are always inlined, so that an argument which the instruction holds becomes a constant there.
#define __WAVECC_BUILTIN __device__ __forceinline__

// The first line of a statement's text, by which an error names the builtin (src/ir/assembly.h).
#define __WAVECC_NAMING(name) "; " #name "\n"
#define __WAVECC_AMDGCN(name) "; __builtin_amdgcn_" #name "\n"

// An error at the user's line, unless the target's answers rule this path out.
#define __WAVECC_REFUSE(name, why) asm volatile(".error \"" name ": " why "\"")

#endif
