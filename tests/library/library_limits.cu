// What wavecc's libraries cannot do as NVIDIA's do fails loudly.
#include <cufftXt.h>
#include <curand.h>
#include <nvJitLink.h>

#include <cstdio>

int main() {
  curandGenerator_t generator;
  for (curandRngType_t type : {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64})
    printf("%d\n", curandCreateGenerator(&generator, type));
  curandDirectionVectors64_t* vectors;
  printf("%d\n", curandGetDirectionVectors64(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));

  cufftHandle plan;
  void* routine = nullptr;
  cufftPlan1d(&plan, 1, CUFFT_C2C, 1);
  printf("%d\n", cufftXtSetCallback(plan, &routine, CUFFT_CB_LD_COMPLEX, nullptr));

  nvJitLinkHandle link;
  const char* options[] = {"-arch=sm_80", "-ftz=1"};
  printf("%d\n", nvJitLinkCreate(&link, 2, options));
  nvJitLinkDestroy(&link);
  nvJitLinkCreate(&link, 1, options);
  printf("%d\n", nvJitLinkAddFile(link, NVJITLINK_INPUT_OBJECT, "host.o"));
  nvJitLinkDestroy(&link);
}
