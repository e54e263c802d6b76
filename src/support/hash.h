// A hash that is the same on every machine and in every release, for names that end up in files.
#pragma once

#include <cstdint>
#include <string_view>

namespace wavecc {

// FNV-1a. Pass an earlier result as `hash` to continue it.
constexpr uint64_t stable_hash(std::string_view bytes, uint64_t hash = 0xcbf29ce484222325) {
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace wavecc
