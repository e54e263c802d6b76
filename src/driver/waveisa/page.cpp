// Gathers each target's stages and code object, with their source lines, and has waverun record a launch.
#include "driver/waveisa/page.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "driver/driver.h"
#include "driver/source_compilation.h"
#include "explain/html.h"
#include "ir/print.h"
#include "support/error.h"
#include "support/file.h"
#include "support/process.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

constexpr size_t kMaxBytesOfStages = 16 << 20;  // for each target, before equal lines are shared

explain::Origin origin_of(SourceLocation location, const SourceManager& sources) {
  explain::Origin origin;
  const auto add = [&](SourceLocation place) {
    const SourcePosition position = sources.position(place);
    if (position.line != 0) origin.push_back({std::string(position.path), position.line});
  };
  for (const InlinedCall& call : sources.inlined_calls(location)) add(call.place);
  add(location);
  return origin;
}

void add_optimised(explain::CompiledStages& stages, const ir::Module& module, const SourceManager& sources) {
  for (const ir::Function& function : module.functions) {
    std::vector<ir::PrintedInstruction> instructions;
    const std::string text = ir::print(module, function, instructions);
    std::vector<explain::IrLine>& lines = stages.functions[function.name].optimised;
    auto next = instructions.begin();
    for (size_t start = 0; start < text.size(); start += lines.back().text.size() + 1) {
      lines.push_back({text.substr(start, text.find('\n', start) - start)});
      if (next != instructions.end() && next->offset == start)
        lines.back().origin = origin_of((next++)->location, sources);
    }
  }
}

// Keeps the text of each function that is left in the end, whenever a pass has changed it.
class StageCollector {
 public:
  explicit StageCollector(explain::CompiledStages& stages) : stages_(stages) {}

  void add(std::string_view pass, std::string_view purpose, const ir::PassSubject& subject) {
    const auto* in_ir = dynamic_cast<const ir::IrSubject*>(&subject);
    if (in_ir != nullptr && in_ir->function == nullptr) {
      for (const ir::Function& function : in_ir->module.functions)
        add(pass, purpose, ir::IrSubject(in_ir->module, &function));
      return;
    }
    const auto function = stages_.functions.find(subject.name());
    if (function == stages_.functions.end() || given_up_.contains(&function->second)) return;
    std::vector<explain::AfterPass>& changes = function->second.changes;
    std::string text = subject.text();
    if (!changes.empty() && changes.back().text == text) return;
    bytes_ += text.size();
    changes.push_back({pass, purpose, std::move(text)});
    if (bytes_ <= kMaxBytesOfStages) return;
    given_up_.insert(&function->second);
    for (const explain::AfterPass& stage : std::exchange(changes, {})) bytes_ -= stage.text.size();
  }

 private:
  explain::CompiledStages& stages_;
  std::set<const explain::FunctionStages*> given_up_;
  size_t bytes_ = 0;
};

// Gives the code object's bytes.
std::vector<uint8_t> gather(explain::CompiledStages& stages, DeviceCompilation& device, const isa::Target& target) {
  add_optimised(stages, device.optimised_for(target), device.sources());
  StageCollector collector(stages);
  collector.add("lower", "turns the source into IR", ir::IrSubject(device.module()));
  BackEndResult code = device.watched_code_for(target, [&](ir::Pass pass, const ir::PassSubject& subject) {
    collector.add(info(pass).name, info(pass).purpose, subject);
  });
  stages.code_object = elf::read_code_object(code.code_object);
  return std::move(code.code_object);
}

std::string record_launch(std::span<const uint8_t> code, const isa::Target& target,
                          std::span<const std::string> launch) {
  const TemporaryFolder folder;
  const std::string code_path = folder.file("page.hsaco");
  const std::string recording_path = folder.file("recording.json");
  write_file(code_path, code);
  Command command = {
      .arguments = {join_path(folder_of(executable_path()), "waverun"), code_path, "--record", recording_path},
      .environment = {formatted("WAVECC_DEVICE=emu:{}", target.name)}};
  command.arguments.insert(command.arguments.end(), launch.begin(), launch.end());
  if (run_command(command).status != 0) throw InputError("the launch failed, so no page was written");
  return read_file(recording_path);
}

}  // namespace

Page compile_to_page(std::span<const std::string> arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  const bool has_launch = separator != arguments.end();
  Options options = parse_options({arguments.begin(), separator});
  if (options.inputs.size() != 1 || options.inputs[0].kind != InputKind::cuda || options.inputs[0].path == "-")
    throw InputError("html takes one .cu file");
  options.goal = Goal::bundle;
  options.wants_line_info = true;
  if (options.architectures.empty()) options.architectures = {"gfx1100", "gfx906", "gfx942"};
  const Job job(std::move(options), installation_root());
  const Input& input = job.options.inputs[0];

  std::vector<explain::CompiledStages> stages;
  std::vector<uint8_t> first_code;
  Workspace workspace(job.options);
  run_on_large_stack([&] {
    SourceCompilation(job, workspace, input).use_lowered_code([&](DeviceBuild& build) {
      for (DeviceCompilation& device : build.compilations()) {
        for (const isa::Target* target : device.targets()) {
          std::vector<uint8_t> code = gather(stages.emplace_back(), device, *target);
          if (first_code.empty()) first_code = std::move(code);
        }
      }
      return std::string();
    });
  });
  std::string output = job.options.output.empty() ? std::string(stem_of(input.path)) + ".html" : job.options.output;
  workspace.inputs().refuse_as_output(output);
  if (!has_launch) return {std::move(output), explain::html_page(input.path, stages, "")};

  // waverun knows which of its arguments name files, and refuses to let the page replace one.
  std::vector<std::string> launch(separator + 1, arguments.end());
  launch.insert(launch.end(), {"--also-writes", output});
  const std::string recording = record_launch(first_code, *stages.front().code_object.target, launch);
  return {std::move(output), explain::html_page(input.path, stages, recording)};
}

}  // namespace wavecc::driver
