#include "driver/in_memory.h"

#include <algorithm>
#include <utility>

#include "driver/device_compilation.h"
#include "driver/job.h"
#include "driver/options.h"
#include "host/bundle.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

constexpr std::string_view kNameVariable = "__wavecc_name_expression_";

// Each expression initialises a device variable, so the front end resolves and instantiates it like any other code.
std::string with_name_variables(const InMemorySource& source) {
  std::string text = source.text + "\n\n#line 1 \"<name expressions>\"\n";
  for (size_t i = 0; i < source.name_expressions.size(); ++i) {
    append_formatted(text, "extern \"C\" {{ __device__ auto {}{} = {}; }}\n", kNameVariable, i,
                     source.name_expressions[i]);
  }
  return text;
}

// Reads what each name variable points to, and leaves the variable for the optimiser to remove.
std::vector<std::string> take_lowered_names(ir::Module& module, const InMemorySource& source) {
  std::vector<std::string> names;
  for (const std::string& expression : source.name_expressions) {
    const std::string name = formatted("{}{}", kNameVariable, names.size());
    const auto variable = std::find_if(module.globals.begin(), module.globals.end(),
                                       [&](const ir::Global& global) { return global.name == name; });
    if (variable == module.globals.end() || variable->pointers.size() != 1) {
      throw StepFailed(formatted("wavecc: error: '{}' is not the address of a kernel or variable\n", expression));
    }
    const ir::PointerInitialiser pointer = variable->pointers[0];
    names.push_back(pointer.is_function ? module.functions[pointer.target].name : module.globals[pointer.target].name);
    if (!pointer.is_function) module.globals[pointer.target].is_host_visible = true;
    variable->pointers.clear();
    variable->is_host_visible = false;
    variable->linkage = ir::Linkage::Internal;
  }
  return names;
}

void compile(const Job& job, const InMemorySource& source, InMemoryResult& result) {
  const std::string text = with_name_variables(source);
  std::vector<std::vector<uint8_t>> code_objects(job.targets.size());
  std::vector<host::BundleEntry> entries;
  for (const isa::Target* target : job.targets) {
    DeviceCompilation device(job, *target);
    device.preprocess(source.name, text, source.headers);
    device.lower(nullptr);
    result.lowered_names = take_lowered_names(device.module(), source);
    device.optimise();
    code_objects[entries.size()] = device.generate_code().code_object;
    result.log += (entries.empty() ? device.warnings() : "") + device.report();
    entries.push_back({target->name, as_text(code_objects[entries.size()])});
  }
  result.code = entries.size() == 1 ? std::string(entries[0].bytes) : host::write_bundle(entries);
}

}  // namespace

InMemoryResult compile_in_memory(const InMemorySource& source, const std::vector<std::string>& arguments,
                                 const std::string& root) {
  InMemoryResult result{.status = InMemoryResult::Status::bad_option};
  try {
    Options options = parse_options(arguments);
    if (!options.inputs.empty()) throw InputError(formatted("unknown option '{}'", options.inputs[0].path));
    options.goal = Goal::code_object;
    options.lowering.is_relocatable = false;
    const Job job(std::move(options), root);
    result.status = InMemoryResult::Status::failed;
    run_on_large_stack([&] { compile(job, source, result); });
    result.status = InMemoryResult::Status::compiled;
  } catch (const StepFailed& failure) {
    result.log += failure.what();
  } catch (const std::exception& error) {
    append_formatted(result.log, "wavecc: error: {}\n", error.what());
  }
  return result;
}

}  // namespace wavecc::driver
