#include "support/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace wavecc {

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : symbol;
}

std::string readable_name(const std::string& symbol) {
  constexpr size_t kLongestSymbol = 1024;
  return symbol.size() > kLongestSymbol ? symbol : demangle(symbol);
}

}  // namespace wavecc
