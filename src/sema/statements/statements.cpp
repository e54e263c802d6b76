// The grammar of statements. An error costs one statement: it is reported, and parsing goes on with the next.
#include "sema/statements/statements.h"

#include <algorithm>

#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/expressions/standard_library.h"
#include "sema/host_survey.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

class StatementParser {
 public:
  explicit StatementParser(Context& context) : context_(context), body_(*context.body) {}

  // Up to `end`.
  void parse_sequence(const Token* end, Statements& out) {
    while (context_.token < end) {
      const Token* first = context_.token;
      try {
        parse_statement(out);
      } catch (const Rejection& rejection) {
        add_body_error(context_, rejection);
        poison_declaration(context_, first);
        context_.token = std::max(skim::skip_statement(first), first + 1);
      }
    }
  }

 private:
  Statement* make(StatementKind kind, const Token* where, const Expression* expression = nullptr) {
    return make_statement(context_, kind, where->location, expression);
  }

  void parse_statement(Statements& out) {
    if (const Token* end = end_of_omitted(context_)) return void(context_.token = end);
    while (parse_label(out)) {
      if (context_.at(right_brace)) return;
    }
    const uint32_t unroll = parse_unroll_pragma();
    // The attributes of a declaration are its own; those of other statements mean nothing to us.
    const Token* token = skim::skip_attributes(context_.token);
    if (token->is_any_of(semicolon, left_brace, kw_if, kw_for, kw_while, kw_do, kw_switch, kw_return, kw_break,
                         kw_continue))
      context_.token = token;
    switch (context_.token->kind) {
      case semicolon:
        ++context_.token;
        return;
      case left_brace:
        return out.push_back(parse_compound(context_));
      case kw_if:
        return out.push_back(parse_if());
      case kw_switch:
        return out.push_back(parse_switch());
      case kw_while:
        return out.push_back(parse_while(unroll));
      case kw_do:
        return out.push_back(parse_do(unroll));
      case kw_for:
        return out.push_back(parse_for(unroll));
      case kw_break:
      case kw_continue:
      case kw_goto:
      case kw_return:
        return out.push_back(parse_jump());
      case kw_asm:
        return out.push_back(parse_asm(context_));
      case kw_try:
        return out.push_back(parse_try());
      default:
        if (unroll != Statement::kUnrollUnspecified && context_.at(right_brace)) return;
        return parse_simple(out);
    }
  }

  // Nothing is ever thrown on the device, so the standard library's handlers never run.
  const Statement* parse_try() {
    if (!is_in_standard_library(context_)) reject_unsupported(context_.here(), "exceptions are");
    const Token* end = skim::skip_statement(context_.token++);
    const Statement* block = parse_compound(context_);
    context_.token = end;
    return block;
  }

  // A declaration or an expression, through its `;`.
  void parse_simple(Statements& out) {
    if (context_.accept(semicolon)) return;
    if (context_.token->is_any_of(kw_using, kw_namespace, kw_static_assert) || at_declaration(context_)) {
      return parse_local_declaration(context_, out);
    }
    const Token* first = context_.token = skim::skip_attributes(context_.token);
    if (context_.host_survey && context_.host_survey->can_skip(context_.user, first)) {
      context_.token = std::max(skim::skip_statement(first), first + 1);
      return;
    }
    out.push_back(make(StatementKind::Expression, first, discard(context_, parse_expression(context_))));
    context_.expect_semicolon("expression");
  }

  uint32_t parse_unroll_pragma() {
    uint32_t unroll = Statement::kUnrollUnspecified;
    while (context_.accept(pragma_unroll)) {
      unroll = Statement::kUnrollFully;
      const Token* end = context_.token;
      while (!end->is_any_of(pragma_end, end_of_file)) ++end;
      // nvcc ignores, with a warning, a count that is not a positive constant.
      if (context_.token != end) {
        int64_t count = 0;
        substitution_failure([&] { count = parse_constant_integer(context_, "unroll count"); });
        if (count <= 0)
          context_.diagnostics.warning(end[-1].location, "the unroll count is not a positive constant and is ignored");
        unroll = std::clamp<int64_t>(count, Statement::kUnrollUnspecified, Statement::kUnrollFully);
      }
      context_.token = end;
      context_.expect(pragma_end);
    }
    return unroll;
  }

  LabelState& label_named(const Token* name) {
    LabelState& label = body_.labels[name->text()];
    if (!label.statement) label = {make(StatementKind::Label, name), name->location};
    return label;
  }

  bool parse_label(Statements& out) {
    const Token* token = skim::skip_attributes(context_.token);
    if (token->is_any_of(kw_case, kw_default)) context_.token = token;
    if (token->is(identifier) && token[1].is(colon)) {
      LabelState& label = label_named(token);
      if (std::exchange(label.is_defined, true))
        throw Rejection(token->location, "redefinition of label '{}'", token->text());
      label.statement->location = token->location;
      out.push_back(label.statement);
      context_.token = token + 2;
      return true;
    }
    if (!context_.accept(kw_case) && !context_.accept(kw_default)) return false;
    SwitchState* state = body_.innermost_switch;
    if (!state) throw Rejection(token->location, "'{}' statement not in switch statement", token->text());
    Statement* label = make(token->is(kw_case) ? StatementKind::Case : StatementKind::Default, token);
    if (token->is(kw_case)) {
      parse_case_values(*state, *label);
    } else if (std::exchange(state->default_label, label)) {
      throw Rejection(token->location, "multiple default labels in one switch");
    }
    context_.expect(colon);
    state->labels.push_back(label);
    out.push_back(label);
    return true;
  }

  void parse_case_values(SwitchState& state, Statement& label) {
    label.low = label.high = extend_to(state.type, parse_constant_integer(context_, "case value"));
    if (context_.accept(ellipsis)) label.high = extend_to(state.type, parse_constant_integer(context_, "case value"));
    // Flipping the sign bit makes signed values sort as unsigned ones.
    const uint64_t flip = state.type->is_signed() ? uint64_t{1} << 63 : 0;
    if ((label.low ^ flip) > (label.high ^ flip)) throw Rejection(label.location, "empty case range specified");
    const auto after = state.values.lower_bound(label.low ^ flip);
    if (after != state.values.end() && (after->second->low ^ flip) <= (label.high ^ flip)) {
      throw Rejection(label.location, "duplicate case value")
          .note(after->second->location, "previous case defined here");
    }
    state.values.emplace(label.high ^ flip, &label);
  }

  const Statement* parse_jump() {
    const Token* keyword = context_.token++;
    const Statement* jump = nullptr;
    if (keyword->is(kw_return)) {
      const Expression* value = context_.at(semicolon)    ? nullptr
                                : context_.at(left_brace) ? parse_braced_list(context_)
                                                          : parse_expression(context_);
      jump = check_return(context_, value, keyword->location);
    } else if (keyword->is(kw_goto)) {
      if (context_.at(star)) reject_unsupported(context_.here(), "a computed goto is");
      Statement* to_label = make(StatementKind::Goto, keyword);
      to_label->target = label_named(context_.expect(identifier)).statement;
      jump = to_label;
    } else if (keyword->is(kw_break) ? body_.may_break : body_.may_continue) {
      jump = make(keyword->is(kw_break) ? StatementKind::Break : StatementKind::Continue, keyword);
    } else {
      throw Rejection(keyword->location, "'{}' statement not in loop{} statement", keyword->text(),
                      keyword->is(kw_break) ? " or switch" : "");
    }
    context_.expect_semicolon(formatted("{} statement", keyword->text()));
    return jump;
  }

  // The body of a control statement, in a scope of its own.
  const Statement* parse_substatement() {
    if (context_.at(left_brace)) return parse_compound(context_);
    const Nested nested(context_);
    const BlockScope scope(context_);
    const SourceLocation where = context_.here();
    Statements statements;
    parse_statement(statements);
    return make_compound(context_, statements, where);
  }

  const Statement* parse_loop_body() {
    const Override may_break(body_.may_break, true);
    const Override may_continue(body_.may_continue, true);
    return parse_substatement();
  }

  static const Token* find_outermost(const Token* token, TokenKind kind) {
    while (!token->is(kind) && !skim::is_barrier(token)) token = skim::skip_one(token);
    return token->is(kind) ? token : nullptr;
  }

  const Expression* parse_condition(Statements& out) {
    if (!at_declaration(context_)) return parse_expression(context_);
    Variable* variable = parse_condition_declaration(context_, out);
    return refer_to_variable(context_, *variable, variable->location);
  }

  // `(init; condition)`
  const Expression* parse_head(Statements& out) {
    context_.expect(left_paren);
    if (find_outermost(context_.token, semicolon)) parse_simple(out);
    const Expression* condition = parse_condition(out);
    context_.expect(right_paren);
    return condition;
  }

  const Statement* after(Statements& before, const Statement* last) {
    if (before.empty()) return last;
    before.push_back(last);
    return make_compound(context_, before, last->location);
  }

  const Statement* parse_if() {
    const Token* keyword = context_.token++;
    const bool is_constexpr = context_.accept(kw_constexpr);
    // A scope for each link of a long else-if chain would make every lookup in it slower.
    const Token* head = context_.token;
    std::optional<BlockScope> scope;
    if (head->is(left_paren) && (find_outermost(head + 1, semicolon) || find_outermost(head + 1, equal) ||
                                 find_outermost(head + 1, left_brace)))
      scope.emplace(context_);
    Statements before;
    const Expression* condition = to_condition(context_, parse_head(before));
    if (is_constexpr) {
      const bool holds = constant_condition(context_, condition, "constexpr if condition");
      for (const bool is_taken : {holds, !holds}) {
        if (is_taken) {
          before.push_back(parse_substatement());
        } else {
          context_.token = skim::skip_statement(context_.token);
        }
        if (is_taken != holds || !context_.accept(kw_else)) break;
      }
      return make_compound(context_, before, keyword->location);
    }
    Statement* choice = make(StatementKind::If, keyword, condition);
    choice->body = is_plainly_false(head) ? parse_dead_arm() : parse_substatement();
    if (context_.accept(kw_else)) choice->otherwise = context_.at(kw_if) ? parse_chained_if() : parse_substatement();
    return after(before, choice);
  }

  static bool is_plainly_false(const Token* head) {
    return head->closer() == head + 2 && (head[1].is(kw_false) || head[1].text() == "0");
  }

  // nvcc lets a __host__ __device__ function name the host's functions in code that it drops, and libraries rely on
  // that with `if (MACRO)`. An arm that may have a label is kept, since a jump could enter it.
  const Statement* parse_dead_arm() {
    if (!context_.user || context_.user->space != ExecutionSpace::HostDevice) return parse_substatement();
    std::vector<Rejection>& host_uses = context_.user->source->host_uses;
    const size_t earlier_uses = host_uses.size();
    const Token* first = context_.token;
    const Statement* arm = parse_substatement();
    if (host_uses.size() == earlier_uses ||
        std::any_of(first, context_.token, [](const Token& token) { return token.is(colon); }))
      return arm;
    while (host_uses.size() > earlier_uses) host_uses.pop_back();
    return make_compound(context_, {}, first->location);
  }

  const Statement* parse_chained_if() {
    context_.limits.check_stack(context_.here());
    const Override depth(body_.chained_ifs, body_.chained_ifs + 1);
    if (body_.chained_ifs > kMaxTreeDepth)
      throw Rejection(context_.here(), "more than {} 'else if' in one chain", kMaxTreeDepth);
    return parse_if();
  }

  const Statement* parse_switch() {
    const Token* keyword = context_.token++;
    const BlockScope scope(context_);
    Statements before;
    const Expression* written = parse_head(before);
    const Expression* value = to_integer(context_, written, "switch condition");
    const Type* type = value->type->is_enumeration() ? value->type->enumeration->promoted
                                                     : promoted_type(context_, value->type, bit_field_of(*written));
    if (type->integer_bits() > 64) reject_unsupported(value->location, "a switch on a 128-bit integer is");
    SwitchState state;
    state.type = type;
    const Override innermost(body_.innermost_switch, &state);
    const Override may_break(body_.may_break, true);
    Statement* choice = make(StatementKind::Switch, keyword, convert_arithmetic(context_, value, type));
    choice->body = parse_substatement();
    choice->statements = context_.arena.copy(state.labels);
    return after(before, choice);
  }

  // A variable declared in the condition is made anew on each trip, so that loop tests it inside its body.
  void finish_loop(Statement& loop, Statements& declaration) {
    loop.body = parse_loop_body();
    if (declaration.empty()) return;
    Statement* leave =
        make_statement(context_, StatementKind::If, loop.location,
                       built_in_unary(context_, exclaim, std::exchange(loop.expression, nullptr), loop.location));
    leave->body = make_statement(context_, StatementKind::Break, loop.location);
    declaration.push_back(leave);
    loop.body = after(declaration, loop.body);
  }

  const Statement* parse_while(uint32_t unroll) {
    Statement* loop = make(StatementKind::Loop, context_.token++);
    loop->unroll = unroll;
    const BlockScope scope(context_);
    Statements declaration;
    context_.expect(left_paren);
    loop->expression = to_condition(context_, parse_condition(declaration));
    context_.expect(right_paren);
    finish_loop(*loop, declaration);
    return loop;
  }

  const Statement* parse_do(uint32_t unroll) {
    Statement* loop = make(StatementKind::DoLoop, context_.token++);
    loop->unroll = unroll;
    loop->body = parse_loop_body();
    context_.expect(kw_while);
    loop->expression = to_condition(context_, parse_parenthesized(context_));
    context_.expect_semicolon("do/while statement");
    return loop;
  }

  const Statement* parse_for(uint32_t unroll) {
    Statement* loop = make(StatementKind::Loop, context_.token++);
    loop->unroll = unroll;
    const BlockScope scope(context_);
    Statements before;
    context_.expect(left_paren);
    if (find_outermost(context_.token, semicolon)) parse_simple(before);
    if (!find_outermost(context_.token, semicolon)) {
      parse_range_loop(*loop, before);
      return after(before, loop);
    }
    Statements declaration;
    if (!context_.at(semicolon)) loop->expression = to_condition(context_, parse_condition(declaration));
    context_.expect(semicolon);
    if (!context_.at(right_paren)) {
      if (!declaration.empty())
        reject_unsupported(loop->location, "a 'for' with both a declaration as its condition and a step is");
      loop->step = discard(context_, parse_expression(context_));
    }
    context_.expect(right_paren);
    finish_loop(*loop, declaration);
    return after(before, loop);
  }

  const Expression* hide(const Type* type, const Expression* value, Statements& out) {
    return make_variable_reference(context_, *declare_hidden_variable(context_, type, value, out), value->location);
  }

  const Expression* end_of_range(const Expression* range, bool is_end) {
    const SourceLocation where = range->location;
    if (range->type->is_array() && range->type->count != Type::kUnknownBound) {
      const Expression* count = make_integer(context_, context_.types.difference_type(), range->type->count, where);
      return is_end ? built_in_binary(context_, plus, range, count, where) : range;
    }
    if (range->type->is_enumeration())
      return call_member_or_free(context_, range, is_end ? "end" : "begin", /*as_member=*/false);
    if (!range->type->is_class())
      throw Rejection(where, "invalid range expression of type '{}'", to_string(range->type));
    auto has_member = [&](std::string_view name) {
      return !lookup_member(context_, *range->type->record, {context_.names.intern(name), nullptr, where}).empty();
    };
    return call_member_or_free(context_, range, is_end ? "end" : "begin", has_member("begin") && has_member("end"));
  }

  void parse_range_loop(Statement& loop, Statements& before) {
    const Token* declaration = context_.token;
    const Token* separator = find_outermost(declaration, colon);
    if (!separator) throw Rejection(declaration->location, "expected ';' in 'for' statement specifier");
    context_.token = separator + 1;
    const Type* deduced = context_.builtin(TypeKind::Auto);
    const Expression* range =
        hide(context_.types.rvalue_reference_to(deduced),
             context_.at(left_brace) ? parse_braced_list(context_) : parse_expression(context_), before);
    const Token* close = context_.expect(right_paren);
    const Expression* position = hide(deduced, end_of_range(range, /*is_end=*/false), before);
    const Expression* end = hide(deduced, end_of_range(range, /*is_end=*/true), before);
    loop.expression = to_condition(context_, check_binary(context_, exclaim_equal, position, end, separator));
    loop.step = discard(context_, check_unary(context_, plus_plus, position, separator));

    const BlockScope scope(context_);
    Statements inside;
    context_.token = declaration;
    parse_range_declaration(context_, check_unary(context_, star, position, separator), inside);
    context_.expect(colon);
    context_.token = close + 1;
    loop.body = after(inside, parse_loop_body());
  }

  Context& context_;
  BodyState& body_;
};

}  // namespace

Statement* make_statement(Context& context, StatementKind kind, SourceLocation location, const Expression* expression) {
  Statement* statement = context.arena.make<Statement>();
  statement->kind = kind;
  statement->location = location;
  statement->expression = expression;
  return statement;
}

const Statement* make_compound(Context& context, const Statements& statements, SourceLocation location) {
  Statement* compound = make_statement(context, StatementKind::Compound, location);
  compound->statements = context.arena.copy(statements);
  return compound;
}

const Statement* parse_compound(Context& context) {
  const Nested nested(context);
  const BlockScope scope(context);
  const Token* open = context.expect(left_brace);
  Statements statements;
  StatementParser(context).parse_sequence(open->closer(), statements);
  context.token = open->closer() + 1;
  return make_compound(context, statements, open->location);
}

const Expression* parse_statement_expression(Context& context) {
  if (!context.body) throw Rejection(context.here(), "statement expression not allowed outside a function");
  const BlockScope scope(context);
  const Token* open = context.expect(left_brace);
  const Token* last = context.token;
  for (const Token* next = last; next < open->closer(); next = std::max(skim::skip_statement(next), next + 1))
    last = next;
  Statements statements;
  StatementParser(context).parse_sequence(last, statements);
  const bool is_other =
      last->is_any_of(right_brace, semicolon, left_brace, kw_if, kw_for, kw_while, kw_do, kw_switch, kw_return,
                      kw_break, kw_continue, kw_goto, kw_asm, kw_using, kw_static_assert, pragma_unroll) ||
      last[1].is(colon);
  const Expression* value = nullptr;
  if (context.token == last && !is_other && !at_declaration(context)) {
    value = decay(context, parse_expression(context));
    if (value->type->is_class()) value = copy_initialize(context, value->type, value);
    context.expect_semicolon("expression");
  }
  StatementParser(context).parse_sequence(open->closer(), statements);
  context.token = open->closer() + 1;
  Expression* result =
      make_expression(context, ExpressionKind::Statement, value ? value->type : context.builtin(TypeKind::Void),
                      ValueCategory::Prvalue, open->location, {&value, value ? 1u : 0u});
  result->statement = make_compound(context, statements, open->location);
  return result;
}

}  // namespace wavecc::sema
