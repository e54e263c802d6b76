// Lays the sections out, and turns expressions into bytes and fixups.
#include "assembly/linker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "assembly/descriptor_block.h"
#include "elf/amdgpu_elf.h"
#include "elf/line_table.h"
#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::assembly {

using elf::FixupKind;
using elf::SectionId;

Value Linker::address_of(Place place) const {
  if (!is_laid_out_) throw InputError("a size or an alignment cannot depend on a label");
  const InputSection& section = sections[place.section];
  return {static_cast<int64_t>(section.start + place.offset), section.kind};
}

Value Linker::symbol_value(const std::string& name, unsigned depth) {
  const auto found = symbols.find(name);
  if (found == symbols.end() || (!found->second.label && !found->second.definition))
    throw InputError(formatted("'{}' is not defined", name));
  ListingSymbol& symbol = found->second;
  if (!symbol.value) symbol.value = symbol.label ? address_of(*symbol.label) : value_of(*symbol.definition, depth + 1);
  return *symbol.value;
}

Value Linker::value_of(const Deferred& expression, unsigned depth) {
  const unsigned outer_line = std::exchange(line, expression.line);
  const SymbolLookup lookup = [&](const std::string& name, unsigned inner_depth) {
    return name == "." ? address_of(expression.place) : symbol_value(name, inner_depth);
  };
  Value value = evaluate(expression.text, *target, lookup, depth);
  line = outer_line;
  return value;
}

void Linker::join_sections() {
  for (InputSection& section : sections) {
    elf::SectionContents& joined = contents_[section.kind];
    joined.alignment = std::max(joined.alignment, section.contents.alignment);
    section.start = align_up(joined.bytes.size() + joined.zero_bytes, section.contents.alignment);
    if (section.kind == SectionId::Bss) {
      joined.zero_bytes = section.start + section.size();
    } else {
      joined.bytes.resize(section.start);
      joined.bytes.insert(joined.bytes.end(), section.contents.bytes.begin(), section.contents.bytes.end());
    }
  }
  is_laid_out_ = true;
}

void Linker::write(Place place, const void* bytes, size_t size) {
  const Value address = address_of(place);
  if (address.section != SectionId::Bss) {
    std::memcpy(&contents_[*address.section].bytes[address.number], bytes, size);
  } else if (const auto* first = static_cast<const char*>(bytes);
             std::count(first, first + size, 0) != static_cast<ptrdiff_t>(size)) {
    throw InputError(".bss can hold only zeros");
  }
}

void Linker::apply_address(const Patch& patch, Value value) {
  const Value place = address_of(patch.expression.place);
  const bool is_pointer = patch.width == 8 && value.modifier.empty();
  const bool is_indirect = value.modifier.starts_with("@gotpcrel32@");
  const bool is_relative = patch.width == 4 && (is_indirect || value.modifier.starts_with("@rel32@")) &&
                           (value.modifier.ends_with("@lo") || value.modifier.ends_with("@hi"));
  if (place.section == SectionId::Bss || (!is_pointer && !is_relative))
    throw InputError(
        "an address goes in a .quad of a data section, or in a literal as NAME@rel32@lo and NAME@rel32@hi");
  if (is_indirect) {
    // The symbol's address is kept in a slot of .data, and the addend applies to the slot's address.
    const std::string_view text = patch.expression.text;
    const Value symbol = value_of({text.substr(0, text.rfind("@gotpcrel32")), patch.expression.place, line});
    if (!symbol.section) throw InputError("@gotpcrel32 follows the name of a function or a variable");
    elf::SectionContents& data = contents_[SectionId::Data];
    const auto [slot, is_new] =
        table_slots_.try_emplace({*symbol.section, symbol.number}, align_up(data.bytes.size(), 8));
    if (is_new) {
      data.alignment = std::max(data.alignment, 8U);
      data.bytes.resize(slot->second + 8);
      contents_.fixups.push_back({FixupKind::Absolute64, SectionId::Data, static_cast<uint64_t>(slot->second),
                                  *symbol.section, symbol.number});
    }
    value.number = static_cast<int64_t>(static_cast<uint64_t>(value.number) - symbol.number + slot->second);
    value.section = SectionId::Data;
  }
  const FixupKind kind = is_pointer                        ? FixupKind::Absolute64
                         : value.modifier.ends_with("@lo") ? FixupKind::RelativeLow32
                                                           : FixupKind::RelativeHigh32;
  contents_.fixups.push_back({kind, *place.section, static_cast<uint64_t>(place.number), *value.section, value.number});
}

void Linker::apply(const Patch& patch) {
  line = patch.expression.line;
  Value value = value_of(patch.expression);
  if (patch.is_branch && value.section) {
    const Value place = address_of(patch.expression.place);
    const auto distance = static_cast<int64_t>(static_cast<uint64_t>(value.number) - place.number - 4);
    if (value.section != place.section || distance % 4 != 0) throw InputError("a branch must go to an instruction");
    if (distance / 4 != static_cast<int16_t>(distance / 4))
      throw InputError("the branch's target is more than 32767 dwords away");
    value = {distance / 4};
  }
  if (value.section) return apply_address(patch, std::move(value));
  const unsigned bits = 8 * patch.width;
  if (bits < 64 && (value.number < -(int64_t{1} << (bits - 1)) || value.number >= int64_t{1} << bits))
    throw InputError(formatted("{} does not fit in {} bits", value.number, bits));
  write(patch.expression.place, &value.number, patch.width);
}

void Linker::write_descriptor(const DescriptorText& text) {
  DescriptorBlock block(*target, elf_flags);
  for (const auto& [directive, expression] : text.directives) {
    line = expression.line;
    block.set(directive, to_number(value_of(expression)));
  }
  line = text.start.line;
  const elf::DescriptorBytes bytes = pack_descriptor(block.finish(), *target);
  const Value place = address_of(text.start.place);
  const Value entry = symbol_value(text.kernel, 0);
  if (place.section == SectionId::Bss || place.number % elf::kKernelDescriptorSize != 0)
    throw InputError("a descriptor belongs in .rodata, after '.p2align 6'");
  if (entry.section != SectionId::Text || entry.number % elf::kKernelEntryAlignment != 0)
    throw InputError(formatted("the kernel '{}' must be in .text, after '.p2align 8'", text.kernel));
  write(text.start.place, bytes.data(), bytes.size());
  contents_[SectionId::Text].alignment = std::max(contents_[SectionId::Text].alignment, elf::kKernelEntryAlignment);
  contents_[*place.section].alignment = std::max(contents_[*place.section].alignment, elf::kKernelDescriptorSize);
  const auto offset = static_cast<uint64_t>(place.number);
  contents_.symbols.push_back(
      {text.kernel + std::string(elf::kDescriptorSuffix), *place.section, offset, bytes.size()});
  contents_.fixups.push_back({FixupKind::Relative64, *place.section, offset + elf::kEntryOffsetPosition,
                              SectionId::Text, entry.number + elf::kEntryOffsetPosition});
}

void Linker::add_symbols() {
  for (const auto& [name, symbol] : symbols) {
    if (!symbol.label || name.starts_with(".L")) continue;
    const Value address = address_of(*symbol.label);
    const auto size = static_cast<uint64_t>(symbol.size ? to_number(value_of(*symbol.size)) : 0);
    if (size > sections[symbol.label->section].size() - symbol.label->offset) {
      line = symbol.size->line;
      throw InputError(formatted("'{}' is larger than the rest of its section", name));
    }
    contents_.symbols.push_back(
        {name, *address.section, static_cast<uint64_t>(address.number), size, symbol.is_function, symbol.is_global});
  }
}

void Linker::add_line_table() {
  // The last of several locations at one address is the one that counts.
  std::map<int64_t, const LocationText*> by_address;
  for (const LocationText& location : locations)
    if (const Value address = address_of(location.place); address.section == SectionId::Text)
      by_address[address.number] = &location;
  elf::LineTable table;
  for (const auto& [address, location] : by_address)
    table.add(address, location->path, location->line, location->column);
  contents_.extra_sections = table.sections(contents_[SectionId::Text].bytes.size());
}

elf::CodeObjectContents Linker::link() {
  contents_.elf_flags = elf_flags;
  contents_.metadata_note = metadata_note;
  join_sections();
  for (const Patch& patch : patches) apply(patch);
  add_symbols();
  for (const DescriptorText& descriptor : descriptors) write_descriptor(descriptor);
  add_line_table();
  return std::move(contents_);
}

}  // namespace wavecc::assembly
