#include "support/compression.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "support/error.h"

namespace wavecc {
namespace {

constexpr size_t kShortestCopy = sizeof(uint64_t);
constexpr size_t kLongestCopy = 1 << 16;  // so that a few damaged bytes cannot ask for all of memory
constexpr unsigned kDigitBits = 7;
constexpr uint8_t kMoreDigits = 1 << kDigitBits;

void append_number(std::string& out, size_t number) {
  for (; number >= kMoreDigits; number >>= kDigitBits) out += static_cast<char>(number | kMoreDigits);
  out += static_cast<char>(number);
}

void append_bytes(std::string& out, std::string_view bytes) {
  append_number(out, bytes.size());
  out += bytes;
}

void require_intact(bool holds) {
  if (!holds) throw InputError("the compressed text is damaged");
}

size_t take_number(std::string_view& in) {
  size_t number = 0;
  for (unsigned shift = 0;; shift += kDigitBits) {
    require_intact(!in.empty() && shift < 8 * sizeof number);
    const auto digit = static_cast<uint8_t>(in[0]);
    in.remove_prefix(1);
    number |= static_cast<size_t>(digit % kMoreDigits) << shift;
    if (digit < kMoreDigits) return number;
  }
}

// Where each hash of kShortestCopy bytes was last seen.
class Sightings {
 public:
  explicit Sightings(std::string_view text)
      : text_(text), bits_(std::clamp<int>(std::bit_width(text.size() / kShortestCopy), 8, 18)), last_(1U << bits_) {}

  size_t exchange(size_t position) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    uint64_t bytes = 0;
    std::memcpy(&bytes, text_.data() + position, sizeof bytes);
    return std::exchange(last_[bytes * kGoldenRatio >> (64 - bits_)], position);
  }

 private:
  std::string_view text_;
  int bits_;
  std::vector<size_t> last_;
};

}  // namespace

std::string compress(std::string_view text) {
  std::string out;
  Sightings sightings(text);
  size_t written = 0;
  for (size_t at = 1; at + kShortestCopy <= text.size();) {
    const size_t earlier = sightings.exchange(at);
    const std::string_view ahead = text.substr(at, kLongestCopy);
    const size_t length = std::mismatch(ahead.begin(), ahead.end(), text.begin() + earlier).first - ahead.begin();
    if (length < kShortestCopy) {
      ++at;
      continue;
    }
    append_bytes(out, text.substr(written, at - written));
    append_number(out, length);
    append_number(out, at - earlier);
    written = at += length;
  }
  append_bytes(out, text.substr(written));
  return out;
}

std::string decompress(std::string_view packed) {
  std::string text;
  while (true) {
    const size_t count = take_number(packed);
    require_intact(count <= packed.size());
    text += packed.substr(0, count);
    packed.remove_prefix(count);
    if (packed.empty()) return text;
    const size_t length = take_number(packed);
    const size_t distance = take_number(packed);
    require_intact(length <= kLongestCopy && distance != 0 && distance <= text.size());
    // A copy may overlap what it writes.
    for (size_t left = length; left != 0; left -= std::min(left, distance))
      text.append(text, text.size() - distance, std::min(left, distance));
  }
}

}  // namespace wavecc
