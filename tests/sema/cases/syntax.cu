// Declarators, ambiguities, statements and the GNU extensions.
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../../lower/cases/agree.cuh"

typedef struct Node Node;
struct Node {
  Node* next;
  int value;
};
typedef struct {
  int x, y;
} Point, *PointPointer, Points[2];
typedef enum { kRed, kGreen = 5, kBlue } Colour;
enum { kFirst = 3, kSecond = kFirst * 2, kHuge = 0x80000000 };
enum class Later : short;
enum class Later : short { one = 1, two = one + 1, three = Later::two + 1 };
struct __align__(16) Aligned { char c; };
struct Trailing {
  char c;
} __attribute__((aligned(8)));
struct __attribute__((packed)) Packed {
  char c;
  int i;
};
static const int kTable[] = {1, 2, 3}, kCount = sizeof kTable / sizeof *kTable;
extern const int kDefinedLater;
const int kDefinedLater = 9;

BOTH int twice(int x) { return 2 * x; }
BOTH int (thrice)(int x) { return 3 * x; }
BOTH int (*pick(int which))(int) { return which ? twice : &thrice; }
BOTH int (&row(int (&rows)[2][3], int i))[3] { return rows[i]; }
BOTH auto trailing(int a, int b = 4) -> decltype(a + 1L) { return a + b; }
int BOTH placed(int (*)(int), int[], int f(int), const int n) { return f(n); }
static inline unsigned BOTH long unordered(long const unsigned x) { return x; }
struct Wrapper {
  int value;
  BOTH explicit Wrapper(int v = 7) : value(v) {}
  BOTH Wrapper(int a, int b) : value(a - b) {}
  BOTH int operator()(int x) const { return value + x; }
};

CASE(declarators) {
  int rows[2][3] = {1, 2, 3, 4, 5, seed}, *p = rows[1], (*q)[3] = rows, &r = rows[0][1];
  log(pick(seed & 1)(5) + row(rows, 1)[2] + *p + q[1][1] + r + 2[p]);
  log(trailing(seed) + sizeof trailing(1) + placed(nullptr, p, twice, seed) + unordered(seed));
  Points points = {{1, 2}, {.x = seed}};
  PointPointer last = points + 1;
  struct Node tail = {0, 4}, head{&tail};
  log(last->x + last->y + head.next->value + head.value);
  log(sizeof(Aligned) + alignof(Trailing) * 100 + sizeof(Packed) * 10000 + offsetof(Packed, i));
  log(kCount + kDefinedLater + kBlue + kSecond + sizeof(kHuge) + int(Later::three));
  int (*table[2])(int) = {twice, thrice};
  log(table[seed & 1](3) + (*table)(4) + (**twice)(1) + (twice)(2) + (&twice)(3));
}

CASE(ambiguities) {
  int a = seed, b = 2;
  Wrapper(c);
  Wrapper d(int(a) + 1), e(int(a), 3), f{Wrapper()}, g((Wrapper()));
  Wrapper(a).value;
  Wrapper(a, b)(1);
  int(h) = 5;
  (void)sizeof(int(a));
  log(c.value + d.value + e.value + f.value + g.value + h);
  log((int)-a + (int(a)) - b + (a)-b + (unsigned char)~a + sizeof(int) * 2 + sizeof(a) * b);
  log(a < b > 0);
  log(a >> 1 >> 1);
  a >>= 1;
  log(a ? b ? 1 : 2 : b < a ? 3 : 4);
  typedef int T;
  {
    T T = 3;
    T* b;
    log(T);
  }
  log(unsigned(a) + long{b} + T() + decltype(b)(2.5) + (Wrapper()).value);
}

CASE(statements) {
  if (int x = seed & 1) log(x);
  else if (int y = seed; y > 2) log(x + y);
  else log(-y);
  switch (int z = seed * 2; z) {
    case 0: log(0); [[fallthrough]];
    case 2 ... 6: { log(1); } break;
    default: log(2);
    case 14:;
  }
  for (int i = 0, j = 5; i < j; ++i, --j) log(i * j);
  int n = seed;
  while (int left = n--) {
    if (left == 3) continue;
    log(left);
  }
  do log(n); while (++n < 2);
  if constexpr (sizeof(int) == 4) log(4); else if (seed) log(5); else log(6);
  if constexpr (sizeof(int) == 2) for (;;) if (seed) break; else continue; else log(7);
  if (seed > 4) goto done;
  log(8);
done:
#pragma unroll 2
  for (int value : kTable[0] ? Points{{1, 2}, {3, 4}}[1].x ? "ab" : "cd" : "ef") log(value);
}

CASE(extensions) {
  log(({ int t = seed; t * t; }));
  log(seed ?: 42);
  __typeof__(seed + 1L) wide = seed;
  log(sizeof wide + __alignof__(wide));
  log((Point){seed, 2}.x);
  union {
    int whole;
    unsigned char parts[4];
  };
  whole = 0x01020304;
  log(whole + seed);
  __extension__ unsigned __int128 big = (unsigned __int128)bits(seed, 0) * bits(seed, 1);
  log(big >> 64);
  char text[8] = "hi" "!", braced[] = {"xyz"};
  log(text[2] + text[7] + sizeof braced + sizeof(L"ab") + sizeof __func__ + u'a' + '\377');
  log(__builtin_offsetof(Node, value) + 1'000 + 0b101 + 017);
}

struct Bits {
  unsigned small : 3;
  int : 0;
  unsigned full : 32;
  long long wide : 40;
  Colour colour : 4;
  bool flag : 1;
};

CASE(conversions) {
  Bits b = {5, 1, -2, kGreen, true};
  log(b.small - 6 < 0);
  log(b.full - 6 < 0);
  log((b.small += seed) - 8);
  log(b.wide >> 1);
  const int& copy = b.small;
  b.small = 0;
  log(copy + (seed & 1 ? b.small : b.full) + b.colour + b.flag);
  static_assert(std::is_same<decltype(1u + 1L), long>::value && std::is_same<decltype(1ul + 1LL), unsigned long long>::value, "");
  static_assert(std::is_same<decltype(+kRed), int>::value && std::is_same<decltype(+kHuge), unsigned>::value, "");
  static_assert(std::is_same<decltype(seed ? 'a' : 'b'), char>::value && std::is_same<decltype(seed ? 1 : 2.f), float>::value, "");
  static_assert(std::is_same<decltype((seed)), int&>::value && std::is_same<decltype(Point().x), int>::value, "");
  static_assert(std::is_same<decltype(seed ? (int*)0 : (const void*)0), const void*>::value, "");
  char c = 100;
  c += 100.5 * seed / 100;
  bool truth = seed;
  truth |= 2;
  short s = -1;
  s >>= 1ULL;
  log(c + truth + s + (-1 < 0u) + (-1L < 0u));
  int x = 1, y = 2;
  (seed & 1 ? x : y) = 9;
  ++ ++x;
  (x, y) += 3;
  log(x * 100 + y);
}

BOTH constexpr long operator""_k(unsigned long long value) { return value * 1000; }
BOTH constexpr size_t operator"" _length(const char*, size_t length) { return length; }

CASE(literal_operators) { log(3_k + "four"_length); }

// Parentheses keep a macro of that name away, and make no constructor of the result type.
struct Extreme {
  BOTH Extreme(int given) [[]] : value(given) {}
  BOTH static Extreme(largest)() { return Extreme(99); }
  BOTH Extreme(twice)() const { return Extreme(2 * value); }
  int value;
};

CASE(parenthesized_member_returns_its_class) { log(Extreme::largest().value + Extreme(seed).twice().value); }
