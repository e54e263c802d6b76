// A step of a D3Q19 lattice Boltzmann flow, with walls, an inlet, a body force and an eddy viscosity.
enum Cell : unsigned char { FLUID, WALL, MOVING_WALL, INLET, OUTLET };

struct Flow {
    int nx, ny, nz;
    float tau, smagorinsky;
    float3 force, wall_speed;
    float inlet_speed;
};

#define Q 19
#define AT(x, y, z) (((x) + p.nx) % p.nx + p.nx * (((y) + p.ny) % p.ny + p.ny * (((z) + p.nz) % p.nz)))

__device__ const int cx[Q] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
__device__ const int cy[Q] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
__device__ const int cz[Q] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

__device__ float weight(int q) { return q == 0 ? 1.f / 3 : q < 7 ? 1.f / 18 : 1.f / 36; }
__device__ int opposite(int q) { return q == 0 ? 0 : q % 2 ? q + 1 : q - 1; }
__device__ float along(int q, float3 v) { return cx[q] * v.x + cy[q] * v.y + cz[q] * v.z; }

__device__ float equilibrium(int q, float density, float3 u) {
    float cu = along(q, u);
    return weight(q) * density * (1 + 3 * cu + 4.5f * cu * cu - 1.5f * (u.x * u.x + u.y * u.y + u.z * u.z));
}

__global__ void stream_and_collide(Flow p, const unsigned char *cells, float *from, float *to, float4 *moments) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
    if (x >= p.nx || y >= p.ny) return;
    int count = p.nx * p.ny * p.nz, here = AT(x, y, z);
    if (cells[here] == WALL || cells[here] == MOVING_WALL) return;

    float f[Q];
#pragma unroll
    for (int q = 0; q < Q; q++) {
        int source = AT(x - cx[q], y - cy[q], z - cz[q]);
        switch (cells[source]) {
        case WALL: f[q] = from[opposite(q) * count + here]; break;
        case MOVING_WALL: f[q] = from[opposite(q) * count + here] + 6 * weight(q) * along(q, p.wall_speed); break;
        default: f[q] = from[q * count + source];
        }
    }

    float density = 0;
    float3 u = {0, 0, 0};
    for (int q = 0; q < Q; q++) {
        density += f[q];
        u.x += cx[q] * f[q], u.y += cy[q] * f[q], u.z += cz[q] * f[q];
    }
    u.x = (u.x + 0.5f * p.force.x) / density;
    u.y = (u.y + 0.5f * p.force.y) / density;
    u.z = (u.z + 0.5f * p.force.z) / density;

    if (cells[here] == INLET) {
        float across = (y + 0.5f) / p.ny;
        u = make_float3(4 * p.inlet_speed * across * (1 - across), 0, 0);
        for (int q = 0; q < Q; q++) f[q] = equilibrium(q, density, u);
    } else if (cells[here] == OUTLET) {
        for (int q = 0; q < Q; q++) f[q] += equilibrium(q, 1, u) - equilibrium(q, density, u);
        density = 1;
    }

    float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
    for (int q = 0; q < Q; q++) {
        float excess = f[q] - equilibrium(q, density, u);
        xx += cx[q] * cx[q] * excess, yy += cy[q] * cy[q] * excess, zz += cz[q] * cz[q] * excess;
        xy += cx[q] * cy[q] * excess, xz += cx[q] * cz[q] * excess, yz += cy[q] * cz[q] * excess;
    }
    float strain = sqrtf(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz));
    float tau = 0.5f * (p.tau + sqrtf(p.tau * p.tau + 18 * p.smagorinsky * strain / density));

    float work = u.x * p.force.x + u.y * p.force.y + u.z * p.force.z;
    for (int q = 0; q < Q; q++) {
        float forcing = weight(q) * (3 * (along(q, p.force) - work) + 9 * along(q, u) * along(q, p.force));
        to[q * count + here] = f[q] - (f[q] - equilibrium(q, density, u)) / tau + (1 - 0.5f / tau) * forcing;
    }
    moments[here] = make_float4(u.x, u.y, u.z, density);
}
