#include "ptx/instruction.h"

#include <algorithm>
#include <bit>
#include <string>

#include "ir/queries.h"
#include "ptx/rules.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using ir::Op;
using ir::Value;
using Kind = Operand::Kind;

constexpr std::string_view kComponents = "xyzw";
constexpr std::string_view kColours = "rgba";

bool has_word(std::string_view words, std::string_view word) {
  for (size_t start = 0; start < words.size();) {
    const size_t end = std::min(words.find(' ', start), words.size());
    if (words.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace

// A real takes the size of the type (PTX ISA, "Floating-Point Constants").
std::optional<uint64_t> bits_of_number(const Operand& number, DataType type) {
  if (number.kind == Kind::Integer)
    return type.is_float() && number.bits != 0 ? std::nullopt : std::optional(number.bits & ir::low_bits(type.bits));
  if (type.bits < 32 || type.is_pair) return std::nullopt;
  if (number.kind == Kind::Real && type.bits == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(number.bits)));
  if (number.kind == Kind::Single && type.bits == 64)
    return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(number.bits))});
  return number.bits;
}

Instruction::Instruction(Emitter& emitter, Names& names, const Operation& operation, Volatility volatility)
    : ir_(emitter), names_(names), operation_(operation), volatility_(volatility), modifiers_(operation.modifiers) {
  // A register of 128 bits is held as a vector of two. That serves for all but an access that must be atomic.
  const bool only_moves = opcode() == "mov" || opcode() == "ld" || opcode() == "ldu" || opcode() == "st";
  if (only_moves && take("b128")) {
    if (!take_any({"relaxed", "acquire", "release"}).empty()) fail("is not supported: no access of 128 bits is atomic");
    modifiers_.push_back("v2");
    modifiers_.push_back("b64");
  }
}

void Instruction::fail(std::string_view why) const {
  std::string spelling(opcode());
  for (const std::string_view modifier : operation_.modifiers) append_formatted(spelling, ".{}", modifier);
  throw InputError(formatted("the instruction '{}' {}", spelling, why), operation_.location);
}

void Instruction::check_all_used() const {
  if (!modifiers_.empty()) fail(formatted("is not supported with '.{}'", modifiers_[0]));
  if (operands_used_ < operand_count()) fail("has too many operands");
}

bool Instruction::has(std::string_view modifier) const { return std::ranges::count(modifiers_, modifier) != 0; }

bool Instruction::take(std::string_view modifier) {
  const auto* const found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase_at(found - modifiers_.begin());
  return true;
}

std::string_view Instruction::take_any(std::initializer_list<std::string_view> modifiers) {
  const auto* const found = std::ranges::find_first_of(modifiers_, modifiers);
  const std::string_view taken = found == modifiers_.end() ? std::string_view() : *found;
  take(taken);
  return taken;
}

std::string_view Instruction::require_any(std::initializer_list<std::string_view> modifiers) {
  const std::string_view taken = take_any(modifiers);
  if (!taken.empty()) return taken;
  std::string wanted;
  for (const std::string_view modifier : modifiers) append_formatted(wanted, " .{}", modifier);
  fail(formatted("is not supported: it needs{}{}", modifiers.size() > 1 ? " one of" : "", wanted));
}

std::optional<DataType> Instruction::next_type() const {
  for (const std::string_view modifier : modifiers_)
    if (const std::optional<DataType> type = find_type(modifier)) return type;
  return std::nullopt;
}

DataType Instruction::take_type(std::string_view allowed) {
  for (const std::string_view modifier : modifiers_) {
    const std::optional<DataType> type = find_type(modifier);
    if (!type) continue;
    if (!has_word(allowed, modifier)) fail(formatted("is not supported with '.{}'", modifier));
    take(modifier);
    return *type;
  }
  fail("has no type that is supported");
}

Space Instruction::take_space() {
  for (const std::string_view modifier : modifiers_) {
    const std::optional<Space> space = find_space(modifier);
    if (!space || *space == Space::Register) continue;
    take(modifier);
    return *space;
  }
  return Space::Generic;
}

std::optional<Rounding> Instruction::take_rounding() {
  const std::string_view mode = take_any({"rn", "rz", "rm", "rp"});
  if (mode.empty()) return std::nullopt;
  return mode == "rn"   ? Rounding::Nearest
         : mode == "rz" ? Rounding::Zero
         : mode == "rm" ? Rounding::Down
                        : Rounding::Up;
}

unsigned Instruction::take_vector_size() { return take("v2") ? 2 : take("v4") ? 4 : 1; }

const Operand& Instruction::operand(size_t index) {
  if (index >= operand_count()) fail("has too few operands");
  operands_used_ = std::max(operands_used_, index + 1);
  return operation_.operands[index];
}

std::vector<Operand> Instruction::parts(const Operand& vector, size_t count) const {
  if (vector.kind == Kind::Vector && vector.elements.size() == count) return vector.elements;
  if (vector.kind != Kind::Vector && count == 1) return {vector};
  const Symbol* symbol = vector.kind == Kind::Name && vector.selector.empty() ? find(vector.name) : nullptr;
  if (symbol == nullptr || symbol->vector_size != count) fail(formatted("needs a vector of {} operands", count));
  std::vector<Operand> result(count, vector);
  for (size_t index = 0; index < count; ++index) result[index].selector = kComponents.substr(index, 1);
  return result;
}

unsigned Instruction::component_of(const Operand& operand, const Symbol& symbol) const {
  if (operand.kind != Kind::Name) fail(formatted("cannot index the register '{}'", operand.name));
  if (operand.selector.empty() && symbol.vector_size == 1) return 0;
  const size_t component = operand.selector.size() == 1
                               ? std::min(kComponents.find(operand.selector), kColours.find(operand.selector))
                               : SIZE_MAX;
  if (component >= symbol.vector_size) fail(formatted("cannot select '.{}' from '{}'", operand.selector, operand.name));
  return component;
}

Value Instruction::read(const Operand& source, DataType type) {
  if (source.is_number()) return read_number(source, type);
  const Value bits = read_bits(source, type);
  if (type.is_predicate()) return ir_.compare(source.is_negated ? Op::Equal : Op::NotEqual, bits, 0);
  if (source.is_negated) fail(formatted("cannot negate '{}'", source.name));
  return ir_.as(type.held_as(), ir_.resize(bits, type));
}

Value Instruction::read_number(const Operand& source, DataType type) {
  if (type.is_predicate()) return ir_.boolean(source.bits != 0);
  const std::optional<uint64_t> bits = bits_of_number(source, type);
  if (!bits) fail("has a constant of the wrong type");
  return ir_.constant(type.held_as(), type.is_signed() ? ir::sign_extend(*bits, type.bits) : *bits);
}

Value Instruction::read_bits(const Operand& source, DataType type) {
  if (source.kind != Kind::Name && source.kind != Kind::Element) fail("has an operand of the wrong form");
  const Symbol* symbol = find(source.name);
  if (symbol == nullptr) return read_special_register(*this, source);
  if (symbol->kind == Symbol::Kind::Register) {
    const Value bits = read_register(ir_, *symbol, component_of(source, *symbol));
    return source.bits == 0 ? bits : ir_.binary(Op::Add, bits, source.bits);
  }
  const Value pointer = address_of(source, *symbol);
  if (is_segment(symbol->space) || (symbol->space == Space::Parameter && !symbol->is_kernel_argument))
    return ir_.segment_offset(pointer);
  if (type.bits != 64) fail(formatted("needs 64 bits for the address of '{}'", source.name));
  return ir_.bits_of(pointer);
}

Value Instruction::address_of(const Operand& source, const Symbol& symbol) {
  const uint64_t scale = source.kind == Kind::Element ? uint64_t{symbol.type.bytes()} * symbol.vector_size : 1;
  return ir_.offset_by(symbol.pointer(ir_), static_cast<int64_t>(source.bits * scale));
}

// The address of a function's parameter is a local one (PTX ISA, "Device Function Parameters").
Space Instruction::actual_space(Space space) const {
  return space == Space::Parameter && !ir_.function().is_kernel ? Space::Local : space;
}

std::vector<Value> Instruction::read_vector(size_t index, size_t count, DataType type) {
  std::vector<Value> values;
  values.reserve(count);
  for (const Operand& part : parts(operand(index), count)) values.push_back(read(part, type));
  return values;
}

uint64_t Instruction::read_constant(size_t index) {
  const Operand& source = operand(index);
  if (source.kind != Kind::Integer) fail(formatted("needs a constant as operand {}", index + 1));
  return source.bits;
}

const Symbol* Instruction::variable_at(size_t index) {
  const Operand& address = operand(index);
  if (address.kind != Kind::Address && address.kind != Kind::Element) fail("needs an address in brackets");
  const Symbol* symbol = find(address.kind == Kind::Address ? address.elements[0].name : address.name);
  return symbol != nullptr && symbol->kind == Symbol::Kind::Variable ? symbol : nullptr;
}

Address Instruction::read_address(size_t index, Space space) {
  const Symbol* variable = variable_at(index);
  const Operand& address = operand(index);
  const std::span<const Operand> terms = address.kind == Kind::Address ? address.elements : std::span(&address, 1);
  Address result;
  if (variable != nullptr) {
    if (space != Space::Generic && space != variable->space)
      fail(formatted("names '{}', which is in another state space", terms[0].name));
    result.value = address_of(terms[0], *variable);
  } else if (is_segment(actual_space(space))) {
    result = {read(terms[0], kU32), space == Space::Shared ? ir::AddressSpace::Shared : ir::AddressSpace::Private};
  } else {
    result.value = ir_.as(ir::Type::Ptr, read(terms[0], kU64));
    if (space != Space::Generic)
      result.space = space == Space::Global ? ir::AddressSpace::Global : ir::AddressSpace::Constant;
  }
  const bool is_pointer = ir_.type_of(result.value) == ir::Type::Ptr;
  for (const Operand& term : terms.subspan(1))
    result.value =
        ir_.binary(is_pointer ? Op::PointerAdd : Op::Add, result.value, read(term, is_pointer ? kU64 : kU32));
  return result;
}

void Instruction::write(const Operand& target, Value value, DataType type) {
  if (target.name == "_") return;
  const Symbol* symbol = target.kind == Kind::Name && target.bits == 0 ? find(target.name) : nullptr;
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Register || target.is_negated)
    fail("needs a declared register for its result");
  if (symbol->type.bits < type.bits) fail(formatted("gives {} bits, which '{}' cannot hold", type.bits, target.name));
  if (type.is_predicate()) value = ir_.number(value);
  if (symbol->type.bits > type.bits) {
    value = ir_.resize(ir_.resize(ir_.bits_of(value), type), type.with_bits(std::max(symbol->type.bits, 32U)));
  }
  WAVECC_ASSERT(ir::word_count(ir_.type_of(value)) == ir::word_count(integer_type(symbol->type.bits)));
  write_register(ir_, *symbol, value, component_of(target, *symbol));
}

void Instruction::write_vector(std::span<const Value> values, DataType type) {
  const std::vector<Operand> targets = parts(operand(0), values.size());
  for (size_t index = 0; index < values.size(); ++index) write(targets[index], values[index], type);
}

void Instruction::write_with_predicate(Value value, DataType type, Value predicate) {
  const Operand& target = operand(0);
  if (target.kind != Kind::Pair) return write(value, type);
  write(target.elements[0], value, type);
  write(target.elements[1], predicate, kPredicate);
}

}  // namespace wavecc::ptx
