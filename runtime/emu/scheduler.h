// Runs a dispatch's work-groups on host threads.
#pragma once

#include <functional>
#include <optional>

#include "runtime/emu/gpu.h"

namespace wavecc::emu {

class MemoryMap;
struct Group;
struct Launch;

// Adds observers to a group whose waves are about to start. Any of the threads may call it.
using AttachObservers = std::function<void(Group&)>;

std::optional<Fault> run_work_groups(const Launch& launch, MemoryMap& memory, const AttachObservers& attach);

}  // namespace wavecc::emu
