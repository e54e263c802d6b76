// The first header of a .cu file's host half: what the text that wavecc rewrites calls. It must stay within C++11.
#pragma once

// The other CUDA specifiers are defined as themselves, on the command line.
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#include "../cuda_runtime.h"
#include "host_abi.h"

// wavecc fills these sections in the object file. From the one pointer it learns how this machine relocates them.
__asm__(
    ".pushsection .wavecc.link,\"e\"\n__wavecc_unit_records:\n.popsection\n"
    ".pushsection .wavecc.bundle,\"a\"\n.balign 8\n__wavecc_unit_bundle:\n.popsection\n"
    ".pushsection .data.rel.ro.wavecc,\"aw\"\n.balign 8\n__wavecc_unit:\n.quad __wavecc_unit\n.popsection");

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

  void launch(Argument<Parameters>... arguments) const {
    void* addresses[] = {arguments.address()..., nullptr};
    __wavecc_launch(kernel.bundle, kernel.name, addresses);
  }

  Kernel kernel;
  unsigned parameter_sizes[sizeof...(Parameters) + 1];
};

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

#ifdef __CUDACC_EXTENDED_LAMBDA__

// An extended lambda becomes a Closure, whose type spells out its captures and whose layout is the device's.
namespace {
template <int Number>
struct Site {};
}  // namespace

template <class... Items>
struct List {};
template <class T, T>
struct Value {};

template <unsigned... Each>
struct Indices {};
template <unsigned Count, unsigned... Each>
struct IndicesBelow : IndicesBelow<Count - 1, Count - 1, Each...> {};
template <unsigned... Each>
struct IndicesBelow<0, Each...> {
  typedef Indices<Each...> type;
};

template <unsigned Index, class T>
struct Capture {
  explicit Capture(const T& source) : value(source) {}
  T value;
};

template <unsigned Index, class T, unsigned long Length>
struct Capture<Index, T[Length]> {
  explicit Capture(const T (&source)[Length]) { __builtin_memcpy(value, source, sizeof(value)); }
  T value[Length];
};

template <class Closure, class Signature>
struct Callable {
  template <class... Arguments>
  void operator()(Arguments&&...) const {
    device_only();
  }
};

// The host's code for a __host__ __device__ lambda is reached through the type, which keeps it out of the object.
template <class Closure, class Result, class... Parameters>
struct Callable<Closure, Result(Parameters...)> {
  Result operator()(Parameters... arguments) const {
    return entry()(static_cast<const Closure&>(*this), static_cast<Parameters&&>(arguments)...);
  }

  template <class Factory>
  static void use_factory(const Factory& factory) {
    static const Factory kept = factory;
    static const Entry installed = entry() = [](const Closure& closure, Parameters... arguments) -> Result {
      return closure.rebuild(kept)(static_cast<Parameters&&>(arguments)...);
    };
    (void)installed;
  }

 private:
  typedef Result (*Entry)(const Closure&, Parameters...);
  static Entry& entry() {
    static Entry function;
    return function;
  }
};

template <class Where, class Constants, class Signature, class Numbers, class... Captures>
struct Closure;

template <class Where, class Constants, class Signature, unsigned... Each, class... Captures>
struct Closure<Where, Constants, Signature, Indices<Each...>, Captures...>
    : Callable<Closure<Where, Constants, Signature, Indices<Each...>, Captures...>, Signature>,
      Capture<Each, Captures>... {
  explicit Closure(Where, const Captures&... captures) : Capture<Each, Captures>(captures)... {}

  template <class Factory>
  auto rebuild(const Factory& factory) const -> decltype(factory(*static_cast<const Captures*>(nullptr)...)) {
    return factory(Capture<Each, Captures>::value...);
  }
};

template <int Number, class Constants, class Signature, class... Captures>
using ClosureAt =
    Closure<Site<Number>, Constants, Signature, typename IndicesBelow<sizeof...(Captures)>::type, Captures...>;

template <class Lambda, class Result, class... Parameters>
List<Result(Parameters...)> signature_of(Result (Lambda::*)(Parameters...) const);

template <class Wrapped>
struct Unwrapped;
template <class T>
struct Unwrapped<List<T>> {
  typedef T type;
};

template <class Lambda>
using SignatureOf = typename Unwrapped<decltype(signature_of(&Lambda::operator()))>::type;

template <class T>
List<T> stored_type_of(const T&);
template <class Wrapped>
using Stored = const typename Unwrapped<Wrapped>::type&;

template <int Number, class Constants, class... Captures>
ClosureAt<Number, Constants, void, Captures...> device_lambda(const Captures&... captures) {
  return ClosureAt<Number, Constants, void, Captures...>(Site<Number>(), captures...);
}

// `factory` captures nothing, and makes the lambda that the user wrote from the captured values.
template <int Number, class Constants, class Factory, class... Captures>
auto host_device_lambda(Factory factory, const Captures&... captures)
    -> ClosureAt<Number, Constants, SignatureOf<decltype(factory(captures...))>, Captures...> {
  typedef ClosureAt<Number, Constants, SignatureOf<decltype(factory(captures...))>, Captures...> Result;
  Result::use_factory(factory);
  return Result(Site<Number>(), captures...);
}

#endif

}  // namespace __wavecc
