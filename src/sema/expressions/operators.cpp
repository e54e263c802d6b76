// Chooses between overloaded operators and the built-in ones.
#include <algorithm>
#include <vector>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/expressions/precedence.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

using Types = SmallVector<const Type*, 8>;

bool may_overload(const Expression* operand) { return operand->type->is_class() || operand->type->is_enumeration(); }

// One use of an operator on operands of which some is a class or an enumeration.
class OperatorCall {
 public:
  OperatorCall(Context& context, TokenKind op, Expressions operands, const Token* where)
      : context_(context), op_(op), operands_(operands), where_(where), candidates_(context, where->location) {}

  // The call, or null if no function is chosen. Unless has_failed, the built-in operator then applies to operand().
  const Expression* resolve(bool is_postfix = false) {
    add_declared(op_, operands_, Rewriting::None);
    if (context_.preprocessor.standard() >= 20) add_rewritten();
    const bool has_class =
        std::any_of(operands_.begin(), operands_.end(), [](auto* each) { return each->type->is_class(); });
    if (!candidates_.any_viable() && (!has_class || op_ == comma || (op_ == amp && operands_.size() == 1)))
      return nullptr;
    if (!candidates_.any_without_user_conversion() || !has_class) add_built_in(is_postfix);
    const Candidate* best = candidates_.best();
    if (!best) {
      // g++ keeps to the C++17 meaning of a comparison that a reversed candidate has made ambiguous.
      candidates_.drop_reversed();
      best = candidates_.best();
    }
    has_failed_ = best == nullptr;
    if (has_failed_) return nullptr;
    if (!best->function) {
      for (size_t index = 0; index < best->built_in.size(); ++index) {
        if (!operands_[index]->type->is_class()) continue;
        const Type* type = best->built_in[index];
        operands_[index] = type->is_bool() ? to_condition(context_, operands_[index])
                                           : copy_initialize(context_, type, operands_[index]);
      }
      return nullptr;
    }
    const bool is_reversed = best->rewriting == Rewriting::Reversed;
    const Expressions all = is_reversed ? Expressions(reversed_) : operands_;
    const Expression* call = best->function->owner()
                                 ? build_call(context_, *best->function, all[0], all.subspan(1), where_->location)
                                 : build_call(context_, *best->function, nullptr, all, where_->location);
    if (best->rewriting != Rewriting::None) return finish_rewriting(call, best->rewriting);
    if (!call->is(ExpressionKind::Call) || (op_ != equal && without_assignment(op_) == end_of_file)) return call;
    Expression* assignment = copy_of(context_, *call);
    assignment->is_assignment = true;
    return assignment;
  }

  const Expression* operand(size_t index) const { return operands_[index]; }
  bool has_failed() const { return has_failed_; }

  Rejection failure() {
    const SourceLocation where = where_->location;
    const std::string first = to_string(operands_[0]->type);
    const std::string_view spelled =
        context_.names.of_operator(op_)->text().substr(std::string_view("operator").size());
    if (candidates_.any_viable())
      return candidates_.with_notes(Rejection(where, "use of overloaded operator '{}' is ambiguous", spelled));
    if (op_ == equal || op_ == left_bracket)
      return candidates_.with_notes(Rejection(where, "no viable overloaded '{}' for type '{}'", spelled, first));
    if (operands_.size() == 1 || op_ == plus_plus || op_ == minus_minus) {
      return candidates_.with_notes(Rejection(where, "invalid argument type '{}' to unary expression", first));
    }
    return candidates_.with_notes(Rejection(where, "invalid operands to binary expression ('{}' and '{}')", first,
                                            to_string(operands_[1]->type)));
  }

 private:
  // [over.match.oper]: a != b may mean !(a == b), a < b may mean (a <=> b) < 0, and either may have its operands
  // swapped.
  void add_rewritten() {
    const bool is_equality = op_ == equal_equal || op_ == exclaim_equal;
    if (operands_.size() != 2 || (op_ != spaceship && !is_comparison(operator_of(op_)))) return;
    const TokenKind basis = is_equality ? equal_equal : spaceship;
    reversed_ = {operands_[1], operands_[0]};
    if (op_ != basis) add_declared(basis, operands_, Rewriting::Rewritten);
    add_declared(basis, reversed_, Rewriting::Reversed);
  }

  const Expression* finish_rewriting(const Expression* call, Rewriting rewriting) const {
    const SourceLocation where = where_->location;
    if (op_ == equal_equal || op_ == exclaim_equal) {
      if (!call->type->is_bool()) throw Rejection(where, "a rewritten 'operator==' must return 'bool'");
      return op_ == equal_equal ? call : built_in_unary(context_, exclaim, call, where);
    }
    const Expression* zero = make_literal_zero(context_, where);
    const Instantiating may_recurse(context_, where);
    return rewriting == Rewriting::Reversed ? check_binary(context_, op_, zero, call, where_)
                                            : check_binary(context_, op_, call, zero, where_);
  }

  void add_declared(TokenKind op, Expressions all, Rewriting rewriting) {
    const Query query{context_.names.of_operator(op), where_, where_->location};
    if (Class* record = all[0]->type->record; record && (has_members(context_, *record) || op == equal)) {
      const Found members = lookup_member(context_, *record, query);
      candidates_.add_all(
          members.declarations,
          {.object = all[0], .arguments = all.subspan(1), .rewriting = rewriting, .found_in = members.holder});
    }
    if (op == equal || op == left_bracket) return;
    Scope* scope = context_.scope;
    for (Scope* outer = scope; outer->kind != ScopeKind::Namespace; outer = outer->parent) {
      if (outer->kind == ScopeKind::Class) scope = outer->parent;  // members do not hide other operators
    }
    Found found = lookup_unqualified(context_, context_.scope, query);
    if (!found.declarations.empty() && found.declarations[0]->parent->as<Class>()) found = {};
    if (found.empty() && scope != context_.scope) found = lookup_unqualified(context_, scope, query);
    lookup_by_arguments(context_, query, all, found);
    for (Declaration* declaration : found.declarations) {
      if (accepts_operands(*declaration, all))
        candidates_.add(*declaration, {.arguments = all, .rewriting = rewriting});
    }
  }

  // Without a class operand, only an operator that takes the enumeration itself counts.
  static bool accepts_operands(const Declaration& declaration, Expressions operands) {
    const auto* function = declaration.as<Function>();
    if (!function) return true;
    for (size_t index = 0; index < operands.size() && index < function->type->parameters.size(); ++index) {
      const Type* type = operands[index]->type->unqualified;
      if (type->is_class() ||
          (type->is_enumeration() && function->type->parameters[index]->without_reference()->unqualified == type))
        return true;
    }
    return false;
  }

  // Nothing is deduced from a result such as enable_if_t<...>, so the template's defaults decide it.
  const Type* fixed_result_of(Template& conversion) const {
    const Type* result = conversion.pattern->element;
    if (!result->without_reference()->is(TypeKind::Member)) return result;
    const Function* function = deduce_for_conversion(context_, conversion, context_.builtin(TypeKind::Int));
    return function ? function->result_type() : result;
  }

  // The types that an operand could have when it reaches a built-in operator.
  Types forms_of(const Expression& operand, bool as_lvalue) const {
    Types forms;
    auto add = [&](const Type* type, bool is_lvalue) {
      if (as_lvalue && (!is_lvalue || type->is_const())) return;
      type = as_lvalue ? context_.types.lvalue_reference_to(type) : context_.types.decayed(type);
      if (type->without_reference()->is_scalar() && !forms.contains(type)) forms.push_back(type);
    };
    Class* record = operand.type->record;
    if (!record) add(operand.type, operand.is_lvalue());
    for (Declaration* declaration : record ? conversion_functions(context_, *record) : std::vector<Declaration*>()) {
      const auto* function = declaration->as<Function>();
      if (function && (function->source->is_explicit || !is_satisfied(context_, *function))) continue;
      const Type* result = function ? function->result_type() : fixed_result_of(*declaration->as<Template>());
      if (!result->is_dependent) add(result->without_reference(), result->is(TypeKind::LvalueReference));
    }
    if (const Function* conversion =
            record && record->is_closure ? closure_conversion(context_, *record, nullptr) : nullptr)
      add(conversion->result_type(), /*is_lvalue=*/false);
    return forms;
  }

  // There is a comparison for every type of pointer ([over.built]), so a conversion template may take the other's.
  void add_pointer_comparisons() {
    if (operands_.size() != 2 || !is_comparison(operator_of(op_))) return;
    for (const size_t side : {0, 1}) {
      const Expression& other = *operands_[1 - side];
      if (!other.type->is_class() || !forms_of(other, /*as_lvalue=*/false).empty()) continue;
      for (const Type* form : forms_of(*operands_[side], /*as_lvalue=*/false)) {
        const Type* parameters[] = {form, form};
        if (form->is_pointer()) candidates_.add_built_in(parameters, operands_);
      }
    }
  }

  const Type* promoted(const Type* type) const { return type->is_reference() ? type : promoted_type(context_, type); }

  bool is_valid(const Type* left, const Type* right) const {
    const Override unevaluated(context_.is_unevaluated, true);
    const SourceLocation where = where_->location;
    if (is_unscoped_or_integer(left) && is_unscoped_or_integer(right)) return op_ != left_bracket && op_ != arrow_star;
    const Expression* second = operands_[1]->is_null_literal ? operands_[1] : make_placeholder(context_, right, where);
    const Expression* first = operands_[0]->is_null_literal ? operands_[0] : make_placeholder(context_, left, where);
    const Expression* result = nullptr;
    substitution_failure([&] { result = try_built_in_binary(context_, op_, first, second, where); });
    return result != nullptr;
  }

  void add_built_in(bool is_postfix) {
    const bool is_step = op_ == plus_plus || op_ == minus_minus;
    const bool modifies = is_step || without_assignment(op_) != end_of_file;
    if (op_ == equal || op_ == comma) return;
    if (op_ == exclaim || op_ == amp_amp || op_ == pipe_pipe) return add_logical();
    add_pointer_comparisons();
    const Type* integer = context_.builtin(TypeKind::Int);
    for (const Type* left : forms_of(*operands_[0], modifies)) {
      if (operands_.size() == 1 || is_postfix) {
        const bool fits = op_ == star    ? left->is_pointer()
                          : op_ == tilde ? is_unscoped_or_integer(left)
                                         : op_ == plus || is_step || is_unscoped_or_arithmetic(left);
        const Type* parameters[] = {promoted(left), integer};
        if (fits && op_ != amp && !parameters[0]->without_reference()->is_enumeration())
          candidates_.add_built_in({parameters, operands_.size()}, operands_);
        continue;
      }
      for (const Type* right : forms_of(*operands_[1], /*as_lvalue=*/false)) {
        if (!is_valid(left, right)) continue;
        const bool compares_enumerations =
            left == right && left->is_enumeration() && (op_ == spaceship || is_comparison(operator_of(op_)));
        // A pointer moves by a ptrdiff_t ([over.built]).
        const bool has_pointer = left->without_reference()->is_pointer() || right->is_pointer();
        auto parameter = [&](const Type* type) {
          if (has_pointer && is_unscoped_or_integer(type) && op_ != spaceship && !is_comparison(operator_of(op_)))
            return context_.types.difference_type();
          return compares_enumerations ? type : promoted(type);
        };
        const Type* parameters[] = {parameter(left), parameter(right)};
        candidates_.add_built_in(parameters, operands_);
      }
    }
  }

  // The operands are converted contextually, so explicit conversions count; a viable overload always wins over that.
  void add_logical() {
    if (candidates_.any_viable()) return;
    const Type* boolean = context_.builtin(TypeKind::Bool);
    const Type* parameters[] = {boolean, boolean};
    for (const Expression*& operand : operands_) operand = to_condition(context_, operand);
    candidates_.add_built_in({parameters, operands_.size()}, operands_);
  }

  Context& context_;
  TokenKind op_;
  SmallVector<const Expression*, 2> operands_;
  SmallVector<const Expression*, 2> reversed_;
  const Token* where_;
  Candidates candidates_;
  bool has_failed_ = false;
};

// GNU's __real__ and __imag__, of the class that stands for a _Complex type.
const Expression* part_of_complex(Context& context, TokenKind op, const Expression* operand, SourceLocation where) {
  Class* record = operand->type->record;
  const Query query{context.names.intern(op == kw_real ? "__real_part" : "__imaginary_part"), nullptr, where};
  auto* part = record ? lookup_member(context, *record, query).as<Field>() : nullptr;
  if (!part) throw Rejection(where, "invalid argument type '{}' to '{}'", to_string(operand->type), spelling(op));
  return make_member(context, operand, *part, where);
}

const Expression* no_operator(OperatorCall& call, IfNoneFits outcome) {
  if (outcome == IfNoneFits::Throw) throw call.failure();
  return nullptr;
}

const Expression* apply_unary(Context& context, TokenKind op, const Expression* operand, const Token* where,
                              IfNoneFits outcome) {
  if (op == kw_real || op == kw_imag) return part_of_complex(context, op, operand, where->location);
  if (may_overload(operand)) {
    OperatorCall call(context, op, {&operand, 1}, where);
    if (const Expression* overloaded = call.resolve()) return overloaded;
    if (call.has_failed()) return no_operator(call, outcome);
    operand = call.operand(0);
  }
  if (op == plus_plus || op == minus_minus)
    return built_in_increment(context, op, operand, /*is_postfix=*/false, where->location);
  return (outcome == IfNoneFits::Throw ? built_in_unary : try_built_in_unary)(context, op, operand, where->location);
}

const Expression* apply_postfix(Context& context, TokenKind op, const Expression* operand, const Token* where,
                                IfNoneFits outcome) {
  if (may_overload(operand)) {
    const Expression* operands[] = {operand, make_integer(context, context.builtin(TypeKind::Int), 0, where->location)};
    OperatorCall call(context, op, operands, where);
    if (const Expression* overloaded = call.resolve(/*is_postfix=*/true)) return overloaded;
    if (call.has_failed()) return no_operator(call, outcome);
    operand = call.operand(0);
  }
  return built_in_increment(context, op, operand, /*is_postfix=*/true, where->location);
}

const Expression* apply_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                               const Token* where, IfNoneFits outcome) {
  if (op == equal ? left->type->is_class() : op != dot_star && (may_overload(left) || may_overload(right))) {
    const Expression* operands[] = {left, right};
    OperatorCall call(context, op, operands, where);
    if (const Expression* overloaded = call.resolve()) return overloaded;
    if (call.has_failed()) return no_operator(call, outcome);
    left = call.operand(0);
    right = call.operand(1);
  }
  return (outcome == IfNoneFits::Throw ? built_in_binary : try_built_in_binary)(context, op, left, right,
                                                                                where->location);
}

}  // namespace

const Expression* check_unary(Context& context, TokenKind op, const Expression* operand, const Token* where) {
  return apply_unary(context, op, operand, where, IfNoneFits::Throw);
}

const Expression* check_postfix(Context& context, TokenKind op, const Expression* operand, const Token* where) {
  return apply_postfix(context, op, operand, where, IfNoneFits::Throw);
}

const Expression* check_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                               const Token* where) {
  return apply_binary(context, op, left, right, where, IfNoneFits::Throw);
}

const Expression* try_unary(Context& context, TokenKind op, const Expression* operand, const Token* where) {
  return apply_unary(context, op, operand, where, IfNoneFits::GiveNull);
}

const Expression* try_postfix(Context& context, TokenKind op, const Expression* operand, const Token* where) {
  return apply_postfix(context, op, operand, where, IfNoneFits::GiveNull);
}

const Expression* try_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                             const Token* where) {
  return apply_binary(context, op, left, right, where, IfNoneFits::GiveNull);
}

// [temp.variadic] gives the value of an empty one.
const Expression* check_fold(Context& context, const Token* op_token, Expressions operands, Associativity order) {
  const TokenKind op = operator_at(op_token);
  const SourceLocation where = op_token->location;
  if (operands.empty()) {
    if (op == amp_amp || op == pipe_pipe) return make_bool(context, op == amp_amp, where);
    if (op == comma) return make_zero(context, context.builtin(TypeKind::Void), where);
    throw Rejection(where, "unary fold expression has empty expansion for operator '{}' with no fallback value",
                    spelling(op));
  }
  const Expression* result = order == Associativity::Right ? operands.back() : operands.front();
  for (size_t step = 1; step < operands.size(); ++step) {
    result = order == Associativity::Right
                 ? check_binary(context, op, operands[operands.size() - 1 - step], result, op_token)
                 : check_binary(context, op, result, operands[step], op_token);
  }
  return result;
}

const Expression* check_arrow(Context& context, const Expression* operand, const Token* where) {
  for (unsigned steps = 0; operand->type->is_class(); ++steps) {
    const Query query{context.names.of_operator(arrow), nullptr, where->location};
    if (lookup_member(context, *operand->type->record, query).empty() || steps == kMaxNesting) {
      throw Rejection(where->location, "member reference type '{}' is not a pointer; did you mean to use '.'?",
                      to_string(operand->type));
    }
    operand = call_member_or_free(context, operand, query.name->text(), /*as_member=*/true);
  }
  operand = decay(context, operand);
  if (!operand->type->is_pointer())
    throw Rejection(where->location, "member reference type '{}' is not a pointer", to_string(operand->type));
  return operand;
}

}  // namespace wavecc::sema
