// The passes that look at more than one function.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "opt/passes.h"

#include "support/source_manager.h"

namespace wavecc::opt {

// Gives the answers with which it has replaced each HasInstruction and TargetFact.
std::vector<TargetAnswer> choose_target(Module& module, const isa::Target& target);

// Works up from the leaves of the call graph, through the functions that kernels reach. `prepare` is called on each
// before anything else is done with it; `tidy` after calls in it have been inlined, and before it is itself inlined.
void inline_calls(Module& module, const SourceManager* line_info, const std::function<void(Function&)>& prepare,
                  const std::function<void(Function&)>& tidy);

// Asks for the functions to be inlined that expand_thread_state could not deal with.
void mark_for_inlining(Module& module);

// Keeps kernels, host-visible variables and what they refer to. Throws InputError if any of that has no definition.
void remove_dead_symbols(Module& module);

// By function: whether a kernel or a host-visible variable refers to it, directly or not.
std::vector<uint8_t> find_live_functions(const Module& module);

// Makes clock64() count at the shader clock's rate on targets that have no such counter.
void scale_shader_clocks(Module& module, const isa::Target& target);

// The index of one of the variables of elf/load_protocol.h. It is added, holding `unset`, if it is not there yet.
uint32_t runtime_variable(Module& module, std::string_view name, std::span<const std::byte> unset);

}  // namespace wavecc::opt
