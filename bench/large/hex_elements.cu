// Internal forces of eight-node solid elements, with a hyperelastic material and eight integration points.
struct Material {
    double lambda, mu, damping;
    int model;
};

struct Mesh {
    int elements;
    int *connectivity;
    int *material_of;
    double *x, *y, *z, *ux, *uy, *uz;
};

__constant__ double corner[8][3] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};

__device__ double determinant(double m[3][3]) {
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) - m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
           m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

__device__ double invert(double m[3][3], double inverse[3][3]) {
    double det = determinant(m);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            inverse[j][i] = (m[i1][j1] * m[i2][j2] - m[i1][j2] * m[i2][j1]) / det;
        }
    return det;
}

__device__ void shape_gradients(double r, double s, double t, double local[8][3]) {
    for (int a = 0; a < 8; a++) {
        local[a][0] = 0.125 * corner[a][0] * (1 + s * corner[a][1]) * (1 + t * corner[a][2]);
        local[a][1] = 0.125 * corner[a][1] * (1 + r * corner[a][0]) * (1 + t * corner[a][2]);
        local[a][2] = 0.125 * corner[a][2] * (1 + r * corner[a][0]) * (1 + s * corner[a][1]);
    }
}

// The first Piola-Kirchhoff stress. Gives the stored energy.
__device__ double stress(const Material &material, double F[3][3], double P[3][3]) {
    if (material.model == 0) {
        double inverse[3][3], squares = 0;
        double log_volume = log(invert(F, inverse));
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) {
                P[i][j] = material.mu * (F[i][j] - inverse[j][i]) + material.lambda * log_volume * inverse[j][i];
                squares += F[i][j] * F[i][j];
            }
        return material.mu * (0.5 * (squares - 3) - log_volume) + 0.5 * material.lambda * log_volume * log_volume;
    }
    double E[3][3], S[3][3], energy = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            E[i][j] = i == j ? -0.5 : 0;
            for (int k = 0; k < 3; k++) E[i][j] += 0.5 * F[k][i] * F[k][j];
        }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            S[i][j] = 2 * material.mu * E[i][j];
            if (i == j) S[i][j] += material.lambda * (E[0][0] + E[1][1] + E[2][2]);
            energy += 0.5 * S[i][j] * E[i][j];
        }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) P[i][j] = F[i][0] * S[0][j] + F[i][1] * S[1][j] + F[i][2] * S[2][j];
    return energy;
}

__global__ void __launch_bounds__(128) element_forces(Mesh mesh, const Material *materials, double *forces, double *energy) {
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= mesh.elements) return;
    double X[8][3], U[8][3], f[8][3];
    for (int a = 0; a < 8; a++) {
        int node = mesh.connectivity[e * 8 + a];
        X[a][0] = mesh.x[node], X[a][1] = mesh.y[node], X[a][2] = mesh.z[node];
        U[a][0] = mesh.ux[node], U[a][1] = mesh.uy[node], U[a][2] = mesh.uz[node];
        f[a][0] = f[a][1] = f[a][2] = 0;
    }
    energy[e] = 0;
    const double gauss = 1 / sqrt(3.0);
    for (int q = 0; q < 8; q++) {
        double local[8][3], global[8][3], J[3][3] = {}, inverse[3][3], F[3][3], P[3][3];
        shape_gradients(gauss * corner[q][0], gauss * corner[q][1], gauss * corner[q][2], local);
        for (int a = 0; a < 8; a++)
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) J[i][j] += X[a][i] * local[a][j];
        double volume = invert(J, inverse);
        for (int a = 0; a < 8; a++)
            for (int i = 0; i < 3; i++)
                global[a][i] = local[a][0] * inverse[0][i] + local[a][1] * inverse[1][i] + local[a][2] * inverse[2][i];
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) {
                F[i][j] = i == j;
                for (int a = 0; a < 8; a++) F[i][j] += U[a][i] * global[a][j];
            }
        energy[e] += volume * stress(materials[mesh.material_of[e]], F, P);
        for (int a = 0; a < 8; a++)
            for (int i = 0; i < 3; i++)
                f[a][i] -= volume * (P[i][0] * global[a][0] + P[i][1] * global[a][1] + P[i][2] * global[a][2]);
    }
    for (int a = 0; a < 8; a++)
        for (int i = 0; i < 3; i++)
            forces[(a * 3 + i) * mesh.elements + e] = f[a][i] - materials[mesh.material_of[e]].damping * U[a][i];
}
