// From GFX11 on, the hardware does not look for dependences between ALU instructions before it issues them: one that
// comes too early stalls the ALU for every wave. s_delay_alu makes its own wave wait instead. s_clause keeps a run of
// loads together, which helps the cache. Neither changes a result, so blocks are simply taken in their order.
#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "isa/immediates.h"
#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"

namespace wavecc::machine {
namespace {

using namespace isa;

constexpr size_t kLongestClause = 32;
constexpr size_t kLongestSkip = 5;

enum class ClauseKind : uint8_t { None, Scalar, Vector, Flat };

ClauseKind clause_kind(const Instruction& instruction) {
  const OpInfo& row = info(instruction.op);
  if (!row.has(kLoad) || row.is_lds()) return ClauseKind::None;
  if (row.is_smem()) return ClauseKind::Scalar;
  return row.format == Format::FLAT ? ClauseKind::Flat : ClauseKind::Vector;
}

size_t clause_length(std::span<const Instruction> code) {
  const ClauseKind kind = clause_kind(code[0]);
  size_t length = 1;
  while (kind != ClauseKind::None && length < std::min(code.size(), kLongestClause) &&
         clause_kind(code[length]) == kind)
    ++length;
  return length;
}

// Follows ALU results through the pipeline, at one instruction a cycle.
class Pipeline {
 public:
  // What the instruction should wait for, as s_delay_alu names it; 0 for nothing.
  unsigned issue(const Instruction& instruction) {
    const OpInfo& row = info(instruction.op);
    if (waits_for(instruction, kValuResults) || row.is_vmem() || row.is_lds()) cycle_ += kTranscendentalCycles;
    const unsigned delay = row.is_valu() ? wait_for_sources(instruction) : 0;
    if (row.is_valu() || row.is_salu()) record_results(instruction, row);
    ++cycle_;
    return delay;
  }

 private:
  static constexpr uint32_t kValuCycles = 5;
  static constexpr uint32_t kTranscendentalCycles = 10;
  static constexpr uint32_t kSaluCycles = 2;
  enum Unit : uint8_t { kValu, kTrans, kSalu };

  struct Result {
    uint32_t ready = 0;   // the cycle
    uint32_t number = 0;  // among its unit's instructions
    Unit unit = kValu;
  };

  // The result that is ready last decides.
  unsigned wait_for_sources(const Instruction& instruction) {
    Result latest;
    for (const UnitRange range : reads_of(instruction))
      for (unsigned unit = range.first; unit < range.end; ++unit)
        if (results_[unit].ready > latest.ready) latest = results_[unit];
    if (latest.ready <= cycle_) return 0;
    cycle_ = latest.ready;
    const uint32_t back = issued_[latest.unit] - latest.number + 1;
    if (latest.unit == kSalu) return kDelaySalu + 1;
    if (latest.unit == kTrans) return back <= 3 ? kDelayTrans + back : 0;
    return back <= 4 ? kDelayValu + back : 0;
  }

  void record_results(const Instruction& instruction, const OpInfo& row) {
    constexpr uint32_t kCycles[] = {kValuCycles, kTranscendentalCycles, kSaluCycles};
    const Unit kind = row.is_salu() ? kSalu : row.has(kTranscendental) ? kTrans : kValu;
    const Result result = {cycle_ + kCycles[kind], ++issued_[kind], kind};
    for (const UnitRange range : writes_of(instruction))
      std::fill(&results_[range.first], &results_[range.first] + (range.end - range.first), result);
  }

  uint32_t cycle_ = 0;
  std::array<uint32_t, 3> issued_ = {};
  std::array<Result, kUnitCount> results_ = {};
};

void add_hints(std::span<const Instruction> code, std::optional<Pipeline>& pipeline, std::vector<Instruction>& out) {
  constexpr size_t kNone = SIZE_MAX;
  size_t open_delay = kNone;  // an s_delay_alu that has room for a second dependence
  size_t clause_end = 0;
  for (size_t index = 0; index < code.size(); ++index) {
    const Instruction& instruction = code[index];
    if (index >= clause_end) {
      const size_t length = clause_length(code.subspan(index));
      clause_end = index + length;
      if (length > 1)
        out.push_back(
            {.op = Op::s_clause, .immediate = static_cast<uint16_t>(length - 1), .location = instruction.location});
    }
    if (const unsigned delay = pipeline ? pipeline->issue(instruction) : 0; delay != 0) {
      if (open_delay != kNone && out.size() - open_delay - 1 <= kLongestSkip) {
        out[open_delay].immediate |= pack_delay(0, static_cast<unsigned>(out.size() - open_delay - 1), delay);
        open_delay = kNone;
      } else {
        open_delay = out.size();
        out.push_back({.op = Op::s_delay_alu, .immediate = pack_delay(delay), .location = instruction.location});
      }
    }
    out.push_back(instruction);
  }
}

}  // namespace

void insert_issue_hints(AllocatedFunction& function, const Target& target) {
  std::optional<Pipeline> pipeline;
  if (is_available(Op::s_delay_alu, target)) pipeline.emplace();
  std::vector<Instruction> out;
  for (AllocatedBlock& block : function.blocks) {
    out.clear();
    out.reserve(block.instructions.size() * 3 / 2 + 1);
    add_hints(block.instructions, pipeline, out);
    if (out.size() != block.instructions.size()) block.instructions.swap(out);
  }
}

}  // namespace wavecc::machine
