// Host program for shock_fluxes.cu.
#include "shock_fluxes.cu"
#include "host.h"

int main() {
    const int width = 64, height = 32, row = width + 2 * GHOSTS, cells = row * (height + 2 * GHOSTS);
    std::vector<real> start(4 * cells);
    for (int cell = 0; cell < cells; cell++) {
        const bool is_behind = cell % row + cell / row < 50;
        const double density = (is_behind ? 2.5 : 1) + uniform(-0.05, 0.05);
        const double u = is_behind ? 1.9 : uniform(-0.3, 0.3), v = uniform(-0.3, 0.3);
        start[cell] = density;
        start[cells + cell] = density * u;
        start[2 * cells + cell] = density * v;
        start[3 * cells + cell] = (is_behind ? 4.5 : 1) / (GAMMA - 1) + 0.5 * density * (u * u + v * v);
    }
    const Field state = {to_device(start), width, height}, next = {device_zeros<real>(4 * cells), width, height};
    advance<<<dim3(width / 32, height / 4), dim3(32, 4)>>>(state, next, 0.1f, -0.01f);
    summarise("state", next.data, 4 * cells);
}
