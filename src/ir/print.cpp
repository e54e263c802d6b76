#include "ir/print.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "ir/assembly.h"
#include "ir/queries.h"
#include "ir/spelling.h"
#include "isa/opcode.h"
#include "support/format.h"

namespace wavecc::ir {
namespace {

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\') {
      append_formatted(out, "\\{:02x}", static_cast<uint8_t>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

std::string header_of(const Module& module) {
  auto has_any = [&](Op first, Op last) {
    return std::ranges::any_of(module.functions, [&](const Function& function) {
      return std::ranges::any_of(function.instructions,
                                 [&](const Instruction& each) { return each.op >= first && each.op <= last; });
    });
  };
  const std::string_view name = kTextHeader.substr(0, kTextHeader.find(' '));
  if (std::ranges::any_of(module.functions, &Function::limits_registers))
    return formatted("{} {}", name, kRegistersVersion);
  if (module.coherent_loads || has_any(Op::IsKnown, Op::IsKnown)) return formatted("{} {}", name, kCoherentVersion);
  return has_any(Op::WaveLane, Op::PureAssembly) ? formatted("{} {}", name, kWaveVersion) : std::string(kTextHeader);
}

class Printer {
 public:
  explicit Printer(const Module& module, std::vector<PrintedInstruction>* printed = nullptr)
      : module_(module), printed_(printed) {
    for (const Function& function : module.functions) function_names_.push_back(unique_name(function.name));
    for (const Global& global : module.globals) global_names_.push_back(unique_name(global.name));
  }

  std::string print_module() {
    append_formatted(out_, "{}\n{}", header_of(module_), module_.flush_f32_denormals ? "flush_f32_denormals\n" : "");
    if (module_.coherent_loads) out_ += "coherent_loads\n";
    for (size_t i = 0; i < module_.globals.size(); ++i) print_global(module_.globals[i], global_names_[i]);
    for (size_t i = 0; i < module_.functions.size(); ++i) {
      out_ += '\n';
      print_function(module_.functions[i], function_names_[i]);
    }
    return std::move(out_);
  }

  std::string print_alone(const Function& function) {
    names_.clear();
    print_function(function, unique_name(function.name));
    return std::move(out_);
  }

 private:
  // Internal symbols may share a name, or have none, but the text tells them apart by name alone.
  std::string unique_name(const std::string& wanted) {
    std::string name = wanted;
    for (size_t suffix = names_.size(); name.empty() || !names_.insert(name).second; ++suffix)
      name = formatted("{}.{}", wanted, suffix);
    return "@" + (std::ranges::all_of(name, is_word_character) ? name : quoted(name));
  }

  void print_word_if(bool condition, std::string_view word) {
    if (condition) append_formatted(out_, " {}", word);
  }

  void print_global(const Global& global, const std::string& name) {
    append_formatted(out_, "variable {} {} {} size {} align {}", name, kLinkageNames[static_cast<int>(global.linkage)],
                     name_of(global.space), global.size, global.alignment);
    print_word_if(!global.is_defined, "declared");
    print_word_if(global.is_dynamic_shared, "dynamic");
    print_word_if(global.is_host_visible, "host_visible");
    print_word_if(global.is_immutable, "immutable");
    print_word_if(!global.bytes.empty(), "bytes ");
    constexpr std::string_view kDigits = "0123456789abcdef";
    for (const uint8_t byte : global.bytes) out_ += {kDigits[byte >> 4], kDigits[byte & 15]};
    for (const PointerInitialiser& pointer : global.pointers) {
      append_formatted(out_, " pointer {} {} {}", pointer.offset,
                       (pointer.is_function ? function_names_ : global_names_)[pointer.target], pointer.addend);
    }
    out_ += '\n';
  }

  void print_function(const Function& function, const std::string& name) {
    append_formatted(out_, "{} {}(", function.is_kernel ? "kernel" : "function", name);
    for (size_t i = 0; i < function.parameters.size(); ++i)
      append_formatted(out_, "{}{}", i == 0 ? "" : ", ", name_of(function.parameters[i]));
    append_formatted(out_, "): {} {}", name_of(function.result), kLinkageNames[static_cast<int>(function.linkage)]);
    print_word_if(function.inlining != Inlining::Default, kInliningNames[static_cast<int>(function.inlining)]);
    if (function.max_block_threads != 1024) append_formatted(out_, " max_threads {}", function.max_block_threads);
    if (function.min_resident_blocks > 1) append_formatted(out_, " min_blocks {}", function.min_resident_blocks);
    if (function.max_registers != 0) append_formatted(out_, " max_registers {}", function.max_registers);
    print_word_if(function.has_integer_addresses, "integer_addresses");
    out_ += " {\n";
    for (const KernelArgument& argument : function.kernel_arguments) {
      append_formatted(out_, "  argument {} offset {} size {} align {}", quoted(argument.name), argument.offset,
                       argument.size, argument.alignment);
      print_word_if(argument.is_pointer, "pointer");
      print_word_if(argument.is_restrict, "restrict");
      out_ += '\n';
    }
    for (size_t i = 0; i < function.stack_slots.size(); ++i) {
      append_formatted(out_, "  slot ${} size {} align {}\n", i, function.stack_slots[i].size,
                       function.stack_slots[i].alignment);
    }
    print_blocks(function);
    out_ += "}\n";
  }

  void print_blocks(const Function& function) {
    numbers_.assign(function.value_count(), Value::kNone);
    uint32_t next = 0;
    for (const Block& block : function.blocks)
      for (const Value value : block.body)
        if (function[value].type != Type::Void) numbers_[value.index] = next++;
    for (size_t id = 0; id < function.blocks.size(); ++id) {
      const Block& block = function.blocks[id];
      append_formatted(out_, "b{}:", id);
      if (block.unroll != 0) append_formatted(out_, " unroll {}", static_cast<int32_t>(block.unroll));
      out_ += '\n';
      for (const Value value : block.body) print_instruction(function, block, value);
    }
  }

  void print_instruction(const Function& function, const Block& block, Value value) {
    const Instruction& instruction = function[value];
    if (printed_ != nullptr) printed_->push_back({out_.size(), instruction.location});
    out_ += "  ";
    if (instruction.type != Type::Void)
      append_formatted(out_, "%{}: {} = ", numbers_[value.index], name_of(instruction.type));
    out_ += info(instruction.op).name;
    if (names_instruction(instruction.op))
      append_formatted(out_, " {}", isa::info(static_cast<isa::Op>(instruction.immediate)).name);
    if (is_assembly(instruction.op)) out_ += ' ' + quoted(assembly_numbered(instruction.immediate).spelled());
    const char* separator = " ";
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      out_ += std::exchange(separator, ", ");
      if (instruction.op == Op::Phi && i < block.predecessors.size())
        append_formatted(out_, "b{}: ", block.predecessors[i]);
      print_operand(function, instruction.operands[i]);
    }
    if (has_property(instruction.op, kTerminator))
      for (const BlockId successor : block.successors)
        append_formatted(out_, "{}b{}", std::exchange(separator, ", "), successor);
    if (instruction.immediate != 0 && !names_instruction(instruction.op) && !is_assembly(instruction.op))
      append_formatted(out_, " #{}", instruction.immediate);
    print_word_if(instruction.space != AddressSpace::Generic, name_of(instruction.space));
    print_word_if(instruction.width != Width::Whole, kWidthNames[static_cast<int>(instruction.width)]);
    if (instruction.alignment_log2 != 0) append_formatted(out_, " align {}", 1U << instruction.alignment_log2);
    for (size_t bit = 0; bit < std::size(kFlagNames); ++bit)
      print_word_if(instruction.flags >> bit & 1, kFlagNames[bit]);
    out_ += '\n';
  }

  void print_operand(const Function& function, Value value) {
    if (value.index >= function.value_count()) {
      out_ += "%none";
      return;
    }
    const Instruction& operand = function[value];
    switch (operand.op) {
      case Op::Constant:
        return print_constant(operand.type, operand.immediate);
      case Op::Undefined:
        return append_formatted(out_, "{} undefined", name_of(operand.type));
      case Op::GlobalAddress:
        return append_formatted(out_, "{}", global_names_.at(operand.immediate));
      case Op::FunctionAddress:
        return append_formatted(out_, "{}", function_names_.at(operand.immediate));
      case Op::StackAddress:
        return append_formatted(out_, "${}", operand.immediate);
      case Op::KernelArguments:
        return append_formatted(out_, "arguments");
      case Op::Parameter:
        return append_formatted(out_, "p{}", operand.immediate);
      default:
        break;
    }
    if (numbers_[value.index] == Value::kNone) return append_formatted(out_, "%removed{}", value.index);
    append_formatted(out_, "%{}", numbers_[value.index]);
  }

  // Floats take the shortest decimal that reads back as the same double, or their bits if they are not finite.
  void print_constant(Type type, uint64_t bits) {
    append_formatted(out_, "{} ", name_of(type));
    if (is_integer(type)) return append_formatted(out_, "{}", sign_extend(bits, bit_count(type)));
    if (type == Type::F16) return append_formatted(out_, "{:#x}", bits);
    if (!is_float(type)) return append_formatted(out_, "{}", bits);
    const double number =
        type == Type::F32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
    if (std::isfinite(number)) return append_formatted(out_, "{}", number);
    append_formatted(out_, "{:#x}", bits);
  }

  const Module& module_;
  std::vector<PrintedInstruction>* printed_;
  std::unordered_set<std::string> names_;
  std::vector<std::string> function_names_;
  std::vector<std::string> global_names_;
  std::vector<uint32_t> numbers_;
  std::string out_;
};

}  // namespace

std::string print(const Module& module) { return Printer(module).print_module(); }
std::string print(const Module& module, const Function& function, std::vector<PrintedInstruction>& instructions) {
  return Printer(module, &instructions).print_alone(function);
}
std::string print(const Module& module, const Function& function) { return Printer(module).print_alone(function); }

std::string_view name_of(Type type) { return kTypeNames[static_cast<int>(type)]; }
std::string_view name_of(AddressSpace space) { return kSpaceNames[static_cast<int>(space)]; }

}  // namespace wavecc::ir
