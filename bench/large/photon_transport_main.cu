// Host program for photon_transport.cu.
#include "photon_transport.cu"
#include "host.h"

int main() {
    const int photons = 1024, energies = 50, bins = 32;
    std::vector<double> grid;
    for (int index = 0; index < energies; index++) grid.push_back(0.1 * index);
    const std::vector<Layer> layers = {{0, 0.2, 1.5, 0.8, 0}, {0.2, 0.7, 1.37, 0, 1}, {0.7, 1.6, 1.44, 0.6, 2}};
    Scene scene = {3, energies, bins, 12, to_device(layers), to_device(grid)};
    scene.absorption = to_device(uniform_vector<double>(3 * energies, 1, 3));
    scene.scattering = to_device(uniform_vector<double>(3 * energies, 4, 9));
    scene.absorbed = device_zeros<unsigned>(bins);
    scene.escaped = device_zeros<unsigned long long>(2);
    double *spread = device_zeros<double>(photons);
    transport<<<photons / 64, 64>>>(to_device(std::vector<Scene>{scene}), 2718, spread);
    summarise("absorbed", scene.absorbed, bins);
    summarise("escaped", scene.escaped, 2);
    summarise("spread", spread, photons);
}
