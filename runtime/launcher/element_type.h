// The number types of scalars and arrays on the command line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace wavecc::launcher {

enum class NumberKind : uint8_t { Signed, Unsigned, Boolean, Float, BrainFloat };

struct ElementType {
  std::string_view name;        // "f32"
  std::string_view numpy_name;  // "f4"; empty if NumPy has no such type
  NumberKind kind;
  unsigned size;

  bool is_floating() const { return kind == NumberKind::Float || kind == NumberKind::BrainFloat; }
};

// Null if there is none.
const ElementType* find_element_type(std::string_view name);
const ElementType* find_numpy_type(std::string_view numpy_name);
std::string element_type_names();

// A long double holds any value of any of these types exactly. Storing wraps an integer and rounds a float.
long double load_element(const ElementType& type, const std::byte* from);
void store_element(const ElementType& type, long double value, std::byte* to);

// Throws InputError unless the whole text is a number that the type can hold.
long double parse_element(const ElementType& type, const std::string& text);
std::string format_element(const ElementType& type, long double value);

}  // namespace wavecc::launcher
