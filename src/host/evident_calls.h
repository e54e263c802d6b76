// Finds, by names alone, calls of __device__ functions that the host compiler would let pass.
#pragma once

#include <span>
#include <unordered_set>

#include "host/declarations.h"
#include "host/host_text.h"
#include "support/diagnostics.h"

namespace wavecc::host {

// nvcc checks each call that depends on no template parameter as soon as it has parsed it, so also those that are
// virtual or never compiled. Without lookup, the same can be told of a name that has no other meaning in the unit.
class EvidentCalls {
 public:
  EvidentCalls(const HostText& text, std::span<const Declaration> declarations, Diagnostics& diagnostics);

  // Reports an error at each. `is_templated` includes the classes around the function.
  void refuse_in(const skim::Item& function, bool is_templated);

 private:
  using Names = std::unordered_set<const Identifier*>;

  void drop_names_with_other_meanings(std::span<const Declaration> declarations);
  bool calls_device_function(const Token* name, bool is_templated) const;
  bool destroys_on_device(const Token* token, const Names& pointers) const;

  const HostText& text_;
  Diagnostics& diagnostics_;
  Names functions_;  // of which every declaration is for the device only
  Names members_;    // those of them that some class has
  Names classes_;    // whose destructor is
};

// nvcc ignores the execution space of a function that is defaulted where it is first declared.
bool is_defaulted(const skim::Item& function);

}  // namespace wavecc::host
