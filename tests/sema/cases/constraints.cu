// Constraints: what satisfies them, which declarations they join, and which they order.
// flags: -std=c++20
#include <type_traits>

#include "../../lower/cases/agree.cuh"

template <class T> using Same = T;
template <class T> concept Integer = std::is_integral_v<T>;
template <class T> concept Small = Integer<T> && sizeof(T) <= 2;
template <class T, class U> concept Equal = std::is_same_v<T, U>;
struct Typed { using type = char; };

// An argument that cannot be formed matters only to the atomic constraints that use it.
template <class T, class U> concept VoidOrInteger = std::is_void_v<T> || Integer<U>;
template <class T> concept ThroughReference = VoidOrInteger<T, T&>;
template <class T> concept ThroughMember = VoidOrInteger<T, typename T::type>;
template <class, class> concept Always = true;
template <class T> concept IgnoresMember = requires { { 0 } -> Always<typename T::type>; };
template <class T, class U = typename T::type> concept IgnoresDefault = sizeof(T) == 4;
template <class T, class... Rest> concept FirstOrAll = Integer<T> || (Integer<Rest> && ...);
template <class... Types> concept Members = FirstOrAll<int, typename Types::type...>;
template <class... Types> concept OnlyMembers = FirstOrAll<float, typename Types::type...>;
template <IgnoresDefault T> BOTH int takes_four_bytes(T) { return 1; }
BOTH int takes_four_bytes(...) { return 0; }

CASE(unused_arguments) {
  log(ThroughReference<void>), log(ThroughReference<int>), log(IgnoresMember<int>);
  log(ThroughMember<void>), log(ThroughMember<int>), log(ThroughMember<Typed>);
  log(Members<Typed, int>), log(OnlyMembers<Typed, int>), log(OnlyMembers<Typed, Typed>);
  log(takes_four_bytes(1)), log(takes_four_bytes('a'));
}

template <class T, class U = int> concept Like = Equal<T, U>;
template <class T> requires Integer<Same<T>> BOTH int ordered(T) { return 1; }
template <class U> requires Small<U> BOTH int ordered(U) { return 2; }
template <class T> requires Equal<const T, const int> BOTH int qualified(T) { return 1; }
template <class T> requires Equal<T const, signed const> && Integer<T> BOTH int qualified(T) { return 2; }
template <class T> requires Like<T> BOTH int defaulted(T) { return 1; }
template <class T> requires Like<T, int> && Integer<T> BOTH int defaulted(T) { return 2; }
template <class T> BOTH int of_parameter(T first) requires Integer<decltype(first)> { return first; }
template <class T> BOTH int of_parameter(T other) requires Small<decltype(other)> { return -other; }

CASE(subsumption) {
  log(ordered(1)), log(ordered('a')), log(qualified(1)), log(defaulted(1));
  log(of_parameter(seed)), log(of_parameter(short(seed)));
}

namespace narrow { template <class T> concept Fits = sizeof(T) == 1; }
namespace wide { template <class T> concept Fits = sizeof(T) > 1; }
template <narrow::Fits T> BOTH int by_width(T);
template <wide::Fits T> BOTH int by_width(T);
template <wide::Fits T> BOTH int by_width(T) { return 2; }
template <narrow::Fits T> BOTH int by_width(T) { return 1; }

template <class T> requires narrow::Fits<T> && (requires(T a) { a + 1; }) BOTH int respelled(T);
template <class T> requires ::narrow::Fits<Same<T>> && (requires(T b) { b + 0x1; }) BOTH int respelled(T) { return 3; }

template <class T> struct Kind { static constexpr int value = 0; };
template <Integer T> struct Kind<T*>;
template <class T> requires std::is_class_v<T> struct Kind<T*> { static constexpr int value = 2; };
template <class T> concept IsDefined = requires { Kind<T>::value; };

CASE(redeclarations) {
  log(by_width('a')), log(by_width(1)), log(respelled('a'));
  log(IsDefined<int*>), log(Kind<Typed*>::value), log(Kind<float*>::value);
}

template <auto> struct Valued { static constexpr int kind = 0; };
template <Small auto Value> struct Valued<Value> { static constexpr int kind = 1; };
template <class, auto> struct Paired { static constexpr int kind = 0; };
template <class T, Equal<T> auto Value> struct Paired<T, Value> { static constexpr int kind = 1; };
template <Integer auto... Values> BOTH int all_integers(int) { return sizeof...(Values); }
template <auto...> BOTH int all_integers(long) { return -1; }

CASE(constrained_values) {
  log(Valued<1>::kind), log(Valued<'a'>::kind), log(Paired<int, 1>::kind), log(Paired<char, 1>::kind);
  log(all_integers<1, 2>(0)), log(all_integers<1, nullptr>(0));
}

template <class T, std::enable_if_t<requires(T a) { a.member; }, int> = 0> BOTH int in_signature(T);
template <class T, std::enable_if_t<!requires(T a) { a.member; }, int> = 0> BOTH int in_signature(T) { return 0; }
template <class U, std::enable_if_t<requires(Same<U> other) { other.member; }, int>> BOTH int in_signature(U) { return 1; }
struct WithMember { int member; };

CASE(requires_expressions_in_signatures) { log(in_signature(1)), log(in_signature(WithMember())); }

template <class T> BOTH int by_size(T) requires (sizeof(T) == 4) { return 4; }
template <class T> BOTH int by_size(T) requires (sizeof(T) != 4) { return 0; }
template <class T> struct Optional {
  BOTH static int ranked() requires (!Integer<T>) { return 0; }
  BOTH static int ranked() requires Integer<T> { return 1; }
  BOTH static void only() requires Integer<T> {}
  BOTH operator int() const requires Integer<T> { return 1; }
};
template <class T> concept HasOnly = requires { &T::only; };

CASE(addresses_and_conversions) {
  int (*const functions[])() = {&Optional<int>::ranked, &Optional<float>::ranked};
  int (*const sized)(int) = by_size;
  log(functions[seed % 2]()), log(sized(1)), log(HasOnly<Optional<int>>);
  log(std::is_convertible_v<Optional<int>, int>), log(std::is_convertible_v<Optional<float>, int>);
}

template <class T> concept Complete = requires { sizeof(T); };
struct Late;
struct Never;
CASE(completeness) { log(Complete<Late>), log(Complete<Never>), log(Complete<Typed>); }
struct Late {};
