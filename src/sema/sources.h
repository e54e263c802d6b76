// What semantic analysis remembers about a declaration so as to check the rest of it later: mostly a place in the
// tokens and the scope to parse it in. A template's body is instantiated by parsing its tokens again in a scope that
// binds its parameters, so these serve templates and ordinary code alike.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sema/declaration.h"
#include "sema/expression.h"
#include "sema/rejection.h"
#include "skim/skimmer.h"
#include "support/hash_index.h"

namespace wavecc::sema {

using skim::Item;
using skim::ItemKind;
using Declarations = std::span<Declaration* const>;
using Expressions = std::span<const Expression* const>;

enum class Progress : uint8_t { Pending, Running, Done, Failed };

// A skimmed declaration and the scope that it is written in.
struct Placed {
  const Item* item = nullptr;
  Scope* scope = nullptr;
};

// A typedef, a namespace alias's stand-in, or a template parameter that is bound to an argument.
struct Alias : DeclarationOf<DeclarationKind::Alias> {
  // In a deduction guide, a member of the class that has to be looked up in `value` when that is known.
  enum class Member : uint8_t { No, Type, TypeTemplate, Value, ValueTemplate };

  TemplateArgument value;
  uint32_t alignment = 0;
  bool is_template_parameter = false;
  bool is_pack_of_types = true;  // if `value` is an empty pack
  Member member = Member::No;
};

// A name for part of a hidden variable (a structured binding, a member of an anonymous union), or a parameter pack.
struct Binding : DeclarationOf<DeclarationKind::Binding> {
  Variable* variable = nullptr;  // null for a pack
  Field* field = nullptr;
  std::optional<uint64_t> element;
  const Type* declared_type = nullptr;  // of a pack, only in a pattern: that of each element
  std::vector<Variable*> pack;
};

// Of a static variable, or of a field's default member initializer.
struct VariableSource {
  const Identifier* identifier = nullptr;
  Scope* home = nullptr;  // where it is a member
  Scope* scope = nullptr;
  const Token* initializer = nullptr;
  Template* deduced_template = nullptr;
  bool is_defined = false;
  bool is_folded = false;
  Progress progress = Progress::Pending;
  Rejection failure;
  const Expression* folded = nullptr;  // its value as a literal, if it is a scalar constant
};

struct Parameter {
  Variable* variable = nullptr;
  const Token* default_argument = nullptr;
};

// One of a function's declarations, parsed as far as its body.
struct FunctionDeclaration {
  const Item* item = nullptr;
  Scope* scope = nullptr;  // that of the parameters
  std::span<const Parameter> parameters;
  const Token* launch_bounds = nullptr;
  const Token* max_registers = nullptr;
  const Token* exception_specification = nullptr;
  bool is_defaulted = false;
};

enum class Special : uint8_t {
  None,
  DefaultConstructor,
  CopyConstructor,
  MoveConstructor,
  CopyAssignment,
  MoveAssignment,
  Destructor,
};

// Which element of its packs a pack expansion has come to.
struct Expansion {
  size_t index = 0;
  std::optional<size_t> length;  // known once a pack has been named
};

struct FunctionSource {
  const Identifier* identifier = nullptr;
  Scope* home = nullptr;                // where its other declarations are
  const Type* declared_type = nullptr;  // before its result is deduced
  std::vector<FunctionDeclaration> declarations;
  std::optional<FunctionDeclaration> definition;
  Progress progress = Progress::Pending;
  bool is_explicit = false;
  bool is_deleted = false;
  bool is_defaulted = false;    // implicit, or `= default` where first declared
  bool is_specialized = false;  // an explicit specialization
  bool is_analyzed = false;     // is_deleted and is_trivial have been worked out for a defaulted member
  bool is_trivial = false;
  bool deallocates = false;               // see declare_deallocator
  std::optional<bool> is_noexcept;        // of a defaulted comparison
  std::vector<Function*> called_members;  // by a defaulted member, for its bases and fields
  const Token* constraint = nullptr;      // after a trailing `requires`
  Special special = Special::None;
  Function* forwards_to = nullptr;  // an inherited constructor's original, or the lambda behind a function pointer

  std::vector<Rejection> errors;
  // Errors only if the function is compiled for the device, not if it is merely evaluated or gives a type.
  std::vector<Rejection> host_uses;

  Function* first_user = nullptr;
  SourceLocation first_use;
  unsigned instantiation_depth = 0;
};

struct Capture {
  Variable* variable = nullptr;  // null for `this`
  Field* field = nullptr;
};

struct ClassSource {
  const Identifier* identifier = nullptr;
  Placed definition;           // null if the class is only declared
  TemplateArguments bindings;  // of the template or partial specialization that defines it
  Scope* scope = nullptr;
  Scope* friends = nullptr;
  Progress members = Progress::Pending;
  Progress completion = Progress::Pending;
  Rejection failure;
  std::span<const Item> items;
  std::vector<struct Entry*> field_entries;
  std::vector<Placed> specializations;  // of its member templates, written inside it
  std::vector<bool> base_is_dependent;
  Field* anonymous_field = nullptr;  // the field that this anonymous struct or union is

  bool has_internal_linkage = false;
  bool has_implicit_members = false;
  bool has_user_constructor = false;  // one that keeps it from being an aggregate
  bool has_private_field = false;
  bool has_hidden_members = false;  // it or a base has a member or base that is not public
  std::vector<const Item*> friend_items;
  Declarations constructors;
  std::optional<Function*> destructor;
  std::optional<bool> is_trivial_for_calls;
  std::vector<Function*> inherited_constructors;

  std::vector<Capture> captures;
  std::optional<Expansion> expansion;  // for a lambda that is part of a pack expansion
  Declaration* call_operator = nullptr;
  std::vector<Function*> invokers;
  bool converts_to_pointer = false;
};

enum class TemplateKind : uint8_t { Class, Function, Variable, Alias, Concept, Guide, Partial };

// Part of a template's signature. An alias template may drop an argument, as void_t does, but substituting into that
// argument must still succeed ([temp.alias]); such arguments are the obligations.
struct Pattern {
  TemplateArgument value;
  TemplateArguments obligations = {};
};

// Each is parsed when it is first needed.
struct ParameterPatterns {
  std::optional<Pattern> type;  // of a value parameter
  Template* deduced_template = nullptr;
  std::optional<Pattern> default_argument;
};

struct Specialized {
  TemplateArguments arguments;
  Declaration* declaration = nullptr;  // null while it is being substituted, or if that failed
  const SubstitutionFailure* failure = nullptr;
  std::optional<bool> meets_constraints;
  bool is_premature = false;  // it failed for want of a class that is defined later, so it is tried again
};

struct Signature;  // templates/signatures.h

struct TemplateSource {
  TemplateKind kind = TemplateKind::Class;
  Template* self = nullptr;
  Scope* access_scope = nullptr;  // in which what is substituted into its patterns must be accessible
  const Identifier* identifier = nullptr;
  Scope* home = nullptr;
  std::vector<Placed> declarations;  // the last header of each has the parameters
  std::optional<Placed> definition;
  bool definition_is_sought = false;
  HashIndex<Specialized> specializations;

  std::vector<ParameterPatterns> parameter_patterns;
  std::vector<TemplateArgument> generic_arguments;  // each parameter as itself, as far as that has been needed

  // An alias template's type, or the pack of a partial specialization's arguments.
  std::optional<Pattern> pattern;

  // Class and variable templates. Explicit specializations are partial ones that have no parameters.
  std::vector<Template*> partials;
  std::optional<Rejection> partials_failure;
  size_t partials_seen_inside = 0;
  size_t partials_seen_outside = 0;
  std::optional<std::vector<Declaration*>> guides;

  // Function templates and guides.
  const Signature* signature = nullptr;
  size_t required_arguments = 0;
  Template* guided = nullptr;

  const Item& item() const { return *declarations[0].item; }
  const skim::TemplateHeader& header() const { return item().headers.back(); }
  std::span<const skim::TemplateParameter> parameters() const { return header().parameters; }
};

// A template argument before its parameter is known: a value is still an expression.
struct WrittenArgument {
  TemplateArgument value;
  const Expression* expression = nullptr;
  SourceLocation location = {};
  Template* injected = nullptr;  // what a type argument means if a template is wanted
};
using WrittenArguments = std::span<const WrittenArgument>;

// A function's name, before arguments or a target type have picked one function.
struct OverloadSet {
  const Token* name_token = nullptr;
  const Identifier* identifier = nullptr;
  Declarations declarations;
  std::optional<WrittenArguments> arguments;
  const Expression* object = nullptr;
  Declaration* qualifier = nullptr;
  bool wants_argument_lookup = false;
  bool is_address = false;  // written &name
};

}  // namespace wavecc::sema
