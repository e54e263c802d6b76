// Mipmaps: their shapes, every function that reads them, and the choice of level.
// flags: -lcuda
#include <cuda.h>

#include <cmath>

#include "../mipmap.h"

constexpr int kThreads = 32;

enum Shape { k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered, kShapes };

struct Read {
  float x, y, z;
  int layer;
  float level;
  float4 dx, dy;
};

__managed__ Read reads[kThreads];
__managed__ float results[kThreads];

__global__ void by_level(cudaTextureObject_t texture, Shape shape) {
  const auto [x, y, z, layer, level, dx, dy] = reads[threadIdx.x];
  float& result = results[threadIdx.x];
  if (shape == k1D) result = tex1DLod<float>(texture, x, level);
  if (shape == k2D) tex2DLod(&result, texture, x, y, level);
  if (shape == k3D) result = tex3DLod<float>(texture, x, y, z, level);
  if (shape == k1DLayered) result = tex1DLayeredLod<float>(texture, x, layer, level);
  if (shape == k2DLayered) result = tex2DLayeredLod<float>(texture, x, y, layer, level);
  if (shape == kCube) result = texCubemapLod<float>(texture, x, y, z, level);
  if (shape == kCubeLayered) result = texCubemapLayeredLod<float>(texture, x, y, z, layer, level);
}

__global__ void by_gradients(cudaTextureObject_t texture, Shape shape) {
  const auto [x, y, z, layer, level, dx, dy] = reads[threadIdx.x];
  const float2 flat_dx = {dx.x, dx.y}, flat_dy = {dy.x, dy.y};
  float& result = results[threadIdx.x];
  if (shape == k1D) result = tex1DGrad<float>(texture, x, dx.x, dy.x);
  if (shape == k2D) result = tex2DGrad<float>(texture, x, y, flat_dx, flat_dy);
  if (shape == k3D) tex3DGrad(&result, texture, x, y, z, dx, dy);
  if (shape == k1DLayered) result = tex1DLayeredGrad<float>(texture, x, layer, dx.x, dy.x);
  if (shape == k2DLayered) result = tex2DLayeredGrad<float>(texture, x, y, layer, flat_dx, flat_dy);
  if (shape == kCube) result = texCubemapGrad<float>(texture, x, y, z, dx, dy);
  if (shape == kCubeLayered) result = texCubemapLayeredGrad<float>(texture, x, y, z, layer, dx, dy);
}

__global__ void with_no_level(cudaTextureObject_t texture, Shape) {
  results[threadIdx.x] = tex2D<float>(texture, reads[threadIdx.x].x, reads[threadIdx.x].y);
}

__global__ void gathered(cudaTextureObject_t texture, Shape) {
  results[threadIdx.x] = tex2Dgather<float4>(texture, reads[threadIdx.x].x, reads[threadIdx.x].y).x;
}

__global__ void as_integers(cudaTextureObject_t texture, Shape) {
  const Read& read = reads[threadIdx.x];
  results[threadIdx.x] = tex2DLod<int>(texture, read.x, read.y, floorf(read.level));
}

__global__ void write_faces(cudaSurfaceObject_t cube, cudaSurfaceObject_t cubes) {
  const int face = threadIdx.x;
  surfCubemapwrite(-1.0f - face, cube, 0, 0, face);
  surfCubemapLayeredwrite(surfCubemapread<float>(cube, 4, 1, face) + surfCubemapLayeredread<float>(cubes, 4, 1, face), cubes, 0, 0, 6 + face);
}

// With a divisor, results may differ by that many hundred-thousandths.
void show(const char* name, void (*kernel)(cudaTextureObject_t, Shape), cudaTextureObject_t texture, Shape shape, float divisor = 0) {
  kernel<<<1, kThreads>>>(texture, shape);
  must(cudaDeviceSynchronize());
  must(cudaDestroyTextureObject(texture));
  printf("%s %d:", name, shape);
  for (const float result : results) divisor != 0 ? printf(" ~%.6f", result / divisor) : printf(" %.9g", result);
  printf("\n");
}

float next_random() {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (int)state / 2147483648.0f;
}

void scramble_reads() {
  for (int thread = 0; thread < kThreads; ++thread) {
    const float size = 0.04f * (1 + thread % 8);
    const auto gradient = [&] { return float4{size * next_random(), size * next_random(), size * next_random(), 0}; };
    reads[thread] = {next_random(), next_random(), next_random(), thread % 3, 2 + 3 * next_random(), gradient(), gradient()};
  }
}

void read_each_shape() {
  const cudaExtent extents[kShapes] = {{50, 0, 0}, {50, 19, 0}, {20, 9, 30}, {50, 0, 3}, {19, 50, 3}, {22, 22, 6}, {22, 22, 18}};
  const unsigned flags[kShapes] = {0, 0, 0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap, cudaArrayCubemap | cudaArrayLayered};
  for (int index = 0; index < kShapes; ++index) {
    const Shape shape = (Shape)index;
    const cudaMipmappedArray_t numbered = make_mipmap(extents[shape], flags[shape], 5, numbered_texel);
    const cudaMipmappedArray_t levels = make_mipmap(extents[shape], flags[shape], 5, level_texel);
    const cudaMipmappedArray_t rough = make_mipmap(extents[shape], flags[shape], 5, [](int level, int at) { return (at * 7 + level * 3) % 11 / 10.0f; });
    cudaTextureDesc smooth = mipmap_sampling(cudaFilterModeLinear, cudaAddressModeClamp), third = mipmap_sampling(cudaFilterModePoint);
    smooth.filterMode = cudaFilterModeLinear;
    third.minMipmapLevelClamp = third.maxMipmapLevelClamp = 2;
    scramble_reads();
    show("texel by level", by_level, make_texture(numbered, mipmap_sampling(cudaFilterModePoint)), shape);
    show("texel by gradients", by_gradients, make_texture(numbered, third), shape);
    show("level by gradients", by_gradients, make_texture(levels, mipmap_sampling(cudaFilterModeLinear)), shape, 1000);
    show("filtered", by_level, make_texture(rough, smooth), shape, 1000);
    for (const cudaMipmappedArray_t mipmap : {numbered, levels, rough}) must(cudaFreeMipmappedArray(mipmap));
  }
}

void choose_levels() {
  const cudaMipmappedArray_t levels = make_mipmap({32, 32, 0}, 0, 6, level_texel), numbered = make_mipmap({32, 32, 0}, 0, 6, numbered_texel);
  const float odd_levels[] = {NAN, INFINITY, -INFINITY, 1e9f, -14, -17, -36, 18, 20, 42, 0.5f, 1.499f, -0.003f};
  for (size_t index = 0; index < sizeof odd_levels / sizeof(float); ++index) reads[index].level = odd_levels[index];
  const float settings[][3] = {{0, 0, 99}, {0.7031f, 0, 99}, {-0.7031f, 0, 99}, {0.5f, 1.303f, 2.803f}, {0, 2.5f, 1.25f}, {0, 0, 0}, {0, -3, -1}, {0, 2, 4}, {0, 7, 9}, {40, 0, 99}, {-40, 0, 99}};
  for (const auto& [bias, least, greatest] : settings) {
    for (const cudaTextureFilterMode filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
      cudaTextureDesc sampling = mipmap_sampling(filter);
      sampling.mipmapLevelBias = bias, sampling.minMipmapLevelClamp = least, sampling.maxMipmapLevelClamp = greatest;
      printf("bias %g, from %g to %g, filter %d\n", bias, least, greatest, filter);
      show("  level", by_level, make_texture(levels, sampling), k2D);
      if (least > 0 && (filter == cudaFilterModePoint || least == floorf(least))) {
        show("  none", with_no_level, make_texture(numbered, sampling), k2D);
        show("  gathered", gathered, make_texture(numbered, sampling), k2D);
      }
      if (bias > 0 && filter == cudaFilterModeLinear) show("  gradients", by_gradients, make_texture(levels, sampling), k2D, 1000);
    }
  }
  scramble_reads();
  cudaTextureDesc in_texels = mipmap_sampling(cudaFilterModePoint);
  in_texels.normalizedCoords = 0;
  show("not normalised", by_level, make_texture(make_mipmap({21, 9, 0}, 0, 4, numbered_texel), in_texels), k2D);
  const cudaMipmappedArray_t integers = make_mipmap({21, 9, 0}, 0, 4, [](int level, int at) { return 1000 * level + at; });
  show("integers", as_integers, make_texture(integers, mipmap_sampling(cudaFilterModeLinear)), k2D);
  const cudaMipmappedArray_t bytes = make_mipmap({21, 9, 0}, 0, 4, [](int level, int) { return (unsigned char)(80 * level); });
  cudaTextureDesc as_floats = mipmap_sampling(cudaFilterModeLinear);
  as_floats.readMode = cudaReadModeNormalizedFloat;
  show("bytes", by_level, make_texture(bytes, as_floats), k2D, 10);
}

void make_shapes() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const unsigned shapes[][5] = {{10, 6, 0, 0, 0}, {10, 6, 0, 0, 99}, {10, 0, 0, 0, 2}, {4, 2, 17, 0, 99}, {4, 2, 17, 1, 99}, {4, 0, 17, 1, 99}, {4, 4, 6, 4, 99},
                                {4, 4, 12, 5, 99}, {4, 4, 12, 4, 2}, {4, 3, 6, 4, 2}, {0, 0, 0, 0, 1}, {4, 0, 3, 0, 2}, {4, 4, 0, 1, 2}, {32769, 1, 0, 0, 2}};
  for (const auto& [width, height, depth, flags, levels] : shapes) {
    cudaMipmappedArray_t mipmap = nullptr;
    cudaArray_t array = nullptr;
    printf("%ux%ux%u, flags %u: array %d,", width, height, depth, flags, cudaMalloc3DArray(&array, &format, {width, height, depth}, flags));
    printf(" %u levels %d,", levels, cudaMallocMipmappedArray(&mipmap, &format, {width, height, depth}, levels, flags));
    cudaError_t error;
    for (unsigned level = 0; (error = cudaGetMipmappedArrayLevel(&array, mipmap, level)) == cudaSuccess; ++level) {
      cudaExtent size;
      must(cudaArrayGetInfo(nullptr, &size, nullptr, array));
      printf(" %zux%zux%zu", size.width, size.height, size.depth);
    }
    printf(" %d, freed %d\n", error, cudaFreeMipmappedArray(mipmap));
  }
  cudaGetLastError();
}

cudaSurfaceObject_t surface_of(cudaMipmappedArray_t mipmap, int level) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaSurfaceObject_t surface;
  must(cudaGetMipmappedArrayLevel(&resource.res.array.array, mipmap, level));
  must(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}

void write_through_surfaces() {
  const cudaMipmappedArray_t cube = make_mipmap({4, 4, 6}, cudaArrayCubemap | cudaArraySurfaceLoadStore, 2, numbered_texel);
  const cudaMipmappedArray_t cubes = make_mipmap({4, 4, 12}, cudaArrayCubemap | cudaArrayLayered | cudaArraySurfaceLoadStore, 2, numbered_texel);
  write_faces<<<1, 6>>>(surface_of(cube, 1), surface_of(cubes, 1));
  show("written", by_level, make_texture(cube, mipmap_sampling(cudaFilterModePoint)), kCube);
  show("written", by_level, make_texture(cubes, mipmap_sampling(cudaFilterModePoint)), kCubeLayered);
}

void use_driver() {
  const CUDA_ARRAY3D_DESCRIPTOR shape = {4, 1, 0, CU_AD_FORMAT_FLOAT, 1, 0};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY}, same_resource;
  CUmipmappedArray& mipmap = resource.res.mipmap.hMipmappedArray;
  printf("driver: %d", cuMipmappedArrayCreate(&mipmap, &shape, 3));
  for (int level = 0; level < 4; ++level) {
    const float texels[] = {1.0f * level, 1.0f * level, 1.0f * level, 1.0f * level};
    CUarray array;
    const CUresult result = cuMipmappedArrayGetLevel(&array, mipmap, level);
    printf(" %d", result == CUDA_SUCCESS ? cuMemcpyHtoA(array, 0, texels, sizeof texels >> level) : result);
  }
  CUDA_TEXTURE_DESC sampling = {}, same;
  sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  sampling.mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR;
  sampling.mipmapLevelBias = -1, sampling.minMipmapLevelClamp = 0.25f, sampling.maxMipmapLevelClamp = 1.75f;
  CUtexObject texture;
  printf(" %d", cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  cuTexObjectGetTextureDesc(&same, texture);
  cuTexObjectGetResourceDesc(&same_resource, texture);
  printf(", %d %g %g %g, %d %d\n", same.mipmapFilterMode, same.mipmapLevelBias, same.minMipmapLevelClamp, same.maxMipmapLevelClamp,
         same_resource.resType, same_resource.res.mipmap.hMipmappedArray == mipmap);
  show("driver", by_level, texture, k2D);
  printf("destroyed %d\n", cuMipmappedArrayDestroy(mipmap));
}

int main() {
  make_shapes();
  read_each_shape();
  choose_levels();
  write_through_surfaces();
  use_driver();
}
