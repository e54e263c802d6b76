// The AMD GPUs in this machine, as the Linux kernel and libdrm describe them. It needs no ROCr.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/hsa/bus_id.h"
#include "runtime/hsa/settings.h"

namespace wavecc::hsa {

// What could not be found out is empty or zero.
struct Card {
  std::string name = {};
  std::string target_name = {};  // "gfx1100"
  std::string posed_name = {};   // What HSA_OVERRIDE_GFX_VERSION puts in its place.
  std::string uuid = {};
  std::string render_node = {};
  uint32_t compute_units = 0;
  uint64_t memory_bytes = 0;
  BusId bus_id = {};
  uint32_t clock_mhz = 0;  // The highest.
  uint32_t memory_clock_mhz = 0;
  uint32_t memory_bus_bits = 0;
  bool is_in_topology = false;  // The compute driver has accepted it.
  uint32_t family = 0;          // libdrm's number for its generation.

  const std::string& rocr_name() const { return posed_name.empty() ? target_name : posed_name; }
};

// Those in the compute driver's topology come first, in its order, which is ROCr's.
std::vector<Card> find_cards(const SystemPaths& paths);

// Empty if wavecc may have a target for one of the cards. Otherwise no setting would help, and the emulator may step
// in.
std::string why_no_card_serves(std::span<const Card> cards);

// Why this process cannot use the card whichever ROCr it has, and the cure. Empty if nothing is in the way.
std::string obstacle_before_rocr(const Card& card, const SystemPaths& paths);

// "Radeon RX 7900 XTX (gfx1100)"
std::string short_description(const Card& card);

}  // namespace wavecc::hsa
