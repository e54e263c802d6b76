// Reads, writes, parses and prints single numbers.
#include "runtime/launcher/element_type.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

using enum NumberKind;

constexpr ElementType kTypes[] = {
    {"i8", "i1", Signed, 1},    {"i16", "i2", Signed, 2},   {"i32", "i4", Signed, 4},   {"i64", "i8", Signed, 8},
    {"u8", "u1", Unsigned, 1},  {"u16", "u2", Unsigned, 2}, {"u32", "u4", Unsigned, 4}, {"u64", "u8", Unsigned, 8},
    {"f16", "f2", Float, 2},    {"f32", "f4", Float, 4},    {"f64", "f8", Float, 8},    {"bf16", "", BrainFloat, 2},
    {"bool", "b1", Boolean, 1},
};

// Either of the two 16-bit floating-point formats.
class ShortFloat {
 public:
  explicit ShortFloat(const ElementType& type)
      : fraction_bits_(type.kind == BrainFloat ? 7 : 10),
        bias_((1 << (14 - fraction_bits_)) - 1),
        infinity_((2 * bias_ + 1) << fraction_bits_) {}

  long double decode(uint64_t bits) const {
    const int magnitude = bits & 0x7fff;
    const int exponent = std::max(magnitude >> fraction_bits_, 1);
    const int significand = magnitude - ((exponent - 1) << fraction_bits_);
    long double value = std::ldexp(static_cast<long double>(significand), exponent - bias_ - fraction_bits_);
    if (magnitude >= infinity_) value = magnitude == infinity_ ? INFINITY : NAN;
    return bits & 0x8000 ? -value : value;
  }

  // A significand that rounds up to the next power of two carries into the exponent by itself.
  uint64_t encode(long double value) const {
    const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return sign | 0x7fff;
    const int exponent = std::max(std::ilogb(value), 1 - bias_);
    if (exponent > bias_) return sign | infinity_;
    const long significand = std::lrint(std::ldexp(std::fabs(value), fraction_bits_ - exponent));
    return sign | (((exponent + bias_ - 1) << fraction_bits_) + significand);
  }

 private:
  int fraction_bits_;
  int bias_;
  int infinity_;
};

uint64_t bits_of(const ElementType& type, long double value) {
  if (type.kind == Boolean) return value != 0;
  if (!type.is_floating())
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  if (type.size == 2) return ShortFloat(type).encode(value);
  if (type.size == 4) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(static_cast<double>(value));
}

}  // namespace

const ElementType* find_element_type(std::string_view name) {
  for (const ElementType& type : kTypes)
    if (type.name == name) return &type;
  return nullptr;
}

const ElementType* find_numpy_type(std::string_view numpy_name) {
  for (const ElementType& type : kTypes)
    if (type.numpy_name == numpy_name && !numpy_name.empty()) return &type;
  return nullptr;
}

std::string element_type_names() {
  std::string names;
  for (const ElementType& type : kTypes) append_formatted(names, "{}{}", names.empty() ? "" : " ", type.name);
  return names;
}

long double load_element(const ElementType& type, const std::byte* from) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, type.size);
  const unsigned unused_bits = 64 - 8 * type.size;
  if (type.kind == Signed) return static_cast<int64_t>(bits << unused_bits) >> unused_bits;
  if (!type.is_floating()) return bits;
  if (type.size == 2) return ShortFloat(type).decode(bits);
  if (type.size == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

void store_element(const ElementType& type, long double value, std::byte* to) {
  const uint64_t bits = bits_of(type, value);
  std::memcpy(to, &bits, type.size);
}

long double parse_element(const ElementType& type, const std::string& text) {
  if (type.kind == Boolean && (text == "true" || text == "false")) return text == "true";
  char* end = nullptr;
  errno = 0;
  // Rounding twice, first to a wider type, could differ from what a C compiler makes of the same literal.
  long double value = 0;
  if (!type.is_floating()) {
    value = std::strtold(text.c_str(), &end);
  } else {
    value = type.size == 4 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  }
  if (text.empty() || *end != '\0') throw InputError(formatted("'{}' is not a number", text));
  const bool has_overflowed = errno == ERANGE && std::isinf(value);
  bool fits = !has_overflowed && (type.is_floating() || (value >= -0x1p63L && value < 0x1p64L));
  if (fits) {
    std::byte bytes[sizeof(uint64_t)];
    store_element(type, value, bytes);
    const long double stored = load_element(type, bytes);
    fits = type.is_floating() ? std::isinf(stored) == std::isinf(value) : stored == value;
  }
  if (!fits) throw InputError(formatted("{} cannot hold {}", type.name, text));
  return value;
}

std::string format_element(const ElementType& type, long double value) {
  if (!type.is_floating()) return formatted("{:.0f}", value);
  return type.size == 8 ? formatted("{}", static_cast<double>(value)) : formatted("{}", static_cast<float>(value));
}

}  // namespace wavecc::launcher
