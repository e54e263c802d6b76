// Keeps a function's analyses from one pass to the next.
#pragma once

#include <memory>

#include "ir/ir.h"

namespace wavecc::ir {
class Dominators;
class LoopForest;
class ValueFacts;
}  // namespace wavecc::ir

namespace wavecc::opt {

class AliasAnalysis;

// Each is of the function as it is when it is asked for, and lasts until one of its kind is asked for again.
class Analyses {
 public:
  Analyses(const ir::Module& module, const ir::Function& function);
  ~Analyses();

  // These compare the edges with those that they were made from, so a pass need not say what it has changed.
  const ir::Dominators& dominators();
  const ir::LoopForest& loops();

  // These notice only new values by themselves. After any other change, `forget_values` must be called.
  const AliasAnalysis& aliases();
  const ir::ValueFacts& facts();
  void forget_values();

 private:
  struct Kept;

  void notice_new_values();

  const ir::Module& module_;
  const ir::Function& function_;
  std::unique_ptr<Kept> kept_;
};

}  // namespace wavecc::opt
