// Templates. A signature is parsed once, with the parameters bound to themselves, into a pattern that is deduced from
// and substituted into. A body is parsed again for each specialization, in a scope that binds the parameters.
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

struct CallShape;

// packs.cpp

// What else may end a list's element: nothing, `>`, or the body that follows the last base or mem-initializer.
enum class ListKind : uint8_t { Plain, TemplateArguments, BeforeBody };

// The `,`, `;` or closing bracket that ends the list element at `token`.
const Token* end_of_element(Context& context, const Token* token, ListKind kind);
// The `...` of a parameter declaration that is a pack, or null.
const Token* find_parameter_ellipsis(Context& context, const Token* token);
// At a parenthesis, the `...` that makes it a fold expression; otherwise null.
const Token* fold_ellipsis(Context& context);
// Parses the pattern at the cursor once for each element of the packs in it, and leaves the cursor anywhere. False,
// after one parse, if the pattern names no pack. A dependent scope has expand_parsed in place of this.
bool expand_pattern(Context& context, const std::function<void()>& parse);
// Parses one element of a list: once, or as an expansion if it ends with `...`.
void parse_list_element(Context& context, ListKind kind, const std::function<void()>& parse);
// Which of a pack's `length` elements is meant at this point of the expansion.
size_t index_in_pack(Context& context, const Declaration& pack, size_t length, SourceLocation where);
// What an alias stands for here: of a pack, the current element, which in a dependent scope is each_element_of.
TemplateArgument value_of(Context& context, const Alias& alias, SourceLocation where);
TemplateArgument each_element_of(Context& context, TemplateArguments elements, bool are_types);
bool holds_types(const Alias& pack);
// The `(name)` of sizeof...; an alias or a binding.
const Declaration& parse_pack_name(Context& context);
// A function type's parameter that is `pattern...`, and the same as an argument.
const Type* expansion_of(TypeTable& types, const Type* pattern);
TemplateArgument parameter_as_argument(const Type* parameter);

// constant_arguments.cpp

// `type` may be a placeholder.
TemplateArgument evaluate_argument(Context& context, const Expression* value, const Type* type, SourceLocation where);
const Expression* refer_to_argument(Context& context, const TemplateArgument& value, SourceLocation where);

// arguments.cpp

WrittenArgument parse_template_argument(Context& context,
                                        skim::TemplateParameter::Kind wanted = skim::TemplateParameter::Kind::Type);
std::vector<TemplateArgument> integer_pack(Context& context, uint64_t count, SourceLocation where);
WrittenArguments parse_template_arguments(Context& context);
// For a template that is not known: values keep the types that they have.
std::vector<TemplateArgument> settle_arguments(Context& context, WrittenArguments written);
// An argument per parameter, with defaults; a flat list if an expansion keeps them from being matched up.
TemplateArguments complete_arguments(Context& context, const Template& pattern, WrittenArguments written,
                                     SourceLocation where);
std::optional<TemplateArguments> try_complete_arguments(Context& context, const Template& pattern,
                                                        WrittenArguments written, SourceLocation where,
                                                        SubstitutionFailure& failure);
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
const Type* try_specialize_type(Context& context, const TemplateArgument& pattern, WrittenArguments written,
                                SourceLocation where, SubstitutionFailure& failure);
// The earlier alias template that this entry declares again, with the same meaning; or null.
Template* redeclared_alias_template(Context& context, const Entry& entry);
// A class or alias template.
bool is_type_template(const Declaration& declaration);
const Type* specialize_class(Context& context, Template& pattern, TemplateArguments arguments);
Variable* specialize_variable(Context& context, Template& pattern, WrittenArguments written, SourceLocation where);
// Chooses among the primary template and its specializations, and sets the class's definition and bindings.
void select_class_definition(Context& context, Class& record);
// Finds a member template's definition outside its class.
void find_template_definition(Context& context, Template& pattern);

// constraints.cpp

bool is_constrained(const skim::TemplateHeader& header);
// Whether the requires-clauses and type constraints of a declaration hold, its parameters being bound in `scope`.
bool satisfies_header(Context& context, const skim::TemplateHeader& header, Scope* scope);
// The item with each `Concept T`, which skims as a value parameter, made a constrained type parameter.
const Item* with_type_constraints(Context& context, const Item* item, Scope* scope);
// Whether a function has no trailing requires-clause, or one that holds.
bool is_satisfied(Context& context, const Function& function);
bool satisfies_concept(Context& context, Template& pattern, WrittenArguments written, SourceLocation where);
const Expression* parse_requires_expression(Context& context);
// The concept that the name at `first` means, or null.
Template* find_concept(Context& context, const Token* first, Scope* scope);
// The concept that the tokens apply to arguments, if they do nothing else.
Template* find_applied_concept(Context& context, const Token* first, const Token* end);
// Whether the tokens are a parenthesis around further constraints, rather than an atomic one ([temp.constr.normal]).
bool is_nested_constraint(const Token* first, const Token* end);
// The types that a parameter's type constraint applies to, if it is bound to `argument`.
std::vector<TemplateArgument> constrained_types(Context& context, const skim::TemplateParameter& parameter,
                                                const TemplateArgument& argument);
// The token after one operand of && and ||. In a requires-clause that is a primary expression.
const Token* end_of_constraint(const Token* token, bool is_clause);

// constraint_order.cpp

struct Constraints {
  skim::TemplateHeader header = {};
  Scope* scope = nullptr;  // the header's generic scope
  const Token* trailing_clause = nullptr;
  Scope* parameter_scope = nullptr;  // in which that is read
};

Constraints constraints_of(Context& context, const Template& pattern);
// The constraint after the `requires` that follows a function's declarator, or null.
const Token* trailing_clause_of(const Item& function);
// Whether two declarations may be of one entity ([temp.over.link]).
bool have_same_constraints(Context& context, const Constraints& a, const Constraints& b);
bool is_more_constrained(Context& context, const Constraints& a, const Constraints& b);
bool is_more_constrained(Context& context, const Function& a, const Function& b);

// function_templates.cpp

// Why a function template is not a candidate, worded to follow "candidate template ignored: ".
struct DeductionFailure {
  std::string reason;
};

// Parses its pattern, and merges it with any earlier declaration.
Template* declare_function_template(Context& context, const Placed& placed, Scope& home);
// These return null if deduction or substitution fails.
Function* deduce_for_call(Context& context, Template& pattern, const CallShape& call, DeductionFailure* why);
// With a null `type`, only the written arguments and the defaults count.
Function* deduce_for_type(Context& context, Template& pattern, const std::optional<WrittenArguments>& written,
                          const Type* type);
Function* deduce_for_conversion(Context& context, Template& pattern, const Type* target);
// If just one of two operators is tried with its operands reversed, the first parameter of each meets the other's
// second.
enum class Pairing : uint8_t { InOrder, Mirrored };
// Partial ordering, by the parameters that a call's `argument_count` arguments (an object included) go to.
bool is_more_specialized(Context& context, const Function& a, const Function& b, size_t argument_count,
                         Pairing pairing = Pairing::InOrder);

// placeholders.cpp

bool contains_auto(const Type* type);
const Type* deduce_auto(Context& context, const Type* declared, const Expression& initializer);
// Class template argument deduction.
const Type* deduce_class(Context& context, Template& pattern, const Initializer& initializer);
// Where an implicit guide's constructor is parsed: inside something like the class, for the first of the `arguments`.
Scope* enter_guide(Context& context, Template& guided, TemplateArguments arguments);

}  // namespace wavecc::sema
