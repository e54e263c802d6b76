// PTX's fundamental types and state spaces (PTX ISA, "State Spaces, Types, and Variables").
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/ir.h"

namespace wavecc::ptx {

struct DataType {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, BrainFloat, TensorFloat, Predicate };

  Kind kind = Kind::Bits;
  unsigned bits = 32;
  bool is_pair = false;  // f16x2 or bf16x2

  bool operator==(const DataType&) const = default;
  bool is_signed() const { return kind == Kind::Signed; }
  bool is_float() const { return kind == Kind::Float || kind == Kind::BrainFloat || kind == Kind::TensorFloat; }
  bool is_predicate() const { return kind == Kind::Predicate; }
  bool is_half() const { return is_float() && (bits == 16 || is_pair); }
  unsigned bytes() const { return bits / 8; }
  unsigned lanes() const { return is_pair ? 2 : 1; }
  // Narrow integers are extended as their kind says, and halves are bits.
  ir::Type held_as() const;
  DataType with_bits(unsigned count) const { return {kind, count}; }
  DataType element() const { return is_pair ? with_bits(16) : *this; }
};

inline constexpr DataType kU16 = {DataType::Kind::Unsigned, 16};
inline constexpr DataType kU32 = {DataType::Kind::Unsigned, 32};
inline constexpr DataType kS32 = {DataType::Kind::Signed, 32};
inline constexpr DataType kU64 = {DataType::Kind::Unsigned, 64};
inline constexpr DataType kF16 = {DataType::Kind::Float, 16};
inline constexpr DataType kBF16 = {DataType::Kind::BrainFloat, 16};
inline constexpr DataType kF32 = {DataType::Kind::Float, 32};
inline constexpr DataType kF64 = {DataType::Kind::Float, 64};
inline constexpr DataType kPredicate = {DataType::Kind::Predicate, 1};

enum class Space : uint8_t { Generic, Register, Global, Constant, Shared, Local, Parameter };

// These take a name without its dot.
std::optional<DataType> find_type(std::string_view name);
std::optional<Space> find_space(std::string_view name);

constexpr ir::Type integer_type(unsigned bits) { return bits == 64 ? ir::Type::I64 : ir::Type::I32; }

// Whether an address in the space is an offset within a segment. Any other is the same as the generic address.
constexpr bool is_segment(Space space) { return space == Space::Shared || space == Space::Local; }

}  // namespace wavecc::ptx
