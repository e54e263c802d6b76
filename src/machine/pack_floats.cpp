// Packed instructions read register pairs. So two operations are packed only if each pair of their operands is one
// value, or already shares a pair, or is two values that are still free to be allocated side by side.
#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "isa/constants.h"
#include "machine/passes.h"

namespace wavecc::machine {
namespace {

using M = isa::Op;

constexpr size_t kFurthestPartner = 24;
constexpr size_t kFurthestTwin = 64;
constexpr size_t kMaxBroughtForward = 16;
constexpr TempId kAlone = UINT32_MAX;

M packed_form(const Instruction& instruction) {
  if (instruction.kind != Kind::Machine || instruction.flags != 0 || instruction.abs != 0) return M::none;
  switch (instruction.op) {
    case M::v_fma_f32:
      return M::v_pk_fma_f32;
    case M::v_mul_f32:
      return M::v_pk_mul_f32;
    case M::v_add_f32:
    case M::v_sub_f32:
      return M::v_pk_add_f32;
    default:
      return M::none;
  }
}

uint8_t negations(const Instruction& instruction) { return instruction.neg ^ (instruction.op == M::v_sub_f32 ? 2 : 0); }

class Packer {
 public:
  explicit Packer(Function& function) : function_(function), facts_(function.temps.size()) {}

  void pack_block(Block& block) {
    for (Instruction& instruction : block.instructions) note_results(instruction);
    gathered_.clear();
    may_start_pairs_ = block.loop_depth > 0;
    std::vector<Instruction> in = std::exchange(block.instructions, {});
    out_ = &block.instructions;
    out_->reserve(in.size());
    for (size_t index = 0; index < in.size(); ++index) {
      if (in[index].kind == Kind::Machine && in[index].op == M::none) continue;
      bool is_packed = try_to_pack(in, index);
      while (!is_packed && try_to_bring_twin_forward(in, index)) is_packed = try_to_pack(in, index);
      if (!is_packed) out_->push_back(in[index]);
      for_each_temp(in[index].dst, [&](TempId temp) { facts_[temp].is_pending = false; });
    }
  }

 private:
  struct Facts {
    TempId partner = kAlone;
    Operand pair;  // holds it, if one instruction defines both halves
    uint8_t half = 0;
    bool is_pending = false;  // defined later in this block
    bool has_sought_twin = false;
    M op = M::none;  // that defines it
  };
  struct Half {
    Operand pair;
    unsigned index = 0;
  };

  void note_results(const Instruction& instruction) {
    for_each_temp(instruction.dst,
                  [&](TempId temp) { facts_[temp].is_pending = true, facts_[temp].op = instruction.op; });
    const Operand result = instruction.dst[0];
    if (instruction.kind != Kind::Machine) return;
    for (unsigned word = 0; word + 1 < result.temp_count(); word += 2) {
      join(result.value + word, result.value + word + 1, {result.kind, 2, result.value + word});
    }
  }

  void join(TempId low, TempId high, Operand pair) {
    facts_[low].partner = high;
    facts_[high].partner = low;
    facts_[low].pair = facts_[high].pair = pair;
    facts_[low].half = 0;
    facts_[high].half = 1;
  }

  bool are_partners(Operand low, Operand high) const {
    return low.is_temp() && high.is_temp() && facts_[low.value].partner == high.value;
  }

  bool can_share_operand(Operand low, Operand high) const {
    if (!low.is_temp()) return low == high && (low.is_none() || isa::is_inline_constant(low.value, isa::Type::F32));
    if (low.kind != high.kind) return false;
    auto is_free = [&](Operand word) {
      return facts_[word.value].partner == kAlone && function_.temps[word.value].tuple_size == 1;
    };
    return low == high || are_partners(low, high) || (low.is_vector() && is_free(low) && is_free(high));
  }

  bool suits(const Instruction& low, const Instruction& high) const {
    bool has_pair = false;
    SmallVector<Operand, 6> newly_paired;  // no value can be given two partners
    for (size_t slot = 0; slot < 3; ++slot) {
      if (!can_share_operand(low.src[slot], high.src[slot])) return false;
      const bool is_square = slot == 1 && low.src[1] == low.src[0] && high.src[1] == high.src[0];
      if (are_partners(low.src[slot], high.src[slot])) {
        has_pair = true;
      } else if (low.src[slot] != high.src[slot] && !is_square) {
        if (newly_paired.contains(low.src[slot]) || newly_paired.contains(high.src[slot])) return false;
        newly_paired.append(std::array{low.src[slot], high.src[slot]});
      }
    }
    return has_pair || may_start_pairs_;
  }

  bool is_ready(const Instruction& instruction) const {
    return std::ranges::none_of(instruction.src,
                                [&](Operand source) { return source.is_temp() && facts_[source.value].is_pending; });
  }

  // The same step of another chain, as unrolling and inlining make them.
  bool are_twins(const Instruction& low, const Instruction& high) const {
    return low.op == high.op && low.neg == high.neg && packed_form(high) != M::none &&
           std::ranges::equal(low.src, high.src, [&](Operand x, Operand y) {
             return x.is_temp() && y.is_temp() ? facts_[x.value].op == facts_[y.value].op : x == y;
           });
  }

  bool can_go_early(const Instruction& instruction, std::span<const Instruction> passed) const {
    auto is_free = [&](Operand operand) {
      return operand.kind != OperandKind::Named && !(operand.is_temp() && function_.temps[operand.value].is_fixed());
    };
    if (!std::ranges::all_of(instruction.src, is_free) || !std::ranges::all_of(instruction.dst, is_free)) return false;
    if (instruction.kind != Kind::Machine) return instruction.kind == Kind::Copy;
    if (isa::info(instruction.op).is_valu()) return true;
    return instruction.has_op_flag(isa::kLoad) && std::ranges::none_of(passed, [](const Instruction& other) {
             return other.has_op_flag(isa::kStore | isa::kAtomic);
           });
  }

  // Moves the last of `code`, and what it needs of the rest, to just before the first. Then the first has a partner
  // when its turn comes again.
  bool try_to_put_first(std::span<Instruction> code) const {
    SmallVector<size_t, kMaxBroughtForward> needed;
    SmallVector<TempId, 16> wanted;
    auto want_sources = [&](const Instruction& user) {
      for_each_temp(user.src, [&](TempId temp) { wanted.push_back(temp); });
    };
    want_sources(code.back());
    for (size_t index = code.size() - 1; index-- > 0;) {
      bool is_needed = false;
      for_each_temp(code[index].dst, [&](TempId temp) { is_needed |= wanted.contains(temp); });
      if (!is_needed) continue;
      if (index == 0 || needed.size() == kMaxBroughtForward || !can_go_early(code[index], code.first(index)))
        return false;
      needed.push_back(index);
      want_sources(code[index]);
    }
    std::rotate(code.begin() + 1, code.end() - 1, code.end());
    for (size_t done = 0; done < needed.size(); ++done) {
      const size_t place = needed[needed.size() - 1 - done] + 1;
      std::rotate(code.begin() + done, code.begin() + place, code.begin() + place + 1);
    }
    return true;
  }

  bool try_to_bring_twin_forward(std::vector<Instruction>& in, size_t index) {
    if (packed_form(in[index]) == M::none || std::exchange(facts_[in[index].dst[0].value].has_sought_twin, true))
      return false;
    for (size_t other = index + 1; other < std::min(in.size(), index + kFurthestTwin) && !in[other].has(kOrdered);
         ++other) {
      if (are_twins(in[index], in[other]) && suits(in[index], in[other]) &&
          try_to_put_first(std::span(in).subspan(index, other + 1 - index)))
        return true;
    }
    return false;
  }

  // The packed instruction stands where the first stood, so the second's operands must be ready there.
  bool try_to_pack(std::vector<Instruction>& in, size_t index) {
    const M op = packed_form(in[index]);
    if (op == M::none) return false;
    for (size_t other = index + 1; other < std::min(in.size(), index + kFurthestPartner) && !in[other].has(kOrdered);
         ++other) {
      if (packed_form(in[other]) != op || !is_ready(in[other])) continue;
      Instruction high = in[other];
      high.neg = negations(high);
      if (!suits(in[index], high)) {
        std::swap(high.src[0], high.src[1]);
        high.neg = (high.neg & 4) | (high.neg & 1) << 1 | (high.neg >> 1 & 1);
        if (!suits(in[index], high)) continue;
      }
      emit_packed(op, in[index], high);
      in[other] = {};
      return true;
    }
    return false;
  }

  Operand gather(Operand low, Operand high, SourceLocation location) {
    const Operand pair = function_.make_temps(low.kind, 2);
    out_->push_back(make_copy(pair.word(0), low, location));
    out_->push_back(make_copy(pair.word(1), high, location));
    return pair;
  }

  Half half_holding(Operand word, Operand beside, SourceLocation location) {
    Facts& facts = facts_[word.value];
    if (!facts.pair.is_none()) return {facts.pair, facts.half};
    if (facts.partner == kAlone && beside != word) join(word.value, beside.value, {});
    const bool has_partner = facts.partner != kAlone && beside.value == facts.partner;
    const TempId first = has_partner && facts.half == 1 ? facts.partner : word.value;
    Operand& pair = gathered_[uint64_t{first} << 1 | (has_partner ? 1 : 0)];
    if (pair.is_none()) {
      const Operand second = has_partner ? function_.operand_of(facts_[first].partner) : undefined();
      pair = gather(function_.operand_of(first), second, location);
    }
    return {pair, has_partner ? facts.half : 0U};
  }

  void emit_packed(M op, const Instruction& low, const Instruction& high) {
    Instruction packed{.op = op, .neg = negations(low), .neg_hi = high.neg, .location = low.location};
    for (size_t slot = 0; slot < 3 && !low.src[slot].is_none(); ++slot) {
      const Operand word = low.src[slot];
      const Half half = word.is_temp() ? half_holding(word, high.src[slot], low.location) : Half{word, 0};
      packed.src[slot] = half.pair;
      packed.op_sel |= half.index << slot;
      if ((half.index == 0) == (word == high.src[slot])) packed.op_sel_hi &= ~(1U << slot);
    }
    const Operand pair = packed.dst[0] = function_.make_temps(OperandKind::Vector, 2);
    out_->push_back(packed);
    out_->push_back(make_copy(low.dst[0], pair.word(0), low.location));
    out_->push_back(make_copy(high.dst[0], pair.word(1), high.location));
    join(low.dst[0].value, high.dst[0].value, pair);
    facts_[high.dst[0].value].is_pending = false;
  }

  Function& function_;
  std::vector<Facts> facts_;                        // by temporary; those made here have none
  std::unordered_map<uint64_t, Operand> gathered_;  // in this block, by the first value and whether there is a second
  bool may_start_pairs_ = false;  // in a loop, where the moves that bring values together can stay outside
  std::vector<Instruction>* out_ = nullptr;
};

}  // namespace

void pack_float_operations(Function& function, const isa::Target& target) {
  if (!isa::is_available(M::v_pk_fma_f32, target)) return;
  Packer packer(function);
  for (Block& block : function.blocks) packer.pack_block(block);
  remove_dead_code(function);
}

}  // namespace wavecc::machine
