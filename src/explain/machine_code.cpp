// A linear sweep: every instruction starts where the last one ended.
#include "explain/machine_code.h"

#include <algorithm>
#include <cstring>

#include "encode/decoder.h"

namespace wavecc::explain {

std::optional<uint64_t> CodeLine::branch_target() const {
  if (!instruction || !info(instruction->op).has(isa::kBranch)) return std::nullopt;
  return end() + 4 * static_cast<int16_t>(instruction->immediate);
}

std::vector<CodeLine> decode_code(const elf::CodeObject& object, uint64_t address, uint64_t size) {
  std::span<const uint8_t> bytes = object.bytes_at(address);
  bytes = bytes.first(std::min<uint64_t>(bytes.size(), size));
  std::vector<CodeLine> lines;
  while (bytes.size() >= 4) {
    CodeLine& line = lines.emplace_back();
    line.address = address;
    line.bits.size = static_cast<unsigned>(std::min(line.bits.words.size(), bytes.size() / 4));
    std::memcpy(line.bits.words.data(), bytes.data(), 4 * line.bits.size);
    const auto decoded = encode::decode(line.bits.view(), *object.target);
    if (decoded) line.instruction = decoded->instruction;
    line.bits.size = decoded ? decoded->size : 1;
    std::fill(line.bits.words.begin() + line.bits.size, line.bits.words.end(), 0);
    address = line.end();
    bytes = bytes.subspan(4 * line.bits.size);
  }
  return lines;
}

}  // namespace wavecc::explain
