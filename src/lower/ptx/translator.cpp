// PTX's statements: scopes, declarations, labels, branches and guards.
#include "lower/ptx/translator.h"

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lower/ptx/syntax.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::lower::ptx {
namespace {

constexpr size_t kLastingScopes = 2;  // the operands', and the function's own

const Rule* find_rule(const Instruction& instruction) {
  const std::span<const Rule> floating = instruction.has_floating_type() ? floating_rules() : std::span<const Rule>();
  for (const std::span<const Rule> rules :
       {floating, integer_rules(), bit_rules(), conversion_rules(), memory_rules(), warp_rules()}) {
    for (const Rule& rule : rules) {
      if (rule.opcode == instruction.opcode()) return &rule;
    }
  }
  return nullptr;
}

class Translator {
 public:
  Translator(Emitter& ir, Registers& registers, bool is_volatile)
      : ir_(ir), registers_(registers), is_volatile_(is_volatile) {}

  void translate(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      if (statement.kind != Statement::Kind::Label) continue;
      if (!labels_.emplace(statement.spelling, ir_.create_block()).second) {
        throw InputError(formatted("the PTX label '{}' appears twice in one asm statement", statement.spelling));
      }
    }
    for (const Statement& statement : statements) translate(statement);
  }

 private:
  void translate(const Statement& statement) {
    switch (statement.kind) {
      case Statement::Kind::OpenScope:
        registers_.scopes.emplace_back();
        return;
      case Statement::Kind::CloseScope:
        if (registers_.scopes.size() == kLastingScopes) throw InputError("a '}' in inline PTX closes nothing");
        return registers_.scopes.pop_back();
      case Statement::Kind::Registers:
        return declare(statement);
      case Statement::Kind::Label:
        return continue_in(labels_.at(statement.spelling));
      case Statement::Kind::Instruction:
        return translate_guarded(statement);
    }
  }

  void declare(const Statement& statement) {
    const std::optional<DataType> type = find_type(statement.spelling.substr(1));
    if (!type) throw InputError(formatted("PTX registers of type '{}' are not supported", statement.spelling));
    for (const std::string& name : statement.registers)
      registers_.scopes.back()[name] = create_register(ir_, type->bits);
  }

  void continue_in(ir::BlockId block) {
    ir_.jump(block);
    ir_.append_to(block);
  }

  void translate_guarded(const Statement& statement) {
    Instruction instruction(ir_, registers_, statement, is_volatile_);
    if (statement.guard.name.empty()) return translate_instruction(instruction);
    const ir::BlockId guarded = ir_.create_block();
    const ir::BlockId after = ir_.create_block();
    ir_.branch(instruction.read(statement.guard, kPredicate), guarded, after);
    ir_.append_to(guarded);
    translate_instruction(instruction);
    continue_in(after);
  }

  void translate_instruction(Instruction& instruction) {
    if (instruction.opcode() == "bra") {
      instruction.take("uni");
      const auto target = labels_.find(instruction.operand(0).name);
      if (target == labels_.end()) instruction.fail("needs a label of the same asm statement");
      ir_.jump(target->second);
      ir_.append_to(ir_.create_block());
    } else if (instruction.opcode() == "exit") {
      if (!ir_.function().is_kernel) instruction.fail("is supported only in a kernel's own body");
      ir_.return_value();
      ir_.append_to(ir_.create_block());
    } else if (const Rule* rule = find_rule(instruction)) {
      rule->translate(instruction);
    } else if (!translate_native(instruction)) {
      instruction.fail_unsupported();
    }
    instruction.check_all_taken();
  }

  Emitter& ir_;
  Registers& registers_;
  bool is_volatile_;
  std::map<std::string_view, ir::BlockId> labels_;
};

}  // namespace

void translate(Emitter& ir, Registers& registers, std::string_view text, std::span<const Binding> operands,
               bool is_volatile) {
  if (registers.scopes.empty()) registers.scopes.resize(kLastingScopes);
  auto& bound = registers.scopes[0];
  bound.clear();
  for (size_t index = 0; index < operands.size(); ++index) {
    bound[formatted("%{}", index)] = operands[index].home;
    if (!operands[index].name.empty()) bound[formatted("%[{}]", operands[index].name)] = operands[index].home;
  }
  const std::optional<std::string> native = native_statements(text);
  Translator(ir, registers, is_volatile).translate(parse(native ? *native : text));
}

}  // namespace wavecc::lower::ptx
