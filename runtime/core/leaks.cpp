// Words the report, with the allocations in the order in which they were made.
#include "runtime/core/leaks.h"

#include <algorithm>
#include <vector>

#include "support/format.h"

namespace wavecc::core {
namespace {

constexpr size_t kMaxShown = 10;

// Null for memory that the runtime owns, or that the program only lent it.
const char* name_if_freeable(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::Device:
      return "device";
    case MemoryKind::Managed:
      return "managed";
    case MemoryKind::Pinned:
      return "pinned host";
    case MemoryKind::Internal:
    case MemoryKind::Registered:
    case MemoryKind::ManagedVariable:
      break;
  }
  return nullptr;
}

}  // namespace

std::string describe_leaks(std::span<const Allocation> remaining) {
  std::vector<const Allocation*> leaks;
  size_t bytes = 0;
  for (const Allocation& allocation : remaining) {
    if (name_if_freeable(allocation.kind) == nullptr) continue;
    leaks.push_back(&allocation);
    bytes += allocation.size;
  }
  if (leaks.empty()) return "";
  std::ranges::sort(leaks, {}, &Allocation::id);
  std::string text =
      formatted("leak: never freed, {} bytes in {} allocation{}", bytes, leaks.size(), leaks.size() == 1 ? "" : "s");
  for (const Allocation* leak : std::span(leaks).first(std::min(leaks.size(), kMaxShown)))
    append_formatted(text, "\n  {} bytes of {} memory at {}", leak->size, name_if_freeable(leak->kind),
                     static_cast<const void*>(leak->start));
  if (leaks.size() > kMaxShown) append_formatted(text, "\n  and {} more", leaks.size() - kMaxShown);
  return text;
}

}  // namespace wavecc::core
