// Draws operands and modifiers at random, and keeps what the legality check lets through. So a judge that accepts
// every sample also shows that the check is strict enough.
#include "tests/common/sample_instructions.h"

#include <algorithm>
#include <random>

#include "encode/syntax.h"
#include "isa/constants.h"
#include "isa/immediates.h"
#include "isa/legality.h"

namespace wavecc::testing {
namespace {

using namespace isa;

class Sampler {
 public:
  Sampler(const Target& target, unsigned seed) : target_(target), random_(seed) {}

  Instruction draw(Op op) {
    const OpInfo& row = info(op);
    Instruction result{.op = op};
    if (row.is_salu())
      draw_salu(result, row);
    else if (row.is_valu())
      draw_valu(result, row);
    else
      draw_memory(result, row);
    return result;
  }

  Instruction draw_pair(Op first) {
    Instruction result = draw_plain_valu(first);
    const Op second = find_dual_op(below(19));
    if (second == Op::none) return draw_pair(first);
    const Instruction half = draw_plain_valu(second);
    result.dual = {second, half.dst[0], {half.src[0], half.src[1], half.src[2]}};
    return result;
  }

 private:
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  bool one_in(unsigned chances) { return below(chances) == 0; }
  uint8_t sometimes(unsigned limit) { return static_cast<uint8_t>(one_in(4) ? below(limit) : 0); }

  Operand scalar(Type type) {
    const unsigned dwords = dwords_of(type, target_);
    if (dwords == 0) return {};
    if (dwords <= 2 && one_in(type == Type::Mask ? 2 : 8)) return sgpr(kVcc, dwords);
    return sgpr(below(80) / std::min(dwords, 4U) * std::min(dwords, 4U), dwords);
  }

  Operand vector(unsigned dwords, OperandKind kind = OperandKind::Vgpr) {
    if (dwords == 0) return {};
    const unsigned first = below(one_in(3) ? 257 - dwords : 128);
    return registers(kind, target_.features.aligned_vgpr_tuples && dwords > 1 ? first & ~1U : first, dwords);
  }

  Operand any_literal(Type type) {
    const uint32_t dword = 0x100 + below(is_16_bit(type) ? 0x3000 : type == Type::F64 ? 0x7f000000 : 0xf0000000);
    return constant(literal_bits(dword, type));
  }

  Operand scalar_value(Type type) {
    switch (below(7)) {
      case 0:
        return constant(*inline_constant_bits(128 + below(81), type));
      case 1:
        return type == Type::B16 || type == Type::I16 ? constant(7)
                                                      : constant(*inline_constant_bits(240 + below(9), type));
      case 2:
        return any_literal(type);
      case 3:
        return dwords_of(type, target_) == 1 && one_in(2) ? sgpr(kM0) : sgpr(kExec, dwords_of(type, target_));
      default:
        return scalar(type);
    }
  }

  uint16_t immediate(Op op) {
    switch (encode::immediate_syntax(op)) {
      case encode::ImmediateSyntax::None:
        return 0;
      case encode::ImmediateSyntax::WaitCounts:
        return pack_wait_counts({sometimes(64), static_cast<uint8_t>(below(64)), WaitCounts::kNoWait}, target_);
      case encode::ImmediateSyntax::Delay:
        return pack_delay(below(12), below(6), below(12));
      case encode::ImmediateSyntax::Message:
        return op == Op::s_sendmsg ? 1 : 131;
      case encode::ImmediateSyntax::IndexMode:
        return static_cast<uint16_t>(below(16));
      default:
        return static_cast<uint16_t>(below(op == Op::s_denorm_mode ? 16 : 0x10000));
    }
  }

  void draw_salu(Instruction& result, const OpInfo& row) {
    result.dst[0] = scalar(row.dst[0]);
    for (unsigned slot = 0; slot < 3; ++slot)
      if (row.src[slot] != Type::None) result.src[slot] = scalar_value(row.src[slot]);
    if (row.name.starts_with("s_waitcnt_") && row.format == Format::SOPK) result.src[0] = sgpr(kNull);
    result.immediate = immediate(result.op);
  }

  Instruction draw_plain_valu(Op op) {
    const OpInfo& row = info(op);
    Instruction result{.op = op};
    const bool may_use_agprs = row.name.starts_with("v_accvgpr") || is_mfma(row);
    const auto registers_for = [&](Type type) {
      return vector(dwords_of(type, target_), may_use_agprs && one_in(2) ? OperandKind::Agpr : OperandKind::Vgpr);
    };
    result.dst[0] = row.dst[0] == Type::Mask || row.has(kScalarResult) ? scalar(row.dst[0]) : registers_for(row.dst[0]);
    if (row.has(kWritesExec) && !target_.family->cmpx_writes_mask) result.dst[0] = {};
    result.dst[1] = scalar(row.dst[1]);
    for (unsigned slot = 0; slot < 3; ++slot) {
      const Type type = row.src[slot];
      if (type == Type::None) continue;
      if (type == Type::Mask)
        result.src[slot] = scalar(type);
      else if ((slot == 1 && row.has(kLiteralSrc1)) || (slot == 2 && row.has(kLiteralSrc2)))
        result.src[slot] = any_literal(type);
      else if (dwords_of(type, target_) <= 2 && one_in(row.has(kCrossLane) ? 2 : 3))
        result.src[slot] = scalar_value(type);
      else
        result.src[slot] = registers_for(type);
    }
    return result;
  }

  void draw_valu(Instruction& result, const OpInfo& row) {
    result = draw_plain_valu(result.op);
    // LLVM takes only a 16-bit literal as the amount.
    if (row.name.starts_with("v_align") && result.src[2].is_constant()) result.src[2] = constant(below(100));
    if (is_mfma(row))
      result.matrix = {sometimes(8), sometimes(16), row.src[0] == Type::F64 ? uint8_t{0} : sometimes(8)};
    if (row.has(kTruthTable)) result.immediate = static_cast<uint16_t>(below(256));
    if (row.has(kMixedPrecision) && !result.src[0].is_constant() && !result.src[1].is_constant() &&
        !result.src[2].is_constant())
      result.op_sel_hi = static_cast<uint8_t>(below(8));
    if (row.format <= Format::VOPC && format_on(result.op, target_) != Format::VOP3 && one_in(6))
      result.encoding = Encoding::E64;
    if (one_in(2)) {
      result.neg = sometimes(8);
      result.abs = sometimes(8);
      result.op_sel = static_cast<uint8_t>(one_in(2) ? below(16) : 0);
      result.clamp = one_in(4);
      result.omod = static_cast<OutputModifier>(sometimes(4));
      if (row.format == Format::VOP3P && !row.has(kMixedPrecision)) {
        result.neg_hi = sometimes(8);
        result.op_sel_hi = static_cast<uint8_t>(7 & ~sometimes(1U << encode::source_count(row)));
      }
    }
    if (one_in(3)) draw_extension(result, row);
  }

  void draw_extension(Instruction& result, const OpInfo& row) {
    result.extension = static_cast<Extension>(1 + below(3));
    if (result.extension == Extension::Dpp8) result.dpp = {.control = below(1 << 24), .fetch_inactive = one_in(3)};
    if (result.extension == Extension::Dpp16)
      result.dpp = {one_in(4) ? below(0x100) : 0x100 + below(0x70), static_cast<uint8_t>(below(16)),
                    static_cast<uint8_t>(below(16)), one_in(2), one_in(4)};
    if (result.extension != Extension::Sdwa) return;
    result.encoding = Encoding::Shortest;
    const auto select = [&] { return static_cast<SdwaSelect>(below(7)); };
    result.sdwa = {select(), static_cast<SdwaUnused>(below(3)), {select(), select()}, sometimes(4)};
    if (row.src[1] == Type::None) result.sdwa.src[1] = SdwaSelect::Dword;
  }

  void draw_memory(Instruction& result, const OpInfo& row) {
    const OffsetRange range = offset_range(result.op, target_);
    if (!one_in(3)) result.offset = range.min + static_cast<int32_t>(below(range.max - range.min + 1));
    if (row.has(kTwoAddresses)) result.offset1 = static_cast<uint8_t>(below(256));
    result.cache = sometimes(target_.family->cache_policy == CachePolicy::HintAndScope ? 64 : 16);
    if (row.is_smem()) {
      result.dst[0] = scalar(row.dst[0]);
      result.src = {scalar(row.src[0]), one_in(2) ? scalar(row.src[1]) : Operand{}};
      return;
    }
    if (row.has(kCacheControl)) return;
    // LLVM lacks the AGPR forms of some floating-point atomics.
    const OperandKind file = one_in(5) && !is_float(row.dst[0]) ? OperandKind::Agpr : OperandKind::Vgpr;
    if (row.is_lds() || !row.has(kAtomic) || one_in(2)) result.dst[0] = vector(dwords_of(row.dst[0], target_), file);
    result.src[1] = vector(dwords_of(row.src[1], target_), file);
    if (row.is_lds())
      result.src[2] = vector(dwords_of(row.src[2], target_), file);
    else if (row.format == Format::MUBUF || one_in(2))
      result.src[2] = scalar(row.src[2]);
    if (row.format == Format::MUBUF) {
      result.src[3] = scalar_value(Type::B32);
      result.offen = one_in(2);
      result.idxen = one_in(3);
      if (row.has(kAtomic) && !result.dst[0].is_none()) result.dst[0].index = result.src[1].index;
    }
    if (!one_in(4)) result.src[0] = vector(source_dwords(result, 0, target_));
  }

  const Target& target_;
  std::mt19937 random_;
};

}  // namespace

std::vector<Instruction> sample_instructions(const Target& target, unsigned per_row) {
  constexpr unsigned kTriesPerSample = 200;
  Sampler sampler(target, target.elf_flags);
  std::vector<Instruction> samples;
  const auto collect = [&](unsigned wanted, auto draw) {
    for (unsigned tries = wanted * kTriesPerSample; wanted != 0 && tries != 0; --tries) {
      const Instruction candidate = draw();
      if (!is_legal(candidate, target)) continue;
      samples.push_back(candidate);
      --wanted;
    }
  };
  for (unsigned index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    if (!is_available(op, target)) continue;
    collect(per_row, [&] { return sampler.draw(op); });
    if (target.family->dual_issue && info(op).dual_opcode < 16)
      collect(4 * per_row, [&] { return sampler.draw_pair(op); });
  }
  return samples;
}

std::vector<const Target*> distinct_targets() {
  std::vector<const Target*> targets;
  for (const Target& target : all_targets())
    if (std::ranges::count(targets, target.instruction_set, &Target::instruction_set) == 0) targets.push_back(&target);
  return targets;
}

}  // namespace wavecc::testing
