// The stress test's kernel.
extern "C" __global__ void add(unsigned* total, unsigned amount) { *total += amount; }
