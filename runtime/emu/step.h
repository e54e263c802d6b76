// An instruction decoded once into the form that is quickest to execute.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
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

// How far an access is coherent, or an invalidation or write-back reaches.
enum class Reach : uint8_t { Unit, Group, Device };

struct Step {
  // Exactly one of these is set.
  Handler run = nullptr;
  FlowHandler steer = nullptr;
  // Filled in when first followed. `jumped` is where the latest jump went.
  mutable std::atomic<const Step*> next = nullptr;
  mutable std::atomic<const Step*> jumped = nullptr;
  uint64_t address = 0;

  ScalarOperation scalar = {};
  // VOPD and packed instructions have two.
  std::array<VectorOperation, 2> vector = {};
  uint8_t vector_count = 0;
  // The first rows of dst[0] and src[0] to src[2], for instructions that take their registers as they are.
  uint16_t dst_row = 0;
  std::array<uint16_t, 3> src_row = {};
  Handler fallback = nullptr;  // for modes that `run` does not handle
  Handler wrapped = nullptr;   // what `run` calls, if it has something to do first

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
