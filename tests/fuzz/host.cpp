// Runs a batch of random kernels on the host, a fiber for each thread, and prints a line of results for each kernel.
// The line is empty if the kernel runs for long or never ends, or if the order of its threads changes its results.
// Usage: PROGRAM INPUT_FILE WORDS_PER_THREAD
#include "tests/fuzz/host.h"

#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

Coordinate threadIdx;
Coordinate blockIdx;
Coordinate blockDim;

namespace {

constexpr unsigned kMaxThreads = 128;
constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxSteps = 3000;
constexpr unsigned kMaxRounds = 100'000;
constexpr size_t kStackBytes = 1 << 17;
constexpr size_t kInputWords = 4096;

enum class Kind { Block, Named, Warp, Shuffle, Ballot, Match, Reduce };
enum class Order { Upwards, Downwards };

// Threads that wait with the same key meet.
struct Key {
  Kind kind;
  unsigned number;  // a mask, or a barrier's id
  bool operator==(const Key&) const = default;
};

struct Offer {
  unsigned thread;
  unsigned long value;
};

struct Fiber {
  ucontext_t context;
  bool is_done;
  bool is_waiting;
  unsigned steps;
  Key key;
  unsigned count;  // of the threads that a named barrier needs
  unsigned long offered;
  std::vector<Offer> met;  // at its latest sync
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

bool is_named_by(unsigned waiter, unsigned thread) {
  const Key key = fibers[waiter].key;
  if (key.kind == Kind::Block || key.kind == Kind::Named) return true;
  return thread / kWarpSize == waiter / kWarpSize && (key.number >> thread % kWarpSize & 1) != 0;
}

void release_if_complete(unsigned waiter) {
  const Key key = fibers[waiter].key;
  std::vector<Offer> offers;
  for (unsigned thread = 0; thread < blockDim.x; ++thread) {
    if (fibers[thread].is_done || !is_named_by(waiter, thread)) continue;
    if (fibers[thread].is_waiting && fibers[thread].key == key) {
      offers.push_back({thread, fibers[thread].offered});
    } else if (key.kind != Kind::Named) {
      return;
    }
  }
  if (offers.size() < fibers[waiter].count) return;
  for (const Offer offer : offers) {
    fibers[offer.thread].is_waiting = false;
    fibers[offer.thread].met = offers;
  }
}

void run_block(Order order) {
  for (unsigned thread = 0; thread < blockDim.x; ++thread) {
    Fiber& fiber = fibers[thread];
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack, .ss_flags = 0, .ss_size = kStackBytes};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, run_thread, 0);
    fiber.is_done = fiber.is_waiting = false;
    fiber.steps = 0;
  }
  for (unsigned round = 0; !is_abandoned; ++round) {
    if (std::all_of(fibers, fibers + blockDim.x, [](const Fiber& fiber) { return fiber.is_done; })) return;
    is_abandoned = round == kMaxRounds;
    for (unsigned turn = 0; turn < blockDim.x && !is_abandoned; ++turn) {
      threadIdx.x = order == Order::Upwards ? turn : blockDim.x - 1 - turn;
      Fiber& fiber = fibers[threadIdx.x];
      if (fiber.is_waiting) release_if_complete(threadIdx.x);
      if (!fiber.is_waiting && !fiber.is_done) swapcontext(&scheduler, &fiber.context);
    }
  }
}

std::vector<unsigned> run_kernel(size_t words_per_thread, Order order) {
  output.assign(words_per_thread * current->blocks * current->threads, 0);
  is_abandoned = false;
  blockDim.x = current->threads;
  for (blockIdx.x = 0; blockIdx.x < current->blocks && !is_abandoned; ++blockIdx.x) run_block(order);
  return is_abandoned ? std::vector<unsigned>() : output;
}

const std::vector<Offer>& meet(Key key, unsigned long value, unsigned count = 0) {
  Fiber& fiber = fibers[threadIdx.x];
  fiber.is_waiting = true;
  fiber.key = key;
  fiber.count = count;
  fiber.offered = value;
  spin();
  return fiber.met;
}

unsigned sum_of(const std::vector<Offer>& offers) {
  unsigned sum = 0;
  for (const Offer offer : offers) sum += offer.value;
  return sum;
}

unsigned lanes_that_offer(const std::vector<Offer>& offers, unsigned value) {
  unsigned lanes = 0;
  for (const Offer offer : offers) lanes |= (offer.value == value ? 1U : 0U) << offer.thread % kWarpSize;
  return lanes;
}

}  // namespace

void spin() { swapcontext(&fibers[threadIdx.x].context, &scheduler); }

void __syncthreads() { meet({Kind::Block, 0}, 0); }
int __syncthreads_count(int condition) { return static_cast<int>(sum_of(meet({Kind::Block, 0}, condition != 0))); }
void __syncwarp(unsigned mask) { meet({Kind::Warp, mask}, 0); }

unsigned count_at_barrier(unsigned id, unsigned threads, bool condition) {
  return sum_of(meet({Kind::Named, id}, condition, threads));
}

unsigned long read_lane(unsigned mask, unsigned long bits, unsigned lane) {
  for (const Offer offer : meet({Kind::Shuffle, mask}, bits))
    if (offer.thread % kWarpSize == lane % kWarpSize) return offer.value;
  return 0;
}

unsigned __ballot_sync(unsigned mask, int condition) {
  return lanes_that_offer(meet({Kind::Ballot, mask}, condition != 0), 1);
}
unsigned __match_any_sync(unsigned mask, unsigned value) {
  return lanes_that_offer(meet({Kind::Match, mask}, value), value);
}
unsigned __reduce_add_sync(unsigned mask, unsigned value) { return sum_of(meet({Kind::Reduce, mask}, value)); }
unsigned __reduce_max_sync(unsigned mask, unsigned value) {
  return std::ranges::max(meet({Kind::Reduce, mask}, value), {}, &Offer::value).value;
}

bool spend_step() {
  is_abandoned = ++fibers[threadIdx.x].steps > kMaxSteps;
  if (is_abandoned) spin();
  return false;
}

int main(int argument_count, char** arguments) {
  std::FILE* file = argument_count == 3 ? std::fopen(arguments[1], "rb") : nullptr;
  if (!file) return 2;
  const bool has_input =
      std::fseek(file, -long{sizeof input}, SEEK_END) == 0 && std::fread(input, sizeof input, 1, file) == 1;
  std::fclose(file);
  if (!has_input) return 2;
  const size_t words_per_thread = std::strtoul(arguments[2], nullptr, 10);
  for (current = kCases; current != kCases + kCaseCount; ++current) {
    std::vector<unsigned> results = run_kernel(words_per_thread, Order::Upwards);
    if (!results.empty() && results != run_kernel(words_per_thread, Order::Downwards)) results.clear();
    for (const unsigned word : results) std::printf("%08x", __builtin_bswap32(word));
    std::puts("");
  }
}
