// Aggregates, unions, conversions and the order of evaluation.
#include <array>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "agree.cuh"

struct Pair {
  short a;
  long b;
};
struct Tree {
  Pair leaves[2];
  union {
    float real;
    unsigned char raw[4];
  };
  struct {
    char x, y;
  };
  const char* name = "tree";
  int twice = leaves[1].a * 2;
};
struct Flexible {
  int count;
  int items[];
};
struct Empty {};
typedef int Row[3];

BOTH __noinline__ Pair flipped(Pair pair) { return {short(pair.b), pair.a}; }
BOTH __noinline__ const Pair& larger(const Pair& left, const Pair& right) { return left.b < right.b ? right : left; }
BOTH __noinline__ Empty pass(Empty empty, bool flag, signed char tiny, int* out) { return *out = flag ? tiny : -tiny, empty; }
BOTH int total(std::initializer_list<int> all) {
  int sum = 0;
  for (int each : all) sum = sum * 3 + each;
  return sum;
}

CASE(aggregates) {
  Tree tree = {{{1, 2}, {short(seed), 4}}, {1.5f}, {'x', 'y'}};
  tree.leaves[0] = {short(tree.leaves[0].b), tree.leaves[0].a};
  tree.leaves[1] = flipped(tree.leaves[1]);
  (seed & 1 ? tree.leaves[0] : tree.leaves[1]).b += 100;
  const Pair best = larger(tree.leaves[0], seed & 2 ? tree.leaves[1] : Pair{9, 200});
  log(best.a * 1000 + best.b + tree.raw[3] + tree.y + tree.name[seed % 4] + tree.twice);
  Tree forest[3] = {tree};
  forest[2] = forest[1] = forest[seed % 3];
  log(forest[2].twice + forest[1].leaves[1].b + forest[1].name[0]);
  int storage[5] = {3, 10, 20, 30, 40};
  log(reinterpret_cast<Flexible*>(storage)->items[seed % 4] + sizeof(Flexible));
  Row rows[4] = {{1}, {2, 3}, {4, 5, seed}};
  Row* last = rows + 3;
  log((last - rows) + last[-1][2] + (*--last)[seed % 3] + (&rows[3][0] - rows[1]));
  pass(Empty(), seed & 1, 0x80 + seed, storage);
  log(storage[0] + total({seed, 2, total({1, seed})}));
  char text[8] = "ab";
  const char16_t wide[] = u"\u20ac!";
  log(text[seed] + wide[seed % 3] + U"\U0001f600"[0] + L"xy"[seed % 2]);
}

CASE(conversions) {
  log(offsetof(Pair, b) + INT_MAX);
  enum Tiny : signed char { kLow = -100 };
  enum class Flag : bool { kOff, kOn };
  const unsigned long long x = bits(seed, 0);
  bool truth = x & 0x100;
  truth += 2;
  truth ^= seed & 1;
  unsigned char byte = x;
  byte *= 1.0f / 3;
  byte >>= seed % 3;
  byte -= 300;
  short half = x >> 8;
  half /= -3;
  half %= 1000ULL;
  half <<= 3LL;
  log(truth + byte * 2 + half * 1000LL);
  log(Tiny(x) + (Flag(seed & 1) == Flag::kOn) + (Tiny(x) < kLow) + char16_t(x) + wchar_t(x));
  log((unsigned long long)(signed char)x ^ (unsigned)(short)x ^ (long long)(unsigned short)(signed char)x);
  float real = seed;
  log(real++ + 0.5 + -true + ~truth + !real);
  log(reinterpret_cast<char*>(std::uintptr_t(-seed)) == reinterpret_cast<char*>(-seed));
  volatile Pair shared = {short(seed), 5};
  shared.b = shared.a = shared.a + 1;
  log(shared.b);
}

struct Stream {
  Log& log;
  BOTH Stream& operator<<(int value) { return log(value), *this; }
  BOTH Stream& operator=(int value) { return *this << value; }
  BOTH Stream& operator+=(int value) { return *this << -value; }
  BOTH Stream& operator[](int value) { return *this << value * 7; }
};
struct Three {
  BOTH Three(int, int, int) {}
};

CASE(sequencing) {
  int step = seed;
  const auto next = [&] { return log(step), ++step; };
  Stream stream{log};
  int cells[32] = {};
  stream << next() << next();
  (stream << 100) = next();
  (stream << 101) += next();
  (stream << 102)[next()];
  cells[next()] = next() * 2;
  cells[next()] += step * 0 + 5;
  Three{next(), next(), next()};
  (log(200), cells)[next()] = 1;
  log(next() << next() % 8);
  log.bytes(cells);
}

template <int N>
BOTH int& counter() {
  static int values[kSeeds] = {N, N + 1};
#ifdef __CUDA_ARCH__
  return values[threadIdx.x];
#else
  static int mine;
  return mine;
#endif
}

CASE(static_locals) {
  counter<1>() = seed;
  counter<2>() = 10;
  {
    static const int table[] = {1, 2};
    counter<1>() += table[seed % 2];
  }
  {
    static const int table[] = {30, 40};
    counter<2>() += table[seed % 2];
  }
  log(counter<1>() * 100 + counter<2>());
}
