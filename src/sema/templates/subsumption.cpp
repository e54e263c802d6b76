// Orders declarations by their constraints. These are expanded, through the concepts that they name, into formulas
// over atoms. An atom is known by its place in the source, and by its text once the arguments are put in.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr size_t kMaxAlternatives = 4096;
constexpr size_t kMaxAtomText = 65536;

using Atom = std::pair<const Token*, std::string>;
// Satisfied when all of the atoms of any one alternative are.
using Formula = std::vector<std::set<Atom>>;

// Where constraints are written, and the text that each template parameter stands for there.
struct Substitution {
  Scope* scope = nullptr;
  std::map<const Identifier*, std::string> arguments = {};

  std::string text_of(const Token* first, const Token* end) const {
    std::string text;
    for (const Token* token = first; token < end; ++token) {
      const auto found = token->is(identifier) ? arguments.find(token->identifier) : arguments.end();
      text += found != arguments.end() ? found->second : std::string(token->text()) + ' ';
    }
    if (text.size() > kMaxAtomText) reject_unsupported(first->location, "ordering constraints this long is");
    return text;
  }
};

Formula both(const Formula& a, const Formula& b, SourceLocation where) {
  if (a.size() * b.size() > kMaxAlternatives) reject_unsupported(where, "ordering so many alternative constraints is");
  Formula result;
  for (const std::set<Atom>& left : a) {
    for (const std::set<Atom>& right : b) result.emplace_back(left).insert(right.begin(), right.end());
  }
  return result;
}

Formula expand_operands(Context& context, const Token* token, bool is_clause, const Substitution& substitution);

// `arguments` are those that come before the ones written after the concept's name.
Formula expand_concept(Context& context, const Template& pattern, const Token* name, std::vector<std::string> arguments,
                       const Substitution& outer) {
  const Instantiating may_recurse(context, name->location);
  const Token* end = name[1].is(less) ? skim::skip_angles(name + 1) : nullptr;
  for (const Token* first = name + 2; end && first < end;) {
    const Token* last = std::min(end_of_element(context, first, true), end - 1);
    arguments.push_back(outer.text_of(first, last));
    first = last + 1;
  }
  const TemplateSource& source = *pattern.source;
  Substitution inner = {source.declarations[0].scope};
  for (size_t index = 0; index < arguments.size() && !source.parameters().empty(); ++index) {
    inner.arguments[source.parameters()[std::min(index, source.parameters().size() - 1)].name] += arguments[index];
  }
  return expand_operands(context, source.item().declarator, false, inner);
}

Formula expand_operand(Context& context, const Token* first, const Token* end, const Substitution& substitution) {
  const Override position(context.token, first);
  const Nested nested(context);
  const bool is_fold = std::any_of(first, end, [](const Token& token) { return token.is(ellipsis); });
  if (first->is(left_paren) && first->closer() + 1 == end && !is_fold)
    return expand_operands(context, first + 1, false, substitution);
  const Token* name = skim::skip_qualifier(first);
  const bool is_template_id = name->is(identifier) && name[1].is(less) && skim::skip_angles(name + 1) == end;
  if (const Template* pattern = is_template_id ? find_concept(context, first, substitution.scope) : nullptr)
    return expand_concept(context, *pattern, name, {}, substitution);
  return {{Atom{first, substitution.text_of(first, end)}}};
}

Formula expand_operands(Context& context, const Token* token, bool is_clause, const Substitution& substitution) {
  Formula alternatives;
  for (Formula conjunction = {{}};;) {
    const Token* end = end_of_constraint(token, is_clause);
    conjunction = both(conjunction, expand_operand(context, token, end, substitution), token->location);
    token = end + 1;
    if (end->is(amp_amp)) continue;
    alternatives.insert(alternatives.end(), conjunction.begin(), conjunction.end());
    if (!end->is(pipe_pipe)) return alternatives;
    conjunction = {{}};
  }
}

Formula expand(Context& context, const Constraints& constraints) {
  Substitution substitution = {constraints.scope};
  Formula formula = {{}};
  for (size_t index = 0; index < constraints.header.parameters.size(); ++index) {
    const skim::TemplateParameter& parameter = constraints.header.parameters[index];
    const std::string& itself = substitution.arguments[parameter.name] = formatted("#{} ", index);
    const Token* written = parameter.constraint;
    if (const Template* pattern = written ? find_concept(context, written, constraints.scope) : nullptr) {
      const Formula more = expand_concept(context, *pattern, skim::skip_qualifier(written), {itself}, substitution);
      formula = both(formula, more, written->location);
    }
  }
  for (const Token* clause : {constraints.header.constraint, constraints.trailing_clause}) {
    if (clause) formula = both(formula, expand_operands(context, clause, true, substitution), clause->location);
  }
  return formula;
}

bool implies(const Formula& a, const Formula& b) {
  return std::all_of(a.begin(), a.end(), [&](const std::set<Atom>& given) {
    return std::any_of(b.begin(), b.end(), [&](const std::set<Atom>& needed) {
      return std::includes(given.begin(), given.end(), needed.begin(), needed.end());
    });
  });
}

Constraints constraints_of(const Function& function) {
  const FunctionSource& source = *function.source;
  if (source.declarations.empty()) return {};
  return {function.primary ? function.primary->source->header() : skim::TemplateHeader{}, source.constraint,
          source.declarations[0].scope};
}

}  // namespace

bool is_more_constrained(Context& context, const Constraints& a, const Constraints& b) {
  const Formula of_a = expand(context, a);
  const Formula of_b = expand(context, b);
  return implies(of_a, of_b) && !implies(of_b, of_a);
}

bool is_more_constrained(Context& context, const Function& a, const Function& b) {
  return is_more_constrained(context, constraints_of(a), constraints_of(b));
}

}  // namespace wavecc::sema
