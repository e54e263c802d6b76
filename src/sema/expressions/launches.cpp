#include "sema/expressions/launches.h"

#include <vector>

#include "sema/expressions/expressions.h"
#include "sema/host_survey.h"
#include "sema/unit.h"
#include "support/format.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Null if the library has no such function.
const Expression* call_library(Context& context, std::string_view name, Expressions arguments, SourceLocation where) {
  const Identifier* wanted = context.names.intern(name);
  const Found found = lookup_qualified(context, context.unit.global_namespace(), {wanted, nullptr, where});
  if (found.declarations.empty()) return nullptr;
  const OverloadSet set{.identifier = wanted, .declarations = context.arena.copy(found.declarations), .arguments = {}};
  return check_call(context, make_overloads(context, set, where), arguments, where);
}

const Expression* call_launcher(Context& context, std::string_view name, Expressions arguments, SourceLocation where) {
  const Expression* call = call_library(context, name, arguments, where);
  if (call == nullptr) throw Rejection(where, "a launch from a kernel needs the device library");
  return call;
}

// Host code is checked only to learn which kernels it names.
bool is_surveyed(const Context& context) {
  return context.host_survey && context.host_survey->surveyed.contains(context.user);
}

const Expression* parse_configuration(Context& context) {
  const SourceLocation where = context.here();
  const Override angles(context.in_template_arguments, false);
  context.token += 2;
  std::vector<const Expression*> items = {parse_assignment(context)};
  while (context.accept(comma)) items.push_back(parse_assignment(context));
  if (!ends_launch_configuration(context.token)) throw Rejection(context.here(), "expected '>>>'");
  context.token += 3;
  if (is_surveyed(context)) return nullptr;
  return call_launcher(context, "__wavecc_configure_launch", items, where);
}

}  // namespace

bool at_launch(const Context& context) { return context.token->is(less_less) && context.token[1].is(less); }

bool ends_launch_configuration(const Token* token) {
  return token->is(greater) && token[1].is(greater) && token[2].is(greater);
}

const Expression* parse_launch(Context& context, const Expression* kernel) {
  const SourceLocation where = kernel->location;
  std::vector<const Expression*> operands = {parse_configuration(context)};
  if (!context.at(left_paren)) throw Rejection(context.here(), "expected the kernel's arguments");
  const Expressions arguments = parse_arguments(context);
  // A call that is never evaluated chooses among overloads and templates.
  const Expression* call = [&] {
    const Override unevaluated(context.is_unevaluated, true);
    return check_call(context, kernel, arguments, where);
  }();
  if (call->is(ExpressionKind::Call)) {
    Function& function = *call->function;
    if (function.space != ExecutionSpace::Kernel)
      throw Rejection(where, "'{}' is not a __global__ function, so it cannot be launched", function.name);
    operands.push_back(make_function_reference(context, function, where));
    if (is_surveyed(context)) return call;
    for (const Expression* argument : convert_arguments(context, function.type, &function, arguments, where))
      operands.push_back(argument);
  } else if (is_surveyed(context)) {
    return call;
  } else {
    operands.push_back(kernel);
    operands.insert(operands.end(), arguments.begin(), arguments.end());
  }
  return call_launcher(context, "__wavecc_launch_child", operands, where);
}

const Expression* call_device_runtime(Context& context, const Function& function, Expressions arguments,
                                      SourceLocation where) {
  const bool is_runtime_api = function.space == ExecutionSpace::Host && function.name.starts_with("cuda") &&
                              context.is_built_in(function.location);
  if (!is_runtime_api || context.is_unevaluated || context.user == nullptr || is_surveyed(context)) return nullptr;
  return call_library(context, formatted("__wavecc_device_{}", function.name), arguments, where);
}

}  // namespace wavecc::sema
