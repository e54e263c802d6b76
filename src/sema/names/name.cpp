// The grammar of names: qualifiers, template arguments, operator and destructor names.
#include <string>

#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/names/lookup.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

class NameParser {
 public:
  NameParser(Context& context, Wanted wanted, const Type* object)
      : context_(context), wanted_(wanted), object_(object) {
    name_.first = context.token;
    name_.scope = context.scope;
  }

  // Stops early at `end`, which follows a `::`.
  Name parse(const Token* end = nullptr) {
    const Nested nested(context_);
    if (context_.accept(colon_colon)) name_.qualifier = context_.global;
    while (context_.token != end) {
      parse_component();
      if (!context_.at(colon_colon) || !is_qualifier()) break;
      if (context_.token[1].is(star)) {
        name_.is_member_pointer = true;
        break;
      }
      ++context_.token;
      enter_qualifier();
    }
    name_.end = context_.token;
    return name_;
  }

 private:
  // In `friend T ::f()` or `int ::x` the `::` starts another name, but only after a keyword or a non-class type.
  bool is_qualifier() const { return !name_.special_type && !context_.token[1].is_any_of(kw_new, kw_delete); }

  void enter_qualifier() {
    const Type* type = name_.type ? name_.type : name_.dependent;
    Declaration* qualifier = name_.single();
    if (type && !type->is_dependent) {
      if (context_.at(tilde) && !type->is_class()) {
        name_.type = nullptr;  // the first T of a scalar's T::~T
        return;
      }
      if (!type->is_class() && !type->is_enumeration()) {
        throw Rejection(name_.location(), "type '{}' cannot be used prior to '::' because it has no members",
                        to_string(type));
      }
      qualifier = type->is_class() ? static_cast<Declaration*>(type->record) : type->enumeration;
    }
    if (!type && !qualifier) throw not_found(context_, name_, "use of undeclared identifier");
    is_in_parameter_ =
        !name_.qualifier && name_.single() && name_.single()->as<Alias>() && context_.scope->is_instantiation;
    dependent_qualifier_ = type && type->is_dependent ? type->unqualified : nullptr;
    Name next;
    next.first = name_.first;
    next.scope = name_.scope;
    next.qualifier = dependent_qualifier_ ? nullptr : qualifier;
    name_ = next;
  }

  void parse_component() {
    const bool has_template_keyword = context_.accept(kw_template);
    name_.last = context_.token;
    if (context_.at(kw_decltype)) {
      name_.type = parse_decltype(context_);
      return;
    }
    if (context_.accept(tilde)) return parse_destructor_name();
    if (context_.accept(kw_operator)) {
      name_.identifier = context_.names.read_operator(context_.token);
      if (name_.identifier == context_.names.conversion) {
        name_.special_type = parse_type_id(context_, DeclaratorKind::Conversion);
        return;
      }
    } else if (context_.at(identifier)) {
      name_.identifier = (context_.token++)->identifier;
    } else {
      throw Rejection(context_.here(), "expected unqualified-id").hard();
    }
    if (dependent_qualifier_) return parse_dependent_member(has_template_keyword);
    const Found found = look_up(context_.at(colon_colon) ? Wanted::TypeOrNamespace : wanted_);
    name_.declarations = context_.arena.copy(found.declarations);
    name_.skipped = found.skipped;
    if (is_in_parameter_ && found.single() && (!context_.user || context_.is_unevaluated))
      check_access(*found.single());
    interpret(has_template_keyword);
  }

  // A template that asks whether T::type exists must not find a private one.
  void check_access(const Declaration& member) const {
    const Class* owner = member.parent ? member.parent->as<Class>() : nullptr;
    const Entry* entry = owner && owner == name_.qualifier ? owner->source->scope->find(name_.identifier) : nullptr;
    if (entry && entry->placed.item && entry->placed.item->is_private)
      check_private_access(context_, *owner, member, name_.location());
  }

  void parse_destructor_name() {
    name_.identifier = context_.names.destructor;
    const Type* object = name_.qualifier && name_.qualifier->as<Class>() ? type_named_by(*name_.qualifier) : object_;
    name_.special_type = NameParser(context_, Wanted::TypeOrNamespace, object).parse().type;
    if (!name_.special_type)
      throw Rejection(name_.location(), "expected the class name after '~' to name a destructor");
  }

  void parse_dependent_member(bool has_template_keyword) {
    std::vector<TemplateArgument> arguments;
    if (context_.at(less) && has_template_keyword)
      arguments = settle_arguments(context_, parse_template_arguments(context_));
    name_.dependent = context_.types.intern({.kind = TypeKind::Member,
                                             .element = dependent_qualifier_,
                                             .spelling = name_.identifier->text(),
                                             .arguments = arguments});
  }

  Found look_up(Wanted wanted) {
    const Query query{name_.identifier, name_.last, name_.location(), wanted};
    if (name_.qualifier) return lookup_qualified(context_, *name_.qualifier, query);
    if (!object_) return lookup_unqualified(context_, context_.scope, query);
    Found found;
    if (object_->is_class()) found = lookup_member(context_, *object_->record, query);
    if (found.empty() && (wanted != Wanted::Anything || names_base_template())) {
      return lookup_unqualified(context_, context_.scope, query);
    }
    return found;
  }

  // x.Base<T>::member
  bool names_base_template() const {
    const Token* after = context_.at(less) ? skim::skip_angles(context_.token) : nullptr;
    return after && after->is(colon_colon);
  }

  void interpret(bool has_template_keyword) {
    Declaration* declaration = name_.single();
    if (const Alias* alias = declaration ? declaration->as<Alias>() : nullptr) {
      name_.value = value_of(context_, *alias, name_.location());
      if (name_.value.kind == ArgumentKind::Type) name_.type = std::exchange(name_.value, {}).type;
    } else if (declaration && declaration->as<Template>() && !is_function_or_template(*declaration)) {
      name_.value = {.kind = ArgumentKind::Template, .declaration = declaration};
    } else if (declaration) {
      name_.type = type_named_by(*declaration);
    }
    if (!context_.at(less)) return;
    if (Template* injected = name_.type ? template_of_injected_name(name_) : nullptr) {
      name_.value = {.kind = ArgumentKind::Template, .declaration = injected};
    }
    if (name_.value.kind == ArgumentKind::Template || name_.value.kind == ArgumentKind::TemplateParameter) {
      return apply_arguments();
    }
    if (has_template_keyword || takes_function_arguments()) name_.arguments = parse_template_arguments(context_);
  }

  bool takes_function_arguments() const {
    for (const Declaration* declaration : name_.declarations) {
      if (!is_function_or_template(*declaration)) return false;
      if (declaration->as<Template>()) return true;
    }
    // A template that only argument-dependent lookup will find.
    if (name_.qualifier || object_) return false;
    const Token* after = skim::skip_angles(context_.token);
    return after && after->is(left_paren);
  }

  void apply_arguments() {
    const TemplateArgument pattern = std::exchange(name_.value, {});
    name_.arguments = parse_template_arguments(context_);
    const TemplateKind kind =
        pattern.declaration ? pattern.declaration->as<Template>()->source->kind : TemplateKind::Class;
    if (kind == TemplateKind::Class || kind == TemplateKind::Alias) {
      name_.type = specialize_type(context_, pattern, *name_.arguments, name_.location());
      name_.declarations = {};
    }
  }

  Context& context_;
  Wanted wanted_;
  const Type* object_;
  const Type* dependent_qualifier_ = nullptr;
  bool is_in_parameter_ = false;  // the qualifier is a template's parameter, or a typedef in a template
  Name name_;
};

bool is_peeked(const Context& context) {
  return context.peeked && context.peeked->first == context.token && context.peeked->scope == context.scope;
}

}  // namespace

Name parse_name(Context& context, Wanted wanted, const Type* object) {
  if (wanted != Wanted::Anything || object || !is_peeked(context)) return NameParser(context, wanted, object).parse();
  context.token = context.peeked->end;
  return *context.peeked;
}

const Name& peek_name(Context& context) {
  if (is_peeked(context)) return *context.peeked;
  const Override position(context.token, context.token);
  context.peeked = context.arena.make<Name>(parse_name(context));
  return *context.peeked;
}

Declaration& parse_qualifier(Context& context, const Token* end) {
  const Name name = NameParser(context, Wanted::Anything, nullptr).parse(end);
  if (!name.qualifier || name.end != end) throw Rejection(name.first->location, "expected a class or namespace");
  return *name.qualifier;
}

Rejection not_found(Context& context, const Name& name, std::string_view unqualified_message) {
  const std::string_view text = name.identifier->text();
  if (name.skipped) return name.skipped->note(name.location(), "'{}' is needed here", text);
  if (!name.qualifier) return Rejection(name.location(), "{} '{}'", unqualified_message, text);
  if (name.qualifier == context.global) {
    return Rejection(name.location(), "no member named '{}' in the global namespace", text);
  }
  Rejection rejection(name.location(), "no member named '{}' in {}'{}'", text,
                      name.qualifier->as<Namespace>() ? "namespace " : "", qualified_name(*name.qualifier));
  if (name.qualifier != context.standard) return rejection;
  return rejection.note({}, "device code can use only part of the standard library, and needs its header included");
}

}  // namespace wavecc::sema
