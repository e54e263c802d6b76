// Reads a listing line by line. Whatever depends on a symbol's value is left for the linker.
#include "assembly/assembler.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <string>

#include "assembly/linker.h"
#include "assembly/macros.h"
#include "elf/amdgpu_elf.h"
#include "elf/directives.h"
#include "elf/document.h"
#include "elf/metadata.h"
#include "encode/cursor.h"
#include "encode/encoder.h"
#include "encode/parser.h"
#include "isa/legality.h"
#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::assembly {
namespace {

using elf::SectionId;
using encode::Cursor;

constexpr int64_t kLargestAlignment = 1 << 16;
constexpr uint64_t kMaxBytes = uint64_t{1} << 28;
constexpr uint64_t kMaxZeroBytes = uint64_t{1} << 35;

std::optional<SectionId> kind_of_section(std::string_view name) {
  constexpr std::pair<std::string_view, SectionId> kKinds[] = {
      {".text", SectionId::Text}, {".rodata", SectionId::Rodata}, {".data", SectionId::Data}, {".bss", SectionId::Bss}};
  for (const auto& [prefix, kind] : kKinds)
    if (name.starts_with(prefix) && (name.size() == prefix.size() || name[prefix.size()] == '.')) return kind;
  return std::nullopt;
}

class Assembler {
 public:
  Assembler(std::string_view listing, const isa::Target* target) : rest_(listing) {
    linker_.target = target;
    if (target != nullptr) linker_.elf_flags = target->elf_flags;
    enter_section(".text");
  }

  std::vector<uint8_t> run() {
    while (next_line()) parse_statement();
    target();
    return elf::write_code_object(linker_.link());
  }

  unsigned line() const { return linker_.line; }

 private:
  struct Directive {
    std::string_view name;
    void (Assembler::*parse)(unsigned);
    unsigned argument = 0;
    bool is_about_contents = true;
  };

  bool next_line() {
    if (rest_.empty()) return false;
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
    ++linker_.line;
    cursor_ = Cursor(line);
    return true;
  }

  const isa::Target& target() const {
    if (linker_.target == nullptr) throw InputError("the listing has no .amdgcn_target, so give -arch=");
    return *linker_.target;
  }

  InputSection& section() { return linker_.sections[section_]; }
  Place here() { return {section_, section().size()}; }
  Deferred defer(std::string_view text) { return {text, here(), linker_.line}; }

  int64_t number_between(int64_t least, int64_t most) {
    target();
    const int64_t value = to_number(linker_.value_of(defer(cursor_.until_comma())));
    if (value < least || value > most)
      throw InputError(formatted("{} is out of range: it must be from {} to {}", value, least, most));
    return value;
  }

  void parse_statement() {
    while (!cursor_.at_end()) {
      Cursor start = cursor_;
      const std::string name = cursor_.name();
      if (cursor_.accept(":")) {
        if (!is_discarding_) define(name).label = here();
        continue;
      }
      if (cursor_.accept("=")) return assign(name);
      if (name.starts_with('.')) return parse_directive(name);
      if (is_discarding_) throw InputError("instructions belong in .text");
      return add_instruction(start.rest());
    }
  }

  ListingSymbol& define(const std::string& name) {
    ListingSymbol& symbol = linker_.symbols[name];
    if (symbol.label || symbol.definition) throw InputError(formatted("'{}' is already defined", name));
    return symbol;
  }

  void assign(const std::string& name) {
    define(name).definition = defer(cursor_.until_comma());
    cursor_.expect_end();
  }

  void add_instruction(std::string_view text) {
    const encode::ParsedInstruction parsed = encode::parse_instruction(text, target());
    if (const char* rule = isa::broken_rule(parsed.instruction, target())) throw InputError(rule);
    if (section().size() % 4 != 0) throw InputError("an instruction must start at a multiple of 4 bytes");
    const encode::EncodedInstruction encoded = encode::encode(parsed.instruction, target());
    for (const uint32_t word : encoded.view()) append(word, 4, 1);
    if (parsed.symbolic.empty()) return;
    const bool is_branch = info(parsed.instruction.op).has(isa::kBranch);
    linker_.patches.push_back(
        {{parsed.symbolic, {section_, section().size() - 4}, linker_.line}, is_branch ? 2U : 4U, is_branch});
  }

  void append(uint64_t value, unsigned width, uint64_t count) {
    elf::SectionContents& contents = section().contents;
    const bool is_bss = section().kind == SectionId::Bss;
    uint64_t& total = is_bss ? total_zero_bytes_ : total_bytes_;
    total += width * count;
    if (total > (is_bss ? kMaxZeroBytes : kMaxBytes)) throw InputError("the sections are too large");
    if (is_bss) {
      if (value != 0) throw InputError(".bss can hold only zeros");
      contents.zero_bytes += width * count;
    } else if (value == 0) {
      contents.bytes.resize(contents.bytes.size() + width * count);
    } else {
      for (uint64_t index = 0; index < width * count; ++index)
        contents.bytes.push_back(static_cast<uint8_t>(value >> (8 * (index % width))));
    }
  }

  void parse_directive(std::string_view name) {
    using A = Assembler;
    static constexpr Directive kDirectives[] = {
        {".byte", &A::parse_values, 1},
        {".short", &A::parse_values, 2},
        {".long", &A::parse_values, 4},
        {".quad", &A::parse_values, 8},
        {".ascii", &A::parse_strings, 0},
        {".asciz", &A::parse_strings, 1},
        {".zero", &A::parse_space},
        {".space", &A::parse_space},
        {".fill", &A::parse_fill},
        {".p2align", &A::parse_power_alignment, 1},
        {".p2alignl", &A::parse_power_alignment, 4},
        {".balign", &A::parse_byte_alignment, 1},
        {".balignl", &A::parse_byte_alignment, 4},
        {".amdhsa_kernel", &A::parse_descriptor},
        {".loc", &A::parse_location},
        {".globl", &A::parse_binding, 1, false},
        {".global", &A::parse_binding, 1, false},
        {".weak", &A::parse_binding, 1, false},
        {".local", &A::parse_binding, 0, false},
        {".type", &A::parse_type, 0, false},
        {".size", &A::parse_size, 0, false},
        {".set", &A::parse_set, 0, false},
        {".comm", &A::parse_common, 0, false},
        {".section", &A::parse_section, 0, false},
        {".file", &A::parse_file, 0, false},
        {".amdgcn_target", &A::parse_target, 0, false},
        {".amdhsa_code_object_version", &A::parse_version, 0, false},
        {".amdgpu_metadata", &A::parse_metadata, 0, false},
    };
    static constexpr std::string_view kWithoutEffect[] = {".protected", ".hidden", ".ident", ".addrsig",
                                                          ".addrsig_sym"};
    const auto* found = std::find_if(std::begin(kDirectives), std::end(kDirectives),
                                     [&](const Directive& directive) { return directive.name == name; });
    if (found != std::end(kDirectives)) {
      if (is_discarding_ && found->is_about_contents) return;
      (this->*found->parse)(found->argument);
    } else if (kind_of_section(name)) {
      enter_section(std::string(name));
    } else if (is_discarding_ || name.starts_with(".cfi_") ||
               std::count(std::begin(kWithoutEffect), std::end(kWithoutEffect), name) != 0) {
      return;
    } else {
      throw InputError(formatted("unknown directive '{}'", name));
    }
    cursor_.expect_end();
  }

  void skip_rest() { cursor_ = Cursor(""); }

  // Sections that are not loaded (comments, debugging information) are left out.
  void enter_section(const std::string& name) {
    const std::optional<SectionId> kind = kind_of_section(name);
    is_discarding_ = !kind;
    if (!kind) return;
    const auto [entry, is_new] = section_numbers_.try_emplace(name, linker_.sections.size());
    if (is_new) linker_.sections.push_back({.name = name, .kind = *kind});
    section_ = entry->second;
  }

  void parse_section(unsigned /*argument*/) {
    const std::string name = cursor_.name();
    enter_section(name);
    if (is_discarding_ && cursor_.accept(",") && cursor_.peek() == '"' &&
        cursor_.string().find('a') != std::string::npos)
      throw InputError(formatted("the section '{}' is not supported: use .text, .rodata, .data or .bss", name));
    skip_rest();
  }

  void parse_values(unsigned width) {
    do {
      linker_.patches.push_back({defer(cursor_.until_comma()), width});
      append(0, width, 1);
    } while (cursor_.accept(","));
  }

  void parse_strings(unsigned terminators) {
    do {
      for (const unsigned char letter : cursor_.string()) append(letter, 1, 1);
      append(0, 1, terminators);
    } while (cursor_.accept(","));
  }

  uint64_t optional_number(int64_t least, int64_t most, int64_t otherwise) {
    return cursor_.accept(",") ? number_between(least, most) : otherwise;
  }

  void parse_space(unsigned /*argument*/) {
    const int64_t count = number_between(0, kMaxZeroBytes);
    append(optional_number(-128, 255, 0), 1, count);
  }

  void parse_fill(unsigned /*argument*/) {
    const int64_t count = number_between(0, kMaxZeroBytes);
    const auto width = static_cast<unsigned>(optional_number(1, 8, 1));
    append(optional_number(INT64_MIN, INT64_MAX, 0), width, count);
  }

  void align(uint64_t alignment, unsigned width) {
    if (!std::has_single_bit(alignment)) throw InputError("an alignment must be a power of two");
    uint64_t filler = optional_number(INT32_MIN, UINT32_MAX, 0);
    if (section().kind == SectionId::Text && width == 1 && filler == 0) {
      filler = elf::kNopWord;
      width = 4;
    }
    uint32_t& most = section().contents.alignment;
    // Joining the sections may add this much again.
    if (alignment > most) total_bytes_ += alignment;
    most = std::max(most, static_cast<uint32_t>(alignment));
    const uint64_t gap = align_up(section().size(), alignment) - section().size();
    append(0, 1, gap % width);
    append(filler, width, gap / width);
  }
  void parse_power_alignment(unsigned width) {
    align(uint64_t{1} << number_between(0, std::countr_zero(uint64_t{kLargestAlignment})), width);
  }
  void parse_byte_alignment(unsigned width) { align(number_between(1, kLargestAlignment), width); }

  void parse_binding(unsigned is_global) { linker_.symbols[cursor_.name()].is_global = is_global != 0; }

  std::string name_and_comma() {
    std::string name = cursor_.name();
    cursor_.expect(",");
    return name;
  }

  void parse_type(unsigned /*argument*/) {
    ListingSymbol& symbol = linker_.symbols[name_and_comma()];
    cursor_.expect("@");
    symbol.is_function = cursor_.word() == "function";
  }

  void parse_size(unsigned /*argument*/) {
    ListingSymbol& symbol = linker_.symbols[name_and_comma()];
    symbol.size = defer(cursor_.until_comma());
  }

  void parse_set(unsigned /*argument*/) { assign(name_and_comma()); }

  void parse_common(unsigned /*argument*/) {
    const size_t outer_section = section_;
    const bool was_discarding = is_discarding_;
    ListingSymbol& symbol = define(name_and_comma());
    enter_section(".bss.common");
    symbol.size = defer(Cursor(cursor_).until_comma());
    const int64_t size = number_between(0, kMaxZeroBytes);
    align(optional_number(1, kLargestAlignment, 1), 1);
    symbol.label = here();
    append(0, 1, size);
    section_ = outer_section;
    is_discarding_ = was_discarding;
  }

  void parse_file(unsigned /*argument*/) {
    if (cursor_.peek() == '"') return skip_rest();
    std::string& path = files_[cursor_.integer()];
    while (cursor_.peek() == '"') path = cursor_.string();  // a directory may come first
    skip_rest();
  }

  void parse_location(unsigned /*argument*/) {
    const auto file = files_.find(cursor_.integer());
    if (file == files_.end()) throw InputError("no .file directive has given this number to a file");
    LocationText location{
        .place = here(), .path = file->second, .line = static_cast<uint32_t>(cursor_.integer_between(0, INT32_MAX))};
    if (cursor_.peek() >= '0' && cursor_.peek() <= '9')
      location.column = static_cast<uint32_t>(cursor_.integer_between(0, INT32_MAX));
    linker_.locations.push_back(std::move(location));
    skip_rest();
  }

  void parse_target(unsigned /*argument*/) {
    const std::string id = cursor_.string();
    const size_t start = id.find("gfx");
    const isa::Target* named =
        start == std::string::npos ? nullptr : isa::find_target(std::string_view(id).substr(start));
    if (named == nullptr) throw InputError(formatted("the target '{}' is not supported", id));
    if (linker_.target != nullptr && linker_.target != named)
      throw InputError(formatted("the listing is for {}, not {}", named->name, linker_.target->name));
    linker_.target = named;
    linker_.elf_flags = elf::elf_flags_of(*named, id);
  }

  // Version 6 differs only in what a linker would say of generic targets.
  void parse_version(unsigned /*argument*/) { cursor_.integer_between(5, 6); }

  void next_line_before(std::string_view end) {
    if (!next_line()) throw InputError(formatted("{} is missing", end));
  }

  void parse_descriptor(unsigned /*argument*/) {
    DescriptorText text{.kernel = cursor_.name(), .start = defer("")};
    while (true) {
      cursor_.expect_end();
      next_line_before(".end_amdhsa_kernel");
      if (cursor_.accept_word(".end_amdhsa_kernel")) break;
      if (cursor_.at_end()) continue;
      const std::string_view directive = cursor_.word();
      text.directives.emplace_back(directive, defer(cursor_.until_comma()));
    }
    append(0, 1, elf::kKernelDescriptorSize);
    linker_.descriptors.push_back(std::move(text));
  }

  void parse_metadata(unsigned /*argument*/) {
    const unsigned first_line = linker_.line + 1;
    const std::string_view start = rest_;
    size_t length = 0;
    do {
      length = start.size() - rest_.size();
      next_line_before(".end_amdgpu_metadata");
    } while (!cursor_.accept_word(".end_amdgpu_metadata"));
    linker_.metadata_note = elf::to_message_pack(elf::from_yaml(start.substr(0, length), first_line));
    elf::unpack_metadata(linker_.metadata_note);  // so that what a runtime would refuse is refused here
  }

  std::string_view rest_;
  Cursor cursor_{""};
  Linker linker_;
  std::map<std::string, size_t> section_numbers_;
  size_t section_ = 0;
  bool is_discarding_ = false;
  uint64_t total_bytes_ = 0;
  uint64_t total_zero_bytes_ = 0;
  std::map<int64_t, std::string> files_;
};

}  // namespace

std::vector<uint8_t> assemble(std::string_view listing, std::string_view path, const isa::Target* target) {
  const Expansion expansion = expand_macros(listing, target);
  if (!expansion.error.empty()) throw InputError(formatted("{}:{}: {}", path, expansion.lines.back(), expansion.error));
  Assembler assembler(expansion.text, target);
  try {
    return assembler.run();
  } catch (const InputError& error) {
    const size_t line = std::min<size_t>(assembler.line(), expansion.lines.size());
    throw InputError(formatted("{}:{}: {}", path, line == 0 ? 1 : expansion.lines[line - 1], error.what()));
  }
}

}  // namespace wavecc::assembly
