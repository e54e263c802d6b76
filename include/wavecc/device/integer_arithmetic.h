// provides: __hadd __mul24 __mul64hi __mulhi __rhadd __sad __uhadd __umul24 __umul64hi __umulhi __urhadd __usad
// High and 24-bit products, averages and absolute differences.
__device__ int __mulhi(int x, int y) __WAVECC_OP("smulhi");
__device__ unsigned __umulhi(unsigned x, unsigned y) __WAVECC_OP("umulhi");
__device__ long long __mul64hi(long long x, long long y) __WAVECC_OP("smulhi");
__device__ unsigned long long __umul64hi(unsigned long long x, unsigned long long y) __WAVECC_OP("umulhi");
__device__ int __mul24(int x, int y) __WAVECC_OP("v_mul_i32_i24");
__device__ unsigned __umul24(unsigned x, unsigned y) __WAVECC_OP("v_mul_u32_u24");

__device__ inline int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__device__ inline int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__device__ inline unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__device__ inline unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__device__ inline unsigned __sad(int x, int y, unsigned sum) { return sum + max(x, y) - min(x, y); }
__device__ inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + max(x, y) - min(x, y); }
