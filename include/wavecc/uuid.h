/* The one structure that the runtime API and the driver API both define. */
#pragma once

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
