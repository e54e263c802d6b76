#include "host/assembly.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "host/rewrite.h"
#include "lexer/literal.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

struct Line {
  std::string_view first_word;  // a directive, an instruction, or a label with its colon
  std::string_view operand;     // the first
  std::string_view rest;        // after the comma that follows it
};

std::string_view take_until(std::string_view& text, std::string_view stops) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t,"), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(word.size());
  return word;
}

Line take_line(std::string_view& assembly) {
  std::string_view text = assembly.substr(0, assembly.find('\n'));
  assembly.remove_prefix(std::min(text.size() + 1, assembly.size()));
  const std::string_view first_word = take_until(text, " \t");
  const std::string_view operand = take_until(text, " \t,");
  return {first_word, operand, take_until(text, " \t,")};
}

uint64_t to_number(std::string_view digits) {
  uint64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

// A local static is mangled _ZZ, the function's encoding, E, and its own name with its length first.
Stub stub_of(std::string_view variable, const std::set<std::string_view>& functions) {
  const size_t name = variable.rfind(kStubVariablePrefix);
  const std::string_view encoding = variable.substr(3, variable.rfind('E', name) - 3);
  Stub stub{"_Z" + std::string(encoding), std::string(variable),
            to_number(variable.substr(name + kStubVariablePrefix.size()))};
  // An extern "C" function's encoding is its name, after a length.
  const std::string_view plain_name = encoding.substr(encoding.find_first_not_of("L0123456789"));
  if (!functions.contains(stub.symbol) && functions.contains(plain_name)) stub.symbol = plain_name;
  return stub;
}

// The words after the variable's label, all but the zeros.
std::vector<uint32_t> read_parameter_sizes(std::string_view assembly) {
  std::vector<uint32_t> sizes;
  for (;;) {
    const Line line = take_line(assembly);
    const bool is_word = line.first_word == ".long" || line.first_word == ".word";
    if (is_word && to_number(line.operand) != 0) sizes.push_back(to_number(line.operand));
    const bool is_other_data = line.first_word == ".quad" || line.first_word == ".xword" || line.first_word == ".zero";
    if (!is_word && !is_other_data && !line.first_word.starts_with('#')) return sizes;
  }
}

bool is_symbol_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || byte == '_'; }

// Also renames the sections and groups that are named after the symbols.
std::string with_suffix_on(std::string_view assembly, const std::set<std::string, std::less<>>& symbols,
                           std::string_view suffix) {
  std::string renamed;
  for (size_t start = 0; start < assembly.size();) {
    // A quote after a comma starts a section's flags; any other starts the user's text, which must not change.
    const bool is_text = assembly[start] == '"' && !renamed.ends_with(',');
    size_t end = is_text ? std::min(assembly.find('\n', start), assembly.size()) : start + 1;
    if (assembly[start] == '"' && !is_text) end = std::min(assembly.find('"', end), assembly.size() - 1) + 1;
    while (is_symbol_byte(assembly[start]) && end < assembly.size() && is_symbol_byte(assembly[end])) ++end;
    const std::string_view word = assembly.substr(start, end - start);
    renamed += word;
    if (word.starts_with("_Z") && symbols.contains(word)) renamed += suffix;
    start = end;
  }
  return renamed;
}

}  // namespace

HostSymbols read_host_symbols(std::string_view assembly) {
  HostSymbols symbols;
  std::set<std::string_view> functions;
  std::map<std::string_view, std::vector<uint32_t>> stub_variables;
  while (!assembly.empty()) {
    const Line line = take_line(assembly);
    const bool is_label = line.first_word.ends_with(':');
    const std::string_view name = is_label ? line.first_word.substr(0, line.first_word.size() - 1) : line.operand;
    if (line.first_word == ".type" && line.rest.ends_with("function")) functions.insert(name);
    const bool gives_size = line.first_word == ".size" || line.first_word == ".comm";
    if (!is_label && !gives_size) continue;
    if (name.starts_with("_ZZ") && name.find(kStubVariablePrefix) != name.npos) {
      std::vector<uint32_t>& sizes = stub_variables[name];
      if (is_label) sizes = read_parameter_sizes(assembly);
    } else if (gives_size && !functions.contains(name)) {
      symbols.variable_sizes.emplace(name, to_number(line.rest));
    }
  }
  for (const auto& [variable, sizes] : stub_variables) {
    symbols.stubs.push_back(stub_of(variable, functions));
    symbols.stubs.back().parameter_sizes = sizes;
  }
  std::stable_sort(symbols.stubs.begin(), symbols.stubs.end(),
                   [](const Stub& left, const Stub& right) { return left.site < right.site; });
  return symbols;
}

void keep_symbols_apart(std::string& assembly, std::span<Registration> registrations, std::string_view unit) {
  std::map<std::string_view, Registration*> rows;
  for (Registration& row : registrations) rows.emplace(row.host_symbol, &row);
  auto is_variable = [](const Registration& row) { return row.kind != Registration::Kind::kernel; };
  if (std::none_of(registrations.begin(), registrations.end(), is_variable)) return;

  std::vector<Registration*> weak_rows;
  for (std::string_view rest = assembly; !rest.empty();) {
    const Line line = take_line(rest);
    const auto row = rows.find(line.operand);
    if (row == rows.end()) continue;
    if (line.first_word == ".weak" && line.operand.starts_with("_Z")) weak_rows.push_back(row->second);
    if ((line.first_word == ".globl" || line.first_word == ".global") && is_variable(*row->second)) {
      const size_t length = line.first_word.size();
      assembly.replace(line.first_word.data() - assembly.data(), length, ".local ", length);
    }
  }

  // The old name stays as an alias, for the units that only declare the template.
  const std::string suffix = formatted(".u{}", unit);
  std::set<std::string, std::less<>> renamed;
  std::string aliases;
  for (Registration* row : weak_rows) {
    if (!renamed.insert(row->host_symbol).second) continue;
    append_formatted(aliases, "\t.weak {0}\n\t.set {0}, {0}{1}\n", row->host_symbol, suffix);
    row->host_symbol += suffix;
    if (row->stub_variable.empty()) continue;
    renamed.insert(row->stub_variable);
    row->stub_variable += suffix;
  }
  if (!renamed.empty()) assembly = with_suffix_on(assembly, renamed, suffix) + '\n' + aliases;
}

std::string unit_table_assembly(std::span<const Registration> registrations, std::string_view bundle_symbol) {
  std::string text = formatted(
      "\t.section .data.rel.ro.wavecc,\"aw\"\n\t.balign 8\n{}:\n\t.quad {}, .Lwavecc_symbols, .Lwavecc_end\n"
      ".Lwavecc_symbols:\n",
      kUnitSymbol, bundle_symbol);
  std::string names = "\t.section .rodata.wavecc,\"a\"\n";
  for (size_t i = 0; i < registrations.size(); ++i) {
    const Registration& row = registrations[i];
    append_formatted(text, "\t.quad {}, {}, .Lwavecc_name{}, {}, {}\n", static_cast<int>(row.kind), row.host_symbol, i,
                     row.size, row.stub_variable.empty() ? "0" : row.stub_variable);
    append_formatted(names, ".Lwavecc_name{}:\n\t.asciz {}\n", i, quote_string(row.device_symbol));
  }
  return text + ".Lwavecc_end:\n" + names;
}

std::string embedded_data_assembly(std::string_view bytes, std::span<const std::string> symbols, Embedding embedding) {
  constexpr size_t kBytesPerLine = 1024;
  std::string text = embedding == Embedding::until_link ? "\t.section .wavecc.link,\"e\"\n"
                                                        : "\t.section .wavecc.bundle,\"a\"\n\t.balign 8\n";
  for (const std::string& symbol : symbols) {
    if (embedding == Embedding::shared) append_formatted(text, "\t.weak {0}\n\t.hidden {0}\n", symbol);
    append_formatted(text, "{}:\n", symbol);
  }
  for (size_t start = 0; start < bytes.size(); start += kBytesPerLine) {
    text += "\t.ascii \"";
    for (const unsigned char byte : bytes.substr(start, kBytesPerLine)) {
      if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
        text += static_cast<char>(byte);
      } else {
        text += {'\\', static_cast<char>('0' + (byte >> 6)), static_cast<char>('0' + (byte >> 3 & 7)),
                 static_cast<char>('0' + (byte & 7))};
      }
    }
    text += "\"\n";
  }
  return text;
}

}  // namespace wavecc::host
