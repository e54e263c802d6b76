// The special member functions: which are declared implicitly, and whether a defaulted one is deleted or trivial.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/comparisons.h"
#include "sema/expressions/overloads.h"
#include "sema/names/lookup.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

bool is_assignment(Special special) { return special == Special::CopyAssignment || special == Special::MoveAssignment; }
bool is_move(Special special) { return special == Special::MoveConstructor || special == Special::MoveAssignment; }

const Identifier* name_of(Context& context, Special special) {
  if (is_assignment(special)) return context.names.of_operator(TokenKind::equal);
  return special == Special::Destructor ? context.names.destructor : context.names.constructor;
}

Function* make_generated_member(Context& context, Class& record, const Identifier* name, const Type* type) {
  Function* function = make_bare_function(context, name, type, record, record.location);
  function->space = ExecutionSpace::HostDevice;
  function->has_this = function->is_inline = function->is_constexpr = true;
  return function;
}

// Whether all the copy constructors or copy assignments that a class declares take a reference that is not const.
bool copies_only_mutable(Context& context, Class& record, Special special) {
  if (!has_members(context, record)) return false;
  const Found found = lookup_member(context, record, {name_of(context, special), nullptr, record.location});
  bool has_copy = false;
  for (const Declaration* declaration : found.declarations) {
    const auto* function = declaration->as<Function>();
    if (!function || function->parent != &record || classify_special(context, *function) != special) continue;
    const Type* parameter = function->type->parameters[0];
    if (!parameter->is_reference() || parameter->element->is_const()) return false;
    has_copy = true;
  }
  return has_copy;
}

// An implicit copy takes a const reference unless the copy of some base or member does not.
const Type* implicit_parameter(Context& context, Class& record, Special special) {
  TypeTable& types = context.types;
  if (is_move(special)) return types.rvalue_reference_to(record.type);
  bool is_mutable = false;
  if (special == Special::CopyConstructor || special == Special::CopyAssignment) {
    for (const BaseClass& base : record.bases) is_mutable |= copies_only_mutable(context, *base.record, special);
    for (const Field* field : record.fields) {
      if (Class* member = field->type->without_arrays()->record)
        is_mutable |= copies_only_mutable(context, *member, special);
    }
  }
  return types.lvalue_reference_to(types.qualified(record.type, is_mutable ? 0 : kConst));
}

void declare_implicit(Context& context, Class& record, Special special, bool is_deleted) {
  TypeTable& types = context.types;
  const Type* parameter = implicit_parameter(context, record, special);
  const bool takes_object = special != Special::DefaultConstructor && special != Special::Destructor;
  const Type* result =
      is_assignment(special) ? types.lvalue_reference_to(record.type) : context.builtin(TypeKind::Void);
  const Identifier* name = name_of(context, special);
  Function* function =
      make_generated_member(context, record, name, types.function(result, {&parameter, takes_object ? 1u : 0u}));
  function->source->special = special;
  function->source->is_defaulted = true;
  function->source->is_deleted = is_deleted;
  declare(context, *record.source->scope, name, nullptr, function);
}

// Which special members the class declares itself.
struct Declared {
  bool has(Special special) const { return (kinds >> static_cast<unsigned>(special) & 1) != 0; }

  unsigned kinds = 0;
  bool has_constructor = false;
};

Declared find_declared(Context& context, Class& record) {
  Declared declared;
  for (const Special family : {Special::DefaultConstructor, Special::CopyAssignment, Special::Destructor}) {
    for (Entry* entry = record.source->scope->find(name_of(context, family)); entry; entry = entry->next) {
      if (entry->placed.item->kind != ItemKind::Declarator) continue;
      declared.has_constructor |= family == Special::DefaultConstructor;
      if (!entry->placed.item->headers.empty()) continue;
      resolve(context, *entry);
      if (entry->failure) throw entry->failure->hard();
      Function* function = entry->declarations.empty() ? nullptr : entry->declarations[0]->as<Function>();
      if (!function) continue;
      function->source->special = classify_special(context, *function);
      declared.kinds |= 1u << static_cast<unsigned>(function->source->special);
    }
  }
  return declared;
}

// The member of `record` that a defaulted member of this kind would call, or null.
Function* select_special(Context& context, Class& record, Special special, Qualifiers source_qualifiers) {
  if (special == Special::Destructor) return find_destructor(context, record);
  TypeTable& types = context.types;
  const Type* source = types.qualified(record.type, source_qualifiers);
  const Expression* argument = make_placeholder(
      context, is_move(special) ? types.rvalue_reference_to(source) : types.lvalue_reference_to(source),
      record.location);
  CallShape call{.arguments = {&argument, special == Special::DefaultConstructor ? 0u : 1u}};
  if (is_assignment(special)) {
    call.object = make_placeholder(context, types.lvalue_reference_to(record.type), record.location);
  } else {
    call.constructed = &record;
  }
  Candidates candidates(context, record.location);
  candidates.add_all(lookup_member(context, record, {name_of(context, special), nullptr, record.location}).declarations,
                     call);
  const Candidate* best = candidates.best();
  return best ? best->function : nullptr;
}

class Analysis {
 public:
  Analysis(Context& context, Function& function)
      : context_(context), function_(function), source_(*function.source), record_(*function.owner()) {}

  void run() {
    const Special special = source_.special;
    source_.is_trivial = special == Special::Destructor ? !function_.is_virtual : !record_.is_dynamic();
    if (is_assignment(special)) {
      source_.is_deleted |= function_.result_type() != context_.types.lvalue_reference_to(record_.type) ||
                            !function_.type->parameters[0]->is_reference();
    }
    // An abstract class is never the complete object, which is what constructs the virtual bases.
    const bool skips_virtual_bases = function_.function_kind == FunctionKind::Constructor && is_abstract(record_);
    for (const BaseClass& base : record_.bases) {
      if (!base.is_virtual || !skips_virtual_bases) check_subobject(*base.record, 0);
    }
    for (const Field* field : record_.fields) {
      if (special == Special::DefaultConstructor && field->source->initializer) {
        source_.is_trivial = false;
        continue;
      }
      const Type* type = field->type->without_arrays();
      const bool is_fixed = type->is_reference() || (type->is_const() && !type->is_class());
      if (is_assignment(special) ? is_fixed || type->is_const()
          : special == Special::DefaultConstructor
              ? is_fixed && !record_.is_union && !field->is_padding()
              : special == Special::CopyConstructor && type->is(TypeKind::RvalueReference)) {
        source_.is_deleted = true;
      }
      if (type->is_class()) check_subobject(*type->record, type->qualifiers & kConst);
    }
  }

 private:
  bool is_usable(Class& subobject, Function& member) const {
    return !is_deleted(context_, member) && is_accessible(context_, subobject, member);
  }

  // A constructor may have to destroy what it has made ([class.default.ctor], [class.copy.ctor]).
  bool may_undo(Class& subobject) const {
    if (function_.function_kind != FunctionKind::Constructor || subobject.source->anonymous_field) return true;
    return is_usable(subobject, *find_destructor(context_, subobject));
  }

  void check_subobject(Class& subobject, Qualifiers qualifiers) {
    if (!function_.type->parameters.empty())
      qualifiers |= function_.type->parameters[0]->without_reference()->qualifiers;
    Function* chosen = select_special(context_, subobject, source_.special, qualifiers);
    if (chosen) source_.called_members.push_back(chosen);
    if (!chosen || !is_usable(subobject, *chosen) || !may_undo(subobject)) {
      source_.is_deleted = true;
    } else if (!is_trivial(context_, *chosen)) {
      source_.is_trivial = false;
      const bool has_initializer = std::any_of(record_.fields.begin(), record_.fields.end(),
                                               [](auto* field) { return has_default_initializer(*field); });
      source_.is_deleted |= record_.is_union && !(source_.special == Special::DefaultConstructor && has_initializer);
    }
  }

  Context& context_;
  Function& function_;
  FunctionSource& source_;
  Class& record_;
};

// A defaulted comparison is deleted if it would be ill-formed ([class.compare.default]).
void analyze_comparison(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  source.is_analyzed = true;
  const Detour detour(context, source.definition->item->name_token, source.definition->scope);
  context.is_unevaluated = true;
  std::vector<Variable*> parameters;
  for (const Parameter& parameter : source.definition->parameters) parameters.push_back(parameter.variable);
  source.is_deleted = substitution_failure([&] {
                        source.is_noexcept = is_noexcept(context, *defaulted_comparison(context, function, parameters));
                      }).has_value();
}

void analyze(Context& context, Function& function) {
  FunctionSource& source = *function.source;
  if (source.is_defaulted && !source.is_analyzed && is_comparison_function(context, function))
    return analyze_comparison(context, function);
  if (!source.is_defaulted || source.is_analyzed || !function.owner()) return;
  require_complete(context, *function.owner(), function.location);
  source.is_analyzed = true;
  source.special = classify_special(context, function);
  if (source.special == Special::None) return;
  const Detour detour(context, nullptr, function.owner()->source->scope);
  context.is_unevaluated = true;
  Analysis(context, function).run();
}

// Of several special members that differ only in their constraints, the class has the most constrained that is
// satisfied.
bool is_eligible(Context& context, const Function& function, Declarations family) {
  return is_satisfied(context, function) && std::none_of(family.begin(), family.end(), [&](const Declaration* each) {
           const auto* rival = each->as<Function>();
           return rival && rival != &function && rival->type == function.type && rival->source->constraint &&
                  is_satisfied(context, *rival) && is_more_constrained(context, *rival, function);
         });
}

// Whether some copy or move member among `kinds` is usable, and all that are usable are trivial.
enum class Uncopyable : uint8_t { IsTrivial, IsNotTrivial };

bool copies_trivially(Context& context, Class& record, std::initializer_list<Special> families, Uncopyable uncopyable) {
  bool has_usable = false;
  for (const Special family : families) {
    const Found found = lookup_member(context, record, {name_of(context, family), nullptr, record.location});
    for (Declaration* declaration : found.declarations) {
      auto* function = declaration->as<Function>();
      if (!function || function->parent != &record || !is_eligible(context, *function, found.declarations)) continue;
      const Special special = classify_special(context, *function);
      if (special == Special::None || special == Special::DefaultConstructor || is_deleted(context, *function))
        continue;
      if (!is_trivial(context, *function)) return false;
      has_usable = true;
    }
  }
  const Function* destructor = nontrivial_destructor(context, record.type);
  if (uncopyable == Uncopyable::IsNotTrivial) return has_usable && !destructor;
  return !destructor || (destructor->source->is_deleted && !destructor->is_virtual);
}

}  // namespace

void declare_implicit_members(Context& context, Class& record) {
  if (std::exchange(record.source->has_implicit_members, true)) return;
  const Declared declared = find_declared(context, record);
  const bool declares_move = declared.has(Special::MoveConstructor) || declared.has(Special::MoveAssignment);
  const bool may_move = !declares_move && !declared.has(Special::CopyConstructor) &&
                        !declared.has(Special::CopyAssignment) && !declared.has(Special::Destructor);
  if (!declared.has_constructor && record.source->captures.empty())
    declare_implicit(context, record, Special::DefaultConstructor, /*is_deleted=*/false);
  for (const Special special : {Special::CopyConstructor, Special::CopyAssignment}) {
    if (!declared.has(special)) declare_implicit(context, record, special, declares_move);
  }
  for (const Special special : {Special::MoveConstructor, Special::MoveAssignment}) {
    if (may_move) declare_implicit(context, record, special, /*is_deleted=*/false);
  }
  if (!declared.has(Special::Destructor)) declare_implicit(context, record, Special::Destructor, /*is_deleted=*/false);
}

Special classify_special(Context& context, const Function& function) {
  if (function.function_kind == FunctionKind::Destructor) return Special::Destructor;
  const bool constructs = function.function_kind == FunctionKind::Constructor;
  if (function.primary || (!constructs && function.source->identifier != context.names.of_operator(TokenKind::equal)))
    return Special::None;
  const std::span<const Type* const> parameters = function.type->parameters;
  if (!parameters.empty() && required_arguments(function) <= 1 &&
      parameters[0]->without_reference()->record == function.parent) {
    if (parameters[0]->is(TypeKind::RvalueReference))
      return constructs ? Special::MoveConstructor : Special::MoveAssignment;
    return constructs ? Special::CopyConstructor : Special::CopyAssignment;
  }
  return constructs && required_arguments(function) == 0 ? Special::DefaultConstructor : Special::None;
}

bool is_deleted(Context& context, Function& function) {
  analyze(context, function);
  return function.source->is_deleted;
}

bool is_trivial(Context& context, Function& function) {
  analyze(context, function);
  return function.source->is_trivial;
}

std::vector<Function*> members_called_by(Context& context, Function& defaulted) {
  analyze(context, defaulted);
  return defaulted.source->called_members;
}

Function* find_destructor(Context& context, Class& record) {
  std::optional<Function*>& known = record.source->destructor;
  if (!known) {
    const Found found = lookup_member(context, record, {context.names.destructor, nullptr, record.location});
    for (Declaration* declaration : found.declarations) {
      auto* function = declaration->as<Function>();
      if (function && !known && is_eligible(context, *function, found.declarations)) known = function;
    }
    if (!known) throw Rejection(record.location, "the destructor of '{}' has errors", qualified_name(record));
  }
  return *known;
}

Function* nontrivial_destructor(Context& context, const Type* type) {
  type = type->without_arrays();
  // The class around an anonymous union does not destroy its members.
  if (!type->is_class() || (type->record->is_union && type->record->source->anonymous_field)) return nullptr;
  require_complete(context, *type->record, type->record->location);
  Function* destructor = find_destructor(context, *type->record);
  return is_trivial(context, *destructor) && !is_deleted(context, *destructor) ? nullptr : destructor;
}

void note_destruction(Context& context, const Type* type, SourceLocation where) {
  if (Function* destructor = nontrivial_destructor(context, type)) return note_use(context, *destructor, where);
  Class* record = type->without_arrays()->record;
  if (record && record->source->has_hidden_members && context.is_substituting())
    check_access(context, *record, *find_destructor(context, *record), where);
}

Function* inheriting_constructor(Context& context, Class& derived, Function& inherited) {
  if (inherited.parent == &derived) return &inherited;
  Class& direct = *path_to_base(context, derived, *inherited.owner(), derived.location)[0].record;
  Function* original = inheriting_constructor(context, direct, inherited);
  for (Function* known : derived.source->inherited_constructors) {
    if (known->source->forwards_to == original) return known;
  }
  Function* constructor = make_generated_member(context, derived, context.names.constructor, inherited.type);
  constructor->space = inherited.space;
  constructor->is_constexpr = inherited.is_constexpr;
  constructor->primary = inherited.primary;
  constructor->template_arguments = inherited.template_arguments;
  constructor->source->forwards_to = original;
  constructor->source->is_deleted = is_deleted(context, inherited);
  derived.source->inherited_constructors.push_back(constructor);
  return constructor;
}

bool is_trivially_copyable(Context& context, const Type* type) {
  type = type->without_arrays();
  if (!type->is_class()) return type->is_scalar();
  // [class.prop] wants one of them not to be deleted, but neither g++ nor clang does. To g++, one that is deleted is
  // still not trivial if that of a base or member is not.
  Class& record = *type->record;
  const auto is_plain = [&](const Type* part) { return part->is_reference() || is_trivially_copyable(context, part); };
  return copies_trivially(context, record, {Special::CopyConstructor, Special::CopyAssignment},
                          Uncopyable::IsTrivial) &&
         std::ranges::all_of(record.bases, [&](const BaseClass& base) { return is_plain(base.record->type); }) &&
         std::ranges::all_of(record.fields, [&](const Field* field) { return is_plain(field->type); });
}

bool is_trivial_for_calls(Context& context, const Type* type) {
  type = type->without_arrays();
  if (!type->is_class()) return true;
  std::optional<bool>& known = type->record->source->is_trivial_for_calls;
  if (!known) known = copies_trivially(context, *type->record, {Special::CopyConstructor}, Uncopyable::IsNotTrivial);
  return *known;
}

}  // namespace wavecc::sema
