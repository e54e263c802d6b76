// Checks and performs copies and fills.
#include "runtime/core/transfer.h"

#include <bit>
#include <cstring>
#include <optional>
#include <vector>

#include "runtime/core/array.h"
#include "runtime/core/runtime.h"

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
  if (fits) place.residence = allocation->is_on_device() ? Residence::Device : Residence::Pinned;
  return place;
}

// Joins rows, and then slices, that follow one another in both places.
cudaExtent coalesce(cudaExtent extent, const Place& a, const Place& b) {
  if (extent.height > 1 && (a.pitch != extent.width || b.pitch != extent.width)) return extent;
  extent = {extent.width * extent.height, 1, extent.depth};
  if (extent.depth > 1 && (a.slice_pitch != extent.width || b.slice_pitch != extent.width)) return extent;
  return {extent.width * extent.depth, 1, 1};
}

std::byte* row_of(const Place& place, size_t y, size_t z) {
  return place.start + z * place.slice_pitch + y * place.pitch;
}

template <typename Action>
void for_each_row(const cudaExtent& extent, Action action) {
  for (size_t z = 0; z < extent.depth; ++z)
    for (size_t y = 0; y < extent.height; ++y) action(y, z);
}

Place place_in(const cudaPitchedPtr& pointer, const cudaPos& position, const cudaExtent& extent) {
  if (is_empty(extent)) return {};
  require(pointer.ptr != nullptr);
  require((extent.height <= 1 && extent.depth <= 1) || position.x + extent.width <= pointer.pitch,
          cudaErrorInvalidPitchValue);
  require(extent.depth <= 1 || position.y + extent.height <= pointer.ysize);
  Place place = place_at(pointer.ptr, pointer.pitch, pointer.pitch * pointer.ysize);
  place.start = row_of(place, position.y, position.z) + position.x;
  return place;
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

void take_snapshot(Copy& copy) {
  const cudaExtent& extent = copy.extent;
  const auto bytes = std::make_shared<std::vector<std::byte>>(volume(extent));
  const Place packed = place_at(bytes->data(), extent.width, extent.width * extent.height);
  perform(Copy{packed, copy.source, extent});
  copy.source = packed;
  copy.snapshot = Block(bytes, bytes->data());
}

void perform(const Copy& copy) {
  const cudaExtent extent = coalesce(copy.extent, copy.destination, copy.source);
  const bool needs_gpu = copy.destination.residence == Residence::Device || copy.source.residence == Residence::Device;
  for_each_row(extent, [&](size_t y, size_t z) {
    if (needs_gpu) {
      runtime().platform().copy(row_of(copy.destination, y, z), row_of(copy.source, y, z), extent.width);
    } else if (extent.width != 0) {
      std::memmove(row_of(copy.destination, y, z), row_of(copy.source, y, z), extent.width);
    }
  });
}

void perform(const Fill& fill) {
  uint32_t pattern = fill.value;
  if (fill.element_size == 1) pattern = (pattern & 0xff) * 0x01010101;
  if (fill.element_size == 2) pattern = (pattern & 0xffff) * 0x00010001;
  const cudaExtent extent = coalesce(fill.extent, fill.destination, fill.destination);
  for_each_row(extent, [&](size_t y, size_t z) {
    std::byte* row = row_of(fill.destination, y, z);
    if (fill.destination.residence == Residence::Device) return runtime().platform().fill(row, pattern, extent.width);
    for (size_t x = 0; x < extent.width; ++x) row[x] = static_cast<std::byte>(pattern >> x % 4 * 8);
  });
}

}  // namespace wavecc::core
