/* What HIP's headers need of the runtime, beyond CUDA's API. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* From now on a block may have 64 KiB of shared memory without opting in. It touches no GPU. */
void __wavecc_allow_hip_limits(void);

#ifdef __cplusplus
}
#endif
