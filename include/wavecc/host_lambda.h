// What an extended lambda becomes in the host half: a Closure, whose layout is the device's and whose type spells out
// what the device pass must know of the lambda's surroundings. It must stay within C++11.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

namespace __wavecc {

template <class T>
struct LambdaTraits {
  enum { kIsForDevice = false, kIsForBoth = false, kShowsResult = false };
};
template <class T>
using TraitsOf = LambdaTraits<typename std::remove_cv<T>::type>;

#define __nv_is_extended_device_lambda_closure_type(...) (::__wavecc::TraitsOf<__VA_ARGS__>::kIsForDevice != 0)
#define __nv_is_extended_host_device_lambda_closure_type(...) (::__wavecc::TraitsOf<__VA_ARGS__>::kIsForBoth != 0)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  (::__wavecc::TraitsOf<__VA_ARGS__>::kShowsResult != 0)

#if defined(__CUDACC_EXTENDED_LAMBDA__) || defined(__HIP__)

namespace {
template <int Number>
struct Site {};
}  // namespace

template <class... Items>
struct List {};
// A variable's type or a template argument; a pack has several.
template <bool kIsConstant, class... Items>
struct Name {};
template <class T, T>
struct Value {};
template <class Specialization>
struct TemplateIn {};

// nvcc says `int` for a result that the host does not know. This serves as one, but cannot reach a kernel unnoticed.
enum UnknownResult : int {};

template <class T>
using IsConstInteger = std::integral_constant<bool, (std::is_integral<T>::value || std::is_enum<T>::value) &&
                                                        std::is_const<T>::value && !std::is_volatile<T>::value>;

// Reading a constant needs no capture by the lambdas around ours, but binding a reference to it would.
template <class T>
using Passed =
    typename std::conditional<std::is_scalar<T>::value && std::is_const<T>::value, typename std::remove_cv<T>::type,
                              const typename std::remove_reference<T>::type&>::type;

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

template <class T>
void assign(T& target, const T& source) {
  target = source;
}
template <class T, unsigned long Length>
void assign(T (&target)[Length], const T (&source)[Length]) {
  for (unsigned long index = 0; index < Length; ++index) __wavecc::assign(target[index], source[index]);
}

template <unsigned Index, class T, unsigned long Length>
struct Capture<Index, T[Length]> {
  explicit Capture(const T (&source)[Length]) { __wavecc::assign(value, source); }
  T value[Length];
};

// The host's lambda must stay out of the closure's type, as the device pass could not name it.
template <class Result, class... Parameters>
struct Operations {
  typedef Result (*Function)(Parameters...);

  template <class Lambda>
  static const Operations* of() {
    static const Operations operations = {call_as<Lambda>, copy_as<Lambda>, destroy_as<Lambda>,
                                          convert_as<Lambda>(std::is_convertible<Lambda, Function>())};
    return &operations;
  }

  template <class Lambda>
  static Result call_as(void* lambda, Parameters&&... arguments) {
    return (*static_cast<Lambda*>(lambda))(static_cast<Parameters&&>(arguments)...);
  }
  template <class Lambda>
  static void copy_as(void* target, void* source) {
    ::new (target) Lambda(*static_cast<const Lambda*>(source));
  }
  template <class Lambda>
  static void destroy_as(void* lambda) {
    static_cast<Lambda*>(lambda)->~Lambda();
  }
  template <class Lambda>
  static Function function_of(void* lambda) {
    return *static_cast<Lambda*>(lambda);
  }
  typedef Function (*Conversion)(void*);
  template <class Lambda>
  static constexpr Conversion convert_as(std::true_type) {
    return function_of<Lambda>;
  }
  template <class Lambda>
  static constexpr Conversion convert_as(std::false_type) {
    return nullptr;
  }

  Result (*call)(void*, Parameters&&...);
  void (*copy)(void*, void*);
  void (*destroy)(void*);
  Conversion convert;
};

// It has exactly `kSize` bytes, and is trivially copyable if the lambda is.
template <unsigned long kSize, unsigned long kAlignment, class Table, bool kIsTrivial>
struct HostLambda {
  alignas(kAlignment) mutable unsigned char bytes[kSize - sizeof(void*)];
  const Table* operations;
};

template <unsigned long kSize, unsigned long kAlignment, class Table>
struct HostLambda<kSize, kAlignment, Table, false> : HostLambda<kSize, kAlignment, Table, true> {
  HostLambda() { this->operations = nullptr; }
  HostLambda(const HostLambda& other) : HostLambda() {
    other.operations->copy(this->bytes, other.bytes);
    this->operations = other.operations;
  }
  HostLambda& operator=(const HostLambda&) = delete;
  ~HostLambda() {
    if (this->operations) this->operations->destroy(this->bytes);
  }
};

template <class Result>
struct OnDevice {};
template <unsigned long kSize, unsigned long kAlignment, class Signature, bool kIsTrivial, bool kIsNoexcept,
          bool kConverts>
struct OnBoth {};

// `Closure` keeps this empty base from being displaced by that of a captured closure.
template <class Closure, class Host>
struct Callable;

template <class Closure, class Result>
struct Callable<Closure, OnDevice<Result>> {
  template <class Where, class Empty>
  Callable(Where, Empty&) {}

  template <class... Arguments>
  __attribute__((noinline, noipa, used, warning("host code cannot call a __device__ lambda"))) Result
  operator()(Arguments&&...) const {
    device_only();
  }
};

template <class Closure, unsigned long kSize, unsigned long kAlignment, class Result, class... Parameters,
          bool kIsTrivial, bool kIsNoexcept, bool kConverts>
struct Callable<Closure, OnBoth<kSize, kAlignment, Result(Parameters...), kIsTrivial, kIsNoexcept, kConverts>> {
  typedef Operations<Result, Parameters...> Table;

  template <class Where, class Lambda>
  Callable(Where, Lambda& lambda) {
    static_assert(sizeof host_ == kSize, "the device pass counts on this size");
    ::new (static_cast<void*>(host_.bytes)) Lambda(static_cast<Lambda&&>(lambda));
    host_.operations = Table::template of<Lambda>();
  }

  Result operator()(Parameters... arguments) const noexcept(kIsNoexcept) {
    return host_.operations->call(host_.bytes, static_cast<Parameters&&>(arguments)...);
  }

  template <bool kIsWanted = kConverts, class = typename std::enable_if<kIsWanted>::type>
  operator typename Table::Function() const {
    return host_.operations->convert(host_.bytes);
  }

 private:
  HostLambda<kSize, kAlignment, Table, kIsTrivial> host_;
};

template <class Where, class Names, class Host, class Numbers, class... Captures>
struct Closure;

template <class Where, class Names, class Host, unsigned... Each, class... Captures>
struct Closure<Where, Names, Host, Indices<Each...>, Captures...>
    : Callable<Closure<Where, Names, Host, Indices<Each...>, Captures...>, Host>, Capture<Each, Captures>... {
  template <class Lambda>
  Closure(Where, Lambda& lambda, const Captures&... captures)
      : Callable<Closure, Host>(Where(), lambda), Capture<Each, Captures>(captures)... {}
};

template <class Where, class Names, class Host, class... Rest>
struct LambdaTraits<Closure<Where, Names, Host, Rest...>> {
  enum { kIsForDevice = false, kIsForBoth = true, kShowsResult = false };
};
template <class Where, class Names, class Result, class... Rest>
struct LambdaTraits<Closure<Where, Names, OnDevice<Result>, Rest...>> {
  enum { kIsForDevice = true, kIsForBoth = false, kShowsResult = !std::is_same<Result, UnknownResult>::value };
};

template <int Number, class Names, class Host, class... Captures>
using ClosureAt = Closure<Site<Number>, Names, Host, typename IndicesBelow<sizeof...(Captures)>::type, Captures...>;

template <int Number, class Names, class Result, class Empty, class... Captures>
ClosureAt<Number, Names, OnDevice<Result>, Captures...> device_lambda(Empty empty, const Captures&... captures) {
  return {Site<Number>(), empty, captures...};
}

template <class Lambda, class Result, class... Parameters>
struct Describe {
  static const unsigned long kAlignment = alignof(Lambda) > alignof(void*) ? alignof(Lambda) : alignof(void*);
  static const unsigned long kSize = (sizeof(Lambda) + sizeof(void*) + kAlignment - 1) / kAlignment * kAlignment;
  typedef OnBoth<kSize, kAlignment, Result(Parameters...),
                 std::is_trivially_copy_constructible<Lambda>::value && std::is_trivially_destructible<Lambda>::value,
                 noexcept(std::declval<Lambda&>()(std::declval<Parameters>()...)),
                 std::is_convertible<Lambda, Result (*)(Parameters...)>::value>
      type;
};

template <class Lambda, class Result, class... Parameters>
typename Describe<Lambda, Result, Parameters...>::type describe(Result (Lambda::*)(Parameters...) const);
template <class Lambda, class Result, class... Parameters>
typename Describe<Lambda, Result, Parameters...>::type describe(Result (Lambda::*)(Parameters...));

// As with nvcc, host calls go to the lambda that the user wrote, and the device gets its own copy of the captures.
template <int Number, class Names, class Lambda, class... Captures>
ClosureAt<Number, Names, decltype(__wavecc::describe(&Lambda::operator())), Captures...> host_device_lambda(
    Lambda lambda, const Captures&... captures) {
  return {Site<Number>(), lambda, captures...};
}

#endif

}  // namespace __wavecc
