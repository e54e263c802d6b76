// flags: --expt-relaxed-constexpr -std=c++20
// Our standard headers against libstdc++'s, which the host pass uses.
#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <climits>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <new>
#include <numbers>
#include <numeric>
#include <optional>
#include <ratio>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "agree.cuh"

struct Empty {};
enum class Small : unsigned char {};
struct Owner {
  int field;
  BOTH int get(int more) const { return field + more; }
};
struct MoveOnly {
  BOTH MoveOnly(MoveOnly&&) {}
};

template <class T>
BOTH void log_limits(Log& log) {
  using L = std::numeric_limits<T>;
  const T values[] = {L::min(), L::max(), L::lowest(), L::epsilon(), L::denorm_min(), L::infinity(), L::quiet_NaN(), L::round_error()};
  const int facts[] = {L::digits, L::digits10, L::max_digits10, L::min_exponent, L::min_exponent10, L::max_exponent, L::max_exponent10,
                       L::radix, L::is_signed, L::is_integer, L::is_exact, L::is_modulo, L::is_specialized, L::has_infinity};
  log.bytes(values);
  log.bytes(facts);
}

template <class T>
BOTH void log_traits(Log& log) {
  using namespace std;
  constexpr bool facts[] = {is_void_v<T>, is_integral_v<T>, is_floating_point_v<T>, is_signed_v<T>, is_unsigned_v<T>, is_pointer_v<T>,
      is_reference_v<T>, is_array_v<T>, is_const_v<T>, is_volatile_v<T>, is_enum_v<T>, is_class_v<T>, is_function_v<T>, is_scalar_v<T>,
      is_object_v<T>, is_fundamental_v<T>, is_member_pointer_v<T>, is_member_function_pointer_v<T>, is_null_pointer_v<T>, is_empty_v<T>,
      is_default_constructible_v<T>, is_copy_constructible_v<T>, is_move_constructible_v<T>, is_copy_assignable_v<T>,
      is_trivially_destructible_v<T>, is_convertible_v<T, int>, is_invocable_v<T, int>, is_same_v<decay_t<T>, T>,
      is_same_v<remove_pointer_t<T>, T>, is_same_v<remove_cvref_t<T>, T>, is_same_v<add_lvalue_reference_t<T>, T>, rank_v<T> == 2, extent_v<T, 1> == 3};
  long long mask = 0;
  for (bool fact : facts) mask = mask * 2 + fact;
  log(mask);
}

template <class... Types>
BOTH void log_all_limits(Log& log) { (log_limits<Types>(log), ...); }
template <class... Types>
BOTH void log_all_traits(Log& log) { (log_traits<Types>(log), ...); }

CASE(traits) {
  log_all_limits<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long long, float, double>(log);
  log_all_traits<void, const int, volatile unsigned char, bool, double, int* const, const float&, Empty&&, int[2][3], Small, Empty, MoveOnly,
                 int(int), int (*)(int), int Owner::*, int (Owner::*)(int) const, std::nullptr_t>(log);
  static_assert(std::is_same_v<std::common_type_t<char, short, float>, float>);
  static_assert(std::is_same_v<std::make_unsigned_t<const long long>, const unsigned long long>);
  static_assert(std::is_same_v<std::make_signed_t<Small>, signed char>);
  static_assert(std::is_same_v<std::invoke_result_t<int Owner::*, Owner&>, int&>);
  static_assert(std::conjunction_v<std::true_type, std::negation<std::disjunction<std::false_type>>>);
  log(INT_MIN + UINT8_MAX + sizeof(INT64_C(1)) + sizeof(int_fast16_t) + offsetof(Owner, field) + FLT_DIG + alignof(std::max_align_t));
  log.bytes(FLT_MAX * FLT_EPSILON + DBL_MIN);
}

template <class Tuple, std::size_t... I>
BOTH void log_layout(Log& log, const Tuple& all, std::index_sequence<I...>) {
  log(sizeof all);
  (log(reinterpret_cast<const char*>(&std::get<I>(all)) - reinterpret_cast<const char*>(&all)), ...);
}

CASE(tuples) {
  std::tuple<char, double, Empty, short, int> mixed('a', seed, Empty(), 3, 4);
  log_layout(log, mixed, std::make_index_sequence<5>());
  log_layout(log, std::pair<char, long>(), std::index_sequence_for<char, long>());
  int first = 0;
  double second = 0;
  std::tie(first, std::ignore, second) = std::make_tuple(seed, 'x', 2.5);
  const auto [a, b, c] = std::tuple_cat(std::make_pair(first, second), std::tuple(7L));
  log(a + b * 2 + c + std::get<short>(mixed));
  log(std::apply([](auto... all) { return (all + ...); }, std::make_tuple(1, 2L, seed)));
  log((std::make_tuple(3, seed) < std::make_tuple(3, 4)) + 2 * (std::make_pair(seed, 1) >= std::make_pair(2, 2)));
  Owner owner = {seed};
  log(std::invoke(&Owner::get, &owner, 5) + std::ref(owner).get().field);
}

CASE(algorithms) {
  std::array<int, 6> numbers{};
  std::iota(numbers.begin(), numbers.end(), seed - 2);
  log(std::lower_bound(numbers.begin(), numbers.end(), 3) - numbers.begin());
  std::reverse(std::begin(numbers), std::end(numbers));
  std::swap(numbers.front(), numbers[2]);
  const std::array copy = {1, 2, 3, 4, 5, seed};
  log(std::accumulate(numbers.begin(), numbers.end(), 1, std::multiplies<int>()) + (copy < numbers) + std::size(copy));
  log(*std::max_element(numbers.begin(), numbers.end()) + std::count(copy.begin(), copy.end(), 3));
  log(std::min({seed, 5, 3}) + std::max(seed, 4) * 10 + std::clamp(seed, 2, 6) * 100 + std::gcd(seed, 12) * 1000);
  log(std::to_integer<int>(~std::byte(seed) >> 1 | std::byte{2}) + std::exchange(seed, 0));
}

template <std::integral T>
BOTH int kind_of(T) { return 1; }
template <std::signed_integral T>
BOTH int kind_of(T) { return 2; }
BOTH int kind_of(std::floating_point auto) { return 3; }

template <class T>
concept Number = std::integral<T> || std::floating_point<T>;
template <class T>
struct Rank {
  BOTH static int of() requires Number<T> { return 1; }
  BOTH static int of() requires (std::floating_point<T> && sizeof(T) == 8) { return 2; }
};
template <Number T>
struct Rank<T*> : std::integral_constant<int, 3> {};
template <class T> requires std::unsigned_integral<T>
struct Rank<T*> : std::integral_constant<int, 4> {};

CASE(ordered_constraints) { log(Rank<int>::of() * 1000 + Rank<double>::of() * 100 + Rank<int*>::value * 10 + Rank<unsigned*>::value); }

BOTH int sum_of(std::span<const int> all) { return std::accumulate(all.begin(), all.end(), 0); }
BOTH std::optional<short> half_of(int n) {
  if (n % 2) return std::nullopt;
  return n / 2;
}

CASE(newer_parts) {
  log(kind_of(1u) + 10 * kind_of(1L) + 100 * kind_of(1.f) + std::regular<int> + std::totally_ordered<Empty> + std::copyable<MoveOnly>);
  const unsigned short word = bits(seed, 0);
  const int counts[] = {std::popcount(word), std::countl_zero(word), std::countr_one(word), std::rotl(word, seed - 3), std::bit_floor(word), int(std::bit_ceil(word + 0u))};
  log.bytes(counts);
  log.bytes(std::numbers::pi_v<float> + std::numbers::ln2);
  log(std::ratio_divide<std::ratio<4, -6>, std::milli>::num);
  auto all = std::to_array({5, seed, 9, 1, 4, 7, 2});
  std::sort(all.begin(), all.end(), std::greater<>());
  std::rotate(all.begin(), all.begin() + 2, all.end());
  std::stable_sort(all.rbegin(), all.rend() - 3);
  std::partial_sum(all.begin(), all.end(), all.begin());
  log.bytes(all);
  log(sum_of(all) + sum_of(std::span(counts).subspan(2, 2)) + sizeof(std::span<int>) + sizeof(std::span<int, 3>));
  log(half_of(seed).value_or(-1) + sizeof(std::optional<double>));
  std::complex<float> z(seed, 2);
  z *= std::conj(z) + 1.0f;
  log.bytes(z / std::complex<float>(0, 2));
  int* cell = new (std::nothrow) int(seed);
  log(*std::construct_at(cell, *cell + 1));
  delete cell;
}

union Cell { int number; };

CASE(extremes_and_qualifiers) {
  log(std::gcd(INT_MIN, 0LL)), log(std::lcm(INT_MIN, 3LL)), log(std::lcm(-4, 6));
  using Tiny = std::ratio<1, INTMAX_MAX>;
  log(std::ratio_add<Tiny, Tiny>::num), log(std::ratio_add<Tiny, Tiny>::den), log(std::ratio_subtract<Tiny, Tiny>::den);
  log(std::ratio_multiply<std::ratio<INTMAX_MAX, 2>, std::ratio<2, 7>>::num), log(std::ratio_less<Tiny, std::ratio<9, 2>>::value);
  log(std::is_volatile_v<std::make_signed_t<volatile unsigned>>), log(std::is_volatile_v<std::make_unsigned_t<const volatile int>>);
  log(std::is_integral_v<char8_t>), log(std::is_invocable_r_v<const void, int()>), log(std::invoke(&Cell::number, Cell{seed}));
  log(std::is_nothrow_move_assignable_v<std::pair<int, int>>), log(noexcept(std::swap(seed, seed)));
}
