// The expressions of assembly listings: numbers, symbols, C's operators and the functions that compilers use.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "elf/code_object_writer.h"
#include "isa/target.h"

namespace wavecc::assembly {

// A number, or an address: so many bytes into a section.
struct Value {
  int64_t number = 0;
  std::optional<elf::SectionId> section = std::nullopt;
  std::string modifier = {};  // what followed the symbol: "@rel32@lo"...
};

// Gives a symbol's value, or throws InputError. `depth` is to be passed on if that means evaluating something.
using SymbolLookup = std::function<Value(const std::string& name, unsigned depth)>;

// Throws InputError, also when expressions and the symbols that they use nest too deeply.
Value evaluate(std::string_view text, const isa::Target& target, const SymbolLookup& lookup, unsigned depth = 0);
int64_t to_number(const Value& value);

// The function extrasgprs: how many SGPRs an assembler adds to the numbered ones.
unsigned extra_sgprs(const isa::Target& target, bool uses_vcc, bool uses_flat_scratch, bool uses_xnack_mask);

}  // namespace wavecc::assembly
