// Chooses the copy of the runtime that serves the process.
//
// Symbols cannot lead to it: a program exports none, and a library that was opened with RTLD_LOCAL hides its own. But
// every loaded object's ELF notes can be read, so each copy has a note that points to its Copy.
#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/faces/entries.h"

namespace wavecc::faces {

using Finder = void* (*)(const char*);

// Other releases read this, so any change needs a new kNoteType.
struct Copy {
  bool is_chosen;  // Guarded by the loader's lock.
  Finder find;
};

extern "C" {
__attribute__((used, visibility("hidden"))) Copy __wavecc_this_copy = {false, __wavecc_find_own_entry};
}

namespace {

constexpr char kNoteName[8] = "wavecc";
constexpr uint32_t kNoteType = 1;

struct Note {
  ElfW(Nhdr) header;
  char name[sizeof kNoteName];
  int32_t distance_to_copy;
};

asm(R"(
  .pushsection .note.wavecc, "a", %note
  .balign 4
  .long 7, 4, 1
  .ascii "wavecc\0\0"
  .long __wavecc_this_copy - .
  .popsection
)");

Copy* copy_in_notes(const std::byte* start, size_t size, size_t alignment) {
  const auto padded = [&](size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
  for (size_t offset = 0; offset + sizeof(Note) <= size;) {
    const auto& note = *reinterpret_cast<const Note*>(start + offset);
    if (note.header.n_type == kNoteType && note.header.n_descsz == sizeof note.distance_to_copy &&
        std::memcmp(note.name, kNoteName, sizeof kNoteName) == 0)
      return reinterpret_cast<Copy*>(reinterpret_cast<uintptr_t>(&note.distance_to_copy) + note.distance_to_copy);
    offset += padded(sizeof note.header + note.header.n_namesz) + padded(note.header.n_descsz);
  }
  return nullptr;
}

Copy* copy_in(const dl_phdr_info& object) {
  for (size_t index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr) & segment = object.dlpi_phdr[index];
    if (segment.p_type != PT_NOTE) continue;
    const auto* start = reinterpret_cast<const std::byte*>(object.dlpi_addr + segment.p_vaddr);
    if (Copy* copy = copy_in_notes(start, segment.p_memsz, segment.p_align == 8 ? 8 : 4)) return copy;
  }
  return nullptr;
}

struct Election {
  Copy* winner = nullptr;
  bool must_stay_loaded = false;
};

int stop_at_chosen_copy(dl_phdr_info* object, size_t /*size*/, void* election) {
  Copy* copy = copy_in(*object);
  if (copy == nullptr || !copy->is_chosen) return 0;
  static_cast<Election*>(election)->winner = copy;
  return 1;
}

// dl_iterate_phdr holds the loader's lock during this call, so elections take turns. Its first object is the program,
// whose copy is best, as it is never unloaded. Otherwise only our own is sure to have been relocated yet.
int elect(dl_phdr_info* program, size_t /*size*/, void* result) {
  if (dl_iterate_phdr(stop_at_chosen_copy, result) != 0) return 1;
  Election& election = *static_cast<Election*>(result);
  election.winner = copy_in(*program);
  if (election.winner == nullptr) election = {.winner = &__wavecc_this_copy, .must_stay_loaded = true};
  election.winner->is_chosen = true;
  return 1;
}

std::atomic<Finder> chosen_finder = nullptr;

}  // namespace

// It takes no lock of its own, since a library's constructor may call it while the loader holds one.
extern "C" void* __wavecc_find_entry(const char* name) {
  if (chosen_finder == nullptr) {
    Election election;
    dl_iterate_phdr(elect, &election);
    Dl_info library = {};
    if (election.must_stay_loaded && dladdr(election.winner, &library) != 0)
      dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    chosen_finder = election.winner->find;
  }
  return chosen_finder.load()(name);
}

}  // namespace wavecc::faces
