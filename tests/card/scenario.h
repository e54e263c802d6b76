// A test program is a list of scenarios, of which its argument names one. Each has a process to itself.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define CUDA(...) EXPECT((__VA_ARGS__) == cudaSuccess)
#define SCENARIO(name) \
  Scenario { #name, name }

inline void expect(bool holds, const char* text, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d: %s does not hold\n", line, text);
  std::_Exit(1);
}

struct Scenario {
  const char* name;
  void (*run)();
};

inline int run_scenario(const char* name, std::initializer_list<Scenario> scenarios) {
  for (const Scenario& scenario : scenarios) {
    if (std::strcmp(scenario.name, name) != 0) continue;
    scenario.run();
    return 0;
  }
  return 2;
}
