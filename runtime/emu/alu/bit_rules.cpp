// Vector moves, bit operations and comparisons.
#include "runtime/emu/alu/bits.h"
#include "runtime/emu/alu/lanewise.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using I32 = int32_t;
using U64 = uint64_t;
using I64 = int64_t;

U32 low_bits(U32 count) { return (1U << (count & 31)) - 1; }
U32 funnel(U32 high, U32 low, U32 shift) { return low >> shift | high << 1 << (31 - shift); }

I32 signed_field(I32 value, U32 offset, U32 width) {
  return (width & 31) == 0 ? 0 : sign_extended(static_cast<U32>(value >> (offset & 31)), width & 31);
}

// Selectors 8 to 11 give the sign of a 16-bit part, 12 gives zeros and any other ones.
U32 selected_byte(U32 high, U32 low, U32 selector) {
  const U32 byte = (selector < 4 ? low : high) >> selector % 4 * 8;
  const U32 sign = 0 - ((selector < 10 ? low : high) >> (selector % 2 * 16 + 15) & 1);
  return (selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : ~0U) & 0xff;
}

U32 permuted_bytes(U32 high, U32 low, U32 selectors) {
  const auto byte_at = [&](unsigned shift) { return selected_byte(high, low, selectors >> shift & 0xff) << shift; };
  return byte_at(0) | byte_at(8) | byte_at(16) | byte_at(24);
}

U32 by_truth_table(U32 a, U32 b, U32 c, U32 table) {
  U32 result = 0;
  for (unsigned row = 0; row < 8; ++row)
    result |=
        (0 - (table >> row & 1)) & ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  return result;
}

// clang-format off
constexpr LaneRule kBitRules[] = {
    {v_bitop3_b32,    vectorised([](U32 a, U32 b, U32 c, Control s) { return by_truth_table(a, b, c, s.bits); })},
    {v_mov_b32,       vectorised([](U32 a) { return a; })},
    {v_mov_b64,       vectorised([](U64 a) { return a; })},
    {v_cndmask_b32,   vectorised([](U32 a, U32 b, bool chosen) { return chosen ? b : a; })},
    {v_not_b32,       vectorised([](U32 a) { return ~a; })},
    {v_and_b32,       vectorised([](U32 a, U32 b) { return a & b; })},
    {v_or_b32,        vectorised([](U32 a, U32 b) { return a | b; })},
    {v_xor_b32,       vectorised([](U32 a, U32 b) { return a ^ b; })},
    {v_xnor_b32,      lanewise([](U32 a, U32 b) { return ~(a ^ b); })},
    {v_or3_b32,       vectorised([](U32 a, U32 b, U32 c) { return a | b | c; })},
    {v_xor3_b32,      vectorised([](U32 a, U32 b, U32 c) { return a ^ b ^ c; })},
    {v_and_or_b32,    vectorised([](U32 a, U32 b, U32 c) { return (a & b) | c; })},
    {v_lshl_or_b32,   vectorised([](U32 a, U32 b, U32 c) { return a << (b & 31) | c; })},
    {v_lshlrev_b32,   vectorised([](U32 a, U32 b) { return b << (a & 31); })},
    {v_lshrrev_b32,   vectorised([](U32 a, U32 b) { return b >> (a & 31); })},
    {v_ashrrev_i32,   vectorised([](U32 a, I32 b) { return b >> (a & 31); })},
    {v_lshlrev_b64,   vectorised([](U32 a, U64 b) { return b << (a & 63); })},
    {v_lshrrev_b64,   vectorised([](U32 a, U64 b) { return b >> (a & 63); })},
    {v_ashrrev_i64,   vectorised([](U32 a, I64 b) { return b >> (a & 63); })},
    {v_bfe_u32,       vectorised([](U32 a, U32 b, U32 c) { return a >> (b & 31) & low_bits(c); })},
    {v_bfe_i32,       vectorised([](I32 a, U32 b, U32 c) { return signed_field(a, b, c); })},
    {v_bfi_b32,       vectorised([](U32 a, U32 b, U32 c) { return (a & b) | (~a & c); })},
    {v_bfm_b32,       lanewise([](U32 a, U32 b) { return low_bits(a) << (b & 31); })},
    {v_bfrev_b32,     lanewise([](U32 a) { return reversed(a); })},
    {v_bcnt_u32_b32,  vectorised([](U32 a, U32 b) { return count_ones(a) + b; })},
    {v_clz_i32_u32,   lanewise([](U32 a) { return leading_zeros(a); })},
    {v_ctz_i32_b32,   lanewise([](U32 a) { return trailing_zeros(a); })},
    {v_cls_i32,       lanewise([](U32 a) { return leading_signs(a); })},
    {v_alignbit_b32,  vectorised([](U32 a, U32 b, U32 c) { return funnel(a, b, c & 31); })},
    {v_alignbyte_b32, lanewise([](U32 a, U32 b, U32 c) { return funnel(a, b, (c & 3) * 8); })},
    {v_perm_b32,      vectorised([](U32 a, U32 b, U32 c) { return permuted_bytes(a, b, c); })},
    {v_pack_b32_f16,  vectorised([](U32 a, U32 b) { return (a & 0xffff) | b << 16; })},

    {v_cmp_class_f16, lanewise([](U32 a, U32 b) { return (class_bit<5, 10>(a) & b) != 0; })},
    {v_cmp_class_f32, vectorised([](U32 a, U32 b) { return (class_bit<8, 23>(a) & b) != 0; })},
    {v_cmp_class_f64, vectorised([](U64 a, U32 b) { return (class_bit<11, 52>(a) & b) != 0; })},
};
// clang-format on

template <typename Value, typename Compared = Value>
LaneFunction comparison() {
  return vectorised(
      [](Value a, Value b, Control condition) { return (outcome_bit<Compared>(a, b) & condition.bits) != 0; })();
}

}  // namespace

std::span<const LaneRule> bit_rules() { return kBitRules; }

LaneFunction comparison_function(isa::Type type) {
  switch (type) {
    case isa::Type::B16:
      return comparison<uint16_t>();
    case isa::Type::I16:
      return comparison<int16_t>();
    case isa::Type::F16:
      return comparison<Half, float>();
    case isa::Type::B32:
      return comparison<U32>();
    case isa::Type::I32:
      return comparison<I32>();
    case isa::Type::F32:
      return comparison<float>();
    case isa::Type::B64:
      return comparison<U64>();
    case isa::Type::I64:
      return comparison<I64>();
    case isa::Type::F64:
      return comparison<double>();
    default:
      return nullptr;
  }
}

}  // namespace wavecc::emu
