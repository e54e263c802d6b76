// Who last wrote each dword of global memory in this dispatch, and when. All the dispatch's threads share it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>

namespace wavecc::emu {

struct alignas(8) GlobalWrite {
  static constexpr uint32_t kGroupMask = (1U << 26) - 1;

  uint32_t time;  // 0 if the dword is unwritten
  uint32_t group : 26;
  uint32_t wave : 5;
  uint32_t is_coherent : 1;  // an atomic, or a store that bypasses the caches
};

class WriteLog {
 public:
  WriteLog() = default;
  WriteLog(const WriteLog&) = delete;
  WriteLog& operator=(const WriteLog&) = delete;
  ~WriteLog();

  // Time is the number of store instructions so far.
  uint32_t now() const { return clock_.load(); }
  uint32_t tick() { return ++clock_; }

  // A group's stores up to this time were complete when it last wrote anything, which may have been a flag.
  // Groups far apart share an entry, which can hide a fault but not invent one.
  uint32_t released(uint32_t group) const { return released_[group % released_.size()]; }
  void release(uint32_t group, uint32_t time);

  // Spares its user the log's lock.
  class Cursor {
   public:
    explicit Cursor(WriteLog& log) : log_(log) {}

    std::atomic<GlobalWrite>& at(uint64_t address) {
      const uint64_t number = address / kChunkBytes;
      Cached& cached = cache_[number % cache_.size()];
      if (cached.number != number) cached = {number, log_.chunk(number)};
      return cached.entries[address % kChunkBytes / 4];
    }

   private:
    struct Cached {
      uint64_t number = ~uint64_t{0};
      std::atomic<GlobalWrite>* entries = nullptr;
    };

    WriteLog& log_;
    std::array<Cached, 31> cache_ = {};
  };

 private:
  static constexpr uint64_t kChunkBytes = 1 << 22;

  std::atomic<GlobalWrite>* chunk(uint64_t number);

  std::atomic<uint32_t> clock_ = 0;
  std::array<std::atomic<uint32_t>, 4096> released_ = {};
  std::mutex mutex_;
  std::unordered_map<uint64_t, std::atomic<GlobalWrite>*> chunks_;
};

}  // namespace wavecc::emu
