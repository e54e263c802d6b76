// Turns the host compiler's preprocessed text of a .cu file into plain C++ that uses include/wavecc/host_launch.h.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/sites.h"

namespace wavecc::host {

// Each stub has a static variable with this name, followed by its index in RewrittenSource::kernels.
inline constexpr std::string_view kStubVariablePrefix = "__wavecc_stub_";
// The host compiler's messages quote this when they refuse a call.
inline constexpr std::string_view kDeviceCallComplaint = "host code cannot call a __device__";

struct RewrittenSource {
  std::string text;
  std::string errors;  // as they are shown; with any, the text is of no use
  std::vector<KernelSite> kernels;
  std::vector<LambdaSite> lambdas;              // every one that is marked __device__, in order
  LinesByFile lines;                            // of the files that hold those
  std::vector<std::string> variable_templates;  // the qualified names of those in device memory
  bool refers_to_unit = false;                  // it has kernels or device variables
  bool needs_permissive_compiler = false;
  bool names_warp_size = false;  // in host code, if that was looked for
};

struct RewriteOptions {
  int standard = 17;
  bool extended_lambdas = false;
  bool forbids_device_calls = true;
  bool has_extended_vectors = false;
  bool looks_for_warp_size = false;
  bool overloads_on_sides = false;
};

RewrittenSource rewrite_for_host(std::string preprocessed, const RewriteOptions& options);

}  // namespace wavecc::host
