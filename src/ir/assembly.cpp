#include "ir/assembly.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::ir {
namespace {

using File = AssemblyOperand::File;

struct Table {
  std::mutex mutex;
  std::deque<Assembly> statements;
  std::unordered_map<std::string, uint32_t> numbers;
};

// Never destroyed: a program may finish portable code while it exits.
Table& table() {
  static Table& only = *new Table;
  return only;
}

AssemblyOperand read_operand(std::string_view shape) {
  AssemblyOperand operand{.is_read = !shape.starts_with('='),
                          .is_written = shape.starts_with('=') || shape.starts_with('+')};
  shape.remove_prefix(operand.is_written ? 1 : 0);
  if (shape.empty() || std::string_view("vsan").find(shape[0]) == std::string_view::npos)
    throw InputError("an operand of assembly has no known kind");
  operand.file = static_cast<File>(shape[0]);
  const bool is_number = std::from_chars(shape.begin() + 1, shape.end(), operand.words).ptr == shape.end();
  if (!is_number || operand.words == 0 || operand.words > kMaxAssemblyWords ||
      (operand.file == File::Constant && operand.is_written))
    throw InputError("an operand of assembly has an impossible shape");
  return operand;
}

}  // namespace

std::string Assembly::spelled() const {
  std::string out;
  for (const AssemblyOperand& operand : operands) {
    const std::string_view access = !operand.is_written ? "" : operand.is_read ? "+" : "=";
    append_formatted(out, "{}{}{}{}", out.empty() ? "" : ",", access, static_cast<char>(operand.file), operand.words);
  }
  return out + ':' + text;
}

unsigned Assembly::written_words() const {
  unsigned words = 0;
  for (const AssemblyOperand& operand : operands) words += operand.is_written ? operand.words : 0;
  return words;
}

size_t Assembly::value_count() const {
  size_t count = 0;
  for (const AssemblyOperand& operand : operands)
    count += operand.file == File::Constant ? 1 : operand.is_read ? operand.words : 0;
  return count;
}

bool Assembly::is_uniform() const {
  return std::ranges::all_of(operands,
                             [](const AssemblyOperand& each) { return !each.is_written || each.file == File::Scalar; });
}

bool Assembly::spans_lanes() const {
  constexpr std::string_view kSigns[] = {"dpp",  "row_", "quad_perm", "wave_", "lane",      "permute",  "swizzle",
                                         "exec", "mfma", "wmma",      "mbcnt", "s_barrier", "s_cbranch"};
  return std::ranges::find(operands, File::Scalar, &AssemblyOperand::file) != operands.end() ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.find(sign) != std::string::npos; });
}

uint32_t number_of(const Assembly& assembly) {
  Table& known = table();
  const std::scoped_lock lock(known.mutex);
  const auto [entry, is_new] = known.numbers.try_emplace(assembly.spelled(), known.statements.size());
  if (is_new) known.statements.push_back(assembly);
  return entry->second;
}

const Assembly& assembly_numbered(uint64_t number) {
  Table& known = table();
  const std::scoped_lock lock(known.mutex);
  WAVECC_ASSERT(number < known.statements.size());
  return known.statements[number];
}

Assembly read_assembly(std::string_view spelled) {
  const size_t colon = spelled.find(':');
  if (colon == std::string_view::npos) throw InputError("assembly must start with the shapes of its operands");
  Assembly assembly{.operands = {}, .text = std::string(spelled.substr(colon + 1))};
  for (std::string_view shapes = spelled.substr(0, colon); !shapes.empty();) {
    const std::string_view shape = shapes.substr(0, shapes.find(','));
    assembly.operands.push_back(read_operand(shape));
    shapes.remove_prefix(std::min(shapes.size(), shape.size() + 1));
  }
  if (assembly.written_words() > kMaxAssemblyWords) throw InputError("assembly writes too many registers");
  return assembly;
}

Type type_holding(unsigned words) {
  for (const Type type : {Type::Void, Type::I32, Type::Words2, Type::Words3, Type::Words4, Type::Words8, Type::Words16,
                          Type::Words32, Type::Words64}) {
    if (word_count(type) >= words) return type;
  }
  WAVECC_UNREACHABLE("no type is so wide");
}

}  // namespace wavecc::ir
