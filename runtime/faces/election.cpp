// Chooses the copy of the runtime that serves the process. Each has a note that points to its Copy.
#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstddef>

#include "runtime/core/loaded_notes.h"
#include "runtime/faces/entries.h"

namespace wavecc::faces {

using Finder = void* (*)(const char*);

// Other releases read this, so any change needs a new type of note.
struct Copy {
  bool is_chosen;  // Guarded by the loader's lock.
  Finder find;
};

extern "C" {
__attribute__((used, visibility("hidden"))) Copy __wavecc_this_copy = {false, __wavecc_find_own_entry};
}

namespace {

WAVECC_DEFINE_NOTE(WAVECC_RUNTIME_NOTE, __wavecc_this_copy);

Copy* copy_in(const dl_phdr_info& object) { return static_cast<Copy*>(core::find_noted(object, WAVECC_RUNTIME_NOTE)); }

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
