// Cooperative groups. In a HIP file, tiles and coalesced groups reach over the whole wave.
#pragma once

#include "../cooperative_groups/reduce.h"
#include "hip_runtime.h"
