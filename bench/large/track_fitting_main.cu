// Host program for track_fitting.cu.
#include "track_fitting.cu"
#include "host.h"

int main() {
    const int n = 1024, steps = 5;
    std::vector<Track> tracks(n);
    std::vector<Sighting> sightings(steps * n);
    for (int id = 0; id < n; id++) {
        float *state = tracks[id].state.m;
        for (int i = 0; i < 6; i++) state[i] = i < 3 ? uniform(8, 14) : uniform(-0.5, 0.5);
        tracks[id].sightings = 3 + random_bits() % 4;
        for (int k = 0; k < steps; k++) {
            Sighting &seen = sightings[k * n + id];
            seen.range = std::hypot(state[0], state[1]) + uniform(-0.5, 0.5);
            seen.bearing = std::atan2(state[1], state[0]) + uniform(-0.05, 0.05);
            seen.height = state[2] + uniform(-0.5, 0.5);
            seen.delay = uniform(0.2, 0.6);
        }
    }
    Track *on_device = to_device(tracks);
    float *variances = device_zeros<float>(6 * n);
    fit_tracks<<<n / 64, 64>>>(on_device, to_device(sightings), n, steps, variances);
    summarise("tracks", (float *)on_device, n * sizeof(Track) / sizeof(float));
    summarise("variances", variances, 6 * n);
}
