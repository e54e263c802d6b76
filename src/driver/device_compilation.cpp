#include "driver/device_compilation.h"

#include <algorithm>
#include <array>
#include <utility>

#include "driver/code_generation.h"
#include "driver/host_probe.h"
#include "driver/portable_code.h"
#include "driver/single_passes.h"
#include "ir/link.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "lexer/predefined.h"
#include "lower/lower.h"
#include "machine/text.h"
#include "opt/pipeline.h"
#include "ptx/module.h"
#include "sema/unit.h"
#include "support/error.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

constexpr std::string_view kWaveSizeMacro = "__AMDGCN_WAVEFRONT_SIZE__";
constexpr std::string_view kOlderWaveSizeMacro = "__AMDGCN_WAVEFRONT_SIZE";

// nvcc preprocesses device code with the host compiler, so that one's variables and flags count without it too.
void add_what_the_host_would(PreprocessorOptions& result, const Options& options) {
  for (const auto& more :
       {folders_in_variable("CPATH"), options.system_include_folders, folders_in_variable("CPLUS_INCLUDE_PATH")}) {
    result.include_folders.insert(result.include_folders.end(), more.begin(), more.end());
  }
  for (const std::string& flag : options.host_flags) {
    if (flag.size() > 2 && flag.starts_with("-I")) result.include_folders.push_back(flag.substr(2));
    if (flag.size() > 2 && (flag.starts_with("-D") || flag.starts_with("-U"))) {
      result.macros.insert(result.macros.begin(), {flag.substr(2), flag[1] == 'U'});
    }
    if (flag == "-fopenmp") result.macros.emplace_back().text = "_OPENMP=201511";
  }
}

std::vector<MacroOption> macros_of(const isa::Target& target) {
  return {{formatted("__{}__", target.name)},
          {std::string(target.family->macro)},
          {formatted("{}={}", kWaveSizeMacro, target.wave_size)},
          {formatted("{}={}", kOlderWaveSizeMacro, target.wave_size)}};
}

// The preprocessor starts with CUDA's macros.
void add_dialect_macros(std::vector<MacroOption>& macros, Dialect dialect) {
  if (dialect == Dialect::cuda) return;
  std::vector<MacroOption> own = {{"__CUDA_ARCH__", /*undefines=*/true}};
  for (const std::string_view macro : cuda_compiler_macros())
    own.push_back({std::string(macro.substr(0, macro.find('='))), /*undefines=*/true});
  const DialectRules& rules = rules_of(dialect);
  for (const auto group : {rules.plain_macros, rules.source_macros, rules.device_macros})
    for (const std::string_view macro : group) own.push_back({std::string(macro)});
  macros.insert(macros.begin(), own.begin(), own.end());
}

// It goes by their form, since portable code may meet targets that this release does not know.
bool is_target_macro(std::string_view word) {
  constexpr size_t kPrefix = std::string_view("__gfx").size();
  const bool has_prefix = word.starts_with("__gfx") || word.starts_with("__GFX");
  return word == kWaveSizeMacro || word == kOlderWaveSizeMacro ||
         (has_prefix && word.ends_with("__") && word[kPrefix] >= '0' && word[kPrefix] <= '9');
}

}  // namespace

DeviceCompilation::DeviceCompilation(const Job& job, std::vector<const isa::Target*> targets, HostHeaders host_headers)
    : job_(job),
      options_(job.options),
      targets_(std::move(targets)),
      host_headers_(host_headers),
      reading_(std::make_unique<Reading>(options_)) {}

DeviceCompilation::DeviceCompilation(const Job& job, const isa::Target& target, HostHeaders host_headers)
    : DeviceCompilation(job, std::vector{&target}, host_headers) {
  own_target_ = &target;
}

const isa::Target& DeviceCompilation::own_target() const {
  if (own_target_ == nullptr) throw NeedsTarget();
  return *own_target_;
}

std::string DeviceCompilation::target_names() const {
  std::string names;
  for (const isa::Target* target : targets_) append_formatted(names, "{}{}", names.empty() ? "" : ",", target->name);
  return names;
}

void DeviceCompilation::attempt(const std::function<void()>& step) {
  timer_.restart();
  try {
    try {
      step();
    } catch (const InputError& error) {
      const bool has_place = error.location.is_valid() || path_.empty();
      reading_->diagnostics.error(error.location, "{}{}", has_place ? "" : path_ + ": ", error.what());
    } catch (const InternalError& error) {
      // After an error in the input, this is most likely only its consequence.
      if (!reading_->diagnostics.has_errors()) {
        reading_->diagnostics
            .error({}, "internal error while compiling '{}' for {}: {}", path_, target_names(), error.what())
            .help("this is a fault in wavecc; please report it, with the output of -E");
      }
    }
    reading_->diagnostics.stop_if_errors();
  } catch (const CompilationStopped&) {
    throw StepFailed(report_ + reading_->diagnostics.render());
  }
}

PreprocessorOptions DeviceCompilation::preprocessor_options(HeaderSet headers) const {
  PreprocessorOptions result{.built_in_folder = job_.include_folder(),
                             .include_folders = options_.include_folders,
                             .memory_headers = memory_headers_,
                             .forced_includes = options_.forced_includes,
                             .macros = job_.macros(),
                             .standard = options_.standard,
                             .headers = headers,
                             .host = headers == HeaderSet::host ? host_environment(job_) : nullptr};
  if (const int capability = job_.capabilities().back();
      capability != kComputeCapability && options_.dialect == Dialect::cuda) {
    result.macros.insert(result.macros.begin(), {formatted("__CUDA_ARCH__={}0", capability)});
    result.macros.insert(result.macros.begin(), {"__CUDA_ARCH__", true});
  }
  add_dialect_macros(result.macros, options_.dialect);
  if (!result.host) add_what_the_host_would(result, options_);
  if (headers == HeaderSet::brief) result.macros.emplace_back().text = "__WAVECC_BRIEF_HEADERS__";
  if (own_target_ == nullptr) return result;
  if (rules_of(options_.dialect).warp_is_wave)
    result.macros.push_back({formatted("__WAVECC_WAVE_SIZE__={}", own_target_->wave_size)});
  for (MacroOption& macro : macros_of(*own_target_)) {
    WAVECC_ASSERT(is_target_macro(std::string_view(macro.text).substr(0, macro.text.find('='))));
    result.macros.push_back(std::move(macro));
  }
  return result;
}

void DeviceCompilation::after_pass(std::string_view pass, const std::function<std::string()>& text) {
  if (options_.times_passes) timer_.finish(pass);
  const std::vector<std::string>& wanted = options_.print_after;
  if (std::any_of(wanted.begin(), wanted.end(),
                  [&](const std::string& name) { return name == pass || name == "all"; })) {
    printed_passes_.emplace(pass);
    append_formatted(report_, "; after {}\n{}\n", pass, text());
    timer_.restart();
  }
}

void DeviceCompilation::read_source(HeaderSet headers) {
  Reading& reading = *reading_;
  reading.preprocessor.emplace(preprocessor_options(headers), reading.sources, reading.identifiers,
                               reading.diagnostics);
  // A word must be in the table to be tested, expanded or pasted together. Those of skipped text and of unused macros
  // never get there. Without its macros a file may also fail, and that failure is not the one to report.
  auto require_target_if_named = [&] {
    if (suits_every_target() &&
        reading.identifiers.any_of([](const Identifier& word) { return is_target_macro(word.text()); }))
      throw NeedsTarget();
  };
  try {
    tokens_ = reading.preprocessor->preprocess_text(path_, text_);
  } catch (...) {
    require_target_if_named();
    throw;
  }
  require_target_if_named();
  timer_.finish(headers == HeaderSet::host ? "preprocess with the host's headers" : "preprocess");
  reading.diagnostics.stop_if_errors();
}

void DeviceCompilation::read_with_full_headers() {
  reading_ = std::make_unique<Reading>(options_);
  const bool has_host = host_headers_ == HostHeaders::used && host_environment(job_);
  read_source(has_host ? HeaderSet::host : HeaderSet::own);
}

void DeviceCompilation::preprocess(const std::string& path, std::string text, std::vector<MemoryHeader> headers) {
  path_ = path;
  text_ = std::move(text);
  memory_headers_ = std::move(headers);
  attempt([&] {
    // Preprocessed text is all that -E gives, so no later stage could find out that the brief headers fell short.
    // Nor does the index say what the host's macros are in another dialect.
    if (options_.goal == Goal::preprocessed || !has_usual_host(options_) || options_.dialect != Dialect::cuda)
      return read_with_full_headers();
    try {
      read_source(HeaderSet::brief);
    } catch (const NeedsFullHeaders&) {
      read_with_full_headers();
    }
  });
}

void DeviceCompilation::read_ir(const std::string& path, std::string_view text) {
  path_ = path;
  attempt([&] {
    if (!machine::is_text(text)) return void(module_ = ir::parse(text));
    if (options_.single_passes.empty()) throw InputError("machine IR is read only by --run-passes");
    machine_functions_ = machine::parse(text, *targets_[0]);
  });
}

void DeviceCompilation::link_ir(const std::vector<std::string_view>& texts) {
  path_ = "device link";
  attempt([&] {
    std::vector<ir::Module> modules(texts.size());
    std::transform(texts.begin(), texts.end(), modules.begin(), ir::parse);
    module_ = ir::link(std::move(modules));
    after_pass("link", [&] { return ir::print(module_); });
  });
}

void DeviceCompilation::read_modules(const std::vector<ModuleSource>& sources) {
  WAVECC_ASSERT(!sources.empty());
  path_ = sources[0].name;
  attempt([&] {
    std::vector<ir::Module> modules;
    std::set<std::string> routines;
    for (const ModuleSource& source : sources) {
      if (source.text.starts_with(kIrMark)) {
        modules.push_back(ir::parse(source.text));
        continue;
      }
      SourceManager& files = reading_->sources;
      const SourceFile& file = files.add_file(files.keep(source.name), files.keep(std::string(source.text)));
      ptx::Translation translation =
          ptx::translate_module({file.text, file.start}, {.contract = options_.lowering.contract});
      modules.push_back(std::move(translation.module));
      routines.insert(translation.routines.begin(), translation.routines.end());
    }
    // PTX says of each instruction whether it flushes.
    const bool flushes = std::ranges::all_of(modules, &ir::Module::flush_f32_denormals);
    if (!routines.empty()) modules.push_back(lower_routines({routines.begin(), routines.end()}));
    module_ = ir::link(std::move(modules));
    module_.flush_f32_denormals = flushes;
    module_.coherent_loads |= options_.lowering.coherent_loads;
    after_pass("lower", [&] { return ir::print(module_); });
    if (options_.verifies_ir) ir::verify(module_);
  });
}

ir::Module DeviceCompilation::lower_routines(const std::vector<std::string>& names) {
  if (job_.root.empty())
    throw InputError(formatted("this needs '{}' from wavecc's headers; put its bin folder on PATH", names[0]));
  read_source(HeaderSet::own);
  sema::Unit unit(tokens_, *reading_->preprocessor, reading_->diagnostics);
  return lower::lower(unit, {}, {.routines = names});
}

void DeviceCompilation::lower(const host::HostHalf* host_half,
                              const std::function<ExtraSymbols(sema::Unit&)>& find_extra) {
  try {
    attempt([&] {
      try {
        check_and_lower(host_half, find_extra);
      } catch (const NeedsFullHeaders&) {
        read_with_full_headers();
        check_and_lower(host_half, find_extra);
      }
    });
  } catch (const StepFailed&) {
    // Until there is a target, the size of such a warp is no constant, which may be all that is wrong.
    if (suits_every_target() && rules_of(options_.dialect).warp_is_wave) throw NeedsTarget();
    throw;
  }
}

void DeviceCompilation::check_and_lower(const host::HostHalf* host_half,
                                        const std::function<ExtraSymbols(sema::Unit&)>& find_extra) {
  sema::Unit unit(tokens_, *reading_->preprocessor, reading_->diagnostics, {},
                  options_.defaults_to_device ? sema::ExecutionSpace::Device : sema::ExecutionSpace::Host);
  timer_.finish("index declarations");
  auto [kernels, variables] = find_extra ? find_extra(unit) : ExtraSymbols();
  if (host_half) {
    kernels = host::find_kernels_of_stubs(*host_half, unit, tokens_);
  } else if (const auto uses = host::find_spelled_uses(tokens_)) {
    for (sema::Function* kernel : host::specialize_spelled_uses(*uses, unit)) kernels.push_back(kernel);
  } else if (!find_extra && options_.single_passes.empty()) {
    std::optional<std::vector<sema::Function*>> used = unit.kernels_used_by_host();
    if (!used) throw NeedsHostHalf();
    kernels = std::move(*used);
    timer_.finish("survey host code");
  }

  lower::Options lowering = options_.lowering;
  lowering.stands_alone = options_.goal > Goal::object;
  module_ = lower::lower(unit, lowering, {.kernels = kernels, .variables = variables});
  reading_->diagnostics.stop_if_errors();
  after_pass("lower", [&] { return ir::print(module_); });
  if (options_.verifies_ir) ir::verify(module_);
  if (host_half) registrations_ = host::list_registrations(*host_half, kernels, unit, module_);
}

ir::PassControl DeviceCompilation::pass_control() {
  ir::PassControl control{options_.skipped_passes, options_.stop_after, options_.verifies_ir};
  if (options_.times_passes || !options_.print_after.empty()) {
    control.after_pass = [this](ir::Pass pass, const ir::PassSubject& subject) {
      after_pass(info(pass).name, [&] { return subject.text(); });
    };
  }
  return control;
}

unsigned DeviceCompilation::threads() const {
  const unsigned all = options_.threads == 0 ? processor_count() : options_.threads;
  return suits_every_target() ? all : std::max<size_t>(1, all / job_.targets.size());
}

unsigned DeviceCompilation::level() const {
  // Where there is no host code for -O to apply to, -O0 can only be meant for the kernels.
  const bool is_unoptimised = options_.device_debug || (options_.goal > Goal::object && options_.host_level == "0");
  return is_unoptimised ? 0 : options_.device_level;
}

std::string DeviceCompilation::portable_code() {
  WAVECC_ASSERT(suits_every_target());
  timer_.restart();
  std::string code = write_portable_code(module_, {level(), options_.max_registers, options_.waits_after_each_access,
                                                   options_.skipped_passes, options_.stop_after});
  timer_.finish("portable IR");
  return code;
}

ir::Module DeviceCompilation::optimised_for(const isa::Target& target) {
  ir::Module module = module_;
  ir::PassRunner passes = passes_;
  attempt([&] {
    opt::optimise(module, target, passes,
                  {level(), threads_for(module, passes, threads()), line_info(), options_.max_registers});
  });
  report_ += passes.describe_stop();
  return module;
}

std::string DeviceCompilation::run_single_passes() {
  std::string text;
  ir::PassRunner passes = passes_;
  attempt([&] {
    text = driver::run_single_passes(options_.single_passes, module_, std::move(machine_functions_), *targets_[0],
                                     options_.max_registers, passes);
  });
  report_ += passes.describe_stop();
  return text;
}

const SourceManager* DeviceCompilation::line_info() const {
  return options_.wants_line_info || options_.device_debug ? &reading_->sources : nullptr;
}

BackEndOptions DeviceCompilation::back_end_options() const {
  BackEndOptions options;
  options.max_registers = options_.max_registers;
  options.threads = threads();
  options.waits_after_each_access = options_.waits_after_each_access;
  options.wants_listing = options_.goal == Goal::listing;
  options.line_info = line_info();
  return options;
}

BackEndResult DeviceCompilation::watched_code_for(const isa::Target& target, const PassWatcher& after_pass) {
  const ir::PassRunner passes({options_.skipped_passes, options_.stop_after, options_.verifies_ir, after_pass});
  std::vector<BackEndResult> results;
  attempt([&] { results = driver::generate_code(module_, std::array{&target}, passes, level(), back_end_options()); });
  return std::move(results.front());
}

std::vector<BackEndResult> DeviceCompilation::generate_code() {
  std::vector<BackEndResult> results;
  attempt([&] { results = driver::generate_code(std::move(module_), targets_, passes_, level(), back_end_options()); });
  for (const BackEndResult& result : results) {
    if (options_.prints_resource_usage) report_ += describe_resource_usage(result, reading_->sources, *result.target);
    report_ += result.stop;
  }
  return results;
}

std::string DeviceCompilation::report() const {
  std::string text = report_;
  for (const std::string& name : options_.print_after) {
    if (name != "all" && !printed_passes_.contains(name))
      append_formatted(text, "wavecc: warning: no pass named '{}' ran; --time-passes lists those that do\n", name);
  }
  return text + (options_.times_passes ? timer_.report(formatted("{} for {}", path_, target_names())) : "");
}

}  // namespace wavecc::driver
