// The calls that wavecc's generated host code makes.
#include "wavecc/hip/host_abi.h"
#include "runtime/core/hip_limits.h"
#include "wavecc/host_abi.h"

#include <array>

#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/work.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

struct Configuration {
  LaunchShape shape;
  cudaStream_t stream = nullptr;
};

// It has no destructor, so static destructors can launch too. An argument that throws leaves its launch's entry
// behind, beneath later ones, and the ring lets those be overwritten.
struct ConfigurationStack {
  std::array<Configuration, 64> ring;
  size_t depth = 0;
};

thread_local ConfigurationStack configurations;

}  // namespace

void __this_object_needs_the_cudart_of_wavecc__not_NVIDIAs() {}

void __wavecc_allow_hip_limits() { allow_hip_limits(); }

const char* __wavecc_device_target(int ordinal) {
  try {
    return runtime().gpu(ordinal).device().target().name.data();
  } catch (...) {
    return nullptr;
  }
}

void __wavecc_register_bundle(const void* bundle) {
  call([&] { registry().add_bundle(bundle); });
}

void __wavecc_unregister_bundle(const void* bundle) {
  call([&] { registry().remove_bundle(bundle); });
}

void __wavecc_register_kernel(const void* bundle, const void* stub, const char* name) {
  call([&] { registry().add_kernel(bundle, stub, name); });
}

void __wavecc_register_variable(const void* bundle, const void* shadow, const char* name, size_t /*size*/) {
  call([&] { registry().add_variable(bundle, shadow, name); });
}

void __wavecc_register_managed(const void* bundle, void* storage, const char* name, size_t size) {
  call([&] { registry().add_managed_variable(bundle, storage, name, size); });
}

unsigned __wavecc_push_configuration(unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                                     unsigned block_y, unsigned block_z, size_t shared_bytes, void* stream) {
  configurations.ring[configurations.depth++ % configurations.ring.size()] = {
      {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes}, static_cast<cudaStream_t>(stream)};
  return 0;
}

void __wavecc_launch(const void* bundle, const char* name, void** arguments) {
  call([&] {
    require(configurations.depth != 0, cudaErrorMissingConfiguration);
    const Configuration configuration = configurations.ring[--configurations.depth % configurations.ring.size()];
    Function& function = registry().function(bundle, name);
    const std::shared_ptr<Stream> stream = find_stream(configuration.stream);
    submit(*stream, make_launch(stream->context(), function, configuration.shape, arguments));
  });
}
