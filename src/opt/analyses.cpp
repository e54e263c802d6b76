#include "opt/analyses.h"

#include <optional>
#include <utility>
#include <vector>

#include "ir/loops.h"
#include "ir/value_facts.h"
#include "opt/alias.h"

namespace wavecc::opt {
namespace {

// Both kinds of edge follow from a block's successors.
using Edges = std::pair<BlockId, BlockId>;

Edges edges_of(const Block& block) {
  return {block.successors.empty() ? kNoBlock : block.successors.front(),
          block.successors.size() < 2 ? kNoBlock : block.successors.back()};
}

}  // namespace

struct Analyses::Kept {
  std::vector<Edges> edges;  // by block
  std::optional<Dominators> dominators;
  std::optional<LoopForest> loops;
  size_t value_count = 0;
  std::optional<AliasAnalysis> aliases;
  std::optional<ValueFacts> facts;
};

Analyses::Analyses(const Module& module, const Function& function)
    : module_(module), function_(function), kept_(std::make_unique<Kept>()) {}

Analyses::~Analyses() = default;

const Dominators& Analyses::dominators() {
  if (!kept_->dominators || !std::ranges::equal(function_.blocks, kept_->edges, {}, edges_of)) {
    kept_->edges.resize(function_.blocks.size());
    std::ranges::transform(function_.blocks, kept_->edges.begin(), edges_of);
    kept_->dominators.emplace(function_);
    kept_->loops.reset();
  }
  return *kept_->dominators;
}

const LoopForest& Analyses::loops() {
  const Dominators& current = dominators();
  return kept_->loops ? *kept_->loops : kept_->loops.emplace(function_, current);
}

void Analyses::notice_new_values() {
  if (std::exchange(kept_->value_count, function_.value_count()) != function_.value_count()) forget_values();
}

const AliasAnalysis& Analyses::aliases() {
  notice_new_values();
  return kept_->aliases ? *kept_->aliases : kept_->aliases.emplace(function_, module_);
}

const ValueFacts& Analyses::facts() {
  notice_new_values();
  return kept_->facts ? *kept_->facts : kept_->facts.emplace(function_, &module_);
}

void Analyses::forget_values() {
  kept_->aliases.reset();
  kept_->facts.reset();
}

}  // namespace wavecc::opt
