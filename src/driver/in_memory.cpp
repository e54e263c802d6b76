#include "driver/in_memory.h"

#include <algorithm>
#include <utility>

#include "driver/device_compilation.h"
#include "driver/job.h"
#include "driver/options.h"
#include "elf/module_text.h"
#include "host/bundle.h"
#include "ir/print.h"
#include "sema/constants/constant.h"
#include "sema/mangle.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

constexpr std::string_view kNameVariable = "__wavecc_name_expression_";

// Each expression initialises a constant, so the front end resolves and instantiates it like any other code.
std::string with_name_variables(const InMemorySource& source) {
  std::string text = source.text + "\n\n#line 1 \"<name expressions>\"\n";
  for (size_t i = 0; i < source.name_expressions.size(); ++i) {
    append_formatted(text, "constexpr auto* {}{} = {};\n", kNameVariable, i, source.name_expressions[i]);
  }
  return text;
}

// Finds what each of those constants points to.
ExtraSymbols resolve_names(sema::Unit& unit, const InMemorySource& source, std::vector<std::string>& names) {
  ExtraSymbols symbols;
  names.clear();
  for (const std::string& expression : source.name_expressions) {
    sema::Declaration* found =
        unit.find_member(unit.global_namespace(), formatted("{}{}", kNameVariable, names.size()), {});
    sema::Variable* constant = found ? found->as<sema::Variable>() : nullptr;
    sema::Declaration* named = nullptr;
    if (constant && unit.require_definition(*constant))
      named = sema::evaluate_address(unit, *constant->initializer).value_or(nullptr);
    sema::Function* function = named ? named->as<sema::Function>() : nullptr;
    sema::Variable* variable = named ? named->as<sema::Variable>() : nullptr;
    if (function && function->space == sema::ExecutionSpace::Kernel) {
      names.push_back(sema::mangled_name(*symbols.kernels.emplace_back(function)));
    } else if (variable) {
      names.push_back(sema::mangled_name(*symbols.variables.emplace_back(variable)));
    } else {
      throw InputError(formatted("'{}' is not the address of a kernel or variable", expression));
    }
  }
  return symbols;
}

// `read` takes each target's compilation as far as its IR. Relocatable code stays that.
void compile(const Job& job, InMemoryResult& result, const std::function<void(DeviceCompilation&)>& read) {
  const bool is_relocatable = job.options.lowering.is_relocatable;
  std::vector<std::string> codes(job.targets.size());
  std::vector<host::BundleEntry> entries;
  for (const isa::Target* target : job.targets) {
    DeviceCompilation device(job, *target, DeviceCompilation::HostHeaders::never_used);
    read(device);
    if (!is_relocatable) device.optimise();
    codes[entries.size()] =
        is_relocatable ? ir::print(device.module()) : std::string(as_text(device.generate_code().code_object));
    result.log += (entries.empty() ? device.warnings() : "") + device.report();
    entries.push_back({target->name, codes[entries.size()]});
  }
  const std::string bundle = host::write_bundle(entries);
  result.code = entries.size() == 1 && !is_relocatable ? codes[0] : bundle;
  result.text = elf::write_module_text(bundle);
}

ModuleSource source_for(const LinkInput& input, const isa::Target& target) {
  const std::vector<host::BundleEntry> entries = host::read_bundle(input.bytes);
  if (entries.empty()) return {input.name, input.bytes};
  const auto entry = std::ranges::find(entries, target.name, &host::BundleEntry::target);
  if (entry == entries.end() || !entry->bytes.starts_with(kIrMark))
    throw InputError(
        formatted("'{}' has no relocatable code for {}; compile it with -rdc=true", input.name, target.name));
  return {input.name, entry->bytes};
}

InMemoryResult run_job(const std::vector<std::string>& arguments, const std::string& root,
                       const std::function<void(DeviceCompilation&, InMemoryResult&)>& read) {
  InMemoryResult result{.status = InMemoryResult::Status::bad_option};
  try {
    Options options = parse_options(arguments);
    if (!options.inputs.empty()) throw InputError(formatted("unknown option '{}'", options.inputs[0].path));
    options.goal = Goal::code_object;
    const Job job(std::move(options), root);
    result.status = InMemoryResult::Status::failed;
    run_on_large_stack([&] { compile(job, result, [&](DeviceCompilation& device) { read(device, result); }); });
    result.status = InMemoryResult::Status::compiled;
  } catch (const StepFailed& failure) {
    result.log += failure.what();
  } catch (const std::exception& error) {
    append_formatted(result.log, "wavecc: error: {}\n", error.what());
  }
  return result;
}

}  // namespace

InMemoryResult compile_in_memory(const InMemorySource& source, const std::vector<std::string>& arguments,
                                 const std::string& root) {
  return run_job(arguments, root, [&](DeviceCompilation& device, InMemoryResult& result) {
    device.preprocess(source.name, with_name_variables(source), source.headers);
    device.lower(nullptr, [&](sema::Unit& unit) { return resolve_names(unit, source, result.lowered_names); });
  });
}

InMemoryResult link_in_memory(const std::vector<LinkInput>& inputs, const std::vector<std::string>& arguments,
                              const std::string& root) {
  return run_job(arguments, root, [&](DeviceCompilation& device, InMemoryResult&) {
    std::vector<ModuleSource> sources(inputs.size());
    std::ranges::transform(inputs, sources.begin(),
                           [&](const LinkInput& input) { return source_for(input, device.target()); });
    device.read_modules(sources);
  });
}

}  // namespace wavecc::driver
