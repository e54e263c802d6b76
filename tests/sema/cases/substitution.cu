// Questions that templates ask, where a wrong answer silently picks another function.
#include <type_traits>
#include <utility>

#include "../../lower/cases/agree.cuh"

#define DETECTOR(name, ...)                                                                \
  template <class T, class U = T, class = void> struct name : std::false_type {};          \
  template <class T, class U> struct name<T, U, std::void_t<__VA_ARGS__>> : std::true_type {}

DETECTOR(fits_in_braces, decltype(T{std::declval<U>()}));
DETECTOR(holds_300, decltype(T{300}));
DETECTOR(has_type, typename T::type);
DETECTOR(can_be_made, decltype(T()));
DETECTOR(can_call, decltype((std::declval<T>().*std::declval<U>())()));
template <class P, P> struct Exactly {};
DETECTOR(declares_size, Exactly<int (T::*)() const, &T::size>);

struct Base { BOTH int size() const { return 1; } };
struct Open : Base { using type = int; };
class Closed : Base {
  using type = int;
 public:
  template <class T> BOTH static auto sees_base(T* self) -> decltype(static_cast<Base*>(self), 1) { return 1; }
};
struct Immortal { ~Immortal() = delete; };
struct Pair { int a, b; };
struct TakesInt { BOTH TakesInt(int) {} };

CASE(validity) {
  log(fits_in_braces<int, short>::value), log(fits_in_braces<short, int>::value), log(fits_in_braces<float, int>::value);
  log(fits_in_braces<unsigned, int>::value), log(fits_in_braces<long, unsigned>::value);
  log(fits_in_braces<double, float>::value), log(fits_in_braces<float, double>::value);
  log(fits_in_braces<Pair, long>::value), log(fits_in_braces<TakesInt, long>::value), log(fits_in_braces<TakesInt, char>::value);
  log(holds_300<char>::value), log(holds_300<unsigned short>::value), log(holds_300<float>::value);
  log(has_type<Open>::value), log(has_type<Closed>::value);
  log(std::is_convertible_v<Open*, Base*>), log(std::is_convertible_v<Closed*, Base*>);
  log(std::is_convertible_v<Closed&, Base&>), log(Closed::sees_base((Closed*)nullptr));
  log(can_be_made<Pair>::value), log(can_be_made<Immortal>::value);
  log(can_call<Base&, void (Base::*)() &>::value), log(can_call<Base, void (Base::*)() &>::value);
  log(declares_size<Base>::value), log(declares_size<Open>::value);
}

struct MayThrow {
  BOTH MayThrow() {}
  BOTH MayThrow(MayThrow&&) {}
};
struct HoldsIt { MayThrow member; };
struct Noisy { BOTH ~Noisy() noexcept(false) {} };

CASE(implicit_noexcept) {
  log(std::is_nothrow_move_constructible_v<HoldsIt>), log(std::is_nothrow_move_constructible_v<Pair>);
  log(noexcept(HoldsIt())), log(std::is_nothrow_destructible_v<Noisy>);
}

template <class T> BOTH int by_member_type(const T&, typename T::type*) { return 1; }
template <class T> BOTH int by_member_type(const T&, ...) { return 2; }
template <int N> BOTH int by_parameter_kind() { return 1; }
template <void* P> BOTH int by_parameter_kind() { return 2; }
template <class T, T N> BOTH int bound_of(T (&)[N]) { return N; }
template <class T = int, T N = T()> BOTH int defaulted() { return N + 5; }
template <int N> struct Number {};
template <class A, class B> struct Sum;
template <int N> struct Sum<Number<N>, Number<-N>> { static constexpr int kind = 1; };
template <int N, int M> struct Sum<Number<N>, Number<M>> { static constexpr int kind = 2; };
template <template <template <class> class> class Outer> struct Third { static constexpr int kind = 3; };
template <template <class> class Inner> struct Second {};
BOTH int by_bound(const int (&)[2]) { return 2; }
BOTH int by_bound(const int (&)[3]) { return 3; }

CASE(deduction) {
  int three[3] = {};
  log(by_member_type(Open(), 0)), log(by_member_type(Base(), 0)), log(by_parameter_kind<0>());
  log(bound_of(three)), log(defaulted()), log(Third<Second>::kind), log(by_bound({1})), log(by_bound({1, 2, 3}));
  log(Sum<Number<2>, Number<-2>>::kind), log(Sum<Number<2>, Number<3>>::kind);
}

template <class T> struct Outer {
  template <class U> BOTH int member(U) { return 1; }
  template <class U> struct Inner { static constexpr int kind = 1; };
  struct Plain { static constexpr int kind = 1; };
};
template <> template <class U> BOTH int Outer<char>::member(U) { return 2; }
template <> template <class U> struct Outer<char>::Inner { static constexpr int kind = 2; };
template <> struct Outer<char>::Plain { static constexpr int kind = 2; };

CASE(members_of_one_specialization) {
  log(Outer<int>().member(0)), log(Outer<int>::Inner<int>::kind), log(Outer<int>::Plain::kind);
  log(Outer<char>().member(0)), log(Outer<char>::Inner<int>::kind), log(Outer<char>::Plain::kind);
}

struct Value {
  BOTH int which() { return 1; }
  BOTH int which() const { return 2; }
};
BOTH const Value constant_value() { return {}; }
BOTH int by_reference(Value&&) { return 1; }
BOTH int by_reference(const Value&) { return 2; }
template <class T> BOTH int is_const(T&&) { return std::is_const_v<T>; }

CASE(const_results) {
  log(constant_value().which()), log(by_reference(constant_value())), log(is_const(constant_value()));
  log(static_cast<const Value>(Value()).which()), log(Value().which());
}

BOTH int operator""_digits(const char* text) { return text[0] * 256 + text[2]; }
template <char... Digits> BOTH int operator""_count() { return sizeof...(Digits); }
BOTH int operator""_count(long double) { return -1; }

CASE(literal_operators) { log(0x1f_digits), log(12345_count), log(1.5_count); }

template <class... Types> struct Typed {
  template <Types... Values> struct With { static constexpr int count = sizeof...(Values); };
};

CASE(values_of_a_pack_of_types) { log(Typed<>::With<>::count), log(Typed<int, char>::With<1, 'a'>::count); }

template <class> struct OfOne {};
template <class T, class = void, class... More> struct takes_more : std::false_type {};
template <class T, class... More> struct takes_more<T, std::void_t<OfOne<T, More...>>, More...> : std::true_type {};
template <class... Given> BOTH int still_to_deduce(OfOne<Given...>*) { return 1; }
template <class...> BOTH int still_to_deduce(...) { return 0; }

CASE(expansions_past_the_last_parameter) {
  log(takes_more<int, void>::value), log(takes_more<int, void, char>::value);
  log(still_to_deduce<int>(nullptr)), log(still_to_deduce((OfOne<int>*)nullptr));
}

template <class T> struct GivesExplicitly { explicit operator T(); };
DETECTOR(reaches_member, decltype(std::declval<T>().*std::declval<U>()));
DETECTOR(can_be_destroyed, decltype(std::declval<T&>().~T()));
DETECTOR(can_be_deleted, decltype(delete std::declval<T>()));
DETECTOR(can_be_placed, decltype(::new (std::declval<void*>()) T{std::declval<U>()}));
DETECTOR(can_be_multiplied, decltype(std::declval<T>() * std::declval<U>()));
DETECTOR(can_be_followed, decltype(*std::declval<T>()));
DETECTOR(can_be_indexed, decltype(std::declval<T>()[std::declval<U>()]));
DETECTOR(can_be_applied, decltype(std::declval<T>()(std::declval<U>())));
struct Functor { BOTH int operator()(int) const { return 1; } };

CASE(more_validity) {
  log(can_be_made<int[2]>::value), log(can_be_made<Pair[2]>::value);
  log(std::is_constructible_v<const int&, GivesExplicitly<int>>), log(std::is_constructible_v<int, GivesExplicitly<int>>);
  log(std::is_constructible_v<const int&, GivesExplicitly<int&>>), log(std::is_constructible_v<int&&, GivesExplicitly<int>>);
  log(reaches_member<Open, int Base::*>::value), log(reaches_member<Closed, int Base::*>::value);
  log(can_be_destroyed<int>::value), log(can_be_destroyed<Immortal>::value), log(can_be_destroyed<int[2]>::value);
  log(can_be_deleted<Pair*>::value), log(can_be_deleted<Immortal*>::value), log(can_be_deleted<int>::value);
  log(can_be_placed<TakesInt, int>::value), log(can_be_placed<TakesInt, Pair>::value);
  log(can_be_multiplied<int, float>::value), log(can_be_multiplied<int*, int>::value), log(can_be_multiplied<Pair>::value);
  log(can_be_followed<int*>::value), log(can_be_followed<int>::value), log(can_be_followed<Pair>::value);
  log(can_be_indexed<int*, int>::value), log(can_be_indexed<int*, float>::value), log(can_be_indexed<Pair, int>::value);
  log(can_be_applied<Functor, int>::value), log(can_be_applied<Functor, Pair>::value), log(can_be_applied<Pair>::value);
}

template <class T> BOTH auto allocates(T value) -> decltype(new T(value), 1);
template <class T> BOTH auto allocates(T value) -> decltype(new typename T::type, 1L);
template <class U> BOTH auto allocates(U other) -> decltype(new (U)(other), 0x1) { return sizeof other; }
template <class... Types> BOTH auto counts_pointers(int) -> decltype(sizeof(std::common_type_t<decltype(new Types)...>)) {
  return sizeof...(Types);
}

CASE(allocation_in_signatures) { log(allocates('a')), log(counts_pointers<int, int>(0)); }

template <class A, class B, class Wanted> constexpr bool kMeetIn = std::is_same_v<std::common_type_t<A, B>, Wanted>;

CASE(composite_member_pointers) {
  log(kMeetIn<const int Base::*, volatile int Open::*, const volatile int Open::*>);
  log(kMeetIn<int (Open::*)(), int (Base::*)(), int (Open::*)()>);
  log(kMeetIn<int Base::**, const int Base::**, const int Base::* const*>);
}

template <class T> struct Asker {
  template <class U, class = void> struct Sees : std::false_type {};
  template <class U> struct Sees<U, std::void_t<typename U::Secret>> : std::true_type {};
};
class Confiding {
  friend struct Asker<int>;
  using Secret = int;
};

CASE(friends_among_specializations) { log(Asker<int>::Sees<Confiding>::value), log(Asker<char>::Sees<Confiding>::value); }

struct Throwing { BOTH ~Throwing() noexcept(false) {} };
struct HoldsThrowing { BOTH ~HoldsThrowing() {} Throwing member; };
struct Quiet { BOTH ~Quiet() {} Pair member; };
struct Shaky { volatile int value; };

CASE(properties_of_classes) {
  log(noexcept(Throwing())), log(noexcept(HoldsThrowing())), log(noexcept(Quiet()));
  log(std::is_nothrow_destructible_v<HoldsThrowing>), log(std::is_nothrow_destructible_v<Quiet>);
  log(__is_literal_type(Pair)), log(__is_literal_type(TakesInt)), log(__is_literal_type(Shaky)), log(__is_literal_type(Quiet));
}

template <class T> BOTH constexpr auto is_complete(int) -> decltype(sizeof(T), true) { return true; }
template <class T> BOTH constexpr bool is_complete(long) { return false; }
struct Postponed;
constexpr bool kBeforeDefinition = is_complete<Postponed>(0);
struct Postponed {
  BOTH static bool sees_nested() { return is_complete<Nested>(0); }
  struct Nested {};
};

CASE(points_of_instantiation) { log(kBeforeDefinition), log(is_complete<Postponed>(0)), log(Postponed::sees_nested()); }

BOTH constexpr int is_known(int value) { return __builtin_constant_p(value + 1); }

CASE(constant_parameters) { log(std::integral_constant<int, is_known(3)>::value), log(is_known(seed)); }

struct GivesLvalue { operator int&(); };
struct Preset { int value = 1; };
DETECTOR(can_be_allocated, decltype(new T));
template <int A, int B> BOTH auto product(int) -> std::integral_constant<int, A * B> { return {}; }
template <int, int> BOTH int product(long) { return -1; }

CASE(rules_that_only_templates_notice) {
  log(std::is_convertible_v<GivesLvalue, int&&>), log(std::is_convertible_v<GivesLvalue, const int&>);
  log(std::is_convertible_v<GivesLvalue, long&&>), log(std::is_constructible_v<const int&, GivesExplicitly<int&&>>);
  log(can_be_allocated<const int>::value), log(can_be_allocated<const Pair>::value), log(can_be_allocated<Pair>::value);
  log(can_be_allocated<const Preset>::value), log(can_be_allocated<const Base>::value);
  log(std::is_trivially_copyable_v<Immortal>), log(product<1000, 1000>(0)), log(product<100000, 100000>(0));
}
