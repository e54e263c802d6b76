#!/usr/bin/env python3
"""Measures the front end beside clang's in one run: real headers, overloads under enable_if, and deep templates."""
from __future__ import annotations

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from bench.run import cell, compile_cost, print_table  # noqa: E402
from tools.programs import CLANG_CUDA, WAVECC, Command  # noqa: E402

TARGET = "gfx1100"
OUR_RUNS = 15
CLANG_RUNS = 3
OVERLOADS = 200
SHALLOW, DEEP = 100, 1000
CHAINS = 40

HEADERS = """#include <chrono>
#include <iostream>
#include <string>
#include <vector>
__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
"""
# What clang needs to read a kernel as plain C++.
NO_KEYWORDS = ["-x", "c++", "-D__global__=", "-D__device__="]


def overload_set() -> str:
    """Each call has all of the overloads as candidates, and one is viable."""
    text = "#include <type_traits>\ntemplate <int N> struct Tag { static constexpr int number = N; };\n"
    for number in range(OVERLOADS):
        condition = f"T::number == {number} && std::is_class<T>::value"
        text += f"template <class T> __device__ std::enable_if_t<{condition}, int> pick(T) {{ return {number}; }}\n"
    calls = " + ".join(f"pick(Tag<{number}>())" for number in range(OVERLOADS))
    return text + f"__global__ void sum(int* out) {{ *out = {calls}; }}\n"


def deep_templates(depth: int) -> str:
    """Several chains, so that they outweigh starting the process."""
    sums = " + ".join(f"Count<Wrap<Base<{chain}>, {depth}>::type>::sum" for chain in range(CHAINS))
    return f"""template <int> struct Base {{}};
template <class> struct Box {{}};
template <class T, int N> struct Wrap {{ using type = Box<typename Wrap<T, N - 1>::type>; }};
template <class T> struct Wrap<T, 0> {{ using type = T; }};
template <class T> struct Count {{ static constexpr int sum = 0; }};
template <class T> struct Count<Box<T>> {{ static constexpr int sum = Count<T>::sum + 1; }};
__global__ void count(int* out) {{ *out = {sums}; }}
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "input.cu", Path(folder) / "output"
        ours: Command = [WAVECC, "--genco", f"-arch={TARGET}", source, "-o", output]

        def compare(name: str, text: str, peer: Command) -> list[str]:
            source.write_text(text)
            first, second = compile_cost(ours, OUR_RUNS), compile_cost(peer, CLANG_RUNS)
            return [name, *(cell(first[key], second[key]) for key in first)]

        print_table("wavecc / clang", [
            ["", "CPU ms", "peak MB"],
            compare("four standard headers", HEADERS, [CLANG_CUDA, TARGET, source, output]),
            compare(f"{OVERLOADS} overloads", overload_set(), ["clang-22", "-fsyntax-only", *NO_KEYWORDS, source])])

        costs = []
        for depth in (DEEP, SHALLOW):
            source.write_text(deep_templates(depth))
            costs.append(compile_cost(ours, OUR_RUNS))
        print_table(f"Templates {DEEP} deep / {SHALLOW} deep", [
            ["", "CPU ms", "peak MB"], ["wavecc", *(cell(costs[0][key], costs[1][key]) for key in costs[0])]])


if __name__ == "__main__":
    main()
