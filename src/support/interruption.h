// What SIGINT, SIGTERM and SIGHUP do to our tools: they end the tool's children, remove its temporary folders, and then
// end the tool as they would have done anyway.
#pragma once

#include <mutex>
#include <string>

namespace wavecc {

// For `main` alone, since a library must leave its process's signals as they are. An ignored signal stays ignored.
void clean_up_when_interrupted();

// While one of these lives the clean-up waits, so it cannot miss a file or a child that is just being made. Once a
// signal has come, making one never returns. They do not nest.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  ~Uninterrupted();

  // To be called before a child is started.
  void end_children_if_interrupted();
  void remove_if_interrupted(const std::string& folder);
  // Removes the folder now, with all that it holds.
  void remove(const std::string& folder);

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace wavecc
