// Banded local alignment of DNA reads with affine gaps, its traceback, and a hash of the rarest k-mer.
#define MAX_READ 48
#define BAND 12
#define NEVER (-1000)

struct Scoring {
    signed char pair[5][5];
    short open, extend;
};

struct Batch {
    int count;
    char *reads, *genome;
    int *read_starts, *genome_starts;
};

struct Result {
    int score, read_end, genome_end, edits;
    unsigned long long minimiser;
    unsigned char operations[16];
};

enum { STOP, DIAGONAL, DELETION, INSERTION };

__device__ int code_of(char letter) {
    switch (letter) {
    case 'A': case 'a': return 0;
    case 'C': case 'c': return 1;
    case 'G': case 'g': return 2;
    case 'T': case 't': case 'U': return 3;
    default: return 4;
    }
}

__device__ unsigned long long mix(unsigned long long key) {
    key = (key ^ key >> 31) * 0x7fb5d329728ea185ull;
    key = (key ^ key >> 27) * 0x81dadef4bc2dd44dull;
    return key ^ key >> 33;
}

__device__ unsigned long long minimiser(const unsigned char *codes, int length, int k) {
    unsigned long long forward = 0, backward = 0, best = ~0ull, mask = (1ull << 2 * k) - 1;
    int run = 0;
    for (const unsigned char *code = codes; code != codes + length; ++code) {
        if (*code > 3) {
            run = 0;
            continue;
        }
        forward = (forward << 2 | *code) & mask;
        backward = backward >> 2 | (3ull ^ *code) << 2 * (k - 1);
        if (++run >= k) best = min(best, mix(min(forward, backward)));
    }
    return best;
}

__global__ void align(Batch batch, Scoring scoring, int k, Result *results) {
    for (int r = blockIdx.x * blockDim.x + threadIdx.x; r < batch.count; r += gridDim.x * blockDim.x) {
        unsigned char read[MAX_READ];
        unsigned trace[MAX_READ];
        int length = min(batch.read_starts[r + 1] - batch.read_starts[r], MAX_READ);
        for (int i = 0; i < length; i++) read[i] = code_of(batch.reads[batch.read_starts[r] + i]);
        const char *genome = batch.genome + batch.genome_starts[r];

        short best[BAND + 1], gap[BAND + 1];
        for (int j = 0; j <= BAND; j++) best[j] = 0, gap[j] = NEVER;
        Result *result = &results[r];
        result->score = result->read_end = result->genome_end = 0;
        for (int i = 0; i < length; i++) {
            short left = 0, left_gap = NEVER;
            trace[i] = 0;
            for (int j = 0; j < BAND; j++) {
                short diagonal = best[j] + scoring.pair[read[i]][code_of(genome[i + j])];
                gap[j] = max(best[j + 1] - scoring.open, gap[j + 1] - scoring.extend);
                left_gap = max(left - scoring.open, left_gap - scoring.extend);
                int way = STOP;
                left = 0;
                if (diagonal > left) left = diagonal, way = DIAGONAL;
                if (left_gap > left) left = left_gap, way = DELETION;
                if (gap[j] > left) left = gap[j], way = INSERTION;
                best[j] = left;
                trace[i] |= way << 2 * j;
                if (left > result->score) result->score = left, result->read_end = i, result->genome_end = i + j;
            }
        }

        int i = result->read_end, j = result->genome_end - i, written = 0, last = STOP, run = 0;
        result->edits = 0;
        while (i >= 0 && j >= 0 && j < BAND && written < 15) {
            int way = trace[i] >> 2 * j & 3;
            if (way == STOP) break;
            if (way != last && run != 0) result->operations[written++] = run << 2 | last, run = 0;
            last = way, run++;
            if (way != DIAGONAL || read[i] != code_of(genome[i + j])) result->edits++;
            if (way == DELETION) j--;
            else if (way == INSERTION) i--, j++;
            else i--;
        }
        result->operations[written] = run << 2 | last;
        result->minimiser = minimiser(read, length, k);
    }
}
