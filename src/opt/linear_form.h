// Writes an address as a sum of multiples of values, plus a constant.
#pragma once

#include <optional>

#include "ir/builder.h"
#include "ir/value_facts.h"
#include "opt/passes.h"
#include "opt/uniformity_guess.h"

namespace wavecc::opt {

// How an I32 counts towards a 64-bit sum.
enum class Extension : uint8_t { None, Signed, Unsigned };

struct Term {
  Value value;
  Extension extension = Extension::None;
  int64_t factor = 0;

  auto operator<=>(const Term&) const = default;
};

// Exact in the address's own width. An extension is taken through only the operations that are known not to wrap.
struct LinearForm {
  SmallVector<Term, 6> terms;  // sorted; a pointer's base is among them
  int64_t constant = 0;
  bool is_shorter = false;  // parts of the address cancelled, as in a[i / n][i % n]
};

LinearForm linear_form(const Function& function, const ValueFacts& facts, Value address);

LinearForm difference(const LinearForm& first, const LinearForm& second);
// Writes code that gives whether a difference of two pointers is zero.
Value is_zero(Builder& builder, const LinearForm& distance);

// An address in the cheapest form that a global access has.
struct LaneSplit {
  Value base;         // a pointer that seems the same in all lanes
  Value lane_offset;  // an I64 that fits 32 bits
  int64_t constant = 0;
};

// Builds nothing unless the form has such parts.
std::optional<LaneSplit> split_by_lane(Builder& builder, const ValueFacts& facts, const UniformityGuess& uniformity,
                                       const LinearForm& form);

// Whether extending an instruction's operands, and working in 64 bits, gives the extension of its result.
inline bool is_exact(const Instruction& instruction, Extension extension) {
  return extension == Extension::None ||
         instruction.has(extension == Extension::Signed ? kNoSignedWrap : kNoUnsignedWrap);
}

// How `instruction`, under `extension`, is linear in its operands.
struct LinearStep {
  enum class Kind : uint8_t { Opaque, Sum, Difference, Scaled, Extended };

  Kind kind = Kind::Opaque;
  int64_t factor = 0;                     // Scaled: what the first operand is multiplied by
  Extension extension = Extension::None;  // of the operands
};

LinearStep linear_step(const Function& function, const ValueFacts& facts, const Instruction& instruction,
                       Extension extension);
Value in_64_bits(Builder& builder, Value value, Extension extension);
int64_t extended_constant(const Instruction& constant, Extension extension);

}  // namespace wavecc::opt
