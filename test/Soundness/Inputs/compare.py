"""compare.py SOURCE REPORT LAUNCHES: holds the report's claims against the launches that ran."""

import collections
import json
import math
import sys


def claims(finding, launch):
    """Yields each claim that the finding makes about the launch, and whether it holds."""
    verdict = finding["verdict"]
    yield "reached", verdict != "unreachable"
    # The analysis assumes that sizes do not overflow, are positive, and that grid.x is in range.
    if launch["wrapped"]:
        return
    if verdict == "fails":
        yield "fails", not launch["valid"]
    if launch["assumed_away"]:
        return
    if verdict == "fits":
        yield "fits", launch["valid"]
    if finding["block"] is not None:
        yield "block", finding["block"] == launch["block"]
    elif finding["most_threads"] is not None:
        yield "most_threads", finding["most_threads"] >= math.prod(launch["block"])
    if finding["dynamic_shared"] is not None:
        yield "dynamic_shared", finding["dynamic_shared"] == launch["bytes"] % 2**32


def findings_for(launch, findings):
    """Those for its kernel, or for one decided at run time, that name the most of its callers."""
    by_depth = collections.defaultdict(list)
    for finding in findings:
        callers = [call["line"] for call in finding["context"]]
        kernel = (finding["kernel"] or launch["kernel"]).rpartition("::")[2]
        if kernel == launch["kernel"] and callers == launch["callers"][: len(callers)]:
            by_depth[len(callers)].append(finding)
    return by_depth[max(by_depth, default=0)]


def show_program(lines, line):
    begin = max(n for n in range(line) if lines[n].startswith("namespace"))
    for number in range(begin, lines.index("}", begin)):
        print(f"{'>' if number + 1 == line else ' '}{number + 1:6} {lines[number]}")


def main(source, report, launches):
    lines = source.read().splitlines()
    report = json.load(report)
    if not report["coverage"]["files_analyzed"]:
        sys.exit(f"not analysed: {report['unanalyzed']}")
    by_line = collections.defaultdict(list)
    for finding in report["launches"]:
        by_line[finding["line"]].append(finding)

    held, faults = collections.Counter(), {}
    for launch in map(json.loads, launches):
        findings = findings_for(launch, by_line[launch["line"]])
        # Paths that know the kernel and paths that do not have a finding each.
        results = [dict(claims(finding, launch)) for finding in findings] or [{"listed": False}]
        best = max(results, key=lambda result: all(result.values()))
        for claim, holds in best.items():
            if holds:
                held[claim] += 1
            else:
                faults.setdefault((launch["line"], claim), (launch, findings))

    for (line, claim), (launch, findings) in sorted(faults.items()):
        print(f"{source.name}:{line}: wrong: {claim}\n  ran: {json.dumps(launch)}")
        for finding in findings:
            fields = ["verdict", "check", "block", "most_threads", "dynamic_shared", "reason"]
            print("  claimed:", json.dumps({field: finding[field] for field in fields}))
        show_program(lines, line)
    for claim, count in sorted(held.items()):
        print(f"held: {claim} {count}")
    print(f"wrong claims: {len(faults)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*(open(path, encoding="utf-8") for path in sys.argv[1:])))
