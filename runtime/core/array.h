// CUDA arrays and texture objects. Textures are sampled in software, so an array is just packed rows of texels.
#pragma once

#include <cstddef>

#include "runtime/core/address_space.h"
#include "runtime/core/handle_table.h"
#include "runtime/core/transfer.h"

namespace wavecc::core {

inline constexpr int kMaxTextureWidth = 131072;
inline constexpr int kMaxTextureHeight = 65536;
inline constexpr int kMaxTextureDepth = 16384;
inline constexpr int kMaxLinearTextureWidth = 1 << 28;
inline constexpr int kCubeFaces = 6;

// Throws cudaErrorInvalidChannelDescriptor unless it has 1, 2 or 4 equal channels of a supported size.
unsigned channel_count(const cudaChannelFormatDesc& format);

struct Array {
  cudaChannelFormatDesc format = {};
  cudaExtent extent = {};  // In texels, and with zeros for unused dimensions, as the program gave it.
  unsigned flags = 0;
  Allocation memory = {};

  size_t texel_bytes() const { return channel_count(format) * format.x / 8; }
  // With the width in bytes, and no zeros.
  cudaExtent box() const;
  // Throws unless a box of `size` at `position` lies within the array. Widths and x are in bytes.
  Place place_of(cudaPos position, cudaExtent size) const;
};

// A surface is the same, without the sampling.
struct Texture {
  Context* context = nullptr;
  cudaResourceDesc resource = {};
  cudaTextureDesc sampling = {};
  Block descriptor = {};
};

using Arrays = HandleTable<Array>;
using Textures = HandleTable<Texture, cudaErrorInvalidValue>;

std::shared_ptr<Array> create_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);
void destroy_array(const void* handle);

// The object is the address of a descriptor in device memory, which the device library reads.
uint64_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling);
uint64_t create_surface(const cudaResourceDesc& resource);
std::shared_ptr<Texture> find_texture(uint64_t object);
void destroy_texture(uint64_t object);

}  // namespace wavecc::core
