// Vector integer arithmetic on 32 and 64 bits.
#include <algorithm>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/alu/lanewise.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using I32 = int32_t;
using U64 = uint64_t;
using I64 = int64_t;

Flagged<U32> add(U32 a, U32 b, bool carry) {
  const U32 sum = a + b + (carry ? 1 : 0);
  return {sum, ((a & b) | ((a | b) & ~sum)) >> 31 != 0};
}

Flagged<U32> subtract(U32 a, U32 b, bool borrow) {
  const U32 difference = a - b - (borrow ? 1 : 0);
  return {difference, ((~a & b) | ((~a | b) & difference)) >> 31 != 0};
}

Flagged<U64> multiply_add(U32 a, U32 b, U64 c) {
  const U64 sum = U64{a} * b + c;
  return {sum, sum < c};
}

// The flag is bit 64 of the exact sum.
Flagged<U64> signed_multiply_add(I32 a, I32 b, I64 c) {
  const auto product = static_cast<U64>(I64{a} * b);
  const U64 sum = product + static_cast<U64>(c);
  const bool are_signs_alike = (static_cast<I64>(product) ^ c) >= 0;
  return {sum, (are_signs_alike ? c : static_cast<I64>(sum)) < 0};
}

U32 low24(U32 value) { return value & 0xffffff; }
U32 signed24(U32 value) { return static_cast<U32>(sign_extended(value, 24)); }
U32 high_product(U32 a, U32 b) { return static_cast<U32>(U64{a} * b >> 32); }
I32 signed_high_product(I32 a, I32 b) { return static_cast<I32>(I64{a} * b >> 32); }

template <typename Value>
Value middle(Value a, Value b, Value c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

// With `masked`, elements of b that are zero do not count.
U32 absolute_differences(U32 a, U32 b, unsigned width, bool masked = false) {
  U32 sum = 0;
  for (unsigned shift = 0; shift < 32; shift += width) {
    const U32 x = a >> shift & (~0U >> (32 - width));
    const U32 y = b >> shift & (~0U >> (32 - width));
    if (!masked || y != 0) sum += std::max(x, y) - std::min(x, y);
  }
  return sum;
}

U32 byte_averages(U32 a, U32 b, U32 round_up) {
  return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

// Bits 0 and 1 of `signs` say whether the elements of a and of b are signed.
template <unsigned kWidth, typename Sum = U32>
Sum dot(U32 a, U32 b, U32 signs) {
  const auto element = [](U32 bits, U32 is_signed) {
    const U32 sign = is_signed << (kWidth - 1);
    return static_cast<Sum>((bits & ((1U << kWidth) - 1)) ^ sign) - sign;
  };
  Sum sum = 0;
  for (unsigned shift = 0; shift < 32; shift += kWidth)
    sum += element(a >> shift, signs & 1) * element(b >> shift, signs >> 1 & 1);
  return sum;
}

template <typename Integer>
Integer saturated(I64 value) {
  using Limits = std::numeric_limits<Integer>;
  return static_cast<Integer>(std::clamp<I64>(value, Limits::min(), Limits::max()));
}

Flagged<U32> or_on_carry(Flagged<U32> result, U32 limit) { return {result.flag ? limit : result.value, result.flag}; }

// clang-format off
constexpr LaneRule kIntegerRules[] = {
    {v_add_nc_u32,       vectorised([](U32 a, U32 b) { return a + b; })},
    {v_add_nc_i32,       lanewise([](U32 a, U32 b) { return a + b; })},
    {v_sub_nc_u32,       vectorised([](U32 a, U32 b) { return a - b; })},
    {v_sub_nc_i32,       lanewise([](U32 a, U32 b) { return a - b; })},
    {v_subrev_nc_u32,    vectorised([](U32 a, U32 b) { return b - a; })},
    {v_add_co_u32,       vectorised([](U32 a, U32 b) { return add(a, b, false); })},
    {v_sub_co_u32,       vectorised([](U32 a, U32 b) { return subtract(a, b, false); })},
    {v_subrev_co_u32,    vectorised([](U32 a, U32 b) { return subtract(b, a, false); })},
    {v_add_co_ci_u32,    vectorised([](U32 a, U32 b, bool carry) { return add(a, b, carry); })},
    {v_sub_co_ci_u32,    vectorised([](U32 a, U32 b, bool borrow) { return subtract(a, b, borrow); })},
    {v_subrev_co_ci_u32, vectorised([](U32 a, U32 b, bool borrow) { return subtract(b, a, borrow); })},
    {v_add3_u32,         vectorised([](U32 a, U32 b, U32 c) { return a + b + c; })},
    {v_lshl_add_u32,     vectorised([](U32 a, U32 b, U32 c) { return (a << (b & 31)) + c; })},
    {v_lshl_add_u64,     vectorised([](U64 a, U32 b, U64 c) { return (a << (b & 7)) + c; })},
    {v_add_lshl_u32,     vectorised([](U32 a, U32 b, U32 c) { return (a + b) << (c & 31); })},
    {v_xad_u32,          vectorised([](U32 a, U32 b, U32 c) { return (a ^ b) + c; })},
    {v_mul_lo_u32,       vectorised([](U32 a, U32 b) { return a * b; })},
    {v_mul_hi_u32,       vectorised([](U32 a, U32 b) { return high_product(a, b); })},
    {v_mul_hi_i32,       vectorised([](I32 a, I32 b) { return signed_high_product(a, b); })},
    {v_mul_u32_u24,      vectorised([](U32 a, U32 b) { return low24(a) * low24(b); })},
    {v_mul_i32_i24,      vectorised([](U32 a, U32 b) { return signed24(a) * signed24(b); })},
    {v_mul_hi_u32_u24,   lanewise([](U32 a, U32 b) { return high_product(low24(a), low24(b)); })},
    {v_mul_hi_i32_i24,   lanewise([](U32 a, U32 b) { return signed_high_product(signed24(a), signed24(b)); })},
    {v_mad_u32_u24,      vectorised([](U32 a, U32 b, U32 c) { return low24(a) * low24(b) + c; })},
    {v_mad_i32_i24,      vectorised([](U32 a, U32 b, U32 c) { return signed24(a) * signed24(b) + c; })},
    {v_mad_u32_u16,      lanewise([](uint16_t a, uint16_t b, U32 c) { return U32{a} * b + c; })},
    {v_mad_i32_i16,      lanewise([](int16_t a, int16_t b, U32 c) { return static_cast<U32>(a * b) + c; })},
    {v_mad_u64_u32,      vectorised([](U32 a, U32 b, U64 c) { return multiply_add(a, b, c); })},
    {v_mad_i64_i32,      vectorised([](I32 a, I32 b, I64 c) { return signed_multiply_add(a, b, c); })},

    {v_min_u32,    vectorised([](U32 a, U32 b) { return std::min(a, b); })},
    {v_min_i32,    vectorised([](I32 a, I32 b) { return std::min(a, b); })},
    {v_max_u32,    vectorised([](U32 a, U32 b) { return std::max(a, b); })},
    {v_max_i32,    vectorised([](I32 a, I32 b) { return std::max(a, b); })},
    {v_min3_u32,   vectorised([](U32 a, U32 b, U32 c) { return std::min(std::min(a, b), c); })},
    {v_min3_i32,   vectorised([](I32 a, I32 b, I32 c) { return std::min(std::min(a, b), c); })},
    {v_max3_u32,   vectorised([](U32 a, U32 b, U32 c) { return std::max(std::max(a, b), c); })},
    {v_max3_i32,   vectorised([](I32 a, I32 b, I32 c) { return std::max(std::max(a, b), c); })},
    {v_med3_u32,   lanewise([](U32 a, U32 b, U32 c) { return middle(a, b, c); })},
    {v_med3_i32,   lanewise([](I32 a, I32 b, I32 c) { return middle(a, b, c); })},
    {v_minmax_u32, lanewise([](U32 a, U32 b, U32 c) { return std::max(std::min(a, b), c); })},
    {v_minmax_i32, vectorised([](I32 a, I32 b, I32 c) { return std::max(std::min(a, b), c); })},
    {v_maxmin_u32, lanewise([](U32 a, U32 b, U32 c) { return std::min(std::max(a, b), c); })},
    {v_maxmin_i32, vectorised([](I32 a, I32 b, I32 c) { return std::min(std::max(a, b), c); })},

    {v_sad_u8,    lanewise([](U32 a, U32 b, U32 c) { return absolute_differences(a, b, 8) + c; })},
    {v_sad_u16,   lanewise([](U32 a, U32 b, U32 c) { return absolute_differences(a, b, 16) + c; })},
    {v_sad_u32,   lanewise([](U32 a, U32 b, U32 c) { return absolute_differences(a, b, 32) + c; })},
    {v_sad_hi_u8, lanewise([](U32 a, U32 b, U32 c) { return (absolute_differences(a, b, 8) << 16) + c; })},
    {v_msad_u8,   lanewise([](U32 a, U32 b, U32 c) { return absolute_differences(a, b, 8, true) + c; })},
    {v_lerp_u8,   lanewise([](U32 a, U32 b, U32 c) { return byte_averages(a, b, c); })},

    {v_dot2_u32_u16, lanewise([](U32 a, U32 b, U32 c, Control s) { return c + dot<16>(a, b, s.bits); })},
    {v_dot4_u32_u8,  vectorised([](U32 a, U32 b, U32 c, Control s) { return c + dot<8>(a, b, s.bits); })},
    {v_dot8_u32_u4,  lanewise([](U32 a, U32 b, U32 c, Control s) { return c + dot<4>(a, b, s.bits); })},
};

// Bit 2 of a dot product's control says that the addend and the result are signed.
template <unsigned kWidth>
U32 saturated_dot(U32 a, U32 b, U32 c, Control signs) {
  const I64 sum = dot<kWidth, I64>(a, b, signs.bits);
  return (signs.bits & 4) != 0 ? saturated<I32>(sum + static_cast<I32>(c)) : saturated<U32>(sum + c);
}

constexpr LaneRule kSaturatingRules[] = {
    {v_add_nc_u16,    lanewise([](uint16_t a, uint16_t b) { return saturated<uint16_t>(a + b); })},
    {v_add_nc_i16,    lanewise([](int16_t a, int16_t b) { return saturated<int16_t>(a + b); })},
    {v_sub_nc_u16,    lanewise([](uint16_t a, uint16_t b) { return saturated<uint16_t>(a - b); })},
    {v_sub_nc_i16,    lanewise([](int16_t a, int16_t b) { return saturated<int16_t>(a - b); })},
    {v_subrev_u16,    lanewise([](uint16_t a, uint16_t b) { return saturated<uint16_t>(b - a); })},
    {v_mad_u16,       lanewise([](uint16_t a, uint16_t b, uint16_t c) { return saturated<uint16_t>(I64{a} * b + c); })},
    {v_mad_i16,       lanewise([](int16_t a, int16_t b, int16_t c) { return saturated<int16_t>(a * b + c); })},
    {v_add_nc_u32,    lanewise([](U32 a, U32 b) { return saturated<U32>(I64{a} + b); })},
    {v_add_nc_i32,    lanewise([](I32 a, I32 b) { return saturated<I32>(I64{a} + b); })},
    {v_sub_nc_u32,    lanewise([](U32 a, U32 b) { return saturated<U32>(I64{a} - b); })},
    {v_sub_nc_i32,    lanewise([](I32 a, I32 b) { return saturated<I32>(I64{a} - b); })},
    {v_subrev_nc_u32, lanewise([](U32 a, U32 b) { return saturated<U32>(I64{b} - a); })},
    {v_add_co_u32,    lanewise([](U32 a, U32 b) { return or_on_carry(add(a, b, false), ~0U); })},
    {v_sub_co_u32,    lanewise([](U32 a, U32 b) { return or_on_carry(subtract(a, b, false), 0); })},
    {v_subrev_co_u32, lanewise([](U32 a, U32 b) { return or_on_carry(subtract(b, a, false), 0); })},
    {v_mul_u32_u24,   lanewise([](U32 a, U32 b) { return saturated<U32>(I64{low24(a)} * low24(b)); })},
    {v_mad_u32_u24,   lanewise([](U32 a, U32 b, U32 c) { return saturated<U32>(I64{low24(a)} * low24(b) + c); })},
    {v_mad_i32_i24,   lanewise([](U32 a, U32 b, I32 c) {
                        return saturated<I32>(I64{sign_extended(a, 24)} * sign_extended(b, 24) + c); })},
    {v_mad_u32_u16,   lanewise([](uint16_t a, uint16_t b, U32 c) { return saturated<U32>(I64{a} * b + c); })},
    {v_mad_i32_i16,   lanewise([](int16_t a, int16_t b, I32 c) { return saturated<I32>(I64{a} * b + c); })},
    {v_dot2_u32_u16,  lanewise([](U32 a, U32 b, U32 c, Control signs) { return saturated_dot<16>(a, b, c, signs); })},
    {v_dot4_u32_u8,   lanewise([](U32 a, U32 b, U32 c, Control signs) { return saturated_dot<8>(a, b, c, signs); })},
    {v_dot8_u32_u4,   lanewise([](U32 a, U32 b, U32 c, Control signs) { return saturated_dot<4>(a, b, c, signs); })},
};
// clang-format on

}  // namespace

std::span<const LaneRule> integer_rules() { return kIntegerRules; }
std::span<const LaneRule> saturating_rules() { return kSaturatingRules; }

}  // namespace wavecc::emu
