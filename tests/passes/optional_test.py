"""Programs give their recorded output with every optional pass left out, so that a miscompile can be bisected."""
import unittest

from tools.programs import FURTHER_TARGETS, USUAL_TARGETS, all_programs, succeed
from tools.scratch import ScratchTest

PROGRAMS = ("half_precision", "shifts_and_wide_arithmetic", "recursion_and_function_pointers")
TARGETS = USUAL_TARGETS + FURTHER_TARGETS


class NoOptionalPass(ScratchTest):
    def test_programs_still_work(self):
        chosen = [program for program in all_programs() if program.name in PROGRAMS]
        self.assertEqual(len(chosen), len(PROGRAMS))
        for program in chosen:
            executable = self.folder / program.name
            succeed([*program.build_command(TARGETS, executable), "--stop-after=0"])
            for target in TARGETS:
                with self.subTest(program=program.name, target=target):
                    program.check(executable, target, {"WAVECC_CHECK": "1"})


if __name__ == "__main__":
    unittest.main()
