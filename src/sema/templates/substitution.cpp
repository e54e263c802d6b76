#include "sema/templates/substitution.h"

#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

// Aliases can make a pattern that is small as a graph and huge as a tree, so past this many types each is remembered.
constexpr unsigned kTypesBeforeRemembering = 64;

bool is_open(const ArgumentList& pack) {
  return std::ranges::any_of(pack, [](const TemplateArgument& each) { return each.is_expansion; });
}

// Whether the packs' elements are known to pair off. Two expansions in each could be split differently.
bool line_up(const std::vector<ArgumentList>& packs) {
  const ArgumentList& first = packs[0];
  const auto expansions = std::ranges::count_if(first, [](auto& each) { return each.is_expansion; });
  return std::ranges::all_of(packs, [&](const ArgumentList& other) {
    const auto same_form = [](auto& a, auto& b) { return a.is_expansion == b.is_expansion; };
    return expansions > 1 ? other == first : std::ranges::equal(first, other, same_form);
  });
}

TemplateArgument as_expansion(TemplateArgument pattern) {
  pattern.is_expansion = true;
  return pattern;
}

}  // namespace

Substitution::Substitution(Context& context, TemplateArguments arguments, const Token* where, Scope* scope)
    : context_(context), arguments_(arguments), obligations_(context.obligations), detour_(context, where, scope) {
  context.obligations = obligations_;
}

std::nullptr_t Substitution::fail(const char* message, const Type* type, const Identifier* name) {
  failure = {context_.here(), message, type, name};
  return nullptr;
}

const Type* Substitution::type(const Type* pattern) {
  if (!pattern->is_dependent) return pattern;
  context_.limits.check_stack(context_.here());
  const bool is_remembered = ++types_visited_ > kTypesBeforeRemembering && !pattern->has_unexpanded_pack;
  if (const auto known = is_remembered ? known_.find(pattern) : known_.end(); known != known_.end())
    return known->second;
  // An array's qualifiers are its element's.
  const Type* result = unqualified_type(pattern->is_array() ? *pattern : *pattern->unqualified);
  if (!result) return nullptr;
  if (result->depth > kMaxNesting)
    throw Rejection(context_.here(), "type is nested more than {} deep", kMaxNesting).hard();
  const bool may_restrict = result->is_pointer() || result->is_dependent;
  result = context_.types.qualified(result, may_restrict ? pattern->qualifiers : pattern->qualifiers & ~kRestrict);
  if (is_remembered) known_.emplace(pattern, result);
  return result;
}

const Type* Substitution::unqualified_type(const Type& pattern) {
  std::optional<TemplateArgument> replaced;
  switch (pattern.kind) {
    case TypeKind::Parameter:
      replaced = replace_parameter(TemplateArgument::of_type(&pattern), pattern.index);
      break;
    case TypeKind::PackElement:
      replaced = element_of(pattern.arguments, /*holds_types=*/true);
      break;
    case TypeKind::Array:
      return array(pattern);
    case TypeKind::Function:
      return function(pattern);
    case TypeKind::Specialization:
      replaced = argument(pattern.arguments[0]);
      return replaced ? specialization(*replaced, pattern.arguments.subspan(1)) : nullptr;
    case TypeKind::Member:
      return member_type(pattern);
    case TypeKind::Decltype:
    case TypeKind::Transform:
      return computed_type(pattern);
    default:
      return indirection(pattern);
  }
  if (!replaced) return nullptr;
  return replaced->kind == ArgumentKind::Type ? replaced->type : fail("expected a type");
}

const Type* Substitution::indirection(const Type& pattern) {
  const Type* owner = pattern.owner ? type(pattern.owner) : nullptr;
  const Type* element = owner || !pattern.owner ? type(pattern.element) : nullptr;
  if (!element) return nullptr;
  if (owner && !owner->is_class() && !owner->is_dependent)
    return fail("member pointer refers into '{0}', which is not a class", owner);
  if (const Type* result = indirection_to(context_.types, pattern.kind, element, owner)) return result;
  return fail(pattern.is_reference() ? "cannot form a reference to '{0}'" : "cannot form a pointer to '{0}'", element);
}

const Type* Substitution::array(const Type& pattern) {
  Type shape = pattern;
  shape.element = type(pattern.element);
  if (!shape.element) return nullptr;
  std::optional<TemplateArgument> bound;
  if (!pattern.arguments.empty()) {
    bound = constant(pattern.arguments[0], context_.types.difference_type());
    if (!bound) return nullptr;
    shape.arguments = {&*bound, 1};
    if (!bound->is_dependent() && bound->value <= 0) return fail("array size is not positive");
    if (!bound->is_dependent()) shape.count = bound->value;
  }
  const Type* plain = checked_array_of(context_, shape.element, shape.count, context_.here());
  return bound && bound->is_dependent() ? context_.types.intern(shape) : plain;
}

const Type* Substitution::adjusted_parameter(const Type* substituted) {
  if (substituted->is_void()) return fail("a parameter may not have type 'void'");
  if (is_method_type(*substituted)) return fail("cannot form a pointer to '{0}'", substituted);
  return substituted->is_array() || substituted->is_function() ? context_.types.decayed(substituted) : substituted;
}

const Type* Substitution::function(const Type& pattern) {
  Type shape = pattern;
  shape.element = type(pattern.element);
  if (!shape.element) return nullptr;
  if (shape.element->is_array() || shape.element->is_function())
    return fail("function cannot return type '{0}'", shape.element);
  ArgumentList written;
  for (const Type* parameter : pattern.parameters) {
    if (!append(parameter_as_argument(parameter), written)) return nullptr;
  }
  SmallVector<const Type*, 8> parameters;
  for (const TemplateArgument& parameter : written) {
    const Type* adjusted = adjusted_parameter(parameter.type);
    if (!adjusted) return nullptr;
    parameters.push_back(parameter.is_expansion ? expansion_of(context_.types, adjusted->unqualified)
                                                : adjusted->unqualified);
  }
  shape.parameters = parameters;
  if (pattern.arguments.empty()) return context_.types.intern(shape);
  const std::optional<TemplateArgument> condition = constant(pattern.arguments[0], context_.builtin(TypeKind::Bool));
  if (!condition) return nullptr;
  shape.arguments = {&*condition, condition->is_dependent() ? 1u : 0u};
  shape.is_noexcept = !condition->is_dependent() && condition->value != 0;
  return context_.types.intern(shape);
}

const Type* Substitution::specialization(const TemplateArgument& head, TemplateArguments patterns) {
  std::vector<WrittenArgument> written;
  if (!append_written(patterns, written)) return nullptr;
  return try_specialize_type(context_, head, written, context_.here(), failure);
}

// Only a name that the class has, and that the template may use, is found ([temp.deduct.general]).
bool Substitution::find_member(const Type* owner, const Identifier* name, Declarations& found) {
  Declaration* scope = owner->is_class() ? static_cast<Declaration*>(owner->record) : owner->enumeration;
  const char* problem = nullptr;
  if (!scope) {
    problem = "type '{0}' cannot be used prior to '::' because it has no members";
  } else if (owner->is_class() && !has_members(context_, *owner->record)) {
    problem = "use of incomplete type '{0}'";
  } else {
    const Found members = lookup_qualified(context_, *scope, {name, nullptr, context_.here()});
    if (members.empty()) {
      problem = "no member named '{1}' in '{0}'";
    } else if (owner->is_class() && members.single() && !is_accessible(context_, *owner->record, *members.single())) {
      problem = "'{1}' is not an accessible member of '{0}'";
    }
    if (!problem) found = context_.arena.copy(members.declarations);
  }
  if (problem) fail(problem, owner->unqualified, name);
  return !problem;
}

const Type* Substitution::member_type(const Type& pattern) {
  const Type* owner = type(pattern.element);
  if (!owner) return nullptr;
  if (owner->is_dependent) {
    ArgumentList arguments;
    if (!append_all(pattern.arguments, arguments)) return nullptr;
    Type shape = pattern;
    shape.element = owner->unqualified;
    shape.arguments = arguments;
    return context_.types.intern(shape);
  }
  Declarations found;
  if (!find_member(owner, pattern.name, found)) return nullptr;
  if (!pattern.has_arguments) {
    const Type* named = type_named_by(*found[0]);
    return named ? named : fail("'{1}' in '{0}' does not name a type", owner, pattern.name);
  }
  Declaration* head = found[0]->as<Class>() ? found[0]->primary : found[0];
  if (!head || !is_type_template(*head)) return fail("'{1}' in '{0}' is not a template of types", owner, pattern.name);
  return specialization(TemplateArgument::of_template(head), pattern.arguments);
}

const Type* Substitution::computed_type(const Type& pattern) {
  const std::optional<TemplateArgument> operand = argument(pattern.arguments[0]);
  if (!operand) return nullptr;
  if (operand->is_dependent()) {
    Type shape = pattern;
    shape.arguments = {&*operand, 1};
    return context_.types.intern(shape);
  }
  if (pattern.is(TypeKind::Transform)) return transform_type(context_, pattern.name, operand->type, context_.here());
  const Expression* checked = check_term(context_, *operand->term, Evaluation::Unevaluated, failure);
  return checked ? declared_type_of(context_, *checked) : nullptr;
}

std::optional<TemplateArgument> Substitution::constant(const TemplateArgument& pattern, const Type* type) {
  const std::optional<TemplateArgument> value = argument(pattern);
  if (!value || value->is_dependent()) return value;
  const Expression* checked = value->term ? check_term(context_, *value->term, Evaluation::Constant, failure)
                                          : refer_to_argument(context_, *value, context_.here());
  if (!checked) return std::nullopt;
  return TemplateArgument::of_integer(type, type->is_bool() ? constant_condition(context_, checked, "condition")
                                                            : constant_integer(context_, checked, "operand"));
}

std::optional<TemplateArgument> Substitution::replace_parameter(const TemplateArgument& parameter, size_t index) {
  if (index < kTrackedParameters) used_ |= uint64_t{1} << index;
  if (index < arguments_.size()) {
    const TemplateArgument& given = arguments_[index];
    if (given.kind != ArgumentKind::Pack) return given;
    return choose_element(given.elements, parameter.kind == ArgumentKind::Type);
  }
  TemplateArgument kept = parameter;
  kept.is_expansion = false;
  if (kept.kind != ArgumentKind::ValueParameter) return kept;
  kept.type = type(kept.type);
  return kept.type ? std::optional(kept) : std::nullopt;
}

std::optional<TemplateArgument> Substitution::choose_element(TemplateArguments elements, bool holds_types) {
  if (!element_) return each_element_of(context_, elements, holds_types);
  WAVECC_ASSERT(*element_ < elements.size());
  TemplateArgument chosen = elements[*element_];
  chosen.is_expansion = false;
  return chosen;
}

// A pack that was known before this substitution, and whose elements may be patterns in their turn.
std::optional<TemplateArgument> Substitution::element_of(TemplateArguments patterns, bool holds_types) {
  if (std::ranges::none_of(patterns, &TemplateArgument::is_dependent)) return choose_element(patterns, holds_types);
  ArgumentList elements;
  if (!append_all(patterns, elements)) return std::nullopt;
  return choose_element(elements, holds_types);
}

std::optional<TemplateArgument> Substitution::argument(const TemplateArgument& pattern) {
  switch (pattern.kind) {
    case ArgumentKind::Type:
      if (const Type* result = type(pattern.type)) return TemplateArgument::of_type(result);
      return std::nullopt;
    case ArgumentKind::Expression:
      if (const Term* result = term(*pattern.term)) return TemplateArgument::of_term(result);
      return std::nullopt;
    case ArgumentKind::ValueParameter:
    case ArgumentKind::TemplateParameter:
      return replace_parameter(pattern, pattern.value);
    case ArgumentKind::PackElement:
      return element_of(pattern.elements, /*holds_types=*/false);
    case ArgumentKind::Pack: {
      ArgumentList elements;
      if (!append_all(pattern.elements, elements)) return std::nullopt;
      return TemplateArgument{.kind = ArgumentKind::Pack, .elements = context_.types.keep(elements)};
    }
    default:
      return pattern;
  }
}

// The packs that an expansion of `pattern` goes through ([temp.variadic]), with what this substitution makes of them.
bool Substitution::collect_packs(const TemplateArgument& pattern, std::vector<ArgumentList>& packs) {
  if (!pattern.has_unexpanded_pack()) return true;
  context_.limits.check_stack(context_.here());
  const Type* type = pattern.kind == ArgumentKind::Type ? pattern.type->unqualified : nullptr;
  if (pattern.is_pack || (type && type->is(TypeKind::Parameter))) {
    const size_t index = type ? type->index : pattern.value;
    if (index < kTrackedParameters) used_ |= uint64_t{1} << index;
    if (index >= arguments_.size()) {
      packs.push_back({as_expansion(type ? TemplateArgument::of_type(type) : pattern)});
    } else if (arguments_[index].kind == ArgumentKind::Pack) {
      packs.emplace_back(arguments_[index].elements);
    }
    return true;
  }
  if (pattern.kind == ArgumentKind::PackElement || (type && type->is(TypeKind::PackElement)))
    return append_all(type ? type->arguments : pattern.elements, packs.emplace_back());
  auto in_arguments = [&](TemplateArguments parts) {
    return std::ranges::all_of(parts, [&](const TemplateArgument& part) { return collect_packs(part, packs); });
  };
  if (pattern.kind == ArgumentKind::Pack) return in_arguments(pattern.elements);
  if (!type) return in_arguments(pattern.term->operands) && in_arguments(pattern.term->arguments);
  auto in_type = [&](const Type* part) { return !part || collect_packs(TemplateArgument::of_type(part), packs); };
  return in_type(type->element) && in_type(type->owner) && std::ranges::all_of(type->parameters, in_type) &&
         in_arguments(type->arguments);
}

bool Substitution::expand(const TemplateArgument& expansion, ArgumentList& out) {
  if (expansion.term && expansion.term->kind == TermKind::IntegerPack) return append_integers(*expansion.term, out);
  TemplateArgument pattern = expansion;
  pattern.is_expansion = false;
  std::vector<ArgumentList> packs;
  if (!collect_packs(pattern, packs)) return false;
  if (packs.empty())
    throw Rejection(context_.here(), "pack expansion does not contain any unexpanded parameter packs").hard();
  const Override current(element_, std::nullopt);
  if (!line_up(packs)) {
    if (std::ranges::none_of(packs, is_open)) {
      fail("pack expansion contains parameter packs that have different lengths");
      return false;
    }
    const std::optional<TemplateArgument> postponed = argument(pattern);
    if (postponed) out.push_back(as_expansion(*postponed));
    return postponed.has_value();
  }
  for (size_t index = 0; index < packs[0].size(); ++index) {
    element_ = index;
    std::optional<TemplateArgument> element = argument(pattern);
    if (!element) return false;
    element->is_expansion = packs[0][index].is_expansion;
    out.push_back(*element);
  }
  return true;
}

bool Substitution::append_integers(const Term& pack, ArgumentList& out) {
  const std::optional<TemplateArgument> count = constant(pack.operands[0], context_.types.size_type());
  if (!count) return false;
  if (count->is_dependent()) {
    Term rest = pack;
    rest.operands = {&*count, 1};
    out.push_back(as_expansion(TemplateArgument::of_term(keep_term(context_.arena, context_.types, rest))));
  } else {
    out.append(integer_pack(context_, count->value, pack.location()));
  }
  return true;
}

bool Substitution::append(const TemplateArgument& pattern, ArgumentList& out) {
  if (pattern.is_expansion) return expand(pattern, out);
  const std::optional<TemplateArgument> result = argument(pattern);
  if (result) out.push_back(*result);
  return result.has_value();
}

bool Substitution::append_all(TemplateArguments patterns, ArgumentList& out) {
  return std::ranges::all_of(patterns, [&](const TemplateArgument& pattern) { return append(pattern, out); });
}

bool Substitution::append_written(TemplateArguments patterns, std::vector<WrittenArgument>& out) {
  ArgumentList substituted;
  for (const TemplateArgument& pattern : patterns) {
    substituted.clear();
    if (!append(pattern, substituted)) return false;
    for (const TemplateArgument& value : substituted) {
      WrittenArgument& written = out.emplace_back(WrittenArgument{.value = value, .location = context_.here()});
      if (!value.term || value.is_dependent()) continue;
      written.location = value.term->location();
      if (Declaration* named = template_named_by(*value.term)) {
        written.value = TemplateArgument::of_template(named);
        continue;
      }
      written.expression = check_term(context_, *value.term, Evaluation::Constant, failure);
      if (!written.expression) return false;
    }
  }
  return true;
}

bool Substitution::meet(TemplateArguments obligations) {
  std::vector<WrittenArgument> written;
  if (!append_written(obligations, written)) return false;
  for (const WrittenArgument& each : written) {
    if (each.expression) settle_arguments(context_, {&each, 1});
    add_obligation(context_, each.value);
  }
  return true;
}

const Term* Substitution::value_term(const Term& pattern) {
  const TemplateArgument& parameter = pattern.operands[0];
  const std::optional<TemplateArgument> value = argument(parameter);
  if (!value) return nullptr;
  Term result = pattern;
  result.operands = {&*value, 1};
  const Term* replaced = value->term ? value->term : keep_term(context_.arena, context_.types, result);
  if (parameter.kind != ArgumentKind::ValueParameter || !value->is_dependent()) return replaced;
  // What has been given for the parameter has not been converted to its type yet ([temp.arg.nontype]).
  const Type* wanted = type(parameter.type);
  if (!wanted) return nullptr;
  if (wanted == value->type || contains_auto(wanted)) return replaced;
  const TemplateArgument operands[] = {TemplateArgument::of_type(wanted), TemplateArgument::of_term(replaced)};
  result.kind = TermKind::Conversion;
  result.operands = operands;
  return keep_term(context_.arena, context_.types, result);
}

const Term* Substitution::term(const Term& pattern) {
  if (!pattern.is_dependent) return &pattern;
  context_.limits.check_stack(pattern.location());
  if (pattern.kind == TermKind::Value) return value_term(pattern);
  Term result = pattern;
  ArgumentList operands;
  ArgumentList arguments;
  if (!append_all(pattern.operands, operands)) return nullptr;
  if (pattern.kind == TermKind::ScopedName && !operands[0].is_dependent()) {
    const Type* owner = operands[0].type;
    const Override written_in(context_.scope, pattern.scope);
    const Override written_at(context_.token, pattern.token);
    if (!find_member(owner, pattern.name, result.declarations)) return nullptr;
    result.kind = TermKind::Name;
    result.qualifier = owner->is_class() ? static_cast<Declaration*>(owner->record) : owner->enumeration;
    operands.clear();
  }
  if (!append_all(pattern.arguments, arguments)) return nullptr;
  result.operands = operands;
  result.arguments = arguments;
  if (pattern.form)
    result.form = std::ranges::any_of(operands, &TemplateArgument::is_dependent) ? form(pattern) : nullptr;
  return keep_term(context_.arena, context_.types, result);
}

// A failure here only makes the requires-expression false ([expr.prim.req.general]), as its tokens will show.
const Term* Substitution::form(const Term& pattern) {
  const Override<std::vector<TemplateArgument>*> not_in_pattern(context_.obligations, nullptr);
  const Term* result = nullptr;
  substitution_failure([&] { result = term(*pattern.form); });
  return result;
}

void add_obligation(Context& context, TemplateArgument argument) {
  const bool is_plain_type = argument.kind == ArgumentKind::Type &&
                             (argument.type->is(TypeKind::Parameter) || argument.type->is(TypeKind::PackElement));
  const bool may_fail = argument.term || (argument.kind == ArgumentKind::Type && !is_plain_type);
  if (!context.obligations || !may_fail || !argument.is_dependent()) return;
  argument.is_expansion |= argument.has_unexpanded_pack();
  context.obligations->push_back(argument);
}

void expand_parsed(Context& context, TemplateArgument pattern, ArgumentList& out) {
  Substitution nothing(context, {}, context.token - 1, context.scope);
  if (!nothing.append(as_expansion(pattern), out)) throw nothing.failure.worded();
}

}  // namespace wavecc::sema
