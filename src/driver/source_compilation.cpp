#include "driver/source_compilation.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "driver/device_link.h"
#include "elf/module_text.h"
#include "host/bundle.h"
#include "host/host_messages.h"
#include "host/kernel_uses.h"
#include "host/rewrite.h"
#include "ir/print.h"
#include "lexer/lexer.h"
#include "lexer/literal.h"
#include "support/error.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/threads.h"

namespace wavecc::driver {

SourceCompilation::SourceCompilation(const Job& job, Workspace& workspace, Input source)
    : job_(job),
      options_(job.options),
      workspace_(workspace),
      source_(std::move(source)),
      text_(read_file(source_.path == "-" ? "/dev/stdin" : source_.path)) {
  for (const isa::Target* target : job.targets) devices_.emplace_back(job, *target);
  for_each_in_parallel(devices_.size(), options_.threads, [&](size_t i) {
    if (source_.kind == InputKind::ir) return devices_[i].read_ir(source_.path, text_);
    if (source_.kind == InputKind::ptx) {
      if (!elf::is_module_text(text_)) devices_[i].read_modules({{source_.path, text_}});
      return;
    }
    devices_[i].preprocess(source_.path == "-" ? "<stdin>" : source_.path, text_);
  });
  if (source_.kind != InputKind::cuda) return;
  for (const DeviceCompilation& device : devices_) {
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

bool SourceCompilation::needs_host_half() const {
  if (source_.kind != InputKind::cuda) return false;
  if (options_.goal >= Goal::preprocessed) return !options_.device_pass_only;
  return options_.goal <= Goal::object || !host::find_spelled_uses(devices_[0].tokens());
}

void SourceCompilation::read_headers() {
  if (needs_host_half()) host_text();
}

void SourceCompilation::compile_host_half() {
  // This comes first, so that the names of kept files avoid the host's headers.
  const std::string& preprocessed = host_text();
  const std::string object = workspace_.path_for(source_.path, ".host.o");
  const std::string text = workspace_.path_for(source_.path, ".host.ii");
  host::RewriteOptions rewriting{options_.standard, options_.extended_lambdas};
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
  host_object_.emplace(read_file(object));
  host_half_ = {std::move(rewritten), host::read_host_symbols(*host_object_),
                [this, text] { return HostCompiler(job_).assembly_of_host_half(text); }};
}

void SourceCompilation::compile_for_each_target(const std::function<std::string(DeviceCompilation&)>& finish) {
  results_.resize(devices_.size());
  for_each_in_parallel(devices_.size(), options_.threads, [&](size_t i) {
    DeviceCompilation& device = devices_[i];
    // CMake reads the default architecture from this line.
    if (options_.is_verbose) {
      print_formatted(stderr, "#$ device code of {} as -arch compute_{} for {}\n", source_.path,
                      job_.capabilities().back(), device.target().name);
    }
    if (source_.kind == InputKind::cuda) device.lower(host_half_ ? &*host_half_ : nullptr);
    results_[i] = finish(device);
  });
  std::string messages = devices_[0].warnings();
  for (const DeviceCompilation& device : devices_) messages += device.report();
  if (options_.times_passes && host_text_) messages += host_timer_.report(source_.path + " for the host");
  print_formatted(stderr, "{}", messages);
}

std::string SourceCompilation::bundle() const {
  std::vector<host::BundleEntry> entries(devices_.size());
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = {devices_[i].target().name, results_[i]};
  return host::write_bundle(entries);
}

void SourceCompilation::use_optimised_code(const std::function<std::string(DeviceCompilation&)>& use) {
  if (needs_host_half()) compile_host_half();
  compile_for_each_target([&](DeviceCompilation& device) {
    device.optimise();
    return use(device);
  });
}

// Build scripts go from -ptx on to -cubin or -fatbin.
std::string SourceCompilation::unpack_module_text() const {
  std::string packed = elf::read_module_text(text_);
  if (options_.goal == Goal::bundle) return packed;
  for (const host::BundleEntry& entry : host::read_bundle(packed)) {
    if (options_.goal == Goal::code_object && entry.target == devices_[0].target().name &&
        !entry.bytes.starts_with(kIrMark))
      return std::string(entry.bytes);
  }
  throw InputError(formatted(
      "'{}' was written by wavecc -ptx, and does not hold what is asked for; start from its source", source_.path));
}

std::string SourceCompilation::compile_device_code() {
  const Goal goal = options_.goal;
  if (devices_.size() > 1 && goal != Goal::bundle && goal != Goal::module_text) {
    throw InputError("this output holds code for one target; name one with -arch, or use -fatbin for several");
  }
  if (source_.kind == InputKind::ptx && elf::is_module_text(text_)) return unpack_module_text();
  if (goal == Goal::module_text && options_.lowering.is_relocatable) {
    if (needs_host_half()) compile_host_half();
    compile_for_each_target([](DeviceCompilation& device) { return ir::print(device.module()); });
    return elf::write_module_text(bundle());
  }
  if (!options_.single_passes.empty()) {
    compile_for_each_target(&DeviceCompilation::run_single_passes);
    return std::move(results_[0]);
  }
  use_optimised_code([&](DeviceCompilation& device) {
    if (goal == Goal::ir) return ir::print(device.module());
    BackEndResult code = device.generate_code();
    return goal == Goal::listing ? std::move(code.listing) : std::string(as_text(code.code_object));
  });
  if (goal == Goal::module_text) return elf::write_module_text(bundle());
  return goal == Goal::bundle ? bundle() : std::move(results_[0]);
}

// Tells this unit from all others in a program, reproducibly. One file may be compiled twice with other macros.
std::string SourceCompilation::unit_name() const {
  uint64_t digest = stable_hash(host_half_->source.text, stable_hash(source_.path));
  for (const Token& token : devices_[0].tokens()) digest = stable_hash(token.text(), digest);
  return formatted("{:016x}", digest);
}

void SourceCompilation::embed_finished_code() {
  compile_for_each_target([](DeviceCompilation& device) {
    device.optimise();
    return std::string(as_text(device.generate_code().code_object));
  });
  if (host_half_->source.refers_to_unit)
    host::embed_bundle(*host_object_, devices_[0].registrations(), bundle(), unit_name());
}

void SourceCompilation::embed_relocatable_code() {
  const std::string unit = unit_name();
  compile_for_each_target([&](DeviceCompilation& device) {
    qualify_private_symbols(device.module(), device.registrations(), unit);
    return link_record(unit, device.target().name, ir::print(device.module()));
  });
  std::string records;
  for (const std::string& record : results_) records += record;
  host::embed_link_records(*host_object_, devices_[0].registrations(), std::move(records),
                           host_half_->source.refers_to_unit ? bundle_symbol_of(unit) : "");
}

void SourceCompilation::compile_object(const std::string& output) {
  if (source_.kind != InputKind::cuda) {
    throw InputError(formatted("'{}' has no host code; use --genco, -fatbin, -S or --emit-ir", source_.path));
  }
  compile_host_half();
  options_.lowering.is_relocatable ? embed_relocatable_code() : embed_finished_code();
  write_file(output, host_object_->write());
}

// ccache takes this text to stand for everything that the object file depends on, so the host pass must show in it.
std::string SourceCompilation::preprocessed_text() {
  if (source_.kind != InputKind::cuda) return text_;
  std::string text = print_tokens(devices_[0].tokens(), devices_[0].sources());
  print_formatted(stderr, "{}", devices_[0].warnings());
  if (options_.device_pass_only) return text;
  for (const host::IncludedFile& file : dependencies()) {
    if (file.path != "-") append_formatted(text, "# 1 {}{}\n", quote_string(file.path), file.is_system ? " 3" : "");
  }
  uint64_t digest = stable_hash(host_text());
  for (const DeviceCompilation& device : devices_) {
    digest = stable_hash(device.target().name, digest);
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
  for (const DeviceCompilation& device : devices_) {
    for (const std::string& path : device.files_read()) {
      if (file_exists(path)) files.push_back({path, path.starts_with(job_.include_folder())});
    }
  }
  return files;
}

}  // namespace wavecc::driver
