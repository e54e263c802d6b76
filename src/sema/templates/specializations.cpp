// Specializations of class, alias and variable templates, and the choice among partial specializations.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/templates/deduction.h"
#include "sema/templates/templates.h"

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

const Type* specialize_alias(Context& context, Template& pattern, TemplateArguments arguments, SourceLocation where) {
  const TemplateSource& source = *pattern.source;
  // An expansion among the arguments may keep them from being matched with the parameters.
  if (std::any_of(arguments.begin(), arguments.end(), [](auto& argument) { return argument.is_expansion; })) {
    return context.types.intern({.kind = TypeKind::Opaque, .spelling = qualified_name(pattern) + to_string(arguments)});
  }
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (!known.declaration && !known.failure) {
    const Instantiating instantiating(context, where);
    const Detour detour(context, source.item().declarator,
                        bind_parameters(context, source.header(), source.declarations[0].scope, known.arguments));
    known.failure = substitution_failure([&] {
      known.declaration =
          make_alias(context, source.identifier, where, TemplateArgument::of_type(parse_type_id(context)));
    });
  }
  if (known.failure)
    throw known.failure->note(where, "in instantiation of template type alias '{}' requested here", pattern.name);
  return type_named_by(*known.declaration);
}

// The arguments that a specialization is written with, its own parameters being bound in `scope`.
std::vector<TemplateArgument> parse_specialized_arguments(Context& context, const Template& pattern, const Item& item,
                                                          Scope* scope) {
  const Detour detour(context, item.arguments, scope);
  return flatten(complete_arguments(context, pattern, parse_template_arguments(context), item.name_token->location));
}

void add_partial(Context& context, Template& pattern, Placed placed, bool is_inside) {
  const Item& item = *(placed.item = with_type_constraints(context, placed.item, placed.scope));
  TemplateSource& source = *pattern.source;
  const ItemKind kind = source.kind == TemplateKind::Class ? ItemKind::Class : ItemKind::Declarator;
  if (item.kind != kind || item.name != source.identifier || !item.arguments || item.headers.empty() ||
      item.is_function)
    return;
  if (item.qualifier) {
    // A member of an inline namespace may be specialized as a member of the namespace around it.
    Declaration* parent = pattern.parent;
    Scope* inside = enter_qualifier(context, placed, *parent, 1);
    while (!inside && parent->as<Namespace>() && parent->as<Namespace>()->is_inline) {
      inside = enter_qualifier(context, placed, *(parent = parent->parent), 1);
    }
    if (!inside) return;
    placed.scope = inside;
  } else if (!is_inside) {
    const Query query{item.name, item.name_token, item.name_token->location};
    const Found found = lookup_qualified(context, *placed.scope->owner, query);
    if (found.single() != &pattern) return;
  }
  Binder binder(context, item.headers.back(), placed.scope);
  binder.bind_rest_generically();
  const PartialSpecialization partial{
      placed, item.headers.back(),
      context.types.keep(parse_specialized_arguments(context, pattern, item, binder.scope()))};
  for (PartialSpecialization& earlier : source.partials) {
    const bool is_same =
        std::equal(partial.pattern.begin(), partial.pattern.end(), earlier.pattern.begin(), earlier.pattern.end());
    if (!is_same || (earlier.placed.item->body && item.body)) continue;
    if (item.body) earlier = partial;
    return;
  }
  source.partials.push_back(partial);
}

// One whose arguments cannot be read names a host type, which no argument in device code can be.
void gather_partials(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  if (const Class* owner = pattern.parent->as<Class>()) {
    const std::vector<Placed>& inside = owner->source->specializations;
    while (source.partials_seen_inside < inside.size()) {
      const Placed placed = inside[source.partials_seen_inside++];
      attempt([&] { add_partial(context, pattern, placed, true); });
    }
  }
  // Parsing one may load a library part that has more, so the list is looked up anew each time.
  while (context.elsewhere.contains(source.identifier) &&
         source.partials_seen_outside < context.elsewhere[source.identifier].size()) {
    const Placed placed = context.elsewhere[source.identifier][source.partials_seen_outside++];
    attempt([&] { add_partial(context, pattern, placed, false); });
  }
}

struct Match {
  PartialSpecialization partial;
  TemplateArguments bindings;
  Scope* scope = nullptr;
};

std::optional<Match> match_partial(Context& context, const Template& pattern, const PartialSpecialization& partial,
                                   const std::vector<TemplateArgument>& arguments) {
  Deduction deduction(context, partial.header.parameters);
  if (!deduction.match_arguments(partial.pattern, arguments)) return std::nullopt;
  Binder binder(context, partial.header, partial.placed.scope);
  bool matches = true;
  const bool has_failed =
      substitution_failure([&] {
        while (matches && !binder.is_done()) matches = binder.bind_deduced(deduction[binder.index()]);
        matches = matches && satisfies_header(context, partial.header, binder.scope()) &&
                  parse_specialized_arguments(context, pattern, *partial.placed.item, binder.scope()) == arguments;
      }).has_value();
  if (has_failed || !matches) return std::nullopt;
  return Match{partial, context.arena.copy(binder.arguments()), binder.scope()};
}

bool is_at_least_as_specialized(Context& context, const PartialSpecialization& a, const PartialSpecialization& b,
                                bool is_strict = false) {
  Deduction deduction(context, b.header.parameters);
  deduction.is_strict = is_strict;
  return deduction.match_arguments(b.pattern, a.pattern);
}

bool is_more_specialized(Context& context, const PartialSpecialization& a, const PartialSpecialization& b) {
  if (a.header.parameters.empty() != b.header.parameters.empty()) return a.header.parameters.empty();
  if (!is_at_least_as_specialized(context, a, b)) return false;
  if (!is_at_least_as_specialized(context, b, a)) return true;
  const bool a_is_narrower = is_at_least_as_specialized(context, a, b, true);
  if (a_is_narrower != is_at_least_as_specialized(context, b, a, true)) return a_is_narrower;
  const Constraints of_a = {.header = a.header, .scope = a.placed.scope};
  const Constraints of_b = {.header = b.header, .scope = b.placed.scope};
  if (is_more_constrained(context, of_a, of_b)) return true;
  if (is_more_constrained(context, of_b, of_a)) return false;
  auto ends_with_pack = [](const PartialSpecialization& partial) {
    return !partial.pattern.empty() && partial.pattern.back().is_expansion;
  };
  return !ends_with_pack(a) && ends_with_pack(b);
}

std::optional<Match> select_partial(Context& context, Template& pattern, TemplateArguments arguments,
                                    SourceLocation where) {
  gather_partials(context, pattern);
  if (pattern.source->partials.empty()) return std::nullopt;
  const std::vector<TemplateArgument> flat = flatten(arguments);
  std::vector<Match> matches;
  for (size_t index = 0; index < pattern.source->partials.size(); ++index) {
    const PartialSpecialization partial = pattern.source->partials[index];
    if (const std::optional<Match> match = match_partial(context, pattern, partial, flat)) matches.push_back(*match);
  }
  for (const Match& match : matches) {
    auto is_beaten = [&](const Match& other) {
      return &other == &match || is_more_specialized(context, match.partial, other.partial);
    };
    if (std::all_of(matches.begin(), matches.end(), is_beaten)) return match;
  }
  if (matches.empty()) return std::nullopt;
  Rejection rejection(where, "ambiguous partial specializations of '{}{}'", pattern.name, to_string(arguments));
  for (const Match& match : matches)
    rejection = rejection.note(match.partial.placed.item->name_token->location, "partial specialization matches");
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
  source.identifier = item.name;
  source.home = &home;
  source.declarations.push_back(placed);
  if (item.body) source.definition = placed;
  return pattern;
}

Specialized& find_specialization(Context& context, Template& pattern, TemplateArguments arguments, bool& is_new) {
  const size_t hash = TemplateArgument{.elements = arguments}.hash();
  auto& all = pattern.source->specializations;
  is_new = false;
  for (auto [found, end] = all.equal_range(hash); found != end; ++found) {
    const TemplateArguments known = found->second->arguments;
    if (std::equal(known.begin(), known.end(), arguments.begin(), arguments.end())) return *found->second;
  }
  is_new = true;
  context.count_instantiation(pattern.location, flatten(arguments).size());
  Specialized* record = all.emplace(hash, context.arena.make<Specialized>())->second;
  record->arguments = context.types.keep(arguments);
  return *record;
}

const Type* specialize_type(Context& context, const TemplateArgument& pattern, WrittenArguments written,
                            SourceLocation where) {
  if (pattern.kind == ArgumentKind::TemplateParameter)
    return dependent_specialization(context, pattern, settle_arguments(context, written));
  Template& known = *pattern.declaration->as<Template>();
  const TemplateArguments arguments = complete_arguments(context, known, written, where);
  if (known.source->kind == TemplateKind::Alias) return specialize_alias(context, known, arguments, where);
  if (known.source->kind != TemplateKind::Class) throw Rejection(where, "'{}' is not a class template", known.name);
  return specialize_class(context, known, arguments);
}

const Type* specialize_class(Context& context, Template& pattern, TemplateArguments arguments) {
  if (any_dependent(arguments))
    return dependent_specialization(context, {.kind = ArgumentKind::Template, .declaration = &pattern}, arguments);
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (is_new) {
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
  const Instantiating instantiating(context, where);
  const std::optional<Match> match = select_partial(context, pattern, known.arguments, where);
  const Item& item = match ? *match->partial.placed.item : source.item();
  const Detour detour(
      context, nullptr,
      match ? match->scope : bind_parameters(context, source.header(), source.declarations[0].scope, known.arguments));
  Specifiers specifiers;
  const Declarator declarator = parse_item(context, item, &specifiers);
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
    if (!match->partial.placed.item->body) return;
    source.bindings = match->bindings;
    // An explicit specialization is an ordinary class.
    source.definition = {match->partial.placed.item,
                         match->bindings.empty() ? match->partial.placed.scope : match->scope};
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
    if (!is_same) attempt([&] { is_same = has_same_pattern(context, pattern, item, scope); });
    if (is_same) source.definition = {&item, scope};
  }
}

}  // namespace wavecc::sema
