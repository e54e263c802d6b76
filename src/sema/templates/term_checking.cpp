// Checks a term that depends on no parameter, with the functions that check an expression as it is parsed.
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/substitution.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

class TermChecker {
 public:
  TermChecker(Context& context, SubstitutionFailure& failure) : context_(context), failure_(failure) {}

  const Expression* check(const Term& term) {
    WAVECC_ASSERT(!term.is_dependent);
    context_.limits.check_stack(term.location());
    const Override written_in(context_.scope, term.scope);
    const Override position(context_.token, term.token);
    switch (term.kind) {
      case TermKind::Literal:
        return term.literal;
      case TermKind::Value:
        return refer_to_argument(context_, term.operands[0], term.location());
      case TermKind::Parameter:
        return parameter(term);
      case TermKind::This:
        return refer_to_this(context_, term.location());
      case TermKind::Name:
        return name(term, term.declarations, nullptr);
      case TermKind::Member:
        return member(term);
      case TermKind::Query:
        return query(term);
      case TermKind::PackSize:
        return make_integer(context_, context_.types.size_type(), term.operands.size(), term.location());
      case TermKind::Trait:
        return trait(term);
      case TermKind::Unparsed:
        return parse_unparsed(context_, term);
      default:
        return operation(term);
    }
  }

 private:
  std::nullptr_t fail(const Term& term, const char* message, const Type* type = nullptr, const Type* other = nullptr) {
    failure_ = {term.location(), message, type, term.name, other};
    return nullptr;
  }

  // Those kinds whose operands are all checked first.
  const Expression* operation(const Term& term) {
    if (const Expression* pointer = field_address(term)) return pointer;
    SmallVector<const Expression*, 4> operands;
    for (const TemplateArgument& operand : term.operands) {
      if (!operand.term) continue;
      operands.push_back(check(*operand.term));
      if (!operands.back()) return nullptr;
    }
    const Expressions all = operands;
    const SourceLocation where = term.location();
    switch (term.kind) {
      case TermKind::Prefix:
        if (const Expression* result = try_unary(context_, term.op, all[0], term.token)) return result;
        return fail(term, "invalid argument type '{0}' to unary expression", all[0]->type);
      case TermKind::Postfix:
        if (const Expression* result = try_postfix(context_, term.op, all[0], term.token)) return result;
        return fail(term, "invalid argument type '{0}' to unary expression", all[0]->type);
      case TermKind::Binary:
        if (const Expression* result = try_binary(context_, term.op, all[0], all[1], term.token)) return result;
        return fail(term, "invalid operands to binary expression ('{0}' and '{2}')", all[0]->type, all[1]->type);
      case TermKind::Conditional:
        return check_conditional(context_, all[0], all[1], all[2], where);
      case TermKind::Call:
        if (const Expression* call = try_call(context_, all[0], all.subspan(1), where)) return call;
        if (all[0]->type->is_class()) return fail(term, "no matching call to an object of type '{0}'", all[0]->type);
        return fail(term.operand(0), "no matching function for call to '{1}'");
      case TermKind::Cast:
        return check_cast(context_, term.op, term.type(), all[0], where);
      case TermKind::Construction:
        return check_functional_cast(context_, term.type(), initializer_of(term, all));
      case TermKind::New:
        return check_new(context_, {.type = term.type(), .is_global = term.is_global, .where = where},
                         all.first(term.index), initializer_of(term, all.subspan(term.index)));
      case TermKind::Delete:
        return check_delete(context_, {nullptr, term.op == left_bracket, term.is_global, where}, all[0]);
      case TermKind::Destruction:
        return check_destructor_call(context_, object_of(term, all[0]), term.type(), nullptr, where);
      case TermKind::List:
        return make_braced_list(context_, all, where);
      case TermKind::Parenthesized:
        return parenthesize(context_, all[0]);
      case TermKind::LeftFold:
      case TermKind::RightFold:
        return check_fold(context_, term.token, all,
                          term.kind == TermKind::LeftFold ? Associativity::Left : Associativity::Right);
      case TermKind::Conversion:
        return refer_to_argument(context_, evaluate_argument(context_, all[0], term.type(), where), where);
      default:
        WAVECC_UNREACHABLE("a term that substitution leaves only in a pattern");
    }
  }

  Initializer initializer_of(const Term& term, Expressions arguments) {
    using Form = Initializer::Form;
    if (term.op != left_brace)
      return {term.op == left_paren ? Form::Parenthesized : Form::None, arguments, term.location()};
    Initializer list = copy_initializer(context_, make_braced_list(context_, arguments, term.location()));
    list.form = Form::Braced;
    return list;
  }

  // What stands before `.` or `->`.
  const Expression* object_of(const Term& term, const Expression* operand) {
    operand = resolved(context_, operand);
    return term.op == arrow ? make_dereference(context_, check_arrow(context_, operand, term.token)) : operand;
  }

  // &C::field
  const Expression* field_address(const Term& term) {
    if (term.kind != TermKind::Prefix || term.op != amp) return nullptr;
    const Term& named = term.operand(0);
    const bool is_qualified = named.kind == TermKind::Name && named.qualifier && named.declarations.size() == 1;
    auto* field = is_qualified ? named.declarations[0]->as<Field>() : nullptr;
    return field ? make_field_address(context_, *field, named.location()) : nullptr;
  }

  const Expression* parameter(const Term& term) {
    const Type* type = term.type();
    if (type->is_void()) return fail(term, "a parameter may not have type 'void'");
    auto* variable = context_.make_declaration<Variable>(term.token->is(identifier) ? term.token->identifier : nullptr,
                                                         term.location(), term.scope->owner);
    variable->type = type->is_array() || type->is_function() ? context_.types.decayed(type) : type;
    variable->storage = Storage::Parameter;
    return make_variable_reference(context_, *variable, term.location());
  }

  const Expression* name(const Term& term, Declarations declarations, const Expression* object) {
    Name name;
    name.first = name.last = term.token;
    name.end = term.end;
    name.identifier = term.name;
    name.qualifier = term.qualifier;
    name.declarations = declarations;
    const Declaration* single = name.single();
    if (single && (type_named_by(*single) || is_type_template(*single)))
      return fail(term, "'{1}' names a type, where a value is expected");
    if (term.has_arguments) {
      if (single && !single->as<Template>() && !single->as<Function>()) return fail(term, "'{1}' is not a template");
      std::vector<WrittenArgument> written;
      Substitution checking(context_, {}, term.token, term.scope);
      if (!checking.append_written(term.arguments, written)) {
        failure_ = checking.failure;
        return nullptr;
      }
      name.arguments = context_.arena.copy(written);
    }
    context_.token = term.end;  // what follows a function's name says whether it is called
    return refer_to_name(context_, name, object);
  }

  const Expression* member(const Term& term) {
    const Expression* object = check(term.operand(0));
    if (!object) return nullptr;
    object = object_of(term, object);
    Class* record = object->type->record;
    if (!record) return fail(term, "member reference base type '{0}' is not a structure or union", object->type);
    if (!has_members(context_, *record)) return fail(term, "use of incomplete type '{0}'", record->type);
    const Found found = lookup_member(context_, *record, {term.name, nullptr, term.location()});
    if (found.empty()) return fail(term, "no member named '{1}' in '{0}'", record->type);
    return name(term, context_.arena.copy(found.declarations), object);
  }

  const Expression* query(const Term& term) {
    const Override unevaluated(context_.is_unevaluated, true);
    if (!term.operands[0].term) return query_type(context_, term.token, term.type());
    const Expression* operand = check(term.operand(0));
    return operand ? query_expression(context_, term.token, operand) : nullptr;
  }

  const Expression* trait(const Term& term) {
    SmallVector<const Type*, 4> types;
    for (const TemplateArgument& operand : term.operands) types.push_back(operand.type);
    return answer_type_trait(context_, term.token, types);
  }

  Context& context_;
  SubstitutionFailure& failure_;
};

}  // namespace

Declaration* template_named_by(const Term& term) {
  if (term.kind != TermKind::Name || term.has_arguments || term.declarations.size() != 1) return nullptr;
  Declaration* found = term.declarations[0];
  if (const Class* record = found->as<Class>()) return record == term.qualifier ? record->primary : nullptr;
  return is_type_template(*found) ? found : nullptr;
}

const Expression* check_term(Context& context, const Term& term, Evaluation evaluation, SubstitutionFailure& failure) {
  const Detour detour(context, term.token, term.scope);
  context.is_unevaluated = evaluation == Evaluation::Unevaluated;
  context.tests_validity = true;
  const Expression* checked = TermChecker(context, failure).check(term);
  return checked && evaluation == Evaluation::Unevaluated ? resolved(context, checked) : checked;
}

const Expression* check_term(Context& context, const Term& term, Evaluation evaluation) {
  SubstitutionFailure failure;
  if (const Expression* checked = check_term(context, term, evaluation, failure)) return checked;
  throw failure.worded();
}

}  // namespace wavecc::sema
