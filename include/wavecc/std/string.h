// <string.h> for device code. memcpy and memset are in the device library, which needs no #include.
#include "stdlib.h"
