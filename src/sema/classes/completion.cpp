// Completing a class (its fields, virtual functions and properties), and questions about inheritance.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/allocation_functions.h"
#include "sema/names/lookup.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Each base once, however many paths lead to it.
void collect_bases(Class& record, std::vector<Class*>& bases) {
  for (const BaseClass& base : record.bases) {
    if (std::find(bases.begin(), bases.end(), base.record) != bases.end()) continue;
    bases.push_back(base.record);
    collect_bases(*base.record, bases);
  }
}

void add_fields(Context& context, Class& record) {
  for (Entry* entry : record.source->field_entries) {
    resolve(context, *entry);
    if (entry->failure) throw Rejection(*entry->failure);
    if (entry->declarations.empty())
      throw Rejection(record.location, "'{}' is needed complete inside its own definition", qualified_name(record));
    auto* field = entry->declarations[0]->as<Field>();
    if (!field) continue;
    const bool is_flexible = field->type->is_array() && field->type->count == Type::kUnknownBound;
    if (is_flexible) field->type = context.types.array_of(field->type->element, 0);
    if (!field->type->is_reference()) require_complete(context, field->type, field->location, "field has");
    field->index = record.fields.size();
    record.fields.push_back(field);
  }
}

bool overrides(const Function& function, const Function& base) {
  const Type& a = *function.type;
  const Type& b = *base.type;
  return function.source->identifier == base.source->identifier && a.this_qualifiers == b.this_qualifiers &&
         a.this_reference == b.this_reference &&
         (function.function_kind != FunctionKind::Conversion || a.element == b.element) &&
         std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end());
}

bool may_be_covariant(Context& context, const Type& given, const Type& wanted) {
  if (given.unqualified == wanted.unqualified) return true;
  if (given.kind != wanted.kind || !(given.is_pointer() || given.is_reference())) return false;
  Class* derived = given.element->record;
  const Class* base = wanted.element->record;
  // A class that is still being defined gets the benefit of the doubt.
  return derived && base &&
         (derived == base || !has_members(context, *derived) || is_derived_from(context, *derived, *base));
}

void add_if_virtual(Context& context, Class& record, Function& function, std::span<Function* const> inherited) {
  for (Function* base : inherited) {
    if (!function.has_this || !overrides(function, *base)) continue;
    if (!may_be_covariant(context, *function.type->element, *base->type->element)) {
      throw Rejection(function.location,
                      "virtual function '{}' has a different return type than the function it overrides",
                      function.name);
    }
    function.overridden.push_back(base);
  }
  function.is_virtual |= !function.overridden.empty();
  if (function.is_virtual) record.virtual_functions.push_back(&function);
}

// A base's `virtual operator=(const Derived&)` is overridden by the one that Derived gets without asking.
void add_implicit_assignments(Context& context, Class& record, std::span<Function* const> inherited) {
  declare_implicit_members(context, record);
  for (const Entry* entry = record.source->scope->find(context.names.of_operator(equal)); entry; entry = entry->next) {
    if (!entry->placed.item) add_if_virtual(context, record, *entry->declarations[0]->as<Function>(), inherited);
  }
}

void add_virtual_functions(Context& context, Class& record) {
  std::vector<Class*> bases;
  if (record.is_polymorphic) collect_bases(record, bases);
  std::vector<Function*> inherited;
  for (const Class* base : bases)
    inherited.insert(inherited.end(), base->virtual_functions.begin(), base->virtual_functions.end());
  auto is_inherited = [&](const Identifier* name) {
    return std::any_of(inherited.begin(), inherited.end(),
                       [&](auto* each) { return each->source->identifier == name; });
  };
  bool declares_destructor = false;
  for (const Item& item : record.source->items) {
    if (item.kind != ItemKind::Declarator || !item.headers.empty() || item.has(skim::kFriend | skim::kTypedef))
      continue;
    declares_destructor |= item.name == context.names.destructor;
    if (!item.has(skim::kVirtual) && !is_inherited(item.name)) continue;
    record.is_polymorphic = true;
    for (Entry* entry = record.source->scope->find(item.name); entry; entry = entry->next) {
      if (!entry->placed.item || entry->placed.item->name_token != item.name_token) continue;
      resolve(context, *entry);
      if (entry->failure) throw Rejection(*entry->failure);
      auto* function = entry->declarations.empty() ? nullptr : entry->declarations[0]->as<Function>();
      if (function) add_if_virtual(context, record, *function, inherited);
    }
  }
  if (!declares_destructor && is_inherited(context.names.destructor))
    add_if_virtual(context, record, *find_destructor(context, record), inherited);
  const auto destructor =
      std::ranges::find(record.virtual_functions, FunctionKind::Destructor, &Function::function_kind);
  if (destructor != record.virtual_functions.end())
    add_if_virtual(context, record, *declare_deallocator(context, record, **destructor), inherited);
  if (is_inherited(context.names.of_operator(equal))) add_implicit_assignments(context, record, inherited);
}

bool is_user_provided(const Item& item) {
  const Token* token = item.parameters ? item.parameters : item.name_token;
  while (!item.body && !skim::is_barrier(token)) token = skim::skip_one(token);
  return item.body || !token[-1].is_any_of(kw_default, kw_delete);
}

bool has_user_copy_assignment(Context& context, Class& record) {
  for (Entry* entry = record.source->scope->find(context.names.of_operator(equal)); entry; entry = entry->next) {
    const Item* item = entry->placed.item;
    if (!item || item->kind != ItemKind::Declarator || !item->headers.empty() || !is_user_provided(*item)) continue;
    resolve(context, *entry);
    const Function* function = entry->declarations.empty() ? nullptr : entry->declarations[0]->as<Function>();
    if (function && classify_special(context, *function) == Special::CopyAssignment) return true;
  }
  return false;
}

void derive_properties(Context& context, Class& record) {
  ClassSource& source = *record.source;
  bool has_user_destructor = false;
  for (const Item& item : source.items) {
    if (item.name == context.names.constructor) {
      source.has_user_constructor |= item.kind == ItemKind::UsingDeclaration || item.has(skim::kExplicit) ||
                                     is_user_provided(item) || context.preprocessor.standard() >= 20;
    }
    has_user_destructor |= item.name == context.names.destructor && is_user_provided(item);
  }
  auto takes_no_room = [](const Field* field) {
    return field->bit_width == 0u ||
           (field->no_unique_address && field->type->is_class() && field->type->record->is_empty);
  };
  record.is_empty =
      !record.is_dynamic() && std::all_of(record.fields.begin(), record.fields.end(), takes_no_room) &&
      std::all_of(record.bases.begin(), record.bases.end(), [](auto& base) { return base.record->is_empty; });
  auto is_pod = [](const Field* field) {
    const Type* type = field->type->without_arrays();
    return !field->source->initializer && !field->no_unique_address &&
           (type->is_class() ? type->record->is_pod_for_layout : !type->is_reference());
  };
  record.is_pod_for_layout = !record.is_closure && !record.is_dynamic() && record.bases.empty() &&
                             !source.has_user_constructor && !has_user_destructor && !source.has_private_field &&
                             std::all_of(record.fields.begin(), record.fields.end(), is_pod) &&
                             !has_user_copy_assignment(context, record);
}

void check_assertions(Context& context, Class& record) {
  const Item* unreadable = nullptr;
  for (const Item& item : record.source->items) {
    if (item.kind == ItemKind::Malformed && !item.has(skim::kFriend) && !item.has(skim::kTypedef)) {
      throw Rejection(item.name_token->location, "expected member name or ';' after declaration specifiers");
    }
    if (item.kind == ItemKind::Unreadable) unreadable = unreadable ? unreadable : &item;
    if (item.kind != ItemKind::StaticAssert) continue;
    if (const std::optional<Rejection> failure = try_static_assertion(context, {&item, record.source->scope}))
      throw Rejection(*failure);
  }
  if (unreadable) throw Rejection(unreadable->begin->location, "cannot parse this member, which may be a field");
}

void complete(Context& context, Class& record) {
  for (const BaseClass& base : record.bases) {
    require_complete(context, *base.record, record.location);
    record.is_polymorphic |= base.record->is_polymorphic;
    record.has_virtual_bases |= base.is_virtual || base.record->has_virtual_bases;
  }
  add_fields(context, record);
  add_virtual_functions(context, record);
  derive_properties(context, record);
  record.is_complete = true;
  check_assertions(context, record);
}

// Finds the subobjects of one class in another. Paths are the same subobject if they agree from their last virtual
// step.
class PathFinder {
 public:
  PathFinder(Context& context, const Class& wanted) : context_(context), wanted_(wanted) {}

  void search(Class& record) {
    if (&record == &wanted_) {
      if (++subobjects == 1) path = steps_;
      return;
    }
    for (const BaseClass& base : record.bases) {
      if (subobjects > 1 || (base.is_virtual && virtual_bases_.contains(base.record))) continue;
      if (base.record != &wanted_ && !is_derived_from(context_, *base.record, wanted_)) continue;
      if (base.is_virtual) virtual_bases_.push_back(base.record);
      steps_.push_back(base);
      search(*base.record);
      steps_.pop_back();
    }
  }

  unsigned subobjects = 0;
  SmallVector<BaseClass, 4> path;

 private:
  Context& context_;
  const Class& wanted_;
  SmallVector<BaseClass, 4> steps_;
  SmallVector<Class*, 4> virtual_bases_;
};

}  // namespace

void require_complete(Context& context, Class& record, SourceLocation where) {
  if (record.is_complete) return;
  require_members(context, record, where);
  ClassSource& source = *record.source;
  if (source.completion == Progress::Running)
    throw Rejection(where, "use of incomplete type '{}'", qualified_name(record));
  if (source.completion == Progress::Pending) {
    std::optional<Instantiating> instantiating;
    if (record.primary) instantiating.emplace(context, where);
    context.limits.check_stack(where);
    source.completion = Progress::Running;
    try {
      complete(context, record);
      source.completion = Progress::Done;
      return;
    } catch (const Rejection& rejection) {
      source.failure = rejection.note(where, "'{}' is needed complete here", qualified_name(record)).hard();
      source.completion = Progress::Failed;
      record.is_complete = false;
    }
  }
  throw Rejection(source.failure);
}

void require_complete(Context& context, const Type* type, SourceLocation where, std::string_view use) {
  const Type* element = type->without_arrays();
  const bool is_unbounded = type->is_array() && type->count == Type::kUnknownBound;
  const bool is_undefined = element->is_class() && !has_members(context, *element->record) && !element->record->primary;
  if (is_unbounded || is_undefined || element->is_void() || element->is_function() || element->is(TypeKind::Auto)) {
    throw Rejection(where, "{} incomplete type '{}'", use, to_string(type));
  }
  if (element->is_class()) require_complete(context, *element->record, where);
}

bool is_defined_later(const Context& context, const Class& record) {
  const Token* point = context.point();
  auto follows_point = [&](const Class& each) {
    const Item* definition = each.source->definition.item;
    return definition && !skim::is_library_token(definition->body) && definition->body > point;
  };
  if (!point || skim::is_library_token(point) || !follows_point(record)) return false;
  // The bodies in a class see the classes that are nested in it further on ([class.mem.general]).
  for (const Class* outer = record.parent->as<Class>(); outer; outer = outer->parent->as<Class>()) {
    const Item* definition = outer->source->definition.item;
    if (definition && !follows_point(*outer) && point < definition->body->closer()) return false;
  }
  return true;
}

bool is_derived_from(Context& context, Class& derived, const Class& base) {
  if (&derived == &base || !has_members(context, derived) || derived.bases.empty()) return false;
  std::vector<Class*> bases;
  collect_bases(derived, bases);
  return std::find(bases.begin(), bases.end(), &base) != bases.end();
}

std::span<const BaseClass> path_to_base(Context& context, Class& derived, const Class& base, SourceLocation where) {
  require_complete(context, derived, where);
  PathFinder finder(context, base);
  finder.search(derived);
  if (finder.subobjects == 1) return context.arena.copy(finder.path);
  if (finder.subobjects == 0)
    throw Rejection(where, "'{}' is not a base of '{}'", qualified_name(base), qualified_name(derived));
  throw Rejection(where, "ambiguous conversion from derived class '{}' to base class '{}'", qualified_name(derived),
                  qualified_name(base));
}

std::vector<Class*> virtual_bases_of(Class& record) {
  std::vector<Class*> all;
  auto add = [&](Class* base) {
    if (std::find(all.begin(), all.end(), base) == all.end()) all.push_back(base);
  };
  for (const BaseClass& base : record.bases) {
    if (base.is_virtual && std::find(all.begin(), all.end(), base.record) != all.end()) continue;
    if (base.record->has_virtual_bases) {
      for (Class* inner : virtual_bases_of(*base.record)) add(inner);
    }
    if (base.is_virtual) add(base.record);
  }
  return all;
}

bool is_overridden_in(Class& record, const Function& function) {
  std::vector<Class*> classes{&record};
  collect_bases(record, classes);
  return std::any_of(classes.begin(), classes.end(), [&](const Class* each) {
    return std::any_of(each->virtual_functions.begin(), each->virtual_functions.end(), [&](const Function* other) {
      return std::find(other->overridden.begin(), other->overridden.end(), &function) != other->overridden.end();
    });
  });
}

bool is_aggregate(Context& context, const Type* type) {
  if (!type->is_class()) return type->is_array();
  Class& record = *type->record;
  require_complete(context, record, record.location);
  return !record.is_closure && !record.is_dynamic() && !record.source->has_user_constructor &&
         !record.source->has_private_field &&
         std::all_of(record.bases.begin(), record.bases.end(),
                     [](const BaseClass& base) { return base.access == skim::Access::Public; });
}

bool is_abstract(Class& record) {
  if (!record.is_polymorphic) return false;
  std::vector<Class*> classes{&record};
  collect_bases(record, classes);
  std::vector<const Function*> overridden;
  for (const Class* each : classes) {
    for (const Function* function : each->virtual_functions)
      overridden.insert(overridden.end(), function->overridden.begin(), function->overridden.end());
  }
  return std::any_of(classes.begin(), classes.end(), [&](const Class* each) {
    return std::any_of(each->virtual_functions.begin(), each->virtual_functions.end(), [&](const Function* function) {
      return function->is_pure && std::find(overridden.begin(), overridden.end(), function) == overridden.end();
    });
  });
}

}  // namespace wavecc::sema
