"""No tool writes over a file that it reads, however the path is spelt."""
from __future__ import annotations

import unittest
from pathlib import Path

from tools.programs import BUILD
from tools.scratch import ScratchTest

KERNEL = """#include "both.h"
#ifndef __CUDA_ARCH__
#include "host.h"
#endif
extern "C" __global__ void k(int* in, int* out) { *out = *in + 1; }
"""


class Overwriting(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("k.cu", KERNEL)
        for header in ("both.h", "host.h", "plain.h"):
            self.write(header, f"// {header}\n")
        self.write("main.cpp", '#include "plain.h"\nint main() {}\n')

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused(self, line: str) -> None:
        tool, *arguments = line.split()
        before = self.files()
        with self.subTest(line):
            self.assertIn("would overwrite", self.run_command(BUILD / "bin" / tool, *arguments, status=1).stderr)
            self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_every_spelling_of_a_path(self) -> None:
        (self.folder / "below").mkdir()
        (self.folder / "soft").symlink_to("k.cu")
        (self.folder / "hard").hardlink_to(self.folder / "k.cu")
        (self.folder / "here").symlink_to(".")
        for path in ("k.cu", "./k.cu", "below/../k.cu", "soft", "hard", "here/k.cu"):
            self.assert_refused(f"wavecc -c k.cu -o {path}")
            self.assert_refused(f"waveisa html -arch=gfx906 k.cu -o {path}")

    def test_headers_rules_and_option_files(self) -> None:
        self.write("first.cu", "")
        self.write("options", "--genco k.cu")
        self.write("libx.a", "!<arch>\n")
        for arguments in ("--genco k.cu -o both.h", "-c k.cu -o host.h", "-E k.cu -o host.h", "-M k.cu -MF k.cu",
                          "-c k.cu -MD -MF both.h", "-c first.cu k.cu -MD -MF host.h", "-c main.cpp -o plain.h",
                          "-E main.cpp -o plain.h", "-c main.cpp -MMD -MF plain.h", "main.cpp -o plain.h",
                          "@options -o options", "main.cpp -L. -lx -o libx.a"):
            self.assert_refused(f"wavecc {arguments}")
        self.assert_refused("waveisa html -arch=gfx906 k.cu -o both.h")

    def test_default_names(self) -> None:
        for name in ("k.s", "k.d", "a.out", "k.html"):
            self.write(name, KERNEL)
        for line in ("wavecc -x cu -S k.s", "wavecc -x cu -c -MD k.d", "wavecc -x cu a.out",
                     "waveisa html -arch=gfx906 -x cu k.html"):
            self.assert_refused(line)

    def test_kept_files_take_other_names(self) -> None:
        self.wavecc("-c", "main.cpp", "-o", "k.o")
        self.write("k.host.ii", "// a header\n")
        self.write("host.h", '#include "k.host.ii"\n')
        before = self.files()
        self.wavecc("-keep", "k.cu", "k.o", "-run")
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        self.assertIn(b"__wavecc_launch", self.read("k-2.host.ii"))

    def test_the_assembler_and_the_disassembler(self) -> None:
        self.wavecc("-S", "k.cu")
        self.wavecc("--genco", "k.cu")
        self.write("listing.hsaco", self.read("k.s"))
        for arguments in ("asm k.s -o ./k.s", "asm listing.hsaco", "disasm k.hsaco -o ./k.hsaco",
                          "explain k.hsaco -o ./k.hsaco"):
            self.assert_refused(f"waveisa {arguments}")

    def test_the_launcher_writes_back_only_what_is_asked(self) -> None:
        self.wavecc("--genco", "-lineinfo", "k.cu")
        launch = "k.hsaco k --grid 1 --block 1"
        self.run_command(BUILD / "bin/waverun", *launch.split(), "i32[1]=iota", "out:x.npy:i32[1]")
        for arguments in ("in:x.npy out:./x.npy:i32[1]", "in:x.npy out:./k.hsaco:i32[1]",
                          "in:x.npy i32[1] --coverage x.npy", "in:x.npy i32[1] --coverage k.cu"):
            self.assert_refused(f"waverun {launch} {arguments}")
        self.run_command(BUILD / "bin/waverun", *launch.split(), "in:x.npy", "inout:x.npy")
        self.assertEqual(self.read("x.npy")[-4:], (2).to_bytes(4, "little"))

    def test_a_device_may_be_both(self) -> None:
        self.assertEqual(self.wavecc("-x", "cu", "--genco", "/dev/null", "-o", "/dev/null").stderr, "")


if __name__ == "__main__":
    unittest.main()
