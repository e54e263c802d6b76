// The macros of <stdlib.h> for device code. Its functions are in the device library, which needs no #include.
#pragma once

#ifndef NULL
#define NULL __null
#endif
#define RAND_MAX 2147483647
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
