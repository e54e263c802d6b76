// Cuts each access into lines, and compares it with what the table remembers of them. These pairs race:
//
//   a plain store that changes a value, and a plain load
//   two plain stores of different values
//   a plain store, and an atomic that neither returns nor exchanges
#include "runtime/emu/check/global_races.h"

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <span>

#include "runtime/emu/launch.h"
#include "runtime/emu/memory/transfer.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::emu {
namespace {

using Kind = GlobalUse::Kind;

constexpr uint64_t kLineBytes = AccessLine::kBytes;
// Compilers round wider scalar loads up to a size that the hardware has, over bytes that the program never reads.
constexpr unsigned kWidestExactScalarLoad = 8;

// The part of one lane's access that lies in one line.
struct Piece {
  uint8_t lane;
  uint8_t skipped;  // bytes of the access that come before it
  uint8_t offset;   // in the line
  uint8_t size;
};

// Calls `visit(line's number, bytes, pieces)` for each run of lanes that stay in one line.
template <typename Visit>
void for_each_line(const MemoryAccess& access, Visit visit) {
  std::array<Piece, kMaxLanes> pieces;
  size_t count = 0;
  uint64_t line = 0;
  uint64_t bytes = 0;
  for_each_lane(access.lanes, [&](unsigned lane) {
    for (unsigned done = 0; done < access.bytes;) {
      const uint64_t address = access.address[lane] + done;
      if (count != 0 && address / kLineBytes != line) {
        visit(line, bytes, std::span(pieces).first(count));
        count = bytes = 0;
      }
      line = address / kLineBytes;
      const uint64_t offset = address % kLineBytes;
      const uint64_t size = std::min<uint64_t>(access.bytes - done, kLineBytes - offset);
      bytes |= ((uint64_t{1} << size) - 1) << offset;
      pieces[count++] = {static_cast<uint8_t>(lane), static_cast<uint8_t>(done), static_cast<uint8_t>(offset),
                         static_cast<uint8_t>(size)};
      done += size;
    }
  });
  if (count != 0) visit(line, bytes, std::span(pieces).first(count));
}

// A bit for each byte in which two lines differ.
uint64_t differing_bytes(const uint8_t* first, const uint8_t* second) {
  uint64_t same = 0;
  for (unsigned at = 0; at < kLineBytes; at += sizeof(__m128i)) {
    const auto load = [at](const uint8_t* line) {
      return _mm_loadu_si128(reinterpret_cast<const __m128i*>(line + at));
    };
    same |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(load(first), load(second)))) << at;
  }
  return ~same;
}

void copy_stored_data(const Wave& wave, const Step& step, const Piece& piece, AccessLine::Values& values) {
  const unsigned row = data_rows(step).stored;
  if (piece.size == sizeof(uint32_t) && piece.skipped == 0) [[likely]] {
    std::memcpy(&values[piece.offset], &wave.lane(row, piece.lane), sizeof(uint32_t));
    return;
  }
  std::array<uint32_t, 4> dwords = {};
  for (unsigned index = 0; index < divide_up(step.info->access_bytes, sizeof(uint32_t)); ++index)
    dwords[index] = wave.lane(row + index, piece.lane);
  if (step.info->has(isa::kHighHalf)) dwords[0] >>= 16;
  std::memcpy(&values[piece.offset], reinterpret_cast<const uint8_t*>(dwords.data()) + piece.skipped, piece.size);
}

// Locks are released by plain stores while other threads try to exchange, so an exchange is a signal too.
Kind kind_of_write(const Step& step, Transfer transfer) {
  if (transfer == Transfer::Store) return step.instruction.cache == 0 ? Kind::Plain : Kind::Signal;
  const bool exchanges = step.info->atomic == isa::AtomicOp::Swap || step.info->atomic == isa::AtomicOp::CompareSwap;
  return exchanges || !step.instruction.dst[0].is_none() ? Kind::Signal : Kind::Update;
}

// In a free entry, or else in place of the oldest.
void remember(std::span<GlobalUse> entries, const GlobalUse& use) {
  for (GlobalUse& entry : entries) {
    if (entry.step != use.step || entry.time != use.time || entry.group != use.group || entry.wave != use.wave)
      continue;
    entry.bytes |= use.bytes;
    return;
  }
  *std::ranges::min_element(entries, {}, [](const GlobalUse& entry) { return entry.bytes == 0 ? 0 : entry.time; }) =
      use;
}

GlobalUse limited_to(GlobalUse use, uint64_t bytes) {
  use.bytes = bytes;
  return use;
}

const char* verb_of(const Step& step) {
  if (step.info->has(isa::kAtomic)) return "updates";
  return step.info->has(isa::kStore) ? "writes" : "reads";
}

}  // namespace

GlobalRaceCheck::GlobalRaceCheck(const Group& group, AccessTable& table, uint64_t dispatch_start, Findings& findings)
    : table_(table),
      findings_(findings),
      group_(static_cast<uint32_t>(group.number)),
      ordered_within_(dispatch_start),
      ordered_across_(dispatch_start) {}

GlobalUse GlobalRaceCheck::use_by(const Wave& wave, const Step& step, Kind kind) const {
  return {.bytes = 0,
          .time = table_.now(),
          .step = &step,
          .group = group_,
          .wave = static_cast<uint8_t>(wave.index),
          .kind = kind};
}

uint64_t GlobalRaceCheck::unordered_bytes(const GlobalUse& earlier, const GlobalUse& later) const {
  const bool is_ordered = earlier.group == group_ ? earlier.wave == later.wave || earlier.time <= ordered_within_
                                                  : earlier.time <= ordered_across_;
  return is_ordered ? 0 : earlier.bytes & later.bytes;
}

void GlobalRaceCheck::before_write(const Wave& wave, const Step& step, const MemoryAccess& access) {
  GlobalUse use = use_by(wave, step, kind_of_write(step, access.transfer));
  Conflict first;
  for_each_line(access, [&](uint64_t number, uint64_t bytes, std::span<const Piece> pieces) {
    AccessLine& line = table_.place_of(number);
    const std::scoped_lock lock(line);
    line.claim(number);
    use.bytes = bytes;
    const AccessLine::Values earlier_values = line.values;
    if (use.kind == Kind::Plain)
      for (const Piece& piece : pieces) copy_stored_data(wave, step, piece, line.values);
    const Conflict found = use.kind == Kind::Plain ? note_store(line, use, earlier_values) : note_atomic(line, use);
    if (first.earlier.bytes == 0) first = found;
  });
  if (first.earlier.bytes != 0) report(wave, step, access, first);
}

void GlobalRaceCheck::after_access(const Wave& wave, const Step& step, const MemoryAccess& access) {
  if (step.instruction.dst[0].is_none()) return;
  if (access.transfer == Transfer::Atomic || step.reach != Reach::Unit) return acquire();
  if (access.space == Space::Constant && access.bytes > kWidestExactScalarLoad) return;
  GlobalUse use = use_by(wave, step, Kind::Plain);
  Conflict first;
  for_each_line(access, [&](uint64_t number, uint64_t bytes, std::span<const Piece>) {
    AccessLine& line = table_.place_of(number);
    const std::scoped_lock lock(line);
    line.claim(number);
    use.bytes = bytes;
    const Conflict found = note_read(line, use);
    if (first.earlier.bytes == 0) first = found;
  });
  if (first.earlier.bytes != 0) report(wave, step, access, first);
}

GlobalRaceCheck::Conflict GlobalRaceCheck::note_read(AccessLine& line, const GlobalUse& use) {
  Conflict conflict;
  for (const GlobalUse& write : line.writes) {
    const uint64_t unordered = unordered_bytes(write, use);
    if (unordered == 0) continue;
    // Programs poll with plain loads too, and peek at a maximum before they try to raise it.
    if (write.kind != Kind::Plain) {
      acquire();
      return {};
    }
    if ((unordered & line.changed) != 0) conflict = {limited_to(write, unordered & line.changed), line.number};
  }
  // A later store that races with an earlier read most likely races with this one, so the entries can be spared.
  for (GlobalUse& read : line.reads)
    if (unordered_bytes(read, use) == 0) read.bytes &= ~use.bytes;
  remember(line.reads, use);
  return conflict;
}

// Storing what is already there changes nobody's result, as when every thread raises the same flag.
GlobalRaceCheck::Conflict GlobalRaceCheck::note_store(AccessLine& line, const GlobalUse& use,
                                                      const AccessLine::Values& earlier_values) const {
  const uint64_t differing = differing_bytes(line.values.data(), earlier_values.data());
  // The whole line is in the page of the bytes that are stored, so it can be read.
  uint64_t changed =
      use.bytes & differing_bytes(line.values.data(), reinterpret_cast<const uint8_t*>(line.number * kLineBytes));
  Conflict conflict;
  for (GlobalUse& write : line.writes) {
    uint64_t racing = write.kind == Kind::Signal ? 0 : unordered_bytes(write, use);
    if (write.kind == Kind::Plain) {
      // The same value may be on its way from another of the host's threads.
      changed &= ~(racing & ~differing);
      racing &= differing;
    }
    if (racing != 0) conflict = {limited_to(write, racing), line.number};
    write.bytes &= ~use.bytes;
  }
  for (const GlobalUse& read : line.reads)
    if (const uint64_t racing = unordered_bytes(read, use) & changed; racing != 0)
      conflict = {limited_to(read, racing), line.number};
  line.changed = (line.changed & ~use.bytes) | changed;
  remember(line.writes, use);
  return conflict;
}

// For volatile stores too. A plain store's entry stays, since other waves' atomics may yet race with it.
GlobalRaceCheck::Conflict GlobalRaceCheck::note_atomic(AccessLine& line, const GlobalUse& use) const {
  Conflict conflict;
  for (GlobalUse& write : line.writes) {
    if (write.kind == use.kind) write.bytes &= ~use.bytes;
    const uint64_t racing = write.kind == Kind::Plain && use.kind == Kind::Update ? unordered_bytes(write, use) : 0;
    if (racing != 0) conflict = {limited_to(write, racing), line.number};
  }
  remember(line.writes, use);
  return conflict;
}

void GlobalRaceCheck::report(const Wave& wave, const Step& step, const MemoryAccess& access, const Conflict& conflict) {
  const GlobalUse& earlier = conflict.earlier;
  if (earlier.group == group_) racing_waves_ |= 1U << wave.index | 1U << earlier.wave;
  findings_.add(wave, step, [&] {
    const uint64_t byte = conflict.line * kLineBytes + std::countr_zero(earlier.bytes);
    unsigned lane = 0;
    for_each_lane(access.lanes, [&](unsigned each) {
      if (byte - access.address[each] < access.bytes) lane = each;
    });
    const std::array<uint32_t, 3> thread = wave.group->thread_of(wave, lane);
    const std::array<uint32_t, 3> block = wave.launch->id_of_group(earlier.group);
    return formatted(
        "global-memory race: thread ({}, {}, {}) {} {:#x}, which wave {} of block ({}, {}, {}) {} at {} with no {} "
        "between",
        thread[0], thread[1], thread[2], verb_of(step), access.address[lane], earlier.wave, block[0], block[1],
        block[2], verb_of(*earlier.step), describe_step(wave, *earlier.step),
        earlier.group == group_ ? "barrier" : "flag, lock or grid-wide barrier");
  });
}

}  // namespace wavecc::emu
