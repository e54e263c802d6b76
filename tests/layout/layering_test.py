"""The rules of docs/architecture.md, and the links between the pages."""
import re
import unittest

from tools.programs import ROOT


def stages():
    return re.findall(r"^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)


class Layering(unittest.TestCase):
    def test_the_page_lists_every_folder(self):
        self.assertEqual(sorted(stages()), sorted(folder.name for folder in (ROOT / "src").iterdir()))

    def test_no_include_goes_against_the_flow(self):
        order = stages()
        for position, stage in enumerate(order):
            forbidden = {*order[position + 1:], "runtime"}
            for source in [*(ROOT / "src" / stage).rglob("*.cpp"), *(ROOT / "src" / stage).rglob("*.h")]:
                included = set(re.findall(r'^#include "(\w+)/', source.read_text(), re.M))
                self.assertEqual(included & forbidden, set(), source)

    def test_the_runtime_has_layers_too(self):
        faces = {"cudart", "driver", "faces", "nvml", "nvrtc", "blas"}
        for layer, forbidden in {"hsa": {"core", *faces}, "core": {"emu", *faces}, "cudart": faces - {"cudart"},
                                 "driver": {"cudart", "faces"}}.items():
            for source in (ROOT / "runtime" / layer).iterdir():
                included = set(re.findall(r'^#include "runtime/(\w+)/', source.read_text(), re.M))
                self.assertEqual(included & forbidden, set(), source)

    def test_every_link_in_the_docs_leads_to_a_file(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / link).exists(), f"{page}: {link}")


if __name__ == "__main__":
    unittest.main()
