// Lambdas. A closure is a class whose call operator is checked when it is first called, like any member function, so
// what it captures by default is decided from the names that occur in its tokens.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Makes the closure and its call operator; the scope at the cursor is the one that the body will see.
class Closure {
 public:
  Closure(Context& context, const Token* introducer) : context_(context) {
    record_ = make_class(context, nullptr, introducer->location, context.scope->owner);
    context.assign_discriminator(*record_);
    record_->is_closure = true;
    source().scope = make_scope(context, ScopeKind::Class, context.scope, record_);
    source().members = Progress::Done;
    item_ = skim(introducer);
  }

  Class& record() const { return *record_; }
  const Item& item() const { return *item_; }
  bool captures(const Variable* variable) const {
    return std::any_of(source().captures.begin(), source().captures.end(),
                       [&](auto& each) { return each.variable == variable; });
  }

  void add_capture(Variable* variable, const Type* type, SourceLocation where) {
    auto* field = context_.make_declaration<Field>(nullptr, where, record_);
    field->name = variable && !variable->name.empty() ? variable->name : "this";
    field->type = type;
    field->index = record_->fields.size();
    field->source = context_.arena.make<VariableSource>();
    if (!type->is_reference()) require_complete(context_, type, where, "capture has");
    record_->fields.push_back(field);
    source().captures.push_back({variable, field});
  }

  void finish() {
    require_complete(context_, *record_, record_->location);
    Scope& members = *source().scope;
    Declaration*& call = source().call_operator;
    if (item_->headers.empty()) {
      const Detour detour(context_, item_->declarator, context_.scope);
      call = make_function(context_, *item_, parse_item(context_, *item_), members);
    } else {
      call = declare_function_template(context_, {item_, context_.scope}, members);
    }
    declare(context_, members, item_->name, nullptr, call);
  }

 private:
  ClassSource& source() const { return *record_->source; }

  const Item* skim(const Token* introducer) {
    Item* item = context_.arena.make<Item>();
    item->kind = ItemKind::Lambda;
    item->is_function = true;
    item->name = context_.names.of_operator(left_paren);
    item->name_token = introducer;
    const Token* token = introducer->closer() + 1;
    while (skim::keyword_of(token->kind) && !token->is(kw_mutable)) ++token;
    if (token->is(less))
      item->headers = {context_.arena.make<skim::TemplateHeader>(context_.skimmer.skim_template_header(token)), 1};
    item->begin = item->declarator = token;
    const Token* parameters = skim::skip_attributes(token);
    while (!skim::is_barrier(token) && !token->is(left_brace)) token = skim::skip_one(token);
    if (!token->is(left_brace)) throw Rejection(token->location, "expected body of lambda expression").hard();
    item->body = token;
    return with_invented_parameters(context_, item, parameters);
  }

  Context& context_;
  Class* record_ = nullptr;
  const Item* item_ = nullptr;
};

class LambdaParser {
 public:
  explicit LambdaParser(Context& context)
      : context_(context),
        introducer_(context.token),
        closure_(context, introducer_),
        inner_(make_scope(context, ScopeKind::Block, context.scope)) {}

  const Expression* parse() {
    parse_captures();
    ClassSource& source = *closure_.record().source;
    source.converts_to_pointer = introducer_[1].is(right_bracket);
    const Token* end = closure_.item().body->closer();
    look_through_body(closure_.item().body, end);
    {
      const Override scope(context_.scope, inner_);
      closure_.finish();
    }
    context_.token = end + 1;
    return make_expression(context_, ExpressionKind::Aggregate, closure_.record().type, ValueCategory::Prvalue,
                           introducer_->location, values_);
  }

 private:
  void parse_captures() {
    const Override angles(context_.in_template_arguments, false);
    ++context_.token;
    if (context_.token->is_any_of(equal, amp) && context_.token[1].is_any_of(comma, right_bracket)) {
      default_ = (context_.token++)->kind;
      context_.accept(comma);
    }
    while (!context_.at(right_bracket)) {
      parse_list_element(context_, ListKind::Plain, [&] { parse_capture(); });
      if (!context_.accept(comma)) break;
    }
    context_.expect(right_bracket);
  }

  void parse_capture() {
    const SourceLocation where = context_.here();
    const bool copies_object = context_.accept(star);
    if (context_.accept(kw_this)) return capture_this(copies_object, where);
    const bool by_reference = context_.accept(amp);
    if (context_.accept(ellipsis)) return parse_init_capture_pack(by_reference);
    const Token* name = context_.expect(identifier);
    if (context_.token->is_any_of(equal, left_paren, left_brace)) {
      declare(context_, *inner_, name->identifier, introducer_->closer(), parse_init_capture(name, by_reference));
      return;
    }
    const Found found = lookup_local(context_, context_.scope, query_for(name));
    Variable* variable = found.as<Variable>();
    if (const auto* binding = found.as<Binding>()) {
      variable = binding->variable ? binding->variable
                                   : binding->pack[index_in_pack(context_, *binding, binding->pack.size(), where)];
    }
    if (!variable || variable->storage == Storage::Static) {
      throw Rejection(name->location, "'{}' in capture list does not name a local variable", name->text());
    }
    capture(*variable, by_reference, where);
  }

  // [expr.prim.lambda.capture]: from the name in `...name = pattern`.
  void parse_init_capture_pack(bool by_reference) {
    const Token* name = context_.expect(identifier);
    const Token* end = end_of_element(context_, context_.token, ListKind::Plain);
    auto* pack = context_.make_declaration<Binding>(name->identifier, name->location, context_.scope->owner);
    if (!expand_pattern(context_, [&] { pack->pack.push_back(parse_init_capture(name, by_reference)); }))
      throw Rejection(name->location, "pack expansion does not contain any unexpanded parameter packs").hard();
    context_.token = end;
    declare(context_, *inner_, name->identifier, introducer_->closer(), pack);
  }

  Variable* parse_init_capture(const Token* name, bool by_reference) {
    auto* variable = context_.make_declaration<Variable>(name->identifier, name->location, context_.scope->owner);
    const Type* declared = context_.builtin(TypeKind::Auto);
    const Initializer initializer = parse_initializer(context_);
    variable->type = deduce_declared_type(
        context_, by_reference ? context_.types.lvalue_reference_to(declared) : declared, nullptr, initializer);
    closure_.add_capture(variable, variable->type, name->location);
    values_.push_back(initialize(context_, variable->type, initializer));
    return variable;
  }

  void capture_this(bool copies_object, SourceLocation where) {
    if (closure_.captures(nullptr)) return;
    const Expression* pointer = refer_to_this(context_, where);
    closure_.add_capture(nullptr, copies_object ? pointer->type->element : pointer->type, where);
    values_.push_back(copies_object ? copy_object(context_, make_dereference(context_, pointer)) : pointer);
  }

  void capture(Variable& variable, bool by_reference, SourceLocation where) {
    if (closure_.captures(&variable)) return;
    const Expression* source = refer_to_variable(context_, variable, where);
    by_reference |= source->type->is_function();
    closure_.add_capture(
        &variable, by_reference ? context_.types.lvalue_reference_to(source->type) : variable.type->without_reference(),
        where);
    values_.push_back(by_reference ? source : copy_object(context_, source));
  }

  // A name that only seems to be used may well be out of reach, and then a real use reports that.
  void capture_by_default(Variable& variable, SourceLocation where) {
    if (default_ == end_of_file || variable.storage == Storage::Static || contains_auto(variable.type)) return;
    // A constexpr variable has one address for all, which a reference needs no capture to reach.
    if (closure_.captures(&variable) ||
        (variable.is_constexpr && default_ == amp && is_local_constant(context_, variable)))
      return;
    const Expression* source = nullptr;
    if (substitution_failure([&] { source = refer_to_variable(context_, variable, where); })) return;
    if (default_ == amp || !substitution_failure([&] { copy_object(context_, source); }))
      capture(variable, default_ == amp, where);
  }

  void capture_this_by_default(SourceLocation where) {
    if (default_ != end_of_file && context_.scope->this_type)
      substitution_failure([&] { capture_this(/*copies_object=*/false, where); });
  }

  bool is_parameter_name(const Token* token) const {
    const Token* open = skim::skip_attributes(closure_.item().declarator);
    for (const Token* each = open + 1; open->is(left_paren) && each < open->closer(); each = skim::skip_one(each)) {
      const bool ends_parameter =
          each[1].is_any_of(comma, right_paren) && !each[-1].is_any_of(comma, left_paren, equal, kw_const);
      if (each->is(identifier) && each->identifier == token->identifier && ends_parameter) return true;
    }
    return false;
  }

  void look_at_name(const Token* token, bool may_join_expansion) {
    Found found;
    substitution_failure([&] { found = lookup_local(context_, inner_, query_for(token)); });
    for (Declaration* declaration : found.declarations) {
      const auto* binding = declaration->as<Binding>();
      const auto* alias = declaration->as<Alias>();
      const bool is_pack = (binding && !binding->variable) || (alias && alias->value.kind == ArgumentKind::Pack);
      if (is_pack && may_join_expansion) {
        index_in_pack(context_, *declaration, binding ? binding->pack.size() : alias->value.elements.size(),
                      token->location);
        closure_.record().source->expansion = *context_.expansion;
      }
      if (binding) {
        for (Variable* element : binding->variable ? std::vector{binding->variable} : binding->pack)
          capture_by_default(*element, token->location);
      } else if (auto* variable = declaration->as<Variable>()) {
        capture_by_default(*variable, token->location);
      } else if (const auto* function = declaration->as<Function>();
                 function ? function->has_this : declaration->as<Field>() || is_function_or_template(*declaration)) {
        capture_this_by_default(token->location);
      }
    }
  }

  void look_through_body(const Token* token, const Token* end) {
    const bool may_join_expansion =
        context_.expansion && std::none_of(token, end, [](auto& each) { return each.is(ellipsis); });
    if (default_ == end_of_file && !may_join_expansion) return;
    for (; token < end; ++token) {
      if (token->is_any_of(kw_this, kw_operator)) capture_this_by_default(token->location);
      if (!token->is(identifier) || token[-1].is_any_of(dot, arrow) || is_parameter_name(token)) continue;
      // Base::member needs `this` too, but a qualified name is never a local variable.
      if (!token[-1].is(colon_colon)) {
        look_at_name(token, may_join_expansion);
      } else if (const Type* object = context_.scope->this_type) {
        substitution_failure([&] {
          if (!lookup_member(context_, *object->element->record, query_for(token)).empty())
            capture_this_by_default(token->location);
        });
      }
    }
  }

  Context& context_;
  const Token* introducer_;
  Closure closure_;
  Scope* inner_;  // holds the init-captures
  TokenKind default_ = end_of_file;
  std::vector<const Expression*> values_;
};

}  // namespace

const Expression* parse_lambda(Context& context) { return LambdaParser(context).parse(); }

Class* make_closure(Context& context, const Token* introducer, std::span<Variable* const> captures) {
  Closure closure(context, introducer);
  for (Variable* variable : captures) {
    closure.add_capture(variable->name.empty() ? nullptr : variable, variable->type->without_reference(),
                        introducer->location);
    closure.record().fields.back()->alignment = variable->alignment;
  }
  closure.record().source->has_internal_linkage = true;
  closure.finish();
  return &closure.record();
}

Class* current_closure(const Context& context) {
  const auto* function = context.scope->owner->as<Function>();
  return function && function->owner() && function->owner()->is_closure ? function->owner() : nullptr;
}

Function* closure_conversion(Context& context, Class& closure, const Type* pointer) {
  ClassSource& source = *closure.source;
  if (!source.converts_to_pointer) return nullptr;
  auto* call = source.call_operator->as<Function>();
  if (!call) {
    if (!pointer || !pointer->is_pointer() || !pointer->element->is_function()) return nullptr;
    std::vector<const Expression*> arguments;
    for (const Type* type : pointer->element->parameters)
      arguments.push_back(make_placeholder(context, type, closure.location));
    call = deduce_for_call(context, *source.call_operator->as<Template>(), {.arguments = arguments}, nullptr);
    if (!call) return nullptr;
  }
  for (Function* known : source.invokers) {
    if (known->source->forwards_to->source->forwards_to == call) return known;
  }
  note_use(context, *call, closure.location);
  TypeTable& types = context.types;
  auto make_forwarder = [&](const Identifier* name, const Type* type, Function* target) {
    Function* function = make_bare_function(context, name, type, closure, closure.location);
    function->space = ExecutionSpace::HostDevice;
    function->is_inline = function->is_constexpr = true;
    function->source->forwards_to = target;
    return function;
  };
  const Type* plain = types.function(call->result_type(), call->type->parameters);
  Function* invoker = make_forwarder(context.names.intern("__invoke"), plain, call);
  const Type* result = types.pointer_to(type_with_noexcept(context, *invoker));
  const Type* type = types.intern({.kind = TypeKind::Function, .element = result, .this_qualifiers = kConst});
  source.invokers.push_back(make_forwarder(context.names.conversion, type, invoker));
  source.invokers.back()->has_this = true;
  return source.invokers.back();
}

const Item* with_invented_parameters(Context& context, const Item* item, const Token* parameters) {
  if (!parameters->is(left_paren)) return item;
  SmallVector<skim::TemplateParameter, 4> all;
  if (!item->headers.empty()) all.append(item->headers.back().parameters);
  const size_t written = all.size();
  for (const Token* token = parameters + 1; token < parameters->closer(); token = skim::skip_one(token)) {
    if (!token->is(kw_auto)) continue;
    const Token* after = token + 1;
    while (skim::is_qualifier_keyword(after->kind) || after->is_any_of(star, amp, amp_amp)) ++after;
    const Token* first = token;
    while (!first[-1].is_any_of(left_paren, comma, kw_const, kw_volatile)) --first;
    all.push_back(
        {.is_pack = after->is(ellipsis), .begin = token, .constraint = first->is(identifier) ? first : nullptr});
  }
  if (all.size() == written) return item;
  Item* extended = context.arena.make<Item>(*item);
  const skim::TemplateHeader header{context.arena.copy(all),
                                    item->headers.empty() ? nullptr : item->headers.back().constraint};
  extended->headers = {context.arena.make<skim::TemplateHeader>(header), 1};
  return extended;
}

}  // namespace wavecc::sema
