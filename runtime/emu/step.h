// An instruction decoded once into the form that is quickest to execute.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "isa/instruction.h"
#include "runtime/emu/alu/lane_function.h"
#include "runtime/emu/row.h"
#include "runtime/emu/wait_counters.h"

namespace wavecc::emu {

struct Wave;
struct Step;

// Two entries of Wave::sgpr that no operand names: one is always zero, the other takes unwanted results.
inline constexpr uint8_t kZeroSlot = 254;
inline constexpr uint8_t kDiscardSlot = 255;

// Registers or a constant, arranged so that reading needs no branch.
struct ScalarSource {
  uint64_t constant = 0;
  uint8_t low = kZeroSlot;
  uint8_t high = kZeroSlot;
};

struct ScalarTarget {
  uint8_t low = kDiscardSlot;
  uint8_t high = kDiscardSlot;
};

using ScalarFunction = uint64_t (*)(uint64_t a, uint64_t b, uint64_t c, bool& scc);

struct ScalarOperation {
  ScalarFunction function = nullptr;
  std::array<ScalarSource, 3> src = {};
  ScalarTarget dst = {};
};

enum class Precision : uint8_t { NotFloat, Half, Single, Double };

// Some bits of a register.
struct BitField {
  uint8_t shift = 0;
  uint8_t width = 32;
  bool is_signed = false;
};

struct VectorSource {
  enum class Kind : uint8_t { Register, Constant, Scalar };

  const Row* constant = nullptr;
  uint16_t row = 0;
  Kind kind = Kind::Register;
  bool is_wide = false;
  ScalarTarget scalar = {};
  Precision precision = Precision::NotFloat;

  // Applied in this order, if is_modified. The masks act on a wide value's upper row.
  bool is_modified = false;
  BitField field = {};
  bool widens_half = false;
  uint32_t cleared = 0;
  uint32_t flipped = 0;
};

struct VectorOperation {
  LaneFunction function = nullptr;
  uint16_t dst_row = 0;
  uint8_t dst_rows = 0;
  uint8_t source_count = 0;
  ScalarTarget mask_out = {};
  bool writes_exec = false;
  bool uses_masks = false;  // or a setting: `control`, `mask_out` or `writes_exec`
  bool uses_float_mode = false;
  ScalarSource control = {};
  std::array<VectorSource, 3> src = {};

  Precision precision = Precision::NotFloat;  // of the result
  BitField field = {};                        // where the result goes
  bool keeps_other_bits = false;
};

// Which counter of the statistics an instruction adds to. Hints are waits, nops and the like.
enum class Unit : uint8_t { Valu, Salu, Vmem, Smem, Lds, Hint };
inline constexpr unsigned kUnitCount = 6;

// All of a wave's registers in one numbering: scalar ones by their operand number, then VGPRs, then AGPRs.
inline constexpr unsigned kFirstVgpr = 256;
inline constexpr unsigned kFirstAgpr = 512;
inline constexpr unsigned kRegisterCount = 768;

struct RegisterUse {
  static constexpr uint8_t kImplicit = 0xff;

  uint16_t first = 0;
  uint8_t count = 0;
  uint8_t slot = kImplicit;  // in the instruction's src or dst

  unsigned end() const { return first + count; }
  bool is_vector() const { return first >= kFirstVgpr; }
  bool overlaps(const RegisterUse& other) const { return first < other.end() && other.first < end(); }
};

enum class Flow : uint8_t {
  Next,
  Jump,   // to Wave::jump_address
  Pause,  // the wave gives up its turn, as its state says, and goes on with the next instruction
};

using Handler = void (*)(Wave&, const Step&);
using FlowHandler = Flow (*)(Wave&, const Step&);

struct alignas(64) LaneAddresses : std::array<uint64_t, kMaxLanes> {};

// Loads or stores for `lanes`, at `base` plus their addresses, with registers from `row` on.
using Mover = void (*)(Wave&, const Step&, uint64_t lanes, uint64_t base, const LaneAddresses&, unsigned row);

// Which lane each reads, where the instruction itself says so.
struct LaneRouting {
  static constexpr uint32_t kNoLane = kMaxLanes;

  std::array<Row, 2> sources = {};
  uint64_t with_source = 0;
  uint64_t enabled = 0;  // by DPP's masks of rows and banks
};

// How far an access is coherent, or an invalidation or write-back reaches.
enum class Reach : uint8_t { Unit, Group, Device };

// The interpreter runs the commonest instructions itself, with one call for their arithmetic.
enum class Path : uint8_t {
  Run,    // `run`
  Steer,  // `steer`
  Nothing,
  Scalar,  // `scalar`
  Vector,  // `vector`, as `run` would, if the wave's mode is plain in `mode_bits`
};

// What comes first is read each time the step runs.
struct alignas(64) Step {
  Path path = Path::Run;
  uint8_t vector_count = 0;
  uint32_t mode_bits = 0;
  // Filled in when first followed. `jumped` is where the latest jump went.
  mutable std::atomic<const Step*> next_with_effect = nullptr;
  mutable std::atomic<const Step*> jumped = nullptr;
  Handler run = nullptr;
  FlowHandler steer = nullptr;
  // The first rows of dst[0] and src[0] to src[2], for instructions that take their registers as they are.
  uint16_t dst_row = 0;
  std::array<uint16_t, 3> src_row = {};
  Mover move = nullptr;
  uint64_t address = 0;

  ScalarOperation scalar = {};
  // VOPD and packed instructions have two.
  std::array<VectorOperation, 2> vector = {};
  Handler wrapped = nullptr;  // what `run` calls, if it has something to do first
  std::unique_ptr<LaneRouting> routing;

  mutable std::atomic<const Step*> next = nullptr;
  unsigned size = 0;  // in bytes
  Unit unit = Unit::Salu;
  CounterEffects counters = {};
  Reach reach = Reach::Unit;
  const isa::OpInfo* info = nullptr;
  isa::Instruction instruction = {};
  std::vector<RegisterUse> reads;  // without the EXEC that every vector instruction reads
  std::vector<RegisterUse> writes;
  std::string broken_rule;  // why it cannot run, or with checks on what is illegal about its operands

  uint64_t next_address() const { return address + size; }
};

}  // namespace wavecc::emu
