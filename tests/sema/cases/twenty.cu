// Small things that C++20 changed, and by which a template could tell the passes apart.
// flags: -std=c++20
#include <new>
#include <type_traits>

#include "../../lower/cases/agree.cuh"

BOTH int kind_of(char) { return 1; }
BOTH int kind_of(char8_t) { return 2; }

CASE(utf8_literals) {
  log(kind_of('a')), log(kind_of(u8'a')), log(kind_of(u8"\u00e9"[seed % 2])), log(int(u8"\u00e9"[seed % 2]));
}

template <class T, class... Arguments> concept Allocates = requires(Arguments... given) { new T(given...); };

CASE(arrays_from_parentheses) {
  int* counted = new int[](seed, 2);
  int* padded = new int[4](seed, 7);
  log(counted[0]), log(counted[1]), log(padded[1]), log(padded[3]);
  log(Allocates<int[], int>), log(Allocates<int[], void*>);
  delete[] counted;
  delete[] padded;
}

CASE(a_bad_length_throws) { log(noexcept(new (std::nothrow) int[seed])), log(noexcept(new (std::nothrow) int[3])); }

struct Counted {
  int cost = 0;
  Counted() = default;
  BOTH Counted(const Counted& other) : cost(other.cost + 10) {}
  BOTH Counted(Counted&& other) : cost(other.cost + 1) {}
};
BOTH Counted pass_on(Counted&& given) { return given; }
BOTH Counted copy_of(Counted& given) { return given; }

CASE(implicit_moves) {
  Counted kept;
  log(pass_on({}).cost), log(copy_of(kept).cost);
}
