#include "ptx/inline_assembly.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "ptx/body.h"
#include "ptx/rules.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

// Takes a reference to an operand, as "3" or "[name]", off the front of `rest`.
std::optional<size_t> take_reference(std::string_view& rest, std::span<const Binding> operands) {
  size_t index = operands.size();
  size_t length = std::from_chars(rest.begin(), rest.end(), index).ptr - rest.begin();
  if (rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
    length = rest.find(']') + 1;
    index = std::ranges::find(operands, rest.substr(1, length - 2), &Binding::name) - operands.begin();
  }
  if (index >= operands.size()) return std::nullopt;
  rest.remove_prefix(length);
  return index;
}

// Constants are pasted in, since they may be part of a modifier. Registers keep their numbers as their names.
// "%=" may be the same in every statement, because each has its own labels.
std::string with_operands(std::string_view rest, std::span<const Binding> operands) {
  std::string text;
  for (size_t mark = rest.find('%'); mark != std::string_view::npos; mark = rest.find('%')) {
    text += rest.substr(0, mark);
    rest.remove_prefix(mark + 1);
    if (const std::optional<size_t> index = take_reference(rest, operands)) {
      const std::optional<int64_t> constant = operands[*index].constant;
      text += constant ? std::to_string(*constant) : formatted("%{}", *index);
      continue;
    }
    text += rest.starts_with('=') ? '0' : '%';
    if (rest.starts_with('=') || rest.starts_with('%')) rest.remove_prefix(1);
  }
  return text.append(rest);
}

}  // namespace

void InlineAssembly::translate(Emitter& ir, std::string_view text, std::span<const Binding> operands,
                               Volatility volatility) {
  if (names_.scopes.empty()) names_.scopes.resize(Names::kOutermostScopes);
  names_.scopes[0] = {};
  for (size_t index = 0; index < operands.size(); ++index)
    if (!operands[index].constant) names_.scopes[0].symbols[formatted("%{}", index)] = operands[index].home;
  const std::string filled = with_operands(text, operands);
  const std::string statements = native_statements(filled).value_or(filled);
  translate_statements(ir, names_, parse_statements({statements, ir.location(), Text::Origin::Statement}), volatility);
}

}  // namespace wavecc::ptx
