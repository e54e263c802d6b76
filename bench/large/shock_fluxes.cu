// The Euler equations on a grid: fifth-order WENO reconstruction and HLLC fluxes in two directions.
typedef float real;
#define GAMMA 1.4f
#define GHOSTS 3
#define SQUARE(x) ((x) * (x))

struct Field {
    real *data;
    int width, height;

    __device__ real &operator()(int variable, int x, int y) const {
        return data[((size_t)variable * (height + 2 * GHOSTS) + y + GHOSTS) * (width + 2 * GHOSTS) + x + GHOSTS];
    }
};

struct Gas {
    real density, along, across, pressure;

    __device__ real energy() const { return pressure / (GAMMA - 1) + 0.5f * density * (SQUARE(along) + SQUARE(across)); }
    __device__ real sound() const { return sqrtf(GAMMA * pressure / density); }
};

__device__ real weno(real a, real b, real c, real d, real e) {
    real rough0 = 13.f / 12 * SQUARE(a - 2 * b + c) + 0.25f * SQUARE(a - 4 * b + 3 * c);
    real rough1 = 13.f / 12 * SQUARE(b - 2 * c + d) + 0.25f * SQUARE(b - d);
    real rough2 = 13.f / 12 * SQUARE(c - 2 * d + e) + 0.25f * SQUARE(3 * c - 4 * d + e);
    real w0 = 0.1f / SQUARE(1e-6f + rough0), w1 = 0.6f / SQUARE(1e-6f + rough1), w2 = 0.3f / SQUARE(1e-6f + rough2);
    return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (-b + 5 * c + 2 * d) + w2 * (2 * c + 5 * d - e)) / (6 * (w0 + w1 + w2));
}

__device__ void plain_flux(const Gas &gas, real flux[4]) {
    flux[0] = gas.density * gas.along;
    flux[1] = flux[0] * gas.along + gas.pressure;
    flux[2] = flux[0] * gas.across;
    flux[3] = gas.along * (gas.energy() + gas.pressure);
}

__device__ void star_flux(const Gas &gas, real wave, real contact, real flux[4]) {
    real density = gas.density * (wave - gas.along) / (wave - contact);
    real energy = gas.energy() / gas.density +
                  (contact - gas.along) * (contact + gas.pressure / (gas.density * (wave - gas.along)));
    plain_flux(gas, flux);
    flux[0] += wave * (density - gas.density);
    flux[1] += wave * (density * contact - gas.density * gas.along);
    flux[2] += wave * (density - gas.density) * gas.across;
    flux[3] += wave * (density * energy - gas.energy());
}

__device__ void hllc(const Gas &left, const Gas &right, real flux[4]) {
    real slow = fminf(left.along - left.sound(), right.along - right.sound());
    real fast = fmaxf(left.along + left.sound(), right.along + right.sound());
    real left_mass = left.density * (slow - left.along), right_mass = right.density * (fast - right.along);
    real contact = (right.pressure - left.pressure + left_mass * left.along - right_mass * right.along) / (left_mass - right_mass);
    if (slow >= 0) plain_flux(left, flux);
    else if (fast <= 0) plain_flux(right, flux);
    else if (contact >= 0) star_flux(left, slow, contact, flux);
    else star_flux(right, fast, contact, flux);
}

__device__ void face_flux(const Field &state, int x, int y, int direction, real flux[4]) {
    real stencil[4][6], sides[2][4];
    for (int s = 0; s < 6; s++) {
        int sx = direction == 0 ? x + s - 3 : x, sy = direction == 1 ? y + s - 3 : y;
        stencil[0][s] = state(0, sx, sy);
        stencil[1][s] = state(1 + direction, sx, sy) / stencil[0][s];
        stencil[2][s] = state(2 - direction, sx, sy) / stencil[0][s];
        stencil[3][s] = (GAMMA - 1) * (state(3, sx, sy) - 0.5f * stencil[0][s] * (SQUARE(stencil[1][s]) + SQUARE(stencil[2][s])));
    }
    for (int v = 0; v < 4; v++) {
        real *q = stencil[v];
        sides[0][v] = weno(q[0], q[1], q[2], q[3], q[4]);
        sides[1][v] = weno(q[5], q[4], q[3], q[2], q[1]);
    }
    for (int side = 0; side < 2; side++)
        if (sides[side][0] <= 0 || sides[side][3] <= 0)
            for (int v = 0; v < 4; v++) sides[side][v] = stencil[v][2 + side];
    hllc({sides[0][0], sides[0][1], sides[0][2], sides[0][3]}, {sides[1][0], sides[1][1], sides[1][2], sides[1][3]}, flux);
    if (direction == 1) {
        real held = flux[1];
        flux[1] = flux[2], flux[2] = held;
    }
}

__global__ void advance(Field state, Field next, real step_over_cell, real gravity) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= state.width || y >= state.height) return;
    for (int v = 0; v < 4; v++) next(v, x, y) = state(v, x, y);
    for (int direction = 0; direction < 2; direction++) {
        real in[4], out[4];
        face_flux(state, x, y, direction, in);
        face_flux(state, x + (direction == 0), y + (direction == 1), direction, out);
        for (int v = 0; v < 4; v++) next(v, x, y) -= step_over_cell * (out[v] - in[v]);
    }
    next(2, x, y) += gravity * state(0, x, y);
    next(3, x, y) += gravity * state(2, x, y);
}
