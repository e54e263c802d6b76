/* The interface between the host code that wavecc generates and the runtime. Object files outlive the compiler that
   made them, so nothing here may change without a new WAVECC_BUNDLE_VERSION. It needs no other header. */
#ifndef WAVECC_HOST_ABI_H
#define WAVECC_HOST_ABI_H

#define WAVECC_BUNDLE_MAGIC "WAVECCB" /* Eight bytes with its terminator. */
#define WAVECC_BUNDLE_VERSION 1

/* A bundle holds the device code of one translation unit: this header, `entry_count` entries, and the code objects
   that they locate. It is little-endian, 8-aligned and free of pointers, so it is also a file format. Its address
   names the module in the calls below, and the runtime reads it when it is first needed.
   A reader skips the entries whose names it does not know. That named "portable" holds IR, in a format with a version
   of its own, from which a code object can be made for any other target. */
struct __wavecc_bundle {
  char magic[8];
  unsigned int version;
  unsigned int entry_count;
  unsigned long long size; /* Of the whole bundle. */
};

struct __wavecc_bundle_entry {
  char target[16];           /* "gfx1100", padded with zeros. */
  unsigned long long offset; /* From the start of the bundle; a multiple of 8. */
  unsigned long long size;
};

#ifdef __cplusplus
extern "C" {
#endif

/* Registration touches no GPU. The calls may come in any order, from static constructors, and may be repeated.
   Every `name` is a symbol of the code object (a kernel's without ".kd") and must live as long as the bundle. */

/* Lets the emulator choose a target that the program has code for. The calls below imply it. */
void __wavecc_register_bundle(const void* bundle);

/* For the destructor of a shared library or program: waits for running kernels and forgets the bundle. */
void __wavecc_unregister_bundle(const void* bundle);

/* Makes the address of a kernel's host stub usable with cudaLaunchKernel, cudaFuncGetAttributes and the like. */
void __wavecc_register_kernel(const void* bundle, const void* stub, const char* name);

/* Makes the host shadow of a __device__ or __constant__ variable usable with cudaMemcpyToSymbol and the like.
   The code object must define `name` in .symtab, with any binding. */
void __wavecc_register_variable(const void* bundle, const void* shadow, const char* name, __SIZE_TYPE__ size);

/* A __managed__ variable lives in its host definition, at `storage`, so host code needs no rewriting. In the code
   object `name` is a pointer, which the runtime sets to the GPU's address for that storage when it loads the module. */
void __wavecc_register_managed(const void* bundle, void* storage, const char* name, __SIZE_TYPE__ size);

/* kernel<<<grid, block, shared, stream>>>(arguments) pushes a configuration and then calls the stub. The stack is
   per thread, so an argument may itself launch. Returns 0. cuda_runtime.h wraps it as __wavecc_configure(dim3, dim3,
   size_t = 0, cudaStream_t = 0). */
unsigned __wavecc_push_configuration(unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                                     unsigned block_y, unsigned block_z, __SIZE_TYPE__ shared_bytes, void* stream);

/* The body of a stub: pops the configuration and launches. `arguments` points to each of the kernel's parameters, in
   order, and the metadata gives their sizes. It needs no earlier registration. Errors go to cudaGetLastError. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __wavecc_launch __wavecc_launch_ptsz
#endif
void __wavecc_launch(const void* bundle, const char* name, void** arguments);

/* The target of a GPU, such as "gfx1100", for NVRTC. Null if there is no such GPU, or none that can be used. */
const char* __wavecc_device_target(int ordinal);

/* Does nothing. Every unit calls it, so that a link with another runtime fails with this name for its message. */
void __this_object_needs_the_cudart_of_wavecc__not_NVIDIAs(void);

#ifdef __cplusplus
}
#endif

#endif
