// flags: -std=c++20
// Rules that choose one declaration over another, where libraries rely on the standard's answer.
#include <tuple>
#include <type_traits>

#include "../../lower/cases/agree.cuh"

template <class...> struct Types {};
template <class T> struct One {};
template <class T, class U = int> struct OneOrTwo {};
template <class T, class U> struct Two {};
template <class T, int N> struct Sized {};
template <class T, int N = 1> struct MaybeSized {};
template <int N> struct Number {};
template <class T, T... Vs> struct Values {};
template <template <class> class F> struct Higher {};

template <template <class> class> BOTH int takes(Number<0>) { return 1; }
template <template <class, class> class> BOTH int takes(Number<1>) { return 1; }
template <template <class...> class> BOTH int takes(Number<2>) { return 1; }
template <template <class, class...> class> BOTH int takes(Number<3>) { return 1; }
template <template <class, int> class> BOTH int takes(Number<4>) { return 1; }
template <template <int> class> BOTH int takes(Number<5>) { return 1; }
template <template <class T, T...> class> BOTH int takes(Number<6>) { return 1; }
template <template <template <class> class> class> BOTH int takes(Number<7>) { return 1; }

#define ROW(name)                                                                                            \
  template <int N> constexpr bool fits_##name = requires { takes<name>(Number<N>()); };                      \
  template <int... N> BOTH void log_##name(Log& log, std::integer_sequence<int, N...>) { (log(fits_##name<N>), ...); } \
  CASE(argument_##name) { log_##name(log, std::make_integer_sequence<int, 8>()); }
ROW(Types) ROW(One) ROW(OneOrTwo) ROW(Two) ROW(Sized) ROW(MaybeSized) ROW(Number) ROW(Higher)

#ifdef __CUDA_ARCH__  // These are nvcc's answers. g++ differs in the first.
template <int N> constexpr bool values_fit = requires { takes<Values>(Number<N>()); };
static_assert(values_fit<4> && values_fit<6>);
static_assert(!values_fit<1> && !values_fit<5> && !values_fit<7>);
#endif

template <template <class...> class F, class... Ts> BOTH int shape_of(F<Ts...>*) { return 1; }
template <template <class T, T...> class F, class T, T... Vs> BOTH int shape_of(F<T, Vs...>*) { return 2; }

CASE(deduced_templates) {
  log(shape_of(static_cast<Types<int>*>(nullptr)));
  log(shape_of(static_cast<Values<int, 1, 2>*>(nullptr)));
}

BOTH int refers(void (&)()) { return 1; }
BOTH int refers(void (&&)()) { return 2; }
BOTH void nothing() {}

CASE(a_function_is_an_lvalue) { log(refers(nothing)); }

struct Stored {
  BOTH explicit Stored(int given) : value(given) {}
  int value;
};
template <class T> class Middle : public T {
  using Base = T;

 public:
  using Base::Base;
};
template <class T> class Outer : public Middle<T> {
  using Base = Middle<T>;

 public:
  using Base::Base;
};

CASE(constructors_are_inherited_through_an_alias) { log(Outer<Stored>(seed).value); }

struct Source {
  BOTH explicit operator Stored() const { return Stored(7); }
};

CASE(braces_reach_an_explicit_conversion) { log(Stored{Source()}.value); }

struct Late {
  int field;
};
template <size_t> BOTH int get(const Late&) { return -1; }

CASE(binding_before_the_trait) {
  const auto [only] = Late{seed};
  log(only);
}

template <> struct std::tuple_size<Late> : std::integral_constant<size_t, 1> {};
template <> struct std::tuple_element<0, Late> {
  using type = int;
};

CASE(binding_after_the_trait) {
  const auto [only] = Late{seed};
  log(only);
}

template <class... Ts> BOTH int size_at(int index) {
  int (*const sizes[])() = {[]() { return static_cast<int>(sizeof(Ts)); }...};
  return sizes[index % sizeof...(Ts)]();
}

CASE(a_lambda_is_a_pattern) { log(size_at<char, long, short>(seed)); }

template <char... Digits> BOTH constexpr int operator""_length() { return sizeof...(Digits); }
BOTH constexpr int operator""_last(const char* digits) { return digits[1] ? operator""_last(digits + 1) : *digits; }

CASE(literal_operators_take_any_number_of_digits) {
  log(0x7fff0000000000000000000000000000_length);
  log(123456789012345678901234567_last);
}

struct Pair {
  int* first;
  int* second = nullptr;
  template <size_t> BOTH int* get() const { return first; }
};
template <> struct std::tuple_size<Pair> : std::integral_constant<size_t, 1> {};
template <> struct std::tuple_element<0, const Pair> {
  using type = int*;
};

CASE(a_binding_asks_about_the_qualified_type) {
  const Pair pair = {&seed};
  auto& [only] = pair;
  log(std::is_const_v<decltype(only)>);
}

namespace library {
template <class A, class B> void exchange(A, B) = delete;
template <class T> constexpr bool has_own_exchange = requires(T value) { exchange(value, value); };

template <class T> struct Trait {
  static constexpr int value = 0;
};
template <class T> struct One {};

struct Layout {
  template <class T> struct Mapping;
};
template <class T> struct Layout::Mapping {
  BOTH Mapping(T) {}
};
}  // namespace library

namespace user {
struct Thing {};
template <class A, class B> BOTH void exchange(A, B) {}
}  // namespace user

CASE(execution_spaces_settle_no_ambiguity) { log(library::has_own_exchange<user::Thing>); }

template <class T> struct library::Trait<One<T>> {
  static constexpr int value = 1;
};

CASE(a_specialization_reads_its_arguments_where_it_stands) {
  log(library::Trait<One<int>>::value);
  log(library::Trait<library::One<int>>::value);
}

CASE(a_member_template_defined_outside_is_deduced) {
  log(std::is_same_v<decltype(library::Layout::Mapping(seed)), library::Layout::Mapping<int>>);
}

struct MayThrow {
  BOTH MayThrow() noexcept(false) {}
};
struct Initialized {
  MayThrow member = MayThrow();
};
struct Numbered {
  int member = 1;
};

CASE(a_default_initializer_may_throw) {
  log(std::is_nothrow_default_constructible_v<Initialized>);
  log(std::is_nothrow_default_constructible_v<Numbered>);
}

struct Anything {
  template <class T> BOTH operator T*() const { return nullptr; }
};
template <bool Enabled> struct Optionally {
  template <bool Wanted = Enabled, std::enable_if_t<Wanted, int> = 0> BOTH operator int() const { return 4; }
};
template <class T> constexpr bool adds = requires(T value) { value + 1; };

CASE(conversion_templates_reach_built_in_operators) {
  log(Anything() == &seed);
  log(&seed != Anything());
  log(Optionally<true>() * seed);
  log(adds<Optionally<false>>);
}

template <class T> struct Result {
  T value;
  template <class U = T> BOTH operator std::enable_if_t<!std::is_array_v<U>, U>() const { return value; }
};

CASE(a_conversion_template_may_have_only_defaults) {
#ifdef __CUDA_ARCH__
  log(Result<int>{seed} == 3);
#else  // g++ does not offer such a conversion to built-in operators.
  log(Result<int>{seed}.value == 3);
#endif
}

CASE(a_pack_of_restricted_pointers) {
  log([](const auto* __restrict__... pointers) { return (*pointers + ...); }(&seed, &seed));
}

template <class T> struct is_wide { static constexpr bool value = sizeof(T) > 4; };
template <class T, bool is_wide = is_wide<T>::value, bool is_less = is_wide < true> struct Packet {
  static constexpr int value = is_wide + 2 * is_less;
};

CASE(a_template_parameter_hides_a_template_only_after_its_default) { log(Packet<double>::value + 4 * Packet<char>::value); }
