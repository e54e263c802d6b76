// The simplest inline AMDGPU assembly: vector arithmetic with one result and no modifiers, on the statement's operands.
// Each instruction becomes one IR instruction. All else goes through the assembler (lower/amdgpu_assembly.cpp).
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ir/machine_operands.h"
#include "isa/opcode.h"
#include "ptx/inline_assembly.h"
#include "ptx/rules.h"
#include "support/format.h"
#include "support/trim.h"

namespace wavecc::ptx {
namespace {

constexpr uint32_t kHiddenOperands =
    isa::kReadsDestination | isa::kReadsVcc | isa::kWritesExec | isa::kCrossLane | isa::kMatrix;

bool is_native_opcode(std::string_view word) {
  constexpr std::string_view kPrefixes[] = {"v_", "s_", "ds_", "flat_", "global_", "scratch_", "buffer_"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view prefix) { return word.starts_with(prefix); });
}

DataType data_type(Instruction& in, isa::Type type, const Operand& operand) {
  if (type == isa::Type::Mask || ir::word_count(type) > 2) in.fail_unsupported();
  const unsigned bits = isa::is_16_bit(type) ? 16 : 32 * ir::word_count(type);
  const bool is_real = (type == isa::Type::F32 || type == isa::Type::F64) && operand.kind != Operand::Kind::Integer;
  return {is_real ? DataType::Kind::Float : DataType::Kind::Bits, bits};
}

// "%2", "%[name]" or a number.
bool is_plain_operand(std::string_view text) {
  text = trim_front(text);
  text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
  if (text.starts_with("%[")) return text.find(']') == text.size() - 1;
  text.remove_prefix(text.starts_with('%') || text.starts_with('-') ? 1 : 0);
  return !text.empty() && text[0] >= '0' && text[0] <= '9' &&
         text.find_first_not_of("0123456789abcdefABCDEFx.") == std::string_view::npos;
}

bool is_plain_instruction(std::string_view line) {
  std::string_view name = line.substr(0, line.find_first_of(" \t\r"));
  line.remove_prefix(name.size());
  if (name == "s_barrier") return true;
  if (name.ends_with("_e32") || name.ends_with("_e64")) name.remove_suffix(4);
  const std::optional<isa::Op> op = isa::find_op_by_any_name(name);
  if (!op || name.starts_with("v_mbcnt") || name.starts_with("v_accvgpr") || name.starts_with("v_movrel")) return false;
  const isa::OpInfo& info = isa::info(*op);
  auto is_narrow = [](isa::Type type) { return type != isa::Type::Mask && ir::word_count(type) <= 2; };
  if (!info.is_valu() || info.has(kHiddenOperands) || info.dst[0] == isa::Type::None || !is_narrow(info.dst[0]) ||
      info.dst[1] != isa::Type::None || !std::ranges::all_of(info.src, is_narrow))
    return false;
  // Only the assembler knows what a fraction means to an operand of another type.
  auto is_real = [](isa::Type type) {
    return type == isa::Type::None || type == isa::Type::F32 || type == isa::Type::F64;
  };
  if (line.find('.') != std::string_view::npos && !std::ranges::all_of(info.src, is_real)) return false;
  for (size_t comma = line.find(','); comma != std::string_view::npos; comma = line.find(',')) {
    if (!is_plain_operand(line.substr(0, comma))) return false;
    line.remove_prefix(comma + 1);
  }
  return is_plain_operand(line);
}

}  // namespace

bool has_ir_for_each_instruction(std::string_view text) {
  const std::string statements = native_statements(text).value_or("");
  if (statements.empty()) return false;
  // Waits are dropped, which leaves nothing to order the accesses around them unless there is a barrier.
  if (text.find("s_waitcnt") != std::string_view::npos && statements.find("s_barrier") == std::string::npos)
    return false;
  for (std::string_view rest = statements; !rest.empty(); rest.remove_prefix(rest.find(';') + 1)) {
    const std::string_view line = rest.substr(0, rest.find(';'));
    if (!line.empty() && !is_plain_instruction(line)) return false;
  }
  return true;
}

std::optional<std::string> native_statements(std::string_view text) {
  if (!is_native_opcode(trim_front(text))) return std::nullopt;
  std::string statements;
  while (!text.empty()) {
    const std::string_view line = trim_front(text).substr(0, trim_front(text).find('\n'));
    text = trim_front(text).substr(line.size());
    const bool is_wait = line.starts_with("s_waitcnt") || line.starts_with("s_nop") || line.starts_with("s_delay_alu");
    if (!is_wait) append_formatted(statements, "{};", line.substr(0, std::min(line.find(';'), line.find("//"))));
  }
  return statements;
}

bool translate_native(Instruction& in) {
  Emitter& ir = in.ir();
  std::string_view name = in.opcode();
  if (!is_native_opcode(name)) return false;
  if (name == "s_barrier") {
    ir.emit(ir::Op::Barrier, ir::Type::Void);
    return true;
  }
  if (name.ends_with("_e32") || name.ends_with("_e64")) name.remove_suffix(4);
  const std::optional<isa::Op> op = isa::find_op_by_any_name(name);
  if (!op) in.fail("does not exist on any target");
  const isa::OpInfo& info = isa::info(*op);
  const size_t source_count = std::find(std::begin(info.src), std::end(info.src), isa::Type::None) - info.src;
  if (!info.is_valu() || info.has(kHiddenOperands) || info.dst[0] == isa::Type::None || info.dst[1] != isa::Type::None)
    in.fail_unsupported();
  if (in.operand_count() != source_count + 1) in.fail(formatted("takes {} operands", source_count + 1));
  const DataType result = data_type(in, info.dst[0], in.operand(0));
  ir::Instruction instruction = {
      .op = ir::Op::Machine, .type = result.held_as(), .immediate = static_cast<uint64_t>(*op)};
  for (size_t index = 0; index < source_count; ++index) {
    instruction.operands.push_back(in.read(index + 1, data_type(in, info.src[index], in.operand(index + 1))));
  }
  in.write(ir.insert(std::move(instruction)), result);
  return true;
}

}  // namespace wavecc::ptx
