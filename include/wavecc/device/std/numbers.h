// provides: numbers
// The constants of <numbers>.
namespace std {
namespace numbers {
// clang-format off
#define __WAVECC_NUMBER(name, value)                         \
  template <class T> inline constexpr T name##_v = T(value); \
  inline constexpr double name = value;
__WAVECC_NUMBER(e, 2.718281828459045235)
__WAVECC_NUMBER(log2e, 1.442695040888963407)
__WAVECC_NUMBER(log10e, 0.434294481903251828)
__WAVECC_NUMBER(pi, 3.141592653589793238)
__WAVECC_NUMBER(inv_pi, 0.318309886183790672)
__WAVECC_NUMBER(inv_sqrtpi, 0.564189583547756287)
__WAVECC_NUMBER(ln2, 0.693147180559945309)
__WAVECC_NUMBER(ln10, 2.302585092994045684)
__WAVECC_NUMBER(sqrt2, 1.414213562373095049)
__WAVECC_NUMBER(sqrt3, 1.732050807568877294)
__WAVECC_NUMBER(inv_sqrt3, 0.577350269189625765)
__WAVECC_NUMBER(egamma, 0.577215664901532861)
__WAVECC_NUMBER(phi, 1.618033988749894848)
// clang-format on
}  // namespace numbers
}  // namespace std
