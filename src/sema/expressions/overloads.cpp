// Overload resolution.
#include "sema/expressions/overloads.h"

#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/expressions.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

bool is_host_only(const Function& function) { return function.space == ExecutionSpace::Host && !function.is_constexpr; }

std::string ordinal(size_t number) {
  const bool is_teen = number % 100 / 10 == 1;
  const char* suffix = is_teen            ? "th"
                       : number % 10 == 1 ? "st"
                       : number % 10 == 2 ? "nd"
                       : number % 10 == 3 ? "rd"
                                          : "th";
  return formatted("{}{}", number, suffix);
}

// What a defaulted move that is deleted, or a base's copy constructor, is to overload resolution: nothing.
bool is_ignored(Context& context, Function& function, const CallShape& call) {
  const bool is_inherited = call.constructed && function.parent != call.constructed;
  if (!is_inherited && !function.source->is_defaulted && !(function.primary && call.constructed)) return false;
  const Special special = classify_special(context, function);
  const std::span<const Type* const> parameters = function.type->parameters;
  if (function.primary)
    return call.arguments.size() == 1 && !parameters.empty() && parameters[0]->record == function.parent;
  if (is_inherited) return special == Special::CopyConstructor || special == Special::MoveConstructor;
  return (special == Special::MoveConstructor || special == Special::MoveAssignment) && is_deleted(context, function);
}

// The object rules a member template out before anything is substituted into it ([temp.deduct.call]).
bool refuses_object(const Template& pattern, const Expression& object) {
  if (!pattern.parent->as<Class>() || pattern.source->item().has(skim::kStatic)) return false;
  return (object.type->is_const() && (pattern.pattern->this_qualifiers & kConst) == 0) ||
         !accepts_category(*pattern.pattern, object);
}

// Between two that C++ cannot tell apart: the device's before the host's, a definition of the user's before the
// library's, and that before a mere declaration of the user's.
int preference(const Context& context, const Function& function) {
  if (is_host_only(function)) return 0;
  if (context.is_built_in(function.location)) return 2;
  return function.source->definition || (function.primary && function.primary->source->definition) ? 3 : 1;
}

bool same_parameters(const Function& a, const Function& b) {
  return std::equal(a.type->parameters.begin(), a.type->parameters.end(), b.type->parameters.begin(),
                    b.type->parameters.end());
}

bool is_friend(const Function& function) {
  return !function.source->declarations.empty() && function.source->declarations[0].item->has(skim::kFriend);
}

bool is_explicit_guide(const Function& function) {
  return function.primary && function.primary->source->item().kind == ItemKind::DeductionGuide;
}

void collect_conversion_functions(Context& context, Class& record, std::vector<Declaration*>& all) {
  const size_t hiding = all.size();
  auto result_of = [](const Declaration& declaration) {
    return (declaration.as<Function>() ? declaration.as<Function>()->source->declared_type
                                       : declaration.as<Template>()->pattern)
        ->element;
  };
  for (Entry* entry = record.source->scope->find(context.names.conversion); entry; entry = entry->next) {
    resolve(context, *entry);
    if (entry->failure) throw entry->failure->hard();
    for (Declaration* declaration : entry->declarations) {
      const auto is_hidden = [&](const Declaration* other) {
        return other == declaration || (result_of(*other) == result_of(*declaration) && other->parent->as<Class>() &&
                                        is_derived_from(context, *other->parent->as<Class>(), record));
      };
      if (std::any_of(all.begin(), all.begin() + hiding, is_hidden)) continue;
      all.push_back(declaration);
      // Whoever asks needs to know what `operator auto` converts to.
      auto* function = declaration->as<Function>();
      if (function && contains_auto(function->result_type())) define_function(context, *function);
    }
  }
  for (const BaseClass& base : record.bases) collect_conversion_functions(context, *base.record, all);
}

// How a conversion function's result becomes `to`: for a reference, by binding directly.
Conversion classify_result(Context& context, Function& function, const Type* to, SourceLocation where) {
  if (contains_auto(function.result_type())) {
    const Override unevaluated(context.is_unevaluated, true);
    note_use(context, function, where);
  }
  const Expression& result = *make_placeholder(context, function.result_type(), where);
  if (to->is_reference() && !is_reference_related(context, result.type, to->element)) return {};
  // An explicit one must give that kind of reference itself ([over.match.ref]); g++ lets it give a class.
  const Type* given = function.result_type();
  if (to->is_reference() && function.source->is_explicit && given->kind != to->kind && !given->is_class()) return {};
  const Conversion conversion = classify(context, result, to, UserConversions::Forbidden);
  return function.source->is_explicit && conversion.rank != Rank::Exact ? Conversion() : conversion;
}

bool matches_target(Context& context, Function& function, const Type* to) {
  const Type* wanted = to->is_function() ? to : to->element;
  if (function.type->without_noexcept != wanted->without_noexcept || function.has_this != to->is_member_pointer())
    return false;
  return !wanted->is_noexcept || type_with_noexcept(context, function)->is_noexcept;
}

}  // namespace

void Candidates::check(Candidate& candidate, const CallShape& call, std::string* why) {
  DeductionFailure failure;
  candidate.function = candidate.declaration->as<Function>();
  if (auto* pattern = candidate.declaration->as<Template>()) {
    if (!why && call.object && refuses_object(*pattern, *call.object)) return;
    candidate.function = deduce_for_call(context_, *pattern, call, why ? &failure : nullptr);
    if (why && !candidate.function) *why = "template ignored: " + failure.reason;
  } else if (call.template_arguments) {
    if (why) *why = "function ignored: not a template";
    return;
  }
  if (!candidate.function) return;
  Function& function = *candidate.function;
  const FunctionSource& source = *function.source;
  const std::span<const Type* const> parameters = function.type->parameters;
  const size_t count = call.arguments.size();
  auto refuse = [&](const std::string& reason) {
    if (why) *why = "function not viable: " + reason;
  };
  if (count > parameters.size() ? !function.type->is_variadic
                                : count < parameters.size() && count < required_arguments(function)) {
    const size_t least = required_arguments(function);
    const size_t bound = count < least ? least : parameters.size();
    return refuse(formatted("requires {}{} argument{}, but {} {} provided",
                            least == parameters.size() ? ""
                            : count < least            ? "at least "
                                                       : "at most ",
                            bound, bound == 1 ? "" : "s", count, count == 1 ? "was" : "were"));
  }
  if (source.is_explicit && !call.allows_explicit) return refuse("it is explicit");
  if (!is_satisfied(context_, function)) return refuse("constraints not satisfied");
  if (call.object) {
    candidate.conversions.push_back(classify_object(context_, *call.object, function, call.found_in));
    if (!candidate.conversions[0].is_possible()) {
      return refuse(why ? formatted("it cannot be called on this object of type '{}'", to_string(call.object->type))
                        : "");
    }
  }
  for (size_t index = 0; index < count; ++index) {
    const UserConversions user = call.conversions_for(index);
    const Expression& argument = *call.arguments[index];
    candidate.conversions.push_back(index < parameters.size() ? classify(context_, argument, parameters[index], user)
                                                              : Conversion{.rank = Rank::Ellipsis});
    if (candidate.conversions.back().is_possible()) continue;
    return refuse(why ? formatted("no known conversion from '{}' to '{}' for {} argument", to_string(argument.type),
                                  to_string(parameters[index]), ordinal(index + 1))
                      : "");
  }
  if (is_ignored(context_, function, call)) return refuse("it takes no part in overload resolution");
  candidate.is_viable = true;
}

void Candidates::add(Declaration& declaration, const CallShape& call) {
  Candidate candidate;
  candidate.declaration = &declaration;
  check(candidate, call, nullptr);
  candidate.rewriting = call.rewriting;
  if (candidate.is_viable) {
    if (call.rewriting == Rewriting::Reversed) std::swap(candidate.conversions[0], candidate.conversions[1]);
    viable_.push_back(std::move(candidate));
  } else {
    rejected_.emplace_back(&declaration, call);
  }
}

void Candidates::add_all(Declarations declarations, const CallShape& call) {
  for (Declaration* declaration : declarations) add(*declaration, call);
}

void Candidates::add_built_in(std::span<const Type* const> parameters, Expressions arguments) {
  Candidate candidate;
  candidate.built_in.append(parameters);
  for (const Candidate& other : viable_) {
    // A user's operator with the same parameters replaces the built-in one.
    const std::span<const Type* const> known = other.function ? other.function->type->parameters : other.built_in;
    if (other.rewriting == Rewriting::None &&
        std::equal(known.begin(), known.end(), parameters.begin(), parameters.end()) &&
        !(other.function && (other.function->primary || other.function->has_this)))
      return;
  }
  for (size_t index = 0; index < parameters.size(); ++index) {
    candidate.conversions.push_back(classify(context_, *arguments[index], parameters[index]));
    if (!candidate.conversions.back().is_possible()) return;
  }
  viable_.push_back(std::move(candidate));
}

void Candidates::add_conversion(Function& function, const Expression& object, const Conversion& result) {
  Candidate candidate;
  candidate.declaration = candidate.function = &function;
  candidate.conversions.push_back(classify_object(context_, object, function));
  candidate.result = result;
  if (result.is_possible() && candidate.conversions[0].is_possible()) viable_.push_back(std::move(candidate));
}

bool Candidates::is_better(const Candidate& a, const Candidate& b) {
  bool has_better = false;
  for (size_t index = 0; index < a.conversions.size(); ++index) {
    const int order = compare(context_, a.conversions[index], b.conversions[index]);
    if (order > 0) return false;
    has_better |= order < 0;
  }
  if (has_better) return true;
  if (a.result.is_possible() && b.result.is_possible()) {
    if (const int order = compare(context_, a.result, b.result)) return order < 0;
  }
  const bool a_is_template = a.function && a.function->primary;
  const bool b_is_template = b.function && b.function->primary;
  if (a_is_template != b_is_template) return b_is_template;
  if (!a.function || !b.function) return a.rewriting < b.rewriting;
  const Function& x = *a.function;
  const Function& y = *b.function;
  if (a_is_template) {
    const bool has_object = (x.has_this && x.function_kind != FunctionKind::Constructor) ||
                            (y.has_this && y.function_kind != FunctionKind::Constructor);
    const size_t count = a.conversions.size() - (has_object && !a.conversions.empty());
    const bool are_mirrored = (a.rewriting == Rewriting::Reversed) != (b.rewriting == Rewriting::Reversed);
    const Pairing pairing = are_mirrored ? Pairing::Mirrored : Pairing::InOrder;
    if (is_more_specialized(context_, x, y, count, pairing)) return true;
    if (is_more_specialized(context_, y, x, count, pairing)) return false;
  }
  if (a.rewriting != b.rewriting) return a.rewriting < b.rewriting;
  if (is_explicit_guide(x) != is_explicit_guide(y)) return is_explicit_guide(x);
  if (!same_parameters(x, y)) return false;
  if (x.source->constraint || y.source->constraint) return is_more_constrained(context_, x, y);
  // A member hides the one that a using-declaration brings in with the same parameters.
  if (x.owner() && y.owner() && x.owner() != y.owner()) return is_derived_from(context_, *x.owner(), *y.owner());
  const bool is_one_function =
      (x.has_c_linkage && y.has_c_linkage) || (x.parent == y.parent && is_friend(x) != is_friend(y));
  if (is_one_function && preference(context_, x) == preference(context_, y)) return x.serial < y.serial;
  // To nvcc they are ambiguous whatever their execution spaces, and a library may test for just that.
  const bool are_strangers =
      x.parent != y.parent && !context_.is_built_in(x.location) && !context_.is_built_in(y.location);
  if (are_strangers && context_.tests_validity) return false;
  return preference(context_, x) > preference(context_, y);
}

const Candidate* Candidates::best_of(bool with_host) {
  auto counts = [&](const Candidate& each) { return with_host || !each.function || !is_host_only(*each.function); };
  const Candidate* best = nullptr;
  for (const Candidate& candidate : viable_) {
    if (counts(candidate) && (!best || is_better(candidate, *best))) best = &candidate;
  }
  for (const Candidate& candidate : viable_) {
    if (counts(candidate) && &candidate != best && !is_better(*best, candidate)) return nullptr;
  }
  return best;
}

const Candidate* Candidates::best() {
  const Candidate* best = best_of(/*with_host=*/true);
  if (best && !(best->function && is_host_only(*best->function))) return best;
  // A program's own prototype of printf or sqrt must not hide the device's.
  const bool has_library_function = std::any_of(viable_.begin(), viable_.end(), [&](const Candidate& each) {
    return each.function && !is_host_only(*each.function) && context_.is_built_in(each.function->location);
  });
  const Candidate* on_device = has_library_function ? best_of(/*with_host=*/false) : nullptr;
  return on_device ? on_device : best;
}

void Candidates::drop_reversed() {
  std::erase_if(viable_, [](const Candidate& each) { return each.rewriting == Rewriting::Reversed; });
}

bool Candidates::any_viable() const { return !viable_.empty(); }

bool Candidates::any_without_user_conversion() const {
  return std::any_of(viable_.begin(), viable_.end(), [](const Candidate& candidate) {
    return std::all_of(candidate.conversions.begin(), candidate.conversions.end(),
                       [](auto& each) { return each.rank < Rank::UserDefined; });
  });
}

Rejection Candidates::with_notes(Rejection rejection) {
  // Wording the notes repeats the work, which is wasted when the error only rules out a template.
  if (!context_.body && context_.is_unevaluated) return rejection;
  for (const Candidate& candidate : viable_) {
    if (candidate.function) {
      rejection = rejection.note(candidate.function->location, "candidate function of type '{}'",
                                 to_string(candidate.function->type));
    } else {
      rejection = rejection.note(where_, "built-in candidate taking '{}' and '{}'",
                                 to_string(candidate.built_in.front()), to_string(candidate.built_in.back()));
    }
  }
  for (size_t index = 0; viable_.empty() && index < rejected_.size(); ++index) {
    Candidate candidate;
    candidate.declaration = rejected_[index].first;
    std::string why = "function not viable";
    substitution_failure([&] { check(candidate, rejected_[index].second, &why); });
    rejection = rejection.note(candidate.declaration->location, "candidate {}", why);
  }
  return rejection;
}

Rejection Candidates::failure(std::string_view what, std::string_view name) {
  if (any_viable()) return with_notes(Rejection(where_, "call to '{}' is ambiguous", name));
  return with_notes(Rejection(where_, "no matching {} for call to '{}'", what, name));
}

Conversion find_user_conversion(Context& context, const Expression& from, const Type* to, UserConversions user,
                                Rejection* ambiguity) {
  Candidates candidates(context, from.location);
  const Expression* argument = &from;
  if (to->is_class() && has_members(context, *to->record)) {
    candidates.add_all(constructors_of(context, *to->record, from.location), {.arguments = {&argument, 1},
                                                                              .allows_explicit = false,
                                                                              .first_argument_is_standard = true,
                                                                              .constructed = to->record});
  }
  if (Class* record = from.type->record; record && has_members(context, *record)) {
    std::vector<Declaration*> functions = conversion_functions(context, *record);
    if (record->is_closure && !to->is_class())
      functions = {closure_conversion(context, *record, to->without_reference())};
    for (Declaration* declaration : functions) {
      if (!declaration) continue;
      Function* function = declaration->as<Template>()
                               ? deduce_for_conversion(context, *declaration->as<Template>(), to)
                               : declaration->as<Function>();
      if (!function || (function->source->is_explicit && user != UserConversions::ExplicitToo)) continue;
      if (!is_satisfied(context, *function)) continue;
      candidates.add_conversion(*function, from, classify_result(context, *function, to, from.location));
    }
  }
  if (!candidates.any_viable()) return {};
  const Candidate* best = candidates.best();
  Conversion conversion = best && best->result.is_possible() ? best->result : Conversion{.from = to, .to = to};
  conversion.rank = Rank::UserDefined;
  conversion.function = best ? best->function : nullptr;
  if (!best && ambiguity) {
    *ambiguity = candidates.with_notes(
        Rejection(from.location, "conversion from '{}' to '{}' is ambiguous", to_string(from.type), to_string(to)));
  }
  return conversion;
}

std::vector<Declaration*> conversion_functions(Context& context, Class& record) {
  std::vector<Declaration*> all;
  if (has_members(context, record)) collect_conversion_functions(context, record, all);
  return all;
}

Declarations constructors_of(Context& context, Class& record, SourceLocation where) {
  Declarations& known = record.source->constructors;
  if (!known.empty()) return known;
  const Declarations found =
      context.arena.copy(lookup_member(context, record, {context.names.constructor, nullptr, where}).declarations);
  // One whose own declaration has led here is missing for now.
  for (const Entry* entry = record.source->scope->find(context.names.constructor); entry; entry = entry->next) {
    if (entry->progress == Progress::Running) return found;
  }
  return known = found;
}

Function* select_by_type(Context& context, const OverloadSet& set, const Type* to) {
  const Type* wanted = !to ? nullptr : to->is_function() ? to : to->element;
  Function* best = nullptr;
  bool is_ambiguous = false;
  for (Declaration* declaration : set.declarations) {
    Function* function = set.arguments ? nullptr : declaration->as<Function>();
    if (auto* pattern = declaration->as<Template>()) {
      if (!to && !set.arguments) return nullptr;
      function = deduce_for_type(context, *pattern, set.arguments, wanted ? wanted->without_noexcept : nullptr);
    }
    // [over.over]
    if (!function || !is_satisfied(context, *function)) continue;
    if (!function->primary && to && contains_auto(function->result_type())) {
      const Override unevaluated(context.is_unevaluated, true);
      note_use(context, *function, function->location);
    }
    if (to && !matches_target(context, *function, to)) continue;
    if (best && !to && best->type != function->type) return nullptr;
    auto beats = [&](const Function& a, const Function& b) {
      if (!a.primary != !b.primary) return !a.primary;
      if (!a.primary && (a.source->constraint || b.source->constraint)) return is_more_constrained(context, a, b);
      return (a.primary && is_more_specialized(context, a, b, SIZE_MAX)) ||
             preference(context, a) > preference(context, b);
    };
    if (!best || beats(*function, *best)) {
      best = function;
      is_ambiguous = false;
    } else {
      is_ambiguous |= !beats(*best, *function);
    }
  }
  return is_ambiguous ? nullptr : best;
}

const Expression* refer_to_selected(Context& context, const Expression& overloads, Function& function) {
  const OverloadSet& set = *overloads.overloads;
  if (!is_satisfied(context, function))
    throw Rejection(overloads.location, "the constraints of '{}' are not satisfied", function.name);
  if (!function.has_this) {
    const Expression* reference =
        after_object(context, set.object, make_function_reference(context, function, overloads.location));
    return set.is_address ? make_address(context, reference) : reference;
  }
  if (!set.is_address || !set.qualifier)
    throw Rejection(overloads.location, "reference to non-static member function must be called");
  note_use(context, function, overloads.location);
  Expression* pointer = make_prvalue(
      context, ExpressionKind::MemberAddress,
      context.types.member_pointer(function.owner()->type, type_with_noexcept(context, function)), overloads.location);
  pointer->function = &function;
  return pointer;
}

size_t required_arguments(const Function& function) {
  size_t required = function.type->parameters.size();
  auto has_default = [&](const FunctionDeclaration& declaration) {
    return required <= declaration.parameters.size() && declaration.parameters[required - 1].default_argument;
  };
  const std::vector<FunctionDeclaration>& declarations = function.source->declarations;
  while (required > 0 && std::any_of(declarations.begin(), declarations.end(), has_default)) --required;
  return required;
}

}  // namespace wavecc::sema
