"""Builds a case under the guard, and compares its `// want:` comments with the report.

    check-verdicts.py WORK_DIR CASE.cu [MORE.cu...] [-- NVCC_FLAGS...]

A `// flags:` line adds nvcc flags. `want: VERDICT` holds for the worst verdict on its line;
`want: VERDICT CHECK` also names the check, `block=N` the most threads, and a quoted text must be
in the reason or message. With -DFIXED, every launch must merely be no error.
"""

import json
import pathlib
import re
import shutil
import subprocess
import sys

ORDER = ["fails", "may-fail", "unknown", "fits", "unreachable"]
CLASSES = {
    "flagged": ORDER[:2],
    "not-fits": ORDER[:3],
    "no-error": ORDER[1:],
    "quiet": ORDER[2:],
}
WANT = re.compile(r'// want: ([a-z-]+)(?: ([a-z-]+)(?!\S))?(?: block=(\d+))?(?: "(.*)")?')


def build(work, sources, flags):
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    text = sources[0].read_text()
    flags = " ".join(re.findall(r"^// flags:(.*)", text, re.MULTILINE)).split() + flags
    if not any(flag.startswith("-std") for flag in flags):
        flags.append("-std=c++17")
    if not any(flag.startswith(("-arch", "-gencode")) for flag in flags):
        flags.append("-arch=sm_90")
    if not any("int main(" in source.read_text() for source in sources):
        flags.append("-c")
    command = ["occupancy-guard", "compile", "--warn-only", "--", "nvcc", "-w"]
    run = subprocess.run([*command, *flags, *sources], cwd=work, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    report = subprocess.run(
        ["occupancy-guard", "report", work, "--format", "json"], capture_output=True, text=True
    )
    return json.loads(report.stdout)


def mismatch(want, launches):
    verdict, check, block, text = want
    if not launches:
        return "no launch is listed"
    worst = min(launches, key=lambda launch: ORDER.index(launch["verdict"]))
    blocks = [launch["most_threads"] or 0 for launch in launches]
    if (
        worst["verdict"] not in CLASSES.get(verdict, [verdict])
        or (check and worst["check"] != check)
        or (block and max(blocks) != int(block))
        or (text and text not in json.dumps(worst))
    ):
        return json.dumps(worst)
    return None


def main():
    arguments = sys.argv[1:] + ["--"]
    split = arguments.index("--")
    work, *sources = (pathlib.Path(name).resolve() for name in arguments[:split])
    flags = arguments[split + 1 : -1]
    report = build(work, sources, flags)
    failures = [gap["reason"] for gap in report["unanalyzed"] if not gap.get("line")]
    wants = 0
    for source in sources:
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if not (found := WANT.search(line)):
                continue
            wants += 1
            want = ("no-error", None, None, None) if "-DFIXED" in flags else found.groups()
            here = [
                launch
                for launch in report["launches"]
                if (launch["file"], launch["line"]) == (str(source), number)
            ]
            if problem := mismatch(want, here):
                failures.append(f"{source}:{number}: {line.strip()}\n    {problem}")
    if failures or not wants:
        sys.exit("\n".join(failures) or "the case wants nothing")


main()
