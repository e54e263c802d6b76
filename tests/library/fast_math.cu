// flags: --use_fast_math
// Fast math makes the everyday float functions approximate, and must leave the exact and the double ones alone.
#include "self_check.h"

__device__ bool is_near(float got, double wanted) { return fabs(got - wanted) <= 2e-5 * fmax(1.0, fabs(wanted)); }

__global__ void approximate() {
  const float x = 0.01f + threadIdx.x * 0.023f;
  const double wide = x;
  EXPECT(is_near(expf(x), exp(wide)) && is_near(exp10f(-x), exp10(-wide)) && is_near(powf(x, 1.5f), pow(wide, 1.5)));
  EXPECT(is_near(logf(x), log(wide)) && is_near(log10f(x), log10(wide)) && is_near(tanhf(x), tanh(wide)));
  EXPECT(is_near(sinf(x), sin(wide)) && is_near(cosf(x), cos(wide)) && is_near(tanf(x / 4), tan(wide / 4)));
  EXPECT(is_near(sqrtf(x), sqrt(wide)) && is_near(rsqrtf(x), rsqrt(wide)) && is_near(erff(x), erf(wide)));
  EXPECT(is_near(atan2f(x, -2), atan2(wide, -2.0)) && is_near(asinhf(x), asinh(wide)) && powf(-x, 2) == x * x);
  EXPECT(__fdiv_rn(1, x) == (float)(1 / wide) && __fsqrt_rn(x) == (float)sqrt(wide));
  EXPECT(fmodf(1e9f, x) == fmod(1e9, wide) && fabs(exp(log(wide)) / wide - 1) < 1e-15);
}

int main() {
  approximate<<<1, 128>>>();
  return verdict();
}
