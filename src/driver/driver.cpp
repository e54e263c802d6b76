#include "driver/driver.h"

#include <ar.h>
#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <new>
#include <optional>

#include "driver/assembled_kernels.h"
#include "driver/device_link.h"
#include "driver/host_compiler.h"
#include "driver/job.h"
#include "driver/options.h"
#include "driver/reports.h"
#include "driver/source_compilation.h"
#include "driver/version.h"
#include "driver/workspace.h"
#include "lexer/predefined.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/process.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

bool has_device_code(const Input& input) {
  return input.kind == InputKind::cuda || input.kind == InputKind::ptx || input.kind == InputKind::ir ||
         input.kind == InputKind::assembly;
}
bool is_source(const Input& input) {
  return has_device_code(input) || input.kind == InputKind::c || input.kind == InputKind::cxx;
}

// The usual outputs of an earlier run, which are ELF files and archives, are not.
bool may_be_header(const std::string& path) {
  if (path == "-" || !std::filesystem::is_regular_file(path)) return false;
  char start[SARMAG] = {};
  std::FILE* file = std::fopen(path.c_str(), "rb");  // a stream would first set up all of its locale
  const std::string_view magic(start, file ? std::fread(start, 1, sizeof start, file) : 0);
  if (file) std::fclose(file);
  return !magic.starts_with(ELFMAG) && magic != ARMAG;
}

// Build systems recognise a CUDA compiler by the second line, and take its release from the third.
std::string version_text() {
  return formatted(
      "wavecc {}, a CUDA compiler for AMD GPUs. It is not made by NVIDIA or by AMD.\n"
      "It takes the command lines of nvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release {}, V{}\n",
      kVersion, kCudaRelease, kCudaVersion);
}

std::string_view extension_for(const Options& options) {
  // clang-format off
  switch (options.goal) {
    case Goal::code_object: return options.names_output_cubin ? ".cubin" : ".hsaco";
    case Goal::bundle: return ".fatbin";
    case Goal::module_text: return ".ptx";
    case Goal::listing: return ".s";
    default: return ".o";
  }
  // clang-format on
}

std::string linked_output(const Options& options) {
  if (!options.output.empty()) return options.output;
  if (options.goal == Goal::program) return join_path(options.output_folder, "a.out");
  return join_path(options.output_folder, options.goal == Goal::library ? "a.a" : "a_dlink.o");
}

// The program takes our place, so that a signal reaches it alone and it may take its time over one.
[[noreturn]] void run_program(const Options& options) {
  std::vector<std::string> arguments{join_path(".", linked_output(options))};
  arguments.insert(arguments.end(), options.run_arguments.begin(), options.run_arguments.end());
  become_program(arguments);
}

class Driver {
 public:
  explicit Driver(const Job& job) : job_(job), options_(job.options), host_(job), workspace_(job.options) {}

  void run() {
    if (options_.is_verbose) describe_installation();
    if (options_.goal >= Goal::version) return print_information();
    check_inputs();
    protect_inputs();
    if (options_.goal >= Goal::object) {
      for (const Input& input : options_.inputs) {
        if (is_source(input)) translate(input, output_for(input));
      }
      return;
    }
    std::vector<Input> inputs = options_.inputs;
    for (Input& input : inputs) {
      if (!is_source(input)) continue;
      const std::string object = workspace_.path_for(input.path, ".o");
      compile_object(input, object, linked_output(options_));
      input = {InputKind::object, object};
    }
    link(inputs);
  }

 private:
  // One command may have files of both dialects.
  const Job& job_for(const Input& input) {
    if (input.dialect == options_.dialect) return job_;
    other_job_.emplace(job_).options.dialect = input.dialect;
    return *other_job_;
  }

  // These are the lines of `nvcc -v` from which CMake learns where the toolkit is and how programs are linked.
  void describe_installation() const {
    print_formatted(stderr, "#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n#$ INCLUDES={1}\n#$ LIBRARIES={2}\n",
                    job_.root, quote_command({"-I" + job_.include_folder()}),
                    quote_command({"-L" + job_.library_folder()}));
  }

  void print_information() const {
    std::string text = options_.goal == Goal::version ? version_text() : options_.goal == Goal::help ? help_text() : "";
    // Build scripts take HIP's release from this line.
    if (options_.goal == Goal::version && options_.is_hipcc)
      text = formatted("HIP version: {}\n{}", kHipVersion, text.substr(0, text.find('\n') + 1));
    if (options_.goal == Goal::target_list) {
      for (const isa::Target& target : isa::all_targets()) append_formatted(text, "{}\n", target.name);
    }
    if (options_.goal == Goal::pass_list) text = describe_passes();
    write_file("-", text);
  }

  void check_inputs() const {
    size_t files = 0;
    for (const Input& input : options_.inputs) {
      if (input.kind == InputKind::library || (input.kind == InputKind::linker_argument && !file_exists(input.path)))
        continue;
      files += options_.goal < Goal::object || is_source(input);
      if (input.kind == InputKind::unknown) {
        throw InputError(formatted("cannot tell what '{}' is from its name; use -x cu, -x c++ or -x c", input.path));
      }
      if (options_.goal > Goal::object && options_.goal < Goal::preprocessed && !has_device_code(input)) {
        throw InputError(formatted("'{}' has no device code; use -x cu if it is CUDA", input.path));
      }
    }
    if (options_.defaults_to_device && options_.goal <= Goal::object)
      throw InputError("-default-device leaves no host code; it is for NVRTC and --genco");
    if (files == 0) throw InputError("no input files; --help lists the options");
    if (files > 1 && options_.goal >= Goal::object && !options_.output.empty()) {
      throw InputError("-o names one output, but there are several sources");
    }
  }

  std::vector<std::string> planned_outputs() const {
    std::vector<std::string> outputs;
    if (options_.goal < Goal::object) outputs.push_back(linked_output(options_));
    for (const Input& input : options_.inputs) {
      if (!is_source(input)) continue;
      const std::string output = options_.goal < Goal::object ? linked_output(options_) : output_for(input);
      if (options_.goal >= Goal::object) outputs.push_back(output);
      if (options_.dependencies.while_compiling ||
          (options_.goal == Goal::dependencies && !options_.dependencies.file.empty())) {
        outputs.push_back(rule_file_for(input, output));
      }
    }
    return outputs;
  }

  // A lone CUDA source reports its headers before anything is written. Those of a C or C++ file, or of one source among
  // several, cost another reading, which is spent only if a file that could be a header is at stake.
  void protect_inputs() {
    const std::vector<std::string> outputs = planned_outputs();
    for (const std::string& output : outputs) workspace_.inputs().refuse_as_output(output);
    if (!options_.keeps_intermediates && std::none_of(outputs.begin(), outputs.end(), may_be_header)) return;
    const bool has_several = std::count_if(options_.inputs.begin(), options_.inputs.end(), is_source) > 1;
    for (const Input& input : options_.inputs) {
      // A pipe can be read only once.
      if (!is_source(input) || !std::filesystem::is_regular_file(input.path)) continue;
      if (!has_device_code(input)) {
        for (const host::IncludedFile& file : host::files_named_in(host_.preprocess_plain(input)))
          workspace_.inputs().add(file.path);
      } else if (has_several && input.kind != InputKind::assembly) {
        SourceCompilation(job_for(input), workspace_, input).read_headers();
      }
    }
    for (const std::string& output : outputs) workspace_.inputs().refuse_as_output(output);
  }

  void write_output(const std::string& path, std::string_view contents) {
    workspace_.inputs().refuse_as_output(path);
    write_file(path, contents);
  }

  std::string output_for(const Input& input) const {
    if (!options_.output.empty()) return options_.output;
    if (options_.goal >= Goal::ir) return "-";
    return join_path(options_.output_folder, formatted("{}{}", stem_of(input.path), extension_for(options_)));
  }

  // Another program writes a temporary file, which replaces `output` only if all goes well.
  void produce(const std::string& output, const std::function<void(const std::string&)>& write) {
    const std::string temporary = workspace_.scratch_path(formatted("{}.out", stem_of(output)));
    ::unlink(temporary.c_str());
    write(temporary);
    workspace_.inputs().refuse_as_output(output);
    move_file(temporary, output);
  }

  void translate(const Input& input, const std::string& output) {
    if (options_.goal == Goal::object) {
      return produce(output, [&](const std::string& path) { compile_object(input, path, output); });
    }
    const bool lists_headers = options_.goal == Goal::dependencies;
    const std::string object = join_path(options_.output_folder, formatted("{}.o", stem_of(input.path)));
    const std::string& rule_file = options_.dependencies.file.empty() ? output : options_.dependencies.file;
    if (!has_device_code(input)) {
      const std::vector<std::string> flags =
          lists_headers ? dependency_flags(object, rule_file) : std::vector<std::string>{"-E", "-o", output};
      return host_.compile_plain(input, flags);
    }
    if (input.kind == InputKind::assembly) return write_output(output, assemble_kernels(job_, input.path));
    SourceCompilation source(job_for(input), workspace_, input);
    if (lists_headers)
      return write_output(rule_file, dependency_rule(object, source.dependencies(), options_.dependencies));
    write_output(output,
                 options_.goal == Goal::preprocessed ? source.preprocessed_text() : source.compile_device_code());
    write_dependencies(source, input, output);
  }

  // `final_output` is what the user asked for, which `object` becomes or is linked into.
  void compile_object(const Input& input, const std::string& object, const std::string& final_output) {
    if (input.kind == InputKind::assembly) {
      const std::string stubs = workspace_.write(input.path, ".stubs.cpp", write_kernel_stubs(job_, input.path));
      return host_.compile_plain({InputKind::cxx, stubs}, std::vector<std::string>{"-w", "-c", "-o", object});
    }
    if (has_device_code(input)) {
      SourceCompilation source(job_for(input), workspace_, input);
      source.compile_object(object);
      return write_dependencies(source, input, final_output);
    }
    std::vector<std::string> flags;
    if (options_.dependencies.while_compiling)
      flags = dependency_flags(final_output, rule_file_for(input, final_output));
    flags.insert(flags.end(), {"-c", "-o", object});
    host_.compile_plain(input, flags);
  }

  std::string rule_file_for(const Input& input, const std::string& output) const {
    if (!options_.dependencies.file.empty()) return options_.dependencies.file;
    const bool is_own_output = options_.goal >= Goal::object && output != "-";
    return join_path(folder_of(output), formatted("{}.d", stem_of(is_own_output ? output : input.path)));
  }

  void write_dependencies(SourceCompilation& source, const Input& input, const std::string& output) {
    if (!options_.dependencies.while_compiling) return;
    write_output(rule_file_for(input, output), dependency_rule(output, source.dependencies(), options_.dependencies));
  }

  // For a C or C++ file, whose rule the host compiler writes.
  std::vector<std::string> dependency_flags(const std::string& target, const std::string& rule_file) const {
    const DependencyOptions& wanted = options_.dependencies;
    std::vector<std::string> flags{
        formatted("-M{}{}", wanted.omits_system_headers ? "M" : "", wanted.while_compiling ? "D" : ""), "-MF",
        rule_file, wanted.target.empty() ? "-MQ" : "-MT", wanted.target.empty() ? target : wanted.target};
    if (wanted.adds_phony_targets) flags.emplace_back("-MP");
    return flags;
  }

  void assemble_device_link(const std::string& assembly, const std::string& object) {
    constexpr std::string_view kStackIsNotExecutable = "\t.section .note.GNU-stack,\"\",%progbits\n";
    const std::string text = formatted("\t.file \"device_link\"\n{}{}", assembly, kStackIsNotExecutable);
    host_.assemble(workspace_.write("device_link", ".s", text), object);
  }

  void link(std::vector<Input>& inputs) {
    const Goal goal = options_.goal;
    const bool links_device_code = goal == Goal::device_link || (goal == Goal::program && !options_.skips_device_link);
    const std::string device_code = links_device_code ? link_device_code(job_, inputs) : "";

    produce(linked_output(options_), [&](const std::string& path) {
      if (goal == Goal::library) return host_.archive(inputs, path);
      if (goal == Goal::device_link) return assemble_device_link(device_code, path);
      if (!device_code.empty()) {
        inputs.insert(inputs.begin(), {InputKind::object, workspace_.path_for("device_link", ".o")});
        assemble_device_link(device_code, inputs[0].path);
      }
      host_.link(inputs, path);
    });
  }

  const Job& job_;
  const Options& options_;
  std::optional<Job> other_job_;
  HostCompiler host_;
  Workspace workspace_;
};

bool wants_colour() {
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") && ::isatty(STDERR_FILENO);
}

}  // namespace

int run(std::span<const std::string> arguments, const std::string& root) {
  try {
    Options options = parse_options(arguments);
    options.diagnostics.use_colour = wants_colour();
    const Job job(std::move(options), root);
    switch_to_large_stack([&] { Driver(job).run(); });
    if (job.options.runs_program && job.options.goal == Goal::program) run_program(job.options);
    return 0;
  } catch (const StepFailed& failure) {
    print_formatted(stderr, "{}", failure.what());
  } catch (const InputError& error) {
    print_formatted(stderr, "wavecc: error: {}\n", error.what());
  } catch (const std::bad_alloc&) {
    print_formatted(stderr, "wavecc: error: out of memory\n");
  } catch (const std::exception& error) {
    print_formatted(stderr, "wavecc: error: internal error: {}\n", error.what());
  }
  return 1;
}

std::string installation_root() { return std::string(folder_of(folder_of(executable_path()))); }

}  // namespace wavecc::driver
