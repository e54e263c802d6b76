// The expressions of a signature, read into terms. Names are looked up here, so a misspelt one is an error whatever
// the template's arguments ([temp.res.general]).
#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/precedence.h"
#include "sema/templates/substitution.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// x.name<...> takes template arguments if they are followed by a call's, as nothing else could be meant.
const Token* skip_member_arguments(const Token* token) {
  const Token* after = token->is(less) ? skim::skip_angles(token) : nullptr;
  return after && after->is(left_paren) ? after : token;
}

const Token* skip_member_name(const Token* token) {
  token = skim::skip_qualifier(token);
  while (token->is_any_of(kw_template, tilde)) ++token;
  if (!token->is(kw_operator)) return skim::is_barrier(token) ? token : skip_member_arguments(token + 1);
  token = token[1].is(left_paren) ? skim::skip_one(token + 1) : token + 1;
  while (!skim::is_barrier(token) && !token->is(left_paren)) token = skim::skip_one(token);
  return token;
}

const Token* skip_postfix_operators(const Token* token) {
  while (token->is_any_of(left_paren, left_bracket, plus_plus, minus_minus, dot, arrow))
    token = token->is_any_of(dot, arrow) ? skip_member_name(token + 1) : skim::skip_one(token);
  return token;
}

// From the token after `new` ([expr.new]).
const Token* skip_new(const Token* token) {
  while (token->is_opening_bracket() || token->is_any_of(identifier, colon_colon, star, kw_typename, kw_decltype) ||
         skim::is_type_keyword(token->kind) || skim::is_qualifier_keyword(token->kind)) {
    const Token* arguments_end = token->is(identifier) && token[1].is(less) ? skim::skip_angles(token + 1) : nullptr;
    token = arguments_end ? arguments_end : skim::skip_one(token);
  }
  return token;
}

class TermParser;
std::optional<Pattern> try_parse(Context& context, const Token* first, const Token* end,
                                 const Term* (TermParser::*rule)());

class TermParser {
 public:
  explicit TermParser(Context& context) : context_(context), scope_(scope_for_terms(context)) {}

  const Term* expression() {
    const Term* left = assignment();
    while (context_.at(comma)) {
      const Token* op = context_.token++;
      left = binary_term(op, comma, left, assignment());
    }
    return left;
  }

  const Term* conditional() {
    return context_.at(left_brace) ? initializer_clause() : conditional_tail(binary(kLogicalOr));
  }

  // [expr.prim.req], from the keyword through the closing brace.
  const Term* requirements() {
    const Token* keyword = context_.expect(kw_requires);
    const Override angles(context_.in_template_arguments, false);
    const Override inside(context_.scope, context_.scope);
    ArgumentList operands;
    if (context_.at(left_paren)) {
      const Declarator declarator = parse_lambda_declarator(context_);
      context_.scope = declarator.parameter_scope;
      for (const Type* type : declarator.type->parameters) operands.push_back(parameter_as_argument(type));
    }
    const auto parameter_count = static_cast<uint32_t>(operands.size());
    for (context_.expect(left_brace); !context_.accept(right_brace);) operands.push_back(of(requirement()));
    return make({.kind = TermKind::Requires, .index = parameter_count}, keyword, operands);
  }

 private:
  using Operands = std::initializer_list<TemplateArgument>;

  static TemplateArgument of(const Term* term) { return TemplateArgument::of_term(term); }
  static TemplateArgument of(const Type* type) { return TemplateArgument::of_type(type); }

  // It reaches from `first` to the cursor.
  const Term* make(Term term, const Token* first, TemplateArguments operands = {}) {
    term.operands = operands;
    term.first = first;
    term.token = term.token ? term.token : first;
    term.end = context_.token;
    term.scope = scope_;
    return keep_term(context_.arena, context_.types, term);
  }
  const Term* make(const Term& term, const Token* first, Operands operands) {
    return make(term, first, TemplateArguments(operands.begin(), operands.size()));
  }

  const Term* binary_term(const Token* where, TokenKind op, const Term* left, const Term* right) {
    return make({.kind = TermKind::Binary, .op = op, .token = where}, left->first, {of(left), of(right)});
  }

  const Term* unparsed(const Token* first, const Token* end) {
    context_.token = end;
    return make_unparsed(context_, first, end);
  }

  const Term* assignment() {
    const Nested nested(context_);
    const Term* left = binary(kLogicalOr);
    const Token* op = context_.token;
    if (!op->is(equal) && without_assignment(op->kind) == end_of_file) return conditional_tail(left);
    ++context_.token;
    return binary_term(op, op->kind, left, initializer_clause());
  }

  const Term* initializer_clause() {
    if (!context_.at(left_brace)) return assignment();
    const Token* open = context_.token;
    ArgumentList items;
    list(items);
    return make({.kind = TermKind::List}, open, items);
  }

  const Term* conditional_tail(const Term* condition) {
    const Token* question_mark = context_.token;
    if (!context_.accept(question)) return condition;
    const Term* if_true = condition;  // GNU's a ?: b, where nothing has effects
    if (!context_.at(colon)) {
      const Override angles(context_.in_template_arguments, false);
      if_true = expression();
    }
    context_.expect(colon);
    const Term* if_false = assignment();
    return make({.kind = TermKind::Conditional, .token = question_mark}, condition->first,
                {of(condition), of(if_true), of(if_false)});
  }

  const Term* binary(int lowest) {
    const Term* left = cast_expression();
    while (!(context_.in_template_arguments && context_.at(greater))) {
      const Token* where = context_.token;
      const TokenKind op = operator_at(where);
      const int precedence = precedence_of(op);
      if (precedence < lowest) break;
      context_.token += op == greater_greater ? 2 : 1;
      left = binary_term(where, op, left, binary(precedence + 1));
    }
    return left;
  }

  // From `(` through `)`.
  const Type* parenthesized_type() {
    const Override angles(context_.in_template_arguments, false);
    context_.expect(left_paren);
    const Type* type = parse_type_id(context_);
    context_.expect(right_paren);
    return type;
  }

  const Term* cast_expression() {
    const Nested nested(context_);
    if (!at_parenthesized_type(context_)) return unary();
    const Token* open = context_.token;
    const Type* type = parenthesized_type();
    if (type->is_function()) {  // (T()) makes a T
      context_.token = open;
      return unary();
    }
    if (context_.at(left_brace)) return postfix(construction(open, type));
    const Term* operand = cast_expression();
    return make({.kind = TermKind::Cast, .op = left_paren}, open, {of(type), of(operand)});
  }

  const Term* unary() {
    const Token* first = context_.token;
    const Token* keyword = first->is(colon_colon) ? first + 1 : first;
    if (keyword->is(kw_new)) return allocation(first, keyword);
    if (keyword->is(kw_delete)) {
      const bool is_array = keyword[1].is(left_bracket);
      context_.token = is_array ? skim::skip_one(keyword + 1) : keyword + 1;
      const Term* operand = cast_expression();
      return make(
          {.kind = TermKind::Delete, .op = is_array ? left_bracket : end_of_file, .is_global = first != keyword}, first,
          {of(operand)});
    }
    if (first->is_any_of(kw_sizeof, kw_alignof, kw_noexcept)) return query();
    if (!is_prefix_operator(first->kind)) return postfix(primary());
    ++context_.token;
    const Term* operand = cast_expression();
    return make({.kind = TermKind::Prefix, .op = first->kind}, first, {of(operand)});
  }

  // [expr.new]
  const Term* allocation(const Token* first, const Token* keyword) {
    context_.token = keyword + 1;
    ArgumentList operands{TemplateArgument()};
    if (context_.at(left_paren) && !at_parenthesized_type(context_)) list(operands);
    const bool expands_placement = std::ranges::any_of(operands, &TemplateArgument::is_expansion);
    const Type* type = context_.at(left_paren) ? parenthesized_type() : allocated_type();
    if (!type || expands_placement) return unparsed(first, skip_new(keyword + 1));
    operands[0] = of(type);
    Term term{
        .kind = TermKind::New, .is_global = first != keyword, .index = static_cast<uint32_t>(operands.size() - 1)};
    if (context_.at(left_paren) || context_.at(left_brace)) {
      term.op = context_.token->kind;
      list(operands);
    }
    return make(term, first, operands);
  }

  // Null where no type could stand for it: a class template's name, or an array, whose first bound need be no constant.
  const Type* allocated_type() {
    const Specifiers specifiers = parse_specifiers(context_);
    if (!specifiers.type) throw Rejection(context_.here(), "expected a type");
    const Type* type = parse_declarator(context_, specifiers, DeclaratorKind::Conversion).type;
    return specifiers.deduced_template || context_.at(left_bracket) ? nullptr : type;
  }

  const Term* requirement() {
    const Token* first = context_.token;
    std::vector<TemplateArgument> obligations;
    const Override own(context_.obligations, &obligations);
    Term term{.kind = TermKind::Requirement, .op = first->kind};
    ArgumentList operands;
    if (context_.at(kw_typename) && at_type_id(context_)) {
      operands.push_back(of(parse_type_id(context_)));
    } else if (context_.accept(left_brace)) {
      operands.push_back(of(expression()));
      context_.expect(right_brace);
      term.is_noexcept = context_.accept(kw_noexcept);
      if (context_.accept(arrow)) operands.push_back(of(named()));
    } else {
      if (!context_.accept(kw_requires)) term.op = semicolon;
      operands.push_back(of(expression()));
    }
    context_.expect(semicolon);
    term.arguments = obligations;
    return make(term, first, operands);
  }

  const Term* query() {
    const Nested nested(context_);
    const Token* keyword = context_.token++;
    if (keyword->is(kw_sizeof) && context_.accept(ellipsis)) return pack_size(keyword);
    const bool takes_type =
        !keyword->is(kw_noexcept) && at_parenthesized_type(context_) && !context_.token->closer()[1].is(left_brace);
    const TemplateArgument operand = takes_type ? of(parenthesized_type()) : of(unary());
    return make({.kind = TermKind::Query, .op = keyword->kind}, keyword, {operand});
  }

  const Term* pack_size(const Token* keyword) {
    const Declaration& pack = parse_pack_name(context_);
    ArgumentList elements;
    if (const auto* alias = pack.as<Alias>()) {
      elements.append(alias->value.elements);
    } else {
      expand_parsed(context_, parameter_term(context_, pack, keyword), elements);
    }
    return make({.kind = TermKind::PackSize}, keyword, elements);
  }

  // From the opening bracket through its closer.
  void list(ArgumentList& items) {
    const Override angles(context_.in_template_arguments, false);
    const Token* close = (context_.token++)->closer();
    while (context_.token != close) {
      const TemplateArgument item = of(initializer_clause());
      context_.accept(ellipsis) ? expand_parsed(context_, item, items) : items.push_back(item);
      if (!context_.accept(comma)) break;
    }
    context_.expect(close->kind);
  }

  const Term* postfix(const Term* operand) {
    while (true) {
      const Token* op = context_.token;
      if (op->is(left_paren)) {
        ArgumentList operands{of(operand)};
        list(operands);
        operand = make({.kind = TermKind::Call, .token = operand->token}, operand->first, operands);
      } else if (op->is(left_bracket) && !op[1].is(left_bracket)) {
        const Override angles(context_.in_template_arguments, false);
        ++context_.token;
        const Term* index = context_.at(left_brace) ? initializer_clause() : expression();
        context_.expect(right_bracket);
        operand = binary_term(op, left_bracket, operand, index);
      } else if (context_.accept(dot) || context_.accept(arrow)) {
        operand = member(operand, op->kind);
      } else if (context_.accept(plus_plus) || context_.accept(minus_minus)) {
        operand = make({.kind = TermKind::Postfix, .op = op->kind, .token = op}, operand->first, {of(operand)});
      } else {
        return operand;
      }
    }
  }

  const Term* member(const Term* object, TokenKind op) {
    const Token* const after_op = context_.token;
    if (const Term* call = destruction(object, op)) return call;
    const bool has_keyword = context_.accept(kw_template);
    Term term{.kind = TermKind::Member, .op = op, .token = context_.token};
    if (context_.accept(kw_operator)) {
      term.name = context_.names.read_operator(context_.token);
    } else if (context_.at(identifier) && skim::skip_qualifier(context_.token) == context_.token) {
      term.name = (context_.token++)->identifier;
    }
    // What a destructor's, conversion's or qualified name means depends on the object's class ([basic.lookup.qual]).
    if (!term.name || term.name == context_.names.conversion)
      return unparsed(object->first, skip_postfix_operators(skip_member_name(after_op)));
    term.has_arguments = context_.at(less) && (has_keyword || skip_member_arguments(context_.token) != context_.token);
    const std::vector<TemplateArgument> arguments =
        term.has_arguments ? values_of(parse_template_arguments(context_)) : std::vector<TemplateArgument>();
    term.arguments = arguments;
    return make(term, object->first, {of(object)});
  }

  // Null, unless it is `~T()` for a template parameter T, which no member of the object's class can hide.
  const Term* destruction(const Term* object, TokenKind op) {
    const Token* tilde_token = context_.token;
    if (!context_.at(tilde) || !tilde_token[1].is(identifier) || !tilde_token[2].is(left_paren) ||
        !tilde_token[3].is(right_paren))
      return nullptr;
    const Alias* alias = lookup_local(context_, context_.scope, query_for(tilde_token + 1)).as<Alias>();
    const TemplateArgument type =
        alias && alias->is_template_parameter ? value_of(context_, *alias, context_.here()) : TemplateArgument();
    if (type.kind != ArgumentKind::Type) return nullptr;
    context_.token = tilde_token[2].closer() + 1;
    return make({.kind = TermKind::Destruction, .op = op, .token = tilde_token}, object->first, {type, of(object)});
  }

  static std::vector<TemplateArgument> values_of(WrittenArguments written) {
    std::vector<TemplateArgument> values;
    for (const WrittenArgument& each : written) values.push_back(each.value);
    return values;
  }

  // At the bracket of T(...) or T{...}.
  const Term* construction(const Token* first, const Type* type) {
    if (!context_.at(left_paren) && !context_.at(left_brace))
      throw Rejection(context_.here(), "expected '(' for function-style cast or type construction");
    if (contains_auto(type)) return unparsed(first, skip_postfix_operators(skim::skip_one(context_.token)));
    const TokenKind bracket = context_.token->kind;
    ArgumentList operands{of(type)};
    list(operands);
    return make({.kind = TermKind::Construction, .op = bracket}, first, operands);
  }

  const Term* named_cast() {
    const Token* keyword = context_.token++;
    context_.expect(less);
    const Type* type = parse_type_id(context_);
    context_.expect(greater);
    const Override angles(context_.in_template_arguments, false);
    context_.expect(left_paren);
    const Term* operand = expression();
    context_.expect(right_paren);
    return make({.kind = TermKind::Cast, .op = keyword->kind}, keyword, {of(type), of(operand)});
  }

  const Term* parenthesized() {
    const Token* open = context_.token;
    if (open[1].is(left_brace)) return unparsed(open, skip_postfix_operators(open->closer() + 1));
    const Override angles(context_.in_template_arguments, false);
    if (const Token* dots = fold_ellipsis(context_)) return fold(dots);
    ++context_.token;
    const Term* inner = expression();
    context_.expect(right_paren);
    return make({.kind = TermKind::Parenthesized}, open, {of(inner)});
  }

  // [expr.prim.fold]
  const Term* fold(const Token* dots) {
    const Token* open = context_.token;
    const FoldSyntax syntax = read_fold(open, dots);
    Term term{.kind = TermKind::LeftFold, .op = operator_at(syntax.op), .token = syntax.op};
    ArgumentList operands;
    for (const Token* side : {syntax.left, syntax.right}) {
      if (!side) continue;
      context_.token = side;
      const TemplateArgument operand = of(cast_expression());
      if (operand.has_unexpanded_pack() && side == syntax.left) term.kind = TermKind::RightFold;
      operand.has_unexpanded_pack() ? expand_parsed(context_, operand, operands) : operands.push_back(operand);
    }
    context_.token = open->closer() + 1;
    return make(term, open, operands);
  }

  const Term* trait() {
    const Token* name = context_.token;
    const Override angles(context_.in_template_arguments, false);
    context_.token += 2;
    ArgumentList types;
    do {
      const TemplateArgument type = of(parse_type_id(context_));
      context_.accept(ellipsis) ? expand_parsed(context_, type, types) : types.push_back(type);
    } while (context_.accept(comma));
    context_.expect(right_paren);
    return make({.kind = TermKind::Trait, .name = name->identifier}, name, types);
  }

  const Term* named() {
    const Token* first = context_.token;
    if (first->is(identifier) && first[1].is(left_paren)) {
      if (is_type_trait(first->text())) return trait();
      if (is_builtin(first->text())) return unparsed(first, skip_postfix_operators(first + 1));
      if (skim::starts_type_transform(first)) return construction(first, parse_specifiers(context_).type);
    }
    const Name name = parse_name(context_);
    if (name.type) return construction(first, name.type);
    if (name.special_type) return unparsed(first, skip_postfix_operators(context_.token));
    if (name.dependent) {
      const Type& member = *name.dependent;
      return make({.kind = TermKind::ScopedName,
                   .has_arguments = member.has_arguments,
                   .arguments = member.arguments,
                   .name = member.name,
                   .token = name.last},
                  first, {of(member.element)});
    }
    return name.declarations.empty() ? undeclared(name) : declared(name);
  }

  // Only the arguments of a call can still make it mean something ([temp.dep.candidate]).
  const Term* undeclared(const Name& name) {
    constexpr int kFindsTemplatesByArguments = 20;  // [temp.names]
    const bool may_be_found = !name.qualifier && context_.at(left_paren) &&
                              (!name.arguments || context_.preprocessor.standard() >= kFindsTemplatesByArguments);
    if (!may_be_found) throw not_found(context_, name, "use of undeclared identifier");
    return declared(name);
  }

  const Term* declared(const Name& name) {
    const Declaration* single = name.single();
    const bool is_template =
        name.value.kind == ArgumentKind::Template || name.value.kind == ArgumentKind::TemplateParameter;
    const bool deduces_class = is_template && !name.arguments && (context_.at(left_paren) || context_.at(left_brace));
    if (deduces_class) return construction(name.first, context_.builtin(TypeKind::Auto));
    if (name.value.term) return name.value.term;
    if (name.value.kind != ArgumentKind::None && !is_template)
      return make({.kind = TermKind::Value}, name.first, {name.value});
    const auto* variable = single ? single->as<Variable>() : nullptr;
    const auto* binding = single ? single->as<Binding>() : nullptr;
    if ((variable && variable->storage == Storage::Parameter) || (binding && !binding->variable)) {
      const TemplateArgument parameter = parameter_term(context_, *single, name.last);
      return parameter.term ? parameter.term : make({.kind = TermKind::Value}, name.first, {parameter});
    }
    const std::vector<TemplateArgument> arguments = values_of(name.arguments.value_or(WrittenArguments()));
    return make({.kind = TermKind::Name,
                 .has_arguments = name.arguments.has_value(),
                 .arguments = arguments,
                 .name = name.identifier,
                 .qualifier = name.qualifier,
                 .declarations = name.declarations,
                 .token = name.last},
                name.first);
  }

  const Term* up_to_body() {
    const Token* first = context_.token;
    const Token* body = first;
    while (!skim::is_barrier(body) && !body->is(left_brace)) body = skim::skip_one(body);
    if (!body->is(left_brace)) throw Rejection(body->location, "expected '{{'").hard();
    if (!first->is(kw_requires)) return unparsed(first, body->closer() + 1);
    Term* term = context_.arena.make<Term>(*unparsed(first, body->closer() + 1));
    const std::optional<Pattern> form = try_parse(context_, first, term->end, &TermParser::requirements);
    if (form && form->value.has_unexpanded_pack() == term->has_unexpanded_pack) term->form = form->value.term;
    return term;
  }

  const Term* primary() {
    const Token* first = context_.token;
    if (first->is_any_of(identifier, colon_colon, kw_operator, kw_decltype)) return named();
    if (first->is(left_paren)) return parenthesized();
    if (first->is_any_of(left_bracket, kw_requires)) return up_to_body();
    if (first->is_any_of(kw_static_cast, kw_const_cast, kw_reinterpret_cast, kw_dynamic_cast)) return named_cast();
    if (first->is_any_of(kw_typename, kw_typeof) || skim::is_type_keyword(first->kind))
      return construction(first, parse_specifiers(context_).type);
    if (context_.accept(kw_this)) return make({.kind = TermKind::This}, first);
    const Expression* literal = parse_primary(context_);
    return make({.kind = TermKind::Literal, .literal = literal}, first);
  }

  Context& context_;
  Scope* const scope_;
};

// The error is not lost: it comes again if the tokens are ever instantiated.
std::optional<Pattern> try_parse(Context& context, const Token* first, const Token* end,
                                 const Term* (TermParser::*rule)()) {
  const size_t failed_before = context.failed_functions.size();
  try {
    const Pattern pattern = parse_pattern_at(context, first, context.scope, [&] {
      TermParser parser(context);
      return TemplateArgument::of_term((parser.*rule)());
    });
    if (pattern.value.term->end == end) return pattern;
  } catch (const Rejection&) {
    context.failed_functions.resize(failed_before);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Pattern> try_parse_term(Context& context, const Token* first, const Token* end) {
  return try_parse(context, first, end, &TermParser::conditional);
}

const Term* parse_term(Context& context) { return TermParser(context).expression(); }

const Term* parse_constant_term(Context& context) { return TermParser(context).conditional(); }

TemplateArgument as_argument(const Term* term) {
  return term->kind == TermKind::Value ? term->operands[0] : TemplateArgument::of_term(term);
}

}  // namespace wavecc::sema
