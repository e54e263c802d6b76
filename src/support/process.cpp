#include "support/process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/interruption.h"

namespace wavecc {
namespace {

// Collects one stream of a child in a file in memory, which unlike a pipe never fills up.
class Capture {
 public:
  explicit Capture(bool is_wanted) : descriptor_(is_wanted ? ::memfd_create("wavecc", MFD_CLOEXEC) : -1) {
    if (is_wanted && descriptor_ < 0) throw InputError(formatted("cannot capture output: {}", std::strerror(errno)));
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  void redirect(posix_spawn_file_actions_t& actions, int stream) const {
    if (descriptor_ >= 0) ::posix_spawn_file_actions_adddup2(&actions, descriptor_, stream);
  }
  std::string contents() const { return descriptor_ < 0 ? "" : read_file(formatted("/proc/self/fd/{}", descriptor_)); }

 private:
  int descriptor_;
};

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size());
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& settings) {
  std::vector<char*> environment = pointers_to(settings);
  for (char** inherited = environ; *inherited; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    auto overrides = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(settings.begin(), settings.end(), overrides)) environment.push_back(*inherited);
  }
  environment.push_back(nullptr);
  return environment;
}

}  // namespace

CommandResult run_command(const Command& command) {
  WAVECC_ASSERT(!command.arguments.empty());
  std::vector<char*> arguments = pointers_to(command.arguments);
  arguments.push_back(nullptr);
  const std::vector<char*> environment = environment_with(command.environment);
  const Capture output(command.capture_output);
  const Capture errors(command.capture_errors);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  output.redirect(actions, STDOUT_FILENO);
  errors.redirect(actions, STDERR_FILENO);
  pid_t child = 0;
  int failure = 0;
  {
    Uninterrupted until_started;
    until_started.end_children_if_interrupted();
    failure = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  }
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure) throw InputError(formatted("cannot run '{}': {}", command.arguments[0], std::strerror(failure)));

  int status = 0;
  int reason = EINTR;
  while (reason == EINTR) reason = ::waitpid(child, &status, 0) < 0 ? errno : 0;
  // If an interruption ended the child, there is nothing to report.
  const Uninterrupted unless_interrupted;
  if (reason != 0) throw InputError(formatted("cannot wait for '{}': {}", command.arguments[0], std::strerror(reason)));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.contents(), errors.contents()};
}

void become_program(const std::vector<std::string>& arguments) {
  std::vector<char*> pointers = pointers_to(arguments);
  pointers.push_back(nullptr);
  const Uninterrupted until_replaced;
  ::execv(pointers[0], pointers.data());
  throw InputError(formatted("cannot run '{}': {}", arguments[0], std::strerror(errno)));
}

std::optional<std::string> find_program(std::string_view name) {
  const char* variable = std::getenv("PATH");
  for (std::string_view rest = variable ? variable : "/usr/bin:/bin"; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    std::string path = join_path(folder, name);
    if (::access(path.c_str(), X_OK) == 0 && file_exists(path)) return path;
  }
  return std::nullopt;
}

std::string quote_command(const std::vector<std::string>& arguments) {
  auto is_plain = [](unsigned char byte) { return std::isalnum(byte) || std::strchr("%+,-./:=@_", byte); };
  std::string line;
  for (const std::string& argument : arguments) {
    if (!line.empty()) line += ' ';
    if (!argument.empty() && std::all_of(argument.begin(), argument.end(), is_plain)) {
      line += argument;
      continue;
    }
    line += '\'';
    for (const char byte : argument) line += byte == '\'' ? "'\\''" : std::string_view(&byte, 1);
    line += '\'';
  }
  return line;
}

}  // namespace wavecc
