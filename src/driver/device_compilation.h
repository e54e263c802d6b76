// The device code of one source file, for one target: the compiler's pipeline.
#pragma once

#include <functional>
#include <memory>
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
#include "machine/machine_ir.h"
#include "support/diagnostics.h"

namespace wavecc::driver {

// Specializations to compile although nothing in the source uses them.
struct ExtraSymbols {
  std::vector<sema::Function*> kernels;
  std::vector<sema::Variable*> variables;
};

// PTX, or IR text.
struct ModuleSource {
  std::string name;
  std::string_view text;
};
inline constexpr std::string_view kIrMark = "wavecc-ir ";

// A step that fails throws StepFailed, with the diagnostics. It needs a large stack: see support/threads.h.
class DeviceCompilation {
 public:
  // Run-time compilation never starts another program, so it does without the host compiler's headers.
  enum class HostHeaders : uint8_t { used, never_used };

  DeviceCompilation(const Job& job, const isa::Target& target, HostHeaders host_headers = HostHeaders::used);

  // Start with one of these four.
  void preprocess(const std::string& path, std::string text, std::vector<MemoryHeader> headers = {});
  void read_ir(const std::string& path, std::string_view text);
  void read_modules(const std::vector<ModuleSource>& sources);
  void link_ir(const std::vector<std::string_view>& texts);

  // After preprocess. With the host's half, also instantiates the kernels that it uses, and lists its registrations.
  void lower(const host::HostHalf* host_half, const std::function<ExtraSymbols(sema::Unit&)>& find_extra = {});
  void optimise();
  BackEndResult generate_code();
  // In place of those two, for --run-passes.
  std::string run_single_passes();

  const isa::Target& target() const { return target_; }
  TokenArray tokens() const { return tokens_; }
  const SourceManager& sources() const { return reading_->sources; }
  std::vector<std::string> files_read() const { return reading_->preprocessor->files_read(); }
  ir::Module& module() { return module_; }
  std::vector<host::Registration>& registrations() { return registrations_; }

  std::string warnings() const { return reading_->diagnostics.render(); }
  // What the options asked to be told: code after passes, times and resource usage.
  std::string report() const;

 private:
  // All that belongs to one reading of the source. A file that outgrows the brief headers is read twice.
  struct Reading {
    explicit Reading(const Options& options) : diagnostics(sources, options.diagnostics) {}

    SourceManager sources;
    IdentifierTable identifiers;
    Diagnostics diagnostics;
    std::optional<Preprocessor> preprocessor;
  };

  void attempt(const std::function<void()>& step);
  PreprocessorOptions preprocessor_options(HeaderSet headers) const;
  void read_source(HeaderSet headers);
  void read_with_full_headers();
  void check_and_lower(const host::HostHalf* host_half, const std::function<ExtraSymbols(sema::Unit&)>& find_extra);
  ir::Module lower_routines(const std::vector<std::string>& names);
  ir::PassControl pass_control();
  unsigned threads_for_functions() const;
  void after_pass(std::string_view pass, const std::function<std::string()>& text);

  const Job& job_;
  const Options& options_;
  const isa::Target& target_;
  const HostHeaders host_headers_;
  std::string path_;
  std::string text_;
  std::vector<MemoryHeader> memory_headers_;
  std::unique_ptr<Reading> reading_;
  TokenArray tokens_;
  ir::Module module_;
  std::vector<machine::Function> machine_functions_;  // if the input was machine IR
  ir::PassRunner passes_{pass_control()};
  std::vector<host::Registration> registrations_;
  PassTimer timer_;
  std::string report_;
  std::set<std::string> printed_passes_;
};

}  // namespace wavecc::driver
