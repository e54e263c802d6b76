// provides: erff
// erff, which activation functions use. The rest of its family is computed in double.
__device__ inline float erff(float x) {
  const float square = x * x, size = fminf(fabsf(x), 4.0f);
  float series = fmaf(square, 7.85385782e-05f, -0.000801019196f);
  series = fmaf(square, series, 0.00518832728f);
  series = fmaf(square, series, -0.026853811f);
  series = fmaf(square, series, 0.112835854f);
  series = fmaf(square, series, -0.37612626f);
  series = fmaf(square, series, 0.128379166f);
  float log_of_tail = fmaf(size, 0.00026772308f, -0.00424092123f);
  log_of_tail = fmaf(size, log_of_tail, 0.0314582847f);
  log_of_tail = fmaf(size, log_of_tail, -0.148651212f);
  log_of_tail = fmaf(size, log_of_tail, -0.92076534f);
  log_of_tail = fmaf(size, log_of_tail, -1.62597489f);
  log_of_tail = fmaf(size, log_of_tail, -0.000510357379f);
  const float small = fmaf(x, series, x), large = copysignf(1.0f - __wavecc_exp2(log_of_tail), x);
  return square > 1.0f ? large : small;
}

namespace std {
using ::erff;
}
