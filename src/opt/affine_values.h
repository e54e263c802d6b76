// The values of a loop that move by the same amount on every trip.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "ir/loops.h"
#include "opt/linear_form.h"

namespace wavecc::opt {

class AffineValues {
 public:
  // `fixed` lists the loop's instructions that the caller knows to give the same on every trip.
  AffineValues(Builder& builder, ValueFacts& facts, const LoopForest& loops, LoopId loop,
               std::span<const Value> fixed = {})
      : builder_(builder), function_(builder.function()), facts_(facts), loops_(loops), id_(loop), fixed_(fixed) {}

  // What working the value out costs on each trip, if it is affine.
  std::optional<unsigned> cost_if_affine(Value value, Extension extension = Extension::None, int depth = 0) const;

  // These two take an affine value, and write their code at the builder's place, which must be in the preheader.
  // How much the value, once extended, grows on each trip.
  Value growth(Value value, Extension extension = Extension::None);
  Value on_first_trip(Value value);

 private:
  bool moves(Value value) const;
  std::optional<size_t> fixed_factor(const Instruction& product, Extension extension) const;
  Value increment_of(Value phi, Extension extension) const;

  Builder& builder_;
  Function& function_;
  ValueFacts& facts_;
  const LoopForest& loops_;
  LoopId id_;
  std::span<const Value> fixed_;
  std::unordered_map<uint32_t, Value> first_values_;
};

}  // namespace wavecc::opt
