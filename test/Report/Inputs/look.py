"""Opens reports in Chromium. Usage: look.py SOURCE_FOLDER SCRATCH_FOLDER"""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

SOURCE, SCRATCH = map(Path, sys.argv[1:3])

# The tip that the pointer would show over each of some elements of a tile.
POINT_AT = """
const [picture, places] = arguments;
picture.scrollIntoView({block: "center"});
const box = picture.getBoundingClientRect(), size = picture.viewBox.baseVal;
return places.map(([row, column]) => document.elementFromPoint(
    box.left + (column + 0.5) * box.width / size.width,
    box.top + (row + 0.5) * box.height / size.height).textContent);
"""


def number(text):
    return int(text.replace(",", ""))


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium-headless-shell")
        # Its sandbox does not start for root. It needs no network.
        options.add_argument("--no-sandbox")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.add_argument("--window-size=1500,1000")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service("chromedriver"), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def find(self, selector, within=None):
        return (within or self.browser).find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(node => node.textContent)",
            selector,
        )

    def open(self, program):
        """Returns the remarks, as the compiler prints them."""
        page = SCRATCH / f"{self.id()}.html"
        command = ["tile-compile", program, "--explain", "--report", page]
        printed = subprocess.run(command, check=True, capture_output=True).stderr
        self.browser.get(page.as_uri())
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.find("script, img, link, iframe, [src]"), [])
        dead = self.browser.execute_script(
            "return [...document.querySelectorAll('[href]')]"
            ".map(node => node.getAttribute('href')).filter(place =>"
            " place[0] != '#' || !document.getElementById(place.slice(1)))"
        )
        self.assertEqual(dead, [])
        pattern = r":(\d+):\d+: remark: (.*)"
        remarks = re.findall(pattern, printed.decode(errors="replace"))
        shown = self.browser.execute_script(
            "return [...document.querySelectorAll('.line .note:not(.warning) span')]"
            ".map(node => [node.closest('.line').id.slice(1), node.textContent])"
        )
        self.assertEqual(set(map(tuple, shown)), set(remarks))
        assembled = re.findall(r"thread \d+ registers, in (\w+)", str(remarks))
        if assembled:
            self.assertEqual(set(self.texts(".kernel > summary b")), set(assembled))
        return "\n".join(text for _, text in remarks)

    def lanes(self, kernel):
        names = [re.sub(r" \d+%", "", name.text) for name in self.find(".name", kernel)]
        return dict(zip(names, self.find(".timeline .lane", kernel), strict=True))

    def test_text_stays_text(self):
        text = (SOURCE / "test/Report/Inputs/slow.mlir").read_text(encoding="utf-8")
        text = text.replace("@pad", "@\"<i title='\\22'>\"")
        program = SCRATCH / "<u>&amp;'\".mlir"
        ending = b"// \xff\r\n// " + b"x" * 5000
        program.write_bytes(text.replace("\n", "\r\n").encode() + ending)
        self.open(program)
        lines = [*text.splitlines(), "// \ufffd", "// " + "x" * 997 + " …"]
        self.assertEqual(self.texts(".line code"), lines)
        self.assertEqual(self.find(".line code *, h1 *, .op *"), [])
        self.assertEqual(self.browser.title, str(program))
        self.assertEqual(self.texts(".op"), ["launch in @<i title='\"'>"])

        slow = self.find("#slow .slow")[0]
        self.assertIn("not TMA", slow.text)
        self.assertLess(slow.rect["y"], self.find(".launches")[0].rect["y"])
        self.find("a", slow)[0].click()
        self.assertIn("tile.copy %A", self.find(".line:target")[0].text)

    def test_gemm(self):
        remarks = self.open(SOURCE / "examples/matmul.mlir")
        kernel = self.find(".kernel")[0]

        whole = self.find(".shared", kernel)[0].rect
        scale = 232448 / whole["width"]
        placed = re.findall(r"memory at ([\d,]+): (\d+) slots of ([\d,]+)", remarks)
        bars = self.find(".shared .bar:not(.wait)", kernel)
        self.assertEqual([bar.text for bar in bars], ["%b", "%a", "staged result"])
        for bar, (offset, slots, size) in zip(bars, placed, strict=True):
            start = (bar.rect["x"] - whole["x"]) * scale
            self.assertAlmostEqual(start, number(offset), delta=scale)
            size = int(slots) * number(size)
            self.assertAlmostEqual(bar.rect["width"] * scale, size, delta=scale)

        # 256 threads hold 128x256 sums.
        tiles = self.find(".registers .gemm", kernel)[0].rect["width"]
        self.assertAlmostEqual(tiles / whole["width"], 128 / 232, delta=0.005)

        # The tensor cores do 2,048 multiply-adds a clock, and are never idle.
        lanes = self.lanes(kernel)
        self.assertEqual(
            list(lanes),
            ["producer", "computing warps", "tensor cores", "copies in flight"],
        )
        self.assertIn(f"about {128 * 256 * 64 // 2048:,} clocks", kernel.text)
        busy = sum(
            bar.rect["width"] for bar in self.find(".bar", lanes["tensor cores"])
        )
        self.assertAlmostEqual(busy, lanes["tensor cores"].rect["width"], delta=3)

    def test_accumulator(self):
        self.open(SOURCE / "examples/matmul.mlir")
        tile = self.find(".tile")[0]
        self.find("summary .quiet", tile)[0].click()

        def holder(row, column):
            """By the PTX manual's figure of wgmma's accumulator."""
            return row // 16 * 32 + row % 8 * 4 + column % 8 // 2

        places = [(row, column) for row in range(128) for column in range(0, 256, 13)]
        tips = self.browser.execute_script(POINT_AT, self.find("svg", tile)[0], places)
        found = [int(re.match(r"thread (\d+):", tip)[1]) for tip in tips]
        self.assertEqual(found, [holder(*place) for place in places])
        corner = [int(cell) for cell in self.texts(".tile[open] .corner td")]
        self.assertEqual(corner, [holder(r, c) for r in range(16) for c in range(24)])

        ActionChains(self.browser).move_to_element(self.find("svg", tile)[0]).perform()
        (lit,) = self.find("use:hover", tile)
        other = self.find("use", tile)[0]
        self.assertEqual(lit.value_of_css_property("opacity"), "1")
        self.assertLess(float(other.value_of_css_property("opacity")), 1)

    def test_attention_backward(self):
        remarks = self.open(SOURCE / "examples/attention_backward.mlir")
        (kernel,) = (k for k in self.find(".kernel[open]") if "Main loop" in k.text)
        lanes = self.lanes(kernel)
        self.assertEqual(list(lanes)[:2], ["store warp", "producer"])
        gemms = self.find(".bar", lanes["tensor cores"])
        self.assertEqual(len({bar.get_attribute("href") for bar in gemms}), 5)
        # A unit does one thing at a time.
        for name in "computing warps", "tensor cores":
            self.assertEqual(len(self.find(".row", lanes[name])), 1)
        planned = int(re.search(r"a trip should take (\d+)", remarks)[1])
        drawn = number(re.search(r"about ([\d,]+) clocks", kernel.text)[1])
        self.assertAlmostEqual(drawn / planned, 1, delta=0.05)

        self.find(".special", kernel)[0].click()
        line = self.find(".line:target")[0]
        self.assertIn("math.exp2", line.text)
        self.assertTrue(0 <= line.rect["y"] < 1000)

    def test_llama(self):
        program = SOURCE / "bench/models/torch_llama.mlir"
        self.open(program)
        launches = self.browser.execute_script(
            "return [...document.querySelectorAll('.launches tr')].map(row =>"
            " [...row.querySelectorAll('.op')].map(op => Number(op.hash.slice(2))))"
        )
        lines = ["", *program.read_text(encoding="utf-8").splitlines()]
        products = [[n for n in ops if "matmul" in lines[n]] for ops in launches]
        # Norm, QKV, attention, output, norm, gate with up, down.
        self.assertEqual([len(found) for found in products], [0, 3, 2, 1, 0, 2, 1])
        everywhere = [n for n, line in enumerate(lines) if "matmul" in line]
        self.assertEqual(sorted(sum(products, [])), everywhere)
        kernels = self.texts(".kernels a:first-child")
        self.assertEqual(kernels[0], kernels[4])
        self.assertEqual(self.texts(".kernels i"), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
