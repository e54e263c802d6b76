// The rarer forms of PTX's texture and surface instructions, on arrays of 8 by 4 texels.
// flags: -lcuda
#include <cuda_runtime.h>

#include "modules.h"

constexpr int kWidth = 8, kHeight = 4, kDepth = 3, kThreads = 12;

struct Image {
  cudaArray_t array;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaMemcpy3DParms copy = {};
  std::vector<uint8_t> bytes;

  Image(cudaChannelFormatKind kind, int bits, int channels, int depth = 0, unsigned flags = 0) {
    const int row = kWidth * channels * bits / 8, slices = depth ? depth : 1, others = channels == 4 ? bits : 0;
    const cudaChannelFormatDesc format = {bits, others, others, others, kind};
    cudaMalloc3DArray(&array, &format, make_cudaExtent(kWidth, kHeight, depth), flags | cudaArraySurfaceLoadStore);
    bytes.resize(row * kHeight * slices);
    for (size_t index = 0; index < bytes.size() / 4; ++index) {
      const float value = index % 97 * 0.25f;
      memcpy(&bytes[4 * index], &value, sizeof value);
    }
    copy.srcPtr = make_cudaPitchedPtr(bytes.data(), row, kWidth, kHeight);
    copy.dstArray = array;
    copy.extent = make_cudaExtent(kWidth, kHeight, slices);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeClamp}};
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaCreateSurfaceObject(&surface, &resource);
  }

  // x, y and z are a thread's coordinates, i, j and k the same as integers, and b the offset in bytes of word i.
  void run_forms(const char* pattern) {
    for (const std::string& form : expand(pattern)) {
      std::vector<uint32_t> memory(4 * kThreads);
      run(load(kHeader + ".entry form(.param .u64 memory) { .reg .b64 own, t, s; .reg .b32 i, j, k, b, r<4>; .reg .f32 x, y, z;"
               ".reg .b16 h<4>; .reg .pred p; mov.u64 t, " + std::to_string(texture) + "; mov.u64 s, " + std::to_string(surface) + ";"
               "ld.param.u64 own, [memory]; mov.u32 i, %tid.x; mad.wide.u32 own, i, 16, own; rem.u32 j, i, 5; rem.u32 k, i, 3;"
               "sub.s32 i, i, 2; shl.b32 b, i, 2; cvt.rn.f32.s32 x, i; add.f32 x, x, 0.25; cvt.rn.f32.s32 y, j; cvt.rn.f32.s32 z, k;"
               "ld.global.v4.b32 {r0, r1, r2, r3}, [own];" + form + "; st.global.v4.b32 [own], {r0, r1, r2, r3}; }"),
          "form", kThreads, memory);
      cudaMemcpy3DParms back = {};
      back.srcArray = array, back.dstPtr = copy.srcPtr, back.extent = copy.extent, back.kind = cudaMemcpyDeviceToHost;
      if (cudaMemcpy3D(&back) != cudaSuccess) exit(1);
      printf("%s: %x %x %08x %08x\n", form.c_str(), memory[12], memory[13], digest(memory.data(), memory.size()), digest(bytes.data(), bytes.size()));
    }
  }
};

#define ALL "{r0, r1, r2, r3}"

int main() {
  start_driver();
  Image flat(cudaChannelFormatKindFloat, 32, 4), solid(cudaChannelFormatKindFloat, 32, 4, kDepth);
  Image layers(cudaChannelFormatKindFloat, 32, 4, kDepth, cudaArrayLayered);
  flat.run_forms("tex<,.base>.2d.v4.f32.f32 " ALL ", [t, {x, y}]");
  flat.run_forms("tex.2d.v4.f32.f32 " ALL "|p, [t, {x, y}], {<1,-8>, <0,-2>}; selp.b32 r3, 1, 2, p");
  flat.run_forms("tex.level.2d.v4.f32.f32 " ALL ", [t, {x, y}], 1.5");
  flat.run_forms("tex.grad.2d.v4.f32.f32 " ALL ", [t, {x, y}], {z, z}, {z, z}, {1, 1}");
  flat.run_forms("tex.2d.v4.f32.s32 " ALL ", [t, {i, j}]");
  flat.run_forms("tex.2d.v4.f16.f32 {h0, h1, h2, h3}, [t, {x, y}]; mov.b32 r0, {h0, h1}; mov.b32 r1, {h2, h3}");
  flat.run_forms("tex.2d.v2.f16x2.f32 {r0, r1}, [t, {x, y}]");
  flat.run_forms("tld4.<r,a>.2d.v4.f32.f32 " ALL ", [t, {x, y}], {2, -1}");
  flat.run_forms("txq.<width,height>.b32 r0, [t]; suq.@0.b32 r1, [s]");
  solid.run_forms("tex.3d.v4.f32.f32 " ALL ", [t, {x, y, z, z}], {0, 1, -1, 0}");
  solid.run_forms("tex.3d.v4.f32.s32 " ALL ", [t, {i, j, k, k}]");
  solid.run_forms("txq.depth.b32 r0, [t]; suq.depth.b32 r1, [s]");
  layers.run_forms("tex.a2d.v4.f32.f32 " ALL ", [t, {k, x, y, y}]");
  layers.run_forms("tex.a2d.v4.f32.s32 " ALL ", [t, {k, i, j, j}]");
  layers.run_forms("tld4.g.a2d.v4.f32.f32 " ALL ", [t, {k, x, y, y}]");
  flat.run_forms("sust.p.2d.v4.b32.zero [s, {i, j}], {x, y, z, x}");
  flat.run_forms("sust.p.2d.v2.b32.zero [s, {i, k}], {z, x}");

  Image words(cudaChannelFormatKindSigned, 32, 1), halves(cudaChannelFormatKindFloat, 16, 4);
  words.run_forms("sured.b.<add.u32,min.s32,max.u32,and.b32,or.b32>.2d.zero [s, {b, j}], i");
  words.run_forms("sured.p.<add,or>.2d.b32.clamp [s, {i, k}], b");
  halves.run_forms("mul.f32 x, x, 1.0007; sust.p.2d.v4.b32.zero [s, {i, j}], {x, y, z, x}");
  for (const cudaChannelFormatKind kind : {cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned})
    Image(kind, 8, 4).run_forms("mul.lo.s32 b, i, 77; sust.p.2d.v4.b32.zero [s, {i, j}], {b, i, j, k}");
}
