// Gathers each target's IR and code object, with their source lines.
#include "driver/waveisa/page.h"

#include <utility>
#include <vector>

#include "driver/driver.h"
#include "driver/source_compilation.h"
#include "explain/html.h"
#include "ir/print.h"
#include "support/error.h"
#include "support/file.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

std::vector<explain::IrLine> located_ir(DeviceCompilation& device, const isa::Target& target, std::string_view path) {
  std::vector<ir::PrintedInstruction> instructions;
  const std::string text = ir::print(device.optimised_for(target), instructions);
  std::vector<explain::IrLine> lines;
  auto next = instructions.begin();
  uint32_t source_line = 0;
  for (size_t start = 0; start < text.size(); start += lines.back().text.size() + 1) {
    lines.push_back({text.substr(start, text.find('\n', start) - start)});
    if (next == instructions.end() || next->offset != start) continue;
    const SourcePosition position = device.sources().position((next++)->location);
    if (position.path == path) source_line = position.line;
    lines.back().source_line = source_line;
  }
  return lines;
}

}  // namespace

Page compile_to_page(std::span<const std::string> arguments) {
  Options options = parse_options(arguments);
  if (options.inputs.size() != 1 || options.inputs[0].kind != InputKind::cuda || options.inputs[0].path == "-")
    throw InputError("html takes one .cu file");
  options.goal = Goal::bundle;
  options.wants_line_info = true;
  if (options.architectures.empty()) options.architectures = {"gfx1100", "gfx906", "gfx942"};
  const Job job(std::move(options), installation_root());
  const Input& input = job.options.inputs[0];

  std::vector<explain::CompiledStages> stages;
  Workspace workspace(job.options);
  run_on_large_stack([&] {
    SourceCompilation(job, workspace, input).use_lowered_code([&](DeviceBuild& build) {
      for (DeviceCompilation& device : build.compilations()) {
        size_t next = stages.size();
        for (const isa::Target* target : device.targets())
          stages.emplace_back().ir = located_ir(device, *target, input.path);
        for (const BackEndResult& code : device.generate_code())
          stages[next++].code_object = elf::read_code_object(code.code_object);
      }
      return std::string();
    });
  });
  std::string output = job.options.output.empty() ? std::string(stem_of(input.path)) + ".html" : job.options.output;
  workspace.inputs().refuse_as_output(output);
  return {std::move(output), explain::html_page(input.path, read_file(input.path), stages)};
}

}  // namespace wavecc::driver
