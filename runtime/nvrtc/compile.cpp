// Runs the driver's device pipeline on a string.
#include "runtime/nvrtc/compile.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "driver/device_compilation.h"
#include "host/bundle.h"
#include "runtime/cuda/runtime.h"
#include "sema/constant.h"
#include "sema/mangle.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::nvrtc {
namespace {

// NVRTC's own options, which ask for nothing that wavecc does not do anyway or that a program can tell.
constexpr std::string_view kNeedlessOptions[] = {
    "minimal", "no-source-include", "device-int128", "builtin-move-forward", "builtin-initializer-list", "dopt", "pch"};

bool is_needless(std::string_view option) {
  option.remove_prefix(std::min(option.size(), option.find_first_not_of('-')));
  option = option.substr(0, option.find('='));
  return std::find(std::begin(kNeedlessOptions), std::end(kNeedlessOptions), option) != std::end(kNeedlessOptions);
}

// None if there is no usable GPU: a program may compile only to save the result.
std::vector<std::string> targets_of_this_process() {
  std::vector<std::string> names;
  try {
    for (const auto& device : cuda::runtime().platform().devices()) names.emplace_back(device->target().name);
  } catch (const hsa::Error&) {
    return {};
  }
  return names;
}

driver::Job make_job(const Source& source, const std::vector<std::string>& given) {
  std::vector<std::string> arguments = {"--genco", "-D__CUDACC_RTC__"};
  std::copy_if(given.begin(), given.end(), std::back_inserter(arguments),
               [](const std::string& option) { return !is_needless(option); });
  arguments.emplace_back("program.cu");
  driver::Options options = driver::parse_options(arguments);
  if (options.inputs.size() != 1) throw InputError(formatted("'{}' is not an option", options.inputs.front().path));
  // There is no linker at run time, so the source must be complete whatever the options say.
  options.lowering.is_relocatable = false;
  const auto is_amd = [](const std::string& name) { return name.starts_with("gfx"); };
  if (std::none_of(options.architectures.begin(), options.architectures.end(), is_amd))
    options.architectures = targets_of_this_process();
  return {std::move(options), source.installation_root};
}

std::string probe_name(size_t index) { return formatted("__wavecc_name_expression_{}", index); }

// Each name expression becomes a constant after the source, which the front end resolves like any other.
std::string text_with_probes(const Source& source) {
  std::string text = source.text + "\n";
  for (size_t index = 0; index < source.name_expressions.size(); ++index)
    append_formatted(text, "#line {} \"name expression\"\nconstexpr auto* {} = {};\n", index + 1, probe_name(index),
                     source.name_expressions[index]);
  return text;
}

driver::ExtraSymbols resolve_probes(const Source& source, sema::Unit& unit, Compiled& compiled) {
  driver::ExtraSymbols symbols;
  for (size_t index = 0; index < source.name_expressions.size(); ++index) {
    const std::string& expression = source.name_expressions[index];
    sema::Declaration* found = unit.find_member(unit.global_namespace(), probe_name(index), {});
    sema::Variable* probe = found ? found->as<sema::Variable>() : nullptr;
    if (probe == nullptr || !unit.require_definition(*probe))
      throw InputError(formatted("cannot resolve '{}'", expression));
    sema::Declaration* named = sema::evaluate_address(unit, *probe->initializer).value_or(nullptr);
    sema::Function* function = named ? named->as<sema::Function>() : nullptr;
    sema::Variable* variable = named ? named->as<sema::Variable>() : nullptr;
    if (function != nullptr && function->space == sema::ExecutionSpace::Kernel) {
      compiled.lowered_names[expression] = sema::mangled_name(*symbols.kernels.emplace_back(function));
    } else if (variable != nullptr) {
      compiled.lowered_names[expression] = sema::mangled_name(*symbols.variables.emplace_back(variable));
    } else {
      throw InputError(formatted("'{}' is not the address of a kernel or of a device variable", expression),
                       probe->location);
    }
  }
  return symbols;
}

std::string compile_for(const driver::Job& job, const isa::Target& target, const Source& source, Compiled& compiled) {
  driver::DeviceCompilation compilation(job, target);
  compilation.preprocess(source.name, text_with_probes(source), source.headers);
  compilation.lower(nullptr, [&](sema::Unit& unit) { return resolve_probes(source, unit, compiled); });
  compilation.optimise();
  const driver::BackEndResult result = compilation.generate_code();
  if (&target == job.targets.front()) compiled.log += compilation.warnings();
  compiled.log += compilation.report();
  return std::string(as_text(result.code_object));
}

void compile_all(const driver::Job& job, const Source& source, Compiled& compiled) {
  std::vector<std::string> files;
  files.reserve(job.targets.size());
  std::vector<host::BundleEntry> entries;
  entries.reserve(job.targets.size());
  for (const isa::Target* target : job.targets)
    entries.push_back({target->name, files.emplace_back(compile_for(job, *target, source, compiled))});
  compiled.code = files.size() == 1 ? files.front() : host::write_bundle(entries);
}

}  // namespace

Compiled compile(const Source& source, const std::vector<std::string>& options) {
  if (source.installation_root.empty())
    return {NVRTC_ERROR_BUILTIN_OPERATION_FAILURE, "error: wavecc's headers have moved; put its bin folder on PATH\n"};
  std::optional<driver::Job> job;
  try {
    job.emplace(make_job(source, options));
  } catch (const InputError& error) {
    return {NVRTC_ERROR_INVALID_OPTION, formatted("error: {}\n", error.what())};
  }
  Compiled compiled;
  try {
    run_on_large_stack([&] { compile_all(*job, source, compiled); });
  } catch (const driver::StepFailed& failure) {
    return {NVRTC_ERROR_COMPILATION, failure.what()};
  }
  return compiled;
}

}  // namespace wavecc::nvrtc
