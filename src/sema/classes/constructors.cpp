// Member initializers, and the bodies that the compiler writes itself.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/allocation_functions.h"
#include "sema/expressions/comparisons.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

bool is_anonymous(const Field& field) {
  return field.name.empty() && field.type->is_class() && field.type->record->source->anonymous_field;
}

// Whether this is a prvalue that may be the result of a call.
bool is_returned(const Expression& value) {
  if (value.is_glvalue()) return false;
  if (value.is(ExpressionKind::Conditional)) return is_returned(value.operand(1)) || is_returned(value.operand(2));
  if (value.is(ExpressionKind::Comma)) return is_returned(value.operand(1));
  return value.is(ExpressionKind::Call) || value.is(ExpressionKind::IndirectCall) ||
         value.is(ExpressionKind::MemberPointerCall);
}

// Puts a constructor's initializers in order, and supplies those that are not written.
class InitializerList {
 public:
  InitializerList(Context& context, Function& constructor)
      : context_(context), constructor_(constructor), record_(*constructor.owner()) {}

  void parse_written() {
    if (!context_.accept(colon)) return;
    do parse_list_element(context_, ListKind::BeforeBody, [&] { parse_one(); });
    while (context_.accept(comma));
  }

  void set(const Declaration& target, const Expression* value) { written_.push_back({&target, value}); }

  // In a copy or move constructor, what is not written is copied from `source`.
  void finish(const Expression* source = nullptr) {
    source_ = source;
    if (const Written* delegation = find(record_)) {
      constructor_.initializers.push_back({.value = delegation->value});
      return;
    }
    for (Class* base : virtual_bases_of(record_)) {
      // An abstract class is never the complete object, so it need not be able to construct them.
      if (find(*base) || !is_abstract(record_)) add_base(*base, /*is_virtual=*/true);
    }
    for (const BaseClass& base : record_.bases) {
      if (!base.is_virtual) add_base(*base.record, /*is_virtual=*/false);
    }
    add_fields(record_);
  }

 private:
  struct Written {
    const Declaration* target = nullptr;
    const Expression* value = nullptr;
  };

  const Written* find(const Declaration& target) const {
    const auto found =
        std::find_if(written_.begin(), written_.end(), [&](auto& each) { return each.target == &target; });
    return found == written_.end() ? nullptr : &*found;
  }

  void parse_one() {
    const Token* first = context_.token;
    const Declaration* target = nullptr;
    const Type* type = nullptr;
    if (context_.at(identifier) && first[1].is_any_of(left_paren, left_brace)) {
      if (const Field* field = lookup_member(context_, record_, query_for(first)).as<Field>()) {
        target = field;
        type = field->type;
        ++context_.token;
      }
    }
    if (!target) {
      type = parse_name(context_, Wanted::TypeOrNamespace).type;
      if (!type || !type->is_class() ||
          (type->record != &record_ && !is_derived_from(context_, record_, *type->record))) {
        throw Rejection(first->location, "member initializer '{}' does not name a non-static data member or base class",
                        first->text());
      }
      target = type->record;
    }
    if (find(*target)) throw Rejection(first->location, "multiple initializations given for '{}'", target->name);
    if (!context_.at(left_brace) && !context_.at(left_paren)) context_.expect(left_paren);
    Initializer initializer = parse_initializer(context_);
    if (target->as<Class>() && record_.has_virtual_bases) forbid_elision(*type, initializer);
    set(*target, initialize(context_, type, initializer));
  }

  // A function that returns the class fills a complete object, which would run over the virtual bases next to this one.
  void forbid_elision(const Type& type, Initializer& initializer) {
    const bool is_braced = initializer.form == Initializer::Form::Braced;
    const Expressions values = is_braced ? initializer.arguments[0]->operands : initializer.arguments;
    if (values.size() != 1 || values[0]->type != &type || !is_returned(*values[0])) return;
    initializer = copy_initializer(context_, materialize(context_, values[0]));
    initializer.form = Initializer::Form::Parenthesized;
  }
  const Expression* like_source(const Expression* part) const {
    const bool moves = !source_->is_lvalue() && !(part->field && part->field->type->is(TypeKind::LvalueReference));
    return moves ? as_xvalue(context_, part) : part;
  }

  void add_base(Class& base, bool is_virtual) {
    const Written* written = find(base);
    const Expression* value = written   ? written->value
                              : source_ ? copy_object(context_, to_base(context_, source_, base))
                                        : default_initialize(context_, base.type, constructor_.location);
    if (value) constructor_.initializers.push_back({.base = &base, .is_virtual_base = is_virtual, .value = value});
  }

  bool has_written_member(const Field& field) const {
    if (!is_anonymous(field)) return find(field) != nullptr;
    const std::vector<Field*>& members = field.type->record->fields;
    return std::any_of(members.begin(), members.end(),
                       [&](const Field* member) { return has_written_member(*member); });
  }

  void add_fields(Class& record) {
    const bool is_chosen =
        std::any_of(record.fields.begin(), record.fields.end(), [&](auto* each) { return has_written_member(*each); });
    for (Field* field : record.fields) {
      const bool is_active =
          !record.is_union || (is_chosen ? has_written_member(*field) : has_default_initializer(*field));
      if (!is_active || field->is_padding()) continue;
      path_.push_back(field);
      if (is_anonymous(*field) && !source_) {
        add_fields(*field->type->record);
      } else if (const Expression* value = value_of(*field)) {
        constructor_.initializers.push_back({.fields = path_, .value = value});
      }
      path_.pop_back();
    }
  }

  const Expression* value_of(Field& field) {
    const SourceLocation where = constructor_.location;
    if (const Written* written = find(field)) return written->value;
    if (source_) {
      const Expression* part = make_member(context_, source_, field, where);
      return field.type->is_reference() ? part : copy_object(context_, like_source(part));
    }
    if (field.source->initializer) return default_member_initializer(context_, field);
    if (field.type->is_reference()) {
      throw Rejection(where, "constructor for '{}' must explicitly initialize the reference member '{}'",
                      qualified_name(record_), field.name);
    }
    return default_initialize(context_, field.type, where);
  }

  Context& context_;
  Function& constructor_;
  Class& record_;
  std::vector<Written> written_;
  std::vector<Field*> path_;
  const Expression* source_ = nullptr;
};

// A parameter as it is passed on to a function that has the same parameter.
const Expression* forward(Context& context, Variable& parameter) {
  const Expression* reference = make_variable_reference(context, parameter, parameter.location);
  return parameter.type->is(TypeKind::LvalueReference) ? reference : as_xvalue(context, reference);
}

void add_expression(Context& context, const Expression* expression, Statements& out) {
  out.push_back(make_statement(context, StatementKind::Expression, expression->location, discard(context, expression)));
}

void assign_object(Context& context, const Expression* to, const Expression* from, Statements& out) {
  const Type* element = to->type->without_arrays();
  if (to->type->is_array() && element->is_class()) {
    for (uint64_t index = 0; index < to->type->count; ++index) {
      assign_object(context, make_element(context, to, index), make_element(context, from, index), out);
    }
  } else if (to->type->is_class()) {
    const Found found =
        lookup_member(context, *element->record, {context.names.of_operator(equal), nullptr, to->location});
    const Expression* callee = make_overloads(context,
                                              {.identifier = context.names.of_operator(equal),
                                               .declarations = context.arena.copy(found.declarations),
                                               .arguments = {},
                                               .object = to,
                                               .qualifier = element->record},
                                              to->location);
    add_expression(context, check_call(context, callee, {&from, 1}, to->location), out);
  } else {
    const Expression* operands[] = {to, make_cast(context, CastKind::Load, from, from->type->unqualified)};
    add_expression(
        context,
        make_expression(context, ExpressionKind::Assign, to->type, ValueCategory::Lvalue, to->location, operands), out);
  }
}

void synthesize_assignment(Context& context, Function& function, Statements& out) {
  Class& record = *function.owner();
  if (function.result_type() != context.types.lvalue_reference_to(record.type))
    throw Rejection(function.location, "a defaulted assignment must return '{} &'", qualified_name(record));
  const Expression* to = make_this_object(context, function, function.location);
  const Expression* from = forward(context, *function.parameters[0]);
  if (record.is_union) {
    const Expression* operands[] = {to, make_cast(context, CastKind::Load, from, record.type)};
    add_expression(
        context,
        make_expression(context, ExpressionKind::Assign, to->type, ValueCategory::Lvalue, to->location, operands), out);
  }
  for (const BaseClass& base : record.bases) {
    assign_object(context, to_base(context, to, *base.record), to_base(context, from, *base.record), out);
  }
  for (Field* field : record.fields) {
    if (field->is_padding() || record.is_union) continue;
    assign_object(context, make_member(context, to, *field, to->location),
                  make_member(context, from, *field, to->location), out);
  }
  out.push_back(make_statement(context, StatementKind::Return, function.location, to));
}

// An inherited constructor's parameters are the very objects that the base's gets, not copies of them.
const Expression* pass_on(Context& context, Function& constructor, std::vector<const Expression*> arguments,
                          SourceLocation where) {
  note_use(context, constructor, where);
  if (is_trivial(context, constructor))
    return build_construction(context, *constructor.owner(), constructor, arguments, where);
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (constructor.type->parameters[index]->is_scalar()) arguments[index] = decay(context, arguments[index]);
  }
  Expression* construction = make_expression(context, ExpressionKind::Construct, constructor.owner()->type,
                                             ValueCategory::Prvalue, where, arguments);
  construction->function = &constructor;
  return construction;
}

void synthesize_forwarding(Context& context, Function& function, Statements& out) {
  Function& target = *function.source->forwards_to;
  const SourceLocation where = function.location;
  std::vector<const Expression*> arguments;
  arguments.reserve(function.parameters.size());
  for (Variable* parameter : function.parameters) arguments.push_back(forward(context, *parameter));
  if (function.function_kind == FunctionKind::Constructor) {
    InitializerList list(context, function);
    list.set(*target.owner(), pass_on(context, target, arguments, where));
    list.finish();
  } else if (function.function_kind == FunctionKind::Conversion) {
    out.push_back(check_return(context, make_function_reference(context, target, where), where));
  } else {
    const Expression* closure = make_zero(context, target.owner()->type, where);
    out.push_back(check_return(context, build_call(context, target, closure, arguments, where), where));
  }
}

}  // namespace

void check_member_initializers(Context& context, Function& constructor) {
  InitializerList list(context, constructor);
  list.parse_written();
  list.finish();
}

void synthesize_function(Context& context, Function& function) {
  for (const Type* type : function.type->parameters) {
    auto* parameter = context.make_declaration<Variable>(nullptr, function.location, &function);
    parameter->type = type;
    parameter->storage = Storage::Parameter;
    function.parameters.push_back(parameter);
  }
  Statements statements;
  const Special special = classify_special(context, function);
  if (function.source->forwards_to) {
    synthesize_forwarding(context, function, statements);
  } else if (function.source->deallocates) {
    statements.push_back(synthesize_deallocation(context, function));
  } else if (special == Special::DefaultConstructor) {
    InitializerList(context, function).finish();
  } else if (special == Special::CopyConstructor || special == Special::MoveConstructor) {
    InitializerList(context, function).finish(forward(context, *function.parameters[0]));
  } else if (special == Special::CopyAssignment || special == Special::MoveAssignment) {
    synthesize_assignment(context, function, statements);
  } else if (special != Special::Destructor) {
    statements.push_back(
        check_return(context, defaulted_comparison(context, function, function.parameters), function.location));
  }
  function.body = make_compound(context, statements, function.location);
}

const Expression* default_member_initializer(Context& context, Field& field) {
  Class* record = &field.owner();
  while (record->source->anonymous_field) record = &record->source->anonymous_field->owner();
  Scope* scope = make_scope(context, ScopeKind::Block, field.owner().source->scope);
  scope->this_type = context.types.pointer_to(record->type);
  Detour detour(context, field.source->initializer, scope);
  detour.keep_user();
  const Instantiating may_recurse(context, field.location);
  return initialize(context, field.type, parse_initializer(context));
}

bool has_default_initializer(const Field& field) {
  if (!is_anonymous(field)) return field.source->initializer != nullptr;
  const std::vector<Field*>& members = field.type->record->fields;
  return std::any_of(members.begin(), members.end(),
                     [](const Field* member) { return has_default_initializer(*member); });
}

}  // namespace wavecc::sema
