"""Runs every command in the lessons and compares what it prints. With --update, rewrites the lessons instead."""
from __future__ import annotations

import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile

from tools.programs import BUILD, ROOT

LESSONS = ROOT / "docs/learn"
SESSION = re.compile(r"(?<=^```console\n).*?(?=^```)", re.MULTILINE | re.DOTALL)


def transcript(session: str, folder: str) -> str:
    """The session's commands, each followed by what it prints now."""
    environment = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "WAVECC_DEVICE": "emu"}
    text = ""
    for command in re.findall(r"^\$ (.*)", session, re.MULTILINE):
        result = subprocess.run(["sh", "-c", command], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60)
        text += f"$ {command}\n{result.stdout}"
    return text


def with_fresh_output(lesson: str) -> str:
    """Each lesson starts in a folder of its own, so that none depends on another's files."""
    with tempfile.TemporaryDirectory() as folder:
        for source in [*LESSONS.glob("*.s"), *LESSONS.glob("*.cu")]:
            shutil.copy(source, folder)
        text, sessions = SESSION.subn(lambda session: transcript(session[0], folder), lesson)
    assert sessions > 0
    return text


def main() -> int:
    lessons = sorted(LESSONS.glob("[0-9]*.md"))
    assert lessons
    status = 0
    for path in lessons:
        written = path.read_text()
        fresh = with_fresh_output(written)
        if sys.argv[1:] == ["--update"]:
            path.write_text(fresh)
        elif fresh != written:
            sys.stdout.writelines(difflib.unified_diff(written.splitlines(True), fresh.splitlines(True), path.name))
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
