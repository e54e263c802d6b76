// Three-way comparison, and the comparisons that are rewritten or defaulted ([over.match.oper], [class.compare]).
// flags: -std=c++20 --expt-relaxed-constexpr
#include <array>
#include <compare>
#include <tuple>

#include "../../lower/cases/agree.cuh"

template <class Ordering> BOTH int sign(Ordering order) { return order < 0 ? -1 : order > 0 ? 1 : order == 0 ? 0 : 2; }

struct Version {
  int numbers[2];
  auto operator<=>(const Version&) const = default;
};
struct Release : Version {
  float weight;
  auto operator<=>(const Release&) const = default;
};
struct Length {
  int metres;
  BOTH std::weak_ordering operator<=>(int other) const { return metres <=> other; }
  BOTH bool operator==(int other) const { return metres == other; }
};

CASE(built_in) {
  const float unordered = __builtin_nanf("");
  const int pair[2] = {};
  log(sign(seed <=> 3));
  log(sign(seed * 0.5 <=> 1));
  log(sign(unordered <=> 1.0f));
  log(sign(pair + seed % 2 <=> pair + 1));
}

CASE(defaulted_and_rewritten) {
  const Release left{{{1, seed % 3}}, seed * 0.25f}, right{{{1, 1}}, 1};
  log(sign(left <=> right));
  log(left < right);
  log(left != right);
  log(4 < Length{seed});
  log(4 != Length{seed});
  log(sign(4 <=> Length{seed}));
}

CASE(of_the_library) {
  log(sign(std::array{1, seed} <=> std::array{1, 4}));
  log(std::tuple(seed % 2, 2.0) >= std::tuple(1, seed * 0.5));
}
