// The grammar of declarations, and the entities that they create.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sema/context.h"
#include "sema/names/scope.h"
#include "sema/statement.h"
#include "support/small_vector.h"

namespace wavecc::sema {

using Statements = std::vector<const Statement*>;

// specifiers.cpp

struct Attributes {
  bool has(skim::Keywords wanted) const { return (keywords & wanted) != 0; }

  skim::Keywords keywords = 0;
  uint32_t alignment = 0;
  bool is_packed = false;
  bool is_noreturn = false;
  bool no_unique_address = false;
  BuiltinOperation builtin;
  const Token* launch_bounds = nullptr;  // its parenthesis
  const Token* max_registers = nullptr;  // likewise
  const Token* vector_size = nullptr;    // the name of vector_size or ext_vector_type, before its parenthesis
  // Only in a pattern.
  const Term* explicit_condition = nullptr;
  const Term* builtin_operand = nullptr;
};

struct Specifiers {
  // What an aligned typedef asks of `declared`, which a declarator has made from `type`; 0 if nothing.
  uint32_t alignment_for(const Type* declared) const;

  const Type* type = nullptr;            // null if none is written
  Template* deduced_template = nullptr;  // a class template without arguments; the type is then `auto`
  uint32_t typedef_alignment = 0;
  Attributes attributes;
};

// Of `const`, `volatile` or `__restrict__`; none for any other token.
Qualifiers qualifier_of(TokenKind keyword);
void parse_attributes(Context& context, Attributes& attributes);
// `declarator` says where they end, if the skimmer has found that out.
Specifiers parse_specifiers(Context& context, const Token* declarator = nullptr);
const Type* parse_decltype(Context& context);
// What decltype gives for a checked expression.
const Type* declared_type_of(Context& context, const Expression& expression);

// type_transforms.cpp

// What a builtin such as __remove_cv(T) gives. `type` is not dependent.
const Type* transform_type(Context& context, const Identifier* name, const Type* type, SourceLocation where);
// A specialization of the library's class for one of the host's types that the device has not: see host_types.h.
const Type* host_type(Context& context, std::string_view name, TemplateArguments arguments, SourceLocation where);

// declarator.cpp

enum class DeclaratorKind : uint8_t {
  Named,
  NamedFunction,  // a parenthesis after the name is known not to be an initializer
  Abstract,
  Parameter,   // named or not
  Conversion,  // only pointer operators, as in `operator T*` and `new T*`
};

// A function's parameter as it is written. In a pattern it may stand for any number of them.
struct WrittenParameter {
  const Type* type = nullptr;
  const Token* name = nullptr;  // or where it would be
  const Identifier* identifier = nullptr;
  const Token* default_argument = nullptr;
  uint32_t alignment = 0;
  uint32_t first_obligation = 0;  // how many the pattern had before it
  bool is_pack = false;
  bool is_grid_constant = false;
};

// Declares a function's parameters in the scope at the cursor.
class ParameterList {
 public:
  explicit ParameterList(Context& context) : context_(context) {}

  // `types` are what it stands for: one, unless it is a pack.
  void declare(const WrittenParameter& written, TemplateArguments types);

  SmallVector<const Type*, 8> passed;
  SmallVector<Parameter, 8> parameters;

 private:
  Context& context_;
  uint32_t written_count_ = 0;
};

struct Declarator {
  const Type* type = nullptr;
  const Token* name = nullptr;  // or where it would be
  const Identifier* identifier = nullptr;
  Attributes attributes;  // the specifiers' and its own
  // If the type is a function type written here.
  Scope* parameter_scope = nullptr;
  std::span<const Parameter> parameters;
  std::span<const WrittenParameter> written;  // only in a pattern
  const Token* exception_specification = nullptr;
  bool has_trailing_result = false;
  bool has_ellipsis = false;  // before a parameter's name
};

Declarator parse_declarator(Context& context, const Specifiers& specifiers, DeclaratorKind kind);
// A lambda's parameters, specifiers and result, all of which may be missing.
Declarator parse_lambda_declarator(Context& context);
const Type* parse_type_id(Context& context, DeclaratorKind kind = DeclaratorKind::Abstract);
// The same, with the alignment that a typedef or an attribute in it asks for.
const Type* parse_aligned_type_id(Context& context, uint32_t& alignment,
                                  DeclaratorKind kind = DeclaratorKind::Abstract);
// A pointer, reference or pointer to a member of `owner`; null if there is no such type ([dcl.meaning]).
const Type* indirection_to(TypeTable& types, TypeKind kind, const Type* element, const Type* owner);
// A function type with qualifiers, which only a member can have.
bool is_method_type(const Type& type);
const Type* checked_array_of(Context& context, const Type* element, uint64_t count, SourceLocation where);

// ambiguity.cpp: these look ahead and leave the cursor where it is.

// Tells the declarator grammar what names mean in the scope at the cursor.
class Lookups final : public skim::DeclaratorOracle {
 public:
  enum class Parentheses : uint8_t { HoldParameters, MayInitialize };

  Lookups(Context& context, Parentheses parentheses) : context_(context), parentheses_(parentheses) {}

  bool names_type(const Token* name) override;
  bool starts_parameters(const Token* open) override;

 private:
  Context& context_;
  Parentheses parentheses_;
};

bool at_type_specifier(Context& context);
bool at_declaration(Context& context);
// A type-id that is followed by `)`, `,`, `>` or `...`.
bool at_type_id(Context& context);
bool at_parenthesized_type(Context& context);
// At a parenthesis that could hold either parameters or arguments.
bool at_parameters(Context& context);

// entities.cpp

// Parses a skimmed declaration if that has not been tried; an error is kept in the entry.
void resolve(Context& context, Entry& entry);
// Parses an item's specifiers and declarator, leaving the cursor after them.
Declarator parse_item(Context& context, const Item& item, Specifiers* specifiers = nullptr);
// The item with the parameters that concepts and `auto` give it in C++20.
const Item* with_template_parameters(Context& context, const Item* item, Scope* scope);
Rejection unreadable(const Item& item, const Identifier* name);
Alias* make_alias(Context& context, const Identifier* name, SourceLocation location, TemplateArgument value);
// From `static_assert` to the closing parenthesis. Returns the error if the condition is false.
std::optional<Rejection> check_static_assertion(Context& context);
// The same for a skimmed one. It changes no meaning, so it is left to the host compiler if it needs what device code
// cannot do, be that in the program or in a system header.
std::optional<Rejection> try_static_assertion(Context& context, const Placed& placed);
bool has_internal_linkage(const Declaration& declaration);

// enumerations.cpp

Enumeration* define_enumeration(Context& context, const Item& item, Scope& scope);

// functions.cpp

// The function that a declarator declares, with the cursor after the declarator.
Function* make_function(Context& context, const Item& item, const Declarator& declarator, Scope& home);
Function* make_bare_function(Context& context, const Identifier* name, const Type* type, Declaration& parent,
                             SourceLocation location);
FunctionDeclaration finish_declaration(Context& context, const Item& item, const Declarator& declarator,
                                       Function& function);
// Makes a new function, or adds to an earlier declaration of it.
Function* declare_function(Context& context, Entry& entry, const Declarator& declarator);
// What a definition with a qualified name, an explicit specialization or an explicit instantiation refers to.
Function* resolve_function_elsewhere(Context& context, const Placed& placed);
// Looks everywhere for the function's body, and sets source->definition if there is one.
void find_definition(Context& context, Function& function);
// If `placed` is written Parent::name, a scope inside `parent` with the enclosing templates' parameters bound. The last
// `own_headers` template headers belong to the member itself.
Scope* enter_qualifier(Context& context, const Placed& placed, Declaration& parent, size_t own_headers);
// The items that are written somewhere else and whose last name is `name`.
std::vector<Placed> items_elsewhere(Context& context, const Identifier* name);

// variables.cpp

struct Initializer {
  enum class Form : uint8_t { None, Copy, Parenthesized, Braced };

  Form form = Form::None;
  Expressions arguments;  // one, unless parenthesized
  SourceLocation location;
};

Initializer parse_initializer(Context& context);
Initializer copy_initializer(Context& context, const Expression* value);
// Replaces `auto` or a class template's name by what the initializer makes of it.
const Type* deduce_declared_type(Context& context, const Type* type, Template* deduced, const Initializer& initializer);
// Null if there is nothing to do.
const Expression* initialize(Context& context, const Type* type, const Initializer& initializer);
// Deduces the type or the array bound, and sets the variable's initializer.
void initialize_variable(Context& context, Variable& variable, Template* deduced, const Initializer& initializer);
Variable* make_variable(Context& context, const Declarator& declarator, const Specifiers& specifiers);
// A variable at namespace scope or a static member, with the cursor after the declarator.
Variable* make_static_variable(Context& context, const Item& item, const Declarator& declarator,
                               const Specifiers& specifiers, Scope& home);
Variable* declare_static_variable(Context& context, Entry& entry, const Declarator& declarator,
                                  const Specifiers& specifiers);
void define_variable(Context& context, Variable& variable);

// locals.cpp

// Through its `;`.
void parse_local_declaration(Context& context, Statements& out);
// One variable or structured binding, up to its `:`, for a range-based for.
void parse_range_declaration(Context& context, const Expression* element, Statements& out);
// The declaration in a condition.
Variable* parse_condition_declaration(Context& context, Statements& out);
Variable* declare_hidden_variable(Context& context, const Type* type, const Expression* value, Statements& out);
// After an error in the declaration at `first`, keeps its names from causing more errors.
void poison_declaration(Context& context, const Token* first);

}  // namespace wavecc::sema
