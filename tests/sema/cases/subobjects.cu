// Lifetimes, addresses and dispatch where one object lies in, or stands for, another.
#include "../../lower/cases/agree.cuh"

struct Row {
  Log& log;
  int cells[2];
  BOTH ~Row() { log(-1); }
};

CASE(element_of_a_temporary) {
  const int& cell = Row{log, {3, seed}}.cells[1];
  log(cell);
}

struct Shared { char bytes[3] = {1, 2, 3}; };
struct Pointing {
  Shared* shared;
  BOTH Pointing(Shared* to) : shared(to) {}
};
struct Middle : virtual Shared, Pointing {
  BOTH Middle() : Pointing(this) {}
};
struct Bottom : Middle { long padding[3]; };
struct Part : virtual Shared {
  int value;
  BOTH Part(int given) : value(given) { bytes[0] = 9; }
};
BOTH Part make_part(int value) { return Part(value); }
struct Whole : Part {
  long after = 5;
  BOTH Whole(int value) : Part(make_part(value)) {}
};
struct NeedsArgument { BOTH NeedsArgument(int) {} };
struct Abstract : virtual NeedsArgument { BOTH virtual int kind() = 0; };
struct Concrete : Abstract {
  BOTH Concrete() : NeedsArgument(1) {}
  BOTH int kind() override { return 4; }
};

CASE(virtual_bases) {
  Bottom bottom;
  log(bottom.shared == &bottom);
  const Whole whole(seed);
  log(whole.value), log(whole.after), log(whole.bytes[0]), log(Concrete().kind());
}

struct First { BOTH virtual int level() { return 1; } };
struct Second : First { BOTH int level() override { return 2; } };
struct Last final : Second { using First::level; };
struct Derived;
struct Assignable {
  BOTH virtual Assignable& operator=(const Derived&) { return *this; }
};
struct Derived : Assignable { int value; };

CASE(overriders) {
  log(Last().level());
  Derived to, from;
  to.value = 0, from.value = seed;
  static_cast<Assignable&>(to) = from;
  log(to.value);
}

struct Counted {
  int moves = 0;
  Counted() = default;
  BOTH Counted(Counted&& other) : moves(other.moves + 1) {}
};
struct Taker {
  int moves;
  BOTH Taker(Counted counted, int more = 0) : moves(counted.moves + more) {}
};
struct Heir : Taker { using Taker::Taker; };

CASE(inherited_constructors) { log(Heir(Counted()).moves), log(Heir(Counted(), seed).moves); }

struct Statics {
  BOTH static int one() { return 1; }
  BOTH static int overloaded(int) { return 2; }
  BOTH static int overloaded(long) { return 3; }
};

CASE(operands_that_only_have_effects) {
  auto object = [&] { return log(7), Statics(); };
  int (*first)() = &object().one;
  int (*second)(int) = object().overloaded;
  log(first() + second(0));
  int values[2] = {4, 5};
  log((log(1), 1)[(log(2), values)]);
}

struct Empty {};

CASE(constants_in_lambdas) {
  constexpr int table[3] = {1, 2, 3};
  constexpr Empty tag;
  log([&](const int* element) { return element - table; }(table + seed % 3));
  log([&](int a) -> decltype(a + seed) { return a + seed + sizeof tag; }(1));
}

typedef char Block[4] __attribute__((aligned(16)));
using Word [[gnu::aligned(8)]] = short;
typedef Block Again;
struct Aligned { char a; Again block; char b; Word word; };
struct Overlapping { [[no_unique_address]] Empty empty; int number; char letter; };
struct Tail : Overlapping { char more; };

CASE(layout) { log(alignof(Block)), log(alignof(Word)), log(sizeof(Aligned)), log(offsetof(Aligned, word)), log(sizeof(Tail)); }

struct Callable {
  BOTH int operator()() { return 1; }
  BOTH int operator[](int index) { return index; }
  BOTH operator auto() const { return 6L; }
};
class Guarded {
  BOTH static int hidden(int) { return 1; }
  BOTH static int hidden(char) { return 2; }

 public:
  BOTH static int with_default(int (*function)(char) = hidden) { return function(0); }
};
enum class Digit { Zero, One, End };
BOTH Digit begin(Digit) { return Digit::Zero; }
BOTH Digit end(Digit) { return Digit::End; }
BOTH Digit& operator++(Digit& digit) { return digit = Digit((int)digit + 1); }
BOTH int operator*(Digit digit) { return (int)digit; }
union Both { int a, b; };

CASE(rare_forms) {
  log((Callable(), 2)), log((Callable()())), log((Callable()[seed])), log((int() > int())), log(Callable() + 1);
  log(Guarded::with_default()), log((seed % 2 ? [] { return 1; } : [] { return 2; })());
  for (const int digit : Digit()) log(digit);
  const auto erased = reinterpret_cast<void (Empty::*)()>(&Callable::operator[]);
  log((Callable().*reinterpret_cast<int (Callable::*)(int)>(erased))(4));
  constexpr bool is_one_place = &Both::a == &Both::b;
  log(is_one_place);
}

using Signature = int(int) const;
struct ByTypedef { BOTH virtual Signature twice = 0; };
struct Doubler : ByTypedef { BOTH Signature twice; };
BOTH int Doubler::twice(int value) const { return 2 * value; }

CASE(virtual_functions_declared_by_typedef) { log(static_cast<const ByTypedef&>(Doubler()).twice(seed)); }

CASE(shortened_conditional_is_an_lvalue) {
  int values[3] = {0, 5, 7}, index = 0;
  const int& chosen = values[index++] ?: values[1];
  (values[2] ?: values[0]) += 10;
  values[1] = 6;
  log(chosen), log(index), log(values[2]), log(values[0] ?: 2.5);
}

struct CopiedTwoWays {
  int way = 0;
  CopiedTwoWays() = default;
  BOTH explicit CopiedTwoWays(CopiedTwoWays&) : way(1) {}
  BOTH CopiedTwoWays(const CopiedTwoWays&) : way(2) {}
};

CASE(binding_copies_as_it_is_initialized) {
  CopiedTwoWays pair[2];
  auto [a, b] = pair;
  auto [c, d](pair);
  log(a.way), log(b.way), log(c.way), log(d.way);
}

struct CopiesMutable {
  int copies = 0;
  CopiesMutable() = default;
  BOTH CopiesMutable(CopiesMutable& other) : copies(++other.copies) {}
  BOTH void operator=(CopiesMutable& other) { copies = other.copies += 10; }
};
struct HasMutable { CopiesMutable members[2]; };
struct InheritsMutable : HasMutable {};

CASE(implicit_copy_from_a_mutable_object) {
  InheritsMutable first, second(first);
  log(first.members[1].copies), log(second.members[0].copies);
  second = first;
  log(first.members[1].copies), log(second.members[0].copies);
}

template <class T> struct DeclaresEnumeration { enum class Size : T; };
template <class T> enum class DeclaresEnumeration<T>::Size : T { own = sizeof(T), next };
namespace opaque { enum class Colour : short; }
enum class opaque::Colour : short { red = 7 };

CASE(enumeration_defined_outside) {
  log(static_cast<int>(DeclaresEnumeration<short>::Size::next)), log(static_cast<int>(opaque::Colour::red));
}
