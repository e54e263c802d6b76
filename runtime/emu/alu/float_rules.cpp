// Vector arithmetic on floats and doubles.
#include <algorithm>
#include <cmath>

#include "runtime/emu/alu/division_steps.h"
#include "runtime/emu/alu/lanewise.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using I32 = int32_t;

// v_mad_f32 rounds its product, and has no denormals whatever the mode.
float unfused_multiply_add(float a, float b, float c) { return flushed(flushed(flushed(a) * flushed(b)) + flushed(c)); }

// Unlike roundeven it vectorises, and unlike rint it pays no heed to the mode.
template <typename Float>
Float nearest_even(Float value) {
  const Float whole = std::trunc(value);
  const Float rest = std::fabs(value - whole);
  const Float step_at_tie = std::fabs(whole - std::trunc(whole / 2) * 2);
  const Float step = rest > Float{0.5} ? 1 : rest == Float{0.5} ? step_at_tie : 0;
  return std::copysign(std::fabs(whole) + step, value);
}

// A double holds the product exactly, as far as it matters.
float scaled(float value, I32 exponent) {
  constexpr I32 kFarEnough = 300;
  return static_cast<float>(value * power_of_two(std::min(std::max(exponent, -kFarEnough), kFarEnough)));
}

// The input of the transcendental unit, which has no denormals either.
double normal(float value) { return flushed(value); }

// The setting is 1 on GFX8, which takes an angle beyond 256 turns for none.
float turns(float angle, Control setting) {
  constexpr float kMaxTurns = 256;
  return setting.bits != 0 && std::isfinite(angle) && std::abs(angle) > kMaxTurns ? 0 : angle;
}

// The setting is 1 on gfx90a, whose dot products flush denormal halves as its MFMA does.
U32 factors(U32 pair, Control setting) {
  constexpr U32 kExponent = 0x7c00;
  constexpr U32 kMantissa = 0x03ff;
  const U32 lost = ((pair & kExponent) == 0 ? kMantissa : 0) | ((pair >> 16 & kExponent) == 0 ? kMantissa << 16 : 0);
  return pair & ~(lost & (0 - setting.bits));
}

template <float (*kElement)(uint32_t)>
float dot2(U32 a, U32 b, float c) {
  return flushed(static_cast<float>(double{kElement(a)} * kElement(b) + double{kElement(a >> 16)} * kElement(b >> 16) +
                                    flushed(c)));
}

// clang-format off
constexpr LaneRule kFloatRules[] = {
    {v_add_f32,          vectorised([](float a, float b) { return a + b; })},
    {v_sub_f32,          vectorised([](float a, float b) { return a - b; })},
    {v_subrev_f32,       vectorised([](float a, float b) { return b - a; })},
    {v_mul_f32,          vectorised([](float a, float b) { return a * b; })},
    {v_mul_dx9_zero_f32, lanewise([](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; })},
    {v_fma_f32,          vectorised([](float a, float b, float c) { return std::fma(a, b, c); })},
    {v_mad_f32,          vectorised([](float a, float b, float c) { return unfused_multiply_add(a, b, c); })},
    {v_min_f32,          vectorised([](float a, float b) { return minimum(a, b); })},
    {v_max_f32,          vectorised([](float a, float b) { return maximum(a, b); })},
    {v_min3_f32,         lanewise([](float a, float b, float c) { return minimum(minimum(a, b), c); })},
    {v_max3_f32,         lanewise([](float a, float b, float c) { return maximum(maximum(a, b), c); })},
    {v_minmax_f32,       lanewise([](float a, float b, float c) { return maximum(minimum(a, b), c); })},
    {v_maxmin_f32,       lanewise([](float a, float b, float c) { return minimum(maximum(a, b), c); })},
    {v_med3_f32,         lanewise([](float a, float b, float c) { return median(a, b, c); })},
    {v_ldexp_f32,        vectorised([](float a, I32 b) { return scaled(a, b); })},
    {v_frexp_mant_f32,   lanewise([](float a) { return static_cast<float>(frexp_mantissa(a)); })},
    {v_fract_f32,        vectorised([](float a) { return fraction(a, 0x1.fffffep-1F); })},
    {v_ceil_f32,         vectorised([](float a) { return std::ceil(a); })},
    {v_floor_f32,        vectorised([](float a) { return std::floor(a); })},
    {v_trunc_f32,        vectorised([](float a) { return std::trunc(a); })},
    {v_rndne_f32,        vectorised([](float a) { return nearest_even(a); })},
    {v_rcp_f32,          vectorised([](float a) { return approximated(1 / normal(a)); })},
    {v_rsq_f32,          vectorised([](float a) { return approximated(1 / std::sqrt(normal(a))); })},
    {v_sqrt_f32,         vectorised([](float a) { return approximated(std::sqrt(normal(a))); })},
    {v_exp_f32,          lanewise([](float a) { return approximated(std::exp2(normal(a))); })},
    {v_log_f32,          lanewise([](float a) { return approximated(std::log2(normal(a))); })},
    {v_sin_f32,          lanewise([](float a, Control s) { return approximated(sine_of_turns(turns(a, s))); })},
    {v_cos_f32,          lanewise([](float a, Control s) { return approximated(cosine_of_turns(turns(a, s))); })},
    {v_div_scale_f32,    vectorised([](float a, float b, float c) { return divide_scale(a, b, c); })},
    {v_div_fmas_f32,     vectorised([](float a, float b, float c, bool scaled) { return divide_fused(a, b, c, scaled); })},
    {v_div_fixup_f32,    vectorised([](float a, float b, float c) { return divide_fixup(a, b, c); })},
    {v_dot2_f32_f16,     vectorised([](U32 a, U32 b, float c, Control s) { return dot2<from_half>(factors(a, s), factors(b, s), c); })},
    {v_dot2_f32_bf16,    lanewise([](U32 a, U32 b, float c) { return dot2<from_bfloat>(a, b, c); })},
    {v_fma_mixlo_f16,    vectorised([](float a, float b, float c) { return half(std::fma(a, b, c)); })},
    {v_mad_mixlo_f16,    lanewise([](float a, float b, float c) { return half(unfused_multiply_add(a, b, c)); })},

    {v_add_f64,          vectorised([](double a, double b) { return a + b; })},
    {v_mul_f64,          vectorised([](double a, double b) { return a * b; })},
    {v_fma_f64,          vectorised([](double a, double b, double c) { return std::fma(a, b, c); })},
    {v_min_f64,          vectorised([](double a, double b) { return minimum(a, b); })},
    {v_max_f64,          vectorised([](double a, double b) { return maximum(a, b); })},
    {v_ldexp_f64,        lanewise([](double a, I32 b) { return std::ldexp(a, b); })},
    {v_frexp_mant_f64,   lanewise([](double a) { return frexp_mantissa(a); })},
    {v_fract_f64,        lanewise([](double a) { return fraction(a, 0x1.fffffffffffffp-1); })},
    {v_ceil_f64,         lanewise([](double a) { return std::ceil(a); })},
    {v_floor_f64,        lanewise([](double a) { return std::floor(a); })},
    {v_trunc_f64,        lanewise([](double a) { return std::trunc(a); })},
    {v_rndne_f64,        vectorised([](double a) { return nearest_even(a); })},
    {v_rcp_f64,          vectorised([](double a) { return seed(1 / a); })},
    {v_rsq_f64,          vectorised([](double a) { return seed(1 / std::sqrt(a)); })},
    {v_sqrt_f64,         lanewise([](double a) { return seed(std::sqrt(a)); })},
    {v_div_scale_f64,    vectorised([](double a, double b, double c) { return divide_scale(a, b, c); })},
    {v_div_fmas_f64,     vectorised([](double a, double b, double c, bool scaled) { return divide_fused(a, b, c, scaled); })},
    {v_div_fixup_f64,    vectorised([](double a, double b, double c) { return divide_fixup(a, b, c); })},
    {v_trig_preop_f64,   lanewise([](double a, U32 b) { return two_over_pi_segment(a, b); })},
};
// clang-format on

}  // namespace

std::span<const LaneRule> float_rules() { return kFloatRules; }

}  // namespace wavecc::emu
