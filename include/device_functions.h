/* The device functions need no header under wavecc. */
#include "cuda_runtime.h"
