// Lets an instruction pick a byte or a half out of a register itself: by SDWA up to GFX10, and from GFX11 on by naming
// the high half of a 16-bit source.
#include <optional>
#include <unordered_map>
#include <vector>

#include "isa/legality.h"
#include "machine/dependences.h"
#include "machine/passes.h"

namespace wavecc::machine {
namespace {

using isa::Op;
using isa::SdwaSelect;

struct Part {
  Operand whole;
  SdwaSelect select;
  bool is_signed;
};

std::optional<Part> part_at(Operand whole, uint32_t offset, uint32_t width, bool is_signed) {
  if (!whole.is_vector() || (width != 8 && width != 16) || offset % width != 0 || offset >= 32) return std::nullopt;
  const SdwaSelect first = width == 8 ? SdwaSelect::Byte0 : SdwaSelect::Word0;
  return Part{whole, static_cast<SdwaSelect>(static_cast<uint32_t>(first) + offset / width), is_signed};
}

std::optional<Part> part_taken_by(const Instruction& instruction) {
  if (instruction.kind != Kind::Machine || instruction.flags != 0) return std::nullopt;
  const auto& src = instruction.src;
  switch (instruction.op) {
    case Op::v_lshrrev_b32:
    case Op::v_ashrrev_i32:
      if (!src[0].is_constant()) return std::nullopt;
      return part_at(src[1], src[0].value, 32 - src[0].value, instruction.op == Op::v_ashrrev_i32);
    case Op::v_bfe_u32:
    case Op::v_bfe_i32:
      if (!src[1].is_constant() || !src[2].is_constant()) return std::nullopt;
      return part_at(src[0], src[1].value, src[2].value, instruction.op == Op::v_bfe_i32);
    case Op::v_and_b32:
      if (!src[0].is_constant(UINT8_MAX) && !src[0].is_constant(UINT16_MAX)) return std::nullopt;
      return part_at(src[1], 0, src[0].value == UINT8_MAX ? 8 : 16, /*is_signed=*/false);
    default:
      return std::nullopt;
  }
}

bool is_half_word(isa::Type type) { return type == isa::Type::F16 || type == isa::Type::I16 || type == isa::Type::B16; }

// The rules for operands do not depend on which registers they get.
bool is_encodable(const Instruction& instruction, const isa::Target& target) {
  isa::Instruction trial = {
      .op = instruction.op, .neg = instruction.neg, .abs = instruction.abs, .op_sel = instruction.op_sel};
  trial.dst[0] = isa::vgpr(0);
  for (unsigned slot = 0; slot + 1 < instruction.src.size(); ++slot) {
    const Operand source = instruction.src[slot];
    if (source.is_none()) continue;
    if (source.count != 1 || (!source.is_temp() && !source.is_constant())) return false;
    trial.src[slot] = source.is_vector()   ? isa::vgpr(slot)
                      : source.is_scalar() ? isa::sgpr(slot)
                                           : isa::constant(source.value);
  }
  if (instruction.has(kSdwa)) {
    trial.extension = isa::Extension::Sdwa;
    trial.sdwa = unpack_sdwa(instruction.immediate);
  }
  return isa::is_legal(trial, target);
}

// The user as it would be, if it can take the part itself.
std::optional<Instruction> with_part(Instruction user, unsigned slot, const Part& part, const isa::Target& target) {
  if (user.kind != Kind::Machine || (user.flags & ~kSdwa) != 0 || !user.dst[0].is_vector() || user.dst[0].count != 1 ||
      !user.dst[1].is_none())
    return std::nullopt;
  const isa::OpInfo& row = isa::info(user.op);
  if (!row.is_valu() || row.format == isa::Format::VOP3P || row.has(isa::kReadsDestination)) return std::nullopt;
  const bool reads_half = is_half_word(row.src[slot]);
  user.src[slot] = part.whole;
  if (target.family->sdwa == isa::SdwaForms::None) {
    if (!reads_half || part.select != SdwaSelect::Word1 || (user.op_sel >> slot & 1) != 0) return std::nullopt;
    user.op_sel |= 1U << slot;
  } else {
    if (!user.src[2].is_none() || user.op_sel != 0 || isa::format_on(user.op, target) > isa::Format::VOP2)
      return std::nullopt;
    isa::Sdwa sdwa = user.has(kSdwa) ? unpack_sdwa(user.immediate) : isa::Sdwa{};
    sdwa.src[slot] = part.select;
    if (part.is_signed && !(reads_half && part.select >= SdwaSelect::Word0)) sdwa.sign_extend |= 1U << slot;
    user.flags = kSdwa;
    user.immediate = pack_sdwa(sdwa);
  }
  return is_encodable(user, target) ? std::optional(user) : std::nullopt;
}

class PartFolder {
 public:
  PartFolder(Function& function, const isa::Target& target) : function_(function), target_(target) {}

  // A part that some user needs in a register is left to all of them, or the whole would live on beside it.
  bool fold_in(Block& block) {
    parts_.clear();
    for (const Instruction& instruction : block.instructions)
      if (const std::optional<Part> part = part_taken_by(instruction)) parts_.emplace(instruction.dst[0].value, *part);
    if (parts_.empty()) return false;
    if (other_uses_.empty()) other_uses_ = count_uses(function_);
    for_each_folding(block, [&](TempId part, Instruction&, const Instruction&) { --other_uses_[part]; });
    bool has_folded = false;
    for_each_folding(block, [&](TempId part, Instruction& user, const Instruction& folded) {
      if (other_uses_[part] != 0) return;
      user = folded;
      has_folded = true;
    });
    return has_folded;
  }

 private:
  template <typename Visit>
  void for_each_folding(Block& block, Visit visit) const {
    for (Instruction& user : block.instructions) {
      for (unsigned slot = 0; slot + 1 < user.src.size(); ++slot) {
        const auto part = user.src[slot].temp_count() == 1 ? parts_.find(user.src[slot].value) : parts_.end();
        if (part == parts_.end()) continue;
        if (const auto folded = with_part(user, slot, part->second, target_)) visit(part->first, user, *folded);
      }
    }
  }

  Function& function_;
  const isa::Target& target_;
  std::unordered_map<TempId, Part> parts_;  // of the block
  std::vector<int> other_uses_;             // by temporary: those that cannot be folded
};

}  // namespace

void fold_parts(Function& function, const isa::Target& target) {
  PartFolder folder(function, target);
  bool has_folded = false;
  for (Block& block : function.blocks) has_folded |= folder.fold_in(block);
  if (has_folded) remove_dead_code(function);
}

}  // namespace wavecc::machine
