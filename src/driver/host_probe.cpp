#include "driver/host_probe.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <sstream>

#include "driver/host_compiler.h"
#include "lexer/library_index.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/process.h"

namespace wavecc::driver {
namespace {

// The file whose preprocessed text holds the answers; it describes its lines.
constexpr std::string_view kQuestions = "wavecc/probe.h";

// The rest of the line, if it starts with `prefix`.
std::optional<std::string_view> after(std::string_view line, std::string_view prefix) {
  return line.starts_with(prefix) ? std::optional(line.substr(prefix.size())) : std::nullopt;
}

// What g++ said when wavecc was built (see make/library_index.mk), if it would say the same now. Starting it takes as
// long as reading a sixth of the usual headers.
std::optional<std::string> recorded_answers(const Job& job) {
  const Options& options = job.options;
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  if (!has_usual_host(options) || !options.host_flags.empty() || !options.host_level.empty() ||
      options.makes_shared_library ||
      std::ranges::any_of(std::array{"CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH"}, is_set))
    return std::nullopt;
  const std::string_view flag = options.standard_flag;
  const std::string name = formatted("wavecc/answers/{}", flag.empty() ? "gnu++17" : flag.substr(flag.find('=') + 1));
  std::optional<std::string> record = try_read_file(join_path(job.include_folder(), name));
  if (!record || !LibraryIndex(job.include_folder()).describes_this_host()) return std::nullopt;
  constexpr std::string_view kMissing = "ignoring nonexistent directory \"";
  for (size_t at = record->find(kMissing); at != std::string::npos; at = record->find(kMissing, at)) {
    at += kMissing.size();
    if (is_folder(record->substr(at, record->find('"', at) - at))) return std::nullopt;
  }
  return record;
}

// As g++ lists them before its own: each once, and ours last even if -I names it too.
std::vector<std::string> folders_from_options(const Job& job) {
  std::vector<std::string> folders;
  std::set<std::string> seen{canonical_path(job.include_folder())};
  for (const std::string& folder : job.options.include_folders) {
    if (is_folder(folder) && seen.insert(canonical_path(folder)).second) folders.push_back(folder);
  }
  folders.push_back(job.include_folder());
  return folders;
}

class ProbedHost final : public HostEnvironment {
 public:
  ProbedHost(Command command, const Job& job) : command_(std::move(command)) {
    if (const std::optional<std::string> record = recorded_answers(job)) {
      read_output(*record);
      read_search_path(*record);
      const std::vector<std::string> given = folders_from_options(job);
      folders.insert(folders.begin(), given.begin(), given.end());
      return;
    }
    const CommandResult result = run({"-dD", "-v"});
    read_output(result.output);
    read_search_path(result.errors);
  }

  int64_t answer(const std::string& question) override {
    const std::scoped_lock lock(mutex_);
    if (!answers_.contains(question)) read_output(run({"-D__WAVECC_QUESTION=ASK(" + question + ')'}).output);
    const auto found = answers_.find(question);
    if (found == answers_.end()) throw InputError(formatted("the host compiler cannot evaluate '{}'", question));
    return found->second;
  }

 private:
  CommandResult run(std::initializer_list<std::string> flags) const {
    Command command = command_;
    command.arguments.insert(command.arguments.end(), flags);
    CommandResult result = run_command(command);
    if (result.status == 0) return result;
    // Without -v, what it says is the error alone.
    throw InputError(formatted("the host compiler failed:\n{}", run_command(command_).errors));
  }

  void read_output(const std::string& output) {
    std::map<std::string, std::string> defined;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
      if (const auto definition = after(line, "#define ")) {
        defined[std::string(definition->substr(0, definition->find_first_of(" (")))] = *definition;
      } else if (const auto name = after(line, "#undef ")) {
        defined.erase(std::string(*name));
      } else if (const auto question = after(line, "question \"")) {
        questions.emplace_back(question->substr(0, question->find('"')));
      } else if (const auto answered = after(line, "answer \"")) {
        const size_t end = answered->rfind('"');
        answers_[std::string(answered->substr(0, end))] = std::strtoll(answered->data() + end + 1, nullptr, 0);
      }
    }
    for (const auto& [name, definition] : defined) macros += definition + '\n';
  }

  void read_search_path(const std::string& listing) {
    std::vector<std::string>* list = nullptr;
    std::istringstream lines(listing);
    for (std::string line; std::getline(lines, line) && !line.starts_with("End of search list");) {
      if (line.starts_with("#include \"")) list = &quoted_folders;
      if (line.starts_with("#include <")) list = &folders;
      if (list && line.starts_with(' ')) list->push_back(line.substr(1));
    }
    if (folders.empty())
      throw InputError(formatted("'{} -v' does not say where it looks for headers", command_.arguments[0]));
  }

  const Command command_;
  std::mutex mutex_;
  std::map<std::string, int64_t> answers_;
};

}  // namespace

HostEnvironment* host_environment(const Job& job) {
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::unique_ptr<ProbedHost>> known;
  Command command = HostCompiler(job).probe_command(join_path(job.include_folder(), kQuestions));
  const std::string& program = command.arguments[0];
  if (!file_exists(program) && !find_program(program)) return nullptr;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<ProbedHost>& host = known[command.arguments];
  if (!host) host = std::make_unique<ProbedHost>(std::move(command), job);
  return host.get();
}

bool has_usual_host(const Options& options) {
  constexpr int kLastFinishedStandard = 20;  // compilers disagree on __cplusplus after it
  auto is_harmless = [](const std::string& flag) {
    return flag == "-w" || flag.starts_with("-g") || (flag.starts_with("-W") && !flag.starts_with("-Wp"));
  };
  // g++ ignores -I for a folder that is a system folder too.
  auto may_be_system = [](const std::string& folder) { return canonical_path(folder).starts_with("/usr/"); };
  return options.host_compiler.empty() && !std::getenv("NVCC_CCBIN") && options.standard <= kLastFinishedStandard &&
         options.system_include_folders.empty() && folders_in_variable("CPLUS_INCLUDE_PATH").empty() &&
         std::ranges::all_of(options.host_flags, is_harmless) &&
         std::ranges::none_of(options.include_folders, may_be_system) &&
         std::ranges::none_of(folders_in_variable("CPATH"), may_be_system);
}

}  // namespace wavecc::driver
