"""Csmith's programs as kernels."""
from __future__ import annotations

import random
import re
import subprocess
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

OPTIONS = ["--lang-cpp", "--cpp11", "--no-argc", "--concise", "--max-funcs", "4", "--max-block-depth", "3",
           "--max-block-size", "3", "--max-expr-complexity", "7", "--max-array-dim", "2",
           "--max-array-len-per-dim", "4", "--max-struct-fields", "5"]
SHORTEST, LONGEST = 3000, 16000

# Many of Csmith's programs never end. The host counts their steps, so that they are left out in a repeatable way.
COUNT_STEPS = """#ifndef __CUDACC__
#define for(...) for (__VA_ARGS__) if (spend_step()) {} else
#define goto if (spend_step()) {} else goto
#endif
"""


def program_text(chooser: random.Random, folder: Path) -> str:
    while True:
        command = ["csmith", "--seed", str(chooser.getrandbits(31)), *OPTIONS]
        text = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
        if SHORTEST <= len(text) <= LONGEST:
            return text


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The kernel's text, blocks and threads.

    Half of the programs keep their variables in global memory, for one thread. In the others each thread has its own,
    as the members of a local object, so that they live in registers and scratch memory.
    """
    text = program_text(chooser, folder)
    text = re.sub(r"(?m)^(#include.*|//.*|static long __undefined;|.*(platform_main_|crc32_gentab).*)$", "", text)
    text = re.sub(r"transparent_crc\((.*), \".*", r"hash = mix(hash, \1);", text)
    text = re.sub(r"(?m)^.*print_hash_value.*$", "", text)
    text = re.sub(r"(?m)^ *(?=.*operator=)", "__device__ ", text).replace("memcpy(", "__builtin_memcpy(")
    if re.search(r"&[gl]_[\w\[\]]+\.f", text):  # A pointer to a packed member would be misaligned.
        text = re.sub(r"(?m)^#pragma pack.*$", "", text)
    program, main = text.split("int main (void)")
    main = main.replace("{", "{\nuint32_t hash = 0;", 1).replace("return 0", "return hash")
    main = "static uint32_t checksum()" + main
    start = re.search(r"(?m)^static ", program + main)
    assert start
    types, members = program[:start.start()], program[start.start():] + main
    if chooser.random() < 0.5:
        members = re.sub(r"(?m)^static ", "static __device__ ", members)
        call, threads = "checksum()", 1
    else:
        members = re.sub(r"(?m)^static .*func_\d+\(.*\);$", "", members)
        members = re.sub(r"(?m)^static (.*\))$", r"__device__ \1", members)
        members = "struct Program {\n" + re.sub(r"(?m)^static ", "", members) + "};\n"
        call, threads = "Program().checksum()", 3
    kernel = ("__global__ void kernel(unsigned* out, const unsigned*) "
              f"{{ out[threadIdx.x * {WORDS_PER_THREAD}] = {call}; }}\n")
    return re.sub(r"\n\s*\n", "\n", f"{COUNT_STEPS}{types}{members}{kernel}#undef for\n#undef goto\n"), 1, threads
