// Monte Carlo photons in layered tissue, with tabulated cross-sections and a generator that buffers its numbers.
#define PI 3.14159265358979

struct Layer {
    double top, bottom, index, anisotropy;
    int table;
};

struct Scene {
    int layer_count, energy_count, depth_bins, most_steps;
    Layer *layers;
    double *energies, *absorption, *scattering;
    unsigned *absorbed;  // by depth, in fixed point
    unsigned long long *escaped;
};

struct Generator {
    unsigned key[2], counter, pool[4];
    int used;

    __device__ void refill() {
        unsigned a = counter++, b = 0, c = 0x9e3779b9, d = 0, k0 = key[0], k1 = key[1];
        for (int round = 0; round < 7; round++) {
            unsigned long long p = 0xd2511f53ull * a, q = 0xcd9e8d57ull * c;
            a = (unsigned)(q >> 32) ^ b ^ k0, b = (unsigned)q;
            c = (unsigned)(p >> 32) ^ d ^ k1, d = (unsigned)p;
            k0 += 0x9e3779b9, k1 += 0xbb67ae85;
        }
        pool[0] = a, pool[1] = b, pool[2] = c, pool[3] = d;
        used = 0;
    }
    __device__ double next() {
        if (used == 4) refill();
        return (pool[used++] + 0.5) / 4294967296.0;
    }
};

struct Photon {
    double3 at, towards;
    double weight, energy;
    int layer;
};

__device__ double look_up(const Scene *scene, const double *tables, int table, double energy) {
    int low = 0, high = scene->energy_count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (scene->energies[middle] > energy) high = middle;
        else low = middle;
    }
    const double *values = tables + table * scene->energy_count;
    double part = (energy - scene->energies[low]) / (scene->energies[high] - scene->energies[low]);
    return values[low] + part * (values[high] - values[low]);
}

__device__ void scatter(Photon *p, double g, Generator &random) {
    double cosine = 2 * random.next() - 1;
    if (g != 0) {
        double ratio = (1 - g * g) / (1 + g * cosine);
        cosine = fmin(1.0, fmax(-1.0, (1 + g * g - ratio * ratio) / (2 * g)));
    }
    double sine = sqrt(1 - cosine * cosine), turn = 2 * PI * random.next();
    double3 d = p->towards;
    if (fabs(d.z) > 0.99999) {
        p->towards = make_double3(sine * cos(turn), sine * sin(turn), d.z > 0 ? cosine : -cosine);
    } else {
        double across = sqrt(1 - d.z * d.z);
        p->towards.x = sine * (d.x * d.z * cos(turn) - d.y * sin(turn)) / across + d.x * cosine;
        p->towards.y = sine * (d.y * d.z * cos(turn) + d.x * sin(turn)) / across + d.y * cosine;
        p->towards.z = -sine * cos(turn) * across + d.z * cosine;
    }
    p->energy /= 1 + 0.02 * p->energy * (1 - cosine);
}

// Gives whether the photon goes through.
__device__ bool refract(Photon *p, double from, double to, Generator &random) {
    double incoming = fabs(p->towards.z), ratio = from / to, square = 1 - ratio * ratio * (1 - incoming * incoming);
    if (square > 0) {
        double outgoing = sqrt(square);
        double s = (from * incoming - to * outgoing) / (from * incoming + to * outgoing);
        double t = (from * outgoing - to * incoming) / (from * outgoing + to * incoming);
        if (random.next() > 0.5 * (s * s + t * t)) {
            p->towards = make_double3(p->towards.x * ratio, p->towards.y * ratio, copysign(outgoing, p->towards.z));
            return true;
        }
    }
    p->towards.z = -p->towards.z;
    return false;
}

__global__ void transport(const Scene *scene, unsigned seed, double *spread) {
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    Generator random = {{seed, id}, 0, {}, 4};
    Photon p = {{0, 0, 0}, {0, 0, 1}, 1, 1 + 3 * random.next(), 0};
    for (int step = 0; step < scene->most_steps; step++) {
        Layer layer = scene->layers[p.layer];
        double absorption = look_up(scene, scene->absorption, layer.table, p.energy);
        double total = absorption + look_up(scene, scene->scattering, layer.table, p.energy);
        double path = -log(random.next()) / total;
        double to_edge = p.towards.z == 0 ? 1e30 : ((p.towards.z > 0 ? layer.bottom : layer.top) - p.at.z) / p.towards.z;
        double moved = fmin(path, to_edge);
        p.at.x += moved * p.towards.x, p.at.y += moved * p.towards.y, p.at.z += moved * p.towards.z;
        if (to_edge < path) {
            int next = p.layer + (p.towards.z > 0 ? 1 : -1);
            bool leaves = next < 0 || next == scene->layer_count;
            if (!refract(&p, layer.index, leaves ? 1.0 : scene->layers[next].index, random)) continue;
            if (leaves) {
                atomicAdd(&scene->escaped[next < 0 ? 0 : 1], (unsigned long long)(p.weight * 65536));
                break;
            }
            p.layer = next;
            continue;
        }
        double lost = p.weight * absorption / total;
        atomicAdd(&scene->absorbed[min((int)(p.at.z * 20), scene->depth_bins - 1)], (unsigned)(lost * 65536));
        p.weight -= lost;
        scatter(&p, layer.anisotropy, random);
        if (p.weight < 0.1) {
            if (random.next() > 0.25) break;
            p.weight *= 4;
        }
    }
    spread[id] = hypot(p.at.x, p.at.y);
}
