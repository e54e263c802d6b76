// provides: __wavecc_double_unless
// Keeps the math overloads for mixed arguments away from classes, which have overloads of their own.
template <bool kRefused>
struct __wavecc_double_unless {};
template <>
struct __wavecc_double_unless<false> {
  typedef double type;
};
