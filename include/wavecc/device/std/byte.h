// provides: byte to_integer
// std::byte.
namespace std {
enum class byte : unsigned char {};
#define __WAVECC_BYTE_OPERATOR(op, Right)                                                                \
  constexpr byte operator op(byte left, Right right) { return byte((unsigned)left op(unsigned) right); } \
  constexpr byte& operator op## = (byte & left, Right right) { return left = left op right; }
__WAVECC_BYTE_OPERATOR(|, byte)
__WAVECC_BYTE_OPERATOR(&, byte)
__WAVECC_BYTE_OPERATOR(^, byte)
__WAVECC_BYTE_OPERATOR(<<, unsigned)
__WAVECC_BYTE_OPERATOR(>>, unsigned)
constexpr byte operator~(byte value) { return byte(~(unsigned)value); }
template <class T>
constexpr T to_integer(byte value) {
  return T(value);
}
}  // namespace std
