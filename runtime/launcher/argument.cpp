// Parses scalars, arrays, files and structures.
#include "runtime/launcher/argument.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "runtime/launcher/npy.h"
#include "runtime/launcher/signature.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::launcher {
namespace {

constexpr size_t kPointerBytes = 8;
constexpr unsigned kMaxStructureDepth = 32;

const ElementType& parse_type(std::string_view name) {
  if (const ElementType* type = find_element_type(name)) return *type;
  throw InputError(formatted("'{}' is not one of the types {}", name, element_type_names()));
}

// "f32[4,8]"
Array parse_array_type(std::string_view text) {
  const size_t bracket = text.find('[');
  if (bracket == std::string_view::npos || !text.ends_with(']'))
    throw InputError(formatted("'{}' is not an array type such as f32[1024]", text));
  Array array = {&parse_type(text.substr(0, bracket))};
  for (std::string_view length : split_list(text.substr(bracket + 1, text.size() - bracket - 2))) {
    const auto [end, error] = std::from_chars(length.data(), length.data() + length.size(), array.shape.emplace_back());
    if (error != std::errc() || end != length.data() + length.size())
      throw InputError(formatted("'{}' is not a length", length));
  }
  if (array.shape.empty()) throw InputError("the array has no length");
  byte_size(*array.type, array.shape);
  return array;
}

Argument pointer_to(std::vector<ArrayArgument> arrays) {
  return {Argument::Kind::Pointer, nullptr, kPointerBytes, std::vector<std::byte>(kPointerBytes), std::move(arrays)};
}

// "f32[1024]=iota", or zeros without the pattern.
ArrayArgument parse_generated(std::string_view text) {
  const size_t equals = text.find('=');
  return {.array = parse_array_type(text.substr(0, equals)),
          .pattern = std::string(equals == std::string_view::npos ? "zeros" : text.substr(equals + 1))};
}

// "z.npy:f32[1024]"
ArrayArgument parse_output(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0)
    throw InputError("an output needs a file and a type, as in out:z.npy:f32[1024]");
  ArrayArgument output = parse_generated(text.substr(colon + 1));
  output.output_path = text.substr(0, colon);
  if (output.array.type->numpy_name.empty())
    throw InputError(formatted("NumPy has no {}; use u16 for its bits", output.array.type->name));
  return output;
}

Argument parse_any(std::string_view text, unsigned depth);

// Members are laid out as in C.
Argument parse_structure(std::string_view text, unsigned depth) {
  if (!text.ends_with('}')) throw InputError("the structure has no closing '}'; put it in quotes for the shell");
  if (depth == kMaxStructureDepth) throw InputError("the structures are nested too deeply");
  Argument structure = {Argument::Kind::Structure};
  const auto pad_to = [&](size_t alignment) { structure.bytes.resize(align_up(structure.bytes.size(), alignment)); };
  for (std::string_view member_text : split_list(text.substr(1, text.size() - 2))) {
    Argument member = parse_any(member_text, depth + 1);
    pad_to(member.alignment);
    for (ArrayArgument& array : member.arrays) {
      array.offset += structure.bytes.size();
      structure.arrays.push_back(std::move(array));
    }
    structure.bytes.insert(structure.bytes.end(), member.bytes.begin(), member.bytes.end());
    structure.alignment = std::max(structure.alignment, member.alignment);
  }
  if (structure.bytes.empty()) structure.bytes.resize(1);
  pad_to(structure.alignment);
  return structure;
}

Argument parse_any(std::string_view text, unsigned depth) {
  if (text.starts_with('{')) return parse_structure(text, depth);
  if (text == "null") return pointer_to({});
  const size_t separator = text.find_first_of(":[");
  if (separator == std::string_view::npos)
    throw InputError("expected something like i32:1000, f32[1024]=iota, in:x.npy or out:z.npy:f32[1024]");
  if (text[separator] == '[') return pointer_to({parse_generated(text)});

  const std::string_view prefix = text.substr(0, separator);
  const std::string rest(text.substr(separator + 1));
  if (rest.empty()) throw InputError("nothing follows the ':'");
  if (prefix == "in") return pointer_to({{.input_path = rest}});
  if (prefix == "inout") return pointer_to({{.input_path = rest, .output_path = rest}});
  if (prefix == "out") return pointer_to({parse_output(rest)});
  const ElementType& type = parse_type(prefix);
  Argument scalar = {Argument::Kind::Scalar, &type, type.size, std::vector<std::byte>(type.size)};
  store_element(type, parse_element(type, rest), scalar.bytes.data());
  return scalar;
}

}  // namespace

void ArrayArgument::load(uint64_t seed) {
  if (input_path.empty()) return generate(array, pattern, seed);
  const std::string file = read_file(input_path);
  try {
    array = parse_npy(file);
  } catch (const InputError& error) {
    throw InputError(formatted("cannot use '{}': {}", input_path, error.what()));
  }
}

Argument parse_argument(const std::string& text) { return parse_any(text, 0); }

}  // namespace wavecc::launcher
