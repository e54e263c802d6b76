/* The channel format of each texel type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#if defined(__cplusplus) && !defined(__WAVECC_BRIEF_HEADERS__)

namespace __wavecc_channels {

inline cudaChannelFormatDesc repeated(size_t count, int bits, cudaChannelFormatKind kind) {
  cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
  return format;
}

template <class Channel>
cudaChannelFormatDesc of_scalars(size_t bytes) {
  const cudaChannelFormatKind integer =
      Channel(-1) < Channel(1) ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  return repeated(bytes / sizeof(Channel), 8 * sizeof(Channel),
                  Channel(0.5) > Channel(0) ? cudaChannelFormatKindFloat : integer);
}

/* A vector type has a member x, and the first overload is the better match where there is one. */
template <class Texel>
cudaChannelFormatDesc of(decltype(Texel::x)*) {
  return of_scalars<decltype(Texel::x)>(sizeof(Texel));
}

template <class Texel>
cudaChannelFormatDesc of(...) {
  return of_scalars<Texel>(sizeof(Texel));
}

}  // namespace __wavecc_channels

template <class Texel>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __wavecc_channels::of<Texel>(nullptr);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __wavecc_channels::repeated(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __wavecc_channels::repeated(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __wavecc_channels::repeated(4, 16, cudaChannelFormatKindFloat);
}

#endif
#endif
