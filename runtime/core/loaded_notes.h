// How the parts of wavecc that a process holds find one another.
//
// Symbols cannot lead to them: a program exports none, and a library that was opened with RTLD_LOCAL hides its own. But
// every loaded object's ELF notes can be read, so each part has a note that points to it.
#pragma once

#include <link.h>

#include <cstdint>

// Other releases read these notes, so any change to what one points to needs a new type.
#define WAVECC_RUNTIME_NOTE 1   // faces/election.cpp
#define WAVECC_FINISHER_NOTE 2  // core/finisher_abi.h

// At namespace scope. `symbol` must be hidden.
#define WAVECC_DEFINE_NOTE(type, symbol) WAVECC_DEFINE_NOTE_OF_NUMBER(type, symbol)
// clang-format off
#define WAVECC_DEFINE_NOTE_OF_NUMBER(type, symbol) \
  asm(".pushsection .note.wavecc, \"a\", %note\n"  \
      ".balign 4\n"                                \
      ".long 7, 4, " #type "\n"                    \
      ".ascii \"wavecc\\0\\0\"\n"                  \
      ".long " #symbol " - .\n"                    \
      ".popsection")
// clang-format on

namespace wavecc::core {

// What the object's note of this type points to, or null.
void* find_noted(const dl_phdr_info& object, uint32_t type);

}  // namespace wavecc::core
