// Puts template arguments into a pattern ([temp.deduct.general]). An invalid type or expression is no error here: the
// result is null or false, and `failure` says why. The arguments may be dependent themselves, and so may the result.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "sema/context.h"
#include "sema/term.h"
#include "support/small_vector.h"

namespace wavecc::sema {

using ArgumentList = SmallVector<TemplateArgument, 4>;

// Moves the cursor to the template, in whose `scope` access is checked, until it is destroyed.
class Substitution {
 public:
  // There is an argument for each of the first parameters, and the others stay as they are.
  Substitution(Context& context, TemplateArguments arguments, const Token* where, Scope* scope);

  const Type* type(const Type* pattern);
  // A function parameter's, still with its qualifiers ([dcl.fct]).
  const Type* adjusted_parameter(const Type* substituted);
  const Term* term(const Term& pattern);
  // Appends any number of arguments for a pack expansion, and otherwise one.
  bool append(const TemplateArgument& pattern, ArgumentList& out);
  bool append_all(TemplateArguments patterns, ArgumentList& out);
  // The same, but as a template takes them: a value that is known has been checked.
  bool append_written(TemplateArguments patterns, std::vector<WrittenArgument>& out);
  // Those that stay dependent pass to the pattern that is being parsed.
  bool meet(TemplateArguments obligations);
  // The value of a term that is to be a constant; the term itself if that is still dependent.
  std::optional<TemplateArgument> constant(const TemplateArgument& pattern, const Type* type);

  // Whether anything that has been substituted named this parameter. Past the first few, it may have.
  bool has_used(size_t parameter) const { return parameter < kTrackedParameters && (used_ >> parameter & 1) != 0; }

  SubstitutionFailure failure;

 private:
  static constexpr size_t kTrackedParameters = 64;

  std::nullptr_t fail(const char* message, const Type* type = nullptr, const Identifier* name = nullptr);
  std::optional<TemplateArgument> argument(const TemplateArgument& pattern);
  std::optional<TemplateArgument> replace_parameter(const TemplateArgument& parameter, size_t index);
  std::optional<TemplateArgument> choose_element(TemplateArguments elements, bool holds_types);
  bool expand(const TemplateArgument& expansion, ArgumentList& out);
  bool append_integers(const Term& pack, ArgumentList& out);
  bool collect_packs(const TemplateArgument& pattern, std::vector<ArgumentList>& packs);
  std::optional<TemplateArgument> element_of(TemplateArguments patterns, bool holds_types);

  const Type* unqualified_type(const Type& pattern);
  const Type* indirection(const Type& pattern);
  const Type* array(const Type& pattern);
  const Type* function(const Type& pattern);
  const Type* specialization(const TemplateArgument& head, TemplateArguments patterns);
  const Type* member_type(const Type& pattern);
  const Type* computed_type(const Type& pattern);
  bool find_member(const Type* owner, const Identifier* name, Declarations& found);
  const Term* value_term(const Term& pattern);
  const Term* form(const Term& pattern);

  Context& context_;
  TemplateArguments arguments_;
  std::vector<TemplateArgument>* const obligations_;
  const Detour detour_;
  // Within an expansion, which element of its packs is meant; nothing if they cannot be lined up yet.
  std::optional<size_t> element_;
  uint64_t used_ = 0;
  unsigned types_visited_ = 0;
  std::unordered_map<const Type*, const Type*> known_;  // only once the pattern has proved large
};

// Adds to the obligations of the pattern that is being parsed, if substituting into `argument` could fail.
void add_obligation(Context& context, TemplateArgument argument);

// Parses one part of a signature, which any error makes invalid for all arguments.
template <typename Parse>
Pattern parse_pattern_at(Context& context, const Token* token, Scope* scope, const Parse& parse) {
  std::vector<TemplateArgument> obligations;
  const Detour detour(context, token, scope);
  context.obligations = &obligations;
  const TemplateArgument value = without_sfinae(parse);
  return {context.types.keep({&value, 1})[0], context.types.keep(obligations)};
}

// After the `...` of `pattern`, which has just been parsed in a dependent scope: expands it as far as its packs are
// known.
void expand_parsed(Context& context, TemplateArgument pattern, ArgumentList& out);

}  // namespace wavecc::sema
