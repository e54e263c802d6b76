#include "host/host_symbols.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <string_view>
#include <tuple>

#include "host/rewrite.h"

namespace wavecc::host {
namespace {

constexpr std::string_view kLocalStatic = "_ZZ";

// A local static is mangled _ZZ, the function's encoding, E, and its own name with its length first.
Stub stub_of(const std::string& variable, const std::set<std::string_view>& functions) {
  const size_t name = variable.rfind(kStubVariablePrefix);
  const std::string encoding = variable.substr(kLocalStatic.size(), variable.rfind('E', name) - kLocalStatic.size());
  Stub stub{"_Z" + encoding, variable, std::stoul(variable.substr(name + kStubVariablePrefix.size()))};
  // An extern "C" function's encoding is its name, after a length.
  const std::string plain_name = encoding.substr(encoding.find_first_not_of("L0123456789"));
  if (!functions.contains(stub.symbol) && functions.contains(plain_name)) stub.symbol = plain_name;
  return stub;
}

// In a __wavecc::Stub they follow two pointers, and a zero ends them.
std::vector<uint32_t> parameter_sizes_in(std::string_view stub) {
  std::vector<uint32_t> sizes;
  uint32_t size = 0;
  for (size_t offset = 2 * sizeof(uint64_t); offset + sizeof size <= stub.size(); offset += sizeof size) {
    std::memcpy(&size, &stub[offset], sizeof size);
    if (size == 0) break;
    sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

HostSymbols read_host_symbols(const ObjectFile& object) {
  std::set<std::string_view> functions;
  for (const ObjectFile::Symbol& symbol : object.symbols()) {
    if (symbol.is_defined() && symbol.type() == STT_FUNC) functions.insert(symbol.name);
  }
  HostSymbols symbols;
  for (const ObjectFile::Symbol& symbol : object.symbols()) {
    if (!symbol.is_defined() || symbol.type() != STT_OBJECT) continue;
    if (symbol.name.starts_with(kLocalStatic) && symbol.name.find(kStubVariablePrefix) != std::string::npos) {
      symbols.stubs.push_back(stub_of(symbol.name, functions));
      symbols.stubs.back().parameter_sizes = parameter_sizes_in(object.initial_value_of(symbol));
    } else {
      symbols.variable_sizes.emplace(symbol.name, symbol.entry.st_size);
    }
  }
  std::sort(symbols.stubs.begin(), symbols.stubs.end(), [](const Stub& left, const Stub& right) {
    return std::tie(left.site, left.variable) < std::tie(right.site, right.variable);
  });
  return symbols;
}

}  // namespace wavecc::host
