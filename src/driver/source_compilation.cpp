#include "driver/source_compilation.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "driver/device_link.h"
#include "elf/module_text.h"
#include "host/host_messages.h"
#include "host/kernel_uses.h"
#include "host/rewrite.h"
#include "host/rewrite_vectors.h"
#include "ir/print.h"
#include "lexer/lexer.h"
#include "lexer/literal.h"
#include "support/error.h"
#include "support/file.h"
#include "support/hash.h"

namespace wavecc::driver {
namespace {

// hipcc takes every C++ file for HIP, but declares nothing until a header is included. So one that includes none may
// have its own float4 or min, which our preludes would clash with.
bool has_nothing_of_hip(std::string_view preprocessed) {
  const size_t end_of_preludes =
      preprocessed.find("\"<command-line>\"", preprocessed.rfind(rules_of(Dialect::hip).host_prelude));
  if (end_of_preludes == std::string_view::npos) return false;
  const std::string_view own = preprocessed.substr(end_of_preludes);
  constexpr std::string_view kSigns[] = {
      "/hip/hip_",   "__global__",      "__device__", "__host__",        "__constant__",          "__shared__",
      "__managed__", "__forceinline__", "<<<",        "ext_vector_type", "__builtin_nontemporal", "__fp16",
      "__bf16"};
  return std::ranges::none_of(kSigns, [&](std::string_view sign) { return own.find(sign) != std::string_view::npos; });
}

// With the headers that clang gives every HIP file.
void compile_without_hip(const Job& job, const std::string& path, const std::string& output) {
  std::vector<std::string> flags{"-c", "-o", output};
  for (const std::string_view macro : rules_of(Dialect::hip).source_macros) flags.push_back(formatted("-D{}", macro));
  for (const char* header : {"cmath", "cstdlib", "limits", "math.h", "stdint.h", "stdlib.h", "utility"})
    flags.insert(flags.end(), {"-include", header});
  HostCompiler(job).compile_plain({InputKind::cxx, path}, flags);
}

}  // namespace

SourceCompilation::SourceCompilation(const Job& job, Workspace& workspace, Input source)
    : job_(job),
      options_(job.options),
      workspace_(workspace),
      source_(std::move(source)),
      text_(read_file(source_.path == "-" ? "/dev/stdin" : source_.path)),
      device_(job, job.targets) {
  WAVECC_ASSERT(source_.kind != InputKind::cuda || source_.dialect == options_.dialect);
  // Optimised IR holds the choices that were made for its target.
  if (source_.kind == InputKind::ir) device_.forgo_portability();
  device_.advance([this](DeviceCompilation& device) {
    if (source_.kind == InputKind::ir) return device.read_ir(source_.path, text_);
    if (source_.kind == InputKind::ptx) {
      if (!elf::is_module_text(text_)) device.read_modules({{source_.path, text_}});
      return;
    }
    device.preprocess(source_.path == "-" ? "<stdin>" : source_.path, text_);
  });
  if (source_.kind != InputKind::cuda) return;
  for (const DeviceCompilation& device : device_.compilations()) {
    for (const std::string& path : device.files_read()) workspace_.inputs().add(path);
  }
}

const std::string& SourceCompilation::host_text() {
  if (host_text_) return *host_text_;
  // Both passes must give the standard input the same name.
  const std::string path =
      source_.path == "-" ? workspace_.write("stdin", ".cu", "#line 1 \"<stdin>\"\n" + normalise_source_text(text_))
                          : source_.path;
  host_timer_.restart();
  host_text_ = HostCompiler(job_).preprocess_cuda(path);
  host_timer_.finish("host compiler: preprocess");
  for (const host::IncludedFile& file : host::files_named_in(*host_text_)) workspace_.inputs().add(file.path);
  return *host_text_;
}

bool SourceCompilation::may_need_host_half() const {
  if (source_.kind != InputKind::cuda) return false;
  if (options_.goal >= Goal::preprocessed) return !options_.device_pass_only;
  return options_.goal <= Goal::object || !host::find_spelled_uses(first_device().tokens());
}

void SourceCompilation::read_headers() {
  if (may_need_host_half()) host_text();
}

void SourceCompilation::compile_host_half() {
  // This comes first, so that the names of kept files avoid the host's headers.
  const std::string& preprocessed = host_text();
  const std::string object = workspace_.path_for(source_.path, ".host.o");
  const std::string text = workspace_.path_for(source_.path, ".host.ii");
  const DialectRules& rules = rules_of(options_.dialect);
  host::RewriteOptions rewriting{.standard = options_.standard,
                                 .extended_lambdas = options_.extended_lambdas || rules.always_has_extended_lambdas,
                                 .has_extended_vectors = preprocessed.find(host::kVectorAttribute) != std::string::npos,
                                 .looks_for_warp_size = rules.warp_is_wave,
                                 .overloads_on_sides = rules.overloads_on_sides};
  host::RewrittenSource rewritten;
  auto compile = [&](std::vector<std::string> flags) {
    host_timer_.restart();
    rewritten = host::rewrite_for_host(preprocessed, rewriting);
    if (!rewritten.errors.empty()) throw StepFailed(rewritten.errors);
    write_file(text, rewritten.text);
    host_timer_.finish("rewrite");
    if (rewritten.needs_permissive_compiler) flags.emplace_back("-fpermissive");
    CommandResult result = HostCompiler(job_).compile_host_half(text, object, flags);
    host_timer_.finish("host compiler: compile");
    return result;
  };
  CommandResult result = compile({});
  // g++ blames a host function for the calls of whatever it inlines there, though that may be allowed to make them.
  if (result.status != 0 && result.errors.find(host::kDeviceCallComplaint) != std::string::npos) {
    result = compile({"-fno-inline"});
    rewriting.forbids_device_calls = false;
    if (result.status == 0) result = compile({});
  }
  if (result.status != 0) throw StepFailed(host::lead_with_users_line(result.errors));
  print_formatted(stderr, "{}", result.errors);
  // On a GPU with other waves, the host would go on with the size that it was compiled for.
  if (rewritten.names_warp_size) device_.forgo_portability();
  host_object_.emplace(read_file(object));
  host_half_ = {std::move(rewritten), host::read_host_symbols(*host_object_),
                [this, text] { return HostCompiler(job_).assembly_of_host_half(text); }};
}

void SourceCompilation::lower() {
  const auto step = [this](DeviceCompilation& device) { device.lower(host_half_ ? &*host_half_ : nullptr); };
  try {
    device_.advance(step);
  } catch (const NeedsHostHalf&) {
    compile_host_half();
    device_.start_again();
  }
}

std::string SourceCompilation::use_lowered_code(const std::function<std::string(DeviceBuild&)>& use) {
  // CMake reads the default architecture from this line.
  for (size_t i = 0; options_.is_verbose && i < job_.targets.size(); ++i) {
    print_formatted(stderr, "#$ device code of {} as -arch compute_{} for {}\n", source_.path,
                    job_.capabilities().back(), job_.targets[i]->name);
  }
  if (source_.kind == InputKind::cuda) lower();
  std::string result = use(device_);
  std::string messages = device_.messages();
  if (options_.times_passes && host_text_) messages += host_timer_.report(source_.path + " for the host");
  print_formatted(stderr, "{}", messages);
  return result;
}

// Build scripts go from -ptx on to -cubin or -fatbin.
std::string SourceCompilation::unpack_module_text() const {
  std::string packed = elf::read_module_text(text_);
  if (options_.goal == Goal::bundle) return packed;
  const std::optional<std::string_view> code = elf::find_entry(packed, job_.targets[0]->name);
  if (options_.goal == Goal::code_object && code && !code->starts_with(kIrMark)) return std::string(*code);
  throw InputError(formatted(
      "'{}' was written by wavecc -ptx, and does not hold what is asked for; start from its source", source_.path));
}

std::string SourceCompilation::compile_device_code() {
  const Goal goal = options_.goal;
  if (job_.targets.size() > 1 && goal != Goal::bundle && goal != Goal::module_text) {
    throw InputError("this output holds code for one target; name one with -arch, or use -fatbin for several");
  }
  if (source_.kind == InputKind::ptx && elf::is_module_text(text_)) return unpack_module_text();
  return use_lowered_code([&](DeviceBuild& device) {
    if (goal == Goal::module_text && options_.lowering.is_relocatable)
      return elf::write_module_text(elf::write_bundle(device.relocatable_code()));
    if (!options_.single_passes.empty()) return first_device().run_single_passes();
    if (goal == Goal::module_text) return elf::write_module_text(device.finished_bundle());
    if (goal == Goal::bundle) return device.finished_bundle();
    if (goal == Goal::ir) return ir::print(first_device().optimised_for(*job_.targets[0]));
    BackEndResult code = std::move(first_device().generate_code()[0]);
    return goal == Goal::listing ? std::move(code.listing) : std::string(as_text(code.code_object));
  });
}

// Tells this unit from all others in a program, reproducibly. One file may be compiled twice with other macros.
std::string SourceCompilation::unit_name() const {
  uint64_t digest = stable_hash(host_half_->source.text, stable_hash(source_.path));
  for (const Token& token : first_device().tokens()) digest = stable_hash(token.text(), digest);
  return formatted("{:016x}", digest);
}

void SourceCompilation::embed_finished_code() {
  std::string bundle = use_lowered_code(&DeviceBuild::finished_bundle);
  if (!host_half_->source.refers_to_unit) return;
  host::embed_bundle(*host_object_, first_device().registrations(), std::move(bundle), unit_name());
  if (device_.is_portable()) host::ask_for_finisher(*host_object_);
}

void SourceCompilation::embed_relocatable_code() {
  const std::string unit = unit_name();
  std::string records = use_lowered_code([&](DeviceBuild& device) {
    for (DeviceCompilation& each : device.compilations())
      qualify_private_symbols(each.module(), each.registrations(), unit);
    return link_records(unit, device.relocatable_code());
  });
  host::embed_link_records(*host_object_, first_device().registrations(), std::move(records),
                           host_half_->source.refers_to_unit ? bundle_symbol_of(unit) : "");
}

void SourceCompilation::compile_object(const std::string& output) {
  if (source_.kind != InputKind::cuda) {
    throw InputError(formatted("'{}' has no host code; use --genco, -fatbin, -S or --emit-ir", source_.path));
  }
  if (options_.dialect == Dialect::hip && source_.path != "-" && has_nothing_of_hip(host_text()))
    return compile_without_hip(job_, source_.path, output);
  compile_host_half();
  options_.lowering.is_relocatable ? embed_relocatable_code() : embed_finished_code();
  write_file(output, host_object_->write());
}

// ccache takes this text to stand for everything that the object file depends on, so the host pass must show in it.
std::string SourceCompilation::preprocessed_text() {
  if (source_.kind != InputKind::cuda) return text_;
  std::string text = print_tokens(first_device().tokens(), first_device().sources());
  print_formatted(stderr, "{}", first_device().warnings());
  if (options_.device_pass_only) return text;
  for (const host::IncludedFile& file : dependencies()) {
    if (file.path != "-") append_formatted(text, "# 1 {}{}\n", quote_string(file.path), file.is_system ? " 3" : "");
  }
  uint64_t digest = stable_hash(host_text());
  digest = stable_hash(device_.is_portable() ? elf::kPortableEntry : "", digest);
  for (const DeviceCompilation& device : device_.compilations()) {
    for (const isa::Target* target : device.targets()) digest = stable_hash(target->name, digest);
    for (const Token& token : device.tokens()) digest = stable_hash(token.text(), digest);
  }
  return text + formatted("#pragma wavecc digest_of_all_passes {:016x}\n", digest);
}

std::vector<host::IncludedFile> SourceCompilation::dependencies() {
  std::vector<host::IncludedFile> files{{source_.path}};
  if (source_.kind != InputKind::cuda) return files;
  if (host_text_ || !options_.device_pass_only) {
    const std::vector<host::IncludedFile> on_host = host::files_named_in(host_text());
    files.insert(files.end(), on_host.begin(), on_host.end());
  }
  for (const DeviceCompilation& device : device_.compilations()) {
    for (const std::string& path : device.files_read()) {
      if (file_exists(path)) files.push_back({path, path.starts_with(job_.include_folder())});
    }
  }
  return files;
}

}  // namespace wavecc::driver
