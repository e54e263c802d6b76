#include "elf/scope_table.h"

#include <algorithm>
#include <map>
#include <utility>

#include "elf/dwarf_sections.h"
#include "support/demangle.h"

namespace wavecc::elf {
namespace {

using namespace dwarf;

enum Tag : uint8_t { kCompileUnit = 0x11, kInlinedSubroutine = 0x1d, kSubprogram = 0x2e };
enum Attribute : uint8_t {
  kName = 0x03,
  kStatementList = 0x10,
  kLowPc = 0x11,
  kHighPc = 0x12,
  kAbstractOrigin = 0x31,
  kCallFile = 0x58,
  kCallLine = 0x59,
  kLinkageName = 0x6e
};
enum Abbreviation : uint8_t { kEndOfChildren, kUnit, kCallee, kFunction, kCall };
constexpr uint8_t kNoChildren = 0;
constexpr uint8_t kHasChildren = 1;
constexpr uint8_t kAddressBytes = 8;
constexpr size_t kLongestCallee = 4096;  // each call has its own copy of the name

// clang-format off
constexpr uint8_t kAbbreviations[] = {
    kUnit, kCompileUnit, kHasChildren, kName, kFormString, kStatementList, kFormSectionOffset, kLowPc, kFormAddress,
        kHighPc, kFormData8, 0, 0,
    kCallee, kSubprogram, kNoChildren, kLinkageName, kFormString, kName, kFormString, 0, 0,
    kFunction, kSubprogram, kHasChildren, kLinkageName, kFormString, kName, kFormString, kLowPc, kFormAddress,
        kHighPc, kFormUnsigned, 0, 0,
    kCall, kInlinedSubroutine, kHasChildren, kAbstractOrigin, kFormReference4, kCallFile, kFormUnsigned,
        kCallLine, kFormUnsigned, kLowPc, kFormAddress, kHighPc, kFormUnsigned, 0, 0,
    0};
// clang-format on

void write_names(SectionWriter& out, Abbreviation kind, const std::string& symbol) {
  out.fixed(kind, 1);
  out.string(symbol);
  out.string(readable_name(symbol));
}

std::string read_names(SectionReader& in) {
  std::string symbol(in.string());
  in.string();
  return symbol;
}

}  // namespace

void ScopeTable::open(uint64_t address, Call call) {
  scopes_.push_back({address, address, open_.empty() ? kNoParent : open_.back(), std::move(call)});
  open_.push_back(scopes_.size() - 1);
}

void ScopeTable::close_down_to(size_t depth, uint64_t address) {
  for (; open_.size() > depth; open_.pop_back()) scopes_[open_.back()].end = address;
}

void ScopeTable::begin_function(uint64_t address, std::string_view symbol) {
  WAVECC_ASSERT(open_.empty());
  open(address, {std::string(symbol)});
}

void ScopeTable::enter(uint64_t address, std::span<const Call> calls) {
  WAVECC_ASSERT(!open_.empty());
  size_t kept = 0;
  while (kept < calls.size() && kept + 1 < open_.size() && scopes_[open_[kept + 1]].call == calls[kept]) ++kept;
  close_down_to(kept + 1, address);
  for (const Call& call : calls.subspan(kept)) open(address, call);
}

void ScopeTable::end_function(uint64_t address) { close_down_to(0, address); }

std::vector<const ScopeTable::Call*> ScopeTable::calls_at(uint64_t address) const {
  std::vector<const Call*> calls;
  const auto after = std::ranges::upper_bound(scopes_, address, {}, &Scope::first);
  if (after == scopes_.begin()) return calls;
  for (const Scope* scope = &after[-1]; scope->parent != kNoParent; scope = &scopes_[scope->parent])
    if (address < scope->end) calls.push_back(&scope->call);
  std::ranges::reverse(calls);
  return calls;
}

ExtraSection ScopeTable::abbreviations() {
  return {.name = ".debug_abbrev", .bytes = {std::begin(kAbbreviations), std::end(kAbbreviations)}};
}

ExtraSection ScopeTable::entries(std::string_view unit_name, uint64_t code_size) const {
  SectionWriter out(".debug_info");
  const size_t unit = out.begin_length();
  out.fixed(kWrittenVersion, 2);
  out.fixed(0, 4);  // its abbreviations
  out.bytes({kAddressBytes, kUnit});
  out.string(unit_name);
  out.fixed(0, 4);  // its line table
  out.place_in_text(0);
  out.fixed(code_size, kAddressBytes);

  std::map<std::string_view, size_t> callees;
  for (const Scope& scope : scopes_)
    if (scope.parent != kNoParent && callees.try_emplace(scope.call.callee, out.size()).second)
      write_names(out, kCallee, scope.call.callee);
  uint32_t innermost = kNoParent;
  const auto leave_down_to = [&](uint32_t parent) {
    for (; innermost != parent; innermost = scopes_[innermost].parent) out.fixed(kEndOfChildren, 1);
  };
  for (const Scope& scope : scopes_) {
    leave_down_to(scope.parent);
    innermost = &scope - scopes_.data();
    if (scope.parent == kNoParent) {
      write_names(out, kFunction, scope.call.callee);
    } else {
      out.fixed(kCall, 1);
      out.fixed(callees[scope.call.callee], 4);
      out.variable(scope.call.file + 1);
      out.variable(scope.call.line);
    }
    out.place_in_text(scope.first);
    out.variable(static_cast<int64_t>(scope.end - scope.first));
  }
  leave_down_to(kNoParent);
  out.fixed(kEndOfChildren, 1);
  out.end_length(unit);
  return out.take();
}

bool ScopeTable::can_read(const CodeObject& object) {
  return std::ranges::equal(section_or_nothing(object, ".debug_abbrev"), kAbbreviations);
}

ScopeTable ScopeTable::read(const CodeObject& object, size_t file_count) {
  constexpr unsigned kUnitHeaderBytes = 12;  // through the number of the first abbreviation
  const Bytes section = section_or_nothing(object, ".debug_info");
  SectionReader in(section);
  in.take(kUnitHeaderBytes);
  in.string();
  in.take(4 + 2 * kAddressBytes);

  ScopeTable table;
  for (uint64_t kind = in.fixed(1); kind != kEndOfChildren || !table.open_.empty(); kind = in.fixed(1)) {
    Call call;
    if (kind == kEndOfChildren) {
      table.open_.pop_back();
      continue;
    }
    if (kind == kCall && !table.open_.empty()) {
      SectionReader origin(section);
      origin.take(in.fixed(4) + 1);
      call.callee = origin.string().substr(0, kLongestCallee);
      call.file = in.variable() - 1;
      call.line = in.variable();
      if (call.file >= file_count) fail();
    } else if (kind == kFunction || kind == kCallee) {
      call.callee = read_names(in);
      if (kind == kCallee) continue;
    } else {
      fail();
    }
    const uint64_t first = in.fixed(kAddressBytes);
    if (!table.scopes_.empty() && first < table.scopes_.back().first) fail();
    table.open(first, std::move(call));
    table.scopes_.back().end = first + in.variable();
  }
  return table;
}

}  // namespace wavecc::elf
