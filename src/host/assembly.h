// The host half passes through assembly on its way to an object file. There we can see which kernels the host compiler
// instantiated, and append the device code with a table that refers even to local symbols.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

HostSymbols read_host_symbols(std::string_view assembly);

// A row of the table that __wavecc::register_unit reads.
struct Registration {
  enum class Kind : uint8_t { kernel, variable, managed };

  Kind kind = Kind::kernel;
  std::string host_symbol;
  std::string device_symbol;
  uint64_t size = 0;
  std::string stub_variable = {};
};

// Without separate compilation each unit has its own device variables. So their shadows must not clash or merge in the
// linker, and nor must the stubs of template kernels, which may use them. `unit` makes the new names unique.
void keep_symbols_apart(std::string& assembly, std::span<Registration> registrations, std::string_view unit);

std::string unit_table_assembly(std::span<const Registration> registrations, std::string_view bundle_symbol);

enum class Embedding : uint8_t {
  local,       // for this object's own use
  shared,      // the other objects of the program or library refer to it
  until_link,  // read from the object file and left out of the program
};

// Makes each of `symbols` the address of `bytes`.
std::string embedded_data_assembly(std::string_view bytes, std::span<const std::string> symbols, Embedding embedding);

}  // namespace wavecc::host
