// Host program for particle_forces.cu.
#include "particle_forces.cu"
#include "host.h"

int main() {
    const Settings settings = {{6, 6, 6}, 0.25f, 4.2f, 1000, 10, 0.1f, 0.02f, {0, 0, -9.8f}};
    std::vector<Particle> particles;
    std::vector<float4> positions;
    std::vector<int> starts = {0};
    for (int cell = 0; cell < 6 * 6 * 6; cell++) {
        for (int left = 2 + random_bits() % 4; left > 0; left--) {
            Particle particle = {};
            particle.position.x = 0.25 * (cell % 6 + uniform(0.01, 0.99));
            particle.position.y = 0.25 * (cell / 6 % 6 + uniform(0.01, 0.99));
            particle.position.z = 0.25 * (cell / 36 + uniform(0.01, 0.99));
            for (float *speed : {&particle.velocity.x, &particle.velocity.y, &particle.velocity.z}) *speed = uniform(-1, 1);
            particle.kind = cell % 6 / 4;
            particles.push_back(particle);
            positions.push_back(make_float4(particle.position.x, particle.position.y, particle.position.z, 1));
        }
        starts.push_back(particles.size());
    }
    const int n = particles.size();
    const Settings *on_device = to_device(std::vector<Settings>{settings});
    const int *cell_starts = to_device(starts);
    Particle *state = to_device(particles);
    Sums *sums = device_zeros<Sums>(n);
    densities<<<(n + 63) / 64, 64>>>(on_device, cell_starts, to_device(positions), state, n);
    forces<<<(n + 63) / 64, 64>>>(on_device, cell_starts, state, sums, n);
    summarise("particles", (float *)state, n * sizeof(Particle) / sizeof(float));
    summarise("sums", (float *)sums, n * sizeof(Sums) / sizeof(float));
}
