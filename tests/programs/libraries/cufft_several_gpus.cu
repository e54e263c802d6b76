// flags: -lcufft
// Plans on several GPUs: the results, where each number lies, and what is refused. A lone GPU plays all the parts.
#include <cufftXt.h>

#include <cmath>
#include <cstdio>
#include <vector>

template <typename Real>
double checksum(const std::vector<Real>& values) {
  double sum = 0, squares = 0;
  for (size_t index = 0; index < values.size(); ++index) {
    sum += values[index] * std::cos(index * 0.7);
    squares += double(values[index]) * values[index];
  }
  return 2 + sum / std::sqrt(squares + 1);
}

template <typename Real>
struct Trial {
  cufftHandle plan;
  int status;
  size_t reals = 2;  // In the whole array, with real rows padded.

  Trial(std::vector<int> lengths, int batch, cufftType type, int gpus) {
    int present, devices[16];
    size_t work_sizes[16];
    cudaGetDeviceCount(&present);
    for (int index = 0; index < gpus; ++index) devices[index] = index % present;
    cufftCreate(&plan);
    status = cufftXtSetGPUs(plan, gpus, devices);
    if (status == CUFFT_SUCCESS)
      status = cufftMakePlanMany(plan, lengths.size(), lengths.data(), nullptr, 0, 0, nullptr, 0, 0, type, batch, work_sizes);
    printf("%#x, %d of rank %zu on %d: %d\n", type, batch, lengths.size(), gpus, status);
    if (type != CUFFT_C2C && type != CUFFT_Z2Z) lengths.back() = lengths.back() / 2 + 1;
    for (int length : lengths) reals *= length;
    reals *= batch;
  }
  ~Trial() { cufftDestroy(plan); }

  cudaLibXtDesc* filled(cufftXtSubFormat format) {
    cudaLibXtDesc* array;
    std::vector<Real> values(reals);
    for (size_t index = 0; index < reals; ++index) values[index] = std::sin(index * index % 1009 * 0.37);
    printf("  made %d", cufftXtMalloc(plan, &array, format));
    for (int part = 0; part < array->descriptor->nGPUs; ++part)
      cudaMemset(array->descriptor->data[part], 0, array->descriptor->size[part]);
    cudaDeviceSynchronize();
    printf(" %d\n", cufftXtMemcpy(plan, array, values.data(), CUFFT_COPY_HOST_TO_DEVICE));
    return array;
  }

  // Only the start of a part, since the rest may be room for the other order.
  void show_parts(const cudaLibXtDesc* array) {
    printf("  format %d:", array->subFormat);
    for (int part = 0; part < array->descriptor->nGPUs; ++part) {
      std::vector<Real> values(array->descriptor->size[part] / sizeof(Real) * 7 / 8);
      cudaMemcpy(values.data(), array->descriptor->data[part], values.size() * sizeof(Real), cudaMemcpyDefault);
      printf(" %zu ~%.4f", array->descriptor->size[part], checksum(values));
    }
    printf("\n");
  }

  // `row` leaves out the padding of real rows of that length.
  void show_whole(cudaLibXtDesc* array, size_t row = 0) {
    std::vector<Real> values(reals);
    const int copied = cufftXtMemcpy(plan, values.data(), array, CUFFT_COPY_DEVICE_TO_HOST);
    for (size_t index = 0; row != 0 && index < reals; ++index)
      if (index % (row / 2 * 2 + 2) >= row) values[index] = 0;
    printf("  whole %d in format %d: ~%.4f\n", copied, array->subFormat, checksum(values));
  }

  void run(cudaLibXtDesc* input, cudaLibXtDesc* output, int direction) {
    printf("  ran %d\n", cufftXtExecDescriptor(plan, input, output, direction));
  }
};

template <typename Real>
void one_complex(std::vector<int> lengths, cufftType type, int gpus, cufftXtSubFormat format) {
  Trial<Real> trial(lengths, 1, type, gpus);
  cudaLibXtDesc *array = trial.filled(format), *other = trial.filled(CUFFT_XT_FORMAT_INPLACE);
  trial.show_parts(array);
  trial.run(array, array, CUFFT_FORWARD);
  trial.show_parts(array);
  trial.show_whole(array);
  if (array->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED) {
    printf("  copied %d\n", cufftXtMemcpy(trial.plan, other, array, CUFFT_COPY_DEVICE_TO_DEVICE));
    trial.show_parts(other);
  }
  trial.run(array, array, CUFFT_INVERSE);
  trial.show_whole(array);
  trial.run(other, array, CUFFT_INVERSE);
  if (lengths.size() == 1) trial.show_whole(array);
  cufftXtFree(array), cufftXtFree(other);
}

template <typename Real>
void real_there_and_back(std::vector<int> lengths, int batch, cufftType there, cufftType back, cufftXtSubFormat format) {
  Trial<Real> forward(lengths, batch, there, 2), inverse(lengths, batch, back, 2);
  cudaLibXtDesc* array = forward.filled(format);
  forward.run(array, array, CUFFT_FORWARD);
  forward.show_parts(array);
  forward.show_whole(array);
  inverse.run(array, array, CUFFT_INVERSE);
  inverse.show_whole(array, lengths.back());
  cufftXtFree(array);
}

void batch_out_of_place(cufftType type, int gpus) {
  Trial<float> trial({6, 8}, 5, type, gpus);
  cudaLibXtDesc *input = trial.filled(CUFFT_XT_FORMAT_INPUT), *output = trial.filled(CUFFT_XT_FORMAT_OUTPUT), *refused;
  trial.show_parts(input);
  trial.run(input, output, CUFFT_FORWARD);
  trial.show_parts(output);
  trial.show_whole(output);
  printf("  %d %d\n", cufftXtMalloc(trial.plan, &refused, CUFFT_XT_FORMAT_INPLACE_SHUFFLED),
         cufftXtMalloc(trial.plan, &refused, CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED));
  cufftXtFree(input), cufftXtFree(output);
}

void show_factors(int length, int gpus) {
  Trial<float> trial({length}, 1, CUFFT_C2C, gpus);
  cufftXt1dFactors f;
  if (trial.status != CUFFT_SUCCESS || cufftXtQueryPlan(trial.plan, &f, CUFFT_QUERY_1D_FACTORS) != CUFFT_SUCCESS) return;
  for (long long value : {f.size, f.stringCount, f.stringLength, f.substringLength, f.factor1, f.factor2, f.stringMask,
                          f.substringMask, f.factor1Mask, f.factor2Mask})
    printf(" %lld", value);
  printf(" %d %d %d %d\n", f.stringShift, f.substringShift, f.factor1Shift, f.factor2Shift);
}

int main() {
  one_complex<float>({1024}, CUFFT_C2C, 2, CUFFT_XT_FORMAT_INPLACE);
  one_complex<float>({1024}, CUFFT_C2C, 2, CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED);
  one_complex<double>({512}, CUFFT_Z2Z, 4, CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED);
  one_complex<float>({33, 35}, CUFFT_C2C, 2, CUFFT_XT_FORMAT_INPLACE);
  one_complex<double>({32, 32, 2}, CUFFT_Z2Z, 3, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
  real_there_and_back<float>({32, 64}, 1, CUFFT_R2C, CUFFT_C2R, CUFFT_XT_FORMAT_INPLACE);
  real_there_and_back<double>({32, 32, 4}, 1, CUFFT_D2Z, CUFFT_Z2D, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
  real_there_and_back<float>({16}, 3, CUFFT_R2C, CUFFT_C2R, CUFFT_XT_FORMAT_INPLACE);
  batch_out_of_place(CUFFT_C2C, 3);
  batch_out_of_place(CUFFT_R2C, 2);

  for (int gpus : {2, 3, 8}) show_factors(64, gpus), show_factors(8192, gpus);
  show_factors(1000, 2);
  Trial<float>({31, 64}, 1, CUFFT_C2C, 2);
  Trial<float>({1024}, 1, CUFFT_R2C, 2);
  Trial<float>({64, 64}, 1, CUFFT_C2C, 1);
  cufftHandle plan;
  int devices[] = {0, 99};
  cufftCreate(&plan);
  printf("%d %d %d\n", cufftXtSetGPUs(plan, 2, devices), cufftXtSetGPUs(plan, 2, nullptr), cufftXtFree(nullptr));
  cufftDestroy(plan);
}
