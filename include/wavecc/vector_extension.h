// For the host's half of a file that has clang's ext_vector_type, which wavecc rewrites into this class.
#pragma once

#include <initializer_list>

#include "device/vector_extension.h"
