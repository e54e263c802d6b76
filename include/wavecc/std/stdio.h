// The macros of <stdio.h> for device code. printf is in the device library, which needs no #include.
#pragma once

#include "stdlib.h"

#define EOF (-1)
#define BUFSIZ 8192
