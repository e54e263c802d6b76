// Turns whatever the driver API's loaders take into an image that a GPU can load.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavecc::driver_api {

// A code object, a bundle, the text that stands for one, or PTX.
struct LoaderInput {
  std::string name;
  std::string bytes;
};

// For the calls that pass no size.
LoaderInput input_at(const void* start);
LoaderInput input_in_file(const char* path);

// Throws unless it is one of those kinds, and sound as far as can be told without the other inputs of a link.
void check_input(const LoaderInput& input);

// Finished code must come alone. PTX and relocatable code are compiled, by the installation's libnvrtc.so.12: a
// compiler in the runtime would weigh on every program's link.
std::vector<uint8_t> finish_image(std::span<const LoaderInput> inputs);

}  // namespace wavecc::driver_api
