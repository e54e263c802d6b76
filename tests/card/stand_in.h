// What a program can ask of the stand-in for ROCr (stand_in_rocr.cpp), once the runtime has loaded it.
#pragma once

#include <dlfcn.h>

#include <cstdlib>

struct StandInControls {
  // Of calls to the function with this name less "hsa_", or with "" to any. Also of "packets", of "waits" that the host
  // has seen through, and of "scratch loans": launches that need more scratch memory than ROCr lets a queue keep.
  long (*count)(const char* what);
  void (*before_freezing)();  // For the program to set.
};

inline StandInControls& stand_in() {
  void* library = dlopen("libhsa-runtime64.so.1", RTLD_NOW | RTLD_NOLOAD);
  void* controls = library != nullptr ? dlsym(library, "stand_in_controls") : nullptr;
  if (controls == nullptr) std::abort();
  return *static_cast<StandInControls*>(controls);
}
