// Host program for decoder_layer.cu.
#include "decoder_layer.cu"
#include "host.h"

template <class T>
T *random_numbers(size_t count, double low, double high) {
    const std::vector<float> numbers = uniform_vector<float>(count, low, high);
    return to_device(std::vector<T>(numbers.begin(), numbers.end()));
}

int main() {
    const int tokens = 32, width = 1024, outputs = 64;
    __nv_bfloat16 *residual = random_numbers<__nv_bfloat16>(tokens * width, -2, 2);
    __nv_bfloat16 *update = random_numbers<__nv_bfloat16>(tokens * width, -1, 1);
    __nv_bfloat16 *gain = random_numbers<__nv_bfloat16>(width, 0.5, 1.5);
    half *normed = device_zeros<half>(tokens * width);
    add_and_norm<<<tokens, 64>>>(residual, update, gain, normed, width, 1e-5f);
    summarise("residual", residual, tokens * width);

    std::vector<unsigned> weights(2 * outputs * width / 8);
    for (unsigned &word : weights) word = random_bits();
    std::vector<half> groups;
    for (int group = 0; group < 2 * outputs * width / GROUP; group++) {
        const float scale = uniform(0.004, 0.01);
        groups.insert(groups.end(), {__float2half(scale), __float2half(-7.5f * scale)});
    }
    float *out = device_zeros<float>(4 * outputs);
    gated_projection<<<dim3(outputs / 4, 4), 128>>>(normed, to_device(weights), (half2 *)to_device(groups), out, width, outputs, 1);
    summarise("projection", out, 4 * outputs);

    rotate_heads<<<tokens, 128>>>(normed, to_device(uniform_vector<long long>(tokens, 0, 50)), 8, 128, 10000, false);
    summarise("rotated", normed, tokens * width);
}
