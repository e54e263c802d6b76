// Initialisation, conversions, operators, special members and lambdas.
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

#include "../../lower/cases/agree.cuh"

struct Traced {
  Log* log;
  int id;
  BOTH Traced(Log& to, int number) : log(&to), id(number) { to(100 + id); }
  BOTH Traced(const Traced& other) : log(other.log), id(other.id + 1) { (*log)(200 + id); }
  BOTH Traced(Traced&& other) noexcept : log(other.log), id(other.id + 2) { (*log)(300 + id); }
  BOTH Traced& operator=(const Traced& other) { (*log)(400 + other.id); return *this; }
  BOTH Traced& operator=(Traced&& other) { (*log)(500 + other.id); return *this; }
  BOTH ~Traced() { (*log)(600 + id); }
};
struct Holder {
  Traced first, rest[2];
  int plain[2] = {1, plain[0] + 1};
};
struct Refers { const Traced& target; };
BOTH Traced pass(Traced value) { return value; }

CASE(special_members) {
  Holder a{{log, 1}, {{log, 10}, Traced(log, 20)}};
  Holder b = a, c = std::move(a);
  b = c;
  b = std::move(c);
  log(b.plain[1]);
  const Traced& kept = pass(Traced(log, 30));
  Refers refers{Traced(log, 40)};
  const int& part = Traced(log, 50).id;
  log((seed & 1 ? kept : Traced(log, 60)).id + part + refers.target.id);
}

struct Meters {
  double value;
  BOTH Meters(double v = 0) : value(v) {}
  BOTH explicit operator bool() const { return value != 0; }
  BOTH explicit operator int() const { return int(value); }
  BOTH Meters operator-() const { return -value; }
  BOTH friend Meters operator-(Meters a, Meters b) { return a.value - b.value; }
  BOTH Meters& operator++() { return *this = value + 1; }
  BOTH Meters operator++(int) { return value++; }
};
struct Handle {
  int* target;
  BOTH operator int&() const { return *target; }
};
struct Pointer {
  Meters* target;
  BOTH operator Meters*() const { return target; }
  BOTH Meters* operator->() const { return target; }
};
struct Anything {
  template <class T> BOTH operator T() const { return T(sizeof(T)); }
};
struct Listed {
  int how;
  BOTH Listed() : how(0) {}
  BOTH Listed(int, int) : how(1) {}
  BOTH Listed(std::initializer_list<int> list) : how(10 + list.size()) {}
  BOTH Listed(const char*) : Listed(1, 2) { how += 20; }
};
enum Flags { kOne = 1, kTwo = 2 };
BOTH Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b) | 0); }
BOTH Flags& operator++(Flags& f) { return f = kTwo; }
BOTH int take(Listed listed) { return listed.how; }
BOTH int take(Meters, Listed = {1, 2, 3}, int = 0, int = 0) = delete;

CASE(conversions) {
  Meters m = seed, all[2] = {1, 2};
  log(int(-(10 - m)) + (m ? 1 : 2) + !m + (m && seed) + static_cast<int>(m++) + int(++m));
  int x = seed;
  Handle h{&x};
  h += 2;
  h++;
  log(h * 2 + (h < 5) + -h + (seed ? h : 3) + int(all[h & 1]));
  switch (h) { case 3: log(3); }
  Pointer p{all};
  log(p[1].value + (p + 1)->value + p->value + (*p).value + (p != nullptr) + (p - p));
  short narrow = Anything();
  log(narrow + long(Anything()) + Anything().operator char() + h.operator int&());
  for (const Listed& each : {Listed(), Listed{}, Listed(1, 2), Listed{1, 2}, Listed({}), Listed{"a"}, Listed{{1, 2, 3}}}) log(each.how);
  log(take({1, 2}) + take("text"));
  Flags f = kOne;
  log((f | kTwo) + (f | 4) + ++f + (f == kTwo));
}

struct Vector {
  union {
    struct { float x, y; };
    float v[2];
  };
  union {
    int tag = 7;
    char small;
  };
  BOTH Vector(float a, float b) : x(a), y(b) {}
  BOTH Vector(char c) : v{3, 4}, small(c) {}
  Vector() = default;
};
struct Root {
  int root = 1;
  BOTH int which(int) { return 1; }
  BOTH int which(char) { return 2; }
  BOTH static int shared() { return 3; }
};
struct Left : Root { using Root::which; BOTH int which(int) { return 4; } };
struct Right : Root { mutable int counter = 0; };
struct Joined : Left, Right { int own; };
struct Seeded {
  int value;
  template <class T> BOTH Seeded(T t, int extra = 5) : value(sizeof t + extra) {}
};
struct Inheriting : Seeded { using Seeded::Seeded; int more = value * 2; };

CASE(members) {
  Vector a(1, seed), b('c'), c = a;
  log(a.y + c.tag + b.v[1] + b.small + Vector().tag + sizeof(Vector));
  Joined j{{{5}}, {{6}, 7}, 8};
  log(j.Left::root + j.Right::root * 10 + j.Left::which(1) * 100 + j.Left::which('c') * 1000 + j.shared() + j.own);
  const Right& right = j;
  log(++right.counter + static_cast<const Joined&>(right).own + Inheriting(1.0).more + Inheriting('c', 1).more);
  struct Local {
    enum { kSize = 3 };
    int values[kSize];
    BOTH int sum() const { return values[0] + last(); }
    BOTH int last() const { return values[kSize - 1]; }
  } local = {{1, 2, seed}};
  log(local.sum());
  static_assert(std::is_trivially_copyable<Vector>::value && !std::is_trivial<Vector>::value, "");
  static_assert(!std::is_copy_assignable<Refers>::value && std::is_nothrow_move_constructible<Traced>::value, "");
  static_assert(noexcept(seed + 1) && !noexcept(take("")), "");
}

struct Counter {
  int count;
  BOTH static int unit() { return 1; }
  BOTH int bump() { return ++count; }
  BOTH int run() {
    auto nested = [&] { return [=] { return bump() + count * 0; }(); };
    auto without_this = [] { return unit(); };
    return nested() + without_this() + [count = count * 2] { return count; }();
  }
};

CASE(lambdas) {
  Traced traced(log, 1);
  auto by_copy = [traced, moved = std::move(traced), &alias = seed]() mutable { return ++traced.id + moved.id + ++alias; };
  log(by_copy() + Counter{seed}.run());
  int shadowed = 1;
  log([=](int shadowed) { return shadowed; }(2) + shadowed);
  int (*pointer)(int) = [](auto x) { return x + 1; };
  log(pointer(1) + (+[] { return 3; })());
  constexpr auto square = [](int x) { return x * x; };
  char buffer[square(3)];
  log(sizeof buffer + [&] { return square(seed); }());
}

CASE(allocation) {
  Traced* one = new Traced(log, 1);
  Traced* several = new Traced[2]{{log, 2}, {log, 3}};
  int* zeros = new int[seed + 2]();
  auto* rows = new short[seed + 1][3]{{1, 2, 3}};
  log(zeros[seed] + rows[0][2] + rows[seed][0]);
  delete[] rows;
  delete[] zeros;
  delete[] several;
  delete one;
}
