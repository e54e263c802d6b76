"""The rules of docs/architecture.md, and the links between the pages."""
import functools
import re
import unittest

from tools.programs import ROOT

SHARED_STAGES = 4  # support, isa, encode and elf, which the runtime links


@functools.cache
def stages():
    return re.findall(r"^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)


def runtime_layers():
    rows = re.findall(r"^\| `runtime/(\w+)` \|[^|]*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    return {layer: re.findall("`(.*?)`", allowed) for layer, allowed in rows}


def anchors(page):
    """As GitHub makes them from the headings."""
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall("^#+ (.*)", page.read_text(), re.M)]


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

    def test_the_page_lists_every_folder_of_the_runtime(self):
        self.assertEqual(sorted(runtime_layers()), sorted(folder.name for folder in (ROOT / "runtime").iterdir()))

    def test_the_runtime_includes_only_what_the_page_allows(self):
        shared = [f"src/{stage}/" for stage in stages()[:SHARED_STAGES]]
        for layer, allowed in runtime_layers().items():
            for source in (ROOT / "runtime" / layer).rglob("*.*"):
                for name in re.findall(r'^#include "(\S+)"', source.read_text(), re.M):
                    path = f"src/{name}" if name.split("/")[0] in stages() else name
                    if path.startswith(("src/", "runtime/")):
                        self.assertTrue(path.startswith((f"runtime/{layer}/", *shared, *allowed)), f"{source}: {name}")

    def test_every_link_in_the_docs_leads_to_a_file_and_a_heading(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
                linked = page.parent / link if link else page
                self.assertTrue(linked.exists(), f"{page}: {link}")
                if anchor:
                    self.assertIn(anchor, anchors(linked), f"{page}: {link}")

    def test_the_readme_lists_every_page(self):
        for page in (ROOT / "docs").glob("*.md"):
            self.assertIn(f"(docs/{page.name})", (ROOT / "README.md").read_text())


if __name__ == "__main__":
    unittest.main()
