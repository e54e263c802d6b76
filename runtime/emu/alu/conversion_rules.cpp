// Vector conversions.
#include <algorithm>
#include <cmath>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/alu/lanewise.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using I32 = int32_t;
using U16 = uint16_t;
using I16 = int16_t;

U32 packed(I32 low, I32 high) { return (static_cast<U32>(low) & 0xffff) | static_cast<U32>(high) << 16; }
I32 to_i16(I32 value) { return std::clamp(value, -32768, 32767); }
I32 to_u8(I32 value) { return std::clamp(value, 0, 255); }

template <typename Integer>
Integer normalised(float value) {
  return saturating_cast<Integer>(roundeven(double{std::max(value, -1.0F)} * std::numeric_limits<Integer>::max()));
}

U32 with_byte(float value, U32 position, U32 others) {
  const U32 shift = (position & 3) * 8;
  return (others & ~(0xffU << shift)) | U32{saturating_cast<uint8_t>(roundevenf(value))} << shift;
}

// clang-format off
constexpr LaneRule kConversionRules[] = {
    {v_cvt_f32_i32,         vectorised([](I32 a) { return static_cast<float>(a); })},
    {v_cvt_f32_u32,         vectorised([](U32 a) { return static_cast<float>(static_cast<double>(a)); })},
    {v_cvt_f64_i32,         vectorised([](I32 a) { return static_cast<double>(a); })},
    {v_cvt_f64_u32,         vectorised([](U32 a) { return static_cast<double>(a); })},
    {v_cvt_f16_i16,         lanewise([](I16 a) { return half(a); })},
    {v_cvt_f16_u16,         lanewise([](U16 a) { return half(a); })},
    {v_cvt_f16_f32,         vectorised([](float a) { return half(a); })},
    {v_cvt_f32_f16,         vectorised([](Half a) { return std::isnan(a.value) ? quieted(a.value) : a.value; })},
    {v_cvt_f32_f64,         vectorised([](double a) { return static_cast<float>(a); })},
    {v_cvt_f64_f32,         vectorised([](float a) { return double{a}; })},
    {v_cvt_i32_i16,         lanewise([](I16 a) { return I32{a}; })},
    {v_cvt_u32_u16,         lanewise([](U16 a) { return U32{a}; })},
    {v_cvt_i32_f32,         vectorised([](float a) { return saturating_cast<I32>(a); })},
    {v_cvt_u32_f32,         vectorised([](float a) { return saturating_cast<U32>(a); })},
    {v_cvt_i32_f64,         lanewise([](double a) { return saturating_cast<I32>(a); })},
    {v_cvt_u32_f64,         lanewise([](double a) { return saturating_cast<U32>(a); })},
    {v_cvt_i16_f16,         lanewise([](Half a) { return saturating_cast<I16>(a.value); })},
    {v_cvt_u16_f16,         lanewise([](Half a) { return saturating_cast<U16>(a.value); })},
    {v_cvt_nearest_i32_f32, lanewise([](float a) { return saturating_cast<I32>(std::floor(a + 0.5)); })},
    {v_cvt_floor_i32_f32,   lanewise([](float a) { return saturating_cast<I32>(std::floor(a)); })},
    {v_cvt_f32_ubyte0,      vectorised([](I32 a) { return static_cast<float>(a & 0xff); })},
    {v_cvt_f32_ubyte1,      vectorised([](I32 a) { return static_cast<float>(a >> 8 & 0xff); })},
    {v_cvt_f32_ubyte2,      vectorised([](I32 a) { return static_cast<float>(a >> 16 & 0xff); })},
    {v_cvt_f32_ubyte3,      vectorised([](I32 a) { return static_cast<float>(a >> 24 & 0xff); })},
    {v_cvt_off_f32_i4,      lanewise([](U32 a) { return static_cast<float>(sign_extended(a, 4)) / 16; })},
    {v_frexp_exp_i16_f16,   lanewise([](Half a) { return frexp_exponent(a); })},
    {v_frexp_exp_i32_f32,   lanewise([](float a) { return frexp_exponent(a); })},
    {v_frexp_exp_i32_f64,   lanewise([](double a) { return frexp_exponent(a); })},

    {v_cvt_pk_rtz_f16_f32,  lanewise([](float a, float b) { return packed(to_half_toward_zero(a), to_half_toward_zero(b)); })},
    {v_cvt_pk_u16_u32,      lanewise([](U32 a, U32 b) { return std::min(a, 0xffffU) | std::min(b, 0xffffU) << 16; })},
    {v_cvt_pk_i16_i32,      lanewise([](I32 a, I32 b) { return packed(to_i16(a), to_i16(b)); })},
    {v_cvt_pk_u16_f32,      lanewise([](float a, float b) { return packed(saturating_cast<U16>(a), saturating_cast<U16>(b)); })},
    {v_cvt_pk_i16_f32,      lanewise([](float a, float b) { return packed(saturating_cast<I16>(a), saturating_cast<I16>(b)); })},
    {v_cvt_pk_norm_u16_f32, lanewise([](float a, float b) { return packed(normalised<U16>(a), normalised<U16>(b)); })},
    {v_cvt_pk_norm_i16_f32, lanewise([](float a, float b) { return packed(normalised<I16>(a), normalised<I16>(b)); })},
    {v_cvt_pk_u8_f32,       lanewise([](float a, U32 b, U32 c) { return with_byte(a, b, c); })},
    {v_sat_pk_u8_i16,       lanewise([](I32 a) { return to_u8(static_cast<I16>(a)) | to_u8(a >> 16) << 8; })},
};
// clang-format on

}  // namespace

std::span<const LaneRule> conversion_rules() { return kConversionRules; }

}  // namespace wavecc::emu
