// The host's own standard library in kernels.
// flags: --expt-relaxed-constexpr
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <complex>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

#include "../../lower/cases/agree.cuh"

static_assert(__atomic_always_lock_free(1, 0), "only the host compiler can tell");

CASE(containers) {
  const std::array<int, 5> numbers{5, seed, 3, 1, 4};
  log(*std::max_element(numbers.begin(), numbers.end()));
  const std::optional<int> odd = seed % 2 ? std::optional<int>(seed) : std::nullopt;
  log(odd.value_or(8));
  const std::variant<int, float> either = seed;
  log(std::visit([](auto content) { return static_cast<int>(content) * 2; }, either));
  log(std::apply([](auto... each) { return static_cast<int>((each + ...)); }, std::make_tuple(1, 2.5f, seed)));
  const std::string_view text = "hello world";
  log(text.substr(seed).find('w'));
}

CASE(numbers) {
  log(std::chrono::duration_cast<std::chrono::seconds>(std::chrono::milliseconds(seed * 1500)).count());
  const std::complex<double> point(seed, 2);
  log((point * point).real());
  log(std::gcd(seed * 6, 15));
  log(std::sqrt(16.0f * seed * seed));
}

CASE(exception_specifications) {
  log(noexcept(sqrtf(1)));
  log(noexcept(std::sqrt(1.0)));
  log(noexcept(memcpy(&seed, &seed, 0)));
  log(noexcept(printf("")));
  log(noexcept(std::move(seed)));
}
