"""make_tree.py FOLDER [KERNELS]: writes sources and records, with no compiler.

The tree has a launch of every verdict, and names that are markup in one format
or another. With KERNELS, it has that many more kernels, each launched once on
two GPUs.
"""

import json
import pathlib
import sys

folder = pathlib.Path(sys.argv[1]).resolve()
(folder / "build").mkdir(parents=True)
MARKUP = "odd<'|', '`'>[a](b){0}</script><img src=x>"


def at(source, line, column=3):
    return {"file": str(folder / source), "line": line, "column": column}


def finding(where, kernel, arch, verdict, **more):
    return {"where": where, "kernel": kernel, "arch": arch, "verdict": verdict, **more}


def write(source, lines, kernels, findings, gaps=()):
    if lines:
        (folder / source).write_text("\n".join(lines) + "\n", encoding="utf-8")
    output = folder / "build" / f"{source}.o"
    output.touch()
    unit = {
        "source": str(folder / source),
        "object": str(output),
        "gpus": [{"arch": arch, "kernels": kernels} for arch in ("sm_86", "sm_90")],
        "result": {"findings": findings, "gaps": list(gaps)},
    }
    record = {"options": {"target": "app"}, "units": [unit]}
    pathlib.Path(f"{output}.occupancy.json").write_text(
        json.dumps({"version": 1, "record": record})
    )


BLUR = "blür 1.cu"
DOUBLE, FLOAT = "_Z4blurIdEvPKT_PS0_", "_Z4blurIfEvPKT_PS0_"
too_many = {
    "check": "registers",
    "certainty": "certain",
    "message": "1024 threads need 73728 registers, a block can have 65536",
    "highlight": {"line": 4, "column": 34, "end_line": 4, "end_column": 39},
    "notes": [{"where": at(BLUR, 1, 36), "message": "with __launch_bounds__(1024) it launches"}],
    "fix": {"where": at(BLUR, 1, 36), "insert": "__launch_bounds__(1024) "},
}
odd = {"check": "grid-size", "certainty": "possible", "message": "grid.y may be 70000"}
findings = []
for arch, percent in ("sm_86", 83.333333), ("sm_90", 62.5):
    findings += [
        finding(
            at(BLUR, 4, 13),
            "blur<double>",
            arch,
            "fails",
            symbol=DOUBLE,
            block=[32, 32, 1],
            dynamic_shared=0,
            max_block=896,
            occupancy=0,
            limited_by="registers",
            problems=[too_many],
            context=[{"where": at(BLUR, 10), "message": "in 'run', called here"}],
        ),
        finding(
            at(BLUR, 5),
            "blur<float>",
            arch,
            "fits",
            symbol=FLOAT,
            block=[256, 1, 1],
            dynamic_shared=0,
            max_block=1024,
            occupancy=percent,
            blocks_per_sm=5,
            limited_by="registers",
        ),
        finding(at(BLUR, 6), MARKUP, arch, "may-fail", problems=[odd]),
        finding(
            at(BLUR, 7),
            "lost",
            arch,
            "unknown",
            unmatched=True,
            reason="no compiled kernel has this name",
        ),
        finding(at(BLUR, 8), "legacy", arch, "unreachable"),
    ]
write(
    BLUR,
    [
        "template <class T> __global__ void blur(const T *in, T *out);",
        "void run() {",
        "  dim3 block(32, 32); // </script><img src=x>",
        "  /* 漢 */ blur<double><<<grid, block>>>(in, out);",
        "  blur<float><<<grid, 256>>>(in, out);",
        "  odd<<<dim3(1, rows), 32>>>();",
        "  lost<<<1, 32>>>();",
        "  if (major < 7) legacy<<<1, 32>>>();",
        "}",
        "  int main() { run(); }",
    ],
    [
        {"symbol": DOUBLE, "registers": 70, "spill_stores": 0},
        {"symbol": FLOAT, "registers": 42, "spill_stores": 0},
        {"symbol": "_ZN3cub11EmptyKernelEv", "registers": 4},
    ],
    findings,
)
write(
    "odd.cu",
    ["?"],
    [],
    [],
    [{"where": at("odd.cu", 0, 0), "reason": "cannot parse", "warns": True}],
)

count = int(sys.argv[2]) if len(sys.argv) > 2 else 0
for first in range(0, count, 100):
    source, numbers = f"many{first}.cu", range(first, min(first + 100, count))
    write(
        source,
        [f"  k{n}<<<grid, {32 + n % 8 * 32}>>>();" for n in numbers],
        [
            {"symbol": f"k{n}", "registers": 16 + n % 113, "static_shared": n % 97 * 256}
            for n in numbers
        ],
        [
            finding(
                at(source, n - first + 1),
                f"k{n}",
                arch,
                "fits",
                symbol=f"k{n}",
                block=[32 + n % 8 * 32, 1, 1],
                occupancy=1 + n % 100,
            )
            for n in numbers
            for arch in ("sm_86", "sm_90")
        ],
    )
