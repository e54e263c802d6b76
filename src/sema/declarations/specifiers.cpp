// Declaration specifiers and attributes.
#include <algorithm>
#include <bit>

#include "ir/ir.h"
#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/declarations/vector_types.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr uint32_t kDefaultAlignment = 16;
constexpr int64_t kLargestAlignment = 1 << 28;

// At the parenthesis.
void parse_alignment(Context& context, Attributes& attributes) {
  const Token* open = context.expect(left_paren);
  const Override angles(context.in_template_arguments, false);
  while (!context.scope->is_dependent && !context.at(right_paren)) {
    parse_list_element(context, ListKind::Plain, [&] {
      int64_t alignment = 0;
      if (at_type_id(context)) {
        uint32_t asked = 0;
        const Type* type = parse_aligned_type_id(context, asked)->without_reference();
        require_complete(context, type->without_arrays(), open->location, "invalid application of 'alignas' to an");
        alignment = std::max(alignment_of(context.unit, type), asked);
      } else {
        alignment = parse_constant_integer(context, "alignment");
      }
      if (alignment < 0 || alignment > kLargestAlignment || std::popcount<uint64_t>(alignment) > 1) {
        throw Rejection(open[1].location, "requested alignment is not a power of 2 up to {}", kLargestAlignment);
      }
      attributes.alignment = std::max<uint32_t>(attributes.alignment, alignment);
    });
    if (!context.accept(comma)) break;
  }
  context.token = open->closer() + 1;
}

void parse_builtin_operation(Context& context, Attributes& attributes) {
  context.expect(left_paren);
  attributes.builtin.name = parse_narrow_string(context);
  attributes.builtin.op = ir::find_op(attributes.builtin.name);
  if (!context.accept(comma)) return;
  if (context.scope->is_dependent) {
    attributes.builtin_operand = parse_constant_term(context);
  } else {
    attributes.builtin.operand = parse_constant_integer(context, "operand");
  }
}

// With the cursor after the name; leaves it anywhere.
void apply_attribute(Context& context, const Token* word, Attributes& attributes) {
  static constexpr std::pair<std::string_view, skim::Keywords> kKeywords[] = {{"always_inline", skim::kForceInline},
                                                                              {"noinline", skim::kNoInline},
                                                                              {"device", skim::kDevice},
                                                                              {"host", skim::kHost},
                                                                              {"global", skim::kGlobal},
                                                                              {"shared", skim::kShared},
                                                                              {"constant", skim::kConstant},
                                                                              {"managed", skim::kManaged}};
  std::string_view name = word->text();
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__")) name = name.substr(2, name.size() - 4);
  for (const auto& [spelled, keyword] : kKeywords) {
    if (name == spelled) attributes.keywords |= keyword;
  }
  attributes.is_packed |= name == "packed";
  attributes.is_noreturn |= name == "noreturn";
  attributes.no_unique_address |= name == "no_unique_address";
  if (name == "wavecc_op") parse_builtin_operation(context, attributes);
  if (names_vector_attribute(word)) attributes.vector_size = word;
  if (name == "launch_bounds" && context.at(left_paren)) attributes.launch_bounds = context.token;
  if (name == "maxnreg" && context.at(left_paren)) attributes.max_registers = context.token;
  if (name == "aligned" && !context.at(left_paren))
    attributes.alignment = std::max(attributes.alignment, kDefaultAlignment);
  if (name == "aligned" && context.at(left_paren)) parse_alignment(context, attributes);
  if (name == "mode" || name == "cleanup") {
    reject_unsupported(word->location, formatted("the '{}' attribute is", name));
  }
}

void parse_attribute_list(Context& context, const Token* open, Attributes& attributes) {
  for (const Token* token = open + 1; token < open->closer(); token = skim::skip_one(token)) {
    if (!token->is_word() || token[1].is(colon_colon)) continue;
    context.token = token + 1;
    apply_attribute(context, token, attributes);
  }
}

// The keywords that together spell a fundamental type.
class TypeWords {
 public:
  bool empty() const { return !first_; }

  void add(const Token* token) {
    first_ = first_ ? first_ : token;
    if (token->is(kw_complex)) {
      is_complex_ = true;
      return;
    }
    if (token->is(kw_long) && longs_ < 2) {
      ++longs_;
      return;
    }
    TokenKind& slot = token->is_any_of(kw_signed, kw_unsigned) ? sign_ : token->is(kw_short) ? size_ : base_;
    if (slot != identifier || token->is(kw_long)) {
      throw Rejection(token->location, "cannot combine with previous '{}' declaration specifier", first_->text())
          .hard();
    }
    slot = token->kind;
  }

  const Type* type(Context& context) const {
    const TemplateArgument plain = TemplateArgument::of_type(context.builtin(kind()));
    return is_complex_ ? host_type(context, "__wavecc_gnu_complex", {&plain, 1}, first_->location) : plain.type;
  }

 private:
  TypeKind kind() const {
    const bool is_unsigned = sign_ == kw_unsigned;
    auto with_sign = [&](TypeKind kind) { return static_cast<TypeKind>(static_cast<int>(kind) + is_unsigned); };
    if ((base_ == kw_int || base_ == identifier) && (size_ == identifier || longs_ == 0)) {
      if (size_ == kw_short) return with_sign(TypeKind::Short);
      return with_sign(longs_ == 0 ? TypeKind::Int : longs_ == 1 ? TypeKind::Long : TypeKind::LongLong);
    }
    if (base_ == kw_double && longs_ == 1 && sign_ == identifier && size_ == identifier) return TypeKind::LongDouble;
    if (size_ == identifier && longs_ == 0) {
      if (base_ == kw_int128) return with_sign(TypeKind::Int128);
      if (base_ == kw_char) return sign_ == identifier ? TypeKind::Char : with_sign(TypeKind::SignedChar);
      if (sign_ == identifier) return plain_kind();
    }
    throw Rejection(first_->location, "invalid combination of type specifiers").hard();
  }

  TypeKind plain_kind() const {
    switch (base_) {
      case kw_void:
        return TypeKind::Void;
      case kw_bool:
        return TypeKind::Bool;
      case kw_char8_t:
        return TypeKind::Char8;
      case kw_char16_t:
        return TypeKind::Char16;
      case kw_char32_t:
        return TypeKind::Char32;
      case kw_wchar_t:
        return TypeKind::WideChar;
      case kw_float16:
        return TypeKind::Half;
      case kw_float:
        return TypeKind::Float;
      case kw_double:
        return TypeKind::Double;
      default:
        return TypeKind::Auto;
    }
  }

  const Token* first_ = nullptr;
  TokenKind base_ = identifier;
  TokenKind sign_ = identifier;
  TokenKind size_ = identifier;
  unsigned longs_ = 0;
  bool is_complex_ = false;
};

// The type of the template parameter that this `auto` has invented, or null.
const Type* invented_type(Context& context, const Token* keyword) {
  for (const Scope* scope = context.scope; scope->kind != ScopeKind::Namespace; scope = scope->parent) {
    for (size_t index = 0; index < scope->parameters.size(); ++index) {
      const skim::TemplateParameter& parameter = scope->parameters[index];
      if (parameter.begin != keyword || parameter.kind != skim::TemplateParameter::Kind::Type) continue;
      return value_of(context, *scope->bound[index], keyword->location).type;
    }
  }
  return nullptr;
}

const Type* transformed(Context& context, const Identifier* name, const Type* type, SourceLocation where) {
  if (!type->is_dependent) return transform_type(context, name, type, where);
  const TemplateArgument operand = TemplateArgument::of_type(type);
  return context.types.intern({.kind = TypeKind::Transform, .name = name, .arguments = {&operand, 1}});
}

// The expression at the cursor, as decltype's operand ([dcl.type.decltype]).
const Type* parse_type_of_expression(Context& context) {
  const Override unevaluated(context.is_unevaluated, true);
  if (!context.scope->is_dependent) return declared_type_of(context, *resolved(context, parse_expression(context)));
  const TemplateArgument operand = TemplateArgument::of_term(parse_term(context));
  if (operand.is_dependent()) return context.types.intern({.kind = TypeKind::Decltype, .arguments = {&operand, 1}});
  return declared_type_of(context, *check_term(context, *operand.term, Evaluation::Unevaluated));
}

const Type* parse_typeof(Context& context) {
  const Token* keyword = context.token++;
  context.expect(left_paren);
  const Override angles(context.in_template_arguments, false);
  const Type* type = at_type_id(context) ? parse_type_id(context)
                                         : transformed(context, context.names.intern("__remove_reference"),
                                                       parse_type_of_expression(context), keyword->location);
  context.expect(right_paren);
  return type;
}

const Type* parse_type_transform(Context& context) {
  const Token* name = context.token++;
  context.expect(left_paren);
  const Override angles(context.in_template_arguments, false);
  const Type* type = parse_type_id(context);
  context.expect(right_paren);
  return transformed(context, name->identifier, type, name->location);
}

void parse_named_type(Context& context, Specifiers& specifiers) {
  context.accept(kw_typename);
  const Name name = parse_name(context);
  specifiers.type = name.type ? name.type : name.dependent;
  if (const Alias* alias = name.single() ? name.single()->as<Alias>() : nullptr)
    specifiers.typedef_alignment = alias->alignment;
  if (specifiers.type) return;
  Template* pattern = name.value.kind == ArgumentKind::Template ? name.value.declaration->as<Template>() : nullptr;
  if (pattern && pattern->source->kind == TemplateKind::Class) {
    specifiers.deduced_template = pattern;
    specifiers.type = context.builtin(TypeKind::Auto);
    return;
  }
  if (name.declarations.empty()) throw not_found(context, name, "unknown type name");
  // The concept in `std::integral auto x` constrains what was deduced, which the host compiler checks.
  if (context.at(kw_auto) || context.at(kw_decltype)) return;
  throw Rejection(name.range(), "'{}' does not name a type", name.identifier->text());
}

// Anything but a run of keywords. False if there is no such specifier at the cursor.
bool parse_single_type(Context& context, Specifiers& specifiers) {
  const Token* token = context.token;
  if (skim::is_class_key(token->kind) || token->is(kw_enum)) {
    specifiers.type = parse_tag_specifier(context, specifiers.attributes.has(skim::kTypedef));
  } else if (token->is(kw_decltype) && token[1].is(left_paren) && token[2].is(kw_auto) && token[3].is(right_paren)) {
    specifiers.type = context.builtin(TypeKind::DecltypeAuto);
    context.token += 4;
  } else if (token->is(kw_typeof)) {
    specifiers.type = parse_typeof(context);
  } else if (skim::starts_type_transform(token)) {
    specifiers.type = parse_type_transform(context);
  } else if (token->is_any_of(identifier, colon_colon, kw_typename, kw_decltype)) {
    parse_named_type(context, specifiers);
  } else if (const Type* invented = token->is(kw_auto) ? invented_type(context, token) : nullptr) {
    specifiers.type = invented;
    ++context.token;
  } else {
    return false;
  }
  return true;
}

void parse_keyword(Context& context, skim::Keywords keyword, Attributes& attributes) {
  ++context.token;
  if (keyword == skim::kExtern) context.accept(string);
  if (keyword == skim::kExplicit && context.at(left_paren)) {
    const Token* open = context.token;
    if (context.scope->is_dependent) {
      const Override angles(context.in_template_arguments, false);
      ++context.token;
      attributes.explicit_condition = parse_constant_term(context);
    } else if (!constant_condition(context, parse_parenthesized(context), "explicit specifier argument")) {
      keyword = 0;
    }
    context.token = open->closer() + 1;
  }
  attributes.keywords |= keyword;
}

}  // namespace

uint32_t Specifiers::alignment_for(const Type* declared) const {
  while (declared != type && declared->is_array()) declared = declared->element;
  return declared == type ? typedef_alignment : 0;
}

Qualifiers qualifier_of(TokenKind keyword) {
  if (keyword == kw_const) return kConst;
  if (keyword == kw_volatile) return kVolatile;
  return keyword == kw_restrict ? kRestrict : 0;
}

void parse_attributes(Context& context, Attributes& attributes) {
  while (skim::starts_attribute(context.token)) {
    const Token* keyword = context.token;
    const Token* open = keyword->is(left_bracket) ? keyword : ++context.token;
    if (keyword->is(kw_launch_bounds)) {
      attributes.launch_bounds = open;
    } else if (keyword->is_any_of(kw_alignas, kw_align)) {
      parse_alignment(context, attributes);
    } else if (open[1].is_opening_bracket()) {
      parse_attribute_list(context, open + 1, attributes);
    }
    context.token = open->closer() + 1;
  }
}

Specifiers parse_specifiers(Context& context, const Token* declarator) {
  const Nested nested(context);
  Specifiers specifiers;
  TypeWords words;
  Qualifiers qualifiers = 0;
  while (true) {
    parse_attributes(context, specifiers.attributes);
    const Token* token = context.token;
    if (token == declarator) break;
    if (const skim::Keywords keyword = skim::keyword_of(token->kind)) {
      parse_keyword(context, keyword, specifiers.attributes);
    } else if (skim::is_qualifier_keyword(token->kind)) {
      qualifiers |= qualifier_of(token->kind);
      ++context.token;
    } else if (!specifiers.type && words.empty() && parse_single_type(context, specifiers)) {
      continue;
    } else if (!skim::is_type_keyword(token->kind)) {
      break;
    } else if (specifiers.type) {
      throw Rejection(token->location, "cannot combine with previous type specifier '{}'; is a ';' missing?",
                      to_string(specifiers.type))
          .hard();
    } else {
      words.add(context.token++);
    }
  }
  if (!words.empty()) specifiers.type = words.type(context);
  if (specifiers.type && !specifiers.type->is_pointer() && !specifiers.type->is_dependent) qualifiers &= ~kRestrict;
  if (specifiers.type) specifiers.type = context.types.qualified(specifiers.type, qualifiers);
  return specifiers;
}

const Type* parse_decltype(Context& context) {
  context.expect(kw_decltype);
  context.expect(left_paren);
  const Override angles(context.in_template_arguments, false);
  const Type* type = parse_type_of_expression(context);
  context.expect(right_paren);
  return type;
}

const Type* declared_type_of(Context& context, const Expression& expression) {
  if (expression.declared_type && !expression.is_parenthesized) return expression.declared_type;
  if (expression.is_prvalue()) return expression.type;
  return expression.is_lvalue() ? context.types.lvalue_reference_to(expression.type)
                                : context.types.rvalue_reference_to(expression.type);
}

}  // namespace wavecc::sema
