// y = a * x + y, with one thread for each element.
//   wavecc saxpy.cu -o saxpy && ./saxpy
#include <vector>

#include "check.h"

__global__ void saxpy(int count, float a, const float* x, float* y) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) y[index] = a * x[index] + y[index];
}

int main() {
  const int count = 100000, bytes = count * sizeof(float);
  std::vector<float> x(count), y(count, 1.0f);
  for (int index = 0; index < count; ++index) x[index] = index;

  float *device_x, *device_y;
  check(cudaMalloc(&device_x, bytes));
  check(cudaMalloc(&device_y, bytes));
  check(cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice));
  saxpy<<<(count + 255) / 256, 256>>>(count, 2.0f, device_x, device_y);
  check(cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_x));
  check(cudaFree(device_y));

  int wrong = 0;
  for (int index = 0; index < count; ++index) wrong += y[index] != 2.0f * index + 1.0f;
  printf("y = %g %g %g ... %g, %d wrong\n", y[0], y[1], y[2], y[count - 1], wrong);
  return wrong != 0;
}
