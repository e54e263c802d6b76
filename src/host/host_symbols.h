// What the symbols of the host's object file say: which kernels the host compiler instantiated, and which variables.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "host/object_file.h"

namespace wavecc::host {

// A kernel's host function.
struct Stub {
  std::string symbol;
  std::string variable;  // the symbol of its __wavecc::Stub
  size_t site = 0;       // index into RewrittenSource::kernels
  std::vector<uint32_t> parameter_sizes = {};
};

struct HostSymbols {
  std::vector<Stub> stubs;
  std::map<std::string, uint64_t, std::less<>> variable_sizes;
};

HostSymbols read_host_symbols(const ObjectFile& object);

}  // namespace wavecc::host
