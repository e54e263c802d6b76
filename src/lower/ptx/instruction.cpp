// PTX's types, modifiers and registers.
#include "lower/ptx/instruction.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;
using Kind = DataType::Kind;

constexpr ir::Access kRegisterAccess = {.alignment = 8};
constexpr uint32_t kWarpSize = 32;
constexpr uint64_t kNanosecondsPerTick = 10;

constexpr std::pair<std::string_view, DataType> kTypes[] = {
    {"b8", {Kind::Bits, 8}},
    {"b16", {Kind::Bits, 16}},
    {"b32", {Kind::Bits, 32}},
    {"b64", {Kind::Bits, 64}},
    {"u8", {Kind::Unsigned, 8}},
    {"u16", {Kind::Unsigned, 16}},
    {"u32", kU32},
    {"u64", kU64},
    {"s8", {Kind::Signed, 8}},
    {"s16", {Kind::Signed, 16}},
    {"s32", kS32},
    {"s64", {Kind::Signed, 64}},
    {"f16", {Kind::Float, 16}},
    {"f16x2", {Kind::Float, 32, true}},
    {"f32", {Kind::Float, 32}},
    {"f64", {Kind::Float, 64}},
    {"bf16", {Kind::BrainFloat, 16}},
    {"bf16x2", {Kind::BrainFloat, 32, true}},
    {"pred", kPredicate},
};

constexpr std::pair<std::string_view, Op> kLaunchRegisters[] = {
    {"%tid", Op::ThreadId}, {"%ntid", Op::BlockSize}, {"%ctaid", Op::BlockId}, {"%nctaid", Op::GridSize}};

ir::Type integer_type(unsigned bits) { return bits == 64 ? ir::Type::I64 : ir::Type::I32; }

}  // namespace

ir::Type DataType::held_as() const {
  if (is_predicate()) return ir::Type::I1;
  if (!is_float() || is_half()) return integer_type(bits);
  return bits == 64 ? ir::Type::F64 : ir::Type::F32;
}

std::optional<DataType> find_type(std::string_view name) {
  for (const auto& [spelling, type] : kTypes) {
    if (spelling == name) return type;
  }
  return std::nullopt;
}

Register create_register(Emitter& ir, unsigned bits) { return {ir.create_stack_slot(bits == 64 ? 8 : 4, 8), bits}; }

Value read_register(Emitter& ir, const Register& source) {
  return source.slot ? ir.load(integer_type(source.bits), source.slot, kRegisterAccess) : ir.i64(source.constant);
}

void write_register(Emitter& ir, const Register& target, Value bits) { ir.store(target.slot, bits, kRegisterAccess); }

Value resize(Emitter& ir, Value value, DataType to, bool extends_sign) {
  const bool is_long = ir.type_of(value) == ir::Type::I64;
  if (to.bits == 64)
    return is_long ? value : ir.convert(extends_sign ? Op::SignExtend : Op::ZeroExtend, ir::Type::I64, value);
  if (is_long) value = ir.convert(Op::Truncate, ir::Type::I32, value);
  if (to.bits == 32) return value;
  return to.is_signed() ? ir.emit(Op::SignExtendBits, ir::Type::I32, {value}, to.bits)
                        : ir.binary(Op::And, value, (1U << to.bits) - 1);
}

Instruction::Instruction(Emitter& emitter, Registers& registers, const Statement& statement, bool is_volatile)
    : ir_(emitter), registers_(registers), statement_(statement), is_volatile_(is_volatile) {
  std::string_view rest = statement.spelling;
  opcode_ = rest.substr(0, rest.find('.'));
  for (rest.remove_prefix(opcode_.size()); !rest.empty(); rest.remove_prefix(modifiers_.back().size() + 1)) {
    modifiers_.push_back(rest.substr(1, rest.find('.', 1) - 1));
  }
}

void Instruction::fail(std::string_view why) const {
  throw InputError(formatted("the inline instruction '{}' {}", statement_.spelling, why));
}

void Instruction::fail_unsupported() const { fail("is not supported"); }

bool Instruction::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::string_view Instruction::take_any(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers) {
    if (take(modifier)) return modifier;
  }
  return {};
}

void Instruction::take_with_prefix(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

DataType Instruction::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<DataType> type = find_type(modifier)) {
      take(modifier);
      return *type;
    }
  }
  fail("has no type that is supported");
}

bool Instruction::has_floating_type() const {
  return std::any_of(modifiers_.begin(), modifiers_.end(),
                     [](std::string_view modifier) { return find_type(modifier).value_or(kU32).is_float(); });
}

void Instruction::check_all_taken() const {
  if (!modifiers_.empty()) fail(formatted("is not supported with '.{}'", modifiers_[0]));
}

const Operand& Instruction::operand(size_t index) const {
  if (index >= operand_count()) fail("has too few operands");
  return statement_.operands[index];
}

const Register* Instruction::find_register(std::string_view name) const {
  for (auto scope = registers_.scopes.rbegin(); scope != registers_.scopes.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return &found->second;
  }
  return nullptr;
}

Value Instruction::read(const Operand& source, DataType type) {
  const ir::Type held = type.held_as();
  if (source.kind == Operand::Kind::Real && ir::is_float(held)) {
    return held == ir::Type::F32 ? ir_.f32(static_cast<float>(source.real)) : ir_.f64(source.real);
  }
  const Value bits = read_bits(source, type);
  if (type.is_predicate()) return ir_.compare(source.is_negated ? Op::Equal : Op::NotEqual, bits, 0);
  const Value sized = resize(ir_, bits, type, false);
  return ir::is_float(held) ? ir_.convert(Op::Bitcast, held, sized) : sized;
}

Value Instruction::read_bits(const Operand& source, DataType type) {
  const bool is_exact_real = source.kind == Operand::Kind::Real && (source.bits != 0 || source.real == 0);
  if (source.kind == Operand::Kind::Integer && type.is_float() && source.bits != 0) fail("needs a floating constant");
  if (source.kind == Operand::Kind::Integer || is_exact_real) return ir_.constant(integer_type(type.bits), source.bits);
  if (source.kind != Operand::Kind::Name) fail("has an operand of the wrong form");
  const Register* found = find_register(source.name);
  if (found == nullptr) return read_special(source);
  if (!source.selector.empty()) fail(formatted("cannot select '.{}' from a register", source.selector));
  return read_register(ir_, *found);
}

Value Instruction::read_special(const Operand& source) {
  const std::string_view name = source.name;
  const size_t dimension = source.selector.size() == 1 ? std::string_view("xyz").find(source.selector) : SIZE_MAX;
  for (const auto& [spelling, op] : kLaunchRegisters) {
    if (spelling == name && dimension < 3) return ir_.emit(op, ir::Type::I32, {}, dimension);
  }
  if (name == "%laneid") return ir_.emit(Op::LaneId, ir::Type::I32);
  if (name == "WARP_SZ") return ir_.i32(kWarpSize);
  if (name == "%clock" || name == "%clock64") return ir_.emit(Op::Clock, ir::Type::I64);
  if (name == "%globaltimer")
    return ir_.binary(Op::Multiply, ir_.emit(Op::Clock, ir::Type::I64, {}, 1), kNanosecondsPerTick);
  if (constexpr std::string_view kMask = "%lanemask_"; name.starts_with(kMask))
    return read_lane_mask(name.substr(kMask.size()));
  if (name == "%warpid") {
    Value thread = ir_.i32(0);
    for (uint64_t axis = 3; axis-- != 0;) {
      thread = ir_.binary(Op::Multiply, thread, ir_.emit(Op::BlockSize, ir::Type::I32, {}, axis));
      thread = ir_.binary(Op::Add, thread, ir_.emit(Op::ThreadId, ir::Type::I32, {}, axis));
    }
    return ir_.binary(Op::UnsignedDivide, thread, kWarpSize);
  }
  fail(formatted("names '{}', which is neither declared nor a special register that is supported", name));
}

Value Instruction::read_lane_mask(std::string_view relation) {
  const Value lane = ir_.emit(Op::LaneId, ir::Type::I32);
  const auto shifted = [&](uint32_t bits) { return ir_.binary(Op::ShiftLeft, ir_.i32(bits), lane); };
  if (relation == "eq") return shifted(1);
  if (relation == "ge") return shifted(UINT32_MAX);
  if (relation == "gt") return shifted(UINT32_MAX - 1);
  if (relation == "lt") return ir_.bitwise_not(shifted(UINT32_MAX));
  if (relation == "le") return ir_.bitwise_not(shifted(UINT32_MAX - 1));
  fail(formatted("names an unknown lane mask, '{}'", relation));
}

uint64_t Instruction::read_constant(size_t index) {
  const Operand& source = operand(index);
  if (source.kind == Operand::Kind::Integer) return source.bits;
  const Register* found = find_register(source.name);
  if (found == nullptr || found->slot) fail(formatted("needs a constant as operand {}", index + 1));
  return found->constant;
}

void Instruction::write(const Operand& target, Value value, DataType type) {
  if (target.name == "_") return;
  const Register* found =
      target.kind == Operand::Kind::Name && target.selector.empty() ? find_register(target.name) : nullptr;
  if (found == nullptr || !found->slot) fail("needs a declared register for its result");
  if (found->bits < type.bits) fail(formatted("gives {} bits, which '{}' cannot hold", type.bits, target.name));
  if (type.is_predicate()) value = ir_.convert(Op::ZeroExtend, ir::Type::I32, value);
  if (ir::is_float(ir_.type_of(value))) value = ir_.convert(Op::Bitcast, integer_type(type.bits), value);
  if (found->bits > type.bits) value = resize(ir_, value, type, false);
  write_register(ir_, *found, resize(ir_, value, kU32.with_bits(std::max(found->bits, 32U)), type.is_signed()));
}

Value Instruction::read_carry() {
  if (!registers_.carry) fail("reads a carry, which an instruction with .cc earlier in the same function must set");
  return ir_.compare(Op::NotEqual, read_register(ir_, *registers_.carry), 0);
}

void Instruction::write_carry(Value carry) {
  if (!registers_.carry) registers_.carry = create_register(ir_, 1);
  write_register(ir_, *registers_.carry, ir_.convert(Op::ZeroExtend, ir::Type::I32, carry));
}

}  // namespace wavecc::lower::ptx
