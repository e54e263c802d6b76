// The runtime API: texture and surface objects.
#include "runtime/core/array.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return answer(texture, [&] {
    require(view == nullptr, cudaErrorNotSupported);
    return create_texture(deref(resource), deref(sampling));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return call(destroy_texture, texture); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return answer(resource, [&] { return find_texture(texture)->resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return answer(sampling, [&] { return find_texture(texture)->sampling; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return answer(surface, [&] { return create_surface(deref(resource)); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return call(destroy_texture, surface); }

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}
