// What the chips of one generation share: how operands are coded, how memory is addressed and how accesses are counted.
// No member has a default, so a new family must answer every question.
#pragma once

#include <cstdint>
#include <string_view>

namespace wavecc::isa {

// For the tables that other files keep of each family.
enum class Generation : uint8_t { Gfx8, Gfx9, Gfx10, Gfx11, Gfx12 };
inline constexpr unsigned kGenerationCount = 5;

// Where `null` is among the operand codes.
enum class NullRegister : uint8_t { None, AfterM0, BeforeM0 };

// How a 16-bit operand reaches the high half of a register.
enum class Halves : uint8_t {
  None,
  ByOpSel,      // only in the instructions that have no short form
  AsRegisters,  // v0.l and v0.h, in every form
};

enum class DppForms : uint8_t {
  AcrossWave,  // shifts and broadcasts over the whole wave, in VOP1 and VOP2
  WithinRows,  // row_share, row_xmask and DPP8 in their place
  AnyFormat,   // and in VOPC and VOP3 too
};

enum class SdwaForms : uint8_t { None, VgprsOnly, AnySource };

// What a scalar load adds to its base.
enum class ScalarOffsets : uint8_t {
  Either,   // a number or an SGPR
  Flagged,  // or both, as two bits say
  Both,     // always both, and the SGPR may be null
};

// How a kernel says where its scratch memory is, on a chip that does not set that up itself.
enum class FlatScratch : uint8_t {
  SizeAndOffset,      // in the flat_scratch pair, for flat instructions; other accesses go through a buffer resource
  Address,            // in the flat_scratch pair
  HardwareRegisters,  // by s_setreg
  Architected,
};

enum class CachePolicy : uint8_t { GlcSlc, GlcSlcDlc, HintAndScope };

// The counters of unfinished accesses. Before GFX12 their names are vmcnt, lgkmcnt and vscnt.
enum Counter : uint8_t { kLoadCounter, kLdsCounter, kStoreCounter, kScalarCounter };
inline constexpr unsigned kCounterCount = 4;

struct OffsetRange {
  int32_t min;
  int32_t max;
  bool contains(int64_t offset) const { return offset >= min && offset <= max; }
};

struct Family {
  Generation generation;
  std::string_view name;
  std::string_view macro;

  // Operands and their spelling
  bool has_older_names;   // s_load_dword for s_load_b32, and so on
  uint16_t vop1_in_vop3;  // what a VOP1 opcode gains in the 64-bit form
  NullRegister null;
  unsigned constant_bus_limit;
  bool vop3_literal;
  bool cmpx_writes_mask;        // besides EXEC
  bool ds_compares_with_first;  // ds_cmpst takes the expected value before the new one
  Halves halves;
  bool names_low_halves;  // LLVM's assembler wants v0.l, where otherwise it wants v0
  bool clears_high_half;  // a 16-bit result of a short form, or of one that has no op_sel
  DppForms dpp;
  SdwaForms sdwa;
  bool dual_issue;            // VOPD
  bool sine_has_short_range;  // v_sin and v_cos take at most 256 turns

  // Memory
  ScalarOffsets scalar_offsets;
  OffsetRange scalar_range;
  OffsetRange flat_range;
  OffsetRange global_range;
  OffsetRange scratch_range;
  OffsetRange buffer_range;
  CachePolicy cache_policy;
  FlatScratch flat_scratch;
  bool has_aperture_registers;
  bool m0_limits_lds;
  // LDS accesses must be aligned to their size. So must those that may reach scratch memory, which move one dword at
  // most.
  bool strict_segments;

  // Waits
  Counter store_counter;
  Counter scalar_counter;
  bool flat_counts_in_order;
  bool loads_write_in_order;  // so a later load may have the destination of an earlier one

  // Waves
  bool allocates_sgprs;  // otherwise every wave has them all
  bool group_ids_in_trap_registers;
  unsigned compute_units_per_multiprocessor;  // which four SIMDs make, and over which a group may spread
  unsigned issue_clocks;                      // between two instructions of a wave
  unsigned prefetched_line_bytes;             // up to three lines past the last instruction are fetched
};

extern const Family kGfx8;
extern const Family kGfx9;
extern const Family kGfx10;
extern const Family kGfx11;
extern const Family kGfx12;

}  // namespace wavecc::isa
