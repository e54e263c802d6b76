// A command line, understood. It is nvcc's, with a few options of our own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "driver/dialect.h"
#include "ir/pass_runner.h"
#include "lexer/preprocessor.h"
#include "lower/lower.h"
#include "support/diagnostics.h"

namespace wavecc::driver {

// How far to go.
enum class Goal : uint8_t {
  program,
  library,  // an archive
  device_link,
  object,
  code_object,
  bundle,
  module_text,
  listing,
  ir,
  preprocessed,
  dependencies,
  version,
  help,
  target_list,
  pass_list,
};

enum class InputKind : uint8_t {
  unknown,
  cuda,  // or HIP
  ptx,
  ir,
  assembly,  // for the GPU
  c,
  cxx,
  object,           // or archive: it may hold device code that is still to be linked
  library,          // -lNAME; the path is the name
  linker_argument,  // passed on as it is
};

struct Input {
  InputKind kind = InputKind::unknown;
  std::string path;
  Dialect dialect = Dialect::cuda;
};

struct DependencyOptions {
  bool while_compiling = false;  // -MD
  bool omits_system_headers = false;
  bool adds_phony_targets = false;
  std::string file;
  std::string target;
};

struct Options {
  Goal goal = Goal::program;
  std::vector<Input> inputs;
  std::vector<std::string> option_files;  // those that the arguments were read from
  std::string output;
  std::string output_folder;
  std::string language;             // -x
  Dialect dialect = Dialect::cuda;  // of the file in hand, and at first of those whose names do not say
  bool is_hipcc = false;
  unsigned wave_size = 0;  // that the targets must have; 0 for any
  std::vector<std::string> architectures;
  std::vector<std::string> virtual_architectures;  // those of them that decide __CUDA_ARCH__

  std::vector<std::string> include_folders;
  std::vector<std::string> system_include_folders;
  std::vector<std::string> forced_includes;
  std::vector<MacroOption> macros;
  int standard = 17;
  std::string standard_flag;  // for the host compiler; empty if none was given
  DependencyOptions dependencies;
  DiagnosticOptions diagnostics;
  bool names_output_cubin = false;
  bool device_pass_only = false;  // --genco together with -E or -M

  lower::Options lowering;
  bool fast_math = false;
  bool extended_lambdas = false;
  bool relaxed_constexpr = false;
  bool defaults_to_device = false;
  bool device_debug = false;
  bool wants_line_info = false;
  bool omits_portable_ir = false;
  unsigned device_level = 3;
  unsigned max_registers = 0;

  std::string host_compiler;
  std::string host_level;  // as in -O2; empty if none was given
  std::vector<std::string> host_flags;
  std::vector<std::string> library_folders;
  bool links_runtime = true;
  bool makes_shared_library = false;
  bool skips_device_link = false;
  bool runs_program = false;
  std::vector<std::string> run_arguments;

  unsigned threads = 0;
  bool is_verbose = false;
  bool keeps_intermediates = false;
  std::string intermediates_folder;
  bool prints_resource_usage = false;
  bool times_passes = false;
  bool verifies_ir = false;
  bool waits_after_each_access = false;
  std::vector<std::string> print_after;
  std::vector<ir::Pass> skipped_passes;
  std::vector<ir::Pass> single_passes;
  std::optional<uint64_t> stop_after;
};

// `arguments` leave out the program's name. Throws InputError.
Options parse_options(std::span<const std::string> arguments);

std::string help_text();

}  // namespace wavecc::driver
