// An array that a kernel receives a pointer to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/launcher/element_type.h"

namespace wavecc::launcher {

// The elements are little-endian, and the last index varies fastest.
struct Array {
  const ElementType* type = nullptr;
  std::vector<uint64_t> shape = {};
  std::vector<std::byte> bytes = {};

  size_t size() const { return bytes.size() / type->size; }
  long double operator[](size_t index) const { return load_element(*type, &bytes[index * type->size]); }
};

// Throws InputError if no GPU could hold that much.
size_t byte_size(const ElementType& type, std::span<const uint64_t> shape);

// Sets every element as `pattern` says: zeros, ones, iota, rand or a number. Throws InputError for anything else.
void generate(Array& array, const std::string& pattern, uint64_t seed);

// "f32[4,8]"
std::string describe_shape(const Array& array);
// The first and last elements, the range and the sum, on one line.
std::string summarise(const Array& array);

}  // namespace wavecc::launcher
