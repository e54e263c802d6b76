// Turns stack slots into SSA values. A slot is cut at both ends of every access, each piece becomes a variable, and an
// access that spans several pieces joins or splits them, so unions and mixed widths need no special case.
// Phis go on iterated dominance frontiers (Cytron and others, 1991).
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/dominators.h"
#include "ir/queries.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

// One of under four bytes is an I32 with zeros above them.
struct Piece {
  uint32_t start = 0;  // among the bytes of all the slots
  uint32_t bytes = 0;
  Type type = Type::Void;
  bool crosses_blocks = false;
  SmallVector<BlockId, 2> stores;
  Value current;
};

class Promoter {
 public:
  Promoter(Function& function, const Context& context, const SlotUses& uses)
      : function_(function),
        uses_(uses),
        builder_(function),
        dominators_(context.analyses.dominators()),
        new_phis_(function.blocks.size()) {}

  bool run() {
    if (!cut_pieces()) return false;
    survey_pieces();
    if (function_.blocks.size() > 1) place_phis();
    rename();
    return true;
  }

 private:
  struct NewPhi {
    Value value;
    uint32_t piece;
  };
  struct Undo {
    BlockId block;
    uint32_t piece;
    Value previous;
  };
  // Both zero for an access outside its slot.
  struct Extent {
    uint32_t start = 0;
    uint32_t end = 0;
  };

  bool is_promoted(const Instruction& instruction) const {
    return (instruction.op == Op::Load || instruction.op == Op::Store) && uses_.is_promotable(instruction.operands[0]);
  }

  Extent extent_of(const Instruction& access) const {
    const SlotPointer pointer = uses_.pointer(access.operands[0]);
    if (pointer.offset < 0 || pointer.offset >= function_.stack_slots[pointer.slot].size) return {};
    const uint32_t start = slot_starts_[pointer.slot] + pointer.offset;
    return {start, start + accessed_bytes(function_, access)};
  }

  std::span<Piece> pieces_of(Extent extent) {
    return {pieces_.data() + piece_at_[extent.start], pieces_.data() + piece_at_[extent.end]};
  }

  bool cut_pieces() {
    uint32_t total = 0;
    for (uint32_t slot = 0; slot < function_.stack_slots.size(); ++slot) {
      slot_starts_.push_back(total);
      if (uses_[slot].can_promote()) total += function_.stack_slots[slot].size;
    }
    piece_at_.assign(total + 1, 0);
    for (const Block& block : function_.blocks) {
      for (const Value value : block.body) {
        if (!is_promoted(function_[value])) continue;
        accesses_.push_back(value);
        const Extent extent = extent_of(function_[value]);
        piece_at_[extent.start] = piece_at_[extent.end] = 1;
      }
    }
    // The marks at the cuts now give way to the number of the piece that starts at each.
    for (uint32_t start = 0, end = 1; start < total; ++end) {
      if (end < total && !piece_at_[end]) continue;
      piece_at_[start] = pieces_.size();
      if (end - start > 4 && end - start < 8) add_piece(std::exchange(start, start + 4), 4);
      add_piece(start, end - start);
      start = end;
    }
    piece_at_[total] = pieces_.size();
    return !accesses_.empty();
  }

  void add_piece(uint32_t start, uint32_t bytes) {
    Piece& piece = pieces_.emplace_back();
    piece.start = start;
    piece.bytes = bytes;
  }

  void survey_pieces() {
    for (const Value value : accesses_) {
      const Instruction& access = function_[value];
      const std::span<Piece> pieces = pieces_of(extent_of(access));
      for (Piece& piece : pieces) {
        if (pieces.size() == 1 && piece.type != Type::Ptr) piece.type = accessed_type(function_, access);
        if (!piece.stores.empty() && piece.stores.back() == access.block) continue;
        if (access.op == Op::Store) piece.stores.push_back(access.block);
        piece.crosses_blocks |= access.op == Op::Load;
      }
    }
    for (Piece& piece : pieces_)
      if (piece.type == Type::Void) piece.type = Type::I32;
  }

  void place_phis() {
    std::vector<SmallVector<BlockId, 2>> frontiers(function_.blocks.size());
    for (BlockId join = 0; join < function_.blocks.size(); ++join) {
      for (BlockId above : function_.blocks[join].predecessors) {
        for (; above != dominators_.parent(join); above = dominators_.parent(above)) {
          if (!frontiers[above].empty() && frontiers[above].back() == join) break;
          frontiers[above].push_back(join);
        }
      }
    }
    for (uint32_t index = 0; index < pieces_.size(); ++index) {
      if (!pieces_[index].crosses_blocks) continue;
      SmallVector<BlockId, 2>& work = pieces_[index].stores;
      for (size_t next = 0; next < work.size(); ++next) {
        for (const BlockId join : frontiers[work[next]]) {
          if (!new_phis_[join].empty() && new_phis_[join].back().piece == index) continue;
          const SourceLocation location = function_[function_.blocks[join].body[0]].location;
          Instruction phi{.op = Op::Phi, .type = pieces_[index].type, .block = join, .location = location};
          phi.operands.resize(function_.blocks[join].predecessors.size());
          new_phis_[join].push_back({function_.create(std::move(phi)), index});
          work.push_back(join);
        }
      }
    }
  }

  void rename() {
    std::vector<Value> body;
    for (const BlockId block : dominators_.tree_order()) {
      for (; !undo_.empty() && !dominators_.dominates(undo_.back().block, block); undo_.pop_back())
        pieces_[undo_.back().piece].current = undo_.back().previous;
      body.swap(function_.blocks[block].body);
      function_.blocks[block].body.clear();
      builder_.append_to(block);
      for (const NewPhi& phi : new_phis_[block]) {
        builder_.place(phi.value);
        assign(pieces_[phi.piece], phi.value);
      }
      for (const Value value : body) rewrite(value);
      for (const BlockId successor : function_.blocks[block].successors) {
        const size_t index = new_phis_[successor].empty() ? 0 : predecessor_index(function_, successor, block);
        for (const NewPhi& phi : new_phis_[successor]) {
          const Value incoming = current(pieces_[phi.piece]);
          function_[phi.value].operands[index] = incoming;
        }
      }
    }
    replacements_.apply(function_);
  }

  void rewrite(Value value) {
    const Instruction& instruction = function_[value];
    if (!is_promoted(instruction)) {
      if (instruction.op != Op::PointerAdd || !uses_.is_promotable(value)) builder_.place(value);
      return;
    }
    builder_.set_location(instruction.location);
    const Extent extent = extent_of(instruction);
    if (instruction.op == Op::Store) {
      write(extent, replacements_.resolve(instruction.operands[1]));
    } else {
      replacements_.replace(value, read(extent, instruction.type, instruction.width));
    }
  }

  // Even before its first store a narrow piece needs its zeros, or it would spoil the neighbours that it is joined to.
  Value current(const Piece& piece) {
    if (piece.current) return piece.current;
    return piece.bytes < 4 ? builder_.i32(0) : builder_.undefined(piece.type);
  }

  void assign(Piece& piece, Value value) {
    undo_.push_back({builder_.block(), static_cast<uint32_t>(&piece - pieces_.data()), piece.current});
    piece.current = value;
  }

  static bool is_two_words(std::span<const Piece> pieces) {
    return pieces.size() == 2 && pieces[0].bytes == 4 && pieces[1].bytes == 4;
  }

  Value read(Extent extent, Type type, Width width) {
    const std::span<const Piece> pieces = pieces_of(extent);
    if (pieces.empty()) return builder_.undefined(type);
    if (is_two_words(pieces)) return builder_.emit(Op::Concatenate, type, {current(pieces[0]), current(pieces[1])});
    Value whole = current(pieces[0]);
    for (size_t i = 0; pieces.size() > 1 && i < pieces.size(); ++i) {
      Value part = as_type(builder_, Type::I32, current(pieces[i]));
      if (word_count(type) == 2) part = widened(builder_, part);
      whole = i == 0 ? part
                     : builder_.binary(Op::Or, whole,
                                       builder_.binary(Op::ShiftLeft, part, 8 * (pieces[i].start - extent.start)));
    }
    const bool is_signed = width == Width::Signed8 || width == Width::Signed16;
    return is_signed ? extended(builder_, whole, width) : as_type(builder_, type, whole);
  }

  void write(Extent extent, Value value) {
    const std::span<Piece> pieces = pieces_of(extent);
    for (Piece& piece : pieces) {
      const uint32_t offset = piece.start - extent.start;
      Value part = value;
      if (is_two_words(pieces)) {
        part = builder_.emit(Op::Extract, piece.type, {value}, offset / 4);
      } else if (pieces.size() > 1) {
        const bool is_wide = word_count(builder_.type_of(value)) == 2;
        part = builder_.binary(Op::ShiftRightLogical, as_type(builder_, is_wide ? Type::I64 : Type::I32, value),
                               8 * offset);
        if (is_wide) part = low_word(builder_, part);
      }
      if (piece.bytes < 4) part = builder_.binary(Op::And, part, low_bits(8 * piece.bytes));
      assign(piece, as_type(builder_, piece.type, part));
    }
  }

  Function& function_;
  const SlotUses& uses_;
  Builder builder_;
  const Dominators& dominators_;
  Replacements replacements_;
  std::vector<uint32_t> slot_starts_;
  std::vector<uint32_t> piece_at_;  // by byte, valid where an access starts or ends
  std::vector<Piece> pieces_;
  std::vector<Value> accesses_;
  std::vector<std::vector<NewPhi>> new_phis_;
  std::vector<Undo> undo_;
};

}  // namespace

bool promote_stack_slots(Function& function, const Context& context) {
  if (function.stack_slots.empty()) return false;
  SlotUses uses(function);
  const bool has_split = split_slot_copies(function, uses);
  if (has_split) uses = SlotUses(function);
  return Promoter(function, context, uses).run() || has_split;
}

}  // namespace wavecc::opt
