// The device code of one source file, for one target: the compiler's pipeline.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "driver/back_end.h"
#include "driver/job.h"
#include "driver/reports.h"
#include "host/hand_over.h"
#include "ir/ir.h"
#include "lexer/preprocessor.h"
#include "support/diagnostics.h"

namespace wavecc::driver {

// Specializations to compile although nothing in the source uses them.
struct ExtraSymbols {
  std::vector<sema::Function*> kernels;
  std::vector<sema::Variable*> variables;
};

// A step that fails throws StepFailed, with the diagnostics. It needs a large stack: see support/threads.h.
class DeviceCompilation {
 public:
  DeviceCompilation(const Job& job, const isa::Target& target);

  // Start with one of these three.
  void preprocess(const std::string& path, std::string text, std::vector<MemoryHeader> headers = {});
  void read_ir(const std::string& path, std::string_view text);
  void link_ir(const std::vector<std::string_view>& texts);

  // After preprocess. With the host's half, also instantiates the kernels that it uses, and lists its registrations.
  void lower(const host::HostHalf* host_half, const std::function<ExtraSymbols(sema::Unit&)>& find_extra = {});
  void optimise();
  BackEndResult generate_code();

  const isa::Target& target() const { return target_; }
  TokenArray tokens() const { return tokens_; }
  const SourceManager& sources() const { return sources_; }
  std::vector<std::string> files_read() const { return preprocessor_->files_read(); }
  ir::Module& module() { return module_; }
  std::vector<host::Registration>& registrations() { return registrations_; }

  std::string warnings() const { return diagnostics_.render(); }
  // What the options asked to be told: code after passes, times and resource usage.
  std::string report() const;

 private:
  void attempt(const std::function<void()>& step);
  PreprocessorOptions preprocessor_options() const;
  unsigned threads_for_functions() const;
  void after_pass(std::string_view pass, const std::function<std::string()>& text);

  const Job& job_;
  const Options& options_;
  const isa::Target& target_;
  std::string path_;
  SourceManager sources_;
  IdentifierTable identifiers_;
  Diagnostics diagnostics_;
  std::optional<Preprocessor> preprocessor_;
  TokenArray tokens_;
  ir::Module module_;
  std::vector<host::Registration> registrations_;
  PassTimer timer_;
  std::string report_;
  std::set<std::string> printed_passes_;
};

}  // namespace wavecc::driver
