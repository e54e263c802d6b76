// Words of memory that a stream writes, or waits for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda_runtime_api.h"

namespace wavecc::core {

// In the order of the driver API's flags.
enum class WordTest : uint8_t { AtLeast, Equal, AnyBitSet, AnyBitClearInBoth };

// A word has four or eight bytes.
void write_word(cudaStream_t stream, void* address, uint64_t value, size_t size);
void wait_for_word(cudaStream_t stream, const void* address, uint64_t value, size_t size, WordTest test);

}  // namespace wavecc::core
