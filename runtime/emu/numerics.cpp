// The longer floating-point routines.
#include "runtime/emu/numerics.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace wavecc::emu {
namespace {

// The fraction of 2/pi, most significant bit first.
constexpr std::array<uint64_t, 19> kTwoOverPi = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

// Exact at whole quarter turns, where multiplying by pi first would leave a remainder.
double quarter_turn_sine(double turns, int extra_quarters) {
  if (!std::isfinite(turns)) return std::numeric_limits<double>::quiet_NaN();
  const double quarters = 4 * (turns - std::trunc(turns));
  const double whole = std::round(quarters);
  const double angle = (quarters - whole) * (std::numbers::pi / 2);
  const int quadrant = (static_cast<int>(whole) + extra_quarters) & 3;
  const double value = quadrant % 2 == 0 ? std::sin(angle) : std::cos(angle);
  return quadrant < 2 ? value : 0 - value;
}

}  // namespace

uint16_t to_half_toward_zero(float value) {
  const uint16_t nearest = to_half(value);
  return std::fabs(from_half(nearest)) > std::fabs(value) ? nearest - 1 : nearest;
}

float median(float a, float b, float c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

double sine_of_turns(double turns) { return turns == 0 ? turns : quarter_turn_sine(turns, 0); }
double cosine_of_turns(double turns) { return quarter_turn_sine(turns, 1); }

double frexp_mantissa(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}

int32_t frexp_exponent(double value) {
  int exponent = 0;
  if (std::isfinite(value)) std::frexp(value, &exponent);
  return exponent;
}

double two_over_pi_segment(double angle, uint32_t segment) {
  constexpr int kBitsKnown = 1201;
  const int exponent = biased_exponent(angle);
  const int shift = static_cast<int>(segment & 31) * 53 + std::max(exponent - 1077, 0);
  uint64_t digits = 0;
  for (int bit = shift; bit < shift + 53; ++bit)
    digits = digits << 1 | (bit < kBitsKnown ? kTwoOverPi[bit / 64] >> (63 - bit % 64) & 1 : 0);
  return std::ldexp(static_cast<double>(digits), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

}  // namespace wavecc::emu
