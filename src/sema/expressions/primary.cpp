// Primary expressions: literals, names and the forms that start with a keyword.
#include <algorithm>
#include <string>

#include "lexer/literal.h"
#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/standard_library.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

template <typename Decode>
auto decoded(const Decode& decode) {
  try {
    return decode();
  } catch (const InputError& error) {
    throw Rejection(error.location, "{}", error.what()).hard();
  }
}

const Type* character_type(const Context& context, Encoding encoding) {
  using enum TypeKind;
  static constexpr TypeKind kKinds[] = {Char, Char, Char16, Char32, WideChar};
  // [lex.ccon], [lex.string]
  if (encoding == Encoding::utf8 && context.preprocessor.standard() >= 20) return context.builtin(Char8);
  return context.builtin(kKinds[static_cast<size_t>(encoding)]);
}

const Expression* make_string(Context& context, std::string bytes, Encoding encoding, SourceLocation where) {
  bytes.append(code_unit_bytes(encoding), '\0');
  const Type* element = context.types.qualified(character_type(context, encoding), kConst);
  Expression* literal = make_expression(context, ExpressionKind::String,
                                        context.types.array_of(element, bytes.size() / code_unit_bytes(encoding)),
                                        ValueCategory::Lvalue, where);
  literal->bytes = context.arena.copy_string(bytes);
  return literal;
}

OverloadSet literal_operators(Context& context, const Token* token, std::string_view suffix) {
  const Identifier* name = context.names.intern(formatted("operator\"\"{}", suffix));
  const Found found = lookup_unqualified(context, context.scope, {name, token, token->location});
  if (found.declarations.empty())
    throw Rejection(token->location, "no matching literal operator for suffix '{}'", suffix);
  return {.identifier = name, .declarations = context.arena.copy(found.declarations), .arguments = {}};
}

const Expression* call_operator(Context& context, const Token* token, const OverloadSet& set, Expressions arguments) {
  return check_call(context, make_overloads(context, set, token->location), arguments, token->location);
}

const Expression* with_suffix(Context& context, const Token* token, std::string_view suffix,
                              std::initializer_list<const Expression*> arguments) {
  if (suffix.empty()) return *arguments.begin();
  return call_operator(context, token, literal_operators(context, token, suffix),
                       {arguments.begin(), arguments.size()});
}

// The operator takes the value if it can have it as it is, and otherwise the digits: as a string or template arguments.
const Expression* with_numeric_suffix(Context& context, const Token* token, const NumberLiteral& number,
                                      const Expression* value) {
  const std::string_view suffix = number.user_suffix;
  OverloadSet set = literal_operators(context, token, suffix);
  auto any_takes = [&](TypeKind kind) {
    return std::any_of(set.declarations.begin(), set.declarations.end(), [&](const Declaration* each) {
      const auto* function = each->as<Function>();
      return function && function->type->parameters.size() == 1 && function->type->parameters[0]->is(kind);
    });
  };
  const TypeKind widest = value->type->is_floating() ? TypeKind::LongDouble : TypeKind::UnsignedLongLong;
  const std::string_view digits = token->text().substr(0, token->text().size() - suffix.size());
  if (any_takes(widest)) {
    if (number.is_too_large) throw Rejection(token->location, "integer constant is too large for its operator").hard();
    value = convert_arithmetic(context, value, context.builtin(widest));
  } else if (any_takes(TypeKind::Pointer)) {
    value = make_string(context, std::string(digits), Encoding::plain, token->location);
  } else {
    std::vector<TemplateArgument> characters;
    for (const char digit : digits)
      characters.push_back(TemplateArgument::of_integer(context.builtin(TypeKind::Char), digit));
    set.arguments = context.arena.copy(as_written(characters, token->location));
  }
  return call_operator(context, token, set, {&value, set.arguments ? 0u : 1u});
}

const Expression* parse_number(Context& context) {
  using enum TypeKind;
  static constexpr TypeKind kKinds[] = {Int,  UnsignedInt, Long,   UnsignedLong, LongLong, UnsignedLongLong,
                                        Half, Float,       Double, LongDouble};
  const Token* token = context.token++;
  const NumberLiteral number = decoded([&] { return decode_number(*token); });
  const Type* type = context.builtin(kKinds[static_cast<size_t>(number.type)]);
  Expression* literal = nullptr;
  if (number.is_floating()) {
    literal = make_prvalue(context, ExpressionKind::Floating, type, token->location);
    literal->floating = number.floating;
  } else {
    literal = make_integer(context, type, number.integer, token->location);
    literal->is_null_literal = number.integer == 0;
  }
  return number.user_suffix.empty() ? literal : with_numeric_suffix(context, token, number, literal);
}

const Expression* parse_character(Context& context) {
  const Token* token = context.token++;
  const CharacterLiteral character = decoded([&] { return decode_character(*token); });
  const Type* type =
      character.is_multi_character ? context.builtin(TypeKind::Int) : character_type(context, character.encoding);
  return with_suffix(context, token, character.user_suffix,
                     {make_integer(context, type, character.value, token->location)});
}

StringLiteral read_strings(Context& context) {
  const Token* first = context.token;
  if (!first->is(string)) throw Rejection(first->location, "expected string literal").hard();
  while (context.accept(string)) continue;
  return decoded([&] { return decode_string({first, context.token}); });
}

const Expression* parse_string(Context& context) {
  const Token* first = context.token;
  const StringLiteral text = read_strings(context);
  const Expression* literal = make_string(context, text.bytes, text.encoding, first->location);
  if (text.user_suffix.empty()) return literal;
  // A template takes the string as an argument of class type, and is preferred ([lex.ext]).
  OverloadSet set = literal_operators(context, first, text.user_suffix);
  if (std::ranges::any_of(set.declarations, [](const Declaration* each) { return each->as<Template>(); })) {
    const WrittenArgument argument{.value = {}, .expression = literal, .location = first->location};
    set.arguments = WrittenArguments(context.arena.make<WrittenArgument>(argument), 1);
    const Expression* call = nullptr;
    if (!substitution_failure([&] { call = call_operator(context, first, set, {}); })) return call;
  }
  return with_suffix(
      context, first, text.user_suffix,
      {literal, make_integer(context, context.types.size_type(), literal->type->count - 1, first->location)});
}

const Expression* parse_function_name(Context& context) {
  const std::string_view word = context.token->text();
  const bool is_pretty = word == "__PRETTY_FUNCTION__";
  if (!is_pretty && word != "__func__" && word != "__FUNCTION__") return nullptr;
  const auto* function = context.scope->owner->as<Function>();
  std::string text(is_pretty ? "top level" : "");
  if (function) text = is_pretty ? pretty_name(context, *function) : std::string(function->name);
  return make_string(context, text, Encoding::plain, (context.token++)->location);
}

// A pointer to a std::source_location::__impl, whose fields libstdc++ and the compiler agree on.
const Expression* make_source_location(Context& context, const SourcePosition& place, const Declaration& owner,
                                       SourceLocation where) {
  const Type* result = context.types.pointer_to(context.types.qualified(context.builtin(TypeKind::Void), kConst));
  if (context.is_unevaluated) return make_placeholder(context, result, where);
  Declaration* outer = lookup_standard(context, "source_location", where);
  const Query query{context.names.intern("__impl"), nullptr, where};
  const Class* record = outer && outer->as<Class>() ? lookup_qualified(context, *outer, query).as<Class>() : nullptr;
  if (!record) throw Rejection(where, "'__builtin_source_location' needs <source_location>").hard();
  const std::string function = owner.as<Function>() ? pretty_name(context, *owner.as<Function>()) : "";
  const Type* number = context.builtin(TypeKind::UnsignedInt);
  const Expression* fields[] = {make_string(context, std::string(place.path), Encoding::plain, where),
                                make_string(context, function, Encoding::plain, where),
                                make_integer(context, number, place.line, where),
                                make_integer(context, number, place.column, where)};
  const Expression* value = copy_initialize(context, record->type, make_braced_list(context, fields, where));
  Variable& object = make_static_constant(context, "source_location", *context.global,
                                          context.types.qualified(record->type, kConst), *value);
  return copy_initialize(context, result, make_address(context, make_variable_reference(context, object, where)));
}

// __builtin_LINE() and its kin describe the call, if they stand in a default argument.
const Expression* parse_place(Context& context) {
  const std::string_view word = context.token->text();
  const bool is_whole = word == "__builtin_source_location";
  if (!is_whole && word != "__builtin_LINE" && word != "__builtin_FILE" && word != "__builtin_FUNCTION") return nullptr;
  const SourceLocation here = (context.token++)->location;
  context.expect(left_paren);
  context.expect(right_paren);
  const Declaration* owner = (context.calling_scope ? context.calling_scope : context.scope)->owner;
  // In a member's initializer they describe whichever constructor uses it, and ours is checked once for all.
  if (owner->as<Class>() && !(is_whole && context.is_unevaluated))
    reject_unsupported(here, formatted("'{}' outside a member function is", word));
  const SourcePosition place =
      context.preprocessor.sources().position(context.calling_scope ? context.call_site : here);
  if (is_whole) return make_source_location(context, place, *owner, here);
  if (word == "__builtin_LINE") return make_integer(context, context.builtin(TypeKind::Int), place.line, here);
  const std::string_view text = word == "__builtin_FILE" ? place.path : owner->as<Function>() ? owner->name : "";
  return decay(context, make_string(context, std::string(text), Encoding::plain, here));
}

const Expression* parse_named_cast(Context& context) {
  const Token* keyword = context.token++;
  context.expect(less);
  const Type* type = parse_type_id(context);
  context.expect(greater);
  context.expect(left_paren);
  const Override angles(context.in_template_arguments, false);
  const Expression* operand = parse_expression(context);
  context.expect(right_paren);
  return check_cast(context, keyword->kind, type, operand, keyword->location);
}

// A constexpr function may throw on a path that is never evaluated, so this is an error only if it is compiled.
const Expression* parse_throw(Context& context) {
  const SourceLocation where = context.expect(kw_throw)->location;
  while (!skim::is_barrier(context.token) && !context.at(comma) && !context.at(colon))
    context.token = skim::skip_one(context.token);
  if (!is_in_standard_library(context))
    add_host_use(context, Rejection(where, "exceptions are not supported in device code"));
  return make_throw(context, where);
}

const Expression* parse_cast_from_specifiers(Context& context) {
  const SourceLocation where = context.here();
  const Specifiers specifiers = parse_specifiers(context);
  return parse_functional_cast(context, specifiers.type, specifiers.deduced_template, where);
}

const Expression* parse_name_expression(Context& context) {
  if (context.at(identifier) && context.token->text().starts_with("__")) {
    if (const Expression* place = parse_place(context)) return place;
    if (const Expression* special =
            context.token[1].is(left_paren) ? parse_builtin(context) : parse_function_name(context))
      return special;
    if (skim::starts_type_transform(context.token)) return parse_cast_from_specifiers(context);
  }
  const Name name = parse_name(context);
  Template* pattern = name.value.kind == ArgumentKind::Template ? name.value.declaration->as<Template>() : nullptr;
  if (pattern && pattern->source->kind == TemplateKind::Class && (context.at(left_paren) || context.at(left_brace))) {
    return parse_functional_cast(context, context.builtin(TypeKind::Auto), pattern, name.location());
  }
  if (name.type && (context.at(left_paren) || context.at(left_brace)))
    return parse_functional_cast(context, name.type, nullptr, name.location());
  return refer_to_name(context, name, nullptr);
}

}  // namespace

std::string_view parse_narrow_string(Context& context) {
  return context.arena.copy_string(read_strings(context).bytes);
}

const Expression* parse_primary(Context& context) {
  const SourceLocation where = context.here();
  switch (context.token->kind) {
    case identifier:
    case colon_colon:
    case kw_operator:
    case kw_decltype:
      return parse_name_expression(context);
    case number:
      return parse_number(context);
    case character:
      return parse_character(context);
    case string:
      return parse_string(context);
    case left_paren:
      return parse_parenthesized(context);
    case left_bracket:
      return parse_lambda(context);
    case kw_true:
    case kw_false:
      return make_bool(context, (context.token++)->is(kw_true), where);
    case kw_nullptr:
      ++context.token;
      return make_zero(context, context.builtin(TypeKind::NullPointer), where);
    case kw_null: {
      ++context.token;
      Expression* null = make_integer(context, context.builtin(TypeKind::Long), 0, where);
      null->is_null_literal = true;
      return null;
    }
    case kw_this:
      ++context.token;
      return refer_to_this(context, where);
    case kw_static_cast:
    case kw_const_cast:
    case kw_reinterpret_cast:
    case kw_dynamic_cast:
      return parse_named_cast(context);
    case kw_requires:
      return parse_requires_expression(context);
    case kw_typeid:
      reject_unsupported(where, "typeid is");
    case kw_throw:
      return parse_throw(context);
    case kw_typename:
    case kw_typeof:
      return parse_cast_from_specifiers(context);
    default:
      if (skim::is_type_keyword(context.token->kind)) return parse_cast_from_specifiers(context);
      throw Rejection(where, "expected expression").hard();
  }
}

}  // namespace wavecc::sema
