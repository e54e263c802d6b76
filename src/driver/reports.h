// What the driver can tell people about a compilation.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/back_end.h"
#include "driver/options.h"
#include "host/host_text.h"
#include "isa/target.h"

namespace wavecc::driver {

class PassTimer {
 public:
  // Charges the time since the last call to `pass`.
  void finish(std::string_view pass);
  void restart() { last_ = std::chrono::steady_clock::now(); }
  std::string report(std::string_view title) const;

 private:
  struct Row {
    std::string pass;
    double milliseconds = 0;
  };

  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  std::vector<Row> rows_;
};

// A line for each.
std::string describe_passes();

std::string describe_resource_usage(const BackEndResult& result, const SourceManager& sources,
                                    const isa::Target& target);

// A rule for make. The first of `files` is the source.
std::string dependency_rule(const std::string& target, std::span<const host::IncludedFile> files,
                            const DependencyOptions& options);

}  // namespace wavecc::driver
