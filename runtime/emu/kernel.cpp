// Validates a descriptor, and decodes each instruction the first time a wave reaches it.
#include "runtime/emu/kernel.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "encode/decoder.h"
#include "runtime/emu/check/operand_rules.h"
#include "runtime/emu/memory/memory_map.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw FaultError(FaultKind::InvalidDispatch, rule);
}

encode::DecodedInstruction decode_at(uint64_t address, const isa::Target& target, MemoryView& memory) {
  const MemoryRange* range = memory.find(address, 4);
  if (range == nullptr || range->access != Access::Code || address % 4 != 0)
    throw FaultError(FaultKind::Memory, formatted("control goes to {:#x}, where there is no code", address), address);
  std::array<uint32_t, 3> words = {};
  const size_t count = std::min<uint64_t>(words.size(), (range->start + range->size - address) / 4);
  std::memcpy(words.data(), reinterpret_cast<const void*>(address), count * 4);
  const auto decoded = encode::decode({words.data(), count}, target);
  if (!decoded)
    throw FaultError(FaultKind::IllegalInstruction,
                     formatted("control reaches {:#010x} {:#010x}, which is no {} instruction that the emulator knows",
                               words[0], words[1], target.name));
  return *decoded;
}

// SCC, VCCZ and EXECZ are seldom operands, so their entries in the register file are filled only on demand.
void run_with_status(Wave& wave, const Step& step) {
  wave.sgpr[isa::kVccz] = wave.lane_mask(isa::kVcc) == 0 ? 1 : 0;
  wave.sgpr[isa::kExecz] = wave.exec() == 0 ? 1 : 0;
  wave.sgpr[isa::kScc] = wave.scc ? 1 : 0;
  step.wrapped(wave, step);
}

bool reads_status(const Step& step) {
  return std::any_of(step.reads.begin(), step.reads.end(),
                     [](const RegisterUse& use) { return use.first >= isa::kVccz && use.first <= isa::kScc; });
}

}  // namespace

Kernel::Kernel(const isa::Target& target, uint64_t descriptor_address, const elf::DescriptorBytes& bytes, bool check)
    : target_(target),
      bytes_(bytes),
      descriptor_(elf::unpack_descriptor(bytes, target)),
      entry_(descriptor_address + static_cast<uint64_t>(descriptor_.entry_offset)),
      check_(check) {
  require(descriptor_address % elf::kKernelDescriptorSize == 0, "the descriptor is not aligned to 64 bytes");
  validate_descriptor();
  const unsigned granted = (descriptor_.vgpr_blocks + 1) * target.vgpr_descriptor_granule;
  vgpr_count_ = granted;
  if (target.accumulators == isa::Accumulators::Separate) agpr_count_ = granted;
  if (target.accumulators == isa::Accumulators::Unified) {
    vgpr_count_ = (descriptor_.accum_offset + 1) * 4;
    require(vgpr_count_ <= granted, "the descriptor's accum_offset is beyond its VGPRs");
    agpr_count_ = granted - vgpr_count_;
  }
  require(vgpr_count_ <= target.addressable_vgprs, "the descriptor asks for more VGPRs than a wave can have");
}

void Kernel::validate_descriptor() const {
  const elf::KernelDescriptor& d = descriptor_;
  require(!elf::sets_reserved_bits(bytes_, target_), "the descriptor sets reserved bits");
  require(entry_ % elf::kKernelEntryAlignment == 0, "the entry point is not aligned to 256 bytes");
  require(target_.wave_size == kMaxLanes || d.wave32 != 0,
          "the descriptor asks for wave64, and the emulator runs RDNA in wave32");
  require(d.user_sgpr_count >= elf::enabled_user_sgprs(d), "the descriptor enables more user SGPRs than it counts");
  require(d.user_sgpr_count <= 16, "the descriptor has more than 16 user SGPRs");
  require(d.work_item_id_dimensions <= 2, "the descriptor asks for a fourth work-item id");
  require(!target_.features.architected_scratch || (d.enable_private_segment_buffer | d.enable_flat_scratch_init) == 0,
          "the descriptor asks for scratch registers that a target with architected scratch lacks");
  const unsigned ids = d.enable_group_id_x + d.enable_group_id_y + d.enable_group_id_z + d.enable_group_info;
  require(!target_.hazards.user_sgpr_padding || d.user_sgpr_count + ids >= 16,
          "this target initialises SGPRs wrongly unless the user SGPRs are padded to make 16 with the group ids");
}

const Step& Kernel::step_at(uint64_t address, MemoryView& memory) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = step_by_address_.find(address); known != step_by_address_.end()) return *known->second;
  const encode::DecodedInstruction decoded = decode_at(address, target_, memory);
  Step& step = steps_.emplace_back();
  step.address = address;
  step.size = decoded.size * 4;
  step.instruction = decoded.instruction;
  step.info = &isa::info(step.instruction.op);
  prepare(step);
  step_by_address_.emplace(address, &step);
  return step;
}

void Kernel::prepare(Step& step) {
  describe_effects(step, target_);
  const auto refuse = [&step](std::string reason) {
    step.broken_rule = std::move(reason);
    step.run = [](Wave&, const Step& at) { throw FaultError(FaultKind::IllegalInstruction, at.broken_rule); };
  };
  if (std::string reason = missing_register(step); !reason.empty()) return refuse(std::move(reason));

  const isa::Instruction& instruction = step.instruction;
  step.dst_row = row_of(instruction.dst[0]);
  step.scalar.dst = scalar_target(instruction.dst[0]);
  for (unsigned slot = 0; slot < step.src_row.size(); ++slot) {
    step.src_row[slot] = row_of(instruction.src[slot]);
    step.scalar.src[slot] = scalar_source(instruction.src[slot], isa::dwords_of(step.info->src[slot], target_));
  }
  if (!prepare_control(step) && !prepare_scalar_alu(step) && !prepare_memory(step) &&
      !prepare_cross_lane(step, target_) && !prepare_matrix(step) && !prepare_vector_alu(step, *this))
    return refuse("the emulator does not implement this instruction with these modifiers");
  if (step.run != nullptr && reads_status(step)) {
    step.path = Path::Run;
    step.wrapped = std::exchange(step.run, run_with_status);
  }
  if (check_) step.broken_rule = broken_operand_rule(step, *this);
}

std::string Kernel::missing_register(const Step& step) const {
  for (const std::vector<RegisterUse>* uses : {&step.reads, &step.writes})
    for (const RegisterUse& use : *uses) {
      if (!use.is_vector()) continue;
      const bool is_agpr = use.first >= kFirstAgpr;
      const unsigned last = use.end() - 1 - (is_agpr ? kFirstAgpr : kFirstVgpr);
      const unsigned count = is_agpr ? agpr_count_ : vgpr_count_;
      if (last >= count)
        return formatted("{}{} is beyond the {} {}GPRs that the kernel declared", is_agpr ? 'a' : 'v', last, count,
                         is_agpr ? 'A' : 'V');
    }
  return {};
}

uint16_t Kernel::row_of(const isa::Operand& operand) const {
  if (!operand.is_vector()) return 0;
  return static_cast<uint16_t>(operand.index + (operand.is_agpr() ? vgpr_count_ : 0));
}

const Row* Kernel::constant_rows(uint64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits);
  if (is_new) {
    fill(entry->second[0], static_cast<uint32_t>(bits));
    fill(entry->second[1], static_cast<uint32_t>(bits >> 32));
  }
  return entry->second.data();
}

}  // namespace wavecc::emu
