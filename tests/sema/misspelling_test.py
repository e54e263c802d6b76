"""No error is swallowed: each name that a kernel reaches in the front end's cases is an error once it is misspelt."""
import re
import unittest
from pathlib import Path

from tools import outputs, programs
from tools.scratch import ScratchTest

CASES = Path(__file__).parent / "cases"
# Comments, literals and directives come first, so that the words in them are passed over.
PIECE = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|#(?:.*\\\n)*.*|\d[\w.\']*|(\w+)')
KEYWORDS = set("""alignas alignof auto bool break case catch char class concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit extern false final float for
    friend goto if inline int long mutable namespace new noexcept nullptr operator override private protected public
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this
    true try typedef typename union unsigned using virtual void volatile while BOTH CASE
    __attribute__ __device__ __global__ __host__""".split())
NO_NAME = "? ?"
# Other people's libraries, and tables of thousands of specializations, take too long to read some hundred times.
TOO_SLOW = {"eigen.cu", "glm.cu", "host_library.cu", "class_properties.cu", "validity.cu"}


def last_mentions(text):
    """The last mention of a name is a use of it, if it has any."""
    return {piece[1]: piece.span() for piece in PIECE.finditer(text) if piece[1] and piece[1] not in KEYWORDS}


class Misspelling(ScratchTest):
    def compiles(self, source, text, goal):
        self.write("changed.cu", text)
        result = programs.run([programs.WAVECC, "-w", "-arch=gfx1100", f"-I{CASES}", *outputs.flags(source), goal,
                               self.folder / "changed.cu", "-o", self.folder / "output"])
        if result.returncode != 0:
            self.assertRegex(result.stderr, r":\d+:\d+: error: ")
        return result.returncode == 0

    def swallowed_names(self, source):
        text = source.read_text()
        self.assertTrue(self.compiles(source, text, "--emit-ir"))
        for name, (start, end) in last_mentions(text).items():
            misspelt = f"{text[:end]}_typo{text[end:]}"
            if not self.compiles(source, misspelt, "--emit-ir"):
                continue
            is_reached = not self.compiles(source, text[:start] + NO_NAME + text[end:], "--emit-ir")
            # The program may still be valid, as when the name is probed for or never used. The host compiler decides.
            if is_reached and not self.compiles(source, misspelt, "-c"):
                yield f"{source.name}:{text.count(chr(10), 0, start) + 1}: {name}"

    def test_each_reached_name(self):
        sources = [source for source in sorted(CASES.glob("*.cu")) if source.name not in TOO_SLOW]
        self.assertEqual([name for source in sources for name in self.swallowed_names(source)], [])


if __name__ == "__main__":
    unittest.main()
