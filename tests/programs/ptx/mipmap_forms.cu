// PTX's instructions on mipmaps and cubes, its queries of every shape of image, and sured.p's orders.
// flags: -lcuda
#include "../mipmap.h"
#include "modules.h"

constexpr int kThreads = 64, kWordsEach = 4;

// t is a handle. Each thread has coordinates x, y and z from -1 to 1 and the same as integers i, j and k from 0 to 3, a
// layer n from 0 to 3, a level l from -1 to 4 and the same as the integer m, and a gradient g from 1/16 to 1.
CUmodule module_of(const std::string& form) {
  std::string operands;
  const char* names[][2] = {{"x", "i"}, {"y", "j"}, {"z", "k"}};
  for (const auto& [real, whole] : names) {
    operands += std::string("mad.lo.u32 h, h, 1664525, 1013904223; shr.u32 ") + whole + ", h, 30; shr.s32 n, h, 26;"
                "cvt.rn.f32.s32 " + real + ", n; fma.rn.f32 " + real + ", " + real + ", 0.03125, 0.0071;";
  }
  return load(kHeader + ".entry form(.param .u64 memory) { .reg .b64 own, t, w; .reg .b32 h, i, j, k, m, n, r<4>; .reg .f32 x, y, z, l, g;"
              "ld.param.u64 own, [memory]; mov.u32 h, %tid.x; mad.wide.u32 own, h, 16, own; ld.global.u64 t, [own];"
              "rem.u32 m, h, 6; sub.s32 m, m, 1; cvt.rn.f32.s32 l, m; add.f32 l, l, 0.3;"
              "rem.u32 n, h, 5; shl.b32 n, 1, n; cvt.rn.f32.s32 g, n; mul.f32 g, g, 0.0625; mul.lo.u32 h, h, 2654435761;" + operands +
              "bfe.u32 n, h, 12, 2; mov.b32 r0, 0; mov.b32 r1, 0; mov.b32 r2, 0; mov.b32 r3, 0;" + form +
              "; st.global.v4.b32 [own], {r0, r1, r2, r3}; }");
}

std::vector<uint32_t> results_of(CUmodule module, uint64_t handle) {
  std::vector<uint32_t> memory(kWordsEach * kThreads);
  for (int thread = 0; thread < kThreads; ++thread) memcpy(&memory[kWordsEach * thread], &handle, sizeof handle);
  run(module, "form", kThreads, memory);
  return memory;
}

void sample(const char* pattern, cudaExtent extent, unsigned flags, cudaTextureAddressMode mode = cudaAddressModeWrap) {
  const cudaTextureObject_t texture = make_texture(make_mipmap(extent, flags, 4, numbered_texel), mipmap_sampling(cudaFilterModePoint, mode));
  for (const std::string& form : expand(pattern)) {
    std::vector<uint32_t> memory = results_of(module_of(form), texture);
    // A texture of one channel leaves the others of tex open.
    if (form.find("tld4") == std::string::npos)
      for (size_t index = 0; index < memory.size(); ++index) memory[index] *= index % kWordsEach == 0;
    printf("%s:", form.c_str());
    for (int thread = 0; thread < 6; ++thread) printf(" %g", *(float*)&memory[kWordsEach * thread]);
    printf(" %08x\n", digest(memory.data(), memory.size()));
  }
}

void query_shapes() {
  const CUmodule of_texture = module_of("txq.width.b32 r0, [t]; txq.height.b32 r1, [t]; txq.depth.b32 r2, [t]");
  const CUmodule of_level = module_of("txq.level.width.b32 r0, [t], m; txq.level.height.b32 r1, [t], m; txq.level.depth.b32 r2, [t], m");
  const CUmodule of_surface = module_of("suq.width.b32 r0, [t]; suq.height.b32 r1, [t]; suq.depth.b32 r2, [t]");
  const auto show = [](const char* what, CUmodule module, uint64_t handle, int threads) {
    const std::vector<uint32_t> sizes = results_of(module, handle);
    printf(" %s", what);
    for (int at = 0; at < kWordsEach * threads; at += kWordsEach) printf(" %ux%ux%u", sizes[at], sizes[at + 1], sizes[at + 2]);
  };
  const auto show_resource = [&](const cudaResourceDesc& resource) {
    const cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    must(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    show("txq", of_texture, texture, 1);
    show("levels", of_level, texture, 6);
    printf("\n");
  };
  const struct {
    cudaExtent extent;
    unsigned flags;
  } shapes[] = {{{21, 0, 0}, 0}, {{21, 6, 0}, 0}, {{21, 6, 9}, 0}, {{21, 0, 5}, cudaArrayLayered}, {{21, 6, 5}, cudaArrayLayered},
                {{12, 12, 6}, cudaArrayCubemap}, {{12, 12, 18}, cudaArrayCubemap | cudaArrayLayered}};
  for (const auto& [extent, flags] : shapes) {
    cudaResourceDesc whole = {cudaResourceTypeMipmappedArray}, level = {cudaResourceTypeArray};
    whole.res.mipmap.mipmap = make_mipmap(extent, flags | cudaArraySurfaceLoadStore, 4, level_texel);
    show_resource(whole);
    must(cudaGetMipmappedArrayLevel(&level.res.array.array, whole.res.mipmap.mipmap, 1));
    cudaSurfaceObject_t surface;
    must(cudaCreateSurfaceObject(&surface, &level));
    show("suq", of_surface, surface, 1);
    show_resource(level);
  }
  void* memory;
  must(cudaMalloc(&memory, 4096));
  cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
  linear.res.linear = {memory, cudaCreateChannelDesc<short>(), 100};
  pitched.res.pitch2D = {memory, cudaCreateChannelDesc<short>(), 20, 6, 512};
  show_resource(linear);
  show_resource(pitched);
}

void reduce(const char* pattern, int channels) {
  constexpr int kSide = 4;
  for (const std::string& form : expand(pattern)) {
    const CUmodule module = module_of(form);
    printf("%s:", form.c_str());
    for (const cudaChannelFormatKind kind : {cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat}) {
      const cudaChannelFormatDesc format = {32, channels == 2 ? 32 : 0, 0, 0, kind};
      const size_t row = kSide * channels * sizeof(uint32_t);
      std::vector<uint32_t> words(kSide * kSide * channels);
      for (size_t index = 0; index < words.size(); ++index) words[index] = scramble(index);
      cudaResourceDesc resource = {cudaResourceTypeArray};
      cudaSurfaceObject_t surface;
      must(cudaMallocArray(&resource.res.array.array, &format, kSide, kSide, cudaArraySurfaceLoadStore));
      must(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, words.data(), row, row, kSide, cudaMemcpyHostToDevice));
      must(cudaCreateSurfaceObject(&surface, &resource));
      results_of(module, surface);
      must(cudaMemcpy2DFromArray(words.data(), row, resource.res.array.array, 0, 0, row, kSide, cudaMemcpyDeviceToHost));
      printf(" %08x", digest(words.data(), words.size()));
    }
    printf("\n");
  }
}

#define ALL "{r0, r1, r2, r3}"

int main() {
  start_driver();
  constexpr unsigned kCubes = cudaArrayCubemap | cudaArrayLayered;
  sample("tex.level.1d.v4.f32.f32 " ALL ", [t, {x}], l, {3}", {21, 0, 0}, 0);
  sample("tex.grad.1d.v4.f32.f32 " ALL ", [t, {x}], {0.0}, {g}", {16, 0, 0}, 0);
  sample("tex.level.a1d.v4.f32.f32 " ALL ", [t, {n, x}], l", {21, 0, 3}, cudaArrayLayered);
  sample("tex.level.2d.v4.f32.f32 " ALL ", [t, {x, y}], l, {1, -2}", {21, 9, 0}, 0, cudaAddressModeMirror);
  sample("tex.level.2d.v4.f32.s32 " ALL ", [t, {i, j}], m", {21, 9, 0}, 0);
  for (const cudaTextureAddressMode mode : {cudaAddressModeMirror, cudaAddressModeBorder})
    sample("sub.s32 i, i, 2; tex.level.2d.v4.f32.s32 " ALL ", [t, {i, j}], m, {1, -1}", {21, 9, 0}, 0, mode);
  sample("sub.s32 i, i, 2; tex.2d.v4.f32.s32 " ALL ", [t, {i, j}]", {21, 9, 0}, 0);
  sample("tex.grad.2d.v4.f32.f32 " ALL ", [t, {x, y}], {0.0, g}, {0.01, 0.0}, {-1, 2}", {21, 8, 0}, 0);
  sample("tex.grad.2d.v4.f32.s32 " ALL ", [t, {i, j}], {0.0, g}, {0.01, 0.0}", {21, 8, 0}, 0);
  sample("tex.level.a2d.v4.f32.s32 " ALL ", [t, {n, i, j, j}], m", {21, 9, 4}, cudaArrayLayered);
  sample("tex.grad.a2d.v4.f32.f32 " ALL ", [t, {n, x, y, y}], {g, 0.0}, {0.0, 0.0}", {16, 9, 3}, cudaArrayLayered);
  sample("tex.level.3d.v4.f32.f32 " ALL ", [t, {x, y, z, z}], l", {21, 9, 10}, 0, cudaAddressModeClamp);
  sample("tex.level.3d.v4.f32.s32 " ALL ", [t, {i, j, k, k}], m", {21, 9, 10}, 0);
  sample("tex.grad.3d.v4.f32.f32 " ALL ", [t, {x, y, z, z}], {0.0, 0.0, g, 0.0}, {0.01, 0.0, 0.0, 0.0}", {21, 9, 8}, 0);
  sample("tex.level.cube.v4.f32.f32 " ALL ", [t, {x, y, z, z}], l", {11, 11, 6}, cudaArrayCubemap);
  sample("tex.level.acube.v4.f32.f32 " ALL ", [t, {n, x, y, z}], l", {11, 11, 18}, kCubes);
  sample("tex.grad.acube.v4.f32.f32 " ALL ", [t, {n, x, y, 2.0}], {g, 0.0, 0.0, 0.0}, {0.0, 0.0, 0.0, 0.0}", {32, 32, 18}, kCubes);
  for (const cudaTextureAddressMode mode : {cudaAddressModeWrap, cudaAddressModeBorder})
    sample("tld4.r.cube.v4.f32.f32 " ALL ", [t, {x, y, z, z}]", {9, 9, 6}, cudaArrayCubemap, mode);
  sample("tld4.r.acube.v4.u32.f32 " ALL ", [t, {n, x, y, z}]", {9, 9, 18}, kCubes, cudaAddressModeClamp);
  query_shapes();
  reduce("mul.lo.u32 h, h, h; add.u32 i, i, k; sured.p.<min,max>.2d.b32.zero [t, {i, j}], h", 1);
  reduce("mul.lo.u32 k, h, h; mov.b64 w, {h, k}; sured.p.<min,max>.2d.b64.trap [t, {i, j}], w", 2);
}
