/* cuFFT's callbacks, its plans on several GPUs, and its calls that name their types at run time. Only floats and
 * doubles are implemented. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
  CUFFT_FORMAT_UNDEFINED = 7
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
  CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

typedef enum cufftXtQueryType_t { CUFFT_QUERY_1D_FACTORS, CUFFT_QUERY_UNDEFINED } cufftXtQueryType;

/* The shuffled order of one transform in one dimension. The result is seen as factor2 rows of factor1 numbers. A string
 * has substringLength neighbouring columns of every row, and each GPU has its share of the strings. */
typedef struct cufftXt1dFactors_t {
  long long size, stringCount, stringLength, substringLength, factor1, factor2;
  long long stringMask, substringMask, factor1Mask, factor2Mask;
  int stringShift, substringShift, factor1Shift, factor2Shift;
} cufftXt1dFactors;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

typedef cufftComplex (*cufftCallbackLoadC)(void* input, size_t offset, void* info, void* shared);
typedef cufftDoubleComplex (*cufftCallbackLoadZ)(void* input, size_t offset, void* info, void* shared);
typedef cufftReal (*cufftCallbackLoadR)(void* input, size_t offset, void* info, void* shared);
typedef cufftDoubleReal (*cufftCallbackLoadD)(void* input, size_t offset, void* info, void* shared);
typedef void (*cufftCallbackStoreC)(void* output, size_t offset, cufftComplex element, void* info, void* shared);
typedef void (*cufftCallbackStoreZ)(void* output, size_t offset, cufftDoubleComplex element, void* info, void* shared);
typedef void (*cufftCallbackStoreR)(void* output, size_t offset, cufftReal element, void* info, void* shared);
typedef void (*cufftCallbackStoreD)(void* output, size_t offset, cufftDoubleReal element, void* info, void* shared);

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, cudaDataType inputType, long long* onembed, long long ostride,
                                long long odist, cudaDataType outputType, long long batch, size_t* workSize,
                                cudaDataType executionType);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, cudaDataType inputType, long long* onembed, long long ostride,
                               long long odist, cudaDataType outputType, long long batch, size_t* workSize,
                               cudaDataType executionType);
cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction);

/* Before the plan is made. From then on, each `workSize` is an array with an element for each GPU. */
cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int* devices);
cufftResult cufftXtSetWorkArea(cufftHandle plan, void** areas);
cufftResult cufftXtQueryPlan(cufftHandle plan, void* answer, cufftXtQueryType query);
cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc** array, cufftXtSubFormat format);
cufftResult cufftXtFree(cudaLibXtDesc* array);
cufftResult cufftXtMemcpy(cufftHandle plan, void* destination, void* source, cufftXtCopyType type);
cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction);
cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction);
cufftResult cufftXtExecDescriptorR2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorC2R(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction);
cufftResult cufftXtExecDescriptorD2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorZ2D(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes);
/* Only a .cu file that is compiled with -rdc=true can set a callback. In any other, the call fails with a message. */
#ifndef __CUDACC_RDC__
cufftResult cufftXtSetCallback(cufftHandle plan, void** routine, cufftXtCallbackType type, void** info);
#endif

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC_RDC__
#include "wavecc/fft_callbacks.h"
#endif

#endif
