// Host program for flame_chemistry.cu.
#include "flame_chemistry.cu"
#include "host.h"

int main() {
    const int n = 4096, reactions = 19;
    const double sizes[7] = {0.2, 1e-4, 1e-7, 1e-11, 1e-15, 300, 0.5};
    double fits[SPECIES][2][7];
    for (auto &species : fits)
        for (auto &range : species)
            for (int term = 0; term < 7; term++) range[term] = sizes[term] * uniform(-1, 1);
    check(cudaMemcpyToSymbol(thermo, fits, sizeof fits));
    double *temperature = to_device(uniform_vector<double>(n, 700, 2400));
    double *concentration = to_device(uniform_vector<double>(SPECIES * n, 0.001, 0.1));
    double *rates = device_zeros<double>(reactions * n), *sources = device_zeros<double>(SPECIES * n);
    reaction_rates<<<n / 128, 128>>>(n, temperature, concentration, rates);
    species_sources<<<n / 128, 128>>>(n, rates, sources, concentration, 1e-4);
    summarise("rates", rates, reactions * n);
    summarise("sources", sources, SPECIES * n);
    summarise("concentrations", concentration, SPECIES * n);
}
