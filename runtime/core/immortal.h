// Process-wide state. Programs call the runtime from static constructors and destructors, so such state is made on
// first use and never destroyed.
#pragma once

namespace wavecc::core {

template <typename T>
T& immortal() {
  static T& instance = *new T;
  return instance;
}

}  // namespace wavecc::core
