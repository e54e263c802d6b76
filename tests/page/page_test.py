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
seen.labels = all('#code .label');
seen.branches = all('#code .row').join().match(/s_cbranch\\w+ B\\d+/g);
seen.loops = all('#graph path.back').length;
seen.most_live = Math.max(...all('#code .live').map(Number));
const background = () => getComputedStyle(document.body).backgroundColor;
seen.backgrounds = [background(), (byId('theme').click(), background())];
byId('target').value = 'gfx906';
byId('target').dispatchEvent(new Event('change'));
seen.other_code = all('#code .row').join();
document.title = JSON.stringify(seen);
</script>"""


HEADER = """__device__ inline float twice(float x) {
  return x * 2.5f;
}
template <int N> __global__ void in_header(int* out) {
  out[threadIdx.x] = threadIdx.x * N;
}
"""

SEVERAL = """#include "k.h"
template __global__ void in_header<1234>(int*);
template __global__ void in_header<5678>(int*);
__global__ void calls(float* x) {
  float v = x[threadIdx.x];
  if (threadIdx.x < 5) x[threadIdx.x + 32] = v;
  v = expf(v);
  v += 1.25f;
  x[threadIdx.x] = twice(v);
}
__global__ void with_prologue(int* x) {
  volatile int local[40];
  local[x[0]] = 4321;
  x[1] = local[x[2]];
}
"""
LAUNCH = ["calls", "--grid", "1", "--block", "32", "f32[64]=iota"]

VISIT_SEVERAL = """<script>
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const rowWith = (text) => [...byId('code').children].find((row) => row.textContent.includes(text));
const choose = (id, text) => {
  byId(id).selectedIndex = [...byId(id).options].findIndex((option) => option.text.includes(text));
  byId(id).dispatchEvent(new Event('change'));
};
const source = () => [byId('file').value.split('/').at(-1), all('#source [aria-selected] .gutter')[0]].join(':');
const lanes = (name) => all(`#lanes-${name} td`);
seen.names = all('#function option');
seen.exec_masks = [];
while (byId('step').value !== byId('step').max) {
  byId('step-on').click();
  seen.exec_masks.push(lanes('exec').join(''));
}
choose('format', 'float');
seen.last_step = all('#code [aria-selected]')[0];
seen.results = all('#registers tr').join();
for (const _ of seen.exec_masks) byId('step-back').click();
choose('format', 'int');
seen.first_v0 = lanes('v0');
seen.shares = all('#source .share').map((text) => parseFloat(text) || 0);
rowWith('v_exp_f32').click();
seen.exp_line = source();
rowWith('0x40200000').click();
seen.inlined = [source(), all('.origin button')];
document.querySelector('.origin button:last-child').click();
seen.in_helper = source();
choose('function', '5678');
rowWith('0x162e').click();
seen.instance = [source(), all('#ir .linked').join()];
byId('bit-17').click();
seen.flip = [all('#bits b')[0], byId('flipped').textContent];
choose('file', 'k.cu');
byId('source-12').click();
seen.after_click = [byId('function').selectedOptions[0].text, all('#code .linked').join()];
choose('stage', 'promote');
seen.promoted = [all('#ir .removed').join(), all('#ir .row').length - all('#ir .removed, #ir .added').length];
byId('peak').click();
seen.peak = [byId('peak').textContent, all('#code [aria-selected] .live')[0]];
choose('target', 'gfx906');
choose('function', 'calls');
choose('function', 'with_prologue');
seen.prologue = source();
seen.has_run = !byId('run-section').hidden;
const width = () => byId('source').clientWidth;
const before = width();
document.querySelector('.divider').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
seen.growth = width() - before;
seen.state = history.state;
document.title = JSON.stringify(seen);
</script>"""

VISIT_AGAIN = """<script>
window.scrollTo(0, 0);
byId('code').lastChild.click();
document.title = JSON.stringify({
  scroll: window.scrollY, can_scroll: document.documentElement.scrollHeight > innerHeight,
  controls: [byId('target').value, byId('function').selectedOptions[0].text], code: byId('code').textContent});
</script>"""


def make_page(files: dict[str, str], *options: str) -> str:
    if shutil.which("chromium") is None and os.environ.get("CI") != "true":
        raise unittest.SkipTest("chromium is not installed")
    with tempfile.TemporaryDirectory() as name:
        for file, text in files.items():
            Path(name, file).write_text(text)
        succeed([BUILD / "bin/waveisa", "html", Path(name, "k.cu"), "-o", Path(name, "k.html"), *options])
        return Path(name, "k.html").read_text()


def visit(page: str, width: int = 1400) -> Any:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "visit.html").write_text(page)
        # Chromium's sandbox does not start for root, which is who runs tests in a container.
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        document = succeed(["chromium", "--headless", *sandbox, "--disable-gpu", "--disable-background-networking",
                            f"--user-data-dir={folder / 'profile'}", f"--window-size={width},800", "--dump-dom",
                            (folder / "visit.html").as_uri()]).stdout
    return json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", document)[0]))


class SeveralKernels(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        page = make_page({"k.cu": SEVERAL, "k.h": HEADER}, "--", *LAUNCH)
        cls.seen = visit(page + VISIT_SEVERAL)
        going_back = f"<script>history.replaceState({json.dumps(cls.seen['state'])}, '')</script><header>"
        cls.again = visit(page.replace("<header>", going_back, 1) + VISIT_AGAIN, width=500)

    def test_names_are_as_in_the_source(self):
        self.assertIn("void in_header<1234>(int*)", self.seen["names"])

    def test_an_instance_has_its_own_ir_and_its_header(self):
        place, linked = self.seen["instance"]
        self.assertEqual(place, "k.h:5")
        self.assertIn("5678", linked)
        self.assertNotIn("1234", linked)

    def test_a_prologue_leads_to_its_own_kernel(self):
        self.assertIn(self.seen["prologue"], [f"k.cu:{line}" for line in range(11, 16)])

    def test_a_line_of_another_kernel_shows_that_kernel(self):
        name, linked = self.seen["after_click"]
        self.assertEqual(name, "with_prologue(int*)")
        self.assertIn("0x10e1", linked)

    def test_inlined_code_is_linked_to_its_call(self):
        self.assertEqual(self.seen["exp_line"], "k.cu:7")
        self.assertEqual(self.seen["inlined"], ["k.cu:9", ["k.cu:9", "k.h:2"]])
        self.assertEqual(self.seen["in_helper"], "k.h:2")

    def test_a_selection_leaves_a_narrow_window_where_it_is(self):
        self.assertEqual((self.again["scroll"], self.again["can_scroll"]), (0, True))

    def test_after_going_back_the_controls_and_the_panes_agree(self):
        self.assertEqual(self.again["controls"], ["gfx906", "with_prologue(int*)"])
        self.assertIn("scratch_store_dword", self.again["code"])

    def test_the_peak_can_be_found(self):
        self.assertEqual(self.seen["peak"][0], f"Peak: {self.seen['peak'][1]} live VGPRs")

    def test_panes_can_be_resized(self):
        self.assertAlmostEqual(self.seen["growth"], 24, delta=1)

    def test_a_pass_shows_what_it_changed(self):
        removed, unchanged = self.seen["promoted"]
        self.assertIn("load $", removed)
        self.assertGreater(unchanged, 3)

    def test_a_flipped_bit_names_another_register(self):
        text, flipped = self.seen["flip"]
        number = int(re.search(r" v(\d+),", text)[1])
        self.assertEqual(flipped, "With bit 17 flipped: " + text.replace(f" v{number},", f" v{number ^ 1},", 1))

    def test_a_wave_can_be_stepped_through_both_ways(self):
        self.assertIn("1" * 5 + "0" * 27, self.seen["exec_masks"])
        self.assertIn("s_endpgm", self.seen["last_step"])
        self.assertIn("5.625" + "9.9207", self.seen["results"])
        self.assertEqual(self.seen["first_v0"], [str(lane) for lane in range(32)])
        self.assertFalse(self.seen["has_run"])

    def test_the_profile_stands_beside_the_source(self):
        self.assertGreater(self.seen["shares"][4], 0)
        self.assertEqual(self.seen["shares"][12], 0)


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = make_page({"k.cu": SOURCE})
        cls.seen = visit(cls.page + VISIT)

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

    def test_each_branch_leads_to_a_label(self) -> None:
        self.assertLessEqual({branch.split()[1] + ":" for branch in self.seen["branches"]}, set(self.seen["labels"]))

    def test_colours_and_target_can_be_switched(self) -> None:
        self.assertNotEqual(*self.seen["backgrounds"])
        self.assertIn("global_store_dword", self.seen["other_code"])


if __name__ == "__main__":
    unittest.main()
