/* Where CUDA keeps the declarations that cublas_v2.h names. */
#include "cublas_v2.h"
