// CUDA arrays and texture objects. Textures are sampled in software, so an array is just packed rows of texels.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/core/address_space.h"
#include "runtime/core/handle_table.h"
#include "runtime/core/transfer.h"

namespace wavecc::core {

inline constexpr int kMaxTextureWidth = 131072;
inline constexpr int kMaxTextureHeight = 65536;
inline constexpr int kMaxTextureDepth = 16384;
inline constexpr int kMaxMipmapSide = 32768;
inline constexpr int kMaxLinearTextureWidth = 1 << 28;
inline constexpr int kCubeFaces = 6;

// Throws cudaErrorInvalidChannelDescriptor unless it has 1, 2 or 4 equal channels of a supported size.
unsigned channel_count(const cudaChannelFormatDesc& format);

struct Array {
  cudaChannelFormatDesc format = {};
  cudaExtent extent = {};  // In texels, and with zeros for unused dimensions, as the program gave it.
  unsigned flags = 0;
  Allocation memory = {};
  bool is_level = false;  // Of a mipmap, which owns it.

  bool is_layered() const { return (flags & cudaArrayLayered) != 0; }
  bool is_cubemap() const { return (flags & cudaArrayCubemap) != 0; }
  size_t texel_bytes() const { return channel_count(format) * format.x / 8; }
  // With the width in bytes, and no zeros.
  cudaExtent box() const;
  // Throws unless a box of `size` at `position` lies within the array. Widths and x are in bytes.
  Place place_of(cudaPos position, cudaExtent size) const;
};

// Each level has half the sides of the one before, and as many layers and faces.
struct Mipmap {
  std::vector<std::shared_ptr<Array>> levels;
};

// A surface is the same, without the sampling.
struct Texture {
  Context* context = nullptr;
  cudaResourceDesc resource = {};
  cudaTextureDesc sampling = {};
  Block descriptor = {};
};

using Arrays = HandleTable<Array>;
using Mipmaps = HandleTable<Mipmap>;
using Textures = HandleTable<Texture, cudaErrorInvalidValue>;

std::shared_ptr<Array> create_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);
void destroy_array(const void* handle);

// It has one level at least, and none after the one that is a single texel.
std::shared_ptr<Mipmap> create_mipmap(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags,
                                      unsigned levels);
cudaArray_t level_of(const void* mipmap, unsigned level);
void destroy_mipmap(const void* handle);

// The array that a resource names, or the levels of its mipmap.
std::vector<std::shared_ptr<Array>> arrays_of(const cudaResourceDesc& resource);

// The object is the address of a descriptor in device memory, which the device library reads.
uint64_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling);
uint64_t create_surface(const cudaResourceDesc& resource);
std::shared_ptr<Texture> find_texture(uint64_t object);
void destroy_texture(uint64_t object);

}  // namespace wavecc::core
