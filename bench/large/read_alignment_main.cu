// Host program for read_alignment.cu.
#include "read_alignment.cu"
#include "host.h"

int main() {
    const int count = 256, genome_length = 4000;
    std::vector<char> genome, reads;
    for (int i = 0; i < genome_length; i++) genome.push_back("ACGTacgt"[random_bits() % 8]);
    std::vector<int> read_starts = {0}, genome_starts;
    for (int r = 0; r < count; r++) {
        genome_starts.push_back(random_bits() % (genome_length - 3 * MAX_READ));
        for (int left = 30 + random_bits() % 16, at = genome_starts.back() + BAND / 2; left > 0; left--) {
            const unsigned chance = random_bits() % 40;
            at += chance == 0 ? 2 : chance != 1;
            reads.push_back(chance == 2 ? 'N' : chance == 3 ? 'A' : genome[at]);
        }
        read_starts.push_back(reads.size());
    }
    Scoring scoring = {{}, 5, 1};
    for (int a = 0; a < 5; a++)
        for (int b = 0; b < 5; b++) scoring.pair[a][b] = a == 4 || b == 4 ? -1 : a == b ? 2 : -3;
    const Batch batch = {count, to_device(reads), to_device(genome), to_device(read_starts), to_device(genome_starts)};
    Result *results = device_zeros<Result>(count);
    align<<<4, 64>>>(batch, scoring, 11, results);
    print_hash("results", (unsigned *)results, count * sizeof(Result) / 4);
}
