// Splits the copies and fills of promotable slots. A pointer or a float that is copied about keeps its type, because
// each chunk takes the shape of some access to that place, in this slot or in one that it is copied to or from.
#include <vector>

#include "ir/queries.h"
#include "opt/bulk_accesses.h"
#include "opt/expansion.h"
#include "opt/slot_uses.h"

namespace wavecc::opt {
namespace {

struct Shape {
  Type type = Type::Void;
  uint8_t bytes = 0;
};

class CopySplitter {
 public:
  CopySplitter(Function& function, const SlotUses& uses) : function_(function), uses_(uses) {}

  bool run() {
    std::vector<Value> copies;
    for (const Block& block : function_.blocks)
      for (const Value value : block.body)
        if (is_wanted(function_[value])) copies.push_back(value);
    if (copies.empty()) return false;
    find_shapes();
    for (const Value copy : copies) share_shapes(function_[copy]);
    for (size_t i = copies.size(); i-- > 0;) share_shapes(function_[copies[i]]);
    return expand_instructions(
        function_, [&](const Instruction& instruction) { return is_wanted(instruction); },
        [&](Builder& builder, Value, const Instruction& bulk) {
          return emit_chunks(builder, bulk, chunks_of(bulk)), Value{};
        });
  }

 private:
  bool is_wanted(const Instruction& bulk) const {
    return is_bulk_access(bulk.op) && (uses_.is_promotable(bulk.operands[0]) || uses_.is_promotable(bulk.operands[1]));
  }

  uint32_t size_of(const Instruction& bulk) const { return function_[bulk.operands[2]].immediate; }

  // The shapes from this address on, or null if it is not in a promotable slot.
  Shape* shapes_at(Value address) {
    if (!uses_.is_promotable(address)) return nullptr;
    const SlotPointer pointer = uses_.pointer(address);
    if (pointer.offset < 0 || pointer.offset >= function_.stack_slots[pointer.slot].size) return nullptr;
    return &shapes_[starts_[pointer.slot] + pointer.offset];
  }

  void find_shapes() {
    size_t total = 0;
    for (uint32_t slot = 0; slot < function_.stack_slots.size(); ++slot) {
      starts_.push_back(total);
      if (uses_[slot].can_promote()) total += function_.stack_slots[slot].size;
    }
    shapes_.resize(total);
    for (const Block& block : function_.blocks) {
      for (const Value value : block.body) {
        const Instruction& access = function_[value];
        Shape* shape = is_access(access.op) ? shapes_at(access.operands[0]) : nullptr;
        if (shape) *shape = {accessed_type(function_, access), static_cast<uint8_t>(accessed_bytes(function_, access))};
      }
    }
  }

  void share_shapes(const Instruction& copy) {
    Shape* to = shapes_at(copy.operands[0]);
    Shape* from = shapes_at(copy.operands[1]);
    for (uint32_t i = 0; to && from && i < size_of(copy); ++i) {
      if (to[i].bytes == 0) to[i] = from[i];
      if (from[i].bytes == 0) from[i] = to[i];
    }
  }

  std::vector<Chunk> chunks_of(const Instruction& bulk) {
    const Shape* to = shapes_at(bulk.operands[0]);
    const Shape* from = shapes_at(bulk.operands[1]);
    const bool touches_memory = !to || (!from && bulk.op == Op::CopyMemory);
    const uint32_t alignment = touches_memory ? 1U << bulk.alignment_log2 : 8;
    const uint32_t size = size_of(bulk);
    std::vector<Chunk> chunks;
    for (uint32_t offset = 0; offset < size; offset += chunks.back().bytes) {
      const Shape shape = (to ? to : from)[offset];
      // Memory is moved in whole words even where the slot holds narrower fields.
      const bool suits = !touches_memory || (shape.bytes >= 4 && shape.bytes <= alignment_at(alignment, offset));
      const bool fits = shape.bytes != 0 && shape.bytes <= size - offset;
      chunks.push_back(suits && fits ? Chunk{offset, shape.bytes, shape.type} : plain_chunk(offset, size, alignment));
    }
    return chunks;
  }

  Function& function_;
  const SlotUses& uses_;
  std::vector<size_t> starts_;  // of each slot's shapes
  std::vector<Shape> shapes_;   // by byte
};

}  // namespace

bool split_slot_copies(Function& function, const SlotUses& uses) { return CopySplitter(function, uses).run(); }

}  // namespace wavecc::opt
