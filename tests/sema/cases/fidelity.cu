// Corners in which a program could tell the device pass from the host compiler.
// flags: -std=c++20 --expt-relaxed-constexpr
#include <string>
#include <type_traits>
#include <utility>

#include "../../lower/cases/agree.cuh"

struct Extent {
  int rows, columns[2];
};
template <Extent E> BOTH int area() { return E.rows * E.columns[1]; }
template <double Factor> BOTH int scaled(int x) { return x * Factor; }
template <Extent E> struct Tagged {};

CASE(constant_arguments) {
  log(area<Extent{3, {1, 4}}>());
  log(scaled<2.5>(seed));
  log(std::is_same_v<Tagged<Extent{1, {2}}>, Tagged<Extent{1, {2, 0}}>>);
  log(std::is_same_v<Tagged<Extent{1, {2}}>, Tagged<Extent{1, {2, 1}}>>);
}

template <unsigned N> struct Word {
  char letters[N];
  BOTH constexpr Word(const char (&text)[N]) {
    for (unsigned i = 0; i < N; ++i) letters[i] = text[i];
  }
};
template <Word W> BOTH constexpr int operator""_initial() { return W.letters[0]; }
BOTH int line_of_call(int line = __builtin_LINE()) { return line; }
BOTH int line_of_outer_call(int line = line_of_call()) { return line; }
BOTH char caller(const char* name = __builtin_FUNCTION()) { return name[0]; }

CASE(strings_and_places) {
  log("word"_initial);
  log(line_of_call());
  log(line_of_outer_call());
  log(caller());
  log(__builtin_FILE()[0]);
}

struct Stamp {
  bool was_constant;
  BOTH consteval Stamp() : was_constant(std::is_constant_evaluated()) {}
};
BOTH constexpr int by_phase() { return std::is_constant_evaluated() ? 1 : 2; }
BOTH constexpr int sum_on_the_heap(int count) {
  int* numbers = new int[count];
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += numbers[i] = i;
  delete[] numbers;
  return sum;
}

CASE(constant_evaluation) {
  Stamp stamp;
  const int early = by_phase();
  int late = by_phase();
  constexpr int sum = sum_on_the_heap(5);
  log(stamp.was_constant);
  log(early);
  log(late);
  log(sum);
}

CASE(captured_constants) {
  const int limit = 3;
  log([&] { return &limit; }() == &limit);
  log([=] { return &limit; }.operator()() == &limit);
}

template <class T, int N> struct Named {
  template <class U> BOTH static const char* name(U, const T*) { return __PRETTY_FUNCTION__; }
};

CASE(pretty_function) {
  for (const char* letter = Named<unsigned, 2>::name(1.0f, nullptr); *letter; ++letter) log(*letter);
}

enum class alignas(16) Opaque : char;
typedef int Widened;
typedef int Widened __attribute__((aligned(32)));
template <class T> using Unbounded = T[];
template <class T, class = decltype(Unbounded<T>{})> BOTH int has_empty_array(int) { return 1; }
template <class T> BOTH int has_empty_array(...) { return 0; }

CASE(alignments_and_arrays) {
  log(alignof(Opaque));
  log(alignof(Widened));
  log(has_empty_array<int>(0));
}

struct Position {
  BOTH int operator-(int) const { return 1; }
  BOTH operator long() const { return 5; }
};
struct Offset : Position {
  using Position::operator long;
  friend BOTH int operator-(const Offset&, int) { return 2; }
};
template <class T> requires(sizeof(T) > 4 || sizeof(T) == 1 ? false : true) BOTH int middling(T) { return 1; }
BOTH int middling(...) { return 0; }

CASE(overloads) {
  log(Offset() - 1);
  log(Offset());
  log(middling(seed) * 2 + middling(1.0));
}

struct Noisy {
  BOTH ~Noisy() noexcept(false) {}
};
struct Marker {};
struct Left : Marker {};
struct Right : Marker {};
struct Twice : Left, Right {};
struct MarkedFirst : Marker {
  Marker first;
};
class Hidden : Marker {};
struct Extension : Marker {};
template <class From, class To> constexpr bool casts = requires(From* from) { static_cast<To*>(from); };

CASE(traits) {
  log(noexcept(Noisy()));
  log(std::is_constructible_v<int[2], int, int>), log(std::is_constructible_v<int (&&)[2], int>);
  log(std::is_constructible_v<Extension&&, Marker&&>), log(std::is_constructible_v<const Extension&, Marker&>);
  log(std::is_constructible_v<Extension&, Marker&>), log(std::is_constructible_v<Extension&&, Extension&>);
  log(std::is_constructible_v<const volatile Extension&, Marker>), log(std::is_constructible_v<Extension&&, int>);
  log(std::is_nothrow_constructible_v<Extension&&, Marker>), log(std::is_convertible_v<Marker, Extension&&>);
  log(std::is_standard_layout_v<Left>);
  log(std::is_standard_layout_v<Twice>);
  log(std::is_standard_layout_v<MarkedFirst>);
  log(casts<Marker, Left> * 4 + casts<Marker, Hidden> * 2 + casts<Hidden, Marker>);
}

template <int N> struct Explosive {
  static_assert(N > 0);
  using type = int;
};
template <int N, class = std::enable_if_t<(N > 0)>> using Defused = typename Explosive<N>::type;
template <int N> BOTH Defused<N> in_result(int) { return 1; }
template <int N> BOTH int in_result(...) { return 0; }
template <int N, class = Defused<N>> BOTH int in_default(int) { return 1; }
template <int N> BOTH int in_default(...) { return 0; }

CASE(arguments_of_an_alias_come_first) {
  log(in_result<0>(0) * 2 + in_result<1>(0));
  log(in_default<0>(0) * 2 + in_default<1>(0));
}

class Guarded {
  int hidden;
  friend struct Trusted;

 protected:
  int inherited;

 public:
  int open;
};
class Secretly : Guarded {};
template <class T> constexpr bool has_hidden = requires(T t) { t.hidden; };
template <class T> constexpr bool has_inherited = requires(T t) { t.inherited; };
template <class T> constexpr bool has_open = requires(T t) { t.open; };
template <class T> requires std::is_integral_v<T> struct OnlyIntegers {};
template <class T> constexpr bool fits = requires { typename OnlyIntegers<T>; };
template <class T> BOTH std::enable_if_t<!std::is_same_v<T, std::string>, int> pick(T) { return 1; }
BOTH int pick(...) { return 0; }
template <class T> struct Boxed {
  T content;
};

CASE(access_and_constraints) {
  log(has_hidden<Guarded>);
  log(has_inherited<Guarded>);
  log(has_open<Guarded>);
  log(has_open<Secretly>);
  log(std::is_convertible_v<Secretly*, Guarded*>);
  log(fits<int> * 2 + fits<float>);
  log(pick(seed));
  log(sizeof(Boxed{short(1)}));
}
