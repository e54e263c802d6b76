// provides: __wavecc_exact_product __wavecc_exact_sum __wavecc_normal_reciprocal __wavecc_ordered_sum
// provides: __wavecc_polynomial __wavecc_wide
// Numbers held as the sum of two doubles, for the steps of a function that need more than 53 bits (Dekker, 1971).
// The sums and products that must round on their own are spelled so that they cannot be fused.
struct __wavecc_wide {
  double high, low;

  __device__ double rounded() const { return high + low; }
  __device__ __wavecc_wide operator-() const { return {-high, -low}; }
  __device__ __wavecc_wide operator-(__wavecc_wide other) const { return *this + -other; }

  __device__ __wavecc_wide operator+(__wavecc_wide other) const {
    const __wavecc_wide sum = __wavecc_exact_sum(high, other.high);
    return __wavecc_ordered_sum(sum.high, sum.low + (low + other.low));
  }
  __device__ __wavecc_wide operator*(__wavecc_wide other) const {
    const __wavecc_wide product = __wavecc_exact_product(high, other.high);
    return {product.high, __fma_rn(high, other.low, __fma_rn(low, other.high, product.low))};
  }
  // The divisor and its reciprocal are normal.
  __device__ __wavecc_wide operator/(__wavecc_wide other) const {
    const double inverse = __wavecc_normal_reciprocal(other.high), quotient = __dmul_rn(high, inverse);
    return {quotient, __dmul_rn(__fma_rn(-quotient, other.low, __fma_rn(-quotient, other.high, high) + low), inverse)};
  }
};

// Exact if `larger` has an exponent no lower than `smaller`'s.
__device__ inline __wavecc_wide __wavecc_ordered_sum(double larger, double smaller) {
  const double sum = __dadd_rn(larger, smaller);
  return {sum, __dsub_rn(smaller, __dsub_rn(sum, larger))};
}

__device__ inline __wavecc_wide __wavecc_exact_sum(double x, double y) {
  const double sum = __dadd_rn(x, y), from_y = __dsub_rn(sum, x);
  return {sum, __dsub_rn(x, sum - from_y) + __dsub_rn(y, from_y)};
}

__device__ inline __wavecc_wide __wavecc_exact_product(double x, double y) {
  const double product = __dmul_rn(x, y);
  return {product, __fma_rn(x, y, -product)};
}

// Within a unit in the last place.
__device__ inline double __wavecc_normal_reciprocal(double x) {
  const double seed = __wavecc_reciprocal_seed(x), error = __fma_rn(-x, seed, 1.0);
  return __fma_rn(seed, __fma_rn(error, error, error), seed);
}

// The coefficients begin with the highest power's.
template <int kCount>
__device__ double __wavecc_polynomial(double x, const double (&coefficients)[kCount]) {
  double sum = coefficients[0];
#pragma unroll
  for (int index = 1; index < kCount; ++index) sum = __fma_rn(sum, x, coefficients[index]);
  return sum;
}
