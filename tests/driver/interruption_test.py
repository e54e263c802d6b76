"""An interrupted tool leaves no temporary file and no child behind."""
from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from tools.programs import BUILD
from tools.scratch import ScratchTest

# A host compiler that, like the real one, leaves its work to a child. It preprocesses, and never finishes compiling.
SLOW_COMPILER = f"""#!{sys.executable}
import os, signal, subprocess, sys
if "-E" in sys.argv:
    os.execvp("g++", ["g++"] + sys.argv[1:])
signal.signal(signal.SIGINT, signal.SIG_DFL)
child = subprocess.Popen(["sleep", "100"])
with open("starting", "w") as file:
    print(os.getpid(), child.pid, file=file)
os.rename("starting", "started")
child.wait()
"""
# Only the host compiler finds a launch in a generic lambda, so waveisa starts it too.
SOURCE = """template <class T> __global__ void k(T) {}
void f() { [](auto x) { k<<<1, 1>>>(x); }(1); }
"""
PATIENCE_SECONDS = 60


class Interruption(ScratchTest):
    def start(self, *command: str | Path, ignored: signal.Signals | None = None) -> subprocess.Popen[str]:
        def set_signals() -> None:
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(each, signal.SIG_IGN if each == ignored else signal.SIG_DFL)

        self.write("k.cu", SOURCE)
        self.write("slow", SLOW_COMPILER).chmod(0o755)
        (self.folder / "tmp").mkdir(exist_ok=True)
        (self.folder / "started").unlink(missing_ok=True)
        process = subprocess.Popen([*command, "-arch=gfx906", "-ccbin", "./slow", "k.cu"], cwd=self.folder,
                                   env={**os.environ, "TMPDIR": str(self.folder / "tmp")}, stderr=subprocess.PIPE,
                                   text=True, start_new_session=True, preexec_fn=set_signals)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self.folder / "started").exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.assertNotEqual(list((self.folder / "tmp").iterdir()), [])
        return process

    def assert_ends_cleanly(self, process: subprocess.Popen[str], cause: signal.Signals) -> None:
        self.assertEqual(process.communicate(timeout=PATIENCE_SECONDS)[1], "")
        self.assertEqual(process.returncode, -cause)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        for child in self.read("started").decode().split():
            status = Path("/proc", child, "status")
            self.assertTrue(not status.exists() or "zombie" in status.read_text())

    def test_a_signal_to_the_tool_alone(self) -> None:
        for command in ((BUILD / "bin/wavecc", "-c"), (BUILD / "bin/waveisa", "html")):
            for cause in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                with self.subTest(f"{command} {cause}"):
                    process = self.start(*command)
                    process.send_signal(cause)
                    self.assert_ends_cleanly(process, cause)

    def test_control_c_which_reaches_the_children_too(self) -> None:
        process = self.start(BUILD / "bin/wavecc")
        os.killpg(process.pid, signal.SIGINT)
        self.assert_ends_cleanly(process, signal.SIGINT)

    def test_nohup_is_respected(self) -> None:
        process = self.start(BUILD / "bin/wavecc", ignored=signal.SIGHUP)
        process.send_signal(signal.SIGHUP)
        with self.assertRaises(subprocess.TimeoutExpired):
            process.wait(timeout=0.3)
        process.send_signal(signal.SIGTERM)
        self.assert_ends_cleanly(process, signal.SIGTERM)


if __name__ == "__main__":
    unittest.main()
