// noexcept as part of a function's type.
#include "../../lower/cases/agree.cuh"
#include <type_traits>

BOTH int quiet(int x) noexcept { return x + 1; }
BOTH int loud(int x) { return x + 2; }
template <class T> BOTH T quiet_if_small(T x) noexcept(sizeof(T) <= 4) { return x + 3; }
struct Methods {
  BOTH int quiet() const noexcept { return 4; }
  BOTH int loud() const { return 5; }
};
struct MoreMethods : Methods {};

template <class F> struct Form;
template <class R, class... A> struct Form<R(A...)> { static constexpr int value = 1; };
template <class R, class... A> struct Form<R(A...) noexcept> { static constexpr int value = 2; };
template <class C, class R> struct Form<R (C::*)() const> { static constexpr int value = 3; };
template <class C, class R> struct Form<R (C::*)() const noexcept> { static constexpr int value = 4; };
template <bool Quiet> struct Form<int (*)(int) noexcept(Quiet)> { static constexpr int value = 5 + Quiet; };
template <class F> BOTH int& counter_of(int (&counters)[5]) { return counters[Form<F>::value]; }

CASE(specializations_tell_them_apart) {
  auto lambda = []() noexcept { return 0; };
  log(Form<decltype(quiet)>::value), log(Form<decltype(loud)>::value);
  log(Form<decltype(quiet_if_small<int>)>::value), log(Form<decltype(quiet_if_small<long>)>::value);
  log(Form<decltype(&Methods::quiet)>::value), log(Form<decltype(&Methods::loud)>::value);
  log(Form<decltype(&decltype(lambda)::operator())>::value), log(Form<std::remove_pointer_t<decltype(+lambda)>>::value);
  log(Form<decltype(&quiet)>::value), log(Form<decltype(&loud)>::value), log(Form<int(int) noexcept(false)>::value);
  int counters[5] = {0, 10, 20};
  log(counter_of<int()>(counters)), log(counter_of<int() noexcept>(counters));
}

BOTH int takes(int (*)(int)) { return 1; }
BOTH int takes(int (*)(int) noexcept) { return 2; }
template <class R, class A> BOTH R through_pointer(R (*function)(A), A a) { return function(a); }
template <class R, class A> BOTH R through_reference(R (&function)(A), A a) { return function(a); }
template <class C> BOTH int through_member(int (C::*method)() const) { return (C().*method)(); }
template <bool Quiet> BOTH int deduces(int (*)(int) noexcept(Quiet)) { return Quiet; }
template <int (*Function)(int)> BOTH int as_argument(int x) { return Function(x); }

CASE(noexcept_may_be_dropped) {
  int (*plain)(int) = quiet;
  int (&reference)(int) = quiet;
  int (MoreMethods::*method)() const = &Methods::quiet;
  log(plain(seed)), log(reference(seed)), log((MoreMethods().*method)()), log(plain == &quiet);
  log((seed > 0 ? &quiet : &loud)(seed)), log((seed > 0 ? loud : quiet)(seed));
  log(takes(quiet)), log(takes(loud)), log(takes(plain)), log(takes(quiet_if_small<int>));
  log(through_pointer(quiet, seed)), log(through_reference(quiet, seed)), log(through_member(&Methods::quiet));
  log(deduces(quiet)), log(deduces(loud)), log(as_argument<quiet>(seed)), log(as_argument<quiet_if_small>(seed));
  log(std::is_convertible_v<int (*)(), int (*)() noexcept>), log(std::is_convertible_v<int (**)() noexcept, int (**)()>);
}

CASE(calls_through_pointers) {
  typedef int Quiet(int) noexcept;
  Quiet* pointer = quiet_if_small;
  auto plain = &loud;
  auto quiet_method = &Methods::quiet;
  auto loud_method = &Methods::loud;
  log(pointer(seed)), log(noexcept(pointer(1))), log(noexcept(plain(1)));
  log(noexcept((Methods().*quiet_method)())), log(noexcept((Methods().*loud_method)()));
}
