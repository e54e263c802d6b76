// Copies shared among a group's threads. They finish at once, so waiting for one is only a barrier.
#pragma once

#include "../cooperative_groups.h"
#if defined(__CUDACC__) || defined(__HIP__)

namespace cooperative_groups {
namespace __v1 {

template <class Group, class Element>
__device__ void memcpy_async(const Group& group, Element* to, const Element* from, size_t bytes) {
  const size_t whole = bytes / sizeof(Element);
  for (size_t index = group.thread_rank(); index < whole; index += group.size()) {
    memcpy(to + index, from + index, sizeof(Element));
  }
  for (size_t index = whole * sizeof(Element) + group.thread_rank(); index < bytes; index += group.size()) {
    ((char*)to)[index] = ((const char*)from)[index];
  }
}

template <class Group, class Element>
__device__ void memcpy_async(const Group& group, Element* to, size_t room, const Element* from, size_t count) {
  cooperative_groups::memcpy_async(group, to, from, min(room, count) * sizeof(Element));
}

template <class Group>
__device__ void wait(const Group& group) {
  group.sync();
}

template <unsigned Stages, class Group>
__device__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace __v1
}  // namespace cooperative_groups

#endif
