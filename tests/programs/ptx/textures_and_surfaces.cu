// tex, tld4, suld and sust, on the handles of objects.
#include <cstdio>

constexpr int kSide = 8, kResults = 12;

__global__ void look(cudaTextureObject_t image, cudaTextureObject_t line, cudaSurfaceObject_t surface, float* out) {
  const int t = threadIdx.x;
  float *own = out + t * kResults, unused[3];
  unsigned words[2];
  asm("tex.2d.v4.f32.f32 {%0,%1,%2,%3}, [%4, {%5,%6}];"
      : "=f"(own[0]), "=f"(own[1]), "=f"(own[2]), "=f"(own[3]) : "l"(image), "f"(t * 0.75f), "f"(7.5f - t));
  asm("tld4.g.2d.v4.f32.f32 {%0,%1,%2,%3}, [%4, {%5,%6}];"
      : "=f"(own[4]), "=f"(own[5]), "=f"(own[6]), "=f"(own[7]) : "l"(image), "f"(t + 0.25f), "f"(2.75f));
  asm("tex.1d.v4.f32.s32 {%0,%1,%2,%3}, [%4, {%5}];" : "=f"(own[8]), "=f"(unused[0]), "=f"(unused[1]), "=f"(unused[2]) : "l"(line), "r"(t * 3));
  asm volatile("suld.b.2d.v2.b32.zero {%0,%1}, [%2, {%3,%4}];" : "=r"(words[0]), "=r"(words[1]) : "l"(surface), "r"(t * 32), "r"(1));
  own[9] = __uint_as_float(words[0]), own[10] = __uint_as_float(words[1]);
  asm volatile("suld.b.2d.b32.clamp %0, [%1, {%2,%3}];" : "=r"(words[0]) : "l"(surface), "r"(t * 16), "r"(-t));
  own[11] = __uint_as_float(words[0]);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  asm volatile("sust.b.2d.v2.b32.trap [%0, {%1,%2}], {%3,%4};" ::"l"(surface), "r"(threadIdx.x * 16), "r"(1),
               "r"(__float_as_uint(-1.0f * threadIdx.x)), "r"(__float_as_uint(0.5f)));
}

int main() {
  float texels[kSide * kSide * 4], host[kSide * kResults], *linear, *out;
  for (int index = 0; index < kSide * kSide * 4; ++index) texels[index] = index * 3 % 50;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaResourceDesc resource = {};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t image, line;
  cudaSurfaceObject_t surface;
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, kSide, kSide, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, kSide * 16, kSide * 16, kSide, cudaMemcpyHostToDevice);
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
  cudaCreateSurfaceObject(&surface, &resource);
  cudaMalloc(&linear, sizeof texels);
  cudaMemcpy(linear, texels, sizeof texels, cudaMemcpyHostToDevice);
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {linear, cudaCreateChannelDesc<float>(), sizeof texels};
  cudaCreateTextureObject(&line, &resource, &sampling, nullptr);
  cudaMalloc(&out, sizeof host);
  paint<<<1, kSide>>>(surface);
  look<<<1, kSide>>>(image, line, surface, out);
  if (cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost)) return 1;
  for (int index = 0; index < kSide * kResults; ++index) printf("%g%c", host[index], (index + 1) % kResults ? ' ' : '\n');
}
