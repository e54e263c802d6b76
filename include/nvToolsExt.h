/* Where NVTX 2 kept this header. */
#include "nvtx3/nvToolsExt.h"
