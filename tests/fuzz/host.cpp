// Runs a batch of random kernels on the host, a fiber for each thread, and prints a line of results for each kernel.
// Usage: PROGRAM INPUT_FILE WORDS_PER_THREAD
#include "tests/fuzz/host.h"

#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

Coordinate threadIdx;
Coordinate blockIdx;
Coordinate blockDim;

namespace {

constexpr unsigned kMaxThreads = 128;
constexpr unsigned kMaxSteps = 3000;
constexpr size_t kStackBytes = 1 << 17;
constexpr size_t kInputWords = 4096;

struct Fiber {
  ucontext_t context;
  bool is_done;
  unsigned steps;
  unsigned offered;
  alignas(16) char stack[kStackBytes];
};

Fiber fibers[kMaxThreads];
ucontext_t scheduler;
const HostCase* current;
std::vector<unsigned> output;
unsigned input[kInputWords];
bool is_abandoned;

void run_thread() {
  current->kernel(output.data(), input);
  fibers[threadIdx.x].is_done = true;
}

void run_block() {
  for (unsigned thread = 0; thread < blockDim.x; ++thread) {
    Fiber& fiber = fibers[thread];
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack, .ss_flags = 0, .ss_size = kStackBytes};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, run_thread, 0);
    fiber.is_done = false;
    fiber.steps = 0;
  }
  while (!fibers[0].is_done && !is_abandoned)
    for (threadIdx.x = 0; threadIdx.x < blockDim.x && !is_abandoned; ++threadIdx.x)
      swapcontext(&scheduler, &fibers[threadIdx.x].context);
}

void offer(unsigned value) {
  __syncthreads();
  fibers[threadIdx.x].offered = value;
  __syncthreads();
}

}  // namespace

void __syncthreads() { swapcontext(&fibers[threadIdx.x].context, &scheduler); }

unsigned __shfl_xor_sync(unsigned, unsigned value, int lanes) {
  offer(value);
  return fibers[threadIdx.x ^ lanes].offered;
}

unsigned __shfl_up_sync(unsigned, unsigned value, unsigned distance, unsigned width) {
  offer(value);
  return threadIdx.x % width < distance ? value : fibers[threadIdx.x - distance].offered;
}

unsigned __shfl_down_sync(unsigned, unsigned value, unsigned distance, unsigned width) {
  offer(value);
  return threadIdx.x % width + distance >= width ? value : fibers[threadIdx.x + distance].offered;
}

unsigned __ballot_sync(unsigned, int condition) {
  offer(condition != 0);
  unsigned votes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) votes |= fibers[threadIdx.x / 32 * 32 + lane].offered << lane;
  return votes;
}

bool spend_step() {
  is_abandoned = ++fibers[threadIdx.x].steps > kMaxSteps;
  if (is_abandoned) __syncthreads();
  return false;
}

int main(int argument_count, char** arguments) {
  std::FILE* file = argument_count == 3 ? std::fopen(arguments[1], "rb") : nullptr;
  if (!file) return 2;
  const bool has_input =
      std::fseek(file, -long{sizeof input}, SEEK_END) == 0 && std::fread(input, sizeof input, 1, file) == 1;
  std::fclose(file);
  if (!has_input) return 2;
  for (current = kCases; current != kCases + kCaseCount; ++current) {
    output.assign(std::strtoul(arguments[2], nullptr, 10) * current->blocks * current->threads, 0);
    is_abandoned = false;
    blockDim.x = current->threads;
    for (blockIdx.x = 0; blockIdx.x < current->blocks && !is_abandoned; ++blockIdx.x) run_block();
    if (is_abandoned) output.clear();
    for (const unsigned word : output) std::printf("%08x", __builtin_bswap32(word));
    std::puts("");
  }
}
