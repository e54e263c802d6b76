// The tree of maps, lists and scalars that metadata is made of, as MessagePack and as YAML.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::elf {

struct Document {
  enum class Kind : uint8_t { Null, Boolean, Integer, String, List, Map };

  Kind kind = Kind::Null;
  int64_t number = 0;  // of a Boolean or an Integer
  std::string text = {};
  std::string key = {};  // if the parent is a map
  std::vector<Document> children = {};

  static Document boolean(bool value) { return {.kind = Kind::Boolean, .number = value}; }
  static Document integer(int64_t value) { return {.kind = Kind::Integer, .number = value}; }
  static Document string(std::string_view value) { return {.kind = Kind::String, .text = std::string(value)}; }

  void add(std::string_view name, Document value);
  // Null unless this is a map with that key.
  const Document* find(std::string_view name) const;
};

// Deeper documents are refused, which bounds the recursion over them.
inline constexpr unsigned kMaxDocumentDepth = 32;

std::vector<uint8_t> to_message_pack(const Document& document);
// Throws InputError. Floats, which metadata does not use, become Null.
Document from_message_pack(std::span<const uint8_t> bytes);

// In block style, between "---" and "...".
std::string to_yaml(const Document& document);
// Reads block-style YAML with one-line scalars, as compilers write it. Throws InputError, naming the line.
Document from_yaml(std::string_view text, unsigned first_line = 1);

}  // namespace wavecc::elf
