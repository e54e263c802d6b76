// The recent accesses to global memory, by line, for the search for races. All the threads of a dispatch share it.
//
// It is a cache of fixed size, so a kernel that streams through gigabytes costs no more memory than a small one. What
// it forgets can hide a race, but never invents one.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <vector>

namespace wavecc::emu {

struct Step;

// What one wave did at one instruction to some bytes of a line.
struct GlobalUse {
  enum class Kind : uint8_t {
    Plain,
    Update,  // an atomic that neither returns a value nor exchanges one
    Signal,  // any other atomic, or a volatile store
  };

  uint64_t bytes;  // a bit for each of the line's; none if the entry is free
  uint64_t time;
  const Step* step;  // good only during its own dispatch
  uint32_t group;
  uint8_t wave;
  Kind kind;
};

// All zeros is an empty one.
struct AccessLine {
  static constexpr uint64_t kBytes = 64;
  using Values = std::array<uint8_t, kBytes>;

  void lock();
  void unlock() { std::atomic_ref(is_locked).store(false, std::memory_order_release); }
  // Forgets the line that had this place before, if it is another.
  void claim(uint64_t wanted);

  bool is_locked;
  uint64_t number;   // its address over kBytes
  uint64_t changed;  // the bytes to which the latest plain store gave a new value
  std::array<GlobalUse, 3> reads;
  std::array<GlobalUse, 4> writes;
  Values values;  // of the latest plain stores, which may not have reached memory yet
};

class AccessTable {
 public:
  AccessTable();

  AccessLine& place_of(uint64_t number) { return lines_.get()[number % kLineCount]; }

  // Time runs on from one dispatch to the next, so the table never needs clearing.
  uint64_t now() const { return clock_; }
  // Returns the time of all that has happened so far, which nothing later will have.
  uint64_t tick() { return clock_++; }

 private:
  // 2 MiB of the GPU's memory, in 10 MiB of the host's. A prime, since arrays often lie a power of two apart.
  static constexpr uint64_t kLineCount = 32749;

  struct Free {
    void operator()(AccessLine* lines) const { std::free(lines); }
  };

  std::unique_ptr<AccessLine, Free> lines_;
  std::atomic<uint64_t> clock_ = 0;
};

// Dispatches that run at the same time each need a table, and a new one costs more than a small kernel does.
class SpareAccessTables {
 public:
  std::unique_ptr<AccessTable> take();
  void give_back(std::unique_ptr<AccessTable> table);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<AccessTable>> tables_;
};

}  // namespace wavecc::emu
