// Asks the host compiler what it predefines and where it looks for headers.
#pragma once

#include "driver/job.h"
#include "lexer/host_environment.h"

namespace wavecc::driver {

// Null if there is no host compiler. It is asked once, for all of the files and targets of a job.
HostEnvironment* host_environment(const Job& job);

// Whether the host compiler is plain g++ with its own search order, which is what the brief headers stand for.
bool has_usual_host(const Options& options);

}  // namespace wavecc::driver
