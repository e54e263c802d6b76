// Host program for hex_elements.cu.
#include "hex_elements.cu"
#include "host.h"

int main() {
    const int side = 12, row = side + 1, nodes = row * row * row, elements = side * side * side;
    std::vector<double> x, y, z;
    for (int node = 0; node < nodes; node++) {
        x.push_back(node % row + uniform(-0.1, 0.1));
        y.push_back(node / row % row + uniform(-0.1, 0.1));
        z.push_back(node / row / row + uniform(-0.1, 0.1));
    }
    std::vector<int> connectivity, material_of;
    for (int e = 0; e < elements; e++) {
        const int first = e % side + row * (e / side % side + row * (e / side / side));
        for (int level : {0, row * row})
            for (int step : {0, 1, row + 1, row}) connectivity.push_back(first + level + step);
        material_of.push_back(e / 200 % 3);
    }
    Mesh mesh = {elements, to_device(connectivity), to_device(material_of), to_device(x), to_device(y), to_device(z)};
    for (double **moves : {&mesh.ux, &mesh.uy, &mesh.uz}) *moves = to_device(uniform_vector<double>(nodes, -0.05, 0.05));
    const std::vector<Material> materials = {{120, 80, 0.5, 0}, {60, 25, 0.1, 1}, {300, 10, 0, 0}};
    double *forces = device_zeros<double>(24 * elements), *energy = device_zeros<double>(elements);
    element_forces<<<(elements + 127) / 128, 128>>>(mesh, to_device(materials), forces, energy);
    summarise("forces", forces, 24 * elements);
    summarise("energy", energy, elements);
}
