// provides: llmax llmin max min ullmax ullmin umax umin
// CUDA's global min and max. Mixed signs compare as unsigned, and mixed precisions as double.
// clang-format off
#define __WAVECC_EXTREME_OF_INTEGERS(name, T)                                    \
  __device__ T name(T x, T y) __WAVECC_OP("s" #name);                            \
  __device__ unsigned T name(unsigned T x, unsigned T y) __WAVECC_OP("u" #name); \
  __device__ inline unsigned T name(T x, unsigned T y) { return name((unsigned T)x, y); } \
  __device__ inline unsigned T name(unsigned T x, T y) { return name(x, (unsigned T)y); }
#define __WAVECC_EXTREME(name)                                                   \
  __WAVECC_EXTREME_OF_INTEGERS(name, int)                                        \
  __WAVECC_EXTREME_OF_INTEGERS(name, long)                                       \
  __WAVECC_EXTREME_OF_INTEGERS(name, long long)                                  \
  __device__ float name(float x, float y) __WAVECC_OP("f" #name);                \
  __device__ double name(double x, double y) __WAVECC_OP("f" #name);             \
  __device__ inline double name(float x, double y) { return name((double)x, y); } \
  __device__ inline double name(double x, float y) { return name(x, (double)y); } \
  __device__ unsigned u##name(unsigned x, unsigned y) __WAVECC_OP("u" #name);    \
  __device__ long long ll##name(long long x, long long y) __WAVECC_OP("s" #name); \
  __device__ unsigned long long ull##name(unsigned long long x, unsigned long long y) __WAVECC_OP("u" #name);
__WAVECC_EXTREME(min)
__WAVECC_EXTREME(max)
// clang-format on
