// The waveisa command line.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "assembly/assembler.h"
#include "driver/job.h"
#include "driver/waveisa/page.h"
#include "elf/code_object_reader.h"
#include "explain/disassembler.h"
#include "explain/explain_code_object.h"
#include "explain/explain_instruction.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/input_files.h"
#include "support/interruption.h"

namespace wavecc::explain {
namespace {

constexpr std::string_view kUsage = R"(usage: waveisa COMMAND [-arch=TARGET] ...

  explain 'v_fma_f32 v0, s1, -v2, 1.0'   an instruction's bits, field by field
  explain 0xD6130000 0x43CA0401          the same from its dwords, or from bytes as LLVM prints them
  explain --compare gfx906,gfx1100 ...   several targets side by side
  explain k.hsaco                        a code object's structure, descriptors and occupancy
  asm k.s -o k.hsaco                     assemble and link a listing in LLVM's syntax
  disasm k.hsaco [-o k.s]                a listing that assembles again
  html k.cu [-o k.html] [OPTION]...      a page of source, IR and machine code; the options are wavecc's
  html k.cu ... -- KERNEL ARGUMENT...    the same, with a launch to step through; the arguments are waverun's

The target is a file's own, else -arch, else the first in $WAVECC_ARCH, else gfx1100.
Colour is used on a terminal, unless $NO_COLOR is set.
)";

struct Arguments {
  std::vector<const isa::Target*> targets;
  std::vector<std::string> operands;
  std::string output;
};

std::vector<const isa::Target*> parse_targets(std::string_view list) {
  std::vector<const isa::Target*> targets;
  while (true) {
    const std::string_view name = list.substr(0, list.find(','));
    targets.push_back(isa::find_target(name));
    if (targets.back() == nullptr) {
      std::string known;
      for (const isa::Target& target : isa::all_targets()) append_formatted(known, " {}", target.name);
      throw InputError(formatted("unknown target '{}'; the targets are{}", name, known));
    }
    if (name.size() == list.size()) return targets;
    list.remove_prefix(name.size() + 1);
  }
}

Arguments parse_arguments(const std::vector<std::string_view>& words) {
  Arguments arguments;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const std::string_view option = word.substr(0, word.find('='));
    const auto value = [&] {
      if (option != word) return word.substr(option.size() + 1);
      if (++index == words.size()) throw InputError(formatted("{} needs a value", option));
      return words[index];
    };
    if (option == "-arch" || option == "--compare")
      arguments.targets = parse_targets(value());
    else if (option == "-o")
      arguments.output = value();
    else if (word.starts_with('-') && arguments.operands.empty())
      throw InputError(formatted("unknown option '{}'", word));
    else
      arguments.operands.emplace_back(word);
  }
  return arguments;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<const isa::Target*> targets_or_default(const Arguments& arguments) {
  if (!arguments.targets.empty()) return arguments.targets;
  const std::string_view preferred = environment("WAVECC_ARCH");
  return {parse_targets(preferred.empty() ? "gfx1100" : preferred)[0]};
}

const std::string& only_file(const Arguments& arguments) {
  if (arguments.operands.size() != 1)
    throw InputError(formatted("expected one input file, not {}", arguments.operands.size()));
  return arguments.operands[0];
}

std::string output_of(const Arguments& arguments) { return arguments.output.empty() ? "-" : arguments.output; }

void write_sparing(const std::string& input, const std::string& output, std::string_view contents) {
  InputFiles inputs;
  inputs.add(input);
  inputs.refuse_as_output(output);
  write_file(output, contents);
}

int show_code_object(const Arguments& arguments, std::string (*show)(const elf::CodeObject&)) {
  const std::string& path = only_file(arguments);
  const std::string file = read_file(path);
  std::string text;
  try {
    const elf::CodeObject object = elf::read_code_object(as_bytes(file));
    if (!arguments.targets.empty() && arguments.targets[0] != object.target)
      throw InputError(formatted("the code object is for {}, not {}", object.target->name, arguments.targets[0]->name));
    text = show(object);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", path, error.what()));
  }
  write_sparing(path, output_of(arguments), text);
  return 0;
}

int run_explain(const Arguments& arguments) {
  if (arguments.operands.empty()) throw InputError("explain needs an instruction, its bits or a code object");
  const std::string& first = arguments.operands[0];
  const bool is_path = first.find_first_of(" ,") == std::string::npos && first.find_first_of("./") != std::string::npos;
  if (arguments.operands.size() == 1 && (is_path || file_exists(first)))
    return show_code_object(arguments, explain_code_object);
  std::string input;
  for (const std::string& operand : arguments.operands) input += operand + ' ';
  const bool uses_colour = arguments.output.empty() && isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() &&
                           environment("TERM") != "dumb";
  const Explanation explanation = explain_instruction(input, targets_or_default(arguments), uses_colour);
  write_file(output_of(arguments), explanation.text);
  return explanation.is_legal ? 0 : 1;
}

int run_assembler(const Arguments& arguments) {
  const std::string& path = only_file(arguments);
  if (arguments.targets.size() > 1) throw InputError("a listing is for one target");
  const std::string listing = read_file(path);
  const bool names_target = listing.find(".amdgcn_target") != std::string::npos;
  const isa::Target* target = names_target && arguments.targets.empty() ? nullptr : targets_or_default(arguments)[0];
  write_sparing(path, arguments.output.empty() ? formatted("{}.hsaco", stem_of(path)) : arguments.output,
                as_text(assembly::assemble(listing, path, target)));
  return 0;
}

int run_html(const std::vector<std::string_view>& words) {
  const driver::Page page = driver::compile_to_page(std::vector<std::string>(words.begin(), words.end()));
  write_file(page.path, page.text);
  return 0;
}

int run(std::string_view command, const std::vector<std::string_view>& words) {
  const auto asks_for_help = [](std::string_view word) { return word == "--help" || word == "-h"; };
  if (command == "help" || asks_for_help(command) || (!words.empty() && asks_for_help(words[0]))) {
    print_formatted(stdout, "{}", kUsage);
    return 0;
  }
  if (command == "explain") return run_explain(parse_arguments(words));
  if (command == "html") return run_html(words);
  if (command == "asm") return run_assembler(parse_arguments(words));
  if (command == "disasm") return show_code_object(parse_arguments(words), disassemble);
  throw InputError(formatted("unknown command '{}'; 'waveisa --help' lists them", command));
}

}  // namespace
}  // namespace wavecc::explain

int main(int argc, char** argv) {
  wavecc::clean_up_when_interrupted();
  try {
    if (argc >= 2) return wavecc::explain::run(argv[1], {argv + 2, argv + argc});
    wavecc::print_formatted(stderr, "{}", wavecc::explain::kUsage);
  } catch (const wavecc::driver::StepFailed& failure) {
    std::fputs(failure.what(), stderr);
  } catch (const wavecc::InternalError& error) {
    std::fprintf(stderr, "waveisa: internal error: %s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "waveisa: error: %s\n", error.what());
  }
  return 1;
}
