// Rates of a made-up mechanism of nine species, written out as generators of such code write it.
#define SPECIES 9
#define C(i) concentration[(i) * n + cell]
#define RATE(r) rates[(r) * n + cell]
#define SOURCE(i) sources[(i) * n + cell]
#define ARRHENIUS(a, b, e) exp((a) + (b) * log_t - (e) * inverse_t)

__constant__ double thermo[SPECIES][2][7];

__device__ double gibbs(int species, double t) {
    const double *a = thermo[species][t > 1000];
    return a[0] * (1 - log(t)) - t * (a[1] / 2 + t * (a[2] / 6 + t * (a[3] / 12 + t * a[4] / 20))) + a[5] / t - a[6];
}

__device__ double falloff(double low, double high, double bath, double t, double alpha, double t3, double t1) {
    double reduced = low * bath / high;
    double centre = log10((1 - alpha) * exp(-t / t3) + alpha * exp(-t / t1));
    double shifted = log10(fmax(reduced, 1e-200)) - 0.4 - 0.67 * centre;
    double width = 0.75 - 1.27 * centre - 0.14 * shifted;
    return high * reduced / (1 + reduced) * pow(10.0, centre / (1 + pow(shifted / width, 2)));
}

__global__ void reaction_rates(int n, const double *temperature, double *concentration, double *rates) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= n) return;
    const double t = temperature[cell], log_t = log(t), inverse_t = 1 / t, per_volume = 12.187 * inverse_t;
    double g[SPECIES], total = 0;
    for (int i = 0; i < SPECIES; i++) {
        g[i] = exp(gibbs(i, t));
        total += C(i);
    }
    double bath = total + 1.4 * C(0) + 11 * C(5) - 0.3 * C(8);

    RATE(0) = ARRHENIUS(8.1, -0.41, 8.35e3) * (C(1) * C(3) - C(2) * C(4) * g[2] * g[4] / (g[1] * g[3]));
    RATE(1) = ARRHENIUS(-13.2, 2.67, 3.16e3) * (C(2) * C(0) - C(1) * C(4) * g[1] * g[4] / (g[2] * g[0]));
    RATE(2) = ARRHENIUS(-5.8, 1.51, 1.72e3) * (C(0) * C(4) - C(5) * C(1) * g[5] * g[1] / (g[0] * g[4]));
    RATE(3) = ARRHENIUS(-9.1, 2.02, 6.74e3) * (C(2) * C(5) - C(4) * C(4) * g[4] * g[4] / (g[2] * g[5]));
    RATE(4) = bath * ARRHENIUS(14.3, -1.4, 1.25e4) * (C(0) - C(1) * C(1) * g[1] * g[1] / (g[0] * per_volume));
    RATE(5) = bath * 6.2 / sqrt(t) * (C(2) * C(2) - C(3) * g[3] * per_volume / (g[2] * g[2]));
    RATE(6) = bath * 47.1 * inverse_t * (C(2) * C(1) - C(4) * g[4] * per_volume / (g[2] * g[1]));
    RATE(7) = bath * 3.8e4 * pow(t, -2.0) * (C(1) * C(4) - C(5) * g[5] * per_volume / (g[1] * g[4]));
    RATE(8) = falloff(ARRHENIUS(12.4, -1.72, 264), 0.015 * pow(t, 0.6), bath, t, 0.8, 120, 3000) *
              (C(1) * C(3) - C(6) * g[6] * per_volume / (g[1] * g[3]));
    RATE(9) = ARRHENIUS(0.5, 0, 414) * (C(6) * C(1) - C(0) * C(3) * g[0] * g[3] / (g[6] * g[1]));
    RATE(10) = ARRHENIUS(1.9, 0, 148) * (C(6) * C(1) - C(4) * C(4) * g[4] * g[4] / (g[6] * g[1]));
    RATE(11) = 3.25 * (C(6) * C(2) - C(3) * C(4) * g[3] * g[4] / (g[6] * g[2]));
    RATE(12) = ARRHENIUS(1.06, 0, -250) * (C(6) * C(4) - C(5) * C(3) * g[5] * g[3] / (g[6] * g[4]));
    RATE(13) = (ARRHENIUS(3.7, 0, 6.03e3) + ARRHENIUS(-4.3, 0, -820)) *
               (C(6) * C(6) - C(7) * C(3) * g[7] * g[3] / (g[6] * g[6]));
    RATE(14) = falloff(ARRHENIUS(9.3, 0, 1.29e4), ARRHENIUS(7.3, 0, 1.44e4), bath, t, 0.5, 94, 1756) *
               (C(7) - C(4) * C(4) * g[4] * g[4] / (g[7] * per_volume));
    RATE(15) = ARRHENIUS(0.88, 0, 2.0e3) * (C(7) * C(1) - C(5) * C(4) * g[5] * g[4] / (g[7] * g[1]));
    RATE(16) = ARRHENIUS(1.57, 0, 4.0e3) * (C(7) * C(1) - C(6) * C(0) * g[6] * g[0] / (g[7] * g[1]));
    RATE(17) = 9.5e-7 * pow(t, 2) * exp(-2.0e3 / t) * (C(7) * C(2) - C(4) * C(6) * g[4] * g[6] / (g[7] * g[2]));
    RATE(18) = (0.1 + ARRHENIUS(4.06, 0, 4.81e3)) * (C(7) * C(4) - C(6) * C(5) * g[6] * g[5] / (g[7] * g[4]));
}

__global__ void species_sources(int n, double *rates, double *sources, double *concentration, double step) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= n) return;
    SOURCE(0) = -RATE(1) - RATE(2) - RATE(4) + RATE(9) + RATE(16);
    SOURCE(1) = -RATE(0) + RATE(1) + RATE(2) + 2 * RATE(4) - RATE(6) - RATE(7) - RATE(8) - RATE(9) - RATE(10) -
                RATE(15) - RATE(16);
    SOURCE(2) = RATE(0) - RATE(1) - RATE(3) - 2 * RATE(5) - RATE(6) - RATE(11) - RATE(17);
    SOURCE(3) = -RATE(0) + RATE(5) - RATE(8) + RATE(9) + RATE(11) + RATE(12) + RATE(13);
    SOURCE(4) = RATE(0) + RATE(1) - RATE(2) + 2 * RATE(3) + RATE(6) - RATE(7) + 2 * RATE(10) + RATE(11) - RATE(12) +
                2 * RATE(14) + RATE(15) + RATE(17) - RATE(18);
    SOURCE(5) = RATE(2) - RATE(3) + RATE(7) + RATE(12) + RATE(15) + RATE(18);
    SOURCE(6) = RATE(8) - RATE(9) - RATE(10) - RATE(11) - RATE(12) - 2 * RATE(13) + RATE(16) + RATE(17) + RATE(18);
    SOURCE(7) = RATE(13) - RATE(14) - RATE(15) - RATE(16) - RATE(17) - RATE(18);
    SOURCE(8) = 0;
    for (int i = 0; i < SPECIES; i++) C(i) = fmax(C(i) + step * SOURCE(i), 1e-12);
}
