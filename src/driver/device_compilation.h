// The device code of one source file, read once for one target or for all: the compiler's pipeline.
#pragma once

#include <exception>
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

// Thrown by a compilation that has no target's macros, when its input turns out to depend on the target.
struct NeedsTarget : std::exception {};
// Thrown by `lower` without a host half, when only that can tell which kernels there are.
struct NeedsHostHalf : std::exception {};

// A step that fails throws StepFailed, with the diagnostics. It needs a large stack: see support/threads.h.
class DeviceCompilation {
 public:
  // Run-time compilation never starts another program, so it does without the host compiler's headers.
  enum class HostHeaders : uint8_t { used, never_used };

  // Its IR will suit every target, and it generates code for these.
  DeviceCompilation(const Job& job, std::vector<const isa::Target*> targets, HostHeaders host_headers);
  // It has this target's macros, and shares the processors with the job's other targets.
  DeviceCompilation(const Job& job, const isa::Target& target, HostHeaders host_headers);

  // Start with one of these four.
  void preprocess(const std::string& path, std::string text, std::vector<MemoryHeader> headers = {});
  void read_ir(const std::string& path, std::string_view text);
  void read_modules(const std::vector<ModuleSource>& sources);
  void link_ir(const std::vector<std::string_view>& texts);

  // After preprocess. With the host's half, also instantiates the kernels that it uses, and lists its registrations.
  void lower(const host::HostHalf* host_half, const std::function<ExtraSymbols(sema::Unit&)>& find_extra = {});
  // These three leave the IR as it is.
  std::string portable_code();
  ir::Module optimised_for(const isa::Target& target);
  using PassWatcher = std::function<void(ir::Pass, const ir::PassSubject&)>;
  BackEndResult watched_code_for(const isa::Target& target, const PassWatcher& after_pass);
  // These two use it up. The first gives a result for each target, and the second is for --run-passes.
  std::vector<BackEndResult> generate_code();
  std::string run_single_passes();

  const std::vector<const isa::Target*>& targets() const { return targets_; }
  bool suits_every_target() const { return own_target_ == nullptr; }
  // Throws NeedsTarget if it has none.
  const isa::Target& own_target() const;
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
  const SourceManager* line_info() const;
  BackEndOptions back_end_options() const;
  unsigned level() const;
  unsigned threads() const;
  std::string target_names() const;
  void after_pass(std::string_view pass, const std::function<std::string()>& text);

  const Job& job_;
  const Options& options_;
  const std::vector<const isa::Target*> targets_;
  const isa::Target* own_target_ = nullptr;
  const HostHeaders host_headers_;
  std::string path_;
  std::string text_;
  std::vector<MemoryHeader> memory_headers_;
  std::unique_ptr<Reading> reading_;
  TokenArray tokens_;
  ir::Module module_;
  std::vector<machine::Function> machine_functions_;  // if the input was machine IR
  const ir::PassRunner passes_{pass_control()};
  std::vector<host::Registration> registrations_;
  PassTimer timer_;
  std::string report_;
  std::set<std::string> printed_passes_;
};

}  // namespace wavecc::driver
