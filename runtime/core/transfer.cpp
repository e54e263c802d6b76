// Checks and performs copies and fills.
#include "runtime/core/transfer.h"

#include <bit>
#include <optional>
#include <utility>

#include "runtime/core/array.h"
#include "runtime/core/runtime.h"
#include "runtime/hsa/staging.h"

namespace wavecc::core {
namespace {

// From the box's first byte to just past its last.
size_t span_of(const Place& place, const cudaExtent& extent) {
  size_t rows = 0;
  size_t span = 0;
  require(!__builtin_mul_overflow(extent.height - 1, place.pitch, &rows) &&
          !__builtin_mul_overflow(extent.depth - 1, place.slice_pitch, &span) &&
          !__builtin_add_overflow(span, rows, &span) && !__builtin_add_overflow(span, extent.width, &span));
  return span;
}

bool is_empty(const cudaExtent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

Place locate(Place place, const cudaExtent& extent, bool must_be_known) {
  if (is_empty(extent)) return place;
  require(place.start != nullptr);
  require(extent.height == 1 || extent.width <= place.pitch, cudaErrorInvalidPitchValue);
  const size_t span = span_of(place, extent);
  const std::optional<Allocation> allocation = runtime().memory().find(place.start);
  const bool fits = allocation && span <= allocation->size - allocation->offset_of(place.start);
  // A range that merely starts in registered memory is ordinary host memory.
  require(fits || (!must_be_known && (!allocation || allocation->kind == MemoryKind::Registered)));
  if (!fits) return place;
  if (allocation->is_on_device()) {
    place.residence = Residence::Device;
    place.device = runtime().platform().devices()[allocation->device].get();
  } else if (allocation->is_withheld) {
    place.residence = Residence::Withheld;
  } else {
    place.residence = Residence::Pinned;
    place.alias_distance =
        reinterpret_cast<uintptr_t>(allocation->device_address(place.start)) - reinterpret_cast<uintptr_t>(place.start);
  }
  return place;
}

// Joins rows, and then slices, that follow one another in both places. Slices of one row become rows.
void coalesce(hsa::BoxCopy& box) {
  auto& [a, b, extent] = box;
  for (int round = 0; round < 2; ++round) {
    if (extent.height > 1 && (a.pitch != extent.width || b.pitch != extent.width)) return;
    extent = {extent.width * extent.height, extent.depth, 1};
    a.pitch = a.slice_pitch;
    b.pitch = b.slice_pitch;
  }
}

Place place_in(const cudaPitchedPtr& pointer, const cudaPos& position, const cudaExtent& extent) {
  if (is_empty(extent)) return {};
  require(pointer.ptr != nullptr);
  require((extent.height <= 1 && extent.depth <= 1) || position.x + extent.width <= pointer.pitch,
          cudaErrorInvalidPitchValue);
  require(extent.depth <= 1 || position.y + extent.height <= pointer.ysize);
  return place_at(pointer.ptr, pointer.pitch, pointer.pitch * pointer.ysize).at(position.x, position.y, position.z);
}

}  // namespace

Copy make_copy(Place destination, Place source, cudaExtent extent, cudaMemcpyKind kind) {
  const auto direction = std::bit_cast<unsigned>(kind);
  require(direction <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(extent)) extent = {};
  const bool is_between_devices = kind == cudaMemcpyDeviceToDevice;
  return {locate(destination, extent, is_between_devices || kind == cudaMemcpyHostToDevice),
          locate(source, extent, is_between_devices || kind == cudaMemcpyDeviceToHost), extent, kind};
}

Copy make_copy(void* destination, const void* source, size_t size, cudaMemcpyKind kind) {
  return make_copy(place_at(destination, size), place_at(source, size), {size, 1, 1}, kind);
}

// Where an array takes part, the width and that array's x are in texels.
Copy make_copy(const cudaMemcpy3DParms& parameters) {
  const auto source = parameters.srcArray ? Arrays::get(parameters.srcArray) : nullptr;
  const auto destination = parameters.dstArray ? Arrays::get(parameters.dstArray) : nullptr;
  require(!(source && parameters.srcPtr.ptr) && !(destination && parameters.dstPtr.ptr));
  require(!source || !destination || source->texel_bytes() == destination->texel_bytes());
  cudaExtent extent = parameters.extent;
  if (source || destination) extent.width *= (source ? source : destination)->texel_bytes();
  const auto place = [&](const Array* array, const cudaPitchedPtr& pointer, cudaPos position) {
    if (array == nullptr) return place_in(pointer, position, extent);
    position.x *= array->texel_bytes();
    return array->place_of(position, extent);
  };
  return make_copy(place(destination.get(), parameters.dstPtr, parameters.dstPos),
                   place(source.get(), parameters.srcPtr, parameters.srcPos), extent, parameters.kind);
}

Fill make_fill(Place destination, cudaExtent extent, uint32_t value, unsigned element_size) {
  require(element_size == 1 || element_size == 2 || element_size == 4);
  require(reinterpret_cast<uintptr_t>(destination.start) % element_size == 0);
  require(extent.height <= 1 || extent.width <= destination.pitch);
  if (is_empty(extent)) extent = {};
  return {locate(destination, extent, true), extent, value, element_size};
}

hsa::BoxCopy box_of(const Copy& copy) {
  hsa::BoxCopy box = {copy.destination, copy.source, {copy.extent.width, copy.extent.height, copy.extent.depth}};
  coalesce(box);
  return box;
}

hsa::BoxFill box_of(const Fill& fill) {
  uint32_t pattern = fill.value;
  if (fill.element_size == 1) pattern = (pattern & 0xff) * 0x01010101;
  if (fill.element_size == 2) pattern = (pattern & 0xffff) * 0x00010001;
  const hsa::BoxCopy box = box_of(Copy{fill.destination, fill.destination, fill.extent});
  return {box.destination, box.extent, pattern};
}

bool reaches(Gpu& gpu, const Place& place) {
  if (place.residence != Residence::Device) return place.residence == Residence::Pinned;
  if (place.device == &gpu.device()) return true;
  for (int ordinal = 0; ordinal < runtime().device_count(); ++ordinal) {
    Gpu& owner = runtime().gpu(ordinal);
    if (&owner.device() == place.device) return owner.shares_with(gpu, place.start);
  }
  return false;
}

Place stage(Gpu& gpu, Copy& copy, Place Copy::* place) {
  copy.staged = gpu.staging_pool().allocate(volume(copy.extent));
  const size_t width = copy.extent.width;
  return std::exchange(copy.*place, {copy.staged.get(), width, width * copy.extent.height, Residence::Pinned});
}

void perform(const Copy& copy) {
  runtime().platform().staging().copy(box_of(copy));
  for (const hsa::Device* device : {copy.source.device, copy.destination.device})
    if (device != nullptr) require_success(error_for(device->fault()));
}

void perform(const Fill& fill) {
  hsa::Device* device = fill.destination.device;
  if (device == nullptr) return hsa::fill_on_host(box_of(fill));
  hsa::Sequence(*device, hsa::QueueUse::Chore).fill(box_of(fill));
  require_success(error_for(device->fault()));
}

}  // namespace wavecc::core
