// The waits, cache instructions and cache bits that give each target CUDA's memory model.
#pragma once

#include <cstdint>

#include "ir/ir.h"
#include "isel/emitter.h"

namespace wavecc::isel {

// Waits until the wave's loads and stores are done.
void emit_memory_wait(Emitter& out);
// What goes before an access that releases, and after one that acquires. A fence is both.
void emit_release(Emitter& out, ir::Scope scope);
void emit_acquire(Emitter& out, ir::Scope scope);
void emit_fence(Emitter& out, ir::Scope scope);
void emit_barrier(Emitter& out);

// For accesses that may reach global memory.
uint8_t volatile_cache_bits(const isa::Target& target, bool is_load);
uint8_t atomic_cache_bits(const isa::Target& target, ir::Op op, ir::Scope scope);

}  // namespace wavecc::isel
