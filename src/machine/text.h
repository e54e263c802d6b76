// Machine IR as text, which docs/back-end.md describes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/allocated_program.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {

inline constexpr std::string_view kTextFormat = "wavecc-mir";
inline constexpr unsigned kTextVersion = 1;
inline constexpr unsigned kTextVersionWithAssembly = 2;
// Starts the word that spells a statement of assembly, in which %XX stands for a byte.
inline constexpr std::string_view kAssemblyTextMark = "text:";

// Each table follows its enumeration. A Kind::Machine instruction goes by its opcode.
inline constexpr std::string_view kKindNames[] = {"",        "copy", "input",  "logical_end", "ordering",
                                                  "address", "call", "return", "assembly"};
inline constexpr std::string_view kFlagNames[] = {
    "ordered", "unchanging", "dpp", "keeps_sources", "may_overwrite_addend", "seldom", "sdwa"};

// The numbers that an instruction has beside its operands, each written as NAME:NUMBER unless it has its default.
template <typename SomeInstruction, typename Visit>
void for_each_field(SomeInstruction& instruction, Visit visit) {
  const Instruction usual;
  visit("neg", instruction.neg, usual.neg);
  visit("abs", instruction.abs, usual.abs);
  visit("neg_hi", instruction.neg_hi, usual.neg_hi);
  visit("op_sel", instruction.op_sel, usual.op_sel);
  visit("op_sel_hi", instruction.op_sel_hi, usual.op_sel_hi);
  visit("cache", instruction.cache, usual.cache);
  visit("offset", instruction.offset, usual.offset);
  visit("offset1", instruction.offset1, usual.offset1);
  visit("immediate", instruction.immediate, usual.immediate);
  visit("reference", instruction.reference, usual.reference);
}

// Each function starts with the format's name and version, so any run of them can be read back.
std::string to_text(const Function& function);
// Whether its first word, comments aside, is the format's name.
bool is_text(std::string_view text);
// Throws InputError, with the line's number, unless the text is well formed and passes `find_fault`.
std::vector<Function> parse(std::string_view text, const isa::Target& target);

// Once it has registers, in the syntax of a listing.
std::string to_text(std::string_view name, const std::vector<AllocatedBlock>& blocks, const isa::Target& target);

}  // namespace wavecc::machine
