#include "regalloc/frame.h"

#include <algorithm>
#include <array>

#include "isa/immediates.h"
#include "isa/legality.h"
#include "support/error.h"
#include "support/rounding.h"

namespace wavecc::regalloc {

using isa::constant;
using isa::make_instruction;
using isa::sgpr;
using M = isa::Op;

namespace {

constexpr isa::Operand kFramePointer = sgpr(machine::kFramePointer);
constexpr isa::Operand kWaveFramePointer = sgpr(machine::kWaveFramePointer);

constexpr isa::Operand agpr(unsigned index) { return isa::registers(isa::OperandKind::Agpr, index, 1); }

// Makes the previous instruction move one more word, if it is an access of the frame that ends just before this one.
bool try_to_widen(isa::Instruction& previous, bool is_store, isa::Operand word, unsigned offset,
                  const isa::Target& target) {
  constexpr std::array kLoads = {M::scratch_load_b32, M::scratch_load_b64, M::scratch_load_b96, M::scratch_load_b128};
  constexpr std::array kStores = {M::scratch_store_b32, M::scratch_store_b64, M::scratch_store_b96,
                                  M::scratch_store_b128};
  const auto& ops = is_store ? kStores : kLoads;
  const auto count = static_cast<unsigned>(std::ranges::find(ops, previous.op) - ops.begin()) + 1;
  isa::Operand& data = is_store ? previous.src[1] : previous.dst[0];
  if (count >= ops.size() || previous.src[0] != isa::Operand{} || previous.src[2] != kFramePointer ||
      previous.cache != 0 || previous.offset + 4 * count != offset || data.index + count != word.index ||
      data.index % machine::tuple_alignment(/*is_vector=*/true, count + 1, target) != 0)
    return false;
  previous.op = ops[count];
  data = isa::vgpr(data.index, count + 1);
  return true;
}

}  // namespace

Frame::Frame(const machine::Function& function, const Allocation& allocation, unsigned first_lane_register,
             unsigned accumulator_slots, unsigned alignment, const isa::Target& target)
    : function_(function),
      target_(target),
      first_lane_register_(first_lane_register),
      lane_registers_(allocation.lane_registers(target)),
      accumulator_slots_(accumulator_slots) {
  callers_lanes_area_ = offset_of(allocation.vector_slots);
  own_lanes_area_ = callers_lanes_area_ + (function.is_kernel ? 0 : 4 * lane_registers_);
  bytes_ = own_lanes_area_ + (function.makes_calls ? 4 * lane_registers_ : 0);
  if (function.makes_calls) bytes_ = align_up(bytes_, alignment);
}

void Frame::adapt_access(isa::Instruction& access) const {
  access.op = machine::access_on(access.op, target_);
  if (isa::info(access.op).format != isa::Format::MUBUF) return;
  const isa::Operand base = access.src[2];
  access.offen = !access.src[0].is_none();
  access.src[2] = sgpr(machine::kScratchResource, 4);
  access.src[3] = base.is_none() ? constant(0) : base == kFramePointer ? kWaveFramePointer : base;
}

void Frame::access(Code& code, bool is_store, isa::Operand word, unsigned offset) const {
  if (!code.empty() && try_to_widen(code.back(), is_store, word, offset, target_)) return;
  const M op = is_store ? M::scratch_store_b32 : M::scratch_load_b32;
  isa::Operand base = kFramePointer;
  if (!isa::offset_range(op, target_).contains(offset)) {
    base = sgpr(machine::kFarFramePointer);
    const bool counts_lanes = machine::has_scratch_resource(target_);
    const isa::Operand distance = constant(uint64_t{offset} * (counts_lanes ? target_.wave_size : 1));
    if (function_.is_kernel) {
      code.push_back(make_instruction(M::s_mov_b32, {base}, {distance}));
    } else {
      const isa::Operand saved_scc = sgpr(isa::kM0);
      code.push_back(make_instruction(M::s_cselect_b32, {saved_scc}, {constant(1), constant(0)}));
      code.push_back(
          make_instruction(M::s_add_u32, {base}, {counts_lanes ? kWaveFramePointer : kFramePointer, distance}));
      code.push_back(make_instruction(M::s_cmp_lg_u32, {}, {saved_scc, constant(0)}));
      if (target_.family->m0_limits_lds)
        code.push_back(make_instruction(M::s_mov_b32, {saved_scc}, {constant(UINT32_MAX)}));
    }
    offset = 0;
  }
  code.push_back(is_store ? make_instruction(op, {}, {{}, word, base}) : make_instruction(op, {word}, {{}, {}, base}));
  code.back().offset = static_cast<int32_t>(offset);
  adapt_access(code.back());
}

void Frame::spill(Code& code, isa::Operand from, unsigned slot) const {
  if (from.is_vgpr() && slot < accumulator_slots_)
    return code.push_back(make_instruction(M::v_accvgpr_write_b32, {agpr(slot)}, {from}));
  if (from.is_vgpr()) return access(code, /*is_store=*/true, from, offset_of(slot));
  const isa::Operand lanes = isa::vgpr(first_lane_register_ + slot / target_.wave_size);
  code.push_back(make_instruction(M::v_writelane_b32, {lanes}, {from, constant(slot % target_.wave_size)}));
}

void Frame::reload(Code& code, isa::Operand to, unsigned slot) const {
  if (to.is_vgpr() && slot < accumulator_slots_)
    return code.push_back(make_instruction(M::v_accvgpr_read_b32, {to}, {agpr(slot)}));
  if (to.is_vgpr()) return access(code, /*is_store=*/false, to, offset_of(slot));
  const isa::Operand lanes = isa::vgpr(first_lane_register_ + slot / target_.wave_size);
  code.push_back(make_instruction(M::v_readlane_b32, {to}, {lanes, constant(slot % target_.wave_size)}));
}

void Frame::access_lane_registers(Code& code, bool is_store, unsigned area) const {
  if (lane_registers_ == 0) return;
  const bool is_wide = target_.wave_size == 64;
  const isa::Operand saved = sgpr(machine::kSavedExec, target_.lane_mask_dwords());
  code.push_back(
      make_instruction(is_wide ? M::s_or_saveexec_b64 : M::s_or_saveexec_b32, {saved}, {constant(UINT64_MAX)}));
  for (unsigned index = 0; index < lane_registers_; ++index) {
    access(code, is_store, isa::vgpr(first_lane_register_ + index), area + 4 * index);
  }
  code.push_back(make_instruction(is_wide ? M::s_mov_b64 : M::s_mov_b32, {isa::exec(target_)}, {saved}));
}

// Without architected scratch a kernel is handed two more user SGPRs for flat_scratch, on GFX8 the buffer resource too
// before all others, and its wave's offset after the block ids (LLVM's AMDGPUUsage, "Kernel Prolog"). The other inputs
// are then moved down to where they would have been, which is where the code expects them.
void Frame::set_up_scratch(Code& code, machine::KernelInputs& inputs) const {
  const auto append = [&](M op, unsigned result, isa::Operand first, isa::Operand second = {}) {
    code.push_back(make_instruction(op, {sgpr(result)}, {first, second}));
  };
  const unsigned resource_words = machine::has_scratch_resource(target_) ? 4 : 0;
  const unsigned own_words = inputs.user_sgprs;
  const unsigned flat = resource_words + own_words;
  const auto block_ids = static_cast<unsigned>(std::ranges::count(inputs.has_block_id, true));
  inputs.user_sgprs = flat + 2;
  const auto add_wave_offset = [&](unsigned to, unsigned from) {
    append(M::s_add_u32, to, sgpr(from), sgpr(inputs.user_sgprs + block_ids));
    append(M::s_addc_u32, to + 1, sgpr(from + 1), constant(0));
  };
  switch (target_.family->flat_scratch) {
    case isa::FlatScratch::SizeAndOffset: {
      constexpr unsigned kOffsetUnitBits = 8;
      append(M::s_add_u32, flat, sgpr(flat), sgpr(inputs.user_sgprs + block_ids));
      append(M::s_mov_b32, isa::kFlatScratch, sgpr(flat + 1));
      append(M::s_lshr_b32, isa::kFlatScratch + 1, sgpr(flat), constant(kOffsetUnitBits));
      add_wave_offset(machine::kScratchResource, 0);
      code.push_back(make_instruction(M::s_mov_b64, {sgpr(machine::kScratchResource + 2, 2)}, {sgpr(2, 2)}));
      append(M::s_mov_b32, machine::kWaveFramePointer, constant(0));
      for (unsigned word = 0; word < own_words; ++word) append(M::s_mov_b32, word, sgpr(resource_words + word));
      break;
    }
    case isa::FlatScratch::Address:
      add_wave_offset(isa::kFlatScratch, flat);
      break;
    case isa::FlatScratch::HardwareRegisters:
      add_wave_offset(flat, flat);
      for (const unsigned word : {0U, 1U}) {
        code.push_back(make_instruction(M::s_setreg_b32, {}, {sgpr(flat + word)}));
        code.back().immediate = isa::pack_hardware_register({isa::kHardwareRegisterFlatScratch + word});
      }
      break;
    case isa::FlatScratch::Architected:
      WAVECC_UNREACHABLE("the hardware sets this up");
  }
  for (unsigned id = 0; id < block_ids; ++id) append(M::s_mov_b32, own_words + id, sgpr(inputs.user_sgprs + id));
}

void Frame::enter(Code& code, machine::KernelInputs& inputs) const {
  if (!function_.is_kernel) return access_lane_registers(code, /*is_store=*/true, callers_lanes_area_);
  if (!uses_scratch()) return;
  if (!target_.features.architected_scratch) set_up_scratch(code, inputs);
  code.push_back(make_instruction(M::s_mov_b32, {kFramePointer}, {constant(0)}));
}

void Frame::leave(Code& code, isa::Operand return_address) const {
  access_lane_registers(code, /*is_store=*/false, callers_lanes_area_);
  code.push_back(make_instruction(M::s_setpc_b64, {}, {return_address}));
}

void Frame::move_frame_pointer(Code& code, M op) const {
  if (bytes_ == 0) return;
  code.push_back(make_instruction(op, {kFramePointer}, {kFramePointer, constant(bytes_)}));
  if (machine::has_scratch_resource(target_))
    code.push_back(
        make_instruction(op, {kWaveFramePointer}, {kWaveFramePointer, constant(uint64_t{bytes_} * target_.wave_size)}));
}

void Frame::call(Code& code, isa::Operand target) const {
  access_lane_registers(code, /*is_store=*/true, own_lanes_area_);
  move_frame_pointer(code, M::s_add_u32);
  code.push_back(make_instruction(M::s_swappc_b64, {sgpr(machine::kReturnAddress, 2)}, {target}));
  move_frame_pointer(code, M::s_sub_u32);
  access_lane_registers(code, /*is_store=*/false, own_lanes_area_);
}

}  // namespace wavecc::regalloc
