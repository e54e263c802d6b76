#include "host/sites.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

#include "skim/tokens.h"
#include "support/file.h"

namespace wavecc::host {
namespace {

using enum TokenKind;

// The `template` that begins the declaration or statement around `token`, if one does.
const Token* template_keyword_before(const Token* token, const Token* first) {
  const Token* keyword = nullptr;
  for (; token > first && !token[-1].is_any_of(semicolon, left_brace, right_brace); --token) {
    const bool disambiguates = token - 1 > first && token[-2].is_any_of(colon_colon, dot, arrow);
    if (token[-1].is(kw_template) && !disambiguates) keyword = token - 1;
  }
  return keyword;
}

KernelDeclaration read_kernel_declaration(const Token* keyword, const Token* first) {
  KernelDeclaration kernel;
  const Token* token = keyword;
  for (int angles = 0; !skim::is_barrier(token); token = skim::skip_one(token)) {
    angles += token->is(less) - token->is(greater) - 2 * token->is(greater_greater);
    if (angles > 0) continue;
    if (token->is(identifier)) kernel.name = token;
    if (token->is(left_paren) && token[-1].is_any_of(identifier, greater, greater_greater)) break;
  }
  while (!skim::is_barrier(token) && !token->is(left_brace)) token = skim::skip_one(token);
  kernel.is_definition = token->is(left_brace);
  const Token* header = template_keyword_before(keyword, first);
  if (header && header[1].is(less) && !header[2].is(greater)) kernel.template_header = header + 1;
  return kernel;
}

// Zero for a header that takes more than counting commas to understand.
size_t count_parameters(const Token* header) {
  size_t count = 1;
  for (const Token* token = header + 1; !token->is(greater); token = skim::skip_one(token)) {
    if (token->is_any_of(less, ellipsis, kw_auto) || skim::is_barrier(token)) return 0;
    count += token->is(comma);
  }
  return count;
}

// Empty unless each is a single token whose meaning does not depend on where it stands.
std::vector<const Token*> read_spelled_arguments(const Token* name) {
  std::vector<const Token*> arguments;
  for (const Token* token = name + 1; token->is(arguments.empty() ? less : comma); token += 2) {
    if (!token[1].is_any_of(number, kw_true, kw_false, kw_int, kw_unsigned, kw_float, kw_double)) break;
    arguments.push_back(token + 1);
    if (token[2].is(greater)) return arguments;
  }
  return {};
}

}  // namespace

bool starts_device_lambda(const Token* token) {
  if (!token->is(left_bracket) || token[1].is(left_bracket)) return false;
  const Token* after = token->closer() + 1;
  return after->is(kw_device) || (after->is(kw_host) && after[1].is(kw_device));
}

std::vector<KernelDeclaration> find_kernel_declarations(std::span<const Token> tokens) {
  std::vector<KernelDeclaration> kernels;
  for (const Token& token : tokens) {
    if (!token.is(kw_global)) continue;
    const KernelDeclaration kernel = read_kernel_declaration(&token, tokens.data());
    if (kernel.name) kernels.push_back(kernel);
  }
  return kernels;
}

std::optional<std::vector<SpelledUse>> find_spelled_uses(std::span<const Token> tokens) {
  std::unordered_multimap<const Identifier*, KernelDeclaration> templates;
  std::unordered_set<const Token*> declarations;
  for (const KernelDeclaration& kernel : find_kernel_declarations(tokens)) {
    if (kernel.template_header && kernel.is_definition) templates.emplace(kernel.name->identifier, kernel);
    declarations.insert(kernel.name);
  }
  std::vector<SpelledUse> uses;
  if (templates.empty()) return uses;
  for (const Token& token : tokens) {
    if (!token.is(identifier) || !templates.contains(token.identifier) || declarations.contains(&token)) continue;
    // An explicit instantiation need not repeat __global__.
    if (template_keyword_before(&token, tokens.data())) continue;
    const KernelDeclaration& kernel = templates.find(token.identifier)->second;
    uses.push_back({kernel.name, read_spelled_arguments(&token)});
    const size_t count = uses.back().arguments.size();
    if (count == 0 || count != count_parameters(kernel.template_header) || templates.count(token.identifier) > 1)
      return std::nullopt;
  }
  return uses;
}

// Within a file the two passes normally see equally many; if not, only the line is left to go by.
const Token* find_counterpart(const Site& wanted, std::span<const Site* const> sites,
                              std::span<const Token* const> candidates, const SourceManager& sources) {
  for (const bool compares_lines : {false, true}) {
    auto is_near = [&](std::string_view path, uint32_t line) {
      return file_name_of(path) == file_name_of(wanted.path) && (!compares_lines || line == wanted.line);
    };
    std::vector<const Site*> on_host;
    std::copy_if(sites.begin(), sites.end(), std::back_inserter(on_host),
                 [&](const Site* site) { return is_near(site->path, site->line); });
    std::vector<const Token*> on_device;
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(on_device), [&](const Token* token) {
      const SourcePosition position = sources.position(token->location);
      return is_near(position.path, position.line);
    });
    if (on_host.size() == on_device.size()) {
      return on_device[std::find(on_host.begin(), on_host.end(), &wanted) - on_host.begin()];
    }
  }
  return nullptr;
}

}  // namespace wavecc::host
