// Template argument deduction. It need not be strict about what it cannot deduce from, because the caller substitutes
// the result and checks that.
#include "sema/templates/deduction.h"

#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/equivalence.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

bool same_value(const TemplateArgument& a, const TemplateArgument& b) {
  // An array's bound is a size_t, whatever the type of the parameter.
  if (a.kind == ArgumentKind::Integer && b.kind == ArgumentKind::Integer) return a.value == b.value;
  if (a.kind != ArgumentKind::Pack || b.kind != ArgumentKind::Pack) return are_equivalent(a, b);
  return std::equal(a.elements.begin(), a.elements.end(), b.elements.begin(), b.elements.end(), same_value);
}

// [temp.deduct.type]. An alias template is left in a pattern only if its arguments could not be put in.
bool is_non_deduced(const Type& type) {
  if (type.is(TypeKind::Specialization)) {
    const Declaration* head = type.arguments[0].declaration;
    return head ? head->as<Template>()->source->kind == TemplateKind::Alias
                : type.arguments[0].kind != ArgumentKind::TemplateParameter;
  }
  return type.is(TypeKind::Member) || type.is(TypeKind::Decltype) || type.is(TypeKind::Transform) ||
         type.is(TypeKind::PackElement);
}

bool is_deducible(const Type* type);

bool is_deducible(const TemplateArgument& argument) {
  if (argument.kind == ArgumentKind::Type) return is_deducible(argument.type);
  return argument.kind == ArgumentKind::ValueParameter || argument.kind == ArgumentKind::TemplateParameter;
}

// Whether a template parameter appears where it can be deduced. If none does, the argument may be converted.
bool is_deducible(const Type* type) {
  if (!type || !type->is_dependent || is_non_deduced(*type)) return false;
  auto any = [](auto parts) {
    return std::any_of(parts.begin(), parts.end(), [](auto& each) { return is_deducible(each); });
  };
  return type->is(TypeKind::Parameter) || is_deducible(type->element) || is_deducible(type->owner) ||
         any(type->parameters) || any(type->arguments);
}

}  // namespace

Deduction::Deduction(Context& context, std::span<const skim::TemplateParameter> parameters)
    : context_(context), parameters_(parameters) {
  deduced_.resize(parameters.size());
}

std::string Deduction::conflict() const {
  if (conflict_[0].kind == ArgumentKind::None) return {};
  const Identifier* name = parameters_[conflict_index_].name;
  return formatted("deduced conflicting {} for parameter '{}' ('{}' vs. '{}')",
                   conflict_[0].kind == ArgumentKind::Type ? "types" : "values", name ? name->text() : "auto",
                   to_string(conflict_[0]), to_string(conflict_[1]));
}

bool Deduction::assign(size_t index, const TemplateArgument& value) {
  if (index >= deduced_.size()) return false;
  if (deduced_[index].kind == ArgumentKind::None) deduced_[index] = value;
  if (same_value(deduced_[index], value)) return true;
  conflict_index_ = index;
  conflict_[0] = deduced_[index];
  conflict_[1] = value;
  return false;
}

bool Deduction::match_type(const Type* pattern, const Type* type, bool may_add_qualifiers) {
  if (is_non_deduced(*pattern)) return !is_strict || !type->is(TypeKind::Parameter);
  if (pattern->is(TypeKind::Parameter)) {
    if (!may_add_qualifiers && (pattern->qualifiers & ~type->qualifiers) != 0) return false;
    const Type* rest = context_.types.qualified(type->unqualified, type->qualifiers & ~pattern->qualifiers);
    return assign(pattern->index, TemplateArgument::of_type(rest));
  }
  // An array's qualifiers are its element's, and are compared there.
  const Qualifiers extra = pattern->qualifiers ^ type->qualifiers;
  if (!pattern->is_array() && (may_add_qualifiers ? extra & type->qualifiers & ~kRestrict : extra) != 0) return false;
  if (pattern->is_dependent) return match_structure(pattern, type, may_add_qualifiers);
  return pattern->unqualified == type->unqualified
             ? may_add_qualifiers || extra == 0
             : may_add_qualifiers && (adds_only_qualifiers(type, pattern) || type->without_noexcept == pattern);
}

bool Deduction::match_structure(const Type* pattern, const Type* type, bool may_add_qualifiers) {
  if (pattern->is(TypeKind::Specialization)) return match_specialization(pattern, type);
  if (pattern->kind != type->kind || !type->element) return false;
  if (pattern->is_function()) {
    return pattern->is_variadic == type->is_variadic && pattern->this_qualifiers == type->this_qualifiers &&
           pattern->this_reference == type->this_reference && match(pattern->element, type->element) &&
           match_parameters(pattern->parameters, type->parameters) && match_noexcept(pattern, type, may_add_qualifiers);
  }
  if (pattern->is_member_pointer() && !match(pattern->owner, type->owner)) return false;
  if (type->element->is_function() && !pattern->element->is_function()) may_add_qualifiers = false;
  if (!match_type(pattern->element, type->element, may_add_qualifiers)) return false;
  if (pattern->is_array()) {
    const bool has_bound = type->count != Type::kUnknownBound || !type->arguments.empty();
    const TemplateArgument bound = type->arguments.empty()
                                       ? TemplateArgument::of_integer(context_.types.size_type(), type->count)
                                       : type->arguments[0];
    if (pattern->arguments.empty() ? pattern->count != type->count || !type->arguments.empty()
                                   : !has_bound || !match_argument(pattern->arguments[0], bound)) {
      return false;
    }
  }
  return true;
}

bool Deduction::match_noexcept(const Type* pattern, const Type* type, bool may_drop) {
  if (pattern->arguments.empty()) {
    return pattern->is_noexcept ? type->is_noexcept : may_drop || type == type->without_noexcept;
  }
  const TemplateArgument known = TemplateArgument::of_integer(context_.builtin(TypeKind::Bool), type->is_noexcept);
  return match_argument(pattern->arguments[0], type->arguments.empty() ? known : type->arguments[0]);
}

bool Deduction::match_specialization(const Type* pattern, const Type* type) {
  if (type->is(TypeKind::Specialization)) return match_arguments(pattern->arguments, type->arguments);
  if (!type->is_class() || !type->record->primary) return false;
  if (!match_argument(pattern->arguments[0], {.kind = ArgumentKind::Template, .declaration = type->record->primary}))
    return false;
  return match_arguments(pattern->arguments.subspan(1), flatten(type->record->template_arguments));
}

bool Deduction::match_argument(const TemplateArgument& pattern, const TemplateArgument& argument) {
  TemplateArgument plain = argument;
  plain.is_expansion = false;
  switch (pattern.kind) {
    case ArgumentKind::Type:
      return argument.kind == ArgumentKind::Type && match(pattern.type, argument.type);
    case ArgumentKind::Expression:
    case ArgumentKind::PackElement:
      return !is_strict || argument.kind != ArgumentKind::ValueParameter;
    case ArgumentKind::TemplateParameter:
      return argument.kind != ArgumentKind::Type && assign(pattern.value, plain);
    case ArgumentKind::ValueParameter:
      if (argument.kind == ArgumentKind::Expression) return assign(pattern.value, plain);  // in partial ordering
      if (argument.kind == ArgumentKind::Type || !argument.type) return false;
      // template <class T, T value> learns T from the value, unless T is known otherwise.
      if (pattern.type->is(TypeKind::Parameter) && pattern.type->index < deduced_.size() &&
          deduced_[pattern.type->index].kind == ArgumentKind::None) {
        match(pattern.type, argument.type);
      }
      return assign(pattern.value, plain);
    default:
      return same_value(pattern, plain);
  }
}

bool Deduction::match_arguments(TemplateArguments patterns, TemplateArguments arguments) {
  for (size_t index = 0; index < patterns.size(); ++index) {
    if (patterns[index].is_expansion) {
      if (index + 1 != patterns.size()) return true;
      const TemplateArguments rest = arguments.subspan(index);
      return match_expansion(rest.size(),
                             [&](size_t element) { return match_argument(patterns[index], rest[element]); });
    }
    if (index == arguments.size() || arguments[index].is_expansion ||
        !match_argument(patterns[index], arguments[index]))
      return false;
  }
  return patterns.size() == arguments.size();
}

bool Deduction::match_parameters(std::span<const Type* const> patterns, std::span<const Type* const> types) {
  SmallVector<TemplateArgument, 4> pattern_arguments;
  SmallVector<TemplateArgument, 4> type_arguments;
  for (const Type* pattern : patterns) pattern_arguments.push_back(parameter_as_argument(pattern));
  for (const Type* type : types) type_arguments.push_back(parameter_as_argument(type));
  return match_arguments(pattern_arguments, type_arguments);
}

bool Deduction::match_expansion(size_t count, const std::function<bool(size_t)>& match_element) {
  const SmallVector<TemplateArgument, 4> before = deduced_;
  std::vector<std::vector<TemplateArgument>> packs(parameters_.size());
  for (size_t element = 0; element < count; ++element) {
    for (size_t index = 0; index < packs.size(); ++index) {
      if (parameters_[index].is_pack) deduced_[index] = {};
    }
    if (!match_element(element)) return false;
    for (size_t index = 0; index < packs.size(); ++index) {
      if (parameters_[index].is_pack && deduced_[index].kind != ArgumentKind::None)
        packs[index].push_back(deduced_[index]);
    }
  }
  for (size_t index = 0; index < packs.size(); ++index) {
    if (!parameters_[index].is_pack) continue;
    deduced_[index] = before[index];
    if (packs[index].empty()) continue;
    // A pack that an inner expansion has deduced whole is not this one's.
    const bool is_whole = packs[index][0].kind == ArgumentKind::Pack;
    if (!assign(index,
                is_whole ? packs[index][0]
                         : TemplateArgument{.kind = ArgumentKind::Pack, .elements = context_.types.keep(packs[index])}))
      return false;
  }
  return true;
}

// There must be one base that matches, not counting those that it derives from ([temp.deduct.call]).
bool Deduction::match_base(const Type* pattern, Class& derived) {
  const SmallVector<TemplateArgument, 4> before = deduced_;
  std::optional<SmallVector<TemplateArgument, 4>> after;
  std::vector<Class*> classes{&derived};
  std::vector<Class*> matched;
  for (size_t index = 0; index < classes.size(); ++index) {
    if (!has_members(context_, *classes[index])) continue;
    for (const BaseClass& base : classes[index]->bases) {
      if (std::ranges::find(classes, base.record) != classes.end() ||
          std::ranges::find(matched, base.record) != matched.end())
        continue;
      deduced_ = before;
      if (!match_specialization(pattern, base.record->type)) {
        classes.push_back(base.record);
        continue;
      }
      if (std::ranges::any_of(matched, [&](Class* each) { return is_derived_from(context_, *each, *base.record); }))
        continue;
      std::erase_if(matched, [&](Class* each) { return is_derived_from(context_, *base.record, *each); });
      matched.push_back(base.record);
      after = deduced_;
    }
  }
  deduced_ = matched.size() == 1 ? *after : before;
  return matched.size() == 1;
}

bool Deduction::match_list(const Type* pattern, const Expression& list) {
  const Type* element = pattern->is_array() ? pattern->element : initializer_list_element(context_, pattern);
  if (!element) return true;
  for (const Expression* item : list.operands) {
    if (!match_call_argument(element, *item)) return false;
  }
  if (!pattern->is_array() || pattern->arguments.empty() || list.operands.empty()) return true;
  return match_argument(pattern->arguments[0],
                        TemplateArgument::of_integer(context_.types.size_type(), list.operands.size()));
}

// Only a set in which exactly one function fits says anything.
bool Deduction::match_overloads(const Type* pattern, const Expression& overloads) {
  const OverloadSet& set = *overloads.overloads;
  const SmallVector<TemplateArgument, 4> before = deduced_;
  std::optional<SmallVector<TemplateArgument, 4>> after;
  auto try_function = [&](Function& function) {
    deduced_ = before;
    if (!match_call_argument(pattern, *refer_to_selected(context_, overloads, function))) return true;
    return !std::exchange(after, deduced_);
  };
  const Override unevaluated(context_.is_unevaluated, true);
  bool is_unique = true;
  if (Function* only = select_by_type(context_, set, nullptr)) {
    try_function(*only);
  } else {
    for (Declaration* declaration : set.declarations) {
      is_unique = is_unique && declaration->as<Function>() && try_function(*declaration->as<Function>());
    }
  }
  deduced_ = is_unique && after ? *after : before;
  return true;
}

bool Deduction::match_call_argument(const Type* pattern, const Expression& argument) {
  if (!is_deducible(pattern)) return true;
  if (argument.is(ExpressionKind::BracedList)) return match_list(pattern->without_reference()->unqualified, argument);
  if (argument.is(ExpressionKind::Overloads)) return match_overloads(pattern, argument);
  const Type* type = bound_type(argument);
  if (type->is(TypeKind::Unresolved)) return false;
  const Type* referee = pattern->without_reference();
  if (pattern->is(TypeKind::RvalueReference) && referee->is(TypeKind::Parameter) && !referee->qualifiers &&
      argument.is_lvalue()) {
    type = context_.types.lvalue_reference_to(type);
  } else if (!pattern->is_reference()) {
    type = context_.types.decayed(type);
    referee = referee->unqualified;
  }
  const SmallVector<TemplateArgument, 4> before = deduced_;
  if (match_type(referee, type, /*may_add_qualifiers=*/true)) return true;
  deduced_ = before;
  if (referee->is_pointer() && type->is_pointer()) {
    referee = referee->element;
    type = type->element;
  }
  return referee->is(TypeKind::Specialization) && type->is_class() && match_base(referee, *type->record);
}

}  // namespace wavecc::sema
