// What the host programs of the large benchmarks share.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline unsigned random_bits() {
    static unsigned state = 90210u;
    state = state * 1664525u + 1013904223u;
    return state ^ state >> 15;
}

inline double uniform(double low, double high) { return low + (high - low) * (random_bits() >> 8) / 16777216.0; }

template <class T>
std::vector<T> uniform_vector(size_t count, double low, double high) {
    std::vector<T> values(count);
    for (T &value : values) value = (T)uniform(low, high);
    return values;
}

inline void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    exit(1);
}

template <class T>
T *to_device(const std::vector<T> &values) {
    T *copy;
    check(cudaMalloc(&copy, values.size() * sizeof(T)));
    check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

template <class T>
T *device_zeros(size_t count) {
    return to_device(std::vector<T>(count));
}

template <class T>
std::vector<T> to_host(const T *values, size_t count) {
    std::vector<T> copy(count);
    check(cudaGetLastError());
    check(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}

// Sums of magnitudes, so that nothing cancels. The weighted one notices misplaced elements.
template <class T>
void summarise(const char *label, const T *on_device, size_t count) {
    double all = 0, weighted = 0, peak = 0;
    size_t index = 0;
    for (const T &value : to_host(on_device, count)) {
        const double size = std::fabs((double)value);
        all += size;
        weighted += size * (1 + index++ % 37);
        peak = std::fmax(peak, size);
    }
    printf("%s sum ~%.7g weighted ~%.7g peak ~%.7g\n", label, all, weighted, peak);
}

template <class T>
void print_hash(const char *label, const T *on_device, size_t count) {
    unsigned long long hash = 0;
    for (const T &value : to_host(on_device, count)) hash = hash * 1000003 + (unsigned long long)value;
    printf("%s hash %016llx\n", label, hash);
}
