// Where a thread of the general form keeps its values from one segment to the next: in variables of its State, in
// its frame while it is in a call, or in a store of scratch memory if there are more than registers could hold.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "simt/routine.h"

namespace wavecc::simt {

struct Home {
  enum class Kind : uint8_t { Variable, Frame, Store };

  Kind kind = Kind::Variable;
  uint32_t index = 0;  // in the State, or the offset in the frame or the store
};

// A segment, by its number among those of all the routines.
struct Place {
  size_t routine = 0;
  const Segment* segment = nullptr;
  std::vector<Home> homes;  // for Segment::live
};

// A frame starts with the place to return to. The kernel's own slots stay where they were.
struct ThreadFrame {
  std::vector<uint32_t> slot_offsets;
  uint32_t bytes = 0;
};

class ThreadLayout {
 public:
  // The kernel's routine is first.
  explicit ThreadLayout(const std::vector<Routine>& routines);

  const std::vector<Place>& places() const { return places_; }
  uint32_t first_place(size_t routine) const { return first_places_[routine]; }
  const ThreadFrame& frame(size_t routine) const { return frames_[routine]; }
  uint32_t frame_alignment() const { return frame_alignment_; }
  // A value has one place in the store for all its life.
  uint32_t store_bytes() const { return store_bytes_; }
  // Those of the State's variables.
  const std::vector<ir::Type>& types() const { return types_; }
  // The variable in which a function gives a result of this type.
  uint32_t result_variable(ir::Type type) const { return pools_.at(type).front(); }

 private:
  uint32_t variable(ir::Type type, size_t position);
  void fill_store(const Routine& kernel);
  void lay_out(const Routine& routine, size_t index);
  std::vector<Home> choose_variables(const ir::Function& function, const Segment& segment);
  std::vector<Home> choose_frame_offsets(const ir::Function& function, const Segment& segment, uint32_t& end);

  std::vector<Place> places_;
  std::vector<uint32_t> first_places_;
  std::vector<ThreadFrame> frames_;
  uint32_t frame_alignment_ = 16;
  uint32_t store_bytes_ = 0;
  std::unordered_map<uint32_t, uint32_t> store_offsets_;  // by value
  std::vector<ir::Type> types_;
  std::map<ir::Type, std::vector<uint32_t>> pools_;
  std::unordered_map<uint32_t, uint32_t> latest_variable_;  // by value of the routine that is being laid out
};

}  // namespace wavecc::simt
