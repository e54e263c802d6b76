#include "host/sites.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "parser/tokens.h"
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
  for (int angles = 0; !parser::is_barrier(token); token = parser::skip_one(token)) {
    angles += token->is(less) - token->is(greater) - 2 * token->is(greater_greater);
    if (angles > 0) continue;
    if (token->is(identifier)) kernel.name = token;
    if (token->is(left_paren) && token[-1].is_any_of(identifier, greater, greater_greater)) break;
  }
  while (!parser::is_barrier(token) && !token->is(left_brace)) token = parser::skip_one(token);
  kernel.is_definition = token->is(left_brace);
  const Token* header = template_keyword_before(keyword, first);
  kernel.is_template = header && header[1].is(less) && !header[2].is(greater);
  return kernel;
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

bool uses_kernel_templates(std::span<const Token> tokens) {
  std::unordered_set<const Identifier*> names;
  std::unordered_set<const Token*> declarations;
  for (const KernelDeclaration& kernel : find_kernel_declarations(tokens)) {
    if (kernel.is_template && kernel.is_definition) names.insert(kernel.name->identifier);
    declarations.insert(kernel.name);
  }
  if (names.empty()) return false;
  return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) {
    if (!token.is(identifier) || !names.contains(token.identifier) || declarations.contains(&token)) return false;
    // An explicit instantiation need not repeat __global__.
    return !template_keyword_before(&token, tokens.data());
  });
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
