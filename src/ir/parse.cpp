#include "ir/parse.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <span>
#include <unordered_map>

#include "ir/assembly.h"
#include "ir/cfg.h"
#include "ir/migrate.h"
#include "ir/print.h"
#include "ir/spelling.h"
#include "ir/verify.h"
#include "isa/opcode.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ir {
namespace {

// Reads the words, numbers and signs of the text, a line at a time. A semicolon starts a comment.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  // Moves to the next line that is not empty.
  bool next_line() {
    while (!rest_.empty()) {
      line_ = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
      ++line_number_;
      if (!at_line_end()) return true;
    }
    return false;
  }

  char peek() {
    line_.remove_prefix(std::min(line_.find_first_not_of(" \t\r"), line_.size()));
    return line_.empty() ? ';' : line_[0];
  }
  bool at_line_end() { return peek() == ';'; }

  bool accept(char sign) {
    if (peek() != sign) return false;
    line_.remove_prefix(1);
    return true;
  }
  bool accept(std::string_view word) {
    if (peek_word() != word) return false;
    line_.remove_prefix(word.size());
    return true;
  }
  template <typename Text>
  void expect(Text text) {
    if (!accept(text)) fail(formatted("expected '{}'", text));
  }

  std::string_view peek_word() {
    peek();
    auto is_part = [](char c) { return is_word_character(c) || c == '-' || c == '+'; };
    return line_.substr(0, std::ranges::find_if_not(line_, is_part) - line_.begin());
  }
  std::string_view word() {
    const std::string_view found = peek_word();
    if (found.empty()) fail("expected a word");
    line_.remove_prefix(found.size());
    return found;
  }

  template <typename Enum>
  std::optional<Enum> accept_one_of(std::span<const std::string_view> words) {
    const auto found = std::ranges::find(words, peek_word());
    if (found == words.end()) return std::nullopt;
    word();
    return static_cast<Enum>(found - words.begin());
  }
  template <typename Enum>
  Enum one_of(std::span<const std::string_view> words) {
    if (const std::optional<Enum> found = accept_one_of<Enum>(words)) return *found;
    fail(formatted("expected a word like '{}'", words[1]));
  }

  uint64_t number() { return to_number(word()); }
  uint64_t number_after(std::string_view key) { return expect(key), number(); }
  uint32_t alignment() {
    const uint64_t bytes = number();
    if (!std::has_single_bit(bytes) || bytes > UINT32_MAX) fail("an alignment must be a power of two");
    return bytes;
  }
  // A word such as b12 or p3.
  bool is_at_numbered(char letter) {
    return peek() == letter && line_.size() > 1 && line_[1] >= '0' && line_[1] <= '9';
  }

  uint64_t to_number(std::string_view digits, int base = 10) {
    const bool is_negative = digits.starts_with('-');
    digits.remove_prefix(is_negative ? 1 : 0);
    if (digits.starts_with("0x")) digits.remove_prefix(2), base = 16;
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc() || end != digits.data() + digits.size()) fail("expected a number");
    return is_negative ? -value : value;
  }

  std::string name() {
    if (!accept('"')) return std::string(word());
    const size_t end = line_.find('"');
    if (end == std::string_view::npos) fail("the quoted name does not end");
    std::string text;
    for (size_t i = 0; i < end; ++i) {
      const bool is_escape = line_[i] == '\\';
      text += is_escape ? static_cast<char>(to_number(line_.substr(i + 1, 2), 16)) : line_[i];
      i += is_escape ? 2 : 0;
    }
    line_.remove_prefix(end + 1);
    return text;
  }

  [[noreturn]] void fail(std::string_view message) const {
    throw InputError(formatted("IR line {}: {}", line_number_, message));
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  unsigned line_number_ = 0;
};

struct NamedDefinition {
  bool is_function = false;
  uint32_t index = 0;
};
using SymbolTable = std::unordered_map<std::string, NamedDefinition>;

NamedDefinition read_symbol(Reader& in, const SymbolTable& symbols) {
  in.expect('@');
  const std::string name = in.name();
  const auto found = symbols.find(name);
  if (found == symbols.end()) in.fail(formatted("nothing is named '{}'", name));
  return found->second;
}

class FunctionParser {
 public:
  FunctionParser(Reader& in, const SymbolTable& symbols, Function& function)
      : in_(in), symbols_(symbols), function_(function) {}

  void parse() {
    parse_signature();
    while (true) {
      if (!in_.at_line_end()) in_.fail("expected the end of the line");
      if (!in_.next_line()) in_.fail("expected '}'");
      if (in_.accept('}')) break;
      if (in_.accept("argument")) {
        parse_argument();
      } else if (in_.accept("slot")) {
        parse_slot();
      } else if (in_.is_at_numbered('b')) {
        parse_label();
      } else {
        parse_instruction();
      }
    }
    connect_blocks();
  }

 private:
  void parse_signature() {
    in_.expect('(');
    while (!in_.accept(')')) {
      if (!function_.parameters.empty()) in_.expect(',');
      function_.parameters.push_back(in_.one_of<Type>(kTypeNames));
    }
    if (in_.accept(':')) function_.result = in_.one_of<Type>(kTypeNames);
    function_.linkage = in_.accept_one_of<Linkage>(kLinkageNames).value_or(Linkage::External);
    function_.inlining = in_.accept_one_of<Inlining>(kInliningNames).value_or(Inlining::Default);
    if (in_.accept("max_threads")) function_.max_block_threads = in_.number();
    if (in_.accept("min_blocks")) function_.min_resident_blocks = in_.number();
    if (in_.accept("max_registers")) function_.max_registers = in_.number();
    function_.has_integer_addresses = in_.accept("integer_addresses");
    in_.expect('{');
  }

  void parse_argument() {
    KernelArgument& argument = function_.kernel_arguments.emplace_back();
    argument.name = in_.name();
    argument.offset = in_.number_after("offset");
    argument.size = in_.number_after("size");
    in_.expect("align");
    argument.alignment = in_.alignment();
    argument.is_pointer = in_.accept("pointer");
    argument.is_restrict = in_.accept("restrict");
  }

  void parse_slot() {
    in_.expect('$');
    if (in_.number() != function_.stack_slots.size()) in_.fail("slots must be numbered in order");
    const uint32_t size = in_.number_after("size");
    in_.expect("align");
    function_.stack_slots.push_back({size, in_.alignment()});
  }

  BlockId parse_block_name() {
    in_.expect('b');
    return in_.number();
  }

  void parse_label() {
    if (parse_block_name() != add_block(function_)) in_.fail("blocks must be numbered in order");
    in_.expect(':');
    if (in_.accept("unroll")) function_.blocks.back().unroll = in_.number();
  }

  // A value may be used before the line that defines it.
  Value named_value() {
    auto [entry, is_new] = values_.try_emplace(in_.word());
    if (is_new) entry->second = function_.create({.op = Op::Phi});
    return entry->second;
  }

  void parse_instruction() {
    if (function_.blocks.empty()) in_.fail("expected a block's label");
    Instruction instruction{.block = static_cast<BlockId>(function_.blocks.size() - 1)};
    const bool has_name = in_.accept('%');
    const Value value = has_name ? named_value() : function_.create({});
    if (has_name) {
      if (function_[value].block != kNoBlock) in_.fail("the value is defined twice");
      in_.expect(':');
      instruction.type = in_.one_of<Type>(kTypeNames);
      in_.expect('=');
    }
    const std::optional<Op> op = find_op(in_.word());
    if (!op) in_.fail("unknown operation");
    instruction.op = *op;
    if (names_instruction(instruction.op)) instruction.immediate = parse_machine_op();
    if (is_assembly(instruction.op)) instruction.immediate = number_of(read_assembly(in_.name()));
    parse_operands(instruction, value);
    parse_attributes(instruction);
    function_[value] = std::move(instruction);
    function_.blocks.back().body.push_back(value);
  }

  unsigned parse_machine_op() {
    const std::string_view name = in_.word();
    for (unsigned op = 0; op < isa::kOpCount; ++op)
      if (isa::info(static_cast<isa::Op>(op)).name == name) return op;
    in_.fail("unknown machine instruction");
  }

  void parse_operands(Instruction& instruction, Value value) {
    if (in_.at_line_end() || (info(instruction.op).operand_count == 0 && instruction.op != Op::Jump)) return;
    do {
      if (instruction.op == Op::Phi) {
        phi_sources_[value.index].push_back(parse_block_name());
        in_.expect(':');
      }
      if (has_property(instruction.op, kTerminator) && in_.is_at_numbered('b')) {
        function_.blocks.back().successors.push_back(parse_block_name());
      } else {
        instruction.operands.push_back(parse_operand());
      }
    } while (in_.accept(','));
  }

  Value parse_operand() {
    if (in_.accept('%')) return named_value();
    if (in_.accept('$')) return function_.leaf(Op::StackAddress, Type::Ptr, in_.number());
    if (in_.accept("arguments")) return function_.leaf(Op::KernelArguments, Type::Ptr);
    if (in_.peek() == '@') {
      const NamedDefinition symbol = read_symbol(in_, symbols_);
      return function_.leaf(symbol.is_function ? Op::FunctionAddress : Op::GlobalAddress, Type::Ptr, symbol.index);
    }
    if (in_.is_at_numbered('p')) {
      in_.expect('p');
      const uint64_t index = in_.number();
      if (index >= function_.parameters.size()) in_.fail("there is no such parameter");
      return function_.leaf(Op::Parameter, function_.parameters[index], index);
    }
    const Type type = in_.one_of<Type>(kTypeNames);
    if (in_.accept("undefined")) return function_.leaf(Op::Undefined, type);
    return function_.leaf(Op::Constant, type, parse_constant(type));
  }

  uint64_t parse_constant(Type type) {
    const std::string_view text = in_.word();
    if ((type != Type::F32 && type != Type::F64) || text.starts_with("0x")) return in_.to_number(text);
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ptr != text.data() + text.size())
      in_.fail("expected a number");
    return type == Type::F32 ? std::bit_cast<uint32_t>(static_cast<float>(number)) : std::bit_cast<uint64_t>(number);
  }

  void parse_attributes(Instruction& instruction) {
    if (!is_assembly(instruction.op) && in_.accept('#')) instruction.immediate = in_.number();
    instruction.space = in_.accept_one_of<AddressSpace>(kSpaceNames).value_or(AddressSpace::Generic);
    instruction.width = in_.accept_one_of<Width>(kWidthNames).value_or(Width::Whole);
    if (in_.accept("align")) instruction.alignment_log2 = std::countr_zero(in_.alignment());
    while (const std::optional<unsigned> bit = in_.accept_one_of<unsigned>(kFlagNames)) instruction.flags |= 1U << *bit;
  }

  // Predecessors are known only now, so this is also when the phis' operands are put in their order.
  void connect_blocks() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      for (const BlockId successor : function_.blocks[block].successors) {
        if (successor >= function_.blocks.size()) in_.fail(formatted("there is no block b{}", successor));
        function_.blocks[successor].predecessors.push_back(block);
      }
    }
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      for (const Value phi : phis(function_, block)) {
        const std::vector<BlockId>& sources = phi_sources_[phi.index];
        const SmallVector<BlockId, 2>& predecessors = function_.blocks[block].predecessors;
        if (!std::ranges::is_permutation(sources, predecessors))
          in_.fail(formatted("a phi in b{} does not name the block's predecessors", block));
        const SmallVector<Value, 3> written = function_[phi].operands;
        for (size_t i = 0; i < sources.size(); ++i)
          function_[phi].operands[predecessor_index(function_, block, sources[i])] = written[i];
      }
    }
  }

  Reader& in_;
  const SymbolTable& symbols_;
  Function& function_;
  std::unordered_map<std::string_view, Value> values_;
  std::unordered_map<uint32_t, std::vector<BlockId>> phi_sources_;
};

void parse_global(Reader& in, const SymbolTable& symbols, Global& global) {
  global.linkage = in.accept_one_of<Linkage>(kLinkageNames).value_or(Linkage::External);
  global.space = in.one_of<AddressSpace>(kSpaceNames);
  global.size = in.number_after("size");
  in.expect("align");
  global.alignment = in.alignment();
  global.is_defined = !in.accept("declared");
  global.is_dynamic_shared = in.accept("dynamic");
  global.is_host_visible = in.accept("host_visible");
  global.is_immutable = in.accept("immutable");
  if (in.accept("bytes")) {
    const std::string_view digits = in.word();
    for (size_t i = 0; i < digits.size(); i += 2) global.bytes.push_back(in.to_number(digits.substr(i, 2), 16));
    if (global.bytes.size() > global.size) in.fail("there are more bytes than the variable holds");
  }
  while (in.accept("pointer")) {
    const uint64_t offset = in.number();
    if (offset > global.size || global.size - offset < 8) in.fail("the pointer is outside the variable");
    const NamedDefinition target = read_symbol(in, symbols);
    global.pointers.push_back({offset, target.is_function, target.index, static_cast<int64_t>(in.number())});
  }
}

// A first reading finds the names, so that the second can refer to those further down.
SymbolTable declare_symbols(Reader in, Module& module) {
  SymbolTable symbols;
  while (in.next_line()) {
    const bool is_kernel = in.accept("kernel");
    const bool is_function = is_kernel || in.accept("function");
    if (!is_function && !in.accept("variable")) continue;
    in.expect('@');
    const std::string name = in.name();
    const uint32_t index = is_function ? module.functions.size() : module.globals.size();
    if (!symbols.try_emplace(name, NamedDefinition{is_function, index}).second)
      in.fail(formatted("'{}' is defined twice", name));
    if (is_function) {
      module.functions.emplace_back().name = name;
      module.functions.back().is_kernel = is_kernel;
    } else {
      module.globals.emplace_back().name = name;
    }
  }
  return symbols;
}

}  // namespace

Module parse(std::string_view text) {
  Reader in(text);
  const size_t space = kTextHeader.find(' ');
  if (!in.next_line() || !in.accept(kTextHeader.substr(0, space))) in.fail("this is not wavecc's IR");
  const bool is_version_1 = in.accept("1");
  // Later versions only add to version 2.
  if (!is_version_1 && !in.accept("2") && !in.accept(kTextHeader.substr(space + 1)) && !in.accept(kWaveVersion) &&
      !in.accept(kCoherentVersion) && !in.accept(kRegistersVersion))
    in.fail("this IR was written by another version of wavecc");
  Module module;
  const SymbolTable symbols = declare_symbols(in, module);
  while (in.next_line()) {
    if (in.accept("flush_f32_denormals")) {
      module.flush_f32_denormals = true;
    } else if (in.accept("coherent_loads")) {
      module.coherent_loads = true;
    } else if (in.accept("variable")) {
      parse_global(in, symbols, module.globals[read_symbol(in, symbols).index]);
    } else if (in.accept("kernel") || in.accept("function")) {
      FunctionParser(in, symbols, module.functions[read_symbol(in, symbols).index]).parse();
    } else {
      in.fail("expected a variable, kernel or function");
    }
    if (!in.at_line_end()) in.fail("expected the end of the line");
  }
  for (const Function& function : module.functions) {
    const std::string fault = find_fault(module, function);
    if (!fault.empty()) throw InputError(formatted("malformed IR in '{}': {}", function.name, fault));
  }
  if (is_version_1) migrate_from_version_1(module);
  return module;
}

}  // namespace wavecc::ir
