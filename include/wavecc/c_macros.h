// The macros of the C library that every .cu file has, where the host's own headers are not read.
#include "std/assert.h"
#include "std/limits.h"
#include "std/math.h"
#include "std/stddef.h"
#include "std/stdint.h"
#include "std/stdio.h"
