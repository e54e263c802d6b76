#include "support/interruption.h"

#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <system_error>
#include <thread>
#include <vector>

#include "support/file.h"

namespace wavecc {
namespace {

// A handler may do almost nothing, so it only wakes the thread that cleans up.
std::atomic<int> received_signal = 0;
sem_t signal_has_come;
std::mutex clean_up_mutex;
// The thread is started only once there is something to clean up, as it would slow a small compilation.
bool has_handlers = false;
std::atomic<bool> has_thread = false;
std::atomic<bool> is_held_off = false;  // by an Uninterrupted

// A shell leaves its loop only if the command died of the signal.
void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Never destroyed, as a signal may come while the process exits.
std::set<std::string>& temporary_folders() {
  static auto* const folders = new std::set<std::string>;
  return *folders;
}

void remove_folder(const std::string& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

// /proc/PID/stat starts "PID (NAME) STATE PARENT", and the name may hold any character.
std::vector<pid_t> find_children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto process = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    const std::string status = process > 0 ? try_read_file(entry.path() / "stat").value_or("") : "";
    const size_t parent = status.rfind(") ");
    constexpr size_t kToParent = sizeof(") S");
    if (parent != status.npos && std::strtol(&status[parent + kToParent], nullptr, 10) == ::getpid())
      children.push_back(process);
  }
  return children;
}

// The host compiler is a driver, whose own children outlive it. As a subreaper we inherit them, and end them in turn.
void end_descendants(int signal) {
  constexpr std::chrono::seconds kGrace(2);
  constexpr std::chrono::milliseconds kPause(2);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  std::set<pid_t> told;
  for (std::vector<pid_t> children; !(children = find_children()).empty(); std::this_thread::sleep_for(kPause)) {
    const bool is_late = std::chrono::steady_clock::now() > deadline;
    for (const pid_t child : children) {
      if (told.insert(child).second || is_late) ::kill(child, is_late ? SIGKILL : signal);
      ::waitpid(child, nullptr, WNOHANG);
    }
  }
}

void clean_up_after_signal() {
  while (::sem_wait(&signal_has_come) != 0) continue;
  const std::lock_guard lock(clean_up_mutex);
  const int signal = received_signal;
  end_descendants(signal);
  for (const std::string& folder : temporary_folders()) remove_folder(folder);
  die_of(signal);
}

}  // namespace

void clean_up_when_interrupted() {
  ::sem_init(&signal_has_come, 0, 0);
  has_handlers = true;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_flags = SA_RESTART;
    action.sa_handler = [](int received) {
      received_signal = received;
      ::sem_post(&signal_has_come);
      if (!is_held_off && !has_thread) die_of(received);
    };
    ::sigaction(signal, &action, nullptr);
  }
}

Uninterrupted::Uninterrupted() : lock_(clean_up_mutex) {
  is_held_off = true;
  if (received_signal == 0) return;
  if (!has_thread) die_of(received_signal);
  lock_.unlock();
  for (;;) ::pause();
}

Uninterrupted::~Uninterrupted() {
  is_held_off = false;
  if (received_signal != 0 && !has_thread) die_of(received_signal);
}

void Uninterrupted::end_children_if_interrupted() {
  if (!has_handlers || has_thread) return;
  try {
    std::thread(clean_up_after_signal).detach();
    has_thread = true;
  } catch (const std::system_error&) {
    return;  // With no thread to spare, the signals at least keep their usual effect.
  }
}

void Uninterrupted::remove_if_interrupted(const std::string& folder) {
  end_children_if_interrupted();
  temporary_folders().insert(folder);
}

void Uninterrupted::remove(const std::string& folder) {
  remove_folder(folder);
  temporary_folders().erase(folder);
}

}  // namespace wavecc
