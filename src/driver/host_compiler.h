// The commands that we give the host's compiler. Its messages go straight to the user; its failure throws StepFailed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/job.h"
#include "support/process.h"

namespace wavecc::driver {

class HostCompiler {
 public:
  explicit HostCompiler(const Job& job);

  std::string preprocess_cuda(const std::string& source) const;
  // `flags` follow the user's. This one neither prints the messages nor throws if they are errors.
  CommandResult compile_host_half(const std::string& preprocessed, const std::string& output,
                                  std::span<const std::string> flags) const;
  // Unoptimised and with line directives, or empty after an error.
  std::string assembly_of_host_half(const std::string& preprocessed) const;
  void assemble(const std::string& assembly, const std::string& output) const;
  // A C or C++ file. `flags` say what to make of it.
  void compile_plain(const Input& source, std::span<const std::string> flags) const;
  std::string preprocess_plain(const Input& source) const;
  // `inputs` are objects, libraries and linker arguments.
  void link(std::span<const Input> inputs, const std::string& output) const;
  void archive(std::span<const Input> objects, const std::string& output) const;

  // Preprocesses `header` with the flags and folders of a .cu file's host pass, and captures all that is printed.
  Command probe_command(const std::string& header) const;

 private:
  std::vector<std::string> compile_flags(bool is_cxx) const;
  void add_preprocessor_flags(std::vector<std::string>& arguments, std::span<const MacroOption> macros) const;
  void add_include_folders(std::vector<std::string>& arguments) const;
  std::vector<std::string> plain_command(const Input& source, std::span<const std::string> flags) const;
  void add_library(std::vector<std::string>& arguments, const std::string& name) const;
  CommandResult start(Command command) const;
  std::string run(std::vector<std::string> arguments, bool captures_output = false) const;

  const Job& job_;
  const Options& options_;
  std::string program_;
};

}  // namespace wavecc::driver
