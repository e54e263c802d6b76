"""Opens the page of `waveisa html` in headless Chromium, and uses it by mouse and by keyboard."""
from __future__ import annotations

import html
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any

from tools.programs import BUILD, succeed

SOURCE = """// </script><b id="injected">&amp; "quotes" \\ <!-- stay text
__global__ void sum_rows(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[threadIdx.x * n + i];
  out[threadIdx.x] = sum * 3.5f;
}
"""

# Runs after the page's own script, and leaves what it saw in the document's title.
VISIT = """<script>
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const press = (pane, key) => byId(pane).dispatchEvent(new KeyboardEvent('keydown', {key}));
seen.first_line = all('#source .row')[0];
seen.is_injected = byId('injected') !== null;
byId('source-3').dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));
seen.hovered_code = all('#code .hovered').join();
seen.hovered_ir = all('#ir .hovered').join();
byId('source-4').click();
[...document.querySelectorAll('#code .linked')].find((row) => row.textContent.includes('0x40600000')).click();
seen.clicked = byId('bits').textContent;
press('code', 'End');
seen.last = byId('bits').textContent;
press('code', 'Home');
press('code', 'ArrowDown');
seen.current = byId('code').getAttribute('aria-activedescendant');
seen.loops = all('#graph path.back').length;
seen.most_live = Math.max(...all('#code .live').map(Number));
const background = () => getComputedStyle(document.body).backgroundColor;
seen.backgrounds = [background(), (byId('theme').click(), background())];
byId('target').value = 'gfx906';
byId('target').dispatchEvent(new Event('change'));
seen.other_code = all('#code .row').join();
document.title = JSON.stringify(seen);
</script>"""


class PageTest(unittest.TestCase):
    page: str
    seen: dict[str, Any]

    @classmethod
    def setUpClass(cls) -> None:
        if shutil.which("chromium") is None and os.environ.get("CI") != "true":
            raise unittest.SkipTest("chromium is not installed")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "k.cu").write_text(SOURCE)
            succeed([BUILD / "bin/waveisa", "html", folder / "k.cu", "-o", folder / "k.html"])
            cls.page = (folder / "k.html").read_text()
            (folder / "visit.html").write_text(cls.page + VISIT)
            # Chromium's sandbox does not start for root, which is who runs tests in a container.
            sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
            document = succeed(["chromium", "--headless", *sandbox, "--disable-gpu", "--disable-background-networking",
                                f"--user-data-dir={folder / 'profile'}", "--dump-dom",
                                (folder / "visit.html").as_uri()]).stdout
        cls.seen = json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", document)[0]))

    def test_loads_nothing(self) -> None:
        self.assertNotRegex(self.page, r"https?:|\b(src|href)=")

    def test_source_stays_text(self) -> None:
        self.assertEqual(self.seen["first_line"], "1" + SOURCE.splitlines()[0])
        self.assertFalse(self.seen["is_injected"])

    def test_hovering_links_the_panes(self) -> None:
        self.assertIn("global_load", self.seen["hovered_code"])
        self.assertNotIn("global_store", self.seen["hovered_code"])
        self.assertIn("load", self.seen["hovered_ir"])

    def test_a_click_opens_the_bit_fields(self) -> None:
        self.assertIn("which as an f32 is 3.5", self.seen["clicked"])

    def test_keys_move_through_the_code(self) -> None:
        self.assertIn("SOPP", self.seen["last"])
        self.assertEqual(self.seen["current"], "code-1")

    def test_the_loop_and_live_registers_are_drawn(self) -> None:
        self.assertGreater(self.seen["loops"], 0)
        self.assertGreater(self.seen["most_live"], 2)

    def test_colours_and_target_can_be_switched(self) -> None:
        self.assertNotEqual(*self.seen["backgrounds"])
        self.assertIn("global_store_dword", self.seen["other_code"])


if __name__ == "__main__":
    unittest.main()
