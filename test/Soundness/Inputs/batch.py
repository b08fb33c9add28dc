"""Puts many programs into one set of files, which are built and judged together."""

import collections
import random

from layout import (
    FIRST,
    HEADER,
    OWN_KERNELS,
    SECOND,
    SOURCES,
    THIRD,
    file_and_line,
    place,
    signature,
)
from programs import Program
from sized_functions import SizedFunction

KINDS = ["library", "whole-program", "limits"]
# first.cu defines the kernels, except for the stand-in, which has its own build of them.
OPENINGS = {
    HEADER: ['#include "prelude.h"'],
    FIRST: [
        '#include "idioms.h"',
        f'#include "{HEADER}"',
        "#ifndef STAND_IN",
        '#include "kernel_bodies.h"',
        "#endif",
    ],
    SECOND: [f'#include "{HEADER}"'],
    THIRD: [f'#include "{HEADER}"'],
}


class Batch:
    def __init__(self, kind, seed, count):
        self.has_main = kind == "whole-program"
        self.files = {name: list(lines) for name, lines in OPENINGS.items()}
        self.program_at = {}  # By place.
        self.numbered_lines = collections.defaultdict(list)  # By program.
        self.calls_with_constants = set()  # Places in main.
        generator = SizedFunction if kind == "limits" else Program
        free_kernels = list(OWN_KERNELS)
        self.programs = [generator(seed, index, free_kernels) for index in range(count)]
        for index, program in enumerate(self.programs):
            for name, lines in program.files.items():
                self.add(name, index, [f"namespace p{index} {{", *lines, "}"])
        if self.has_main:
            self.add_main(random.Random(seed))

    def add(self, name, index, lines):
        first = len(self.files[name]) + 1
        if name in SOURCES:
            start = place(name, first)
            self.program_at.update(dict.fromkeys(range(start, start + len(lines)), index))
        self.numbered_lines[index].append((name, first, lines))
        self.files[name] += lines

    def add_main(self, chooser):
        """argv[1] chooses one program, so that one that stops does not hide the others."""
        name = chooser.choice([FIRST, THIRD])
        self.files[name] += [f"{signature(index)};" for index in range(len(self.programs))]
        self.files[name] += [
            "int main(int, char **argv) {",
            "  int m = atoi(argv[2]), n = atoi(argv[3]);",
            "  unsigned u = atol(argv[4]);",
            "  size_t z = atol(argv[5]);",
            "  switch (atoi(argv[1])) {",
        ]
        for index in range(len(self.programs)):
            arguments, count = "m, n, u, z", chooser.choice([1, 1, 2])
            self.add(name, index, [f"  case {index}:"])
            if chooser.random() < 0.3:
                start = place(name, len(self.files[name]) + 1)
                self.calls_with_constants.update(range(start, start + count))
                arguments = ", ".join(map(str, chooser.choices([1, 32, 256, 1025, 4096], k=4)))
            calls = [f"    CALL_PROGRAM(program{index}({arguments}));"] * count
            self.add(name, index, [*calls, "    break;"])
        self.files[name] += ["  }", "  return 0;", "}"]

    def keep_only(self, indices):
        """Blanks the other programs, so that these keep their line numbers."""
        for index in self.numbered_lines.keys() - indices:
            for name, first, lines in self.numbered_lines[index]:
                self.files[name][first - 1 : first - 1 + len(lines)] = [""] * len(lines)

    def write(self, folder):
        for name, lines in self.files.items():
            (folder / name).write_text("\n".join(lines) + "\n")

    def listing(self, index):
        """The program's numbered lines in all files."""
        return "\n".join(
            f"{name}:{number}: {line}"
            for name, first, lines in self.numbered_lines[index]
            for number, line in enumerate(lines, first)
        )

    def has_inputs(self, places):
        """Whether inputs can decide what happens at a launch with these callers."""
        if places[-1] in self.calls_with_constants:
            return False
        # Functions in the other files are external, so they may be judged for unseen callers.
        if all(file_and_line(place)[0] != FIRST for place in places):
            return True
        return bool(self.programs[self.program_at[places[0]]].inputs)
