/* The atomic functions need no header under wavecc. */
#include "cuda_runtime.h"
