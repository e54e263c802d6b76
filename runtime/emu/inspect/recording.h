// One wave's run and the launch's profile as JSON, for the page of `waveisa html`. docs/waverun.md gives the format.
#pragma once

#include <string>

namespace wavecc::emu {

class CycleModel;
struct Group;
struct Launch;

class Recording {
 public:
  explicit Recording(const Launch& launch) : launch_(launch) {}

  // Does nothing unless the group holds the wave that the options name.
  void attach(Group& group);
  std::string json(const CycleModel& model) const;

 private:
  class Recorder;

  const Launch& launch_;
  std::string start_;
  std::string steps_;
  bool is_cut_short_ = false;
};

}  // namespace wavecc::emu
