// provides: __wavecc_surface_element surf1DLayeredread surf1DLayeredwrite surf1Dread surf1Dwrite surf2DLayeredread
// provides: surf2DLayeredwrite surf2Dread surf2Dwrite surf3Dread surf3Dwrite surfCubemapLayeredread
// provides: surfCubemapLayeredwrite surfCubemapread surfCubemapwrite
// Surface objects. Layers lie along z.
#include "../read_into.h"

// Surfaces count x in bytes. Outside one, `boundary` (a cudaSurfaceBoundaryMode) gives null (0), clamps (1) or
// traps (2).
template <class T>
__device__ T* __wavecc_surface_element(unsigned long long object, int x, int y, int z, int boundary) {
  const __wavecc_texture& surface = *(const __wavecc_texture*)object;
  const int last = surface.extent[0] * surface.channel_count * surface.channel_bytes - sizeof(T);
  const int column = min(max(x, 0), last), row = min(max(y, 0), (int)surface.extent[1] - 1);
  const int slice = min(max(z, 0), (int)surface.extent[2] - 1);
  if (boundary != 1 && (column != x || row != y || slice != z)) {
    if (boundary == 2) __trap();
    return nullptr;
  }
  return (T*)(surface.data + slice * surface.slice_pitch + row * surface.row_pitch + column);
}
template <class T>
__device__ T surf3Dread(unsigned long long object, int x, int y, int z, int boundary = 2) {
  const T* element = __wavecc_surface_element<T>(object, x, y, z, boundary);
  return element != nullptr ? *element : T();
}
template <class T>
__device__ void surf3Dwrite(T value, unsigned long long object, int x, int y, int z, int boundary = 2) {
  if (T* element = __wavecc_surface_element<T>(object, x, y, z, boundary)) *element = value;
}

// clang-format off
#define __WAVECC_LIST(...) __VA_ARGS__
#define __WAVECC_SURFACE(name, parameters, y, z)                                                                  \
  template <class T> __device__ T name##read(unsigned long long object, __WAVECC_LIST parameters, int boundary = 2) { \
    return surf3Dread<T>(object, x, y, z, boundary);                                                              \
  }                                                                                                               \
  template <class T> __device__ void name##write(T value, unsigned long long object, __WAVECC_LIST parameters, int boundary = 2) { \
    surf3Dwrite(value, object, x, y, z, boundary);                                                                \
  }                                                                                                               \
  __WAVECC_READ_INTO(name##read)
__WAVECC_SURFACE(surf1D, (int x), 0, 0)
__WAVECC_SURFACE(surf2D, (int x, int y), y, 0)
__WAVECC_SURFACE(surf1DLayered, (int x, int layer), 0, layer)
__WAVECC_SURFACE(surf2DLayered, (int x, int y, int layer), y, layer)
__WAVECC_SURFACE(surfCubemap, (int x, int y, int face), y, face)
__WAVECC_SURFACE(surfCubemapLayered, (int x, int y, int face), y, face)
__WAVECC_READ_INTO(surf3Dread)
// clang-format on
