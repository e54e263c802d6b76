// Launching a kernel of a .s file. Its stub cannot know the types of its parameters, and so where the host's calling
// convention puts them. The launch knows, and leaves their addresses for the stub. It must stay within C++11.
#pragma once

#include <stdio.h>

#include "host_abi.h"

// The launch and the stub may be in different libraries.
#pragma GCC visibility push(default)
namespace __wavecc {

struct OfferedArguments {
  void** addresses;
  const unsigned* sizes;  // ends with 0
};

inline OfferedArguments& offered_arguments() {
  static __thread OfferedArguments offered;
  return offered;
}

}  // namespace __wavecc
#pragma GCC visibility pop

namespace __wavecc {

// `sizes` are those of the kernel's metadata, and end with 0.
__attribute__((always_inline)) inline void launch_assembled(const void* bundle, const char* name,
                                                            const unsigned* sizes) {
  const OfferedArguments offered = offered_arguments();
  const char* fault = offered.addresses ? nullptr : "must be launched by its name, or with an array of arguments";
  for (unsigned index = 0; !fault; ++index) {
    if (offered.sizes[index] != sizes[index]) fault = "is declared with other parameters than its metadata has";
    if (sizes[index] == 0) break;
  }
  if (!fault) return __wavecc_launch(bundle, name, offered.addresses);
  fprintf(stderr, "wavecc: the assembly kernel '%s' %s\n", name, fault);
  __builtin_abort();
}

}  // namespace __wavecc
