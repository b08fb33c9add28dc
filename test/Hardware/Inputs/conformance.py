#!/usr/bin/env python3
"""Holds the guard's verdicts against a GPU. See docs/hardware.md."""

import argparse
import collections
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from programs import PROGRAMS, project_files  # noqa: E402

VERDICTS = ["fails", "may-fail", "unknown", "fits", "unreachable"]
COLUMNS = [(verdict, ran) for ran in [False, True] for verdict in VERDICTS[:4]]


def ask_gpu(field):
    command = ["nvidia-smi", "--id=0", f"--query-gpu={field}", "--format=csv,noheader"]
    return subprocess.check_output(command, text=True).strip()


def gpu_arch():
    return int(ask_gpu("compute_cap").replace(".", ""))


def sources(folder):
    return {name: folder / f"{name}.cu" for name in PROGRAMS if (folder / f"{name}.cu").exists()}


def digest(folder):
    files = [folder / "kernels.cuh", folder / "CMakeLists.txt", *sorted(folder.glob("*.cu"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def launch_lines(source):
    """The limit that each launch aims at and its text, by line."""
    lines = enumerate(source.read_text().splitlines(), 1)
    return {n: line.strip().split(" // limit: ") for n, line in lines if "// limit: " in line}


def judge(options):
    folder, build = options.folder, options.folder / "build"
    files = project_files(
        options.seed, options.arch or gpu_arch(), options.launches, options.programs
    )
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("kernels.cuh"), folder)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    prefix = options.prefix.resolve()
    with open(folder / "build.log", "w") as log:
        for command in [
            ["cmake", "-S", folder, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"],
            ["cmake", "--build", build, "--parallel", str(os.cpu_count())],
            [
                prefix / "bin/occupancy-guard",
                "report",
                build,
                "--format=json",
                "--output",
                folder / "verdicts.json",
            ],
        ]:
            if subprocess.run(command, stdout=log, stderr=log).returncode:
                sys.exit(f"error: {command[0]} failed; see {log.name}")


def run(options):
    folder = options.folder
    judged = json.loads((folder / "verdicts.json").read_text())["launches"][0]["arch"]
    if judged != f"sm_{gpu_arch()}":
        sys.exit(f"error: the verdicts are for {judged}, and the GPU is sm_{gpu_arch()}")
    # With this order, CUDA's first GPU is nvidia-smi's.
    environment = os.environ | {"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
    results = {"gpu": ask_gpu("name,driver_version"), "sources": digest(folder), "programs": {}}
    for name in sources(folder):
        output = subprocess.check_output([folder / "build" / name], text=True, env=environment)
        by_status = results["programs"][name] = collections.defaultdict(list)
        for line, status in map(str.split, output.splitlines()):
            by_status[status].append(int(line))
    (folder / "results.json").write_text(json.dumps(results) + "\n")


def compare(options):
    folder = options.folder
    results = json.loads((options.results or folder / "results.json").read_text())
    if results["sources"] != digest(folder):
        sys.exit("error: the results are those of other programs")
    findings = collections.defaultdict(set)
    for finding in json.loads((folder / "verdicts.json").read_text())["launches"]:
        findings[Path(finding["file"]).stem, finding["line"]].add(finding["verdict"])

    table, wrong = collections.defaultdict(collections.Counter), 0
    for name, source in sources(folder).items():
        statuses = {n: status for status, lines in results["programs"][name].items() for n in lines}
        for line, (text, limit) in launch_lines(source).items():
            verdict = min(findings[name, line], key=VERDICTS.index, default="unlisted")
            ran = statuses[line] == "cudaSuccess"
            if (verdict, ran) in [("fails", True), ("fits", False)] or verdict not in VERDICTS[:4]:
                print(f"{source}:{line}: wrong: {verdict}, and {statuses[line]}\n  {text}")
                wrong += 1
            for row in [f"{name} {limit}", "total"]:
                table[row][verdict, ran] += 1

    print(f"{results['gpu']}\n{'':26}{'refused':-^36}{'ran':-^36}")
    print(" " * 26 + "".join(f"{verdict:>9}" for verdict, _ in COLUMNS))
    for row, counts in sorted(table.items()):
        print(f"{row:26}" + "".join(f"{counts[column]:9}" for column in COLUMNS))
    print(f"{table['total'].total()} launches, {wrong} wrong")
    sys.exit(1 if wrong else 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    phases = parser.add_subparsers(required=True)
    for phase, text in [
        (judge, "write the programs into a new folder, and build them under the guard"),
        (run, "run them; this alone needs a GPU, and needs no guard"),
        (compare, "hold the verdicts against the results"),
    ]:
        command = phases.add_parser(phase.__name__, help=text)
        command.set_defaults(phase=phase)
        command.add_argument("folder", type=lambda name: Path(name).resolve())
    add = phases.choices["judge"].add_argument
    add("--prefix", type=Path, default="build", help="the guard's installation or build tree")
    add("--arch", type=int, help="such as 90; default: this machine's GPU")
    add("--seed", type=int, default=1)
    add("--launches", type=int, default=12000)
    add("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    phases.choices["compare"].add_argument("--results", type=Path, help="default: the folder's")
    options = parser.parse_args()
    try:
        options.phase(options)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
