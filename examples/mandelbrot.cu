// Draws the Mandelbrot set in the terminal. Given a file name, it writes a larger picture there, in the PGM format.
#include "check.h"

constexpr int kSteps = 64;

// The fused multiply-adds are spelled out, so that the picture does not depend on what a compiler chooses to fuse.
__global__ void escape_times(unsigned char* steps, int width, int height) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  const float real = fmaf(column, 3.0f / width, -2.2f), imaginary = (row - height / 2) * (2.4f / height);
  float x = 0, y = 0;
  int step = 0;
  for (; step < kSteps && fmaf(x, x, y * y) <= 4; ++step) {
    const float next_x = fmaf(x, x, fmaf(-y, y, real));
    y = fmaf(2 * x, y, imaginary);
    x = next_x;
  }
  steps[row * width + column] = step;
}

static void print_picture(const unsigned char* steps, int width, int height) {
  for (int index = 0; index < width * height; ++index) {
    putchar(steps[index] == kSteps ? '@' : "..,,:;-=+*#"[min(steps[index], 21) / 2]);
    if (index % width == width - 1) putchar('\n');
  }
}

static bool write_picture(const char* path, const unsigned char* steps, int width, int height) {
  FILE* file = fopen(path, "wb");
  if (file == nullptr) return false;
  fprintf(file, "P5 %d %d %d\n", width, height, kSteps);
  const bool is_whole = fwrite(steps, width, height, file) == static_cast<size_t>(height);
  return fclose(file) == 0 && is_whole;
}

int main(int count, char** arguments) {
  const int width = count > 1 ? 1000 : 78, height = count > 1 ? 800 : 27;
  unsigned char* steps;
  check(cudaMallocManaged(&steps, width * height));
  escape_times<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(steps, width, height);
  check(cudaDeviceSynchronize());

  if (count == 1) {
    print_picture(steps, width, height);
  } else if (!write_picture(arguments[1], steps, width, height)) {
    perror(arguments[1]);
    return 1;
  }
  check(cudaFree(steps));
}
