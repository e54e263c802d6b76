// The inline constants of each operand type, and how literals are widened.
#include "isa/constants.h"

#include <array>

namespace wavecc::isa {
namespace {

constexpr unsigned kZeroCode = 128;
constexpr int kLargestInline = 64;
constexpr int kSmallestInline = -16;
constexpr unsigned kFirstFloatCode = 240;

// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1 / (2 pi).
using FloatPatterns = std::array<uint64_t, 9>;
constexpr FloatPatterns kHalves = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
constexpr FloatPatterns kBfloats = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22};
constexpr FloatPatterns kFloats = {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
                                   0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983};
constexpr FloatPatterns kDoubles = {0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
                                    0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
                                    0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882};

const FloatPatterns& float_patterns(Type type) {
  if (type == Type::F16 || type == Type::PkF16) return kHalves;
  if (type == Type::PkBF16) return kBfloats;
  return is_64_bit(type) ? kDoubles : kFloats;
}

uint64_t truncated(uint64_t bits, Type type) {
  if (is_64_bit(type)) return bits;
  return bits & (is_16_bit(type) ? 0xffff : 0xffffffff);
}

int64_t sign_extended(uint64_t bits, Type type) {
  if (is_64_bit(type)) return static_cast<int64_t>(bits);
  return is_16_bit(type) ? static_cast<int16_t>(bits) : static_cast<int32_t>(bits);
}

}  // namespace

std::optional<unsigned> inline_constant_code(uint64_t bits, Type type) {
  const int64_t value = sign_extended(bits, type);
  if (value >= 0 && value <= kLargestInline) return kZeroCode + static_cast<unsigned>(value);
  if (value < 0 && value >= kSmallestInline) return kZeroCode + static_cast<unsigned>(kLargestInline - value);
  const FloatPatterns& patterns = float_patterns(type);
  const uint64_t pattern = truncated(bits, type);
  for (unsigned index = 0; index < patterns.size(); ++index)
    if (patterns[index] == pattern) return kFirstFloatCode + index;
  return std::nullopt;
}

std::optional<uint64_t> inline_constant_bits(unsigned code, Type type) {
  const FloatPatterns& patterns = float_patterns(type);
  if (code >= kFirstFloatCode && code < kFirstFloatCode + patterns.size()) return patterns[code - kFirstFloatCode];
  if (code < kZeroCode || code > kZeroCode + kLargestInline - kSmallestInline) return std::nullopt;
  const int64_t position = code - kZeroCode;
  const auto bits = static_cast<uint64_t>(position <= kLargestInline ? position : kLargestInline - position);
  return is_64_bit(type) ? bits : bits & 0xffffffff;
}

std::optional<uint32_t> literal_dword(uint64_t bits, Type type) {
  const uint64_t wanted = truncated(bits, type);
  const auto dword = static_cast<uint32_t>(type == Type::F64 ? wanted >> 32 : wanted);
  if (literal_bits(dword, type) != wanted) return std::nullopt;
  return dword;
}

uint64_t literal_bits(uint32_t dword, Type type) {
  if (type == Type::F64) return uint64_t{dword} << 32;
  if (type == Type::I64) return static_cast<uint64_t>(int64_t{static_cast<int32_t>(dword)});
  return dword;
}

Type source_type(const Instruction& instruction, unsigned slot, const Target& target) {
  const OpInfo& row = info(instruction.op);
  const Type type = row.src[slot];
  if (type == Type::Mask) return target.wave_size == 64 ? Type::B64 : Type::B32;
  if (type != Type::None && row.has(kMixedPrecision) && (instruction.op_sel_hi >> slot & 1) != 0) return Type::F16;
  return type;
}

bool is_literal_source(const Instruction& instruction, unsigned slot, const Target& target) {
  const Operand& operand = instruction.src[slot];
  if (operand.kind != OperandKind::Constant) return operand.kind == OperandKind::Literal;
  const OpInfo& row = info(instruction.op);
  if ((slot == 1 && row.has(kLiteralSrc1)) || (slot == 2 && row.has(kLiteralSrc2))) return true;
  if (instruction.op == Op::s_setreg_imm32_b32) return true;
  return !is_inline_constant(operand.bits(), source_type(instruction, slot, target));
}

}  // namespace wavecc::isa
