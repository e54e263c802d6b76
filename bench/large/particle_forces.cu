// Smoothed-particle hydrodynamics over a grid of cells. The sums live in memory, and the settings behind a pointer.
struct Settings {
    int3 cells;
    float radius, mass, rest_density, sound, viscosity, tension;
    float3 gravity;
};

struct Particle {
    float3 position, velocity;
    float density, pressure;
    int kind;
};

struct Sums {
    float3 acceleration, normal;
    float heating;
    int neighbours;
};

__device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
__device__ float3 operator*(float s, float3 a) { return make_float3(s * a.x, s * a.y, s * a.z); }
__device__ void operator+=(float3 &a, float3 b) { a.x += b.x, a.y += b.y, a.z += b.z; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__device__ float smoothing(float q, float h) {
    float scale = 8 / (3.14159265f * h * h * h);
    return q < 0.5f ? scale * (6 * (q * q * q - q * q) + 1) : 2 * scale * powf(1 - q, 3);
}

__device__ float slope(float q, float h) {
    float scale = 48 / (3.14159265f * h * h * h * h);
    return q < 0.5f ? scale * q * (3 * q - 2) : -scale * (1 - q) * (1 - q);
}

#define FOR_EACH_NEIGHBOUR(j, at)                                                                                    \
    for (int z = max((int)(at.z / s->radius) - 1, 0); z <= min((int)(at.z / s->radius) + 1, s->cells.z - 1); z++)     \
        for (int y = max((int)(at.y / s->radius) - 1, 0); y <= min((int)(at.y / s->radius) + 1, s->cells.y - 1); y++) \
            for (int x = max((int)(at.x / s->radius) - 1, 0); x <= min((int)(at.x / s->radius) + 1, s->cells.x - 1); x++) \
                for (int cell = (z * s->cells.y + y) * s->cells.x + x, j = starts[cell]; j < starts[cell + 1]; j++)

__global__ void densities(const Settings *s, const int *starts, const float4 *positions, Particle *particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float3 at = particles[i].position;
    particles[i].density = 0;
    FOR_EACH_NEIGHBOUR(j, at) {
        float3 apart = at - make_float3(positions[j].x, positions[j].y, positions[j].z);
        float q = sqrtf(dot(apart, apart)) / s->radius;
        if (q < 1) particles[i].density += s->mass * positions[j].w * smoothing(q, s->radius);
    }
    float stiffness = s->rest_density * s->sound * s->sound / 7;
    particles[i].pressure = fmaxf(0, stiffness * (powf(particles[i].density / s->rest_density, 7) - 1));
}

__global__ void forces(const Settings *s, const int *starts, const Particle *particles, Sums *sums, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const Particle &me = particles[i];
    Sums &sum = sums[i];
    sum.acceleration = s->gravity;
    FOR_EACH_NEIGHBOUR(j, me.position) {
        const Particle &other = particles[j];
        float3 apart = me.position - other.position;
        float square = dot(apart, apart);
        if (j == i || square >= s->radius * s->radius) continue;
        float distance = sqrtf(square), closing = dot(me.velocity - other.velocity, apart);
        float3 gradient = slope(distance / s->radius, s->radius) / distance * apart;
        float push = me.pressure / (me.density * me.density) + other.pressure / (other.density * other.density);
        if (closing < 0) {
            float friction = -2 * s->viscosity * s->sound * s->radius * closing /
                             ((me.density + other.density) * (square + 0.01f * s->radius * s->radius));
            push += friction;
            sum.heating += 0.5f * s->mass * friction * dot(me.velocity - other.velocity, gradient);
        }
        sum.acceleration += -s->mass * push * gradient;
        if (other.kind == me.kind) {
            sum.acceleration += -s->tension * smoothing(distance / s->radius, s->radius) * apart;
            sum.normal += s->mass / other.density * gradient;
        }
        sum.neighbours++;
    }
}
