// The first header of a .cu file's host half: what the text that wavecc rewrites calls. It must stay within C++11.
#pragma once

// The other CUDA specifiers are defined as themselves, on the command line.
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Our headers declare built-in functions with this (prelude.h).
#define __WAVECC_OP(...)

#include "../cuda_runtime.h"
#include "assembled_kernels.h"
#include "host_abi.h"

// Calls to __device__ functions draw this warning. wavecc makes it an error in the functions that must make none.
#pragma GCC diagnostic ignored "-Wattribute-warning"

// wavecc fills these sections in the object file. From the one pointer it learns how this machine relocates them.
__asm__(
    ".pushsection .wavecc.link,\"e\"\n__wavecc_unit_records:\n.popsection\n"
    ".pushsection .wavecc.bundle,\"a\"\n.balign 8\n__wavecc_unit_bundle:\n.popsection\n"
    ".pushsection .data.rel.ro.wavecc,\"aw\"\n.balign 8\n__wavecc_unit:\n.quad __wavecc_unit\n.popsection");

// A shared library exports none of this.
#pragma GCC visibility push(hidden)
namespace __wavecc {

// The host's body for a function that exists only on the device.
[[noreturn]] inline void device_only() {
  fputs("wavecc: host code called a function that is only __device__\n", stderr);
  __builtin_abort();
}

// A stub learns its kernel's name when the unit is registered: only the device pass knows it.
struct Kernel {
  const void* bundle;
  const char* name;
};

template <class T>
struct Argument {
  static const unsigned kSize = sizeof(T);
  Argument(const T& value) : pointer(__builtin_addressof(value)) {}
  void* address() { return const_cast<void*>(pointer); }
  const volatile void* pointer;
};

// A reference reaches the kernel as a pointer.
template <class T>
struct Argument<T&> {
  static const unsigned kSize = sizeof(T*);
  Argument(T& value) : pointer(__builtin_addressof(value)) {}
  void* address() { return &pointer; }
  T* pointer;
};

template <class T>
struct Argument<T&&> : Argument<T&> {
  using Argument<T&>::Argument;
};

template <class... Parameters>
struct Stub {
  // wavecc reads the sizes from the object file, and compares them with the device's.
  constexpr Stub() : kernel(), parameter_sizes{Argument<Parameters>::kSize...} {}

  // As with nvcc, the file that defines a kernel decides what its null stream means. So no two files share this code.
  __attribute__((always_inline)) void launch(Argument<Parameters>... arguments) const {
    void* addresses[] = {arguments.address()..., nullptr};
    __wavecc_launch(kernel.bundle, kernel.name, addresses);
  }

  Kernel kernel;
  unsigned parameter_sizes[sizeof...(Parameters) + 1];
};

// A kernel that this file only declares may be in a .s file. Any other ignores the offer.
template <class... Parameters>
struct OfferingLaunch {
  void operator()(Parameters... parameters) const { offer(parameters..., static_cast<Parameters&&>(parameters)...); }

  void offer(Argument<Parameters>... arguments, Parameters&&... parameters) const {
    void* addresses[] = {arguments.address()..., nullptr};
    const unsigned sizes[] = {Argument<Parameters>::kSize..., 0};
    offered_arguments() = OfferedArguments{addresses, sizes};
    stub(static_cast<Parameters&&>(parameters)...);
    offered_arguments() = OfferedArguments();
  }

  void (*stub)(Parameters...);
};

template <class... Parameters>
OfferingLaunch<Parameters...> offering_arguments(void (*stub)(Parameters...)) {
  return {stub};
}

// wavecc writes a Unit and its symbols at __wavecc_unit.
struct Symbol {
  enum Kind : unsigned long { kKernel, kVariable, kManaged } kind;
  void* address;
  const char* name;
  unsigned long size;
  Kernel* kernel;
};

struct Unit {
  const void* bundle;
  const Symbol* first_symbol;
  const Symbol* end_of_symbols;
};

inline void register_unit(const Unit& unit) {
  __this_object_needs_the_cudart_of_wavecc__not_NVIDIAs();
  __wavecc_register_bundle(unit.bundle);
  for (const Symbol* symbol = unit.first_symbol; symbol != unit.end_of_symbols; ++symbol) {
    if (symbol->kind == Symbol::kKernel) {
      *symbol->kernel = Kernel{unit.bundle, symbol->name};
      __wavecc_register_kernel(unit.bundle, symbol->address, symbol->name);
    } else if (symbol->kind == Symbol::kVariable) {
      __wavecc_register_variable(unit.bundle, symbol->address, symbol->name, symbol->size);
    } else {
      __wavecc_register_managed(unit.bundle, symbol->address, symbol->name, symbol->size);
    }
  }
}

}  // namespace __wavecc
#pragma GCC visibility pop

#include "host_lambda.h"
