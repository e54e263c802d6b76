// The state of instruction selection for one function. Its methods are in the select_*.cpp files, by subject.
//
// Every instruction is selected where it stands. An operation whose operands are all in SGPRs runs on the scalar unit
// if it can, so uniform values stay in SGPRs. An I1 is a lane mask whose inactive lanes' bits mean nothing.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/ir.h"
#include "ir/value_facts.h"
#include "isel/emitter.h"
#include "isel/exec_masks.h"
#include "isel/memory_places.h"
#include "isel/module_layout.h"
#include "simt/flow_plan.h"

namespace wavecc::isel {

using ir::Value;

// A condition with its negations peeled off.
struct Condition {
  Value value;
  bool is_negated = false;
};

struct Comparison {
  isa::Op vector_op = isa::Op::none;
  isa::Op scalar_op = isa::Op::none;  // none unless the scalar unit can do it
  Source left;
  Source right;
};

struct Address {
  Operand vector;
  Operand scalar;
  int32_t offset = 0;
};

// A memory instruction in each way of addressing.
struct MemoryOps {
  isa::Op global;
  isa::Op flat;
  isa::Op shared;
  isa::Op scratch = isa::Op::none;

  isa::Op in(ir::AddressSpace space) const;
};

class Selector {
 public:
  Selector(const ir::Module& module, const ir::Function& function, const ModuleLayout& layout,
           const isa::Target& target);

  machine::Function run();

 private:
  // select.cpp
  void select_block(ir::BlockId block);
  void take_over_constants();
  Words select(Value value);
  Words select_by_subject(Value value);
  Words select_words(const ir::Instruction& instruction);
  Words select_phi(Value value);
  bool will_be_vector(Value value, unsigned depth) const;
  void complete_phi(Value value, ir::BlockId block, size_t first_phi);
  void select_terminator(const ir::Instruction& instruction);
  void find_escaping_values();
  Words escape(Value value, const Words& words);

  // A value, as seen from the current block.
  Words words(Value value);
  Operand word(Value value) { return words(value)[0]; }
  Operand mask(Value value);
  Words leaf_words(const ir::Instruction& leaf);
  bool is_scalar(Value value) { return !has_vector(words(value)); }
  // The value's instruction, if it has this op and its operands still mean here what they meant there.
  const ir::Instruction* match(Value value, ir::Op op) const;
  // The same, if also it runs on the vector unit for this one use, so that folding it in saves it.
  const ir::Instruction* foldable(Value value, ir::Op op);
  std::optional<uint64_t> constant_of(Value value) const;

  // select_abi.cpp
  void select_kernel_entry();
  void select_function_entry();
  void find_kernel_inputs(std::vector<bool>& argument_words);
  void receive_kernel_inputs();
  void set_lasting_registers();
  void load_kernel_arguments(const std::vector<bool>& wanted);
  std::optional<uint32_t> preloaded_argument_offset(const ir::Instruction& load) const;
  Words load_preloaded_argument(const ir::Instruction& load, uint32_t offset);
  Operand argument_field(uint32_t offset, unsigned bytes, bool is_signed);
  Operand select_launch_value(const ir::Instruction& instruction);
  Operand input(OperandKind file, unsigned first_register, unsigned count);
  Operand take_from_fixed(Operand fixed);
  Operand put_in_fixed(const Words& words);
  bool is_seldom(const ir::Instruction& call) const;
  Words select_call(const ir::Instruction& call);
  void select_return(const ir::Instruction& instruction);

  // select_integer.cpp
  Operand select_integer(Value value);
  Operand binary(isa::Op scalar_op, isa::Op vector_op, Operand left, Operand right);
  Operand add(Operand left, Operand right);
  Operand shift(ir::Op op, Operand value, Operand amount);
  Operand bitwise(ir::Op op, Operand left, Operand right);
  Operand bit_field(Operand value, unsigned first, unsigned count, bool is_signed);
  Operand multiply(Value left, Value right);
  isa::Op narrow_multiply(Value left, Value right, isa::Op if_unsigned, isa::Op if_signed) const;
  Operand select_funnel_shift(const ir::Instruction& instruction);
  Operand select_bit_count(const ir::Instruction& instruction);

  // select_fusions.cpp: several integer operations as one instruction; none if there is no such pattern.
  Operand fuse(const ir::Instruction& instruction);
  Operand fuse_in_order(ir::Op op, Value first, Value second);
  Operand fuse_multiply_add(Value product, Value addend);
  Operand fuse_bit_field(Value shifted, unsigned count, bool is_signed);
  Operand fuse_bit_select(ir::Op op, Value first, Value second);
  Operand fuse_byte_permutation(const ir::Instruction& instruction);
  Value complement_of(Value value) const;

  // select_wide.cpp
  Words select_wide(Value value);
  Words select_narrowed(const ir::Instruction& instruction);
  Words add_wide(const Words& left, const Words& right, bool subtracts = false);
  Words fuse_wide_add(Value term, Value addend);
  Words multiply_wide(Value left, Value right, const Words& addend);
  Words shift_wide(ir::Op op, Value value, Value amount);

  // select_carries.cpp
  Words fuse_carry(const ir::Instruction& instruction);
  Words add_words(Operand left, Operand right, Operand carry_in, ir::Op op);
  Operand lanes_with_bit(Value value);

  // select_float.cpp
  Words select_float(const ir::Instruction& instruction);
  Operand fuse_mixed_precision(const ir::Instruction& fma);
  Words select_conversion(Value value);
  Operand convert_byte(Value byte);
  Words select_machine(Value value);
  Source float_source(Value value);
  Source quiet_source(Value value);
  bool is_never_signalling(Value value, unsigned depth) const;

  // select_condition.cpp
  Operand select_condition(Value value);
  Operand select_mask_logic(const ir::Instruction& instruction);
  Words select_choice(const ir::Instruction& instruction);
  Words choose(Value condition, const Words& if_true, const Words& if_false);
  Condition peel(Value value) const;
  bool is_visible_comparison(Value value) const;
  Comparison comparison(Condition condition);
  Operand compare_to_mask(const Comparison& comparison);
  // Sets SCC from a uniform condition; returns whether SCC is its negation.
  bool set_scc(Value value);
  void select_branch(Value value);

  // select_address.cpp
  Words symbol_address(const ir::Instruction& leaf);
  Operand aperture(ir::AddressSpace space);
  Operand frame_offset(uint32_t slot);
  Address address_of(const ir::Instruction& access, isa::Op op, unsigned displacement = 0);
  Address global_address(Value pointer, isa::Op op);
  Address shared_address(Value offset, unsigned displacement = 0);
  Address scratch_address(Value offset, isa::Op op, unsigned displacement = 0);
  Value without_constants(Value address, int64_t& constant);
  Words plus_constant(const Words& base, int64_t bytes);
  Words reused_sum(const Words& left, const Words& right);

  // select_memory.cpp
  Words select_load(const ir::Instruction& load);
  Words load_scalar(Words base, int64_t bytes, unsigned word_count);
  Operand load_scalar_bytes(const ir::Instruction& load);
  Words access_two_addresses(const ir::Instruction& access, const Words& data);
  void select_store(const ir::Instruction& store);
  void access_memory(const ir::Instruction& access, const MemoryOps& ops, Operand result, Operand data,
                     Operand second_data = {}, unsigned displacement = 0);
  unsigned widest_piece(const ir::Instruction& access) const;
  Words load_in_pieces(const ir::Instruction& load);
  void store_in_pieces(const ir::Instruction& store, const Words& data);

  // select_atomic.cpp
  Words select_atomic(Value value);

  // select_warp.cpp
  Words select_warp(const ir::Instruction& instruction);
  Words select_assembly(const ir::Instruction& instruction);  // select_assembly.cpp
  Words select_matrix(const ir::Instruction& instruction);
  Operand wave_lane();
  Operand count_lanes_below(Operand low_lanes, Operand high_lanes);
  Words select_last_lane(Value value);
  Operand select_ballot(Value condition);
  Operand select_shuffle(Value value, Value lane, unsigned span);
  Operand exchange_lanes(Operand value, unsigned pattern);

  const ir::Module& module_;
  const ir::Function& function_;
  const ModuleLayout& layout_;
  const isa::Target& target_;
  const simt::FlowPlan plan_;
  const ir::ValueFacts facts_;
  const FrameLayout frame_;
  const std::vector<uint32_t> uses_;
  machine::Function result_;
  Emitter out_;
  ExecMasks masks_;
  MemoryPlaces places_{module_, function_, result_.places};
  ir::BlockId block_ = 0;

  std::vector<Words> words_;                           // by value
  std::unordered_map<uint32_t, Words> escaped_words_;  // by value, for those that leave a divergent loop
  std::vector<bool> is_fused_;  // by value: it absorbed an operand, so folding it too would save nothing
  // By temporary, in this block: the lanes in which it is 1, or all ones. In the others it is 0.
  std::unordered_map<machine::TempId, Operand> carries_;
  std::unordered_map<machine::TempId, Operand> borrows_;
  struct OpenPhi {
    Value value;
    size_t first_phi = 0;
  };
  std::vector<OpenPhi> open_phis_;
  std::vector<Emitter::Constants> constants_at_forks_{function_.blocks.size()};  // by block

  Operand kernel_arguments_;
  std::vector<Operand> argument_words_;  // by word of the kernel's arguments; none if it was not preloaded
  std::array<Operand, 3> block_ids_;
  std::array<Operand, 3> thread_ids_;
  std::vector<Words> parameters_;
  Operand return_address_;
};

}  // namespace wavecc::isel
