#include "isa/target_version.h"

#include <cstdio>
#include <cstdlib>

#include "support/format.h"

namespace wavecc::isa {
namespace {

std::string name_of(uint64_t major, uint64_t minor, uint64_t stepping) {
  return formatted("gfx{}{:x}{:x}", major, minor, stepping);
}

}  // namespace

std::string name_of_version(uint64_t version) {
  return version == 0 ? "" : name_of(version / 10000, version / 100 % 100, version % 100);
}

// As libhsakmt reads them (topology_sysfs_get_node_props).
std::string overriding_name(std::string_view node) {
  const char* version = std::getenv(formatted("HSA_OVERRIDE_GFX_VERSION_{}", node).c_str());
  if (version == nullptr) version = std::getenv("HSA_OVERRIDE_GFX_VERSION");
  unsigned major = 0;
  unsigned minor = 0;
  unsigned stepping = 0;
  char excess = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it must accept just what libhsakmt does
  if (version == nullptr || std::sscanf(version, "%u.%u.%u%c", &major, &minor, &stepping, &excess) != 3) return "";
  return name_of(major, minor, stepping);
}

}  // namespace wavecc::isa
