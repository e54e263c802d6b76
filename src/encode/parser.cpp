// Reads a mnemonic, the operands in the order that syntax.h gives, and then modifiers in any order.
#include "encode/parser.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "encode/cursor.h"
#include "encode/parse_immediate.h"
#include "encode/syntax.h"
#include "isa/constants.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::encode {
namespace {

using namespace isa;

struct Suffix {
  std::string_view text;
  Encoding encoding;
  Extension extension;
};
constexpr Suffix kSuffixes[] = {
    {"", Encoding::Shortest, Extension::None},      {"_e64_dpp", Encoding::E64, Extension::Dpp16},
    {"_dpp", Encoding::Shortest, Extension::Dpp16}, {"_sdwa", Encoding::Shortest, Extension::Sdwa},
    {"_e32", Encoding::E32, Extension::None},       {"_e64", Encoding::E64, Extension::None},
};

// What a number's bits are depends on the operand's type, which modifiers further on can change.
struct Number {
  std::optional<double> real;
  int64_t integer = 0;
  bool is_forced_literal = false;
};

uint64_t half_bits(double value) {
  constexpr int kLeastExponent = -14;
  constexpr uint64_t kInfinity = 0x7c00;
  const int exponent = std::max(value == 0 ? kLeastExponent : std::ilogb(value), kLeastExponent);
  const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(std::fabs(value), 10 - exponent)));
  const uint64_t bits = (static_cast<uint64_t>(exponent - kLeastExponent) << 10) + significand;
  if (bits >= kInfinity) throw InputError(formatted("{} is too large for an f16", value));
  return bits | (std::signbit(value) ? 0x8000 : 0);
}

uint64_t real_bits(double value, Type type) {
  if (is_64_bit(type)) return std::bit_cast<uint64_t>(value);
  if (type == Type::F16 || type == Type::PkF16) return half_bits(value);
  if (std::fabs(value) > std::numeric_limits<float>::max())
    throw InputError(formatted("{} is too large for an f32", value));
  return std::bit_cast<uint32_t>(static_cast<float>(value)) >> (type == Type::PkBF16 ? 16 : 0);
}

Operand to_operand(const Number& number, Type type) {
  auto bits = static_cast<uint64_t>(number.integer);
  const unsigned width = is_16_bit(type) ? 16 : 32;
  const bool fits = number.integer >= -(int64_t{1} << (width - 1)) && number.integer < int64_t{1} << width;
  if (number.real) {
    bits = real_bits(*number.real, type);
  } else if (!is_64_bit(type)) {
    if (!fits) throw InputError(formatted("{:#x} does not fit a {}-bit operand", number.integer, width));
    bits &= 0xffffffff;
  } else if (fits && (number.is_forced_literal || !is_inline_constant(bits, type))) {
    return literal(literal_bits(static_cast<uint32_t>(bits), type));  // the text gives the literal's dword
  }
  return number.is_forced_literal ? literal(bits) : constant(bits);
}

std::optional<Operand> parse_named_register(Cursor& cursor, const Target& target) {
  const std::string_view word = cursor.peek_word();
  for (const NamedValue& pair : register_pair_names(target)) {
    if (!word.starts_with(pair.name)) continue;
    const std::string_view half = word.substr(pair.name.size());
    if (half.empty() || half == "_lo" || half == "_hi") {
      cursor.word();
      return sgpr(pair.value + (half == "_hi" ? 1 : 0), half.empty() ? 2 : 1);
    }
  }
  for (const NamedValue& single : single_register_names())
    if (cursor.accept_word(single.name)) return sgpr(single.value);
  return std::nullopt;
}

// Sets `is_high` for a name such as v1.h.
std::optional<Operand> parse_register(Cursor& cursor, const Target& target, bool& is_high) {
  struct File {
    std::string_view prefix;
    OperandKind kind;
    unsigned base;
    unsigned size;
  };
  if (const std::optional<Operand> named = parse_named_register(cursor, target)) return named;
  const File files[] = {{"v", OperandKind::Vgpr, 0, target.addressable_vgprs},
                        {"a", OperandKind::Agpr, 0, target.addressable_vgprs},
                        {"s", OperandKind::Sgpr, 0, target.addressable_sgprs},
                        {"ttmp", OperandKind::Sgpr, kFirstTrapTemporary, kM0 - kFirstTrapTemporary}};
  const std::string_view word = cursor.peek_word();
  for (const File& file : files) {
    if (!word.starts_with(file.prefix)) continue;
    std::string_view digits = word.substr(file.prefix.size());
    if (digits.empty() && cursor.rest().substr(word.size()).starts_with('[')) {
      cursor.skip(word.size() + 1);
      const int64_t first = cursor.integer_between(0, file.size - 1);
      const int64_t last =
          cursor.accept(":") ? cursor.integer_between(first, std::min<int64_t>(first + 32, file.size) - 1) : first;
      cursor.expect("]");
      return registers(file.kind, file.base + static_cast<unsigned>(first), static_cast<unsigned>(last - first + 1));
    }
    const bool has_half = file.kind == OperandKind::Vgpr && (digits.ends_with(".l") || digits.ends_with(".h"));
    if (has_half) digits.remove_suffix(2);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) continue;
    is_high = has_half && word.ends_with('h');
    const int64_t number = Cursor(digits).integer();
    if (number < 0 || number >= file.size) throw InputError(formatted("{} has no register {}", target.name, word));
    cursor.word();
    return registers(file.kind, file.base + static_cast<unsigned>(number), 1);
  }
  return std::nullopt;
}

class Parser {
 public:
  Parser(std::string_view text, const Target& target, bool is_half)
      : cursor_(text), target_(target), is_half_(is_half) {}

  ParsedInstruction run() {
    parse_mnemonic();
    if (row().has(kMixedPrecision)) result_.op_sel_hi = 0;
    parse_operands();
    while (!cursor_.at_end()) parse_modifier();
    for (unsigned slot = 0; slot < numbers_.size(); ++slot)
      if (numbers_[slot]) result_.src[slot] = to_operand(*numbers_[slot], source_type(result_, slot, target_));
    if (result_.extension == Extension::Dpp16 && !has_dpp_control_)
      throw InputError("a DPP instruction needs a control, such as row_shr:1");
    if (row().format == Format::MUBUF && row().has(kAtomic) && (result_.cache & kGlc) != 0)
      result_.dst[0] = registers(result_.src[1].kind, result_.src[1].index, dwords_of(row().dst[0], target_));
    if (row().is_vmem() && row().has(kAtomic) && !result_.dst[0].is_none() && (result_.cache & kGlc) == 0)
      throw InputError(formatted("an atomic with a destination needs '{}'",
                                 has_hints() ? "th:TH_ATOMIC_RETURN" : cache_bit_names(row(), target_)[0].name));
    return {result_, symbolic_};
  }

 private:
  const OpInfo& row() const { return info(result_.op); }
  bool has_hints() const { return target_.family->cache_policy == CachePolicy::HintAndScope; }

  void parse_mnemonic() {
    const std::string_view written = cursor_.word();
    std::string name(written);
    if (is_half_ != written.starts_with(kDualPrefix))
      throw InputError("a VOPD pair is two v_dual_* operations joined by '::'");
    if (is_half_) name = "v_" + name.substr(kDualPrefix.size());
    for (const Suffix& suffix : kSuffixes) {
      if (!name.ends_with(suffix.text)) continue;
      const std::optional<Op> op =
          find_op_by_any_name(std::string_view(name).substr(0, name.size() - suffix.text.size()), target_);
      if (!op || (!suffix.text.empty() && !info(*op).is_valu())) continue;
      result_ = {.op = *op, .encoding = suffix.encoding, .extension = suffix.extension};
      if (suffix.extension == Extension::Sdwa) result_.sdwa.unused = SdwaUnused::Preserve;
      return;
    }
    throw InputError(formatted("unknown instruction '{}'", written));
  }

  void parse_operands() {
    const auto commas = static_cast<size_t>(std::count(cursor_.rest().begin(), cursor_.rest().end(), ','));
    const bool has_result = commas + 1 >= operand_order(result_.op, /*has_result=*/true, target_).size();
    bool is_first = true;
    for (const Slot slot : operand_order(result_.op, has_result, target_)) {
      if (slot == Slot::Src2 && row().src[2] == Type::Mask && is_half_) {
        result_.src[2] = vcc(target_);
        continue;
      }
      if (!std::exchange(is_first, false)) cursor_.expect(",");
      if (slot == Slot::Dst0)
        result_.dst[0] = expect_register(row().dst[0], kOpSelDestination);
      else if (slot == Slot::Dst1)
        result_.dst[1] = expect_register(row().dst[1], 0);
      else if (slot == Slot::Immediate)
        parse_immediate_operand();
      else if (slot == Slot::ScalarOffset)
        parse_scalar_offset();
      else
        parse_modified_source(static_cast<unsigned>(slot));
    }
  }

  std::optional<Operand> accept_register(Type type, unsigned op_sel_bit) {
    bool is_high = false;
    std::optional<Operand> operand = parse_register(cursor_, target_, is_high);
    if (is_high) result_.op_sel |= op_sel_bit;
    // null and the read-only values are as wide as they need to be.
    if (operand && operand->is_sgpr() && (operand->index == kNull || operand->index >= kScalarRegisterCount))
      operand->count = static_cast<uint8_t>(dwords_of(type, target_));
    return operand;
  }

  Operand expect_register(Type type, unsigned op_sel_bit) {
    const std::optional<Operand> operand = accept_register(type, op_sel_bit);
    if (!operand) cursor_.fail_expecting("a register");
    return *operand;
  }

  bool is_at_number() {
    const std::string_view text = cursor_.rest().substr(cursor_.peek() == '-' ? 1 : 0);
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  }

  void take_symbolic() {
    if (!symbolic_.empty() || is_half_) cursor_.fail_expecting("a register or a number");
    symbolic_ = cursor_.until_comma();
  }

  void parse_immediate_operand() {
    if (row().has(kBranch) && !is_at_number()) return take_symbolic();
    result_.immediate = parse_immediate(cursor_, immediate_syntax(result_.op), target_);
  }

  int32_t parse_offset() {
    return static_cast<int32_t>(
        cursor_.integer_between(std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max()));
  }

  void parse_scalar_offset() {
    if (is_at_number())
      result_.offset = parse_offset();
    else if (!cursor_.accept_word("null"))
      result_.src[1] = expect_register(Type::B32, 0);
  }

  void parse_modified_source(unsigned slot) {
    const auto bit = static_cast<uint8_t>(1U << slot);
    unsigned brackets = 0;
    const auto accept_call = [&](std::string_view opening, uint8_t& mask) {
      if (!cursor_.accept(opening)) return;
      mask |= bit;
      ++brackets;
    };
    if (!is_at_number() && cursor_.accept("-")) result_.neg |= bit;
    accept_call("neg(", result_.neg);
    accept_call("abs(", result_.abs);
    accept_call("sext(", result_.sdwa.sign_extend);
    if (result_.sdwa.sign_extend != 0 && result_.extension != Extension::Sdwa)
      throw InputError("only an _sdwa instruction takes sext");
    const bool has_bars = cursor_.accept("|");
    if (has_bars) result_.abs |= bit;
    parse_source(slot);
    if (has_bars) cursor_.expect("|");
    while (brackets-- > 0) cursor_.expect(")");
  }

  void parse_source(unsigned slot) {
    if (row().is_vmem() && cursor_.accept_word("off")) return;
    if (const std::optional<Operand> operand = accept_register(row().src[slot], 1U << slot)) {
      result_.src[slot] = *operand;
      return;
    }
    Number number{.real = std::nullopt, .is_forced_literal = cursor_.accept("lit(")};
    if (!is_at_number() && !number.is_forced_literal) {
      result_.src[slot] = literal(0);
      return take_symbolic();
    }
    number.real = cursor_.accept_float();
    if (!number.real) number.integer = cursor_.integer();
    if (number.is_forced_literal) cursor_.expect(")");
    numbers_[slot] = number;
  }

  bool accept_key(std::string_view name) {
    if (!cursor_.accept_word(name)) return false;
    cursor_.expect(":");
    return true;
  }

  uint8_t small_number(unsigned largest) { return static_cast<uint8_t>(cursor_.integer_between(0, largest)); }

  // [a,b,...] of `least` to `most` numbers, packed from the low bits up.
  unsigned parse_list(unsigned width, unsigned least, unsigned most) {
    cursor_.expect("[");
    unsigned bits = 0;
    for (unsigned index = 0; index < most && (index < least || cursor_.peek() != ']'); ++index) {
      if (index != 0) cursor_.expect(",");
      bits |= unsigned{small_number((1U << width) - 1)} << (index * width);
    }
    cursor_.expect("]");
    return bits;
  }

  void parse_modifier() {
    const bool is_known = row().is_valu() ? accept_valu_modifier() || accept_packed_modifier() ||
                                                accept_dpp_modifier() || accept_sdwa_modifier()
                                          : !row().is_salu() && accept_memory_modifier();
    if (!is_known) cursor_.fail_expecting("one of this instruction's modifiers, or the end of the line,");
  }

  unsigned parse_temporal_hint() {
    for (const NamedValue& hint : bypassing_hint_names(row()))
      if (cursor_.accept_word(hint.name)) return hint.value;
    return parse_named(cursor_, temporal_hint_names(row()), "one of this instruction's temporal hints");
  }

  bool accept_memory_modifier() {
    for (const NamedValue& bit : cache_bit_names(row(), target_)) {
      if (!cursor_.accept_word(bit.name)) continue;
      result_.cache |= bit.value;
      return true;
    }
    const bool is_buffer = row().format == Format::MUBUF;
    const bool has_two = row().has(kTwoAddresses);
    if (is_buffer && cursor_.accept_word("offen"))
      result_.offen = true;
    else if (is_buffer && cursor_.accept_word("idxen"))
      result_.idxen = true;
    else if (has_hints() && accept_key("th"))
      result_.cache |= parse_temporal_hint();
    else if (has_hints() && accept_key("scope"))
      result_.cache |=
          scope_bits(static_cast<CacheScope>(parse_named(cursor_, scope_names(), "a scope such as SCOPE_DEV")));
    else if (has_two && accept_key("offset1"))
      result_.offset1 = small_number(0xff);
    else if (accept_key(has_two ? "offset0" : "offset"))
      result_.offset = cursor_.accept_word("swizzle") ? parse_swizzle(cursor_) : parse_offset();
    else
      return false;
    return true;
  }

  void parse_op_sel() {
    const bool is_per_source = row().format == Format::VOP3P || row().has(kCrossLane);
    const unsigned sources = row().has(kReadsDestination) ? 3 : source_count(row());
    const unsigned bits = parse_list(1, 1, 4);
    result_.op_sel |=
        is_per_source ? bits
                      : (bits & ((1U << source_count(row())) - 1)) | (bits >> sources != 0 ? kOpSelDestination : 0U);
  }

  bool accept_valu_modifier() {
    if (cursor_.accept_word("clamp"))
      result_.clamp = true;
    else if (cursor_.accept("mul:2"))
      result_.omod = OutputModifier::Times2;
    else if (cursor_.accept("mul:4"))
      result_.omod = OutputModifier::Times4;
    else if (cursor_.accept("div:2"))
      result_.omod = OutputModifier::Half;
    else if (row().has(kTruthTable) && accept_key("bitop3"))
      result_.immediate = small_number(UINT8_MAX);
    else if (accept_key("op_sel"))
      parse_op_sel();
    else
      return false;
    return true;
  }

  bool accept_packed_modifier() {
    if (row().format != Format::VOP3P) return false;
    const auto per_source = [&] { return static_cast<uint8_t>(parse_list(1, 1, 3)); };
    if (accept_key("op_sel_hi"))
      result_.op_sel_hi = per_source() | (row().src[2] == Type::None ? 4 : 0);
    else if (accept_key("neg_lo"))
      result_.neg = per_source();
    else if (accept_key("neg_hi"))
      result_.neg_hi = per_source();
    else if (is_mfma(row()) && accept_key("cbsz"))
      result_.matrix.cbsz = small_number(7);
    else if (is_mfma(row()) && accept_key("abid"))
      result_.matrix.abid = small_number(15);
    else if (is_mfma(row()) && accept_key("blgp"))
      result_.matrix.blgp = small_number(7);
    else
      return false;
    return true;
  }

  std::optional<unsigned> accept_dpp16_control() {
    if (accept_key("quad_perm")) return parse_list(2, 4, 4);
    for (const NamedValue& range : dpp_range_names(target_))
      if (accept_key(range.name)) return range.value + small_number(15);
    for (const NamedValue& fixed : dpp_fixed_names())
      if (cursor_.accept(fixed.name)) return fixed.value;
    return std::nullopt;
  }

  bool accept_dpp_modifier() {
    if (result_.extension == Extension::Sdwa) return false;
    Dpp& dpp = result_.dpp;
    const bool is_dpp8 = accept_key("dpp8");
    if (const std::optional<unsigned> control = is_dpp8 ? parse_list(3, 8, 8) : accept_dpp16_control()) {
      result_.extension = is_dpp8 ? Extension::Dpp8 : Extension::Dpp16;
      dpp.control = *control;
      has_dpp_control_ = true;
      return true;
    }
    const bool is_dpp16 = result_.extension == Extension::Dpp16;
    if (has_dpp_control_ && accept_key("fi"))
      dpp.fetch_inactive = small_number(1) != 0;
    else if (is_dpp16 && accept_key("row_mask"))
      dpp.row_mask = small_number(15);
    else if (is_dpp16 && accept_key("bank_mask"))
      dpp.bank_mask = small_number(15);
    // Older assemblers spelled the set bit bound_ctrl:0, so before GFX11 both values set it, as in LLVM.
    else if (is_dpp16 && accept_key("bound_ctrl"))
      dpp.bound_control = small_number(1) == 1 || target_.family->generation < Generation::Gfx11;
    else
      return false;
    return true;
  }

  bool accept_sdwa_modifier() {
    if (result_.extension != Extension::Sdwa) return false;
    Sdwa& sdwa = result_.sdwa;
    const auto selection = [&] {
      return static_cast<SdwaSelect>(parse_named(cursor_, sdwa_select_names(), "BYTE_n, WORD_n or DWORD"));
    };
    if (accept_key("dst_sel"))
      sdwa.dst = selection();
    else if (accept_key("src0_sel"))
      sdwa.src[0] = selection();
    else if (accept_key("src1_sel"))
      sdwa.src[1] = selection();
    else if (accept_key("dst_unused"))
      sdwa.unused = static_cast<SdwaUnused>(
          parse_named(cursor_, sdwa_unused_names(), "UNUSED_PAD, UNUSED_SEXT or UNUSED_PRESERVE"));
    else
      return false;
    return true;
  }

  Cursor cursor_;
  const Target& target_;
  bool is_half_;
  Instruction result_;
  std::array<std::optional<Number>, 4> numbers_;
  std::string_view symbolic_;
  bool has_dpp_control_ = false;
};

}  // namespace

ParsedInstruction parse_instruction(std::string_view text, const Target& target) {
  const size_t joint = text.find("::");
  ParsedInstruction result = Parser(text.substr(0, joint), target, joint != std::string_view::npos).run();
  if (joint == std::string_view::npos) return result;
  const Instruction second = Parser(text.substr(joint + 2), target, /*is_half=*/true).run().instruction;
  result.instruction.dual = {second.op, second.dst[0], {second.src[0], second.src[1], second.src[2]}};
  Instruction plain = second_half(result.instruction);
  plain.encoding = second.encoding;
  if (plain != second) throw InputError("the halves of a VOPD pair take no modifiers");
  return result;
}

}  // namespace wavecc::encode
