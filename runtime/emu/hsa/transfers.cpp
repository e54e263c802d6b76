// DMA engines, and the moving of managed pages. Like a card's, an engine takes copies strictly in turn, and reaches
// only what is mapped for its GPU.
#include "runtime/emu/hsa/transfers.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/emu/hsa/signal.h"
#include "runtime/emu/hsa/system.h"
#include "runtime/hsa/box.h"
#include "runtime/hsa/transfer_protocol.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

// A card would finish this much sooner than a thread wakes, so an idle engine does it at once.
constexpr size_t kQuickBytes = 64 << 10;

std::optional<Fault> fault_at(const Gpu& gpu, const hsa::Place& place, const hsa::Extent& extent) {
  const size_t span = place.at(extent.width, extent.height - 1, extent.depth - 1).start - place.start;
  if (gpu.reaches(place.start, span)) return std::nullopt;
  const auto address = reinterpret_cast<uintptr_t>(place.start);
  return Fault{FaultKind::Memory,
               formatted("a copy or fill of {} bytes at {:#x} is out of the GPU's reach", span, address), address};
}

std::optional<Fault> copy_box(const Gpu& gpu, const hsa::BoxCopy& box) {
  for (const hsa::Place& place : {box.destination, box.source})
    if (std::optional<Fault> fault = fault_at(gpu, place, box.extent)) return fault;
  hsa::copy_on_host(box);
  return std::nullopt;
}

void fill_row(std::byte* row, size_t width, uint32_t pattern) {
  size_t done = std::min(width, sizeof pattern);
  std::copy_n(reinterpret_cast<const std::byte*>(&pattern), done, row);
  for (; done < width; done *= 2) std::copy_n(row, std::min(done, width - done), row + done);
}

hsa::Place place_of(const hsa::TransferArguments::Place& words) {
  return {reinterpret_cast<std::byte*>(words.start), words.pitch, words.slice_pitch};
}

bool are_dependencies(uint32_t count, const hsa_signal_t* signals) { return (count == 0) == (signals == nullptr); }

hsa_status_t submit_copy(Agent& agent, hsa_amd_copy_direction_t direction, const hsa::BoxCopy& box,
                         std::span<const hsa_signal_t> dependencies, hsa_signal_t completion) {
  if (!object_of<Signal>(completion).is_fit_to_complete()) return HSA_STATUS_ERROR_INVALID_SIGNAL;
  const auto copy = [&agent, box] {
    std::shared_lock running(agent.eviction_mutex);
    if (agent.is_evicted) return false;
    const std::optional<Fault> fault = copy_box(*agent.gpu, box);
    running.unlock();
    if (fault) raise_page_fault(agent, *fault);
    return !fault;
  };
  Engine& engine = direction == hsaHostToDevice ? agent.upload_engine : agent.download_engine;
  engine.submit({{dependencies.begin(), dependencies.end()}, copy, completion, box.extent.volume()});
  return HSA_STATUS_SUCCESS;
}

hsa_status_t async_copy(void* destination, hsa_agent_t destination_agent, const void* source, hsa_agent_t source_agent,
                        size_t size, uint32_t count, const hsa_signal_t* dependencies, hsa_signal_t completion) {
  Agent* to = running_system().find_agent(destination_agent);
  Agent* from = running_system().find_agent(source_agent);
  if (to == nullptr || from == nullptr || (!to->gpu && !from->gpu)) return HSA_STATUS_ERROR_INVALID_AGENT;
  // ROCr takes an empty copy, but never ends its signal.
  if (destination == nullptr || source == nullptr || size == 0 || !are_dependencies(count, dependencies))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const hsa::BoxCopy box = {
      {static_cast<std::byte*>(destination)}, {static_cast<std::byte*>(const_cast<void*>(source))}, {size}};
  return submit_copy(from->gpu ? *from : *to, from->gpu ? hsaDeviceToHost : hsaHostToDevice, box, {dependencies, count},
                     completion);
}

// The rules of ROCr's BlitSdma::SubmitCopyRectCommand, and the width of a packet's pitch at its least.
bool suits_engine(const hsa_pitched_ptr_t& box, const hsa_dim3_t& offset, const hsa_dim3_t& range) {
  constexpr size_t kWordBytes = 4;
  constexpr size_t kLargestPitch = kWordBytes << 19;
  return (reinterpret_cast<uintptr_t>(box.base) | box.pitch | box.slice) % kWordBytes == 0 &&
         uint64_t{offset.x} + range.x <= box.pitch && box.pitch <= kLargestPitch &&
         (box.slice == 0 ? range.z == 1 : uint64_t{offset.y} + range.y <= box.slice / box.pitch);
}

hsa_status_t async_copy_rect(const hsa_pitched_ptr_t* destination, const hsa_dim3_t* destination_offset,
                             const hsa_pitched_ptr_t* source, const hsa_dim3_t* source_offset, const hsa_dim3_t* range,
                             hsa_agent_t handle, hsa_amd_copy_direction_t direction, uint32_t count,
                             const hsa_signal_t* dependencies, hsa_signal_t completion) {
  Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr || !agent->gpu) return HSA_STATUS_ERROR_INVALID_AGENT;
  const hsa::Extent extent = {range->x, range->y, range->z};
  if (direction == hsaHostToHost || extent.volume() == 0 || !are_dependencies(count, dependencies) ||
      !suits_engine(*destination, *destination_offset, *range) || !suits_engine(*source, *source_offset, *range))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const auto place = [](const hsa_pitched_ptr_t& box, const hsa_dim3_t& offset) {
    return hsa::Place{static_cast<std::byte*>(box.base), box.pitch, box.slice}.at(offset.x, offset.y, offset.z);
  };
  return submit_copy(*agent, direction,
                     {place(*destination, *destination_offset), place(*source, *source_offset), extent},
                     {dependencies, count}, completion);
}

// All memory is the host's here, so the pages have nowhere to go. ROCr asserts that the kernel driver knows them.
hsa_status_t prefetch_async(void* start, size_t size, hsa_agent_t destination, uint32_t count,
                            const hsa_signal_t* dependencies, hsa_signal_t completion) {
  System& system = running_system();
  if (system.find_agent(destination) == nullptr) return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!is_shared_virtual_memory(start, size) || !are_dependencies(count, dependencies))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  system.page_mover.submit({{dependencies, dependencies + count}, [] { return true; }, completion, size});
  return HSA_STATUS_SUCCESS;
}

}  // namespace

Engine::~Engine() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  has_job_.notify_one();
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

void Engine::submit(Job job) {
  const std::lock_guard lock(mutex_);
  const auto has_ended = [](hsa_signal_t signal) { return object_of<Signal>(signal).load() == 0; };
  if (jobs_.empty() && job.bytes <= kQuickBytes && std::ranges::all_of(job.dependencies, has_ended)) return run(job);
  if (!thread_.joinable()) thread_ = std::thread([this] { work(); });
  jobs_.push_back(std::move(job));
  has_job_.notify_one();
}

void Engine::run(const Job& job) {
  if (job.action()) object_of<Signal>(job.completion).complete({});
}

void Engine::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_job_.wait(lock, [&] { return is_closing_ || !jobs_.empty(); });
    if (is_closing_) return;
    const Job& job = jobs_.front();
    lock.unlock();
    if (wait_for_all(job.dependencies, [&] { return is_closing_.load(); })) run(job);
    lock.lock();
    jobs_.pop_front();
  }
}

std::optional<Fault> perform_transfer(const Gpu& gpu, const Dispatch& dispatch) {
  const auto& arguments = *reinterpret_cast<const hsa::TransferArguments*>(dispatch.kernarg_address);
  const hsa::Extent extent = {arguments.width, dispatch.grid_size[1], dispatch.grid_size[2]};
  const hsa::Place destination = place_of(arguments.destination);
  if (dispatch.kernel_name == hsa::kCopyKernel) return copy_box(gpu, {destination, place_of(arguments.source), extent});
  if (std::optional<Fault> fault = fault_at(gpu, destination, extent)) return fault;
  hsa::for_each_part(extent, {extent.width, 1, 1}, [&](size_t x, size_t y, size_t z, const hsa::Extent& row) {
    fill_row(destination.at(x, y, z).start, row.width, arguments.pattern);
  });
  return std::nullopt;
}

void add_transfer_functions(hsa::Api& api) {
  api.amd_memory_async_copy = async_copy;
  api.amd_memory_async_copy_rect = async_copy_rect;
  api.amd_svm_prefetch_async = prefetch_async;
}

}  // namespace wavecc::emu
