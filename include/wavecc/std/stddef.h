// The macros of <stddef.h> for device code. Its types are in the device library, which needs no #include.
#pragma once

#ifndef NULL
#define NULL __null
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
