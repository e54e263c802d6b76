#include "host/declarations.h"

#include <algorithm>

#include "host/host_text.h"
#include "sema/classes/outline.h"
#include "skim/tokens.h"
#include "support/error.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;
using namespace sema::outline;

// "a::b::" for `a::b` or `a<T>::b::`.
std::string names_between(const Token* token, const Token* end) {
  std::string names;
  while (token && token < end) {
    if (token->is(identifier)) names.append(token->text()).append("::");
    token = token->is(less) ? skip_angles(token) : skip_one(token);
  }
  return names;
}

// "b" for "a::b::".
std::string_view innermost(std::string_view scope) {
  if (scope.empty()) return scope;
  scope.remove_suffix(std::string_view("::").size());
  return scope.substr(scope.rfind(':') + 1);
}

std::string_view owner_of(const Declaration& function) {
  const Item& item = *function.item;
  std::string_view owner = innermost(item.has(kFriend) ? function.enclosing_namespace : function.scope);
  for (const Token* token = item.qualifier; token && token < item.name_token;) {
    if (token->is(identifier)) owner = token->text();
    token = token->is(less) ? skip_angles(token) : skip_one(token);
  }
  return owner;
}

// The parameters' types as far as their names, and whether the function is const.
std::string spell_signature(const Item& function, Skimmer& skimmer) {
  const Token* list = function.parameters;
  if (!list) return "";
  std::string signature;
  for (const Parameter& parameter : skimmer.skim_parameters(list))
    signature += spell(parameter.first, parameter.name_token) + ',';
  return skip_one(list)->is(kw_const) ? signature + "const" : signature;
}

class Lister {
 public:
  Lister(Skimmer& skimmer, Arena& arena, const std::function<bool(const Token*)>& enters)
      : skimmer_(skimmer), arena_(arena), enters_(enters) {}

  void add_all(std::span<const Item> items, const Declaration& around) {
    constexpr int kMaxScopeDepth = 2000;
    if (++depth_ > kMaxScopeDepth) throw InputError("namespaces and classes are nested too deeply");
    for (const Item& item : items) add(item, around);
    --depth_;
  }

  std::vector<Declaration> take() { return std::move(declarations_); }

 private:
  void add(const Item& item, Declaration declaration) {
    if (item.kind == ItemKind::LinkageBlock || item.kind == ItemKind::Namespace) return enter(item, declaration);
    declaration.item = &item;
    declaration.spaces = item.keywords & (kHost | kDevice | kGlobal);
    if (!declaration.record) declaration.outermost = &item;
    declaration.is_templated |= std::any_of(item.headers.begin(), item.headers.end(),
                                            [](const TemplateHeader& header) { return !header.parameters.empty(); });
    declarations_.push_back(declaration);
    if (!item.body || (item.kind != ItemKind::Class && item.kind != ItemKind::AnonymousMember)) return;
    declaration.scope = arena_.copy_string(declaration.qualified_name() + "::");
    declaration.record = &item;
    add_all(skimmer_.skim_class(item), declaration);
  }

  void enter(const Item& block, Declaration around) {
    if (block.kind == ItemKind::Namespace) {
      if (!enters_(block.body)) return;
      const std::string names = block.name ? names_between(block.name_token, block.body) : "::";
      around.enclosing_namespace = around.scope = arena_.copy_string(std::string(around.scope) + names);
    }
    add_all(skimmer_.skim_namespace(block.body + 1, /*has_c_linkage=*/false), around);
  }

  Skimmer& skimmer_;
  Arena& arena_;
  const std::function<bool(const Token*)>& enters_;
  std::vector<Declaration> declarations_;
  int depth_ = 0;
};

}  // namespace

const Token* first_token_of(const Item& item) {
  const Token* first = item.headers.empty() ? item.begin : item.headers[0].open - 1;
  return first[-1].is(string) && first[-2].is(kw_extern) ? first - 2 : first;
}

// The body may be a constructor's colon.
const Token* last_token_of(const Item& function) {
  const Token* token = function.body;
  if (token->is(left_brace)) return token->closer();
  while (!is_barrier(token) &&
         !(token->is(left_brace) && token[-1].is_any_of(right_paren, right_brace, ellipsis, kw_try))) {
    token = skip_one(token);
  }
  return token->is(left_brace) ? token->closer() : token - 1;
}

std::string Declaration::qualified_name() const {
  std::string name(item->has(kFriend) ? enclosing_namespace : scope);
  name += names_between(item->qualifier, item->name_token);
  return item->name ? name.append(item->name->text()) : name;
}

std::vector<Declaration> list_declarations(const Token* first, Skimmer& skimmer, Arena& arena,
                                           const std::function<bool(const Token*)>& enters) {
  Lister lister(skimmer, arena, enters);
  lister.add_all(skimmer.skim_namespace(first, /*has_c_linkage=*/false), {});
  return lister.take();
}

const Token* after_leading_specifiers(const Token* first) {
  const Token* token = skip_attributes(first);
  while ((keyword_of(token->kind) && !token->is(kw_explicit)) || is_qualifier_keyword(token->kind))
    token = skip_attributes(token->is(kw_extern) && token[1].is(string) ? token + 2 : token + 1);
  return token;
}

DeclarationIndex::DeclarationIndex(std::span<const Declaration> declarations, Skimmer& skimmer) : skimmer_(skimmer) {
  for (const Declaration& declaration : declarations) {
    const Item& item = *declaration.item;
    if (item.kind == ItemKind::Declarator && item.is_function)
      functions_.emplace(Key(owner_of(declaration), item.name), &declaration);
    if (item.kind == ItemKind::UsingDeclaration || item.kind == ItemKind::DeductionGuide) continue;
    const bool is_type = item.kind == ItemKind::Class || item.kind == ItemKind::Enumeration ||
                         item.kind == ItemKind::Alias || item.has(kTypedef);
    names_type_.try_emplace(item.name, true).first->second &= is_type;
  }
}

bool DeclarationIndex::names_type(const Identifier* name) const {
  const auto found = names_type_.find(name);
  return found != names_type_.end() && found->second;
}

bool DeclarationIndex::are_spelled_alike(const Declaration& left, const Declaration& right) const {
  return spell_signature(*left.item, skimmer_) == spell_signature(*right.item, skimmer_);
}

size_t DeclarationIndex::count_parameters(const Declaration& function) const {
  const auto [count, is_new] = parameter_counts_.try_emplace(&function);
  const Token* list = is_new ? function.item->parameters : nullptr;
  if (list) count->second = skimmer_.skim_parameters(list).size();
  return count->second;
}

std::vector<const Declaration*> DeclarationIndex::alike(const Declaration& function) const {
  std::vector<const Declaration*> found;
  for (auto [other, end] = functions_.equal_range({owner_of(function), function.item->name}); other != end; ++other) {
    if (other->second != &function && count_parameters(*other->second) == count_parameters(function))
      found.push_back(other->second);
  }
  return found;
}

}  // namespace wavecc::host
