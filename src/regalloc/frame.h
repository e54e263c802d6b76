// A function's frame in scratch memory, and the code that sets it up, spills into it and keeps it across calls.
//
// The frame holds the local variables, then the spilled VGPRs, then two save areas for the lane registers (the VGPRs
// whose lanes hold spilled SGPRs). Those registers use lanes that are not active, which ordinary code never touches:
// so a function saves its caller's contents of them, and its own round each call, with every lane switched on.
#pragma once

#include <vector>

#include "isa/instruction.h"
#include "machine/machine_ir.h"
#include "regalloc/allocate.h"

namespace wavecc::regalloc {

class Frame {
 public:
  using Code = std::vector<isa::Instruction>;

  Frame(const machine::Function& function, const Allocation& allocation, unsigned first_lane_register,
        unsigned accumulator_slots, unsigned alignment, const isa::Target& target);

  unsigned bytes() const { return bytes_; }
  bool uses_scratch() const { return bytes_ != 0 || function_.makes_calls; }

  // May move a kernel's inputs, and says so in `inputs`.
  void enter(Code& code, machine::KernelInputs& inputs) const;
  void leave(Code& code, isa::Operand return_address) const;
  void call(Code& code, isa::Operand target) const;
  // Gives a global or scratch access the form that the target has.
  void adapt_access(isa::Instruction& access) const;
  // These leave SCC alone.
  void spill(Code& code, isa::Operand from, unsigned slot) const;
  void reload(Code& code, isa::Operand to, unsigned slot) const;

 private:
  unsigned offset_of(unsigned slot) const { return function_.local_bytes + 4 * (slot - accumulator_slots_); }
  void access(Code& code, bool is_store, isa::Operand word, unsigned offset) const;
  void access_lane_registers(Code& code, bool is_store, unsigned area) const;
  void set_up_scratch(Code& code, machine::KernelInputs& inputs) const;
  void move_frame_pointer(Code& code, isa::Op op) const;

  const machine::Function& function_;
  const isa::Target& target_;
  unsigned first_lane_register_;
  unsigned lane_registers_;
  unsigned accumulator_slots_;  // the first slots for VGPRs are the AGPRs of their numbers, and take no room
  unsigned callers_lanes_area_ = 0;
  unsigned own_lanes_area_ = 0;
  unsigned bytes_ = 0;
};

}  // namespace wavecc::regalloc
