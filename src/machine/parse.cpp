// Reads machine IR back from its text, a line at a time.
#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "ir/assembly.h"
#include "machine/text.h"
#include "machine/verify.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

// So that a slip of the hand cannot ask for gigabytes.
constexpr uint32_t kMaxTemps = 1 << 22;
constexpr unsigned kWidestTuple = 32;

// The words of one line. Commas only separate, and a semicolon starts a comment.
class Line {
 public:
  Line(std::string_view text, size_t number) : rest_(text.substr(0, text.find(';'))), number_(number) { advance(); }

  bool at_end() const { return word_.empty(); }
  std::string_view peek() const { return word_; }
  std::string_view take() {
    if (at_end()) fail("the line ends too soon");
    const std::string_view word = word_;
    advance();
    return word;
  }
  bool accept(std::string_view word) { return word_ == word && (advance(), true); }
  void expect(std::string_view word) {
    if (!accept(word)) fail(formatted("expected '{}'", word));
  }

  template <typename Number>
  Number to_number(std::string_view digits) const {
    const bool is_hexadecimal = digits.starts_with("0x");
    Number number = 0;
    const auto [end, error] = std::from_chars(digits.data() + (is_hexadecimal ? 2 : 0), digits.data() + digits.size(),
                                              number, is_hexadecimal ? 16 : 10);
    if (error != std::errc() || end != digits.data() + digits.size())
      fail(formatted("'{}' is not a fitting number", digits));
    return number;
  }

  // NAME:NUMBER
  template <typename Number>
  bool accept_field(std::string_view name, Number& number) {
    if (!word_.starts_with(name) || !word_.substr(name.size()).starts_with(':')) return false;
    number = to_number<Number>(take().substr(name.size() + 1));
    return true;
  }

  bool accept_flag(std::string_view name, bool& flag) { return accept(name) && (flag = true, true); }

  // Reads the rest of the line, in any order, through a function that gives whether it took a word.
  template <typename Accept>
  void read_rest(Accept accept_one) {
    while (!at_end())
      if (!accept_one()) fail(formatted("'{}' does not belong here", word_));
  }

  [[noreturn]] void fail(std::string_view why) const { throw InputError(formatted("line {}: {}", number_, why)); }

 private:
  void advance() {
    constexpr std::string_view kGaps = " \t\r,";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kGaps), rest_.size()));
    word_ = rest_.substr(0, rest_.find_first_of(kGaps));
    rest_.remove_prefix(word_.size());
  }

  std::string_view rest_;
  std::string_view word_;
  size_t number_;
};

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

class FunctionReader {
 public:
  explicit FunctionReader(Function& function) : function_(function) {}

  void read_heading(Line& line) {
    function_.is_kernel = line.take() == "kernel";
    function_.name = line.take();
    KernelInputs& inputs = function_.inputs;
    line.read_rest([&] {
      return line.accept_field("locals", function_.local_bytes) || line.accept_field("user_sgprs", inputs.user_sgprs) ||
             line.accept_field("thread_ids", inputs.thread_id_dimensions) ||
             line.accept_flag("block_y", inputs.has_block_id[1]) ||
             line.accept_flag("block_z", inputs.has_block_id[2]) ||
             line.accept_flag("hidden", inputs.has_hidden_arguments) ||
             line.accept_flag("launch_words", inputs.has_launch_words) ||
             line.accept_flag("calls", function_.makes_calls);
    });
  }

  void read(Line& line) {
    if (line.accept("place")) return read_place(line);
    if (line.accept("tuple")) return read_tuple(line);
    if (line.accept("temp")) return read_traits(line);
    if (line.peek().ends_with(':')) return read_label(line);
    if (function_.blocks.empty()) line.fail("expected 'b0:'");
    Block& block = function_.blocks.back();
    if (line.accept("branch")) {
      block.branch = read_opcode(line);
      block.taken = read_block(line);
    } else if (line.accept("next")) {
      block.next = read_block(line);
    } else {
      read_instruction(line, block);
    }
    line.read_rest([] { return false; });
  }

 private:
  static BlockIndex read_block(Line& line) {
    if (!line.peek().starts_with('b')) line.fail("expected a block");
    return line.to_number<BlockIndex>(line.take().substr(1));
  }

  static isa::Op read_opcode(Line& line) {
    const std::string_view name = line.take();
    const std::optional<isa::Op> op = isa::find_op(name);
    if (!op) line.fail(formatted("there is no instruction '{}'", name));
    return *op;
  }

  // 4 or [4:7]
  static Operand to_registers(const Line& line, OperandKind kind, std::string_view text) {
    const size_t colon = text.find(':');
    const bool is_range = text.starts_with('[') && text.ends_with(']') && colon != std::string_view::npos;
    const auto first = line.to_number<uint32_t>(is_range ? text.substr(1, colon - 1) : text);
    const auto last = is_range ? line.to_number<uint32_t>(text.substr(colon + 1, text.size() - colon - 2)) : first;
    const uint32_t limit = kind == OperandKind::Named ? std::numeric_limits<uint8_t>::max() : kMaxTemps;
    if (last < first || last - first >= kWidestTuple || last >= limit) line.fail("these registers are out of range");
    return {kind, static_cast<uint8_t>(last - first + 1), first};
  }

  // A temporary is of the file in which it is first named.
  Operand declared(Operand temps) {
    for (auto id = static_cast<TempId>(function_.temps.size()); id < temps.value + temps.count; ++id)
      function_.temps.push_back({.tuple_start = id});
    is_named_.resize(function_.temps.size());
    for (TempId id = temps.value; id < temps.value + temps.count; ++id) {
      if (!is_named_[id]) function_.temps[id].is_vector = temps.is_vector();
      is_named_[id] = true;
    }
    return temps;
  }

  std::optional<Operand> accept_operand(Line& line) {
    const std::string_view word = line.peek();
    if (line.accept("_")) return Operand{};
    if (line.accept("undefined")) return undefined();
    if (line.accept("null")) return named(isa::kNull);
    if (line.accept("exec") || line.accept("exec_lo")) return named(isa::kExec, word == "exec" ? 2 : 1);
    if (word.starts_with("%s") || word.starts_with("%v"))
      return declared(
          to_registers(line, word[1] == 'v' ? OperandKind::Vector : OperandKind::Scalar, line.take().substr(2)));
    if (word.starts_with('s') && word.find_first_of("[0123456789") == 1)
      return to_registers(line, OperandKind::Named, line.take().substr(1));
    if (word.find_first_of("0123456789") != 0) return std::nullopt;
    const bool is_high = word.ends_with(".high");
    const bool is_wide = is_high || word.ends_with(".wide");
    const auto bits = line.to_number<uint32_t>(line.take().substr(0, is_wide ? word.find('.') : word.size()));
    return Operand{is_high ? OperandKind::HighConstant : OperandKind::Constant, static_cast<uint8_t>(is_wide ? 2 : 1),
                   bits};
  }

  Operand read_temps(Line& line) {
    const std::optional<Operand> operand = accept_operand(line);
    if (!operand || !operand->is_temp()) line.fail("expected a temporary");
    return *operand;
  }

  template <size_t N>
  size_t read_operands(Line& line, std::array<Operand, N>& operands) {
    for (size_t slot = 0; slot < N; ++slot) {
      const std::optional<Operand> operand = accept_operand(line);
      if (!operand) return slot;
      operands[slot] = *operand;
    }
    return N;
  }

  void read_place(Line& line) {
    MemoryPlace& place = function_.places.emplace_back();
    line.read_rest([&] {
      return line.accept_field("object", place.object) || line.accept_field("may_be", place.may_be) ||
             line.accept_field("base", place.base) || line.accept_field("offset", place.offset) ||
             line.accept_field("bytes", place.bytes);
    });
  }

  void read_tuple(Line& line) {
    const Operand tuple = read_temps(line);
    for (unsigned word = 0; word < tuple.count; ++word) {
      Temp& temp = function_.temps[tuple.value + word];
      if (temp.tuple_size != 1) line.fail("tuples must not overlap");
      temp.tuple_start = tuple.value;
      temp.tuple_size = tuple.count;
    }
    line.read_rest([] { return false; });
  }

  void read_traits(Line& line) {
    const TempId id = read_temps(line).value;
    Temp& temp = function_.temps[id];
    line.read_rest([&] {
      return line.accept_flag("mask", temp.is_lane_mask) || line.accept_flag("unspillable", temp.is_unspillable) ||
             line.accept_flag("carrier", temp.is_phi_carrier) || line.accept_field("fixed", temp.fixed_register) ||
             line.accept_field("slot", temp.spill_slot);
    });
  }

  void read_label(Line& line) {
    line.expect(formatted("b{}:", function_.blocks.size()));
    Block& block = function_.blocks.emplace_back();
    line.accept_field("depth", block.loop_depth);
    if (line.accept("threads"))
      while (line.peek().starts_with('b')) block.logical_predecessors.push_back(read_block(line));
    if (line.accept("wave"))
      while (line.peek().starts_with('b')) block.linear_predecessors.push_back(read_block(line));
    line.read_rest([] { return false; });
  }

  void read_phi(Line& line, Phi& phi) {
    while (!line.at_end()) {
      const BlockIndex from = read_block(line);
      const std::optional<Operand> value = accept_operand(line);
      if (!value) line.fail("expected an operand");
      phi.sources.push_back({from, *value});
    }
  }

  void read_instruction(Line& line, Block& block) {
    Instruction instruction;
    if (read_operands(line, instruction.dst) != 0) line.expect("=");
    if (line.accept("phi")) return read_phi(line, block.phis.emplace_back(Phi{instruction.dst[0], {}}));
    const std::string_view* kind = std::find(std::begin(kKindNames) + 1, std::end(kKindNames), line.peek());
    if (kind == std::end(kKindNames)) {
      instruction.op = read_opcode(line);
    } else {
      instruction.kind = static_cast<Kind>(kind - kKindNames);
      line.take();
    }
    read_operands(line, instruction.src);
    const uint32_t statement = instruction.kind == Kind::Assembly ? read_statement(line) : 0;
    line.read_rest([&] {
      bool is_taken = false;
      for_each_field(instruction,
                     [&](std::string_view name, auto& value, auto) { is_taken |= line.accept_field(name, value); });
      for (size_t bit = 0; bit < std::size(kFlagNames); ++bit) {
        if (!line.accept(kFlagNames[bit])) continue;
        instruction.flags |= 1U << bit;
        is_taken = true;
      }
      return is_taken;
    });
    if (instruction.kind == Kind::Assembly) instruction.reference = statement;
    block.instructions.push_back(instruction);
  }

  static uint32_t read_statement(Line& line) {
    if (!line.peek().starts_with(kAssemblyTextMark)) line.fail(formatted("expected '{}'", kAssemblyTextMark));
    const std::string_view word = line.take().substr(kAssemblyTextMark.size());
    std::string spelled;
    for (size_t index = 0; index < word.size(); ++index) {
      const bool is_escape = word[index] == '%';
      spelled += is_escape ? static_cast<char>(line.to_number<uint8_t>(formatted("0x{}", word.substr(index + 1, 2))))
                           : word[index];
      index += is_escape ? 2 : 0;
    }
    return ir::number_of(ir::read_assembly(spelled));
  }

  Function& function_;
  std::vector<bool> is_named_;  // by temporary
};

}  // namespace

bool is_text(std::string_view text) {
  while (!text.empty()) {
    const Line line(take_line(text), 0);
    if (!line.at_end()) return line.peek() == kTextFormat;
  }
  return false;
}

std::vector<Function> parse(std::string_view text, const isa::Target& target) {
  std::vector<Function> functions;
  std::optional<FunctionReader> reader;
  for (size_t number = 1; !text.empty(); ++number) {
    Line line(take_line(text), number);
    if (line.at_end()) continue;
    if (line.accept(kTextFormat)) {
      const auto version = line.to_number<unsigned>(line.take());
      if (version != kTextVersion && version != kTextVersionWithAssembly)
        line.fail("this machine IR was written by another version of wavecc");
    } else if (line.peek() == "kernel" || line.peek() == "function") {
      reader.emplace(functions.emplace_back()).read_heading(line);
    } else if (reader) {
      reader->read(line);
    } else {
      line.fail("expected 'kernel' or 'function'");
    }
  }
  for (const Function& function : functions) {
    const std::string fault = find_fault(function, target);
    if (!fault.empty()) throw InputError(formatted("in '{}', {}", function.name, fault));
  }
  return functions;
}

}  // namespace wavecc::machine
