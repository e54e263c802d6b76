// The constant evaluator's entries and limits.
#include "sema/constants/constant.h"

#include <cstdint>
#include <string>
#include <utility>

#include "sema/constants/arithmetic.h"
#include "sema/constants/evaluator.h"
#include "sema/unit.h"
#include "support/diagnostics.h"
#include "support/format.h"

namespace wavecc::sema {
namespace {

constexpr unsigned kMaxNesting = 6000;

std::optional<Scalar> finish(const Evaluator& evaluator, const Scalar& value, NotConstant* why) {
  if (!evaluator.has_failed()) return value;
  if (why != nullptr) *why = evaluator.failure();
  return std::nullopt;
}

std::optional<Scalar> evaluate_number(Unit& unit, const Expression& expression, NotConstant* why) {
  Evaluator evaluator(unit);
  return finish(evaluator, evaluator.evaluate(expression), why);
}

}  // namespace

Evaluator::Step::Step(Evaluator& evaluator, SourceLocation location)
    : evaluator_(evaluator), outer_location_(evaluator.location_) {
  if (location.is_valid()) evaluator.location_ = location;
  if (++evaluator.nesting_ > kMaxNesting) evaluator.fail("the evaluation nests too deeply");
  if (++evaluator.steps_ > evaluator.unit_.evaluation_budget().most_steps) evaluator.run_out_of_steps();
}

// Each overrun costs about a second, so a unit that is rejected anyway does not wait for every use of an endless loop.
void Evaluator::run_out_of_steps() {
  if (has_failed_) return;
  EvaluationBudget& budget = unit_.evaluation_budget();
  if (++budget.overruns > 1) unit_.diagnostics().stop_if_errors();
  fail(formatted("the evaluation takes over {} steps", budget.most_steps));
}

Scalar Evaluator::fail(std::string reason) {
  if (!has_failed_) failure_ = {location_, std::move(reason)};
  has_failed_ = true;
  return {};
}

Scalar Evaluator::evaluate(const Expression& expression) {
  location_ = expression.location;
  return full_value(expression);
}

std::optional<int64_t> evaluate_integer(Unit& unit, const Expression& expression, NotConstant* why) {
  if (expression.is(ExpressionKind::Integer)) return static_cast<int64_t>(expression.integer);
  const std::optional<Scalar> value = evaluate_number(unit, expression, why);
  if (!value) return std::nullopt;
  return static_cast<int64_t>(value->low());
}

bool overflows(Unit& unit, const Expression& expression) {
  Evaluator evaluator(unit);
  evaluator.evaluate(expression);
  return evaluator.has_overflowed();
}

std::optional<double> evaluate_floating(Unit& unit, const Expression& expression, NotConstant* why) {
  const std::optional<Scalar> value = evaluate_number(unit, expression, why);
  if (!value) return std::nullopt;
  return decode_floating(expression.type, value->bits);
}

std::optional<Declaration*> evaluate_address(Unit& unit, const Expression& expression, NotConstant* why) {
  Evaluator evaluator(unit);
  const Scalar address = evaluator.evaluate(expression);
  Declaration* whole = address.referent.declaration;
  if (const Constant* object = address.referent.object; object != nullptr && object->is_static && address.bits == 0) {
    whole = object->variable;
  }
  const bool is_null = !address.has_referent() && (address.bits == 0 || address.bits == kNullMemberOffset);
  if (whole == nullptr && !is_null) evaluator.fail("this is not the address of a whole function or static variable");
  if (!finish(evaluator, address, why)) return std::nullopt;
  return whole;
}

const Constant* constant_value(Unit& unit, Variable& variable, NotConstant* why) {
  if (variable.constant != nullptr && variable.constant->state == Constant::State::Final) return variable.constant;
  const Constant& object = Evaluator(unit).evaluate(variable);
  if (object.state == Constant::State::Final) return &object;
  if (why != nullptr) *why = object.failure;
  return nullptr;
}

bool has_constant_initializer(Unit& unit, Variable& variable, NotConstant* why) {
  return constant_value(unit, variable, why) != nullptr;
}

}  // namespace wavecc::sema
