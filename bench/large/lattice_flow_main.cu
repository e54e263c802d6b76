// Host program for lattice_flow.cu.
#include "lattice_flow.cu"
#include "host.h"

int main() {
    const Flow flow = {32, 24, 8, 0.56f, 0.03f, {1e-4f, 0, -2e-5f}, {0.05f, 0, 0.01f}, 0.08f};
    const int count = flow.nx * flow.ny * flow.nz;
    std::vector<unsigned char> cells;
    for (int index = 0; index < count; index++) {
        const int x = index % flow.nx, y = index / flow.nx % flow.ny;
        const bool is_pillar = (x - 10) * (x - 10) + (y - 11) * (y - 11) < 10;
        cells.push_back(y == 0 || is_pillar ? WALL : y == flow.ny - 1 ? MOVING_WALL : x == 0 ? INLET : x == flow.nx - 1 ? OUTLET : FLUID);
    }
    std::vector<float> start = uniform_vector<float>(Q * count, 0.97, 1.03);
    for (int index = 0; index < Q * count; index++) start[index] /= index < count ? 3 : index < 7 * count ? 18 : 36;
    float *first = to_device(start), *second = to_device(start);
    float4 *moments = device_zeros<float4>(count);
    const unsigned char *on_device = to_device(cells);
    stream_and_collide<<<dim3(1, 6, flow.nz), dim3(32, 4)>>>(flow, on_device, first, second, moments);
    stream_and_collide<<<dim3(1, 6, flow.nz), dim3(32, 4)>>>(flow, on_device, second, first, moments);
    summarise("populations", first, Q * count);
    summarise("moments", (float *)moments, 4 * count);
}
