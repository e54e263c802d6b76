#include "driver/assembled_kernels.h"

#include "assembly/assembler.h"
#include "elf/bundle.h"
#include "elf/code_object_reader.h"
#include "elf/module_text.h"
#include "lexer/literal.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

// The listing's own target counts, whatever the other files are compiled for.
elf::CodeObject assemble(const Job& job, const std::string& path) {
  const std::string listing = read_file(path);
  const bool names_target = listing.find(".amdgcn_target") != std::string::npos;
  if (!names_target && job.targets.size() > 1)
    throw InputError(formatted("'{}' has no .amdgcn_target, and there are several targets", path));
  return elf::read_code_object(assembly::assemble(listing, path, names_target ? nullptr : job.targets[0]));
}

std::string bundle_of(const elf::CodeObject& code) {
  const elf::BundleEntry entry = {code.target->name, as_text(code.file)};
  return elf::write_bundle({&entry, 1});
}

void append_stub(std::string& text, const elf::Kernel& kernel, size_t number) {
  std::string sizes;
  for (const elf::KernelArgument& argument : kernel.metadata.arguments) {
    if (!argument.value_kind.starts_with("hidden_")) append_formatted(sizes, "{}, ", argument.size);
  }
  append_formatted(text,
                   "void stub_{0}() __asm__({1});\n"
                   "void stub_{0}() {{\n"
                   "  static const unsigned sizes[] = {{{2}0}};\n"
                   "  __wavecc::launch_assembled(bundle, {1}, sizes);\n"
                   "}}\n",
                   number, quote_string(kernel.name), sizes);
}

}  // namespace

std::string assemble_kernels(const Job& job, const std::string& path) {
  const elf::CodeObject code = assemble(job, path);
  if (job.options.goal == Goal::code_object) return std::string(as_text(code.file));
  if (job.options.goal == Goal::bundle) return bundle_of(code);
  if (job.options.goal == Goal::module_text) return elf::write_module_text(bundle_of(code));
  throw InputError(formatted("'{}' is assembly already; use -c, --genco or -fatbin", path));
}

std::string write_kernel_stubs(const Job& job, const std::string& path) {
  const elf::CodeObject code = assemble(job, path);
  if (code.kernels.empty()) throw InputError(formatted("'{}' has no .amdhsa_kernel", path));
  std::string text = "#include <wavecc/assembled_kernels.h>\nalignas(8) static const char bundle[] = \"";
  for (const char byte : bundle_of(code)) append_formatted(text, "\\{:o}", static_cast<uint8_t>(byte));
  text += "\";\n";
  std::string registrations;
  for (size_t number = 0; number < code.kernels.size(); ++number) {
    const elf::Kernel& kernel = code.kernels[number];
    if (!kernel.has_metadata)
      throw InputError(formatted("{}: '{}' is not in .amdgpu_metadata, which gives its arguments", path, kernel.name));
    append_stub(text, kernel, number);
    append_formatted(registrations, "  __wavecc_register_kernel(bundle, (const void*)stub_{}, {});\n", number,
                     quote_string(kernel.name));
  }
  return text + formatted(
                    "__attribute__((constructor(101))) static void load() {{\n{}}}\n"
                    "__attribute__((destructor(101))) static void unload() {{ "
                    "__wavecc_unregister_bundle(bundle); }}\n",
                    registrations);
}

}  // namespace wavecc::driver
