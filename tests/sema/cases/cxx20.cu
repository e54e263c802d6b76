// The parts of C++20 that device code may use.
// flags: -std=c++20
#include <type_traits>

#include "../../lower/cases/agree.cuh"

template <class T> concept Integer = std::is_integral_v<T>;
template <class T> concept Sized = requires(const T& t) {
  typename T::size_type;
  { t.size() } -> Integer;
  requires sizeof(T) > 1;
};
template <class T, int N> concept Bytes = sizeof(T) == N || (Sized<T> && N == 0);

template <class T> BOTH int kind(T) { return 0; }
template <Integer T> BOTH int kind(T) { return 1; }
template <class T> requires Sized<T> && (!Integer<T>) BOTH int kind(T) { return 2; }
template <class T> BOTH int kind(T) requires std::is_pointer_v<T> { return 3; }
BOTH int abbreviated(Integer auto x, auto... rest) { return x + sizeof...(rest); }
template <Bytes<2> T> BOTH int two_bytes(T) { return 1; }
BOTH int two_bytes(...) { return 0; }
template <class T> struct Wrap {
  BOTH int get() requires Integer<T> { return 1; }
  BOTH int get() { return 2; }
  BOTH explicit(sizeof(T) > 4) Wrap(T) {}
};
template <class T> struct Category { static constexpr int value = 0; };
template <Integer T> struct Category<T> { static constexpr int value = 1; };
struct Container {
  using size_type = int;
  int count = 0, spare[2] = {};
  BOTH int size() const { return count; }
  bool operator==(const Container&) const = default;
};
enum class Side { left, right };
consteval int squared(int x) { return x * x; }

CASE(constraints) {
  for (int each : {kind(1.0), kind(1), kind(Container()), kind(&seed), abbreviated(1, 2, 3), two_bytes(short()), two_bytes(1)}) log(each);
  log(Wrap<int>(1).get() * 10 + Wrap<double>(1).get() + Category<char>::value * 100 + Category<float>::value);
  log(std::is_convertible_v<int, Wrap<int>> * 2 + std::is_convertible_v<long, Wrap<long>>);
  if constexpr (requires { seed + 1; }) log(1);
}

CASE(others) {
  Container a{.count = seed}, b{.count = 2, .spare{0, 0}};
  log((a == b) * 2 + (a != b));
  using enum Side;
  log(int(right) + squared(4) + []<class T>(T value) { return sizeof(T) + value; }(seed));
  for (int offset = seed; int each : b.spare) [[likely]] log(each + offset);
}

template <class T> struct Ranked {
  BOTH int rank();
  BOTH int rank() requires Integer<T>;
  BOTH int rank() requires Integer<T> && Bytes<T, 1>;
  BOTH int adds(T x) requires requires(T y) { x + y; } { return 7; }
};
template <class T> BOTH int Ranked<T>::rank() requires Integer<T> { return 2; }
template <class T> BOTH int Ranked<T>::rank() { return 1; }
template <class T> BOTH int Ranked<T>::rank() requires Integer<T> && Bytes<T, 1> { return 3; }
template <> BOTH int Ranked<long>::rank() { return 4; }
template <class T> struct Guard {
  Log& log;
  ~Guard() = default;
  BOTH ~Guard() requires Integer<T> { log(5); }
};
struct Point { int x; float y; };
template <class T> concept Subtractable = requires(T a) { a - a; };

CASE(constrained_members) {
  log(Ranked<float>().rank()), log(Ranked<int>().rank()), log(Ranked<char>().rank()), log(Ranked<long>().rank());
  log(Ranked<int>().adds(1)), log(Subtractable<int*>), log(Subtractable<void*>);
  Guard<int>{log};
  Guard<float>{log};
  log(Point(seed, 2.5).y * 2), log(std::is_constructible_v<Point, int, int>);
}

struct Chosen {
  int rank;
  template <int N = 1> requires Integer<decltype(N)> BOTH Chosen() : rank(1) {}
  template <int N = 1> requires Integer<decltype(N)> && (N > 0) BOTH Chosen() : rank(2) {}
};
struct HoldsChosen { Chosen member; };

CASE(constraints_under_an_implicit_constructor) { log(HoldsChosen().member.rank); }

BOTH constexpr int when() { return std::is_constant_evaluated() ? 1 : 2; }
struct Whens { int first, second; };
BOTH consteval int always_early(int base) { return base + when(); }
BOTH consteval Whens both_early(int base) { return {always_early(base), when()}; }

CASE(consteval_runs_while_compiling) {
  log(when() + seed), log(always_early(10) + seed), log(always_early(20) + seed);
  Whens whens = both_early(30);
  whens.first += seed;
  log(whens.first), log(whens.second);
}
