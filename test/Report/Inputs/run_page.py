"""run_page.py PAGE SCRIPT: runs SCRIPT in PAGE in Chromium, and prints what it say()s."""

import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile

page, script = (pathlib.Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
DRIVER = """<pre id="said"></pre><script>
const say = (...words) => document.getElementById("said").append(words.join(" ") + "\\n");
const all = (selector) => [...document.querySelectorAll(selector)];
const type = (input, text) => { input.value = text; input.dispatchEvent(new Event("input")); };
addEventListener("error", (event) => say("exception:", event.message));
</script>"""

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    driven = pathlib.Path(folder, "page.html")
    driven.write_text(f"{page}{DRIVER}<script>{script}</script>", encoding="utf-8")
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={folder}/profile",
        "--window-size=1400,900",
        "--dump-dom",
        driven.as_uri(),
    ]
    if os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium does not start as root otherwise.
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)

said = re.search('<pre id="said">(.*?)</pre>', result.stdout, re.DOTALL)
if not said:
    sys.exit(result.stderr)
print(html.unescape(said[1]), end="")
