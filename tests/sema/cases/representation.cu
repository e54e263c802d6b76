// What C++20 lets a program ask about layout and about its own source, and its newer forms of constants and captures.
// flags: -std=c++20
#include <source_location>
#include <type_traits>

#include "../../lower/cases/agree.cuh"

struct Point { int x; float y; char tag; };
struct Twin { const int a; float b; char c; };
struct Cousin { int a; float b; long c; };
struct Empty {};
struct Wrapped : Empty, Point {};
struct Extended : Point { int more; };
union Either { int number; float real; };
union Other { float real; int number; };
enum class Red : short {};
enum Green : short {};

CASE(compatible_layouts) {
  log(std::is_layout_compatible_v<Point, Twin>), log(std::is_layout_compatible_v<Point, Cousin>);
  log(std::is_layout_compatible_v<Point, Wrapped>), log(std::is_layout_compatible_v<Either, Other>);
  log(std::is_layout_compatible_v<Red, Green>), log(std::is_layout_compatible_v<Red, short>);
  log(std::is_layout_compatible_v<const int, int>), log(std::is_layout_compatible_v<int, unsigned>);
  log(std::is_pointer_interconvertible_base_of_v<Point, Wrapped>);
  log(std::is_pointer_interconvertible_base_of_v<Point, Extended>);
  log(std::is_pointer_interconvertible_base_of_v<Extended, Extended>);
  log(std::is_pointer_interconvertible_with_class(&Point::x)), log(std::is_pointer_interconvertible_with_class(&Point::y));
  log(std::is_pointer_interconvertible_with_class(&Either::real));
  log(std::is_pointer_interconvertible_with_class(seed % 2 ? &Point::x : nullptr));
  log(std::is_corresponding_member(&Point::y, &Cousin::b)), log(std::is_corresponding_member(&Point::tag, &Cousin::c));
  log(std::is_corresponding_member(&Point::x, &Cousin::b));
  static_assert(std::is_corresponding_member(&Point::x, &Twin::a));
}

struct Low { BOTH Low() {} int bits : 24; };
struct Filled : Low { int rest : 8; };
struct Tail { BOTH Tail() {} short wide; char narrow; };
struct InTail : Tail { char last; };
struct Overlaid { [[no_unique_address]] Empty nothing; int value; };
struct Spaced { Empty nothing; char value; };
template <class... Types> BOTH void log_uniqueness(Log& log) { (log(std::has_unique_object_representations_v<Types>), ...); }

CASE(unique_representations) { log_uniqueness<Low, Filled, Tail, InTail, Overlaid, Spaced, Empty, Either, Point>(log); }

BOTH int line_of_caller(std::source_location where = std::source_location::current()) { return where.line(); }
BOTH void log_text(Log& log, const char* text) {
  while (*text) log(*text++);
}

CASE(source_locations) {
  constexpr std::source_location here = std::source_location::current();
  log(here.line()), log_text(log, here.function_name()), log_text(log, here.file_name());
  log(line_of_caller());
  log(line_of_caller()), log(std::source_location().line());
}

struct Limits { int low = 1, high = 9; };
template <Limits Given = {}, int Count = {3}> BOTH int span() { return Given.high - Given.low + Count; }
template <Limits Given = {2, 4}> struct Bounded { static constexpr int high = Given.high; };

CASE(braced_default_arguments) { log(span()), log(span<Limits{0, 2}>()), log(Bounded<>::high); }

struct Shape {
  int sides = 0;
  BOTH constexpr virtual const Shape* self() const { return this; }
};
struct Named { BOTH constexpr virtual int id() const { return 7; } };
struct Square : Named, Shape {
  BOTH constexpr Square() { sides = 4; }
  BOTH constexpr const Square* self() const override { return this; }
};
BOTH constexpr int sides_through_base() {
  const Square square;
  const Shape& shape = square;
  return shape.self()->sides + (shape.*&Shape::self)()->sides;
}

CASE(covariant_constants) { log(std::integral_constant<int, sides_through_base()>::value); }

template <class... Values> BOTH int captured_packs(Values... values) {
  auto doubled = [... copies = values * 2, last = 1] { return (copies + ... + last) + int(sizeof...(copies)); };
  [&... aliases = values] { (++aliases, ...); }();
  return doubled() * 1000 + (values + ... + 0);
}

CASE(packs_in_init_captures) { log(captured_packs()), log(captured_packs(seed)), log(captured_packs(1, seed, 3)); }

BOTH constexpr int when() { return std::is_constant_evaluated() ? 1 : 2; }

CASE(manifestly_constant) {
  const int table[] = {when(), when()};
  const float real = when();
  const int integer = when();
  constexpr int fixed[] = {when(), when()};
  static const int kept[] = {when(), when()};
  log(table[seed % 2]), log(real), log(integer), log(fixed[seed % 2]), log(kept[seed % 2]), log([=] { return real; }());
}

CASE(arrays_from_parentheses) {
  int one[]({});
  Point two[]({1, 2, 3}, {4, 5, 6});
  log(sizeof one), log(sizeof two), log(two[1].x);
}
