// In a slot without PCIe atomics a GPU drops its atomics on fine-grained host memory (ROCm, "Hardware atomics operation
// support"). Coarse-grained memory would keep some, but the host could then not watch a kernel write to it.
//
// So there a kernel with atomics runs only while the GPU can reach none of the program's host memory. Managed and
// mapped memory are for kernels, and are refused. Other pinned memory is mostly for copies: it is granted, but withheld
// from the GPU until we see its address on the way there. An address that we miss is therefore a page fault.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "runtime/core/stream.h"
#include "runtime/core/transfer.h"
#include "runtime/hsa/module.h"

namespace wavecc::core {

// These let the GPUs reach any withheld memory that the addresses point into.
void watch_address(const void* address);
void watch_parameters(std::span<const std::byte> parameters);
void watch_copy(const Copy& copy);

// These throw hsa::Error.
void require_atomics_on_host_memory(const hsa::Device& device);
// For a kernel that `may_lose_atomics`.
void launch_unless_atomics_may_be_lost(Stream& stream, const hsa::Kernel& kernel, const std::function<void()>& launch);

}  // namespace wavecc::core
