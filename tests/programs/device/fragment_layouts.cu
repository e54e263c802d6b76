// Which elements of a matrix each lane's fragment holds. CUDA leaves that open, but real programs count on what
// compute capability 8.0 does.
#include <mma.h>

#include <cstdio>
#include <initializer_list>
#include <type_traits>

using namespace nvcuda::wmma;

constexpr int kSide = 32;
constexpr int kMostElements = 16;

// Row and column go in separate runs, so that each fits every type exactly.
template <class Use, int M, int N, int K, class Element, class Layout, class Stored>
__global__ void find_places(int* places) {
  __shared__ __align__(32) Stored matrix[kSide * kSide];
  constexpr bool kIsSum = std::is_same_v<Use, accumulator>, kByRows = std::is_same_v<Layout, row_major>;
  fragment<Use, M, N, K, Element, std::conditional_t<kIsSum, void, Layout>> tile;
  for (int index = 0; index < kMostElements; ++index) places[threadIdx.x * kMostElements + index] = -1;
  for (int run = 0; run < 2; ++run) {
    for (int index = threadIdx.x; index < kSide * kSide; index += 32)
      matrix[index] = Stored(float(kByRows == (run == 0) ? index / kSide : index % kSide));
    __syncwarp();
    if constexpr (kIsSum) {
      load_matrix_sync(tile, matrix, kSide, kByRows ? mem_row_major : mem_col_major);
    } else {
      load_matrix_sync(tile, matrix, kSide);
    }
    __syncwarp();
    for (int index = 0; index < tile.num_elements; ++index) {
      int& place = places[threadIdx.x * kMostElements + index];
      place = (run == 0 ? 0 : 100 * place) + int(float(tile.x[index]));
    }
  }
}

int* places;

template <class Use, int M, int N, int K, class Element, class Stored = Element>
void show(const char* name) {
  for (const bool by_rows : {true, false}) {
    if (by_rows) find_places<Use, M, N, K, Element, row_major, Stored><<<1, 32>>>(places);
    if (!by_rows) find_places<Use, M, N, K, Element, col_major, Stored><<<1, 32>>>(places);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int index = 0; index < 32 * kMostElements; ++index) hash = hash * 31 + places[index];
    printf("%dx%dx%d %s by %s: %08x", M, N, K, name, by_rows ? "rows" : "columns", hash);
    for (const int lane : {0, 1, 4}) {
      printf(";");
      for (int index = 0; index < kMostElements; ++index) {
        const int place = places[lane * kMostElements + index];
        if (place >= 0) printf(" %d,%d", place / 100, place % 100);
      }
    }
    printf("\n");
  }
}

template <int M, int N>
void show_shape() {
  show<matrix_a, M, N, 16, half>("A half");
  show<matrix_b, M, N, 16, half>("B half");
  show<matrix_a, M, N, 16, __nv_bfloat16>("A bfloat16");
  show<matrix_b, M, N, 16, __nv_bfloat16>("B bfloat16");
  show<matrix_a, M, N, 16, signed char>("A s8");
  show<matrix_b, M, N, 16, unsigned char>("B u8");
  show<accumulator, M, N, 16, float>("C float");
  show<accumulator, M, N, 16, half>("C half");
  show<accumulator, M, N, 16, int>("C int");
}

int main() {
  cudaMallocManaged(&places, sizeof(int) * 32 * kMostElements);
  show_shape<16, 16>();
  show_shape<32, 8>();
  show_shape<8, 32>();
  show<matrix_a, 16, 16, 8, precision::tf32, float>("A tf32");
  show<matrix_b, 16, 16, 8, precision::tf32, float>("B tf32");
  show<accumulator, 16, 16, 8, float>("C float");
  show<matrix_a, 8, 8, 4, double>("A double");
  show<matrix_b, 8, 8, 4, double>("B double");
  show<accumulator, 8, 8, 4, double>("C double");
  show<accumulator, 8, 8, 32, int>("C int");
  show<accumulator, 8, 8, 128, int>("C int");
  cudaFree(places);
}
