// Gives copies to ROCr, which chooses the engine by their direction.
#include "runtime/hsa/copy_engine.h"

#include <algorithm>

#include "runtime/hsa/device.h"

namespace wavecc::hsa {
namespace {

// Of the base and the pitches of a box (ROCr, BlitSdma::SubmitCopyRectCommand).
constexpr size_t kBoxAlignment = 4;

bool is_one_row(const Extent& extent) { return extent.height == 1 && extent.depth == 1; }

struct Corner {
  hsa_pitched_ptr_t box;
  hsa_dim3_t offset;
};

Corner corner_of(const Place& place, const Extent& extent) {
  const uint32_t x = reinterpret_cast<uintptr_t>(place.gpu_start()) % kBoxAlignment;
  return {{place.gpu_start() - x, place.pitch, extent.depth > 1 ? place.slice_pitch : 0}, {x, 0, 0}};
}

bool suits_engine(const Corner& corner, const Extent& extent) {
  return corner.box.pitch % kBoxAlignment == 0 && corner.box.slice % kBoxAlignment == 0 &&
         corner.offset.x + extent.width <= corner.box.pitch &&
         std::max({extent.width, extent.height, extent.depth}) <= UINT32_MAX;
}

hsa_amd_copy_direction_t direction_of(const BoxCopy& copy) {
  if (copy.source.device == nullptr) return hsaHostToDevice;
  return copy.destination.device == nullptr ? hsaDeviceToHost : hsaDeviceToDevice;
}

}  // namespace

CopyEngine::Answer CopyEngine::submit(const Request& request) {
  const std::lock_guard lock(mutex_);
  turned_away_.erase(request.client);
  if (held_for_ && held_for_->has_ended()) held_for_ = nullptr;
  const bool is_held_by_another = held_for_ && holder_ != request.client;
  const bool would_hold = request.dependency && request.dependency != last_.lock();
  if (request.dependency && (is_held_by_another || (would_hold && !turned_away_.empty()))) {
    turned_away_.insert(request.client);
    return Answer::NotYet;
  }
  if (is_held_by_another || !start(request)) return Answer::Unsuitable;
  last_ = request.completion;
  if (would_hold) {
    holder_ = request.client;
    held_for_ = request.dependency;
  }
  return Answer::Accepted;
}

bool CopyEngine::start(const Request& request) const {
  const auto& [destination, source, extent] = request.copy;
  const hsa_signal_t dependency = request.dependency ? request.dependency->handle() : hsa_signal_t{};
  const uint32_t count = request.dependency ? 1 : 0;
  const hsa_signal_t* dependencies = request.dependency ? &dependency : nullptr;
  const Platform& platform = device_.platform();
  if (is_one_row(extent)) {
    const auto owner = [&](const Place& place) { return place.device ? place.device->agent() : platform.cpu_agent(); };
    platform.session().check(platform.api().amd_memory_async_copy(destination.gpu_start(), owner(destination),
                                                                  source.gpu_start(), owner(source), extent.width,
                                                                  count, dependencies, request.completion->handle()),
                             "copy memory");
    return true;
  }
  const Corner to = corner_of(destination, extent);
  const Corner from = corner_of(source, extent);
  if (!suits_engine(to, extent) || !suits_engine(from, extent)) return false;
  const hsa_dim3_t range = {static_cast<uint32_t>(extent.width), static_cast<uint32_t>(extent.height),
                            static_cast<uint32_t>(extent.depth)};
  // ROCr also refuses pitches that the engine cannot count, and every box if HSA_ENABLE_SDMA is 0.
  return platform.api().amd_memory_async_copy_rect(&to.box, &to.offset, &from.box, &from.offset, &range,
                                                   device_.agent(), direction_of(request.copy), count, dependencies,
                                                   request.completion->handle()) == HSA_STATUS_SUCCESS;
}

}  // namespace wavecc::hsa
