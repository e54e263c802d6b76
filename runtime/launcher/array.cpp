// Generates and summarises arrays.
#include "runtime/launcher/array.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

constexpr uint64_t kLargestArrayBytes = uint64_t{1} << 40;
constexpr size_t kShownAtEachEnd = 4;
constexpr uint64_t kRandomIntegerLimit = 100;

// SplitMix64 (Steele, Lea and Flood), so that a run gives the same numbers on every machine.
uint64_t random_bits(uint64_t seed, uint64_t index) {
  uint64_t bits = (seed << 40) + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// A float takes few enough bits that it cannot round up to 1.
long double random_element(const ElementType& type, uint64_t bits) {
  if (type.kind == NumberKind::Boolean) return bits & 1;
  if (!type.is_floating()) return bits % kRandomIntegerLimit;
  const int precision = type.size == 2 ? 8 : 6 * type.size;
  return std::ldexp(static_cast<long double>(bits >> (64 - precision)), -precision);
}

template <typename Element>
void fill(Array& array, Element element) {
  for (size_t index = 0; index < array.size(); ++index)
    store_element(*array.type, element(index), &array.bytes[index * array.type->size]);
}

}  // namespace

size_t byte_size(const ElementType& type, std::span<const uint64_t> shape) {
  uint64_t bytes = type.size;
  for (uint64_t length : shape)
    if (__builtin_mul_overflow(bytes, length, &bytes) || bytes > kLargestArrayBytes)
      throw InputError("the array is too large");
  return bytes;
}

void generate(Array& array, const std::string& pattern, uint64_t seed) {
  array.bytes.assign(byte_size(*array.type, array.shape), std::byte{0});
  if (pattern == "zeros") return;
  if (pattern == "iota") return fill(array, [](size_t index) { return index; });
  if (pattern == "rand")
    return fill(array, [&](size_t index) { return random_element(*array.type, random_bits(seed, index)); });
  long double value = 1;
  try {
    if (pattern != "ones") value = parse_element(*array.type, pattern);
  } catch (const InputError& error) {
    throw InputError(formatted("{}; after '=' comes zeros, ones, iota, rand or a number", error.what()));
  }
  fill(array, [&](size_t) { return value; });
}

std::string describe_shape(const Array& array) {
  std::string lengths;
  for (uint64_t length : array.shape) append_formatted(lengths, "{}{}", lengths.empty() ? "" : ",", length);
  return formatted("{}[{}]", array.type->name, lengths);
}

std::string summarise(const Array& array) {
  const ElementType& type = *array.type;
  std::string text = describe_shape(array) + " =";
  long double least = INFINITY;
  long double greatest = -INFINITY;
  long double sum = 0;
  size_t nans = 0;
  for (size_t index = 0; index < array.size(); ++index) {
    const long double value = array[index];
    if (index < kShownAtEachEnd || index + kShownAtEachEnd >= array.size()) {
      append_formatted(text, " {}", format_element(type, value));
    } else if (index == kShownAtEachEnd) {
      text += " ...";
    }
    nans += std::isnan(value);
    if (std::isnan(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
    sum += value;
  }
  if (nans != array.size())
    append_formatted(text, "  (min {}, max {}, sum {})", format_element(type, least), format_element(type, greatest),
                     type.is_floating() ? formatted("{:.10g}", static_cast<double>(sum)) : format_element(type, sum));
  if (nans != 0) append_formatted(text, "  ({} NaN)", nans);
  return text;
}

}  // namespace wavecc::launcher
