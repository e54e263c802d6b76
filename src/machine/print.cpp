// Writes machine IR as text.
#include "encode/printer.h"
#include "ir/assembly.h"
#include "machine/text.h"
#include "support/format.h"

namespace wavecc::machine {
namespace {

std::string to_text(Operand operand) {
  auto registers = [&](std::string_view file) {
    if (operand.count == 1) return formatted("{}{}", file, operand.value);
    return formatted("{}[{}:{}]", file, operand.value, operand.value + operand.count - 1);
  };
  switch (operand.kind) {
    case OperandKind::None:
      return "_";
    case OperandKind::Scalar:
      return registers("%s");
    case OperandKind::Vector:
      return registers("%v");
    case OperandKind::Named:
      if (operand.is_exec()) return operand.count == 1 ? "exec_lo" : "exec";
      return operand == named(isa::kNull) ? "null" : registers("s");
    case OperandKind::Constant:
      return formatted("{:#x}{}", operand.value, operand.count == 1 ? "" : ".wide");
    case OperandKind::HighConstant:
      return formatted("{:#x}.high", operand.value);
    default:
      return "undefined";
  }
}

template <size_t N>
std::string to_text(const std::array<Operand, N>& operands) {
  size_t count = N;
  while (count != 0 && operands[count - 1].is_none()) --count;
  std::string text;
  for (size_t slot = 0; slot < count; ++slot) text += (slot == 0 ? "" : ", ") + to_text(operands[slot]);
  return text;
}

void append_instruction(std::string& out, const Instruction& instruction) {
  const std::string results = to_text(instruction.dst);
  const std::string sources = to_text(instruction.src);
  append_formatted(out, "  {}{}{}{}{}", results, results.empty() ? "" : " = ",
                   instruction.kind == Kind::Machine ? isa::info(instruction.op).name
                                                     : kKindNames[static_cast<unsigned>(instruction.kind)],
                   sources.empty() ? "" : " ", sources);
  if (instruction.kind == Kind::Assembly) {
    append_formatted(out, " {}", kAssemblyTextMark);
    for (const char letter : ir::assembly_numbered(instruction.reference).spelled()) {
      const bool is_plain =
          letter > ' ' && letter <= '~' && std::string_view(",;%").find(letter) == std::string_view::npos;
      is_plain ? out.push_back(letter) : append_formatted(out, "%{:02x}", static_cast<uint8_t>(letter));
    }
  }
  for_each_field(instruction, [&](std::string_view name, auto value, auto usual) {
    if (value != usual && instruction.kind != Kind::Assembly) append_formatted(out, " {}:{}", name, +value);
  });
  for (size_t bit = 0; bit < std::size(kFlagNames); ++bit)
    if ((instruction.flags >> bit & 1) != 0) append_formatted(out, " {}", kFlagNames[bit]);
  out += '\n';
}

unsigned version_for(const Function& function) {
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions)
      if (instruction.kind == Kind::Assembly) return kTextVersionWithAssembly;
  }
  return kTextVersion;
}

std::vector<bool> find_mentioned(const Function& function) {
  std::vector<bool> is_mentioned(function.temps.size());
  auto mention = [&](TempId temp) { is_mentioned[function.temps[temp].tuple_start] = true; };
  for (const Block& block : function.blocks) {
    for (const Phi& phi : block.phis) mention(phi.dst.value);
    for (const Instruction& instruction : block.instructions) for_each_temp(instruction.dst, mention);
  }
  return is_mentioned;
}

// A temporary that is in no tuple and has nothing special needs no line.
void append_temps(std::string& out, const Function& function) {
  const std::vector<bool> is_mentioned = find_mentioned(function);
  for (TempId id = 0; id < function.temps.size(); ++id) {
    const Temp& temp = function.temps[id];
    if (!is_mentioned[temp.tuple_start]) continue;
    if (temp.tuple_size > 1 && temp.tuple_start == id)
      append_formatted(out, "  tuple {}\n", to_text({function.operand_of(id).kind, temp.tuple_size, id}));
    std::string traits;
    if (temp.is_lane_mask) traits += " mask";
    if (temp.is_unspillable) traits += " unspillable";
    if (temp.is_phi_carrier) traits += " carrier";
    if (temp.is_fixed()) append_formatted(traits, " fixed:{}", temp.fixed_register);
    if (temp.is_spilled()) append_formatted(traits, " slot:{}", temp.spill_slot);
    if (!traits.empty()) append_formatted(out, "  temp {}{}\n", to_text(function.operand_of(id)), traits);
  }
}

void append_heading(std::string& out, const Function& function) {
  const KernelInputs& inputs = function.inputs;
  append_formatted(out, "{} {}\n{} {} locals:{}", kTextFormat, version_for(function),
                   function.is_kernel ? "kernel" : "function", function.name, function.local_bytes);
  if (function.is_kernel) {
    append_formatted(out, " user_sgprs:{} thread_ids:{}{}{}{}{}", inputs.user_sgprs, inputs.thread_id_dimensions,
                     inputs.has_block_id[1] ? " block_y" : "", inputs.has_block_id[2] ? " block_z" : "",
                     inputs.has_hidden_arguments ? " hidden" : "", inputs.has_launch_words ? " launch_words" : "");
  }
  out += function.makes_calls ? " calls\n" : "\n";
  for (const MemoryPlace& place : function.places) {
    append_formatted(out, "  place object:{} may_be:{:#x} base:{} offset:{} bytes:{}\n", place.object, place.may_be,
                     place.base, place.offset, place.bytes);
  }
}

void append_block(std::string& out, const Block& block) {
  if (block.loop_depth != 0) append_formatted(out, " depth:{}", block.loop_depth);
  for (const bool of_threads : {true, false}) {
    if (!block.predecessors(of_threads).empty()) out += of_threads ? " threads" : " wave";
    for (const BlockIndex predecessor : block.predecessors(of_threads)) append_formatted(out, " b{}", predecessor);
  }
  out += '\n';
  for (const Phi& phi : block.phis) {
    append_formatted(out, "  {} = phi", to_text(phi.dst));
    for (const PhiSource& source : phi.sources)
      append_formatted(out, "{} b{} {}", &source == phi.sources.begin() ? "" : ",", source.block,
                       to_text(source.value));
    out += '\n';
  }
  for (const Instruction& instruction : block.instructions) append_instruction(out, instruction);
  if (block.taken != kNoBlock) append_formatted(out, "  branch {} b{}\n", isa::info(block.branch).name, block.taken);
  if (block.next != kNoBlock) append_formatted(out, "  next b{}\n", block.next);
}

}  // namespace

std::string to_text(const Function& function) {
  std::string out;
  append_heading(out, function);
  append_temps(out, function);
  for (size_t index = 0; index < function.blocks.size(); ++index) {
    append_formatted(out, "b{}:", index);
    append_block(out, function.blocks[index]);
  }
  return out;
}

std::string to_text(std::string_view name, const std::vector<AllocatedBlock>& blocks, const isa::Target& target) {
  std::string out = formatted("{}:\n", name);
  for (size_t index = 0; index < blocks.size(); ++index) {
    if (index != 0) append_formatted(out, ".L{}:\n", index);
    for (const isa::Instruction& instruction : blocks[index].instructions) {
      std::string symbolic;
      if (instruction.reference != isa::kNoReference)
        symbolic =
            formatted("{}{}", isa::info(instruction.op).has(isa::kBranch) ? ".L" : "symbol", instruction.reference);
      out += "  ";
      encode::append_instruction(out, instruction, target, symbolic);
      out += '\n';
    }
  }
  return out;
}

}  // namespace wavecc::machine
