#include "runtime/core/loaded_notes.h"

#include <elf.h>

#include <cstddef>
#include <cstring>

namespace wavecc::core {
namespace {

constexpr char kNoteName[8] = "wavecc";

struct Note {
  ElfW(Nhdr) header;
  char name[sizeof kNoteName];
  int32_t distance;
};

// mold puts notes of different alignments into one segment, so it cannot be walked by their sizes.
void* find_in_notes(const std::byte* start, size_t size, uint32_t type) {
  for (size_t offset = 0; offset + sizeof(Note) <= size; offset += alignof(Note)) {
    const auto& note = *reinterpret_cast<const Note*>(start + offset);
    if (note.header.n_type == type && note.header.n_descsz == sizeof note.distance &&
        std::memcmp(note.name, kNoteName, sizeof kNoteName) == 0)
      return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(&note.distance) + note.distance);
  }
  return nullptr;
}

}  // namespace

void* find_noted(const dl_phdr_info& object, uint32_t type) {
  for (size_t index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr) & segment = object.dlpi_phdr[index];
    if (segment.p_type != PT_NOTE) continue;
    const auto* start = reinterpret_cast<const std::byte*>(object.dlpi_addr + segment.p_vaddr);
    if (void* found = find_in_notes(start, segment.p_memsz, type)) return found;
  }
  return nullptr;
}

}  // namespace wavecc::core
