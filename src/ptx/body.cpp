#include "ptx/body.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "ptx/rules.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using ir::Op;

constexpr uint64_t kMaxLocalBytes = 512 << 10;
constexpr uint64_t kMaxSharedBytes = 256 << 10;
constexpr size_t kMaxScopeDepth = 256;

using RuleIndex = std::unordered_map<std::string_view, const Rule*>;

RuleIndex index_of(std::initializer_list<std::span<const Rule>> tables) {
  RuleIndex index;
  for (const std::span<const Rule> table : tables)
    for (const Rule& rule : table) index.emplace(rule.opcode, &rule);
  return index;
}

const Rule* find_rule(const Instruction& instruction) {
  static const RuleIndex kFloating = index_of({floating_rules()});
  static const RuleIndex kAll =
      index_of({integer_rules(), video_rules(), bit_rules(), conversion_rules(), comparison_rules(), memory_rules(),
                asynchronous_rules(), warp_rules(), matrix_rules(), image_rules(), call_rules(), stack_rules(),
                floating_rules()});
  const bool is_floating =
      instruction.next_type().value_or(kU32).is_float() && kFloating.contains(instruction.opcode());
  const RuleIndex& index = is_floating ? kFloating : kAll;
  const auto found = index.find(instruction.opcode());
  return found == index.end() ? nullptr : found->second;
}

class Translator {
 public:
  Translator(Emitter& ir, Names& names, Volatility volatility, const std::function<void()>& write_return)
      : ir_(ir), names_(names), volatility_(volatility), write_return_(write_return) {}

  void translate(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      if (const auto* mark = std::get_if<Mark>(&statement)) follow_braces(*mark);
      if (const auto* label = std::get_if<Label>(&statement)) define(*label);
    }
    open_ = {0};
    opened_ = 0;
    for (const Statement& statement : statements) std::visit([&](const auto& each) { translate(each); }, statement);
  }

 private:
  struct Place {
    const Label* label = nullptr;
    ir::BlockId block = ir::kNoBlock;
  };

  // A label is known throughout its braces, so those are numbered, alike in both passes.
  void follow_braces(Mark mark) {
    if (mark == Mark::OpenScope) open_.push_back(++opened_);
    if (mark == Mark::CloseScope && open_.size() > 1) open_.pop_back();
  }

  void define(const Label& label) {
    const Place place = {&label, label.targets.empty() ? ir_.create_block() : ir::kNoBlock};
    if (!labels_.emplace(std::pair(open_.back(), label.name), place).second)
      throw InputError(formatted("the label '{}' is defined twice", label.name), label.location);
  }

  const Place& find_label(const Instruction& in, std::string_view name) const {
    for (auto scope = open_.rbegin(); scope != open_.rend(); ++scope)
      if (const auto found = labels_.find({*scope, name}); found != labels_.end()) return found->second;
    in.fail(formatted("names '{}', which is no label of the same function or asm statement", name));
  }

  ir::BlockId find_target(const Instruction& in, std::string_view name) const {
    const ir::BlockId block = find_label(in, name).block;
    if (block == ir::kNoBlock) in.fail(formatted("cannot go to the list '{}'", name));
    return block;
  }

  void translate(Mark mark) {
    follow_braces(mark);
    if (mark == Mark::NoUnroll) ir_.function().blocks[ir_.block()].unroll = 1;
    if (mark == Mark::OpenScope) names_.scopes.emplace_back();
    if (names_.scopes.size() > kMaxScopeDepth) throw InputError("braces are nested too deeply", ir_.location());
    if (mark != Mark::CloseScope) return;
    if (names_.scopes.size() == Names::kOutermostScopes) throw InputError("a '}' closes nothing", ir_.location());
    names_.scopes.pop_back();
  }

  void translate(const Variable& variable) { declare_local(ir_, names_.scopes.back(), variable); }

  void translate(const Label& label) {
    if (label.targets.empty()) ir_.continue_in(labels_.at({open_.back(), label.name}).block);
  }

  void translate(const Operation& operation) {
    ir_.set_location(operation.location);
    Instruction in(ir_, names_, operation, volatility_);
    const ir::Value guard = operation.guard.name.empty() ? ir::Value{} : in.read(operation.guard, kPredicate);
    if (operation.opcode == "bra") {
      in.take("uni");
      const ir::BlockId target = find_target(in, in.operand(0).name);
      const ir::BlockId next = ir_.create_block();
      guard ? ir_.branch(guard, target, next) : ir_.jump(target);
      ir_.append_to(next);
    } else if (guard) {
      ir_.when(guard, [&] { translate(in); });
    } else {
      translate(in);
    }
    in.check_all_used();
  }

  void translate(Instruction& in) {
    if (const Rule* rule = find_rule(in)) return rule->translate(in);
    if (in.opcode() == "ret" && write_return_) {
      in.take("uni");
      write_return_();
    } else if (in.opcode() == "brx") {
      in.require("idx");
      in.take("uni");
      const std::vector<Operand>& targets = find_label(in, in.operand(1).name).label->targets;
      if (targets.empty()) in.fail("needs a list of targets");
      search(in, in.read(0, kU32), targets, 0);
    } else {
      if (!translate_native(in)) in.fail_unsupported();
      return;
    }
    ir_.append_to(ir_.create_block());
  }

  // `first` is the index of the first of these targets.
  void search(const Instruction& in, ir::Value index, std::span<const Operand> targets, size_t first) {
    if (targets.size() == 1) return ir_.jump(find_target(in, targets[0].name));
    const size_t half = targets.size() / 2;
    const ir::BlockId lower = ir_.create_block();
    const ir::BlockId upper = ir_.create_block();
    ir_.branch(ir_.compare(Op::UnsignedLess, index, first + half), lower, upper);
    ir_.append_to(lower);
    search(in, index, targets.first(half), first);
    ir_.append_to(upper);
    search(in, index, targets.subspan(half), first + half);
  }

  Emitter& ir_;
  Names& names_;
  Volatility volatility_;
  const std::function<void()>& write_return_;
  std::map<std::pair<unsigned, std::string_view>, Place> labels_;
  std::vector<unsigned> open_ = {0};
  unsigned opened_ = 0;
};

}  // namespace

void translate_statements(Emitter& ir, Names& names, std::span<const Statement> statements, Volatility volatility,
                          const std::function<void()>& write_return) {
  Translator(ir, names, volatility, write_return).translate(statements);
}

Symbol& declare(Scope& scope, const Variable& variable) {
  return scope.symbols[std::string(variable.name)] = {.kind = Symbol::Kind::Variable,
                                                      .space = variable.space,
                                                      .type = variable.type,
                                                      .vector_size = variable.vector_size,
                                                      .is_array = variable.is_array,
                                                      .is_managed = variable.is_managed};
}

ir::Global make_global(const Variable& variable) {
  auto fail = [&](std::string_view why) {
    throw InputError(formatted("'{}' {}", variable.name, why), variable.location);
  };
  const bool is_shared = variable.space == Space::Shared;
  if (is_shared && variable.bytes > kMaxSharedBytes) fail("is too large for shared memory");
  ir::Global global;
  global.name = variable.name;
  global.location = variable.location;
  global.linkage = variable.linkage;
  global.space = is_shared                         ? ir::AddressSpace::Shared
                 : variable.space == Space::Global ? ir::AddressSpace::Global
                                                   : ir::AddressSpace::Constant;
  global.size = variable.bytes;
  global.alignment = variable.alignment;
  global.is_dynamic_shared = is_shared && variable.is_extern && variable.bytes == 0;
  global.is_defined = !variable.is_extern || global.is_dynamic_shared;
  for (const auto& [offset, value] : variable.initialisers) {
    constexpr uint64_t kMaxInitialisedBytes = 1 << 28;
    if (offset > kMaxInitialisedBytes) fail("has too many initial values");
    const std::optional<uint64_t> bits = value.is_number() ? bits_of_number(value, variable.type) : 0;
    if (!bits) fail("has an initial value of the wrong type");
    global.bytes.resize(offset + variable.type.bytes());
    for (unsigned byte = 0; byte < variable.type.bytes(); ++byte) global.bytes[offset + byte] = *bits >> 8 * byte;
  }
  return global;
}

Symbol& declare_local(Emitter& ir, Scope& scope, const Variable& variable) {
  if (variable.numbered) {
    Scope::Family& family = scope.families[std::string(variable.name)];
    family = {{.type = variable.type, .vector_size = variable.vector_size}, *variable.numbered};
    return family.pattern;
  }
  Symbol& symbol = declare(scope, variable);
  if (variable.space == Space::Register) return symbol = make_register(ir, variable.type, variable.vector_size);
  if (variable.space == Space::Local || variable.space == Space::Parameter) {
    if (variable.bytes > kMaxLocalBytes)
      throw InputError(formatted("'{}' is too large for local memory", variable.name), variable.location);
    // A scalar parameter is passed as at least a word.
    symbol.address = ir.create_stack_slot(std::max<uint32_t>(variable.bytes, 4), std::max(variable.alignment, 4U));
    return symbol;
  }
  if (std::ranges::any_of(variable.initialisers, [](const Initialiser& each) { return !each.value.is_number(); }))
    throw InputError("only a variable at module scope can be initialised with an address", variable.location);
  if (variable.is_managed) throw InputError("a managed variable must be at module scope", variable.location);
  symbol.index = ir.surroundings().add_variable(make_global(variable));
  return symbol;
}

}  // namespace wavecc::ptx
