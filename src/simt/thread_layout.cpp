#include "simt/thread_layout.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "simt/dispatcher.h"
#include "support/rounding.h"

namespace wavecc::simt {
namespace {

using ir::Op;
using ir::Value;

constexpr uint32_t kWordBytes = 4;

}  // namespace

ThreadLayout::ThreadLayout(const std::vector<Routine>& routines) : types_(kRegisterCount, ir::Type::I32) {
  if (routines.size() == 1) fill_store(routines[0]);
  for (size_t index = 0; index < routines.size(); ++index) lay_out(routines[index], index);
  for (ThreadFrame& frame : frames_) frame.bytes = align_up(frame.bytes, frame_alignment_);
}

uint32_t ThreadLayout::variable(ir::Type type, size_t position) {
  std::vector<uint32_t>& pool = pools_[type];
  while (pool.size() <= position) {
    pool.push_back(types_.size());
    types_.push_back(type);
  }
  return pool[position];
}

// Each variable has a phi after every segment, which costs a great deal to compile, and to no purpose if it is spilled.
void ThreadLayout::fill_store(const Routine& kernel) {
  constexpr size_t kMaxWordsInVariables = 192;
  constexpr size_t kMaxPhis = 20'000;
  constexpr unsigned kWidestAccess = 4;  // in words
  struct Life {
    uint32_t first = 0;
    uint32_t last = 0;
  };
  const ir::Function& function = kernel.function();
  const std::vector<Segment>& segments = kernel.segments();
  auto words_of = [&](Value value) { return ir::word_count(function[value].type); };
  auto is_crowded = [&](const Segment& segment) {
    return std::transform_reduce(segment.live.begin(), segment.live.end(), size_t{0}, std::plus(), words_of) >
           std::min(kMaxWordsInVariables, kMaxPhis / segments.size());
  };
  if (std::ranges::none_of(segments, is_crowded)) return;
  std::vector<Life> lives(function.value_count(), {UINT32_MAX, 0});
  for (uint32_t number = 0; number < segments.size(); ++number)
    for (const Value value : segments[number].live)
      lives[value.index] = {std::min(lives[value.index].first, number), number};

  std::map<unsigned, std::vector<uint32_t>> free_offsets;  // by size in words
  for (uint32_t number = 0; number < segments.size(); ++number) {
    for (const Value value : segments[number].live) {
      const Life life = lives[value.index];
      const ir::Type type = function[value].type;
      if (life.first != number || value == segments[number].cut || type == ir::Type::I1 || type == ir::Type::F16 ||
          words_of(value) > kWidestAccess)
        continue;
      std::vector<uint32_t>& free = free_offsets[words_of(value)];
      if (free.empty()) free.push_back(std::exchange(store_bytes_, store_bytes_ + kWordBytes * words_of(value)));
      store_offsets_[value.index] = free.back();
      free.pop_back();
    }
    for (const Value value : segments[number].live)
      if (lives[value.index].last == number && store_offsets_.contains(value.index))
        free_offsets[words_of(value)].push_back(store_offsets_[value.index]);
  }
}

void ThreadLayout::lay_out(const Routine& routine, size_t index) {
  const ir::Function& function = routine.function();
  first_places_.push_back(places_.size());
  latest_variable_.clear();
  ThreadFrame& frame = frames_.emplace_back();
  if (!function.is_kernel) {
    if (function.result != ir::Type::Void) variable(function.result, 0);
    frame.bytes = kWordBytes;
    for (const ir::StackSlot& slot : function.stack_slots) {
      frame_alignment_ = std::max(frame_alignment_, slot.alignment);
      frame.slot_offsets.push_back(align_up(frame.bytes, slot.alignment));
      frame.bytes = align_up(frame.slot_offsets.back() + slot.size, kWordBytes);
    }
  }
  const uint32_t first_saved = frame.bytes;
  for (const Segment& segment : routine.segments()) {
    const bool follows_call = segment.cut && function[segment.cut].op == Op::Call;
    uint32_t end = first_saved;
    places_.push_back(
        {index, &segment,
         follows_call ? choose_frame_offsets(function, segment, end) : choose_variables(function, segment)});
    frame.bytes = std::max(frame.bytes, end);
  }
}

// The callee has all the variables to itself.
std::vector<Home> ThreadLayout::choose_frame_offsets(const ir::Function& function, const Segment& segment,
                                                     uint32_t& end) {
  std::vector<Home> homes;
  for (const Value value : segment.live) {
    if (value == segment.cut) {
      homes.push_back({.index = variable(function[value].type, 0)});
    } else {
      homes.push_back({Home::Kind::Frame, end});
      end += kWordBytes * ir::word_count(function[value].type);
    }
  }
  return homes;
}

// A value keeps the variable that it had in an earlier segment, and a phi takes an operand's, so that few are copied.
std::vector<Home> ThreadLayout::choose_variables(const ir::Function& function, const Segment& segment) {
  constexpr uint32_t kUnchosen = UINT32_MAX;
  std::vector<Home> homes(segment.live.size(), {.index = kUnchosen});
  std::vector<bool> is_taken;
  auto try_to_take = [&](size_t position, uint32_t index) {
    is_taken.resize(types_.size());
    if (homes[position].index != kUnchosen || is_taken[index]) return;
    is_taken[index] = true;
    homes[position].index = latest_variable_[segment.live[position].index] = index;
  };
  auto try_that_of = [&](size_t position, Value value) {
    if (const auto known = latest_variable_.find(value.index); known != latest_variable_.end())
      try_to_take(position, known->second);
  };
  for (size_t position = 0; position < homes.size(); ++position) {
    const Value value = segment.live[position];
    const auto stored = store_offsets_.find(value.index);
    if (value == segment.cut) {
      homes[position].index = kOperand;
    } else if (stored != store_offsets_.end()) {
      homes[position] = {Home::Kind::Store, stored->second};
    } else {
      try_that_of(position, value);
    }
  }
  for (size_t position = 0; position < homes.size(); ++position) {
    const ir::Instruction& phi = function[segment.live[position]];
    for (size_t index = 0; phi.op == Op::Phi && index < phi.operands.size(); ++index)
      try_that_of(position, phi.operands[index]);
  }
  std::map<ir::Type, size_t> tried;
  for (size_t position = 0; position < homes.size(); ++position) {
    const ir::Type type = function[segment.live[position]].type;
    while (homes[position].index == kUnchosen) try_to_take(position, variable(type, tried[type]++));
  }
  return homes;
}

}  // namespace wavecc::simt
