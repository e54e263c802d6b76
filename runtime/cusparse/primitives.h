// A scan and a sort on CUB's primitives, compiled once for the whole library. Its own scan and its radix sort are not
// used: their blocks wait for one another, which may hang on gfx942 when several streams run them.
#pragma once

#include "driver_types.h"

namespace wavecc::sparse {

using Key = unsigned long long;

// Replaces each number by the sum of those before it.
void scan(long long* numbers, int count, cudaStream_t stream);

// Sorts keys, keeping the order of equal ones. order[i] becomes the old place of key i.
void sort(Key* keys, int* order, int count, cudaStream_t stream);

}  // namespace wavecc::sparse
