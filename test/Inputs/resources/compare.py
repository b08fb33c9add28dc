"""compare.py CUOBJDUMP FILE: fails unless both tools give the same figures."""

import collections
import json
import re
import subprocess
import sys

cuobjdump, path = sys.argv[1:]
theirs = collections.Counter()
for line in subprocess.check_output([cuobjdump, "-res-usage", path], text=True).splitlines():
    if match := re.match(r"arch = sm_(\d+)", line):
        sm = int(match[1])
    elif match := re.match(r" Function (.*):", line):
        symbol = match[1]
    # Only kernels have a bank of parameters.
    elif match := re.match(r"  REG:(\d+) STACK:(\d+) SHARED:(\d+) .*CONSTANT\[0\]", line):
        registers, stack, shared = map(int, match.groups())
        driver = 1024 if sm >= 90 and shared else 0
        theirs[symbol, sm, registers, stack, shared - driver] += 1

listed = json.loads(subprocess.check_output(["occupancy-guard", "inspect", path, "--format=json"]))
ours = collections.Counter(
    (k["symbol"], int(k["arch"].strip("sm_af")), k["registers"], k["stack"], k["static_shared"])
    for k in listed["kernels"]
)
assert ours == theirs, (list(ours - theirs)[:5], list(theirs - ours)[:5])
print(ours.total(), "kernels agree")
