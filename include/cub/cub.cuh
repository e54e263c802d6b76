// The parts of CUB that wavecc has: reductions and scans over a warp or a block.
#pragma once

#include "block/block_reduce.cuh"
#include "block/block_scan.cuh"
