// Setting up MTGP32's states for kernels. It needs no library.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "curand_mtgp32_kernel.h"
#include "curand_mtgp32dc_p_11213.h"

namespace __wavecc_random {

inline void gather_mtgp_sets(const mtgp32_params_fast* sets, mtgp32_kernel_params* gathered) {
  gathered->mask[0] = sets[0].mask;
  for (int set = 0; set < CURAND_NUM_MTGP32_PARAMS; ++set) {
    gathered->pos_tbl[set] = sets[set].pos;
    gathered->sh1_tbl[set] = sets[set].sh1;
    gathered->sh2_tbl[set] = sets[set].sh2;
    memcpy(gathered->param_tbl[set], sets[set].tbl, sizeof sets[set].tbl);
    memcpy(gathered->temper_tbl[set], sets[set].tmp_tbl, sizeof sets[set].tmp_tbl);
    memcpy(gathered->single_temper_tbl[set], sets[set].flt_tmp_tbl, sizeof sets[set].flt_tmp_tbl);
  }
}

// Copies what fill(values) writes on the host to the device.
template <class Value, class Fill>
curandStatus_t upload(Value* on_device, size_t count, Fill fill) {
  Value* const values = (Value*)calloc(count, sizeof(Value));
  if (values == NULL) return CURAND_STATUS_ALLOCATION_FAILED;
  fill(values);
  const cudaError_t error = cudaMemcpy(on_device, values, count * sizeof(Value), cudaMemcpyHostToDevice);
  free(values);
  return error == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_INITIALIZATION_FAILED;
}

}  // namespace __wavecc_random

inline void mtgp32_init_state(unsigned state[], const mtgp32_params_fast_t* set, unsigned seed) {
  __wavecc_random::seed_mtgp_ring(state, set->tbl, seed);
}

inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t sets[], mtgp32_kernel_params_t* on_device) {
  return __wavecc_random::upload(
      on_device, 1, [=](mtgp32_kernel_params_t* gathered) { __wavecc_random::gather_mtgp_sets(sets, gathered); });
}

inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t* on_device, mtgp32_params_fast_t sets[],
                                                  mtgp32_kernel_params_t* constants, int count,
                                                  unsigned long long seed) {
  if (count > CURAND_NUM_MTGP32_PARAMS) return CURAND_STATUS_OUT_OF_RANGE;
  return __wavecc_random::upload(on_device, count, [=](curandStateMtgp32_t* states) {
    for (int set = 0; set < count; ++set) {
      mtgp32_init_state(states[set].s, &sets[set], __wavecc_random::mtgp_seed_of_set(seed, set));
      states[set].pIdx = set;
      states[set].k = constants;
    }
  });
}
