// Templates. Nothing is substituted into a tree: the tokens are parsed again in a scope that binds the parameters.
// Bound to themselves, they give the dependent pattern that deduction and partial ordering work on.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sema/context.h"
#include "sema/declarations/declarations.h"
#include "sema/names/lookup.h"

namespace wavecc::sema {

// packs.cpp

// The `,`, `;` or closing bracket that ends the list element at `token`; in template arguments, also `>`.
const Token* end_of_element(Context& context, const Token* token, bool in_template_arguments);
// The `...` of a parameter declaration that is a pack, or null.
const Token* find_parameter_ellipsis(Context& context, const Token* token);
// At a parenthesis, the `...` that makes it a fold expression; otherwise null.
const Token* fold_ellipsis(Context& context);
// Parses the pattern at the cursor once for each element of the packs in it, and leaves the cursor anywhere. After
// each, context.expansion says whether it is still a pattern. False, after one parse, if the pattern names no pack.
bool expand_pattern(Context& context, const std::function<void()>& parse);
// Parses one element of a list: once, or as an expansion if it ends with `...`.
void parse_list_element(Context& context, bool in_template_arguments, const std::function<void()>& parse);
bool is_unexpanded(const Context& context);
// Which of a pack's `length` elements is meant at this point of the expansion.
size_t index_in_pack(Context& context, const Declaration& pack, size_t length, SourceLocation where);
// What an alias stands for here: of a pack, the current element.
TemplateArgument value_of(Context& context, const Alias& alias, SourceLocation where);
// In a pattern, a type that stands for the tokens if they depend on a template parameter; otherwise null.
const Type* opaque_if_dependent(Context& context, const Token* first, const Token* end);

// arguments.cpp

// Binds a header's parameters one by one, so that each parameter's type and default see those before it.
class Binder {
 public:
  Binder(Context& context, const skim::TemplateHeader& header, Scope* parent);
  Binder(Context& context, const TemplateSource& source);

  bool is_done() const { return arguments_.size() == parameters_.size(); }
  size_t index() const { return arguments_.size(); }
  const skim::TemplateParameter& parameter() const { return parameters_[index()]; }

  // For the next parameter, or for an element of it if it is a pack.
  TemplateArgument convert(const WrittenArgument& written);
  std::optional<TemplateArgument> default_argument();
  // The next parameter as itself, or as the pattern of its elements.
  TemplateArgument generic();
  void bind(const TemplateArgument& argument);
  void bind_pack(TemplateArguments elements);
  // Binds the next parameter to what was deduced for it, after any `written` elements of a pack, or else to its
  // default. False if there is none.
  bool bind_deduced(const TemplateArgument& deduced, TemplateArguments written = {});
  void bind_all(TemplateArguments arguments);
  void bind_rest_generically();

  TemplateArguments arguments() const { return arguments_; }
  Scope* scope();

 private:
  const Type* parameter_type();
  const Type* parse_parameter_type();
  TemplateArgument convert_value(const WrittenArgument& written);

  Context& context_;
  const TemplateSource* source_ = nullptr;
  std::span<const skim::TemplateParameter> parameters_;
  Scope* parent_;
  Scope* scope_ = nullptr;
  size_t declared_ = 0;
  SmallVector<TemplateArgument, 4> arguments_;
};

Scope* bind_parameters(Context& context, const skim::TemplateHeader& header, Scope* parent,
                       TemplateArguments arguments);
WrittenArguments parse_template_arguments(Context& context);
// For a template that is not known: values keep the types that they have.
std::vector<TemplateArgument> settle_arguments(Context& context, WrittenArguments written);
// An argument per parameter, with defaults; a flat list if an expansion keeps them from being matched up.
TemplateArguments complete_arguments(Context& context, const Template& pattern, WrittenArguments written,
                                     SourceLocation where);
std::vector<TemplateArgument> flatten(TemplateArguments arguments);
std::vector<WrittenArgument> as_written(TemplateArguments arguments, SourceLocation where);
// The template that a class's own name, used inside it, may also mean.
Template* template_of_injected_name(const Name& name);

// specializations.cpp

Template* make_template(Context& context, TemplateKind kind, const Placed& placed, Scope& home);
// The record of a specialization, which is empty if it is new.
Specialized& find_specialization(Context& context, Template& pattern, TemplateArguments arguments, bool& is_new);
// `pattern` is a class template, an alias template or a template template parameter.
const Type* specialize_type(Context& context, const TemplateArgument& pattern, WrittenArguments written,
                            SourceLocation where);
const Type* specialize_class(Context& context, Template& pattern, TemplateArguments arguments);
Variable* specialize_variable(Context& context, Template& pattern, WrittenArguments written, SourceLocation where);
// Chooses among the primary template and its specializations, and sets the class's definition and bindings.
void select_class_definition(Context& context, Class& record);
// Finds a member template's definition outside its class.
void find_template_definition(Context& context, Template& pattern);

// constraints.cpp

// Whether the requires-clauses and type constraints of a declaration hold, its parameters being bound in `scope`.
bool satisfies_header(Context& context, const skim::TemplateHeader& header, Scope* scope);
// The item with each `Concept T`, which skims as a value parameter, made a constrained type parameter.
const Item* with_type_constraints(Context& context, const Item* item, Scope* scope);
bool satisfies_clause(Context& context, const Token* clause, Scope* scope);
bool satisfies_concept(Context& context, Template& pattern, WrittenArguments written, SourceLocation where);
const Expression* parse_requires_expression(Context& context);
// The tokens of a function's trailing requires-clause, which tell apart functions that are otherwise the same.
std::string trailing_constraint_of(const Item& item);
// The concept that the name at `first` means, or null.
Template* find_concept(Context& context, const Token* first, Scope* scope);
// The token after one operand of && and ||. In a requires-clause that is a primary expression.
const Token* end_of_constraint(const Token* token, bool is_clause);

// subsumption.cpp

struct Constraints {
  skim::TemplateHeader header = {};
  const Token* trailing_clause = nullptr;
  Scope* scope = nullptr;
};

bool is_more_constrained(Context& context, const Constraints& a, const Constraints& b);
bool is_more_constrained(Context& context, const Function& a, const Function& b);

// function_templates.cpp

// Why a function template is not a candidate, worded to follow "candidate template ignored: ".
struct DeductionFailure {
  std::string reason;
};

// Parses its pattern, and merges it with any earlier declaration.
Template* declare_function_template(Context& context, const Placed& placed, Scope& home);
// Parses the pattern of a template that has just been made.
void parse_pattern(Context& context, Template& pattern);
// Whether the item, read in `scope`, declares that same function template.
bool has_same_pattern(Context& context, const Template& pattern, const Item& item, Scope* scope);
Function* specialize_function(Context& context, Template& pattern, TemplateArguments arguments);
// These return null if deduction or substitution fails.
Function* deduce_for_call(Context& context, Template& pattern, const std::optional<WrittenArguments>& written,
                          Expressions arguments, DeductionFailure* why);
// With a null `type`, only the written arguments and the defaults count.
Function* deduce_for_type(Context& context, Template& pattern, const std::optional<WrittenArguments>& written,
                          const Type* type);
Function* deduce_for_conversion(Context& context, Template& pattern, const Type* target);
// Partial ordering, by the parameters that a call's `argument_count` arguments (an object included) go to.
bool is_more_specialized(Context& context, const Function& a, const Function& b, size_t argument_count);

// placeholders.cpp

bool contains_auto(const Type* type);
const Type* deduce_auto(Context& context, const Type* declared, const Expression& initializer);
// Class template argument deduction.
const Type* deduce_class(Context& context, Template& pattern, const Initializer& initializer);
// Where an implicit guide's constructor is parsed: inside something like the class, as far as its types go.
Scope* enter_guide(Context& context, const Template& guide, Scope* parameters, TemplateArguments arguments,
                   const Type*& result);

}  // namespace wavecc::sema
