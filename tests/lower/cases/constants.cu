// flags: -std=c++20 --expt-relaxed-constexpr
// What the constant evaluator computes, against what the same functions compute at run time and under g++.
#include "agree.cuh"

BOTH constexpr int collatz(int n) {
  int steps = 0;
  do {
    switch (n % 4) {
      case 0:
        n /= 2;
        [[fallthrough]];
      case 2:
        n /= 2;
        continue;
      default:
        if (n == 1) return steps;
        n = 3 * n + 1;
    }
  } while (++steps < 1000);
  return -1;
}

struct Shape {
  BOTH constexpr virtual int sides() const { return 0; }
};
struct Tagged {
  int tag = 9;
  BOTH constexpr virtual int colour() const { return tag; }
};
struct Square : Tagged, Shape {
  BOTH constexpr int sides() const override { return tag - 5; }
};
struct Guard {
  int& count;
  BOTH constexpr ~Guard() { count *= 2; }
};
struct Nibbles {
  unsigned low : 4;
  int high : 4;
};
union Either {
  int whole;
  float real;
};

BOTH constexpr long long mixture(int n) {
  int count = n;
  { Guard guard{count}; }
  const Square square;
  const Shape& shape = square;
  Nibbles nibbles = {unsigned(n), -3};
  nibbles.low += 9;
  Either either = {.real = n / 3.0f};
  int grid[3][3] = {{1}, {2, n}};
  int* cursor = grid[1];
  auto add = [&](int more) { return *++cursor + more; };
  int Tagged::* member = &Tagged::tag;
  unsigned char wrapped = 250;
  wrapped += n;
  return count + 10 * shape.sides() + 100 * (nibbles.low + nibbles.high) + int(either.real * 3000) + add(4) * 10000 +
         square.*member + wrapped + "text"[n % 4] + (__builtin_bit_cast(unsigned, 1.0f) >> 20) + (cursor - grid[1]);
}

struct Cell {
  int value = 0;
  BOTH constexpr void operator=(int given) { value = given; }
};
BOTH constexpr int assigned() {
  Cell cells[2];
  int at = 0;
  cells[at] = ++at;
  return cells[1].value;
}

struct Node {
  const Node* next;
  const char* name;
  int (*function)(int);
};
constexpr Square kSquare;

CASE(folded) {
  constexpr long long kFolded[] = {collatz(27), collatz(97), mixture(1), mixture(7), mixture(14)};
  log(kFolded[seed % 5]);
#ifdef __CUDA_ARCH__  // g++ 12's constant evaluator takes the left side first, against C++17
  static_assert(assigned() == 1);
#endif
  log(mixture(seed) + collatz(seed + 1));
  static constexpr Node kLast = {nullptr, "last", collatz};
  static constexpr Node kFirst = {&kLast, "first" + 2, nullptr};
  const Node* node = seed & 1 ? &kFirst : kFirst.next;
  log(node->name[seed % 3] + (node->function ? node->function(7) : 0));
  static const int& kBound = 40 + 2;
  static constexpr Square kStatic;
  const Shape* shape = &kStatic;
  log(kBound + shape->sides() + kSquare.tag);
  constexpr float kRounded[] = {0.1f + 0.2f, float(16777217), float(0x8000008000000001ULL), 1e-45f * 3, -0.0f};
  log.bytes(kRounded);
  constexpr long kBuiltins[] = {__builtin_clzll(5), __builtin_ctzl(1L << 40), __builtin_popcountll(-2), __builtin_ffs(8), __builtin_bswap64(0x0102030405), __builtin_strlen("four")};
  log.bytes(kBuiltins);
  static constexpr const int& kKept = 5;
  static_assert(kKept == 5);
}
