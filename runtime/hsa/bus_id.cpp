#include "runtime/hsa/bus_id.h"

#include <cstdlib>
#include <vector>

namespace wavecc::hsa {

std::optional<BusId> parse_bus_id(const char* text) {
  std::vector<uint32_t> fields;
  char* end = nullptr;
  do {
    fields.push_back(static_cast<uint32_t>(std::strtoul(end ? end + 1 : text, &end, 16)));
  } while (*end == ':');
  if (fields.size() == 2) return BusId{0, fields[0], fields[1]};
  if (fields.size() == 3) return BusId{fields[0], fields[1], fields[2]};
  return std::nullopt;
}

}  // namespace wavecc::hsa
