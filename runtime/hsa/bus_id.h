// Where a card sits on the PCI bus.
#pragma once

#include <cstdint>
#include <optional>

namespace wavecc::hsa {

struct BusId {
  uint32_t domain = 0;
  uint32_t bus = 0;
  uint32_t device = 0;

  bool operator==(const BusId&) const = default;
};

// "domain:bus:device.function" in hexadecimal. The domain and the function may be left out.
std::optional<BusId> parse_bus_id(const char* text);

}  // namespace wavecc::hsa
