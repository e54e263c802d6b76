// provides: __wavecc_ptx_image_extent __wavecc_ptx_place __wavecc_ptx_sample __wavecc_ptx_store_texel
// provides: __wavecc_ptx_surface_element __wavecc_ptx_texel_bytes __wavecc_ptx_texture_1d_float
// provides: __wavecc_ptx_texture_1d_int __wavecc_ptx_texture_2d_float __wavecc_ptx_texture_2d_int
// provides: __wavecc_ptx_texture_3d_float __wavecc_ptx_texture_3d_int __wavecc_ptx_texture_cube_float
// provides: __wavecc_ptx_texture_cube_int __wavecc_ptx_texture_fetch_float __wavecc_ptx_texture_fetch_int
// provides: __wavecc_ptx_texture_gather_float __wavecc_ptx_texture_gather_int enum
// What PTX's texture and surface instructions are made of. src/ptx/images.cpp calls these by name.

// The operands of tex and tld4, word by word.
struct __wavecc_ptx_place {
  int coordinates[3];  // or their bits
  int layer;
  int offsets[3];
  int channel;
};

enum { __wavecc_ptx_fetch = 0, __wavecc_ptx_cube = 4, __wavecc_ptx_gather = 5 };  // 1 to 3 count a filter's axes

template <class T, int kShape>
__device__ T __wavecc_ptx_sample(unsigned long object, const __wavecc_ptx_place& place) {
  __wavecc_sampler<T> sampler(object);
  for (int axis = 0; axis < 3; ++axis) sampler.offsets[axis] = place.offsets[axis];
  const int* at = place.coordinates;
  const float x = __int_as_float(at[0]), y = __int_as_float(at[1]), z = __int_as_float(at[2]);
  const unsigned slice = sampler.layer(place.layer);
  if (kShape == __wavecc_ptx_cube) return texCubemapLayered<T>(object, x, y, z, place.layer);
  if (kShape == __wavecc_ptx_gather) return __wavecc_gather(sampler, x, y, slice, place.channel);
  if (kShape == 1) return sampler.template sample<1>({x}, slice);
  if (kShape == 2) return sampler.template sample<2>({x, y}, slice);
  if (kShape == 3) return sampler.template sample<3>({x, y, z}, 0);
  // Integer coordinates know no address modes.
  const int* by = place.offsets;
  return __builtin_bit_cast(T, sampler.fetch(at[0] + by[0], at[1] + by[1], at[2] + by[2] + slice));
}

// clang-format off
#define __WAVECC_PTX_TEXTURE(name, shape, T)                                                                          \
  __device__ inline void __wavecc_ptx_texture_##name##_##T(T##4* texel, unsigned long object, __wavecc_ptx_place* place) { \
    *texel = __wavecc_ptx_sample<T##4, shape>(object, *place);                                                        \
  }
#define __WAVECC_PTX_TEXTURES(T)                                                                                      \
  __WAVECC_PTX_TEXTURE(1d, 1, T) __WAVECC_PTX_TEXTURE(2d, 2, T) __WAVECC_PTX_TEXTURE(3d, 3, T)                        \
  __WAVECC_PTX_TEXTURE(cube, __wavecc_ptx_cube, T) __WAVECC_PTX_TEXTURE(gather, __wavecc_ptx_gather, T)               \
  __WAVECC_PTX_TEXTURE(fetch, __wavecc_ptx_fetch, T)
// clang-format on
__WAVECC_PTX_TEXTURES(float)
__WAVECC_PTX_TEXTURES(int)

__device__ inline unsigned __wavecc_ptx_image_extent(unsigned long object, int axis) {
  return ((const __wavecc_texture*)object)->extent[axis];
}

__device__ inline unsigned __wavecc_ptx_texel_bytes(unsigned long object) {
  const __wavecc_texture& image = *(const __wavecc_texture*)object;
  return image.channel_count * image.channel_bytes;
}

template <int Bytes>
struct __wavecc_bytes {
  char bytes[Bytes];
};
__device__ inline void* __wavecc_ptx_surface_element(unsigned long object, int x, int y, int z, int bytes,
                                                     int boundary) {
  if (bytes == 1) return __wavecc_surface_element<__wavecc_bytes<1>>(object, x, y, z, boundary);
  if (bytes == 2) return __wavecc_surface_element<__wavecc_bytes<2>>(object, x, y, z, boundary);
  if (bytes == 4) return __wavecc_surface_element<__wavecc_bytes<4>>(object, x, y, z, boundary);
  if (bytes == 8) return __wavecc_surface_element<__wavecc_bytes<8>>(object, x, y, z, boundary);
  return __wavecc_surface_element<__wavecc_bytes<16>>(object, x, y, z, boundary);
}

__device__ unsigned __wavecc_halves_towards_zero(float, float) __WAVECC_OP("v_cvt_pkrtz_f16_f32");

// sust.p: a word for each channel. An integer saturates, and a float that becomes a half is cut short.
__device__ inline void __wavecc_ptx_store_texel(unsigned long object, char* texel, const int* words, int count) {
  enum { kSigned, kUnsigned, kFloat };
  const __wavecc_texture& image = *(const __wavecc_texture*)object;
  const int bytes = image.channel_bytes, half_range = 1 << (8 * bytes - 1);
  for (int channel = 0; texel != nullptr && channel < (int)image.channel_count; ++channel) {
    int word = channel < count ? words[channel] : 0;
    if (bytes < 4) {
      word = image.channel_kind == kFloat    ? (int)__wavecc_halves_towards_zero(__int_as_float(word), 0)
             : image.channel_kind == kSigned ? min(max(word, -half_range), half_range - 1)
                                             : (int)min((unsigned)word, 2u * half_range - 1);
    }
    for (int byte = 0; byte < bytes; ++byte) texel[channel * bytes + byte] = word >> 8 * byte;
  }
}
