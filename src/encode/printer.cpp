// Prints any instruction, legal or not, so that a broken one can be shown in an error.
#include "encode/printer.h"

#include <bit>

#include "encode/syntax.h"
#include "isa/constants.h"
#include "isa/immediates.h"
#include "isa/legality.h"
#include "support/format.h"

namespace wavecc::encode {
namespace {

using namespace isa;

void append_range(std::string& out, std::string_view prefix, unsigned first, unsigned count) {
  if (count == 1) return append_formatted(out, "{}{}", prefix, first);
  append_formatted(out, "{}[{}:{}]", prefix, first, first + count - 1);
}

void append_registers(std::string& out, const Operand& operand, const Target& target) {
  const unsigned index = operand.index;
  if (operand.is_vector()) return append_range(out, operand.is_vgpr() ? "v" : "a", index, operand.count);
  if (const std::string_view pair = name_of(register_pair_names(target), index & ~1U); !pair.empty()) {
    out += pair;
    if (operand.count == 1) out += index % 2 == 0 ? "_lo" : "_hi";
  } else if (const std::string_view name = name_of(single_register_names(), index); !name.empty()) {
    out += name;
  } else if (index >= kFirstTrapTemporary && index < kM0) {
    append_range(out, "ttmp", index - kFirstTrapTemporary, operand.count);
  } else {
    append_range(out, "s", index, operand.count);
  }
}

void append_constant(std::string& out, const Operand& operand, Type type, bool is_always_literal) {
  constexpr unsigned kFirstFloatCode = 240;
  const std::optional<unsigned> code = inline_constant_code(operand.bits(), type);
  if (code && operand.kind == OperandKind::Constant && !is_always_literal) {
    if (*code < kFirstFloatCode)
      return append_formatted(out, "{}", static_cast<int32_t>(*inline_constant_bits(*code, Type::I32)));
    const unsigned index = *code - kFirstFloatCode;
    if (index < kInlineFloatNames.size()) return append_formatted(out, "{}", kInlineFloatNames[index]);
    out += is_64_bit(type) ? "0.15915494309189532" : "0.15915494";
    return;
  }
  const std::optional<uint32_t> dword = literal_dword(operand.bits(), type);
  if (!dword) return append_formatted(out, "{:#x}", operand.bits());
  if (!is_always_literal && is_inline_constant(*dword, type)) return append_formatted(out, "lit({:#x})", *dword);
  append_formatted(out, "{:#x}", *dword);
}

class Printer {
 public:
  Printer(std::string& out, const Instruction& instruction, const Target& target, std::string_view symbolic)
      : out_(out), instruction_(instruction), row_(info(instruction.op)), target_(target), symbolic_(symbolic) {}

  void print_single() {
    out_ += mnemonic(instruction_.op, target_);
    if (row_.is_valu()) print_suffix();
    print_operands(/*shows_mask=*/true);
    if (row_.is_valu()) {
      print_valu_modifiers();
    } else if (!row_.is_salu()) {
      print_memory_modifiers();
    }
  }

  void print_half() {
    out_ += kDualPrefix;
    out_ += mnemonic(instruction_.op, target_).substr(2);
    print_operands(/*shows_mask=*/false);
  }

 private:
  void print_suffix() {
    const bool is_long = uses_e64(instruction_, target_);
    if (instruction_.extension == Extension::Sdwa) {
      out_ += "_sdwa";
    } else if (instruction_.extension != Extension::None) {
      out_ += is_long ? "_e64_dpp" : "_dpp";
    } else if (format_on(instruction_.op, target_) <= Format::VOPC && !row_.has(kShortOnly) &&
               (is_long || instruction_.op != Op::v_nop)) {
      out_ += is_long ? "_e64" : "_e32";
    }
  }

  void print_operands(bool shows_mask) {
    const char* separator = " ";
    for (const Slot slot : operand_order(instruction_.op, !instruction_.dst[0].is_none(), target_)) {
      if (slot == Slot::Src2 && row_.src[2] == Type::Mask && !shows_mask) continue;
      out_ += separator;
      separator = ", ";
      if (slot == Slot::Dst0)
        print_register(instruction_.dst[0], row_.dst[0], kOpSelDestination);
      else if (slot == Slot::Dst1)
        print_register(instruction_.dst[1], row_.dst[1], 0);
      else if (slot == Slot::Immediate)
        print_immediate();
      else if (slot == Slot::ScalarOffset)
        print_scalar_offset();
      else
        print_modified_source(static_cast<unsigned>(slot));
    }
  }

  // On GFX12, LLVM's assembler takes the names of halves only with +real-true16, so they are used only where needed.
  bool names_halves() const {
    const bool needs_them =
        instruction_.op_sel != 0 || instruction_.op == Op::v_mov_b16 || instruction_.op == Op::v_swap_b16;
    return target_.family->halves == Halves::AsRegisters && (target_.family->names_low_halves || needs_them);
  }

  void print_register(const Operand& operand, Type type, unsigned op_sel_bit) {
    if (!operand.is_register()) {
      out_ += "off";
      return;
    }
    append_registers(out_, operand, target_);
    if (names_halves() && operand.is_vgpr() && is_16_bit(type) && row_.format != Format::VOP3P)
      out_ += (instruction_.op_sel & op_sel_bit) != 0 ? ".h" : ".l";
  }

  void print_source(unsigned slot) {
    const Operand& operand = instruction_.src[slot];
    if (!operand.is_constant()) return print_register(operand, row_.src[slot], 1U << slot);
    if (operand.kind == OperandKind::Literal && !symbolic_.empty()) {
      out_ += symbolic_;
      return;
    }
    // LLVM refuses modifiers on an f64 that is written as its high half.
    const bool is_modified = ((instruction_.neg | instruction_.abs) >> slot & 1) != 0;
    if (row_.src[slot] == Type::F64 && is_modified && !is_inline_constant(operand.bits(), Type::F64))
      return append_formatted(out_, "{:.17e}", std::bit_cast<double>(operand.bits()));
    const bool is_always_literal = (slot == 1 && row_.has(kLiteralSrc1)) || (slot == 2 && row_.has(kLiteralSrc2)) ||
                                   instruction_.op == Op::s_setreg_imm32_b32;
    append_constant(out_, operand, source_type(instruction_, slot, target_), is_always_literal);
  }

  void print_modified_source(unsigned slot) {
    const bool is_packed = row_.format == Format::VOP3P && !row_.has(kMixedPrecision);
    const bool is_negated = !is_packed && (instruction_.neg >> slot & 1) != 0;
    const bool is_absolute = (instruction_.abs >> slot & 1) != 0;
    const bool is_extended =
        instruction_.extension == Extension::Sdwa && (instruction_.sdwa.sign_extend >> slot & 1) != 0;
    // "-1.0" would be another constant, not a modifier.
    const bool spells_negation = is_negated && !is_absolute && instruction_.src[slot].is_constant();
    if (is_negated) out_ += spells_negation ? "neg(" : "-";
    if (is_extended) out_ += "sext(";
    if (is_absolute) out_ += '|';
    print_source(slot);
    if (is_absolute) out_ += '|';
    if (is_extended) out_ += ')';
    if (spells_negation) out_ += ')';
  }

  void print_scalar_offset() {
    if (instruction_.src[1].is_none()) return append_formatted(out_, "{:#x}", instruction_.offset);
    print_source(1);
    if (instruction_.offset != 0) append_formatted(out_, " offset:{:#x}", instruction_.offset);
  }

  void print_immediate() {
    if (row_.has(kBranch) && !symbolic_.empty()) {
      out_ += symbolic_;
      return;
    }
    const size_t before = out_.size();
    switch (immediate_syntax(instruction_.op)) {
      case ImmediateSyntax::Decimal:
        return append_formatted(out_, "{}", instruction_.immediate);
      case ImmediateSyntax::Signed:
        return append_formatted(out_, "{}", static_cast<int16_t>(instruction_.immediate));
      case ImmediateSyntax::WaitCounts:
        print_wait_counts();
        break;
      case ImmediateSyntax::Delay:
        print_delay();
        break;
      case ImmediateSyntax::HardwareRegister:
        print_hardware_register();
        break;
      case ImmediateSyntax::Message:
        print_message();
        break;
      default:
        break;
    }
    // Whatever has no better spelling.
    if (out_.size() == before) append_formatted(out_, "{:#x}", instruction_.immediate);
  }

  void print_wait_counts() {
    const WaitCounts counts = unpack_wait_counts(instruction_.immediate, target_);
    if (pack_wait_counts(counts, target_) != instruction_.immediate) return;
    const NamedValue counters[] = {{"vmcnt", counts.vm}, {"expcnt", counts.exp}, {"lgkmcnt", counts.lgkm}};
    const char* separator = "";
    for (const NamedValue& counter : counters) {
      if (counter.value == WaitCounts::kNoWait) continue;
      append_formatted(out_, "{}{}({})", separator, counter.name, counter.value);
      separator = " ";
    }
  }

  void print_delay() {
    const unsigned bits = instruction_.immediate;
    const std::string_view first = name_of(delay_names(), bits & 15);
    const std::string_view skip = name_of(delay_skip_names(), bits >> 4 & 7);
    const std::string_view second = name_of(delay_names(), bits >> 7);
    if (first.empty() || skip.empty() || second.empty()) return;
    append_formatted(out_, "instid0({})", first);
    if ((bits >> 4 & 7) != 0) append_formatted(out_, " | instskip({})", skip);
    if (bits >> 7 != 0) append_formatted(out_, " | instid1({})", second);
  }

  void print_hardware_register() {
    const HardwareRegisterField field = unpack_hardware_register(instruction_.immediate);
    const std::string_view name = name_of(hardware_register_names(target_), field.id);
    append_formatted(out_, "hwreg({}", name.empty() ? formatted("{}", field.id) : std::string(name));
    if (field.offset != 0 || field.size != 32) append_formatted(out_, ", {}, {}", field.offset, field.size);
    out_ += ')';
  }

  void print_message() {
    const std::string_view name = name_of(message_names(target_), instruction_.immediate);
    if (!name.empty()) append_formatted(out_, "sendmsg({})", name);
  }

  void print_list(std::string_view name, unsigned bits, unsigned count, unsigned width = 1) {
    append_formatted(out_, " {}:", name);
    for (unsigned index = 0; index < count; ++index)
      append_formatted(out_, "{}{}", index == 0 ? '[' : ',', bits >> (index * width) & ((1U << width) - 1));
    out_ += ']';
  }

  void print_nonzero(std::string_view name, int value) {
    if (value != 0) append_formatted(out_, " {}:{}", name, value);
  }

  void print_packed_modifiers() {
    const unsigned count = source_count(row_);
    const unsigned all = (1U << count) - 1;
    const bool is_mixed = row_.has(kMixedPrecision);
    if (instruction_.op_sel != 0) print_list("op_sel", instruction_.op_sel, count);
    if ((instruction_.op_sel_hi & all) != (is_mixed ? 0 : all)) print_list("op_sel_hi", instruction_.op_sel_hi, count);
    if (instruction_.neg != 0 && !is_mixed) print_list("neg_lo", instruction_.neg, count);
    if (instruction_.neg_hi != 0) print_list("neg_hi", instruction_.neg_hi, count);
    print_nonzero("cbsz", instruction_.matrix.cbsz);
    print_nonzero("abid", instruction_.matrix.abid);
    print_nonzero("blgp", instruction_.matrix.blgp);
  }

  void print_op_sel() {
    if (instruction_.op_sel == 0 || !uses_e64(instruction_, target_)) return;
    if (row_.has(kCrossLane)) return print_list("op_sel", instruction_.op_sel, 2);
    if (row_.has(kReadsDestination) || instruction_.op == Op::v_cndmask_b16)
      return;  // the registers' suffixes say it all
    const unsigned sources = source_count(row_);
    unsigned bits = instruction_.op_sel & ~unsigned{kOpSelDestination};
    if ((instruction_.op_sel & kOpSelDestination) != 0) bits |= 1U << sources;
    print_list("op_sel", bits, sources + (row_.format == Format::VOPC ? 0 : 1));
  }

  void print_valu_modifiers() {
    static constexpr std::string_view kOutputModifiers[] = {"", " mul:2", " mul:4", " div:2"};
    if (row_.has(kTruthTable) && instruction_.immediate != 0)
      append_formatted(out_, " bitop3:{:#x}", instruction_.immediate);
    if (row_.format == Format::VOP3P)
      print_packed_modifiers();
    else
      print_op_sel();
    if (instruction_.clamp) out_ += " clamp";
    out_ += kOutputModifiers[static_cast<unsigned>(instruction_.omod)];
    if (instruction_.extension == Extension::Sdwa) return print_sdwa();
    if (instruction_.extension == Extension::Dpp8) print_list("dpp8", instruction_.dpp.control, 8, 3);
    if (instruction_.extension == Extension::Dpp16) print_dpp16();
    if (instruction_.extension != Extension::None && instruction_.dpp.fetch_inactive) out_ += " fi:1";
  }

  void print_dpp16() {
    const Dpp& dpp = instruction_.dpp;
    const std::string_view range = name_of(dpp_range_names(target_), dpp.control & ~15U);
    if (dpp.control < kDppRowShl)
      print_list("quad_perm", dpp.control, 4, 2);
    else if (!range.empty())
      append_formatted(out_, " {}:{}", range, dpp.control & 15);
    else
      append_formatted(out_, " {}", name_of(dpp_fixed_names(), dpp.control));
    append_formatted(out_, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask);
    if (dpp.bound_control) out_ += " bound_ctrl:1";
  }

  void print_sdwa() {
    const Sdwa& sdwa = instruction_.sdwa;
    const auto select = [](SdwaSelect value) { return name_of(sdwa_select_names(), static_cast<unsigned>(value)); };
    if (row_.format != Format::VOPC)
      append_formatted(out_, " dst_sel:{} dst_unused:{}", select(sdwa.dst),
                       name_of(sdwa_unused_names(), static_cast<unsigned>(sdwa.unused)));
    append_formatted(out_, " src0_sel:{}", select(sdwa.src[0]));
    if (row_.src[1] != Type::None) append_formatted(out_, " src1_sel:{}", select(sdwa.src[1]));
  }

  void print_memory_modifiers() {
    if (instruction_.idxen) out_ += " idxen";
    if (instruction_.offen) out_ += " offen";
    if (!row_.is_smem()) print_nonzero(row_.has(kTwoAddresses) ? "offset0" : "offset", instruction_.offset);
    print_nonzero("offset1", instruction_.offset1);
    unsigned cache = instruction_.cache;
    if (row_.is_vmem() && row_.has(kAtomic) && !instruction_.dst[0].is_none()) cache |= kGlc;
    for (const NamedValue& bit : cache_bit_names(row_, target_))
      if ((cache & bit.value) != 0) append_formatted(out_, " {}", bit.name);
    if (target_.family->cache_policy == CachePolicy::HintAndScope) print_hint_and_scope(cache & kTemporalHint);
  }

  void print_hint_and_scope(unsigned hint) {
    const CacheScope scope = scope_in(instruction_.cache);
    std::string_view name = scope == CacheScope::System ? name_of(bypassing_hint_names(row_), hint) : "";
    if (name.empty()) name = name_of(temporal_hint_names(row_), hint);
    if (hint != 0) append_formatted(out_, " th:{}", name.empty() ? formatted("{}", hint) : std::string(name));
    if (scope != CacheScope::Unit)
      append_formatted(out_, " scope:{}", name_of(scope_names(), static_cast<unsigned>(scope)));
  }

  std::string& out_;
  const Instruction& instruction_;
  const OpInfo& row_;
  const Target& target_;
  std::string_view symbolic_;
};

}  // namespace

void append_instruction(std::string& out, const Instruction& instruction, const Target& target,
                        std::string_view symbolic) {
  if (!instruction.is_dual()) return Printer(out, instruction, target, symbolic).print_single();
  const Instruction second = second_half(instruction);
  Printer(out, instruction, target, {}).print_half();
  out += " :: ";
  Printer(out, second, target, {}).print_half();
}

std::string to_text(const Instruction& instruction, const Target& target) {
  std::string text;
  append_instruction(text, instruction, target);
  return text;
}

std::string to_text(const Operand& operand, Type type, const Target& target) {
  std::string text;
  if (operand.is_constant()) append_constant(text, operand, type, /*is_always_literal=*/false);
  if (operand.is_register()) append_registers(text, operand, target);
  return text;
}

}  // namespace wavecc::encode
