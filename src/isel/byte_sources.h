// Recognises shifts, masks and ors that only move whole bytes about.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/ir.h"
#include "ir/value_facts.h"

namespace wavecc::isel {

// The operands of v_perm_b32: each byte of `selector` names a byte of high:low, or is 0x0c for zero.
struct BytePermutation {
  ir::Value high;
  ir::Value low;
  uint32_t selector = 0;
};

// For an I32 `or`, if one permutation does the work of at least three operations of its block.
std::optional<BytePermutation> find_byte_permutation(const ir::Function& function, const ir::ValueFacts& facts,
                                                     const ir::Instruction& root);

}  // namespace wavecc::isel
