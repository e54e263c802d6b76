// asm statements. Their text means nothing here; only the operands are checked.
#include <vector>

#include "sema/expressions/expressions.h"
#include "sema/statements/statements.h"
#include "sema/unit.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

class AsmParser {
 public:
  explicit AsmParser(Context& context) : context_(context) {}

  // `::` is one token, but ends two sections.
  bool accept_colon() {
    if (std::exchange(is_inside_double_colon_, false)) return true;
    is_inside_double_colon_ = context_.accept(colon_colon);
    return is_inside_double_colon_ || context_.accept(colon);
  }

  std::span<const AsmOperand> parse_operands(bool are_outputs) {
    std::vector<AsmOperand> operands;
    while (!is_inside_double_colon_ && (context_.at(string) || context_.at(left_bracket))) {
      AsmOperand& operand = operands.emplace_back();
      if (context_.accept(left_bracket)) {
        operand.name = context_.expect(identifier)->text();
        context_.expect(right_bracket);
      }
      operand.constraint = parse_narrow_string(context_);
      const Expression* value = resolved(context_, parse_parenthesized(context_));
      if (are_outputs && (!value->is_lvalue() || value->type->is_const()))
        throw Rejection(value->location, "invalid lvalue in asm output");
      operand.value = are_outputs ? value : decay(context_, value);
      // AMD's registers hold vectors, and whatever else can be copied as bytes.
      const Type* type = operand.value->type;
      const bool is_for_amdgpu = operand.constraint.find_first_of("vsa{0123456789") != std::string_view::npos;
      if (!type->is_scalar() && !(is_for_amdgpu && type->is_class() && context_.unit.is_trivial_for_calls(type)))
        throw Rejection(value->location, "an asm operand must have scalar type, not '{}'", to_string(value->type));
      context_.accept(comma);  // nvcc does not insist on it
    }
    return context_.arena.copy(operands);
  }

  std::span<const std::string_view> parse_clobbers() {
    std::vector<std::string_view> clobbers;
    while (context_.at(string)) {
      clobbers.push_back(parse_narrow_string(context_));
      if (!context_.accept(comma)) break;
    }
    return context_.arena.copy(clobbers);
  }

 private:
  Context& context_;
  bool is_inside_double_colon_ = false;
};

}  // namespace

const Statement* parse_asm(Context& context) {
  Statement* statement = make_statement(context, StatementKind::Asm, context.expect(kw_asm)->location);
  AsmStatement& assembly = *context.arena.make<AsmStatement>();
  while (context.at(kw_volatile) || context.at(kw_inline)) assembly.is_volatile |= (context.token++)->is(kw_volatile);
  if (context.at(kw_goto)) reject_unsupported(context.here(), "'asm goto' is");
  context.expect(left_paren);
  assembly.text_location = context.here();
  assembly.text = parse_narrow_string(context);
  AsmParser parser(context);
  assembly.is_extended = parser.accept_colon();
  assembly.outputs = parser.parse_operands(/*are_outputs=*/true);
  if (parser.accept_colon()) assembly.inputs = parser.parse_operands(/*are_outputs=*/false);
  if (parser.accept_colon()) assembly.clobbers = parser.parse_clobbers();
  context.expect(right_paren);
  context.expect_semicolon("asm statement");
  statement->assembly = &assembly;
  return statement;
}

}  // namespace wavecc::sema
