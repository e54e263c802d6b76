// The grammar of names: qualifiers, template arguments, operator and destructor names.
#include <string>

#include "lexer/preprocessor.h"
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
    dependent_qualifier_ = type && type->is_dependent ? type->unqualified : nullptr;
    Name next;
    next.first = name_.first;
    next.scope = name_.scope;
    next.is_fixed =
        name_.is_fixed && name_.single() && !name_.single()->as<Alias>() && !name_.single()->primary && !object_;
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
    if (const Alias* alias = found.as<Alias>(); alias && alias->member != Alias::Member::No)
      return parse_guide_member(*alias);
    if (!name_.is_fixed && found.single() && (!context_.user || context_.is_unevaluated)) check_access(*found.single());
    interpret(has_template_keyword);
  }

  // A template that asks whether T::type exists must not find a private one.
  void check_access(const Declaration& member) const {
    Class* named = name_.qualifier ? name_.qualifier->as<Class>() : nullptr;
    if (!named || !context_.scope->is_instantiation || is_accessible(context_, *named, member)) return;
    throw Rejection(name_.location(), "'{}' is not an accessible member of '{}'", member.name, qualified_name(*named));
  }

  void parse_guide_member(const Alias& alias) {
    using Member = Alias::Member;
    const Type* owner = alias.value.type;
    name_.is_fixed = false;
    if (!owner->is_dependent) {
      name_.qualifier = owner->record;
      name_.declarations = context_.arena.copy(look_up(Wanted::Anything).declarations);
      return interpret(/*has_template_keyword=*/false);
    }
    name_.declarations = {};
    dependent_qualifier_ = owner;
    parse_dependent_member(alias.member == Member::TypeTemplate || alias.member == Member::ValueTemplate);
    if (alias.member == Member::Type || alias.member == Member::TypeTemplate) name_.type = name_.dependent;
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
    const bool has_arguments = context_.at(less) && has_template_keyword;
    for (const WrittenArgument& argument : has_arguments ? parse_template_arguments(context_) : WrittenArguments())
      arguments.push_back(argument.value);
    name_.dependent = context_.types.intern({.kind = TypeKind::Member,
                                             .has_arguments = has_arguments,
                                             .element = dependent_qualifier_,
                                             .name = name_.identifier,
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
    const TemplateArgument& head = name_.value.elements.empty() ? name_.value : name_.value.elements[0];
    if (head.kind == ArgumentKind::Template || head.kind == ArgumentKind::TemplateParameter) {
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
  const std::string_view text = name.identifier ? name.identifier->text() : name.last->text();
  const bool is_in_class = name.qualifier && !name.qualifier->as<Namespace>();
  if (!is_in_class) context.preprocessor.require_full_headers();
  if (!name.qualifier) return Rejection(name.location(), "{} '{}'", unqualified_message, text).hard();
  if (name.qualifier == context.global)
    return Rejection(name.location(), "no member named '{}' in the global namespace", text).hard();
  const Rejection rejection(name.location(), "no member named '{}' in {}'{}'", text, is_in_class ? "" : "namespace ",
                            qualified_name(*name.qualifier));
  return is_in_class && !name.is_fixed ? rejection : rejection.hard();
}

}  // namespace wavecc::sema
