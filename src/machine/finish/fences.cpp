// The waits and cache instructions that give each target CUDA's memory model. The sequences are those of the
// "Memory Model" tables in LLVM's AMDGPUUsage.
#include <algorithm>
#include <utility>

#include "machine/fence.h"
#include "machine/finish/passes.h"
#include "machine/finish/wait_instructions.h"

namespace wavecc::machine {
namespace {

using namespace isa;
using ir::Scope;

class FenceWriter {
 public:
  FenceWriter(std::vector<Instruction>& code, const AllocatedFunction& function, const Target& target,
              SourceLocation location)
      : code_(code),
        target_(target),
        location_(location),
        is_in_cu_mode_(function.is_kernel && function.descriptor.workgroup_processor_mode == 0) {}

  void write(Fence fence) {
    using enum Fence::Kind;
    if (fence.kind == Barrier) return write_barrier();
    if (fence.kind == Release || fence.kind == Full) write_back(fence.scope);
    append_wait(code_, kWaitForAll, target_, location_);
    if (fence.kind == Acquire || fence.kind == Full) invalidate(fence.scope);
  }

 private:
  void append(Op op, uint8_t cache = 0) { code_.push_back({.op = op, .cache = cache, .location = location_}); }

  static uint8_t bits_on_gfx942(Scope scope) { return scope == Scope::System ? kSc0 | kSc1 : kSc1; }

  void write_back(Scope scope) {
    switch (target_.memory_model) {
      case MemoryModel::Gfx90a:
        if (scope == Scope::System) append(Op::buffer_wbl2);
        return;
      case MemoryModel::Gfx942:
        if (scope != Scope::Block) append(Op::buffer_wbl2, bits_on_gfx942(scope));
        return;
      case MemoryModel::Gfx12:
        if (scope == Scope::System) append(Op::global_wb, scope_bits(CacheScope::System));
        return;
      case MemoryModel::Gfx9:
      case MemoryModel::Gfx10:
      case MemoryModel::Gfx11:
        return;
    }
  }

  // In WGP mode RDNA spreads a block over two L0 caches, so even its own stores need an invalidation to be seen.
  void invalidate(Scope scope) {
    const bool leaves_block = scope != Scope::Block;
    if (!leaves_block && is_in_cu_mode_) return;
    switch (target_.memory_model) {
      case MemoryModel::Gfx90a:
        if (scope == Scope::System) append(Op::buffer_invl2);
        [[fallthrough]];
      case MemoryModel::Gfx9:
        if (leaves_block) append(Op::buffer_wbinvl1_vol);
        return;
      case MemoryModel::Gfx942:
        if (leaves_block) append(Op::buffer_inv, bits_on_gfx942(scope));
        return;
      case MemoryModel::Gfx10:
      case MemoryModel::Gfx11:
        if (leaves_block) append(Op::buffer_gl1_inv);
        return append(Op::buffer_gl0_inv);
      case MemoryModel::Gfx12:
        return append(Op::global_inv, scope_bits(scope == Scope::System ? CacheScope::System
                                                 : leaves_block         ? CacheScope::Device
                                                                        : CacheScope::Engine));
    }
  }

  // On gfx90a and gfx942 a block's vector accesses pass through one cache in order, so only LDS needs a wait.
  void write_barrier() {
    const bool is_in_order = target_.memory_model == MemoryModel::Gfx90a || target_.memory_model == MemoryModel::Gfx942;
    Wait wait = is_in_order ? kWaitForNothing : kWaitForAll;
    wait[kLdsCounter] = 0;
    append_wait(code_, wait, target_, location_);
    if (is_available(Op::s_barrier, target_)) {
      append(Op::s_barrier);
    } else {
      append(Op::s_barrier_signal);
      code_.back().src[0] = constant(static_cast<uint32_t>(kGroupBarrier));
      append(Op::s_barrier_wait);
      code_.back().immediate = static_cast<uint16_t>(kGroupBarrier);
    }
    invalidate(Scope::Block);
  }

  std::vector<Instruction>& code_;
  const Target& target_;
  SourceLocation location_;
  bool is_in_cu_mode_;
};

}  // namespace

void expand_fences(AllocatedFunction& function, const Target& target) {
  const auto is_fence = [](const Instruction& instruction) { return instruction.op == Op::fence; };
  for (AllocatedBlock& block : function.blocks) {
    if (std::ranges::none_of(block.instructions, is_fence)) continue;
    for (const Instruction& instruction : std::exchange(block.instructions, {})) {
      if (is_fence(instruction)) {
        FenceWriter(block.instructions, function, target, instruction.location)
            .write(Fence::unpack(instruction.immediate));
      } else {
        block.instructions.push_back(instruction);
      }
    }
  }
}

}  // namespace wavecc::machine
