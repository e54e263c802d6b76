// Who may name a member or a base ([class.access]), from the most to the fewest.
#pragma once

#include <cstdint>

namespace wavecc::skim {

enum class Access : uint8_t { Public, Protected, Private };

}  // namespace wavecc::skim
