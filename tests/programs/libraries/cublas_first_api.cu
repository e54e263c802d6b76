// flags: -lcublas
// cuBLAS's first API, which has no handles and names its options by letters.
#include <cublas.h>

#include <cstdio>

int main() {
  const double values[] = {2, 1, -3, 4, 5, 6, 7, 8};
  double *a, found[4];
  cublasInit();
  cublasAlloc(12, sizeof(double), (void**)&a);
  cublasSetVector(8, sizeof(double), values, 1, a, 1);
  double *b = a + 4, *c = a + 8;
  cublasDgemm('t', 'N', 2, 2, 2, 2, a, 2, b, 2, 0, c, 2);
  cublasDtrsm('R', 'u', 'T', 'n', 2, 2, 1, a, 2, c, 2);
  cublasDsyrk('L', 'n', 2, 2, 1, a, 2, 1, c, 2);
  cublasDgemv('n', 2, 2, 1, a, 2, b, 1, 1, c, 2);
  cublasDaxpy(4, 0.5, a, 1, c, 1);
  cublasGetMatrix(2, 2, sizeof(double), c, 2, found, 2);
  printf("%g %g %g %g\n", found[0], found[1], found[2], found[3]);
  printf("%g %g %d\n", cublasDdot(4, a, 1, b, 1), cublasDasum(4, a, 1), cublasIdamax(4, a, 1));
  printf("%d\n", cublasGetError());
  cublasFree(a);
  return cublasShutdown();
}
