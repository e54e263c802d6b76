// The product runs on any x86-64, so hot functions are built again for hosts with AVX2 and with AVX-512, and one build
// is chosen at run time.
#pragma once

namespace wavecc::emu {

enum class HostVectors { Baseline, Avx2, Avx512 };

inline HostVectors widest_host_vectors() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    const bool has_avx512 =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? HostVectors::Avx512 : HostVectors::Avx2;
  }
#endif
  return HostVectors::Baseline;
}

// Tests lower it. It is found on first use, since a copy of the runtime that is not chosen must run no code.
inline HostVectors& host_vectors() {
  static HostVectors vectors = widest_host_vectors();
  return vectors;
}

// Each build takes in the function's body and all that it calls, apart from what is noinline or in another file.
template <auto kFunction>
struct HostBuilds;

template <typename Result, typename... Arguments, Result (*kFunction)(Arguments...)>
struct HostBuilds<kFunction> {
  [[gnu::flatten]] static Result baseline(Arguments... arguments) { return kFunction(arguments...); }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static Result avx2(Arguments... arguments) {
    return kFunction(arguments...);
  }
  [[gnu::flatten, gnu::target("avx512bw,avx512dq,avx512vl,fma,bmi,bmi2,popcnt")]] static Result avx512(
      Arguments... arguments) {
    return kFunction(arguments...);
  }
#endif

  static auto best() -> Result (*)(Arguments...) {
#ifdef __x86_64__
    if (const HostVectors vectors = host_vectors(); vectors != HostVectors::Baseline)
      return vectors == HostVectors::Avx512 ? avx512 : avx2;
#endif
    return baseline;
  }
};

}  // namespace wavecc::emu
