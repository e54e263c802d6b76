// Checks the command line, runs the kernel, and only then writes files.
#include "runtime/launcher/waverun.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "elf/line_table.h"
#include "runtime/core/device_code.h"
#include "runtime/hsa/sequence.h"
#include "runtime/launcher/device_report.h"
#include "runtime/launcher/npy.h"
#include "runtime/launcher/options.h"
#include "runtime/launcher/signature.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/input_files.h"

namespace wavecc::launcher {
namespace {

// An array, and its copy on the GPU.
struct Transfer {
  size_t argument_number = 0;
  ArrayArgument* argument = nullptr;
  hsa::Buffer buffer = {};
};

void check_output_path(const std::string& path) {
  const std::string folder(folder_of(path));
  if (is_folder(path)) throw InputError(formatted("cannot write '{}': it is a folder", path));
  if (!folder.empty() && !is_folder(folder))
    throw InputError(formatted("cannot write '{}': there is no folder '{}'", path, folder));
}

bool is_inspected(const Options& options) {
  return options.inspection.traces || options.inspection.profiles || !options.coverage_path.empty() ||
         !options.recording_path.empty();
}

// Only `inout:` asks for a file to be both read and written.
void check_outputs(const Options& options, std::span<const Argument> arguments, const elf::CodeObject& code) {
  InputFiles inputs;
  inputs.add(options.operands.front());
  std::vector<std::string> outputs;
  for (const Argument& argument : arguments) {
    for (const ArrayArgument& array : argument.arrays) {
      if (!array.input_path.empty()) inputs.add(array.input_path);
      if (array.input_path.empty() && !array.output_path.empty()) outputs.push_back(array.output_path);
    }
  }
  for (const std::string& report : {options.coverage_path, options.recording_path, options.callers_output})
    if (!report.empty()) outputs.push_back(report);
  if (is_inspected(options)) {
    const elf::LineTable lines = elf::LineTable::read(code);
    for (const std::string& source : lines.files()) inputs.add(source);
  }
  for (const std::string& output : outputs) inputs.refuse_as_output(output);
}

Transfer upload(const hsa::Device& device, size_t argument_number, ArrayArgument& argument, uint64_t seed) {
  Array& array = argument.array;
  if (!argument.output_path.empty()) check_output_path(argument.output_path);
  if (array.type != nullptr && byte_size(*array.type, array.shape) > device.info().memory_bytes)
    throw InputError(formatted("{} does not fit in the GPU's memory", describe_shape(array)));
  argument.load(seed);
  Transfer transfer = {argument_number, &argument, device.allocate(array.bytes.size())};
  device.platform().copy(transfer.buffer.get(), array.bytes.data(), array.bytes.size());
  return transfer;
}

std::vector<Transfer> pass_arguments(const hsa::Device& device, std::span<Argument> arguments, hsa::Launch& launch) {
  std::vector<Transfer> transfers;
  launch.parameters.resize(launch.kernel->parameter_bytes);
  for (size_t index = 0; index < arguments.size(); ++index) {
    std::byte* place = launch.parameters.data() + launch.kernel->parameters[index]->offset;
    std::copy(arguments[index].bytes.begin(), arguments[index].bytes.end(), place);
    for (ArrayArgument& array : arguments[index].arrays) {
      const auto address = reinterpret_cast<uintptr_t>(
          transfers.emplace_back(upload(device, index + 1, array, transfers.size())).buffer.get());
      std::memcpy(place + array.offset, &address, sizeof address);
    }
  }
  return transfers;
}

void run(hsa::Device& device, const hsa::Launch& launch) {
  const elf::Kernel& kernel = *launch.kernel->source;
  const uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  const double resident = static_cast<double>(device.info().multiprocessors) *
                          hsa::resident_blocks(*launch.kernel, device.chip(), threads, launch.dynamic_shared_bytes);
  device.services().set_cooperative(static_cast<double>(launch.grid[0]) * launch.grid[1] * launch.grid[2] <= resident);
  hsa::Sequence sequence(device, hsa::QueueUse::Stream);
  sequence.launch(launch);
  sequence.wait();
  device.services().flush();
  if (device.fault() != hsa::Fault::None)
    throw InputError(formatted("{} was stopped by {}", signature_of(kernel), hsa::describe(device.fault())));
}

std::string collect_results(const hsa::Platform& platform, std::span<const Transfer> transfers) {
  std::string text;
  for (const auto& [number, argument, buffer] : transfers) {
    if (!argument->is_shown()) continue;
    platform.copy(argument->array.bytes.data(), buffer.get(), argument->array.bytes.size());
    append_formatted(text, "argument {}: {}", number, summarise(argument->array));
    if (!argument->output_path.empty()) {
      write_file(argument->output_path, to_npy(argument->array));
      append_formatted(text, " -> {}", argument->output_path);
    }
    text += '\n';
  }
  return text;
}

struct Reports {
  std::string coverage;
  std::string recording;
};

hsa::Settings with_inspection(hsa::Settings settings, const Options& options, Reports& reports) {
  if (!is_inspected(options)) return settings;
  if (settings.backend == hsa::Backend::Rocr)
    throw InputError("--trace, --profile, --record and --coverage need the emulator, and WAVECC_DEVICE is hsa");
  settings.backend = hsa::Backend::Emulator;
  settings.inspection = options.inspection;
  settings.inspection.print = [](const std::string& text) {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  };
  if (!options.coverage_path.empty())
    settings.inspection.take_coverage = [&reports](const std::string& text) { reports.coverage = text; };
  if (!options.recording_path.empty())
    settings.inspection.take_recording = [&reports](const std::string& text) { reports.recording = text; };
  return settings;
}

std::string launch_kernel(core::DeviceCode& code, const Options& options, const hsa::Settings& settings) {
  const hsa::Image& image = code.image();
  const auto first_code = image.first_code();
  const elf::Kernel& named = find_kernel(*first_code, options.operands[1]);
  std::vector<Argument> arguments = parse_arguments_for(named, std::span(options.operands).subspan(2));
  if (!options.grid || !options.block) throw InputError("the launch needs both --grid and --block");

  Reports reports;
  const hsa::Platform platform(with_inspection(settings, options, reports), image.targets());
  platform.tell_if_emulating();
  hsa::Device& device = *platform.devices().front();
  const hsa::Module module(device, code.code_for(device));
  const elf::Kernel& kernel = find_kernel(module.code(), named.name);
  if (module.code().target != first_code->target)
    arguments = parse_arguments_for(kernel, std::span(options.operands).subspan(2));
  hsa::Launch launch = {module.find_kernel(kernel.name), *options.grid, *options.block, options.shared_bytes,
                        options.stack_bytes.value_or(hsa::kFullStackBytes)};
  hsa::validate(launch, device.chip());
  check_outputs(options, arguments, module.code());
  if (!options.coverage_path.empty()) {
    check_output_path(options.coverage_path);
    if (elf::LineTable::read(module.code()).rows().empty())
      throw InputError("--coverage needs code compiled with -lineinfo");
  }
  if (!options.recording_path.empty()) check_output_path(options.recording_path);
  const std::vector<Transfer> transfers = pass_arguments(device, arguments, launch);
  run(device, launch);
  if (!options.coverage_path.empty()) write_file(options.coverage_path, reports.coverage);
  if (!options.recording_path.empty()) write_file(options.recording_path, reports.recording);
  return collect_results(platform, transfers);
}

}  // namespace

std::string waverun(std::span<const std::string> words, const hsa::Settings& settings) {
  const Options options = parse_options(words);
  if (options.wants_help) return std::string(help_text());
  if (options.wants_devices) return report_devices(settings);
  if (options.operands.empty()) throw InputError("no code object was given; see waverun --help");
  const std::string& path = options.operands.front();
  const std::string file = read_file(path);
  try {
    core::DeviceCode device_code(as_bytes(file));
    if (options.operands.size() > 1) return launch_kernel(device_code, options, settings);
    const auto code = device_code.image().first_code();
    if (options.grid || options.block) throw InputError("no kernel was named; the kernels are:" + list_kernels(*code));
    return formatted("kernels for {}:{}\n", code->target->name, list_kernels(*code));
  } catch (const hsa::Error& error) {
    if (error.kind != hsa::ErrorKind::BadCodeObject) throw;
    throw InputError(formatted("cannot use '{}': {}", path, error.what()));
  }
}

}  // namespace wavecc::launcher
