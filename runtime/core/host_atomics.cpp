// Keeps kernels with atomics apart, in time, from host memory that their GPU can reach.
#include "runtime/core/host_atomics.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/core/immortal.h"
#include "runtime/core/runtime.h"
#include "support/demangle.h"
#include "support/format.h"

namespace wavecc::core {
namespace {

// Up to this size a copy may be a structure. A larger one is an array, in which some pair of integers would often
// happen to point into a large allocation; but a table of pointers has one to the start.
constexpr size_t kLargestStructureBytes = 4096;

// The mutex is held while such a kernel is launched, and while memory is revealed.
struct AtomicKernels {
  std::mutex mutex;
  std::map<uint64_t, std::shared_ptr<Completion>> last;  // by stream

  void forget_finished() {
    std::erase_if(last, [](const auto& entry) { return entry.second->is_done(); });
  }
};

bool is_watching() { return std::ranges::any_of(runtime().platform().devices(), &hsa::Device::loses_host_atomics); }

std::optional<Allocation> find_withheld(const void* address) {
  const std::optional<Allocation> allocation = runtime().memory().find(address);
  return allocation && allocation->is_withheld ? allocation : std::nullopt;
}

template <typename Visit>
void for_each_address(std::span<const std::byte> bytes, Visit visit) {
  const std::byte* address = nullptr;
  for (size_t offset = 0; offset + sizeof address <= bytes.size(); offset += sizeof address) {
    std::memcpy(static_cast<void*>(&address), &bytes[offset], sizeof address);
    visit(address);
  }
}

template <typename Visit>
void for_each_copied_address(const Copy& copy, Visit visit) {
  for (size_t slice = 0; slice < copy.extent.depth; ++slice)
    for (size_t row = 0; row < copy.extent.height; ++row)
      for_each_address({copy.source.at(0, row, slice).start, copy.extent.width}, visit);
}

}  // namespace

// A kernel that is still to run may have the address in a form that we missed, so it must end first.
void watch_address(const void* address) {
  AtomicKernels& kernels = immortal<AtomicKernels>();
  while (find_withheld(address)) {
    std::unique_lock lock(kernels.mutex);
    kernels.forget_finished();
    if (kernels.last.empty()) {
      if (const std::optional<Allocation> allocation = find_withheld(address)) runtime().reveal(*allocation);
      return;
    }
    if (Stream::is_on_stream_thread()) return;  // That kernel may be waiting for this very thread.
    const std::shared_ptr<Completion> unfinished = kernels.last.begin()->second;
    lock.unlock();
    unfinished->wait();
  }
}

void watch_parameters(std::span<const std::byte> parameters) {
  if (is_watching()) for_each_address(parameters, watch_address);
}

void watch_copy(const Copy& copy) {
  if (copy.source.residence == Residence::Device || copy.destination.residence != Residence::Device || !is_watching())
    return;
  if (volume(copy.extent) <= kLargestStructureBytes) return for_each_copied_address(copy, watch_address);
  std::vector<const std::byte*> starts;  // ascending
  for (const Allocation& allocation : runtime().memory().all())
    if (allocation.is_withheld) starts.push_back(allocation.start);
  if (starts.empty()) return;
  for_each_copied_address(copy, [&](const std::byte* address) {
    if (address >= starts.front() && address <= starts.back() && std::ranges::binary_search(starts, address))
      watch_address(address);
  });
}

void require_atomics_on_host_memory(const hsa::Device& device) {
  if (!device.loses_host_atomics()) return;
  throw hsa::Error(hsa::ErrorKind::NotSupported,
                   "this GPU's slot carries no PCIe atomics, so atomics on managed or mapped memory would be lost; if "
                   "the program has none there, set WAVECC_PCIE_ATOMICS=0");
}

void launch_unless_atomics_may_be_lost(Stream& stream, const hsa::Kernel& kernel, const std::function<void()>& launch) {
  AtomicKernels& kernels = immortal<AtomicKernels>();
  const std::lock_guard lock(kernels.mutex);
  if (runtime().memory().has_reachable_host_memory())
    throw hsa::Error(
        hsa::ErrorKind::NotSupported,
        formatted("'{}' may use atomics, and kernels have been given the address of pinned host memory, where "
                  "those would be lost, since this GPU's slot carries no PCIe atomics; if the program has "
                  "none there, set WAVECC_PCIE_ATOMICS=0",
                  readable_name(kernel.source->name)));
  launch();
  kernels.forget_finished();
  kernels.last[stream.id()] = stream.mark();
}

}  // namespace wavecc::core
