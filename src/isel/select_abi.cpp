// How kernels start, and how functions are entered, called and left.
#include <algorithm>
#include <bit>

#include "elf/launch_protocol.h"
#include "ir/queries.h"
#include "isel/selector.h"
#include "machine/kernel_arguments.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::Op;

namespace {

// Arguments beyond these are loaded where they are used, so that a large structure does not fill the SGPRs.
constexpr uint32_t kPreloadedArgumentBytes = 192;
constexpr unsigned kThreadIdBits = 10;

unsigned access_bytes(const ir::Instruction& load) {
  if (load.width == ir::Width::Whole) return 4 * ir::word_count(load.type);
  return load.width == ir::Width::Unsigned8 || load.width == ir::Width::Signed8 ? 1 : 2;
}

uint32_t hidden_offset_of(const ir::Instruction& instruction) {
  const auto dimension = static_cast<uint32_t>(instruction.immediate);
  if (instruction.op == Op::LaunchWord) return elf::kHiddenLaunchWords + 4 * dimension;
  return instruction.op == Op::GridSize ? machine::kHiddenBlockCounts + 4 * dimension
                                        : machine::kHiddenGroupSizes + 2 * dimension;
}

}  // namespace

std::optional<uint32_t> Selector::preloaded_argument_offset(const ir::Instruction& load) const {
  uint64_t offset = 0;
  const ir::Instruction* base = &function_[load.operands[0]];
  for (; base->op == Op::PointerAdd && constant_of(base->operands[1]); base = &function_[base->operands[0]]) {
    offset += function_[base->operands[1]].immediate;
  }
  const unsigned bytes = access_bytes(load);
  const uint32_t limit = std::min(kPreloadedArgumentBytes, machine::explicit_argument_bytes(function_));
  if (base->op != Op::KernelArguments || offset >= limit || offset + bytes > limit) return std::nullopt;
  if (offset % std::min(bytes, 4U) != 0) return std::nullopt;
  return static_cast<uint32_t>(offset);
}

void Selector::find_kernel_inputs(std::vector<bool>& argument_words) {
  machine::KernelInputs& inputs = result_.inputs;
  auto want = [&](uint32_t offset, unsigned bytes) {
    for (uint32_t word = offset / 4; word <= (offset + bytes - 1) / 4; ++word) argument_words[word] = true;
  };
  for (const ir::Block& block : function_.blocks) {
    for (const Value value : block.body) {
      const ir::Instruction& instruction = function_[value];
      if (instruction.op == Op::ThreadId) {
        inputs.thread_id_dimensions = std::max<unsigned>(inputs.thread_id_dimensions, instruction.immediate + 1);
      } else if (instruction.op == Op::BlockId) {
        inputs.has_block_id[instruction.immediate] = true;
        if (instruction.immediate != 0) continue;
        inputs.has_hidden_arguments = true;
        want(machine::hidden_arguments_offset(function_) + machine::kHiddenFirstBlock, 1);
      } else if (instruction.op == Op::BlockSize || instruction.op == Op::GridSize ||
                 instruction.op == Op::LaunchWord) {
        inputs.has_hidden_arguments = true;
        inputs.has_launch_words |= instruction.op == Op::LaunchWord;
        want(machine::hidden_arguments_offset(function_) + hidden_offset_of(instruction), 1);
      } else if (instruction.op == Op::Load) {
        if (const auto offset = preloaded_argument_offset(instruction)) want(*offset, access_bytes(instruction));
      }
    }
  }
}

Operand Selector::input(OperandKind file, unsigned first_register, unsigned count) {
  const Operand fixed = result_.make_fixed_temps(file, first_register, count);
  out_.append({.kind = machine::Kind::Input, .dst = {fixed}});
  return fixed;
}

// A value stays in its fixed register only if allocation finds that convenient.
Operand Selector::take_from_fixed(Operand fixed) {
  const Operand free = result_.make_temps(fixed.kind, fixed.count);
  for (unsigned word = 0; word < fixed.count; ++word) out_.copy(free.word(word), fixed.word(word));
  return free;
}

Operand Selector::put_in_fixed(const Words& words) {
  if (words.empty()) return {};
  const Operand fixed = result_.make_fixed_temps(OperandKind::Vector, 0, words.size());
  for (unsigned word = 0; word < words.size(); ++word) out_.copy(fixed.word(word), words[word]);
  return fixed;
}

void Selector::receive_kernel_inputs() {
  constexpr unsigned kPaddedSgprs = 16;
  machine::KernelInputs& inputs = result_.inputs;
  const auto block_id_count = static_cast<unsigned>(std::ranges::count(inputs.has_block_id, true));
  inputs.user_sgprs = target_.hazards.user_sgpr_padding ? kPaddedSgprs - block_id_count : 2;

  SmallVector<Operand*, 8> received = {&kernel_arguments_};
  kernel_arguments_ = input(OperandKind::Scalar, 0, 2);
  unsigned next_sgpr = inputs.user_sgprs;
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (inputs.has_block_id[dimension] && !target_.family->group_ids_in_trap_registers) {
      block_ids_[dimension] = input(OperandKind::Scalar, next_sgpr++, 1);
      received.push_back(&block_ids_[dimension]);
    }
    if (dimension < (target_.features.packed_work_item_ids ? 1 : inputs.thread_id_dimensions)) {
      thread_ids_[dimension] = input(OperandKind::Vector, dimension, 1);
      received.push_back(&thread_ids_[dimension]);
    }
  }
  for (Operand* operand : received) *operand = take_from_fixed(*operand);
  if (target_.family->group_ids_in_trap_registers) {
    constexpr unsigned kBlockIdBits = 16;
    block_ids_[0] = out_.salu(isa::Op::s_mov_b32, machine::named(isa::kGroupIdX));
    for (const unsigned dimension : {1U, 2U})
      block_ids_[dimension] = bit_field(machine::named(isa::kGroupIdsYz), kBlockIdBits * (dimension - 1), kBlockIdBits,
                                        /*is_signed=*/false);
  }

  if (!target_.features.packed_work_item_ids || inputs.thread_id_dimensions == 1) return;
  const Operand packed = thread_ids_[0];
  for (unsigned dimension = 0; dimension < inputs.thread_id_dimensions; ++dimension) {
    thread_ids_[dimension] = bit_field(packed, kThreadIdBits * dimension, kThreadIdBits, /*is_signed=*/false);
  }
}

// Loads each run of wanted words with the widest instruction that at least half of would be of use.
void Selector::load_kernel_arguments(const std::vector<bool>& wanted) {
  constexpr isa::Op kLoads[] = {isa::Op::s_load_b32, isa::Op::s_load_b64, isa::Op::s_load_b128, isa::Op::s_load_b256,
                                isa::Op::s_load_b512};
  const size_t end = machine::argument_segment_bytes(function_, result_.inputs.has_hidden_arguments) / 4;
  argument_words_.resize(wanted.size());
  for (size_t first = 0; first < wanted.size(); ++first) {
    if (!wanted[first] || !argument_words_[first].is_none()) continue;
    // Starting at an even word keeps pointers in aligned pairs.
    const bool starts_earlier = first % 2 != 0 && first + 1 < wanted.size() && wanted[first + 1];
    const size_t start = starts_earlier ? first - 1 : first;
    auto is_wanted_in = [&](size_t from, size_t to) {
      return std::find(wanted.begin() + std::min(from, wanted.size()), wanted.begin() + std::min(to, wanted.size()),
                       true) != wanted.begin() + std::min(to, wanted.size());
    };
    unsigned count = starts_earlier ? 2 : 1;
    for (unsigned wider = 2; wider <= 16 && start + wider <= end; wider *= 2) {
      if (is_wanted_in(start + wider / 2, start + wider)) count = wider;
    }
    const Operand loaded = out_.sgprs(count);
    out_.append({.flags = machine::kUnchanging,
                 .op = kLoads[std::countr_zero(count)],
                 .dst = {loaded},
                 .src = {kernel_arguments_},
                 .offset = static_cast<int32_t>(4 * start)});
    for (size_t word = first; word < std::min(start + count, wanted.size()); ++word) {
      argument_words_[word] = loaded.word(word - start);
    }
  }
}

// Called functions find these as the kernel left them.
void Selector::set_lasting_registers() {
  auto set = [&](unsigned number, isa::Op op, Operand first, Operand second = {}) {
    out_.salu_to(machine::named(number), op, first, second).flags |= machine::kOrdered;
  };
  if (target_.family->m0_limits_lds) set(isa::kM0, isa::Op::s_mov_b32, machine::constant(UINT32_MAX));
  if (target_.family->has_aperture_registers) return;
  const Operand offset = machine::constant(machine::hidden_arguments_offset(function_));
  const Words address = add_wide(words_of(kernel_arguments_), {offset, machine::constant(0)});
  for (const unsigned word : {0U, 1U}) set(machine::kHiddenArguments + word, isa::Op::s_mov_b32, address[word]);
}

void Selector::select_kernel_entry() {
  std::vector<bool> wanted((machine::hidden_arguments_offset(function_) + machine::kHiddenBytesRead) / 4);
  find_kernel_inputs(wanted);
  const bool has_stack_limit = layout_.calls().reaches_recursion(layout_.index_of(function_));
  const size_t limit_word = (machine::hidden_arguments_offset(function_) + elf::kHiddenLaunchWords) / 4 +
                            static_cast<size_t>(ir::LaunchWord::StackLimit);
  if (has_stack_limit)
    wanted[limit_word] = result_.inputs.has_hidden_arguments = result_.inputs.has_launch_words = true;
  result_.inputs.has_hidden_arguments |= !target_.family->has_aperture_registers;
  receive_kernel_inputs();
  set_lasting_registers();
  load_kernel_arguments(wanted);
  if (!has_stack_limit) return;
  // Less one, the zero that another launcher leaves is no limit at all.
  out_.salu_to(machine::named(machine::kStackLimit), isa::Op::s_sub_u32, argument_words_[limit_word],
               machine::constant(1))
      .flags |= machine::kOrdered;
}

Operand Selector::argument_field(uint32_t offset, unsigned bytes, bool is_signed) {
  return bit_field(argument_words_[offset / 4], 8 * (offset % 4), 8 * bytes, is_signed);
}

Words Selector::load_preloaded_argument(const ir::Instruction& load, uint32_t offset) {
  if (load.width != ir::Width::Whole) {
    const bool is_signed = load.width == ir::Width::Signed8 || load.width == ir::Width::Signed16;
    return {argument_field(offset, access_bytes(load), is_signed)};
  }
  return Words(std::span<const Operand>(&argument_words_[offset / 4], ir::word_count(load.type)));
}

Operand Selector::select_launch_value(const ir::Instruction& instruction) {
  WAVECC_ASSERT(function_.is_kernel);
  if (instruction.op == Op::ThreadId) return thread_ids_[instruction.immediate];
  const uint32_t hidden = machine::hidden_arguments_offset(function_);
  if (instruction.op == Op::BlockId) {
    if (instruction.immediate != 0) return block_ids_[instruction.immediate];
    // A dispatch counts the threads of an axis in 32 bits, so the runtime cuts a longer grid into several.
    return out_.salu(isa::Op::s_add_u32, block_ids_[0], argument_words_[(hidden + machine::kHiddenFirstBlock) / 4]);
  }
  const uint32_t offset = hidden + hidden_offset_of(instruction);
  return argument_field(offset, instruction.op == Op::BlockSize ? 2 : 4, /*is_signed=*/false);
}

void Selector::select_function_entry() {
  return_address_ = input(OperandKind::Scalar, machine::kReturnAddress, 2);
  SmallVector<Operand, machine::kArgumentRegisters> received;
  unsigned next_vgpr = 0;
  for (const ir::Type type : function_.parameters) {
    for (unsigned word = 0; word < ir::word_count(type); ++word) {
      received.push_back(input(OperandKind::Vector, next_vgpr++, 1));
    }
  }
  return_address_ = take_from_fixed(return_address_);
  next_vgpr = 0;
  for (const ir::Type type : function_.parameters) {
    Words& parameter = parameters_.emplace_back();
    if (type == ir::Type::Void) continue;
    parameter = words_of(out_.vgprs(ir::word_count(type)));
    for (const Operand word : parameter) out_.copy(word, received[next_vgpr++]);
  }
}

// Of our own library, only such as printf, assert and malloc stay calls.
bool Selector::is_seldom(const ir::Instruction& call) const {
  if (call.op != Op::Call) return false;
  const ir::Instruction& callee = function_[call.operands[0]];
  return ir::is_last_act(function_, call) ||
         (callee.op == Op::FunctionAddress && module_.functions[callee.immediate].is_library);
}

Words Selector::select_call(const ir::Instruction& call) {
  result_.makes_calls = true;
  const Operand target = out_.in_registers(OperandKind::Scalar, words(call.operands[0]));
  Words arguments;
  for (size_t index = 1; index < call.operands.size(); ++index) arguments.append(words(call.operands[index]));
  WAVECC_ASSERT(arguments.size() <= machine::kArgumentRegisters);
  const Operand passed = put_in_fixed(arguments);
  const unsigned count = ir::word_count(call.type);
  const Operand returned = count == 0 ? Operand{} : result_.make_fixed_temps(OperandKind::Vector, 0, count);
  const Operand link = result_.make_fixed_temps(OperandKind::Scalar, machine::kReturnAddress, 2);
  const uint8_t flags = machine::kOrdered | (is_seldom(call) ? machine::kSeldom : 0);
  out_.append({.kind = machine::Kind::Call, .flags = flags, .dst = {returned, link}, .src = {target, passed}});
  out_.forget_reusable();
  return count == 0 ? Words{} : words_of(take_from_fixed(returned));
}

void Selector::select_return(const ir::Instruction& instruction) {
  WAVECC_ASSERT(instruction.op == Op::Return);
  if (function_.is_kernel) {
    out_.ordered(isa::Op::s_endpgm);
    return;
  }
  const Operand result = instruction.operands.empty() ? Operand{} : put_in_fixed(words(instruction.operands[0]));
  out_.append({.kind = machine::Kind::Return, .flags = machine::kOrdered, .src = {return_address_, result}});
}

}  // namespace wavecc::isel
