"""Remake docs/images/report.png from examples/abstracts.csv. Needs chromium on PATH."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs/images/report.png"
# The picture keeps the summary, the first row of charts and the first examples.
ABRIDGE = """
    #rates figure:nth-child(n+4), #rates table, #rates > .downloads, #tests, #breakdown,
    #sampling, #matches, #more, .finding,
    #example-list li:nth-child(n+4), #methods, footer { display: none }
    h2 { margin-top: 1.5rem } #rates figure { margin-bottom: 0 } body { padding-block: 1.5rem }
"""


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install chromium, and put it on PATH.")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        command = ["report", str(ROOT / "examples/abstracts.csv"), "-o", str(report)]
        title = ["--title", "Anthropomorphic language in invented abstracts"]
        subprocess.run([sys.executable, "-m", "anthro_spacy", *command, *title], check=True)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1120, "height": 600}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.add_style_tag(content=ABRIDGE)
        page.screenshot(path=PICTURE, full_page=True)
    print(f"Wrote {PICTURE}.")


if __name__ == "__main__":
    main()
