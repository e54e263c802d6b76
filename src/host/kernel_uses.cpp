#include "host/kernel_uses.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "host/declarations.h"
#include "skim/tokens.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using skim::Item;

bool is_global(const Token& token) { return token.is(kw_global); }

// The host's headers come before the first kernel, and are most of the tokens.
std::span<const Token> from_first_kernel(std::span<const Token> tokens) {
  const auto kernel = std::find_if(tokens.begin(), tokens.end(), is_global);
  if (kernel == tokens.end()) return {};
  const Token* start = tokens.data();
  for (const Token* token = start; token < &*kernel; token = skim::skip_one(token)) {
    if (token->is(semicolon)) start = token + 1;
  }
  return tokens.subspan(start - tokens.data());
}

class SkimmedUnit {
 public:
  explicit SkimmedUnit(std::span<const Token> tokens)
      : names_(identifiers_),
        skimmer_(names_, arena_),
        tokens_(skim::prepare_tokens(from_first_kernel(tokens), /*is_library=*/false, arena_)) {
    if (tokens_.empty()) return;
    auto holds_kernel = [](const Token* brace) { return std::any_of(brace, brace->closer(), is_global); };
    declarations_ = list_declarations(tokens_.data(), skimmer_, arena_, holds_kernel);
  }

  std::span<const Token> tokens() const { return tokens_; }
  std::span<const Declaration> declarations() const { return declarations_; }

 private:
  IdentifierTable identifiers_;
  Arena arena_;
  skim::SpecialNames names_;
  skim::Skimmer skimmer_;
  std::span<const Token> tokens_;
  std::vector<Declaration> declarations_;
};

bool defines_kernel(const Item& item) {
  return item.has(skim::kGlobal) && item.body && item.name_token->is(identifier);
}

// Empty unless each is a single token whose meaning does not depend on where it stands.
std::vector<Token> read_spelled_arguments(const Token* name) {
  std::vector<Token> arguments;
  for (const Token* token = name + 1; token->is(arguments.empty() ? less : comma); token += 2) {
    if (!token[1].is_any_of(number, kw_true, kw_false, kw_int, kw_unsigned, kw_float, kw_double)) break;
    arguments.push_back(token[1]);
    if (token[2].is(greater)) return arguments;
  }
  return {};
}

// Whether so many arguments leave nothing to deduction, be it a parameter's own type.
bool is_settled_by(const Item& kernel, size_t arguments) {
  if (kernel.headers.size() != 1) return false;
  const std::span<const skim::TemplateParameter> parameters = kernel.headers[0].parameters;
  return parameters.size() == arguments && std::none_of(parameters.begin(), parameters.end(), [](const auto& each) {
           return each.is_pack || each.begin->is(kw_auto);
         });
}

}  // namespace

std::vector<KernelDefinition> find_kernel_definitions(std::span<const Token> tokens) {
  std::vector<KernelDefinition> kernels;
  const SkimmedUnit unit(tokens);
  for (const Declaration& declaration : unit.declarations()) {
    if (defines_kernel(*declaration.item))
      kernels.push_back({*declaration.item->name_token, declaration.qualified_name()});
  }
  return kernels;
}

std::optional<std::vector<SpelledUse>> find_spelled_uses(std::span<const Token> tokens) {
  tokens = from_first_kernel(tokens);
  if (std::ranges::none_of(tokens, [](const Token& token) { return token.is(kw_template); }))
    return std::vector<SpelledUse>();
  const SkimmedUnit unit(tokens);
  std::unordered_multimap<const Identifier*, const Item*> templates;
  std::unordered_set<const Token*> declared_names;
  for (const Declaration& declaration : unit.declarations()) {
    const Item& item = *declaration.item;
    if (defines_kernel(item) && declaration.is_templated) templates.emplace(item.name, &item);
    // An explicit instantiation need not repeat __global__.
    if (item.has(skim::kGlobal) || item.is_explicit_instantiation) declared_names.insert(item.name_token);
  }
  std::vector<SpelledUse> uses;
  if (templates.empty()) return uses;
  for (const Token& token : unit.tokens()) {
    if (!token.is(identifier) || !templates.contains(token.identifier) || declared_names.contains(&token)) continue;
    const Item& kernel = *templates.find(token.identifier)->second;
    uses.push_back({*kernel.name_token, read_spelled_arguments(&token)});
    if (!is_settled_by(kernel, uses.back().arguments.size()) || templates.count(token.identifier) > 1)
      return std::nullopt;
  }
  return uses;
}

}  // namespace wavecc::host
