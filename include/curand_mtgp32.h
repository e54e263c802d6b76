/* The types of MTGP32 (Saito and Matsumoto, "Variants of Mersenne Twister suitable for graphic processors", 2013). */
#ifndef CURAND_MTGP32_H
#define CURAND_MTGP32_H

#define MTGPDC_MEXP 11213
#define MTGPDC_N 351 /* the words of a state */
#define MTGPDC_FLOOR_2P 256
#define MTGPDC_CEIL_2P 512
#define MTGPDC_PARAM_TABLE mtgp32dc_params_fast_11213
#define MTGP32_STATE_SIZE 1024
#define MTGP32_STATE_MASK 1023
#define CURAND_NUM_MTGP32_PARAMS 200

/* One set of parameters. Each gives a sequence of its own. */
typedef struct mtgp32_params_fast {
  int mexp, pos, sh1, sh2;
  unsigned tbl[16], tmp_tbl[16], flt_tmp_tbl[16];
  unsigned mask;
  unsigned char poly_sha1[21]; /* No generator reads it, and our sets leave it empty. */
} mtgp32_params_fast_t;

/* All the sets, as kernels read them. */
typedef struct mtgp32_kernel_params {
  unsigned pos_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned param_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned temper_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned single_temper_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned sh1_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned sh2_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned mask[1];
} mtgp32_kernel_params_t;

/* The state is the MTGPDC_N words of the ring `s` from `offset` on. `pIdx` is the number of its set in `k`. */
typedef struct curandStateMtgp32 {
  unsigned s[MTGP32_STATE_SIZE];
  int offset;
  int pIdx;
  mtgp32_kernel_params_t* k;
} curandStateMtgp32_t;

#endif
