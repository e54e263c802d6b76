// Specializations of class, alias and variable templates, and the choice among partial specializations.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/templates/binder.h"
#include "sema/templates/deduction.h"
#include "sema/templates/equivalence.h"
#include "sema/templates/signatures.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

namespace {

bool any_dependent(TemplateArguments arguments) {
  return std::any_of(arguments.begin(), arguments.end(), [](auto& argument) { return argument.is_dependent(); });
}

const Type* dependent_specialization(Context& context, const TemplateArgument& pattern, TemplateArguments arguments) {
  std::vector<TemplateArgument> all = flatten(arguments);
  all.insert(all.begin(), pattern);
  return context.types.intern({.kind = TypeKind::Specialization, .arguments = all});
}

const Pattern& pattern_of_alias(Context& context, Template& alias) {
  TemplateSource& source = *alias.source;
  if (source.pattern) return *source.pattern;
  source.pattern = parse_pattern_at(context, source.item().declarator, generic_scope(context, alias), [&] {
    const Type* type = parse_type_id(context);
    context.expect_semicolon("alias declaration");
    return TemplateArgument::of_type(type);
  });
  return *source.pattern;
}

// An alias template's specialization is the type that it stands for ([temp.alias]).
const Type* substitute_alias(Context& context, Template& alias, TemplateArguments arguments, const Token* where,
                             SubstitutionFailure& failure) {
  const Instantiating instantiating(context, where->location);
  const Pattern& pattern = pattern_of_alias(context, alias);
  Substitution substitution(context, arguments, where, alias.source->access_scope);
  const Type* type = substitution.meet(pattern.obligations) ? substitution.type(pattern.value.type) : nullptr;
  bool loses_pack = false;
  std::vector<TemplateArgument> dropped;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (substitution.has_used(index)) continue;
    loses_pack |= arguments[index].has_unexpanded_pack();
    dropped.push_back(arguments[index]);
  }
  if (!type) {
    failure = substitution.failure;
    return nullptr;
  }
  if (loses_pack) return dependent_specialization(context, TemplateArgument::of_template(&alias), arguments);
  for (const TemplateArgument& argument : flatten(dropped)) add_obligation(context, argument);
  return type;
}

// Whether putting the arguments in could confuse two expansions, or they cannot be matched with the parameters.
bool must_wait(TemplateArguments arguments) {
  auto is_expansion = [](const TemplateArgument& argument) { return argument.is_expansion; };
  if (std::ranges::any_of(arguments, is_expansion)) return true;
  return std::ranges::any_of(arguments, &TemplateArgument::has_unexpanded_pack) &&
         std::ranges::any_of(flatten(arguments), is_expansion);
}

const Type* specialize_alias(Context& context, Template& alias, TemplateArguments arguments,
                             SubstitutionFailure& failure) {
  const Token* where = alias.source->item().name_token;
  if (any_dependent(arguments)) {
    if (must_wait(arguments))
      return dependent_specialization(context, TemplateArgument::of_template(&alias), arguments);
    return substitute_alias(context, alias, arguments, where, failure);
  }
  bool is_new = false;
  Specialized& known = find_specialization(context, alias, arguments, is_new);
  if (known.failure) failure = *known.failure;
  if (known.failure || known.declaration) return known.failure ? nullptr : type_named_by(*known.declaration);
  const uint32_t premature_before = context.premature_uses;
  const Type* type = substitute_alias(context, alias, known.arguments, where, failure);
  if (type)
    known.declaration = make_alias(context, alias.source->identifier, where->location, TemplateArgument::of_type(type));
  if (!type && context.premature_uses == premature_before)
    known.failure = context.arena.make<SubstitutionFailure>(failure);
  return type;
}

// Of a class, alias or variable template ([temp.names]). One that has been made has met them, or is doing so.
bool meets_constraints(Context& context, Template& pattern, TemplateArguments arguments) {
  const TemplateSource& source = *pattern.source;
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (!known.meets_constraints) {
    const Instantiating may_recurse(context, pattern.location);
    known.meets_constraints = true;
    known.meets_constraints =
        satisfies_header(context, source.header(),
                         bind_parameters(context, source.header(), source.declarations[0].scope, known.arguments));
  }
  return *known.meets_constraints;
}

// The flat arguments that a partial specialization is written with.
TemplateArguments arguments_of(const Template& partial) { return partial.source->pattern->value.elements; }

// Where the specialization's arguments are read, if it is one of this template's.
Scope* scope_of_partial(Context& context, Template& pattern, const Placed& placed) {
  const Item& item = *placed.item;
  if (placed.scope->kind == ScopeKind::Class && !item.qualifier) return placed.scope;
  if (!item.qualifier) {
    const Query query{item.name, item.name_token, item.name_token->location};
    return lookup_qualified(context, *placed.scope->owner, query).single() == &pattern ? placed.scope : nullptr;
  }
  // A member of an inline namespace may be specialized as a member of the namespace around it ([namespace.def]).
  Declaration* parent = pattern.parent;
  Scope* inside = enter_qualifier(context, placed, *parent, 1);
  while (!inside && parent->as<Namespace>() && parent->as<Namespace>()->is_inline)
    inside = enter_qualifier(context, placed, *(parent = parent->parent), 1);
  return inside;
}

void add_partial(Context& context, Template& pattern, Placed placed) {
  TemplateSource& source = *pattern.source;
  const ItemKind kind = source.kind == TemplateKind::Class ? ItemKind::Class : ItemKind::Declarator;
  const Item* item = placed.item;
  if (item->kind == ItemKind::Unreadable) throw unreadable(*item, source.identifier);
  if (item->kind != kind || item->name != source.identifier || !item->arguments || item->headers.empty() ||
      item->is_function)
    return;
  placed.item = item = with_type_constraints(context, item, placed.scope);
  Scope* const written_in = placed.scope;
  placed.scope = scope_of_partial(context, pattern, placed);
  if (!placed.scope) return;
  Template* partial = make_template(context, TemplateKind::Partial, placed, *source.home);
  Scope* scope = generic_scope(context, *partial);
  // In `struct space::S<Argument>` only what follows the name sees into the namespace.
  if (pattern.parent->as<Namespace>()) scope->parent = written_in;
  partial->source->pattern = parse_pattern_at(context, item->arguments, scope, [&] {
    const WrittenArguments written = parse_template_arguments(context);
    const TemplateArguments all = complete_arguments(context, pattern, written, item->name_token->location);
    return TemplateArgument{.kind = ArgumentKind::Pack, .elements = context.types.keep(flatten(all))};
  });
  for (Template*& earlier : source.partials) {
    if (kind == ItemKind::Declarator || (earlier->source->item().body && item->body)) continue;
    if (!are_equivalent(arguments_of(*partial), arguments_of(*earlier)) ||
        !are_equivalent(partial->source->pattern->obligations, earlier->source->pattern->obligations) ||
        !have_same_constraints(context, constraints_of(context, *partial), constraints_of(context, *earlier)))
      continue;
    if (item->body) earlier = partial;
    return;
  }
  source.partials.push_back(partial);
}

// One that cannot be read might be the one that applies, so the error stays for whoever asks next.
void gather_partials(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  if (source.partials_failure) throw Rejection(*source.partials_failure);
  try {
    const Class* owner = pattern.parent->as<Class>();
    while (owner && source.partials_seen_inside < owner->source->specializations.size())
      add_partial(context, pattern, owner->source->specializations[source.partials_seen_inside++]);
    // Parsing one may load a library part that has more, so the list is looked up anew each time.
    while (context.elsewhere.contains(source.identifier) &&
           source.partials_seen_outside < context.elsewhere[source.identifier].size()) {
      add_partial(context, pattern, context.elsewhere[source.identifier][source.partials_seen_outside++]);
    }
  } catch (const Rejection& rejection) {
    source.partials_failure = rejection.hard();
    throw rejection.hard();
  }
}

struct Match {
  const Item& item() const { return partial->source->item(); }

  Template* partial = nullptr;
  TemplateArguments bindings;
  Scope* scope = nullptr;
};

// [temp.spec.partial.match]: what is deduced must give the arguments back when it is put in.
std::optional<Match> substitute_partial(Context& context, const Template& pattern, Template& partial,
                                        const Deduction& deduction, TemplateArguments arguments) {
  const TemplateSource& source = *partial.source;
  Binder binder(context, partial);
  while (!binder.is_done()) {
    if (!binder.bind_deduced(deduction[binder.index()])) return std::nullopt;
  }
  auto bound_scope = [&] {
    return bind_parameters(context, source.header(), source.declarations[0].scope, binder.arguments());
  };
  Scope* scope = is_constrained(source.header()) ? bound_scope() : nullptr;
  if (scope && !satisfies_header(context, source.header(), scope)) return std::nullopt;
  Substitution substitution(context, binder.arguments(), source.item().name_token, source.access_scope);
  std::vector<WrittenArgument> written;
  if (!substitution.append_written(arguments_of(partial), written) || !substitution.meet(source.pattern->obligations))
    return std::nullopt;
  const auto converted = try_complete_arguments(context, pattern, written, partial.location, substitution.failure);
  if (!converted || !std::ranges::equal(*converted, arguments)) return std::nullopt;
  return Match{&partial, context.arena.copy(binder.arguments()), scope ? scope : bound_scope()};
}

bool is_at_least_as_specialized_pattern(Context& context, const Template& a, const Template& b,
                                        bool is_strict = false) {
  Deduction deduction(context, b.source->parameters());
  deduction.is_strict = is_strict;
  return deduction.match_arguments(arguments_of(b), arguments_of(a));
}

// [temp.spec.partial.order]
bool is_more_specialized_pattern(Context& context, const Template& a, const Template& b) {
  const TemplateSource& x = *a.source;
  const TemplateSource& y = *b.source;
  if (x.parameters().empty() != y.parameters().empty()) return x.parameters().empty();
  if (!is_at_least_as_specialized_pattern(context, a, b)) return false;
  if (!is_at_least_as_specialized_pattern(context, b, a)) return true;
  const bool a_is_narrower = is_at_least_as_specialized_pattern(context, a, b, /*is_strict=*/true);
  if (a_is_narrower != is_at_least_as_specialized_pattern(context, b, a, /*is_strict=*/true)) return a_is_narrower;
  const Constraints of_a = constraints_of(context, a);
  const Constraints of_b = constraints_of(context, b);
  if (is_more_constrained(context, of_a, of_b)) return true;
  if (is_more_constrained(context, of_b, of_a)) return false;
  auto ends_with_pack = [](const Template& partial) {
    return !arguments_of(partial).empty() && arguments_of(partial).back().is_expansion;
  };
  return !ends_with_pack(a) && ends_with_pack(b);
}

std::optional<Match> select_partial(Context& context, Template& pattern, TemplateArguments arguments,
                                    SourceLocation where) {
  const Override not_in_pattern(context.obligations, nullptr);
  gather_partials(context, pattern);
  if (pattern.source->partials.empty()) return std::nullopt;
  const std::vector<TemplateArgument> flat = flatten(arguments);
  std::vector<Match> matches;
  // By index, because trying one may add another.
  for (size_t index = 0; index < pattern.source->partials.size(); ++index) {
    Template& partial = *pattern.source->partials[index];
    Deduction deduction(context, partial.source->parameters());
    if (!deduction.match_arguments(arguments_of(partial), flat)) continue;
    substitution_failure([&] {
      if (const auto match = substitute_partial(context, pattern, partial, deduction, arguments))
        matches.push_back(*match);
    });
  }
  for (const Match& match : matches) {
    auto is_beaten = [&](const Match& other) {
      return &other == &match || is_more_specialized_pattern(context, *match.partial, *other.partial);
    };
    if (std::all_of(matches.begin(), matches.end(), is_beaten)) return match;
  }
  if (matches.empty()) return std::nullopt;
  Rejection rejection(where, "ambiguous partial specializations of '{}{}'", pattern.name, to_string(arguments));
  for (const Match& match : matches)
    rejection = rejection.note(match.partial->location, "partial specialization matches");
  throw rejection.hard();
}

bool same_parameter_kinds(const skim::TemplateHeader& a, const skim::TemplateHeader& b) {
  return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(),
                    [](auto& x, auto& y) { return x.kind == y.kind && x.is_pack == y.is_pack; });
}

}  // namespace

Template* make_template(Context& context, TemplateKind kind, const Placed& placed, Scope& home) {
  const Item& item = *placed.item;
  Declaration* parent = item.has(skim::kFriend) ? enclosing_namespace(&home)->owner : home.owner;
  auto* pattern = context.make_declaration<Template>(item.name, item.name_token->location, parent);
  TemplateSource& source = *(pattern->source = context.arena.make<TemplateSource>());
  source.kind = kind;
  source.self = pattern;
  source.access_scope = make_scope(context, ScopeKind::TemplateParameters, placed.scope);
  source.access_scope->declared = pattern;
  source.access_scope->is_dependent = false;
  source.identifier = item.name;
  source.home = &home;
  source.declarations.push_back(placed);
  if (item.body) source.definition = placed;
  return pattern;
}

Specialized& find_specialization(Context& context, Template& pattern, TemplateArguments arguments, bool& is_new) {
  const size_t hash = TemplateArgument{.elements = arguments}.hash();
  auto& all = pattern.source->specializations;
  Specialized* record =
      all.find(hash, [&](const Specialized& each) { return std::ranges::equal(each.arguments, arguments); });
  is_new = record == nullptr;
  if (record) return *record;
  context.limits.count_instantiation(pattern.location, flatten(arguments).size());
  record = context.arena.make<Specialized>();
  record->arguments = context.types.keep(arguments);
  all.add(hash, record);
  return *record;
}

Template* redeclared_alias_template(Context& context, const Entry& entry) {
  for (const Entry* other = entry.home->find(entry.name); other && other != &entry; other = other->next) {
    auto* earlier = other->declarations.empty() ? nullptr : other->declarations[0]->as<Template>();
    if (!earlier || earlier->source->kind != TemplateKind::Alias) continue;
    Template& again = *make_template(context, TemplateKind::Alias, entry.placed, *entry.home);
    if (are_equivalent(pattern_of_alias(context, *earlier).value, pattern_of_alias(context, again).value) &&
        are_equivalent(earlier->source->generic_arguments, again.source->generic_arguments))
      return earlier;
  }
  return nullptr;
}

bool is_type_template(const Declaration& declaration) {
  const auto* pattern = declaration.as<Template>();
  return pattern && (pattern->source->kind == TemplateKind::Class || pattern->source->kind == TemplateKind::Alias);
}

const Type* try_specialize_type(Context& context, const TemplateArgument& pattern, WrittenArguments written,
                                SourceLocation where, SubstitutionFailure& failure) {
  if (pattern.is_dependent()) return dependent_specialization(context, pattern, settle_arguments(context, written));
  Declaration* head = pattern.term ? template_named_by(*pattern.term) : pattern.declaration;
  if (!head || !is_type_template(*head)) {
    failure = {where, "expected a class or alias template"};
    return nullptr;
  }
  Template& known = *head->as<Template>();
  const std::optional<TemplateArguments> arguments = try_complete_arguments(context, known, written, where, failure);
  if (!arguments) return nullptr;
  if (is_constrained(known.source->header())) {
    // An alias is gone from the pattern by the time that its arguments are known.
    const bool is_known = !any_dependent(*arguments);
    if (!is_known && known.source->kind == TemplateKind::Alias)
      add_obligation(context, TemplateArgument::of_type(dependent_specialization(
                                  context, TemplateArgument::of_template(&known), *arguments)));
    if (is_known && !meets_constraints(context, known, *arguments)) {
      failure = {where, "constraints not satisfied for template '{1}'", nullptr, known.source->identifier};
      return nullptr;
    }
  }
  if (known.source->kind == TemplateKind::Alias) return specialize_alias(context, known, *arguments, failure);
  return specialize_class(context, known, *arguments);
}

const Type* specialize_type(Context& context, const TemplateArgument& pattern, WrittenArguments written,
                            SourceLocation where) {
  SubstitutionFailure failure;
  if (const Type* type = try_specialize_type(context, pattern, written, where, failure)) return type;
  const Declaration* head = pattern.declaration;
  if (!head) throw failure.worded();
  if (failure.where == where) throw failure.worded().note(head->location, "template is declared here");
  throw failure.worded().requested_at(where, formatted("in instantiation of template '{}' requested here", head->name));
}

const Type* specialize_class(Context& context, Template& pattern, TemplateArguments arguments) {
  if (any_dependent(arguments))
    return dependent_specialization(context, TemplateArgument::of_template(&pattern), arguments);
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (!known.declaration) {
    Class* record = make_class(context, pattern.source->identifier, pattern.location, pattern.parent);
    record->primary = &pattern;
    record->template_arguments = known.arguments;
    record->is_union = pattern.source->item().declarator->is(TokenKind::kw_union);
    record->source->has_internal_linkage = has_internal_linkage(*record);
    known.declaration = record;
  }
  return type_named_by(*known.declaration);
}

Variable* specialize_variable(Context& context, Template& pattern, WrittenArguments written, SourceLocation where) {
  const TemplateSource& source = *pattern.source;
  bool is_new = false;
  Specialized& known =
      find_specialization(context, pattern, complete_arguments(context, pattern, written, where), is_new);
  if (known.declaration) return known.declaration->as<Variable>();
  if (is_constrained(source.header()) && !meets_constraints(context, pattern, known.arguments))
    throw Rejection(where, "constraints not satisfied for template '{}'", pattern.name);
  const Instantiating instantiating(context, where);
  const std::optional<Match> match = select_partial(context, pattern, known.arguments, where);
  const Item& item = match ? match->item() : source.item();
  const Detour detour(
      context, nullptr,
      match ? match->scope : bind_parameters(context, source.header(), source.declarations[0].scope, known.arguments));
  Specifiers specifiers;
  const Declarator declarator = without_sfinae([&] { return parse_item(context, item, &specifiers); });
  Variable* variable = make_static_variable(context, item, declarator, specifiers, *source.home);
  variable->primary = &pattern;
  variable->template_arguments = known.arguments;
  variable->has_internal_linkage |= has_internal_linkage(*variable);
  known.declaration = variable;
  return variable;
}

void select_class_definition(Context& context, Class& record) {
  Template& pattern = *record.primary;
  ClassSource& source = *record.source;
  if (const std::optional<Match> match = select_partial(context, pattern, record.template_arguments, record.location)) {
    if (!match->item().body) return;
    source.bindings = match->bindings;
    // An explicit specialization is an ordinary class.
    source.definition = {&match->item(),
                         match->bindings.empty() ? match->partial->source->declarations[0].scope : match->scope};
    record.location = source.definition.item->name_token->location;
    return;
  }
  find_template_definition(context, pattern);
  if (const std::optional<Placed>& placed = pattern.source->definition) {
    source.bindings = record.template_arguments;
    source.definition = {placed->item,
                         bind_parameters(context, placed->item->headers.back(), placed->scope, source.bindings)};
  }
}

void find_template_definition(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  const bool may_be_specialized = pattern.parent->as<Class>() && source.home->is_instantiation;
  if ((source.definition && !may_be_specialized) || std::exchange(source.definition_is_sought, true)) return;
  for (const Placed& placed : items_elsewhere(context, source.identifier)) {
    const Item& item = *with_type_constraints(context, placed.item, placed.scope);
    if (item.kind != source.item().kind || !item.body || item.arguments || item.headers.empty()) continue;
    if (!same_parameter_kinds(item.headers.back(), source.header())) continue;
    // template <> template <class U> S<int>::member replaces the member of S.
    const bool is_specialization = item.headers.size() > 1 && item.headers[item.headers.size() - 2].parameters.empty();
    if (source.definition && !is_specialization) continue;
    Scope* scope = enter_qualifier(context, placed, *pattern.parent, 1);
    if (!scope) continue;
    bool is_same = source.kind == TemplateKind::Class;
    if (source.kind == TemplateKind::Function) {
      Template& other = *make_template(context, TemplateKind::Function, {&item, scope}, *source.home);
      parse_signature(context, other);
      is_same = have_same_signature(context, pattern, other);
    }
    if (is_same) source.definition = {&item, scope};
  }
}

}  // namespace wavecc::sema
