// From the "Memory Model" tables in LLVM's AMDGPUUsage.
#include "isel/memory_model.h"

#include "ir/queries.h"
#include "support/error.h"

namespace wavecc::isel {

// The bit that makes a read-modify-write return its old value is the encoder's business.
// A volatile or atomic store always gets some bit, by which a checker of the machine code tells it from a plain one.
// Where those tables give none, it is the one that Mesa's ac_get_hw_cache_flags gives a store of device scope, or on
// GFX11 that of a volatile store.
uint8_t cache_bits(const ir::Instruction& access, const isa::Target& target) {
  using enum isa::MemoryModel;
  const bool is_volatile = !ir::has_property(access.op, ir::kAtomic);
  const bool loads = access.op == ir::Op::Load || access.op == ir::Op::AtomicLoad;
  const bool only_moves = is_volatile || loads || access.op == ir::Op::AtomicStore;
  const bool reaches_system = is_volatile || static_cast<ir::Scope>(access.immediate) == ir::Scope::System;
  switch (target.memory_model) {
    case Gfx9:
    case Gfx90a:
      return only_moves ? isa::kGlc : 0;
    case Gfx942:
      if (only_moves) return isa::kSc1 | (reaches_system ? isa::kSc0 : 0);
      return reaches_system ? isa::kSc1 : 0;
    case Gfx10:
      return (only_moves ? isa::kGlc : 0) | (loads ? isa::kDlc : 0);
    case Gfx11:
      return (loads ? isa::kGlc : 0) | (is_volatile || access.op == ir::Op::AtomicStore ? isa::kDlc : 0);
    case Gfx12:
      return isa::scope_bits(reaches_system ? isa::CacheScope::System : isa::CacheScope::Device);
  }
  WAVECC_UNREACHABLE("an unknown memory model");
}

}  // namespace wavecc::isel
