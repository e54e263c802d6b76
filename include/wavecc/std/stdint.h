// <stdint.h> for device code.
#include "../c_macros.h"
