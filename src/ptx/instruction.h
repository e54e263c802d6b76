// One PTX instruction being translated: its modifiers, and its operands read from and written to registers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ptx/emitter.h"
#include "ptx/names.h"
#include "ptx/syntax.h"

namespace wavecc::ptx {

// The types that an instruction may have.
inline constexpr std::string_view kIntegerTypes = "s32 u32 s64 u64 s16 u16";
inline constexpr std::string_view kWordTypes = "s32 u32";
inline constexpr std::string_view kBitTypes = "b32 b64 b16";
inline constexpr std::string_view kScalarTypes = "b32 s32 u32 f32 b64 s64 u64 f64 b16 s16 u16";

// Where an access goes: a Ptr, or in shared and local memory an I32.
struct Address {
  ir::Value value;
  ir::AddressSpace space = ir::AddressSpace::Generic;
};

// Null if the number cannot have that type.
std::optional<uint64_t> bits_of_number(const Operand& number, DataType type);

// What the program says of the statement that holds an instruction.
enum class Volatility : uint8_t { Plain, Volatile };

class Instruction {
 public:
  Instruction(Emitter& emitter, Names& names, const Operation& operation, Volatility volatility);

  Emitter& ir() const { return ir_; }
  std::string_view opcode() const { return operation_.opcode; }
  bool is_volatile() const { return volatility_ == Volatility::Volatile; }
  [[noreturn]] void fail(std::string_view why) const;
  [[noreturn]] void fail_unsupported() const { fail("is not supported"); }

  // Each modifier must be taken and each operand used, so that none is ignored by mistake.
  void check_all_used() const;
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  // The first of these that the instruction has, or nothing.
  std::string_view take_any(std::initializer_list<std::string_view> modifiers);
  std::string_view require_any(std::initializer_list<std::string_view> modifiers);
  void require(std::string_view modifier) { require_any({modifier}); }
  // The next type, which must be one of the words in `allowed`.
  DataType take_type(std::string_view allowed);
  std::optional<DataType> next_type() const;
  Space take_space();
  std::optional<Rounding> take_rounding();
  unsigned take_vector_size();

  size_t operand_count() const { return operation_.operands.size(); }
  const Operand& operand(size_t index);
  Names& names() const { return names_; }
  const Symbol* find(std::string_view name) const { return names_.find(name, ir_); }
  // The `count` parts of a vector in braces, or of a vector register.
  std::vector<Operand> parts(const Operand& vector, size_t count) const;

  ir::Value read(size_t index, DataType type) { return read(operand(index), type); }
  ir::Value read(const Operand& source, DataType type);
  std::vector<ir::Value> read_vector(size_t index, size_t count, DataType type);
  uint64_t read_constant(size_t index);
  Address read_address(size_t index, Space space);
  // The variable that an address names outright, if any.
  const Symbol* variable_at(size_t index);

  void write(ir::Value value, DataType type) { write(operand(0), value, type); }
  void write(const Operand& target, ir::Value value, DataType type);
  void write_vector(std::span<const ir::Value> values, DataType type);
  // For d or d|p.
  void write_with_predicate(ir::Value value, DataType type, ir::Value predicate);

 private:
  unsigned component_of(const Operand& operand, const Symbol& symbol) const;
  ir::Value read_number(const Operand& source, DataType type);
  ir::Value read_bits(const Operand& source, DataType type);
  ir::Value address_of(const Operand& source, const Symbol& symbol);
  Space actual_space(Space space) const;

  Emitter& ir_;
  Names& names_;
  const Operation& operation_;
  Volatility volatility_;
  SmallVector<std::string_view, 4> modifiers_;  // those not yet taken
  size_t operands_used_ = 0;
};

}  // namespace wavecc::ptx
