// One PTX instruction being translated: its modifiers, and its operands read from and written to registers.
// Registers hold untyped bits in stack slots, so that PTX may branch freely.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lower/emitter.h"
#include "lower/ptx/syntax.h"

namespace wavecc::lower::ptx {

struct DataType {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, BrainFloat, Predicate };

  Kind kind = Kind::Bits;
  unsigned bits = 32;
  bool is_pair = false;  // f16x2 or bf16x2

  bool is_signed() const { return kind == Kind::Signed; }
  bool is_float() const { return kind == Kind::Float || kind == Kind::BrainFloat; }
  bool is_predicate() const { return kind == Kind::Predicate; }
  bool is_half() const { return is_float() && (bits == 16 || is_pair); }
  // Narrow integers are extended as their kind says, and halves are bits.
  ir::Type held_as() const;
  DataType with_bits(unsigned count) const { return {kind, count}; }
};

inline constexpr DataType kU32 = {DataType::Kind::Unsigned, 32};
inline constexpr DataType kS32 = {DataType::Kind::Signed, 32};
inline constexpr DataType kU64 = {DataType::Kind::Unsigned, 64};
inline constexpr DataType kPredicate = {DataType::Kind::Predicate, 1};

std::optional<DataType> find_type(std::string_view name);

struct Register {
  ir::Value slot = {};  // none for a constant
  unsigned bits = 32;
  uint64_t constant = 0;
};

// What lasts from one asm statement of a function to the next.
struct Registers {
  std::vector<std::map<std::string, Register, std::less<>>> scopes;  // the first holds the statement's operands
  std::optional<Register> carry;
};

Register create_register(Emitter& ir, unsigned bits);
// These take and give an I32 or an I64, by the register's size.
ir::Value read_register(Emitter& ir, const Register& source);
void write_register(Emitter& ir, const Register& target, ir::Value bits);
// Changes an I32 or I64 to a value of the integer type, extending it if need be by the sign or with zeros.
ir::Value resize(Emitter& ir, ir::Value value, DataType to, bool extends_sign);

class Instruction {
 public:
  Instruction(Emitter& emitter, Registers& registers, const Statement& statement, bool is_volatile);

  Emitter& ir() const { return ir_; }
  std::string_view opcode() const { return opcode_; }
  bool is_volatile() const { return is_volatile_; }
  [[noreturn]] void fail(std::string_view why) const;
  [[noreturn]] void fail_unsupported() const;

  // Each modifier must be taken, so that none is ignored by mistake.
  bool take(std::string_view modifier);
  // The one that is present, or nothing.
  std::string_view take_any(std::initializer_list<std::string_view> modifiers);
  void take_with_prefix(std::string_view prefix);
  DataType take_type();
  bool has_floating_type() const;
  void check_all_taken() const;

  size_t operand_count() const { return statement_.operands.size(); }
  const Operand& operand(size_t index) const;
  ir::Value read(size_t index, DataType type) { return read(operand(index), type); }
  ir::Value read(const Operand& source, DataType type);
  uint64_t read_constant(size_t index);
  void write(ir::Value value, DataType type) { write(operand(0), value, type); }
  void write(const Operand& target, ir::Value value, DataType type);

  // The flag that .cc sets, as an I1.
  ir::Value read_carry();
  void write_carry(ir::Value carry);

 private:
  const Register* find_register(std::string_view name) const;
  ir::Value read_bits(const Operand& source, DataType type);
  ir::Value read_special(const Operand& source);
  ir::Value read_lane_mask(std::string_view relation);

  Emitter& ir_;
  Registers& registers_;
  const Statement& statement_;
  bool is_volatile_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
};

}  // namespace wavecc::lower::ptx
