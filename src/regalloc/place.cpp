#include "regalloc/place.h"

#include <algorithm>
#include <utility>

#include "machine/assembly.h"
#include "machine/fence.h"
#include "machine/kernel_arguments.h"
#include "regalloc/frame.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::regalloc {
namespace {

using isa::make_instruction;
using machine::Kind;
using machine::OperandKind;
using M = isa::Op;
using Code = Frame::Code;

// One past the highest SGPR and VGPR that hold a temporary, or that the hardware fills when a kernel starts.
machine::Resources count_registers(const machine::Function& function, const Allocation& allocation,
                                   const isa::Target& target) {
  machine::Resources resources{.vgprs = 1, .inputs = function.inputs};
  for (machine::TempId id = 0; id < function.temps.size(); ++id) {
    const machine::Temp& temp = function.temps[id];
    if (temp.is_spilled() || (!temp.is_vector && allocation.registers[id] >= isa::kVcc)) continue;
    unsigned& count = temp.is_vector ? resources.vgprs : resources.sgprs;
    count = std::max(count, allocation.registers[id] + 1U);
  }
  const machine::NamedRegisters named = machine::named_registers(function, target);
  if (named.any()) {
    resources.sgprs = std::max(resources.sgprs, named.end_of(named.sgprs, isa::kVcc));
    resources.vgprs = std::max(resources.vgprs, named.end_of(named.vgprs));
    resources.agprs = named.end_of(named.agprs);
  }
  if (!function.is_kernel) return resources;
  const auto block_ids = static_cast<unsigned>(std::ranges::count(function.inputs.has_block_id, true));
  resources.sgprs = std::max(resources.sgprs, function.inputs.user_sgprs + block_ids);
  if (!target.features.packed_work_item_ids)
    resources.vgprs = std::max(resources.vgprs, function.inputs.thread_id_dimensions);
  return resources;
}

// How many of the first spill slots are AGPRs, which take one move where scratch takes a trip to memory.
unsigned count_accumulator_slots(const machine::Function& function, const Allocation& allocation,
                                 const machine::Resources& resources, unsigned combined_limit,
                                 const isa::Target& target) {
  // For fewer, it does not pay to run fewer waves.
  constexpr unsigned kSlotsWorthWaves = 32;
  const auto has_assembly = [](const machine::Block& block) {
    return std::ranges::count(block.instructions, Kind::Assembly, &machine::Instruction::kind) != 0;
  };
  if (target.accumulators == isa::Accumulators::None || allocation.spilled_vgprs == 0 || !function.is_kernel ||
      function.makes_calls || std::ranges::any_of(function.blocks, has_assembly))
    return 0;
  const unsigned vgprs = resources.vgprs + allocation.lane_registers(target);
  if (allocation.spilled_vgprs < kSlotsWorthWaves) combined_limit = std::min(combined_limit, target.addressable_vgprs);
  unsigned slots = std::min(allocation.spilled_vgprs, target.addressable_vgprs);
  while (slots != 0 && isa::combined_vgprs(target, vgprs, slots) > combined_limit) --slots;
  return slots;
}

class Placer {
 public:
  Placer(const machine::Function& function, const Allocation& allocation, unsigned frame_alignment,
         unsigned combined_limit, const isa::Target& target)
      : function_(function),
        allocation_(allocation),
        target_(target),
        resources_(count_registers(function, allocation, target)),
        accumulator_slots_(count_accumulator_slots(function, allocation, resources_, combined_limit, target)),
        frame_(function, allocation, resources_.vgprs, accumulator_slots_, frame_alignment, target) {}

  machine::PlacedFunction run() {
    machine::PlacedFunction placed;
    placed.blocks.reserve(function_.blocks.size() + 1);
    for (const machine::Block& block : function_.blocks) placed.blocks.push_back(place_block(block));
    if (needs_halt_loop_) {
      constexpr unsigned kFatalHalt = 5;
      placed.blocks.push_back({.instructions = {isa::make_immediate(M::s_sethalt, kFatalHalt)}, .next = halt_block()});
    }
    resources_.vgprs += allocation_.lane_registers(target_);
    resources_.agprs += accumulator_slots_;
    resources_.frame_bytes = frame_.bytes();
    resources_.uses_scratch = frame_.uses_scratch();
    if (frame_.uses_scratch() || !target_.family->has_aperture_registers)
      resources_.sgprs = std::max(resources_.sgprs, machine::reserved_sgpr_end(target_));
    resources_.spilled_sgprs = allocation_.spilled_sgprs;
    resources_.spilled_vgprs = allocation_.spilled_vgprs;
    placed.resources = resources_;
    return placed;
  }

 private:
  machine::BlockIndex halt_block() const { return static_cast<machine::BlockIndex>(function_.blocks.size()); }

  machine::PlacedBlock place_block(const machine::Block& block) {
    machine::PlacedBlock placed{.branch = block.branch, .taken = block.taken, .next = block.next};
    Code& code = placed.instructions;
    code.reserve(block.instructions.size() + 2);
    if (&block == &function_.blocks.front()) frame_.enter(code, resources_.inputs);
    for (const machine::Instruction& instruction : block.instructions) {
      const size_t first = code.size();
      if (instruction.kind == Kind::Assembly) place_assembly(code, instruction);
      if (instruction.is(M::s_trap) && !target_.family->has_aperture_registers) name_queue(code);
      place_instruction(code, instruction);
      const bool halts = instruction.is(M::s_trap) && target_.hazards.trap_may_be_ignored;
      if (halts) interrupt_host(code);
      for (size_t index = first; index < code.size(); ++index) code[index].location = instruction.location;
      if (!halts) continue;
      needs_halt_loop_ = true;
      return {.instructions = std::move(code), .next = halt_block()};
    }
    return placed;
  }

  void place_assembly(Code& code, const machine::Instruction& instruction) {
    const std::string& text = ir::assembly_numbered(instruction.reference).text;
    machine::NamedRegisters named;
    named.add(text, target_);
    const unsigned frames_end = machine::reserved_sgpr_end(target_);
    const bool has_frame = frame_.uses_scratch() || !function_.is_kernel || !target_.family->has_aperture_registers;
    if (has_frame && named.end_of(named.sgprs, frames_end) > machine::kFramePointer) {
      const std::string why =
          formatted("s{} to s{} hold this function's frame", machine::kFramePointer, frames_end - 1);
      machine::refuse_assembly(text, why, target_, instruction.location);
    }
    const isa::Instruction registers =
        make_instruction(M::s_nop, {place(instruction.dst[0]), place(instruction.dst[1])},
                         {place(instruction.src[0]), place(instruction.src[1]), place(instruction.src[2])});
    machine::place_assembly(code, instruction, registers, label_count_, target_);
  }

  // GFX8's trap handler cannot find the queue by itself (LLVM's AMDGPUUsage, "Trap Handler ABI").
  static void name_queue(Code& code) {
    code.push_back(make_instruction(M::s_load_b64, {isa::sgpr(0, 2)}, {isa::sgpr(machine::kHiddenArguments, 2)}));
    code.back().offset = machine::kHiddenQueue;
    code.push_back(isa::make_immediate(M::fence, machine::Fence().pack()));
  }

  // What the trap handler would have done: tell the queue's doorbell to abort the wave.
  static void interrupt_host(Code& code) {
    constexpr unsigned kMessageGetDoorbell = 0x80;
    constexpr unsigned kMessageInterrupt = 1;
    constexpr unsigned kDoorbellBits = 0x3ff;
    constexpr unsigned kAbortWave = 0x400;
    const isa::Operand doorbell = isa::sgpr(0);
    code.push_back(make_instruction(M::s_sendmsg_rtn_b32, {doorbell}, {}));
    code.back().immediate = kMessageGetDoorbell;
    code.push_back(make_instruction(M::s_and_b32, {doorbell}, {doorbell, isa::constant(kDoorbellBits)}));
    code.push_back(make_instruction(M::s_or_b32, {isa::sgpr(isa::kM0)}, {doorbell, isa::constant(kAbortWave)}));
    code.push_back(isa::make_immediate(M::s_sendmsg, kMessageInterrupt));
  }

  isa::Operand place(machine::Operand operand) const {
    switch (operand.kind) {
      case OperandKind::None:
        return {};
      case OperandKind::Scalar:
        return isa::sgpr(allocation_.registers[operand.value], operand.count);
      case OperandKind::Vector:
        return isa::vgpr(allocation_.registers[operand.value], operand.count);
      case OperandKind::Named:
        return isa::sgpr(operand.value, operand.count);
      default:
        WAVECC_ASSERT(operand.is_constant());
        return isa::constant(operand.count == 1 ? operand.value : operand.constant_bits());
    }
  }

  void place_instruction(Code& code, const machine::Instruction& instruction) const {
    switch (instruction.kind) {
      case Kind::Machine:
        return place_machine(code.emplace_back(), instruction);
      case Kind::Copy:
        return place_copy(code, instruction.dst[0], instruction.src[0]);
      case Kind::Address:
        return place_address(code, place(instruction.dst[0]), instruction.reference);
      case Kind::Call:
        return place_call(code, instruction);
      case Kind::Return:
        return frame_.leave(code, place(instruction.src[0]));
      default:
        return;
    }
  }

  void place_call(Code& code, const machine::Instruction& call) const {
    const SavedRegisters& saved = allocation_.saved_at(call);
    auto move_saved = [&](auto move) {
      for (unsigned index = 0; index < saved.sgprs.size(); ++index)
        (frame_.*move)(code, isa::sgpr(saved.sgprs[index]), allocation_.spilled_sgprs + index);
      for (unsigned index = 0; index < saved.vgprs.size(); ++index)
        (frame_.*move)(code, isa::vgpr(saved.vgprs[index]), allocation_.spilled_vgprs + index);
    };
    move_saved(&Frame::spill);
    frame_.call(code, place(call.src[0]));
    move_saved(&Frame::reload);
  }

  void place_machine(isa::Instruction& placed, const machine::Instruction& instruction) const {
    placed.op = instruction.op;
    placed.dst = {place(instruction.dst[0]), place(instruction.dst[1])};
    placed.src = {place(instruction.src[0]), place(instruction.src[1]), place(instruction.src[2])};
    if (instruction.op == M::v_fmamk_f32 || instruction.op == M::v_fmaak_f32)
      placed.src[instruction.op == M::v_fmamk_f32 ? 1 : 2].kind = isa::OperandKind::Literal;
    placed.neg = instruction.neg;
    placed.abs = instruction.abs;
    placed.neg_hi = instruction.neg_hi;
    placed.op_sel = instruction.op_sel;
    placed.op_sel_hi = instruction.op_sel_hi;
    placed.cache = instruction.cache;
    placed.offset = instruction.offset;
    placed.offset1 = instruction.offset1;
    if (instruction.has(machine::kDpp)) {
      placed.extension = isa::Extension::Dpp16;
      placed.dpp = {.control = instruction.immediate, .bound_control = true};
    } else if (instruction.has(machine::kSdwa)) {
      placed.extension = isa::Extension::Sdwa;
      placed.sdwa = machine::unpack_sdwa(instruction.immediate);
    } else {
      placed.immediate = instruction.immediate;
    }
    frame_.adapt_access(placed);
  }

  uint32_t slot_of(machine::Operand word) const {
    return word.is_temp() ? function_.temps[word.value].spill_slot : machine::Temp::kNotSpilled;
  }

  void place_copy(Code& code, machine::Operand to, machine::Operand from) const {
    constexpr uint32_t kInRegister = machine::Temp::kNotSpilled;
    if (from.is_undefined()) return;
    if (slot_of(to) != kInRegister && slot_of(from) != kInRegister) {
      WAVECC_ASSERT(slot_of(to) == slot_of(from) && to.kind == from.kind);
    } else if (slot_of(to) != kInRegister) {
      frame_.spill(code, place(from), slot_of(to));
    } else if (slot_of(from) != kInRegister) {
      frame_.reload(code, place(to), slot_of(from));
    } else if (place(to) != place(from)) {
      WAVECC_ASSERT(to.is_vector() || !from.is_vector());
      code.push_back(make_instruction(to.is_vector() ? M::v_mov_b32 : M::s_mov_b32, {place(to)}, {place(from)}));
    }
  }

  void place_address(Code& code, isa::Operand pair, uint32_t reference) const {
    code.push_back(make_instruction(M::s_getpc_b64, {pair}, {}));
    // GFX12 gives the 48 bits of the address without their sign.
    const isa::Operand high = isa::sgpr(pair.index + 1);
    if (target_.family->generation == isa::Generation::Gfx12)
      code.push_back(make_instruction(M::s_sext_i32_i16, {high}, {high}));
    for (const unsigned word : {0U, 1U}) {
      const isa::Operand half = isa::sgpr(pair.index + word);
      code.push_back(make_instruction(word == 0 ? M::s_add_u32 : M::s_addc_u32, {half}, {half, isa::literal(0)}));
      code.back().reference = reference;
    }
  }

  const machine::Function& function_;
  const Allocation& allocation_;
  const isa::Target& target_;
  machine::Resources resources_;
  unsigned accumulator_slots_;
  Frame frame_;
  bool needs_halt_loop_ = false;
  uint32_t label_count_ = 0;
};

}  // namespace

machine::PlacedFunction place_registers(const machine::Function& function, const Allocation& allocation,
                                        unsigned frame_alignment, unsigned combined_limit, const isa::Target& target) {
  return Placer(function, allocation, frame_alignment, combined_limit, target).run();
}

}  // namespace wavecc::regalloc
