// provides: __wavecc_detail_of_gradients __wavecc_detail_of_level __wavecc_detail_on_cube tex1DGrad tex1DLayeredGrad
// provides: tex1DLayeredLod tex1DLod tex2DGrad tex2DLayeredGrad tex2DLayeredLod tex2DLod tex3DGrad tex3DLod
// provides: texCubemapGrad texCubemapLayeredGrad texCubemapLayeredLod texCubemapLod
// Reads of mipmaps at a level that is given, or that follows from gradients. CUDA does not say how it follows. The
// rules here are fitted to an H100, and come within three steps of its levels.
#include "../read_into.h"

// Beyond any level that a bias could bring back.
constexpr float __wavecc_farthest_level = 64.0f;

__device__ inline int __wavecc_biased(unsigned long long object, int steps) {
  constexpr int kFarthest = __wavecc_farthest_level * __wavecc_steps_per_level;
  return min(max(steps, -kFarthest), kFarthest) + ((const __wavecc_texture*)object)->detail_bias;
}

__device__ inline int __wavecc_detail_of_level(unsigned long long object, float level) {
  return __wavecc_biased(object, __float2int_rz(level * __wavecc_steps_per_level));
}

// A width of 0 or NaN gives the finest level.
__device__ inline int __wavecc_detail_of_width(unsigned long long object, float texels) {
  const float level = fmaxf(__log2f(texels), -__wavecc_farthest_level);
  return __wavecc_biased(object, __float2int_rn(level * __wavecc_steps_per_level));
}

// The hardware takes no square root: it adds parts of the shorter components to the longest.
__device__ inline float __wavecc_rough_length(float3 vector) {
  constexpr float kPartOfSecond = 11.0f / 32, kPartOfThird = 1.0f / 4;
  const float a = fabsf(vector.x), b = fabsf(vector.y), c = fabsf(vector.z), high = fmaxf(a, b), low = fminf(a, b);
  return fmaxf(high, c) + kPartOfSecond * fmaxf(low, fminf(high, c)) + kPartOfThird * fminf(low, c);
}

// Of the parallelogram that two gradients span: its longer side, or nearly 1/sqrt(2) of its longer diagonal.
__device__ inline float __wavecc_footprint_width(float3 dx, float3 dy) {
  constexpr float kPartOfDiagonal = 11.0f / 16;
  const float diagonal = fmaxf(__wavecc_rough_length({dx.x + dy.x, dx.y + dy.y, dx.z + dy.z}),
                               __wavecc_rough_length({dx.x - dy.x, dx.y - dy.y, dx.z - dy.z}));
  return fmaxf(fmaxf(__wavecc_rough_length(dx), __wavecc_rough_length(dy)), kPartOfDiagonal * diagonal);
}

__device__ inline const unsigned* __wavecc_finest_extent(unsigned long long object) {
  return __wavecc_sampler<float>(object).at_level(0).texture.extent;
}

// A mipmap's coordinates are always normalised, and other textures have no level to choose.
__device__ inline int __wavecc_detail_of_gradients(unsigned long long object, float3 dx, float3 dy) {
  const unsigned* extent = __wavecc_finest_extent(object);
  const auto in_texels = [&](float3 step) {
    return float3{step.x * extent[0], step.y * extent[1], step.z * extent[2]};
  };
  return __wavecc_detail_of_width(object, __wavecc_footprint_width(in_texels(dx), in_texels(dy)));
}

// How far a gradient moves a direction over the surface of a cube whose side is 2.
struct __wavecc_cube_step {
  float3 way;
  bool crosses_edge;

  __device__ __wavecc_cube_step(float3 from, float3 gradient) {
    const float3 to = {from.x + gradient.x, from.y + gradient.y, from.z + gradient.z};
    const int old_axis = __wavecc_longest_axis(from.x, from.y, from.z),
              new_axis = __wavecc_longest_axis(to.x, to.y, to.z);
    const float old_size = fabsf(along(from, old_axis)), new_size = fabsf(along(to, new_axis));
    way = {to.x / new_size - from.x / old_size, to.y / new_size - from.y / old_size,
           to.z / new_size - from.z / old_size};
    crosses_edge = old_axis != new_axis;
    // The two faces are laid out flat.
    if (crosses_edge)
      way = {fabsf(along(way, old_axis)) + fabsf(along(way, new_axis)), along(way, 3 - old_axis - new_axis), 0};
  }

  __device__ static float along(float3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
  }
};

__device__ inline int __wavecc_detail_on_cube(unsigned long long object, float3 direction, float3 dx, float3 dy) {
  const __wavecc_cube_step across(direction, dx), down(direction, dy);
  const float width = across.crosses_edge || down.crosses_edge
                          ? fmaxf(__wavecc_rough_length(across.way), __wavecc_rough_length(down.way))
                          : __wavecc_footprint_width(across.way, down.way);
  return __wavecc_detail_of_width(object, width * 0.5f * __wavecc_finest_extent(object)[0]);
}

template <class T, int kAxes>
__device__ T __wavecc_sample_layer(unsigned long long object, const float (&coordinates)[kAxes], int layer,
                                   int detail) {
  const __wavecc_sampler<T> sampler(object);
  return sampler.sample(coordinates, sampler.layer(layer), detail);
}

template <class T>
__device__ T __wavecc_sample_cube(unsigned long long object, float x, float y, float z, int layer, int detail) {
  const __wavecc_sampler<T> sampler(object);
  const __wavecc_cube_place place(sampler.texture, x, y, z, layer);
  return sampler.sample(place.coordinates, place.slice, detail);
}

template <class T>
__device__ T tex1DLayeredLod(unsigned long long object, float x, int layer, float level) {
  return __wavecc_sample_layer<T, 1>(object, {x}, layer, __wavecc_detail_of_level(object, level));
}
template <class T>
__device__ T tex2DLayeredLod(unsigned long long object, float x, float y, int layer, float level) {
  return __wavecc_sample_layer<T, 2>(object, {x, y}, layer, __wavecc_detail_of_level(object, level));
}
template <class T>
__device__ T tex3DLod(unsigned long long object, float x, float y, float z, float level) {
  return __wavecc_sample_layer<T, 3>(object, {x, y, z}, 0, __wavecc_detail_of_level(object, level));
}
template <class T>
__device__ T texCubemapLayeredLod(unsigned long long object, float x, float y, float z, int layer, float level) {
  return __wavecc_sample_cube<T>(object, x, y, z, layer, __wavecc_detail_of_level(object, level));
}

template <class T>
__device__ T tex1DLayeredGrad(unsigned long long object, float x, int layer, float dx, float dy) {
  return __wavecc_sample_layer<T, 1>(object, {x}, layer, __wavecc_detail_of_gradients(object, {dx, 0, 0}, {dy, 0, 0}));
}
template <class T>
__device__ T tex2DLayeredGrad(unsigned long long object, float x, float y, int layer, float2 dx, float2 dy) {
  const int detail = __wavecc_detail_of_gradients(object, {dx.x, dx.y, 0}, {dy.x, dy.y, 0});
  return __wavecc_sample_layer<T, 2>(object, {x, y}, layer, detail);
}
template <class T>
__device__ T tex3DGrad(unsigned long long object, float x, float y, float z, float4 dx, float4 dy) {
  const int detail = __wavecc_detail_of_gradients(object, {dx.x, dx.y, dx.z}, {dy.x, dy.y, dy.z});
  return __wavecc_sample_layer<T, 3>(object, {x, y, z}, 0, detail);
}
template <class T>
__device__ T texCubemapLayeredGrad(unsigned long long object, float x, float y, float z, int layer, float4 dx,
                                   float4 dy) {
  const int detail = __wavecc_detail_on_cube(object, {x, y, z}, {dx.x, dx.y, dx.z}, {dy.x, dy.y, dy.z});
  return __wavecc_sample_cube<T>(object, x, y, z, layer, detail);
}

// clang-format off
template <class T> __device__ T tex1DLod(unsigned long long object, float x, float level) { return tex1DLayeredLod<T>(object, x, 0, level); }
template <class T> __device__ T tex2DLod(unsigned long long object, float x, float y, float level) { return tex2DLayeredLod<T>(object, x, y, 0, level); }
template <class T> __device__ T texCubemapLod(unsigned long long object, float x, float y, float z, float level) { return texCubemapLayeredLod<T>(object, x, y, z, 0, level); }
template <class T> __device__ T tex1DGrad(unsigned long long object, float x, float dx, float dy) { return tex1DLayeredGrad<T>(object, x, 0, dx, dy); }
template <class T> __device__ T tex2DGrad(unsigned long long object, float x, float y, float2 dx, float2 dy) { return tex2DLayeredGrad<T>(object, x, y, 0, dx, dy); }
template <class T> __device__ T texCubemapGrad(unsigned long long object, float x, float y, float z, float4 dx, float4 dy) { return texCubemapLayeredGrad<T>(object, x, y, z, 0, dx, dy); }

__WAVECC_READ_INTO(tex1DLod) __WAVECC_READ_INTO(tex2DLod) __WAVECC_READ_INTO(tex3DLod) __WAVECC_READ_INTO(texCubemapLod)
__WAVECC_READ_INTO(tex1DLayeredLod) __WAVECC_READ_INTO(tex2DLayeredLod) __WAVECC_READ_INTO(texCubemapLayeredLod)
__WAVECC_READ_INTO(tex1DGrad) __WAVECC_READ_INTO(tex2DGrad) __WAVECC_READ_INTO(tex3DGrad) __WAVECC_READ_INTO(texCubemapGrad)
__WAVECC_READ_INTO(tex1DLayeredGrad) __WAVECC_READ_INTO(tex2DLayeredGrad) __WAVECC_READ_INTO(texCubemapLayeredGrad)
    // clang-format on
