// Which operators and casts are valid, for each pair from a list of types.
#include <type_traits>

#include "../../lower/cases/agree.cuh"

struct Plain { int value; };
struct Derived : Plain {};
struct Hidden : private Plain {};
struct Abstract { virtual void f() = 0; };
class Undying { ~Undying(); };
struct GivesInt { operator int() const; };
struct GivesEither { operator int() const; operator long() const; };
enum Loose { kLoose };

template <class...> struct List {};
using Types = List<int, long, bool, char, float, void, int*, const int*, void*, int[2], int (*)(), decltype(nullptr),
                   Loose, Plain, Plain*, Derived*, Hidden*, Abstract, Undying, GivesInt, GivesEither, int Plain::*>;

template <class T> BOTH T&& make();
template <class T> BOTH void take(T);

template <template <class, class, class> class Test, class T, class... Seconds> BOTH void log_row(Log& log, List<Seconds...>) {
  long long row = 0;
  log(((row = row * 2 + Test<T, Seconds, void>::value), ...));
}
template <template <class, class, class> class Test, class... Firsts> BOTH void log_table(Log& log, List<Firsts...> types) {
  (log_row<Test, Firsts>(log, types), ...);
}

#define TABLE(name, ...)                                                                                      \
  template <class T, class U, class> struct can_##name : std::false_type {};                                  \
  template <class T, class U> struct can_##name<T, U, std::void_t<decltype(__VA_ARGS__)>> : std::true_type {}; \
  CASE(name) { log_table<can_##name>(log, Types()); }

TABLE(add, make<T>() + make<U>())
TABLE(subtract, make<T>() - make<U>())
TABLE(shift, make<T>() << make<U>())
TABLE(equal, make<T>() == make<U>())
TABLE(order, make<T>() < make<U>())
TABLE(subscript, make<T>()[make<U>()])
TABLE(assign, make<T&>() = make<U>())
TABLE(choose, true ? make<T>() : make<U>())
TABLE(statically, static_cast<T>(make<U>()))
TABLE(reinterpret, reinterpret_cast<T>(make<U>()))
TABLE(requalify, const_cast<T>(make<U>()))
TABLE(c_style, (T)make<U>())
TABLE(braces, T{make<U>()})
TABLE(pass, take<T>(make<U>()))
TABLE(allocate, new T[2])
