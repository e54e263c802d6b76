#include "isel/memory_model.h"

#include "isa/immediates.h"

namespace wavecc::isel {

using isa::MemoryModel;
using M = isa::Op;

namespace {

// For gfx942's cache instructions.
uint8_t scope_bits(ir::Scope scope) { return scope == ir::Scope::System ? isa::kSc0 | isa::kSc1 : isa::kSc1; }

// GFX11 spreads a block over two L0 caches, so even a block's own stores need an invalidation to be seen.
void emit_invalidation(Emitter& out, ir::Scope scope) {
  const MemoryModel model = out.target().memory_model;
  const bool leaves_block = scope != ir::Scope::Block;
  if (model == MemoryModel::Gfx11) {
    if (leaves_block) out.ordered(M::buffer_gl1_inv);
    out.ordered(M::buffer_gl0_inv);
  } else if (model == MemoryModel::Gfx942 && leaves_block) {
    out.ordered(M::buffer_inv).cache = scope_bits(scope);
  } else if (leaves_block) {
    if (model == MemoryModel::Gfx90a && scope == ir::Scope::System) out.ordered(M::buffer_invl2);
    out.ordered(M::buffer_wbinvl1_vol);
  }
}

}  // namespace

void emit_memory_wait(Emitter& out) {
  out.ordered(M::s_waitcnt, isa::pack_wait_counts({.vm = 0, .lgkm = 0}, out.target()));
  if (out.target().features.separate_store_counter) out.ordered(M::s_waitcnt_vscnt).src[0] = machine::named(isa::kNull);
}

// The sequences are those of the "Memory Model" tables in LLVM's AMDGPUUsage.
void emit_release(Emitter& out, ir::Scope scope) {
  const MemoryModel model = out.target().memory_model;
  if (model == MemoryModel::Gfx942 && scope != ir::Scope::Block) out.ordered(M::buffer_wbl2).cache = scope_bits(scope);
  if (model == MemoryModel::Gfx90a && scope == ir::Scope::System) out.ordered(M::buffer_wbl2);
  emit_memory_wait(out);
}

void emit_acquire(Emitter& out, ir::Scope scope) {
  emit_memory_wait(out);
  emit_invalidation(out, scope);
}

void emit_fence(Emitter& out, ir::Scope scope) {
  emit_release(out, scope);
  emit_invalidation(out, scope);
}

// On gfx90a and gfx942 a block's vector accesses pass through one cache in order, so only LDS needs a wait.
void emit_barrier(Emitter& out) {
  const MemoryModel model = out.target().memory_model;
  if (model == MemoryModel::Gfx90a || model == MemoryModel::Gfx942) {
    out.ordered(M::s_waitcnt, isa::pack_wait_counts({.lgkm = 0}, out.target()));
  } else {
    emit_memory_wait(out);
  }
  out.ordered(M::s_barrier);
  if (model == MemoryModel::Gfx11) out.ordered(M::buffer_gl0_inv);
}

uint8_t volatile_cache_bits(const isa::Target& target, bool is_load) {
  if (target.memory_model == MemoryModel::Gfx942) return isa::kSc0 | isa::kSc1;
  return (is_load ? isa::kGlc : 0) | (target.memory_model == MemoryModel::Gfx11 ? isa::kDlc : 0);
}

// The bit that makes a read-modify-write return its old value is the encoder's business.
uint8_t atomic_cache_bits(const isa::Target& target, ir::Op op, ir::Scope scope) {
  const bool is_plain = op == ir::Op::AtomicLoad || op == ir::Op::AtomicStore;
  if (target.memory_model != MemoryModel::Gfx942) return op == ir::Op::AtomicLoad ? isa::kGlc : 0;
  if (scope == ir::Scope::System) return isa::kSc1 | (is_plain ? isa::kSc0 : 0);
  return is_plain ? isa::kSc1 : 0;
}

}  // namespace wavecc::isel
