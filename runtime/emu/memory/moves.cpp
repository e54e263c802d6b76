#include "runtime/emu/memory/moves.h"

#include <cstring>
#include <type_traits>

#include "runtime/emu/host_builds.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

// A lane's aligned 8 or 16 bytes lie in one cache line, and reach other waves all at once. Left to itself, the host's
// compiler would move them a dword at a time.
template <unsigned kBytes>
void copy_whole(void* to, const void* from) {
  if constexpr (kBytes == 8 || kBytes == 16) {
    std::conditional_t<kBytes == 8, double, __float128> value;  // any type that one SSE register holds
    std::memcpy(&value, from, sizeof value);
    asm("" : "+x"(value));
    std::memcpy(to, &value, sizeof value);
  } else {
    std::memcpy(to, from, kBytes);
  }
}

uint8_t* host_pointer(uint64_t address) { return reinterpret_cast<uint8_t*>(address); }

// Whether each lane's address is `stride` more than that of the lane before it.
bool has_stride(const uint64_t* address, uint64_t stride) {
  if (address[kRowLanes - 1] - address[0] != (kRowLanes - 1) * stride) return false;
  uint64_t differences = 0;
  for (uint64_t i = 0; i < kRowLanes; ++i) differences |= (address[i] - address[0]) ^ i * stride;
  return differences == 0;
}

// A plain loop when all lanes are active.
template <typename Visit>
void for_each_address(uint32_t lanes, uint64_t base, const uint64_t* address, Visit visit) {
  if (lanes != ~0U) return for_each_lane(lanes, [&](unsigned i) { visit(i, host_pointer(base + address[i])); });
#pragma GCC unroll 4
  for (unsigned i = 0; i < kRowLanes; ++i) visit(i, host_pointer(base + address[i]));
}

// One piece of each lane is in each row. Only dwords come more than one to a lane.
template <typename Piece, unsigned kPieces>
struct HalfMover {
  static constexpr unsigned kBytes = sizeof(Piece) * kPieces;
  // Wider accesses are left to copy_whole.
  static constexpr bool kMovesRuns = kPieces == 1;

  static void load(uint32_t lanes, uint64_t base, const uint64_t* address, Row* __restrict rows) {
    Piece pieces[kPieces];
    if (kMovesRuns && lanes == ~0U && has_stride(address, kBytes)) {
      const uint8_t* memory = host_pointer(base + address[0]);
      const uint32_t all_bits = hidden_ones();
      for (unsigned i = 0; i < kRowLanes; ++i) {
        std::memcpy(pieces, memory + i * kBytes, kBytes);
        rows->lane[i] = pieces[0] & all_bits;
      }
    } else if (lanes == ~0U && has_stride(address, 0)) {
      copy_whole<kBytes>(pieces, host_pointer(base + address[0]));
      for (unsigned row = 0; row < kPieces; ++row) fill(rows[row], pieces[row]);
    } else {
      for_each_address(lanes, base, address, [&](unsigned i, const uint8_t* memory) {
        copy_whole<kBytes>(pieces, memory);
        for (unsigned row = 0; row < kPieces; ++row) rows[row].lane[i] = pieces[row];
      });
    }
  }

  static void store(uint32_t lanes, uint64_t base, const uint64_t* address, const Row* __restrict rows) {
    const auto store_lane = [&](unsigned i, uint8_t* memory) {
      Piece pieces[kPieces];
      for (unsigned row = 0; row < kPieces; ++row) pieces[row] = static_cast<Piece>(rows[row].lane[i]);
      copy_whole<kBytes>(memory, pieces);
    };
    if (!kMovesRuns || lanes != ~0U || !has_stride(address, kBytes))
      return for_each_address(lanes, base, address, store_lane);
    uint8_t* memory = host_pointer(base + address[0]);
    for (unsigned i = 0; i < kRowLanes; ++i) store_lane(i, memory + i * kBytes);
  }
};

// A byte or a short is extended to the whole register, or to one half of it.
template <typename Narrow>
void place_narrow(const Wave& wave, const isa::OpInfo& info, Row& loaded, const Row& old) {
  const unsigned spare = info.has(isa::kSignExtends) ? 32 - 8 * sizeof(Narrow) : 0;
  const unsigned shift = info.has(isa::kHighHalf) ? 16 : 0;
  const uint32_t written = info.has(isa::kLowHalf | isa::kHighHalf) ? 0xffffU << shift : ~0U;
  // With error-correcting registers a d16 load writes the whole register.
  const uint32_t spoilt = wave.launch->target.features.sramecc ? ~written : 0;
  for (unsigned i = 0; i < kRowLanes; ++i) {
    const auto extended = static_cast<uint32_t>(static_cast<int32_t>(loaded.lane[i] << spare) >> spare);
    loaded.lane[i] = (extended << shift & written) | (old.lane[i] & ~(written | spoilt)) | (kPoison & spoilt);
  }
}

template <typename Piece, unsigned kPieces>
void load_lanes(Wave& wave, const Step& step, uint64_t lanes, uint64_t base, const LaneAddresses& addresses,
                unsigned row) {
  for (unsigned half = 0; half < wave.halves; ++half) {
    const uint32_t active = half_of(lanes, half);
    Row* rows = wave.rows[half] + row;
    if constexpr (sizeof(Piece) == sizeof(uint32_t)) {
      HalfMover<Piece, kPieces>::load(active, base, &addresses[half * kRowLanes], rows);
    } else {
      Row loaded;
      copy_row(loaded, *rows);
      HalfMover<Piece, 1>::load(active, base, &addresses[half * kRowLanes], &loaded);
      place_narrow<Piece>(wave, *step.info, loaded, *rows);
      copy_lanes(*rows, loaded, active);
    }
  }
}

template <typename Piece, unsigned kPieces>
void store_lanes(Wave& wave, const Step& step, uint64_t lanes, uint64_t base, const LaneAddresses& addresses,
                 unsigned row) {
  ++wave.memory_changes;
  for (unsigned half = 0; half < wave.halves; ++half) {
    const Row* rows = wave.rows[half] + row;
    Row high_halves;
    if (sizeof(Piece) < sizeof(uint32_t) && step.info->has(isa::kHighHalf)) {
      for (unsigned i = 0; i < kRowLanes; ++i) high_halves.lane[i] = rows->lane[i] >> 16;
      rows = &high_halves;
    }
    HalfMover<Piece, kPieces>::store(half_of(lanes, half), base, &addresses[half * kRowLanes], rows);
  }
}

template <typename Piece, unsigned kPieces = 1>
Mover mover_by_direction(const isa::OpInfo& info) {
  return info.has(isa::kStore) ? HostBuilds<store_lanes<Piece, kPieces>>::best()
                               : HostBuilds<load_lanes<Piece, kPieces>>::best();
}

}  // namespace

Mover mover_of(const isa::OpInfo& info) {
  switch (info.access_bytes) {
    case 1:
      return mover_by_direction<uint8_t>(info);
    case 2:
      return mover_by_direction<uint16_t>(info);
    case 4:
      return mover_by_direction<uint32_t>(info);
    case 8:
      return mover_by_direction<uint32_t, 2>(info);
    case 12:
      return mover_by_direction<uint32_t, 3>(info);
    default:
      return mover_by_direction<uint32_t, 4>(info);
  }
}

}  // namespace wavecc::emu
