// Pieces of a language model's decoder in 16-bit floats: a fused norm, rotary embedding, and a gated 4-bit projection.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define GROUP 64

template <class T, int N>
struct __align__(sizeof(T) * N) Pack {
    T at[N];
};

template <class T>
__device__ T warp_sum(T value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__device__ float block_sum(float value) {
    __shared__ float partial[32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0.f);
}

template <class T>
__global__ void add_and_norm(T *residual, const T *update, const T *gain, half *out, int width, float epsilon) {
    typedef Pack<T, 8> Eight;
    Eight *row = (Eight *)(residual + (size_t)blockIdx.x * width);
    float squares = 0;
    for (int i = threadIdx.x; i < width / 8; i += blockDim.x) {
        Eight sum = row[i], more = ((const Eight *)(update + (size_t)blockIdx.x * width))[i];
#pragma unroll
        for (int j = 0; j < 8; j++) {
            sum.at[j] += more.at[j];
            squares += (float)sum.at[j] * (float)sum.at[j];
        }
        row[i] = sum;
    }
    float scale = rsqrtf(block_sum(squares) / width + epsilon);
    for (int i = threadIdx.x; i < width / 8; i += blockDim.x) {
        Pack<half, 8> normed;
        for (int j = 0; j < 8; j++) normed.at[j] = __float2half((float)row[i].at[j] * scale * (float)gain[i * 8 + j]);
        ((Pack<half, 8> *)(out + (size_t)blockIdx.x * width))[i] = normed;
    }
}

template __global__ void add_and_norm(__nv_bfloat16 *, const __nv_bfloat16 *, const __nv_bfloat16 *, half *, int, float);

__global__ void rotate_heads(half *tokens, const long long *positions, int heads, int head_size, float base, bool interleaved) {
    half *token = tokens + (size_t)blockIdx.x * heads * head_size;
    for (int i = threadIdx.x; i < heads * head_size / 2; i += blockDim.x) {
        int head = i / (head_size / 2), pair = i % (head_size / 2);
        int first = head * head_size + (interleaved ? 2 * pair : pair), second = first + (interleaved ? 1 : head_size / 2);
        float angle = positions[blockIdx.x] * powf(base, -2.f * pair / head_size);
        float x = __half2float(token[first]), y = __half2float(token[second]);
        token[first] = __float2half(x * cosf(angle) - y * sinf(angle));
        token[second] = __float2half(y * cosf(angle) + x * sinf(angle));
    }
}

__device__ float quantised_dot(const half *input, const unsigned *weights, const half2 *scales_and_zeros, int width) {
    float sum = 0;
    for (int word = threadIdx.x % 32; word < width / 8; word += 32) {
        unsigned bits = weights[word];
        half2 group = scales_and_zeros[word * 8 / GROUP];
        half2 scale = __half2half2(__low2half(group)), zero = __half2half2(__high2half(group));
        for (int j = 0; j < 4; j++, bits >>= 8) {
            half2 steps = __halves2half2(__int2half_rn(bits & 15), __int2half_rn(bits >> 4 & 15));
            float2 weight = __half22float2(__hfma2(steps, scale, zero));
            float2 value = __half22float2(((const half2 *)input)[word * 4 + j]);
            sum += weight.x * value.x + weight.y * value.y;
        }
    }
    return warp_sum(sum);
}

// A warp for each output.
__global__ void gated_projection(const half *tokens, const unsigned *weights, const half2 *groups, float *out, int width,
                                 int outputs, int activation) {
    int output = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
    const half *token = tokens + (size_t)blockIdx.y * width;
    float both[2];
    for (int part = 0; part < 2; part++) {
        size_t row = part * outputs + output;
        both[part] = quantised_dot(token, weights + row * width / 8, groups + row * width / GROUP, width);
    }
    if (threadIdx.x % 32 != 0) return;
    float gate = both[0];
    if (activation == 0) gate = gate / (1 + expf(-gate));
    else if (activation == 1) gate = 0.5f * gate * (1 + tanhf(0.7978846f * (gate + 0.044715f * gate * gate * gate)));
    else gate = 0.5f * gate * (1 + erff(gate * 0.70710678f));
    out[blockIdx.y * outputs + output] = gate * both[1];
}
