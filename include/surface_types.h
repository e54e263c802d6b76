/* One of the headers that CUDA divides its types among. */
#include "driver_types.h"
