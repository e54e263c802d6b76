// CUB's scan and sort, compiled once for the whole library.
#pragma once

#include "driver_types.h"

namespace wavecc::sparse {

using Key = unsigned long long;

// Replaces each number by the sum of those before it.
void scan(long long* numbers, int count, cudaStream_t stream);

// Sorts keys that are below `limit`, keeping the order of equal ones. order[i] becomes the old place of key i.
void sort(const Key* keys, Key* sorted, int* order, int count, Key limit, cudaStream_t stream);

}  // namespace wavecc::sparse
