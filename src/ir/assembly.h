// What the immediate of an Assembly or PureAssembly instruction stands for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// The most that one statement writes, and the most that one operand has.
inline constexpr unsigned kMaxAssemblyWords = 64;

struct AssemblyOperand {
  enum class File : char { Vector = 'v', Scalar = 's', Accumulator = 'a', Constant = 'n' };

  File file = File::Vector;
  unsigned words = 1;  // a constant has two
  bool is_read = false;
  bool is_written = false;
};

// The instruction has an I32 operand for each word that is read, but one I64 for a constant, in the order of
// `operands`. Its result has the words that are written, in that order too.
struct Assembly {
  // "=v1,+s2,n2:v_mov_b32 {0}, {2}", which is also its form in the IR's text.
  std::string spelled() const;
  unsigned written_words() const;
  size_t value_count() const;
  // Whether all the lanes get the same results.
  bool is_uniform() const;
  // Whether it may mean something for one lane that depends on which others are running.
  bool spans_lanes() const;

  std::vector<AssemblyOperand> operands;
  // {N} is an operand, and {N.K} its word K. Of a constant, {N:dpp} is the DPP control with that number, and {N:bits}
  // the list of its three lowest bits. A first line "; NAME" says which builtin this is, for messages.
  std::string text;
};

constexpr bool is_assembly(Op op) { return op == Op::Assembly || op == Op::PureAssembly; }

// Equal statements get the same number, which lasts as long as the process. So instructions can move between
// functions and modules without any table going with them.
uint32_t number_of(const Assembly& assembly);
const Assembly& assembly_numbered(uint64_t number);
// The inverse of Assembly::spelled. Throws InputError.
Assembly read_assembly(std::string_view spelled);

// The narrowest type that has so many words; Void for none.
Type type_holding(unsigned words);

}  // namespace wavecc::ir
