// flags: -lcusolver
// What cuSOLVER answers to bad arguments: the status, and what it leaves in `info`.
#include <cusolverDn.h>

#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kOrder = 4, kRoom = 1 << 18, kUntouched = 77;
constexpr cudaDataType kReal = CUDA_R_32F;
float *a, *b, *c, *values, *work, **many;
int *pivots, *info;
int64_t* wide_pivots;
char host_work[kRoom];

struct Argument {
  const char* name;
  int good;
  std::vector<int> bad;
};

Argument size(const char* name) { return {name, kOrder, {-1}}; }
Argument leading(const char* name) { return {name, kOrder, {kOrder - 1}}; }
const Argument fill = {"uplo", CUBLAS_FILL_MODE_LOWER, {7}}, mode = {"jobz", CUSOLVER_EIG_MODE_VECTOR, {7}},
               operation = {"trans", CUBLAS_OP_N, {7}}, kind = {"itype", CUSOLVER_EIG_TYPE_1, {7}},
               count = {"count", 1, {-1}}, reflectors = {"k", kOrder, {-1, kOrder + 1}};

// Spoils each argument in turn, and then all from each one on, which shows the order of the checks.
template <typename Call>
void spoil(const char* routine, const std::vector<Argument>& arguments, Call call) {
  const auto attempt = [&](size_t first, size_t end, size_t choice) {
    std::vector<int> given;
    for (size_t index = 0; index < arguments.size(); ++index)
      given.push_back(index >= first && index < end ? arguments[index].bad[choice] : arguments[index].good);
    int number = kUntouched;
    cudaMemcpy(info, &number, sizeof number, cudaMemcpyHostToDevice);
    const int status = call(given.data());
    cudaMemcpy(&number, info, sizeof number, cudaMemcpyDeviceToHost);
    printf(" %d/%d", status, number);
  };
  printf("%s:", routine);
  for (size_t index = 0; index < arguments.size(); ++index) {
    printf(" %s", arguments[index].name);
    for (size_t choice = 0; choice < arguments[index].bad.size(); ++choice) attempt(index, index + 1, choice);
  }
  printf("; together");
  for (size_t index = 0; index + 1 < arguments.size(); ++index) attempt(index, arguments.size(), 0);
  puts("");
}

#define SPOIL(routine, arguments, ...) \
  spoil(#routine, std::vector<Argument> arguments, [&](const int* x) { return cusolverDn##routine(handle, __VA_ARGS__); })
#define FILL(index) cublasFillMode_t(x[index])
#define MODE(index) cusolverEigMode_t(x[index])
#define WORK work, kRoom, info
#define WIDE_WORK kReal, work, kRoom, host_work, kRoom, info

int main() {
  cusolverDnHandle_t handle;
  cusolverDnParams_t params;
  syevjInfo_t eigen;
  gesvdjInfo_t singular;
  cusolverDnCreate(&handle), cusolverDnCreateParams(&params);
  cusolverDnCreateSyevjInfo(&eigen), cusolverDnCreateGesvdjInfo(&singular);
  for (float** array : {&a, &b, &c, &values, &work}) cudaMalloc(array, kRoom * sizeof(float));
  cudaMalloc(&many, sizeof a), cudaMemcpy(many, &a, sizeof a, cudaMemcpyHostToDevice);
  cudaMalloc(&pivots, kRoom), cudaMalloc(&wide_pivots, kRoom), cudaMalloc(&info, kRoom);
  const Argument m = size("m"), n = size("n"), nrhs = {"nrhs", 1, {-1}}, lda = leading("lda"), ldb = leading("ldb");
  const Argument ldu = leading("ldu"), ldv = leading("ldv"), jobu = {"jobu", 'A', {'X'}}, jobv = {"jobvt", 'A', {'X'}};
  const Argument side = {"side", CUBLAS_SIDE_LEFT, {7}}, tall = {"m", kOrder, {-1, kOrder - 1}};
  int found = 0;

  SPOIL(Spotrf, ({fill, n, lda}), FILL(0), x[1], a, x[2], WORK);
  SPOIL(Spotrs, ({fill, n, nrhs, lda, ldb}), FILL(0), x[1], x[2], a, x[3], b, x[4], info);
  SPOIL(Spotri, ({fill, n, lda}), FILL(0), x[1], a, x[2], WORK);
  SPOIL(SpotrfBatched, ({fill, n, lda, count}), FILL(0), x[1], many, x[2], info, x[3]);
  SPOIL(SpotrsBatched, ({fill, n, nrhs, lda, ldb, count}), FILL(0), x[1], x[2], many, x[3], many, x[4], info, x[5]);
  // A negative size makes NVIDIA's getrf fault.
  SPOIL(Sgetrf, ({lda}), kOrder, kOrder, a, x[0], work, pivots, info);
  SPOIL(Sgetrs, ({operation, n, nrhs, lda, ldb}), cublasOperation_t(x[0]), x[1], x[2], a, x[3], pivots, b, x[4], info);
  SPOIL(Sgeqrf, ({m, n, lda}), x[0], x[1], a, x[2], values, WORK);
  SPOIL(Sormqr, ({side, operation, m, n, reflectors, lda, ldb}), cublasSideMode_t(x[0]), cublasOperation_t(x[1]), x[2],
        x[3], x[4], a, x[5], values, b, x[6], WORK);
  SPOIL(Sorgqr, ({tall, n, reflectors, lda}), x[0], x[1], x[2], a, x[3], values, WORK);
  SPOIL(Ssyevd, ({mode, fill, n, lda}), MODE(0), FILL(1), x[2], a, x[3], values, WORK);
  SPOIL(Ssyevj, ({mode, fill, n, lda}), MODE(0), FILL(1), x[2], a, x[3], values, WORK, eigen);
  SPOIL(SsyevjBatched, ({mode, fill, n, lda, count}), MODE(0), FILL(1), x[2], a, x[3], values, WORK, eigen, x[4]);
  SPOIL(Ssyevdx,
        ({mode, {"range", CUSOLVER_EIG_RANGE_I, {7}}, fill, n, lda, {"il", 2, {0, kOrder + 1}}, {"iu", 3, {kOrder + 1, 1}}}),
        MODE(0), cusolverEigRange_t(x[1]), FILL(2), x[3], a, x[4], 0, 1, x[5], x[6], &found, values, WORK);
  SPOIL(Ssyevdx, ({{"vu", 1, {0, -1}}}), CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_V, CUBLAS_FILL_MODE_LOWER, kOrder,
        a, kOrder, 0, x[0], 0, 0, &found, values, WORK);
  SPOIL(Ssygvd, ({kind, mode, fill, n, lda, ldb}), cusolverEigType_t(x[0]), MODE(1), FILL(2), x[3], a, x[4], b, x[5],
        values, WORK);
  SPOIL(Ssygvdx,
        ({kind, mode, {"range", CUSOLVER_EIG_RANGE_I, {7}}, fill, n, lda, ldb, {"il", 2, {0, kOrder + 1}}, {"iu", 3, {kOrder + 1, 1}}}),
        cusolverEigType_t(x[0]), MODE(1), cusolverEigRange_t(x[2]), FILL(3), x[4], a, x[5], b, x[6], 0, 1, x[7], x[8], &found,
        values, WORK);
  SPOIL(Slauum, ({fill, n, lda}), FILL(0), x[1], a, x[2], WORK);
  SPOIL(Ssygvj, ({kind, mode, fill, n, lda, ldb}), cusolverEigType_t(x[0]), MODE(1), FILL(2), x[3], a, x[4], b, x[5],
        values, WORK, eigen);
  SPOIL(Sgesvd, ({jobu, jobv, tall, n, lda, ldu, ldv}), x[0], x[1], x[2], x[3], a, x[4], values, b, x[5], c, x[6], work,
        kRoom, nullptr, info);
  SPOIL(Sgesvd, ({{"both over", 'A', {'O'}}}), x[0], 'O', kOrder, kOrder, a, kOrder, values, b, kOrder, c, kOrder, work,
        kRoom, nullptr, info);
  SPOIL(Sgesvdj, ({mode, m, n, lda, ldu, ldv}), MODE(0), 0, x[1], x[2], a, x[3], values, b, x[4], c, x[5], WORK, singular);
  SPOIL(SgesvdjBatched, ({mode, m, n, lda, ldu, ldv, count}), MODE(0), x[1], x[2], a, x[3], values, b, x[4], c, x[5],
        WORK, singular, x[6]);
  SPOIL(Xpotrf, ({fill, n, lda}), params, FILL(0), x[1], kReal, a, x[2], WIDE_WORK);
  SPOIL(Xpotrs, ({fill, n, nrhs, lda, ldb}), params, FILL(0), x[1], x[2], kReal, a, x[3], kReal, b, x[4], info);
  SPOIL(Xgetrf, ({lda}), params, kOrder, kOrder, kReal, a, x[0], wide_pivots, WIDE_WORK);
  SPOIL(Xgetrs, ({operation, n, nrhs, lda, ldb}), params, cublasOperation_t(x[0]), x[1], x[2], kReal, a, x[3], wide_pivots,
        kReal, b, x[4], info);
  SPOIL(Xgeqrf, ({m, n, lda}), params, x[0], x[1], kReal, a, x[2], kReal, values, WIDE_WORK);
  SPOIL(Xsyevd, ({mode, fill, n, lda}), params, MODE(0), FILL(1), x[2], kReal, a, x[3], kReal, values, WIDE_WORK);
  SPOIL(Xgesvd, ({jobu, jobv, tall, n, lda, ldu, ldv}), params, x[0], x[1], x[2], x[3], kReal, a, x[4], kReal, values,
        kReal, b, x[5], kReal, c, x[6], WIDE_WORK);
}
