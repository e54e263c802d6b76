// Vector arithmetic on 16-bit integers and halves.
#include <algorithm>
#include <cmath>

#include "runtime/emu/alu/division_steps.h"
#include "runtime/emu/alu/lanewise.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using U16 = uint16_t;
using I16 = int16_t;

// v_mad_f16 rounds its product, and has no denormals.
uint16_t unfused_half_multiply_add(float a, float b, float c) {
  const auto normal = [](float value) { return std::fabs(value) < 0x1p-14F ? std::copysign(0.0F, value) : value; };
  const float product = normal(from_half(half(normal(a) * normal(b))));
  return half(normal(from_half(half(double{product} + normal(c)))));
}

uint16_t fixed_quotient(float quotient, float denominator, float numerator) {
  return half(divide_fixup(quotient, denominator, numerator));
}

// Bits above the low 16 of a result are dropped, so the 32-bit rules serve for sums, products and logic.
// clang-format off
constexpr LaneRule kNarrowRules[] = {
    {v_mad_u16,     lanewise([](U32 a, U32 b, U32 c) { return a * b + c; })},
    {v_lshlrev_b16, lanewise([](U32 a, U32 b) { return b << (a & 15); })},
    {v_lshrrev_b16, lanewise([](U32 a, U16 b) { return b >> (a & 15); })},
    {v_ashrrev_i16, lanewise([](U32 a, I16 b) { return b >> (a & 15); })},
    {v_min_u16,     lanewise([](U16 a, U16 b) { return std::min(a, b); })},
    {v_min_i16,     lanewise([](I16 a, I16 b) { return std::min(a, b); })},
    {v_max_u16,     lanewise([](U16 a, U16 b) { return std::max(a, b); })},
    {v_max_i16,     lanewise([](I16 a, I16 b) { return std::max(a, b); })},
    {v_min3_u16,    lanewise([](U16 a, U16 b, U16 c) { return std::min(std::min(a, b), c); })},
    {v_min3_i16,    lanewise([](I16 a, I16 b, I16 c) { return std::min(std::min(a, b), c); })},
    {v_max3_u16,    lanewise([](U16 a, U16 b, U16 c) { return std::max(std::max(a, b), c); })},
    {v_max3_i16,    lanewise([](I16 a, I16 b, I16 c) { return std::max(std::max(a, b), c); })},
    {v_med3_u16,    lanewise([](U16 a, U16 b, U16 c) { return std::clamp(c, std::min(a, b), std::max(a, b)); })},
    {v_med3_i16,    lanewise([](I16 a, I16 b, I16 c) { return std::clamp(c, std::min(a, b), std::max(a, b)); })},

    {v_add_f16,        vectorised([](Half a, Half b) { return half(double{a} + b); })},
    {v_sub_f16,        lanewise([](Half a, Half b) { return half(double{a} - b); })},
    {v_subrev_f16,     lanewise([](Half a, Half b) { return half(double{b} - a); })},
    {v_mul_f16,        vectorised([](Half a, Half b) { return half(a * b); })},
    {v_fma_f16,        vectorised([](Half a, Half b, Half c) { return half(double{a} * b + c); })},
    {v_mad_f16,        lanewise([](Half a, Half b, Half c) { return unfused_half_multiply_add(a, b, c); })},
    {v_min_f16,        lanewise([](Half a, Half b) { return half(minimum<float>(a, b)); })},
    {v_max_f16,        lanewise([](Half a, Half b) { return half(maximum<float>(a, b)); })},
    {v_min3_f16,       lanewise([](Half a, Half b, Half c) { return half(minimum<float>(minimum<float>(a, b), c)); })},
    {v_max3_f16,       lanewise([](Half a, Half b, Half c) { return half(maximum<float>(maximum<float>(a, b), c)); })},
    {v_minmax_f16,     lanewise([](Half a, Half b, Half c) { return half(maximum<float>(minimum<float>(a, b), c)); })},
    {v_maxmin_f16,     lanewise([](Half a, Half b, Half c) { return half(minimum<float>(maximum<float>(a, b), c)); })},
    {v_med3_f16,       lanewise([](Half a, Half b, Half c) { return half(median(a, b, c)); })},
    {v_ldexp_f16,      lanewise([](Half a, I16 b) { return half(std::ldexp(double{a}, std::clamp<int>(b, -64, 64))); })},
    {v_frexp_mant_f16, lanewise([](Half a) { return half(frexp_mantissa(a)); })},
    {v_fract_f16,      lanewise([](Half a) { return half(fraction<double>(a, 0x1.ffcp-1)); })},
    {v_ceil_f16,       lanewise([](Half a) { return half(std::ceil(a.value)); })},
    {v_floor_f16,      lanewise([](Half a) { return half(std::floor(a.value)); })},
    {v_trunc_f16,      lanewise([](Half a) { return half(std::trunc(a.value)); })},
    {v_rndne_f16,      lanewise([](Half a) { return half(roundevenf(a)); })},
    {v_rcp_f16,        lanewise([](Half a) { return half(1 / double{a}); })},
    {v_rsq_f16,        lanewise([](Half a) { return half(1 / std::sqrt(double{a})); })},
    {v_sqrt_f16,       lanewise([](Half a) { return half(std::sqrt(double{a})); })},
    {v_exp_f16,        lanewise([](Half a) { return half(std::exp2(double{a})); })},
    {v_log_f16,        lanewise([](Half a) { return half(std::log2(double{a})); })},
    {v_sin_f16,        lanewise([](Half a) { return half(sine_of_turns(a)); })},
    {v_cos_f16,        lanewise([](Half a) { return half(cosine_of_turns(a)); })},
    {v_div_fixup_f16,  lanewise([](Half a, Half b, Half c) { return fixed_quotient(a, b, c); })},
};
// clang-format on

}  // namespace

std::span<const LaneRule> narrow_rules() { return kNarrowRules; }

}  // namespace wavecc::emu
