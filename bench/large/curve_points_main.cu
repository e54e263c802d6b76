// Host program for curve_points.cu.
#include "curve_points.cu"
#include "host.h"

int main() {
    const int n = 256, bits = 4;
    const number one = {{1, 0, 0, 0xffffffff, 0xffffffff, 0xffffffff, 0xfffffffe, 0}};
    std::vector<point> points(n);
    std::vector<unsigned> factors;
    for (point &each : points) {
        for (number *coordinate : {&each.x, &each.y}) {
            for (limb &part : coordinate->v) part = random_bits();
            coordinate->v[LIMBS - 1] /= 2;
        }
        each.z = one;
        factors.push_back(random_bits());
    }
    point *results = device_zeros<point>(n);
    multiples<<<n / 64, 64>>>(to_device(points), to_device(factors), bits, results, n);
    print_hash("points", (limb *)results, n * 3 * LIMBS);
}
