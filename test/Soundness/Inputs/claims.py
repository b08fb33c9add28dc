"""Holds a report's claims against the launches that ran. docs/soundness.md says what each means."""

import collections
import math

import conditions


def claims_of_launch(entry, launch):
    """Yields each claim that the entry makes of one launch, and whether it holds."""
    yield "reached", entry.verdict != "unreachable"
    if launch.is_excused:
        return
    if entry.verdict == "fits":
        # The guard assumes that grid.x does not overflow.
        yield "fits", launch.is_valid or launch.grid[0] >= 2**31
    block, threads, shared = map(entry.fields.get, ["block", "most_threads", "dynamic_shared"])
    if block is not None:
        yield "block", block == launch.block
    elif threads is not None:
        yield "most_threads", threads >= math.prod(launch.block)
    if shared is not None:
        yield "dynamic_shared", shared == launch.bytes


def claims_of_call(entry, call, launches):
    """Likewise for all that one call launched under the entry, such as the trips of a loop."""
    if any(launch.is_excused for launch in launches):
        return
    all_valid = all(launch.is_valid for launch in launches)
    # A call that was cut short may not have come to the trip that fails.
    is_complete = call.ending != "cut"
    if entry.verdict == "fails" and is_complete:
        yield "fails", not all_valid
    # An entry for unseen callers is about the function's parameters, and not about main's.
    if entry.limits and len(launches[0].places) == len(entry.places):
        if all(limit.holds(*call.arguments) for limit in entry.limits):
            # A launch that the entry does not name may belong to another merged entry.
            yield "inside_limits", all(one.is_valid for one in launches if entry.covers(one))
        elif entry.is_exact and is_complete:
            yield "outside_limits", not all_valid


def check_call(report, call, tally):
    launches_of = collections.defaultdict(list)
    candidates = [report.candidates(launch.places, launch.kernel) for launch in call.launches]
    for launch, entries in zip(call.launches, candidates, strict=True):
        for entry in entries:
            launches_of[entry].append(launch)
    of_call = {entry: [*claims_of_call(entry, call, own)] for entry, own in launches_of.items()}

    for launch, entries in zip(call.launches, candidates, strict=True):
        # Paths that know the kernel and paths that do not have an entry each.
        results = [[*claims_of_launch(entry, launch), *of_call[entry]] for entry in entries]
        best = max(results or [[("listed", False)]], key=lambda r: all(holds for _, holds in r))
        for claim, holds in best:
            tally.add(claim, launch.places[0], holds, call.arguments, launch, *entries)


def check_runs(report, runs, has_limits, tally):
    # Only limits look at the arguments. Otherwise, calls that launched the same are alike.
    distinct = {
        (has_limits and tuple(call.arguments), call.ending, *map(id, call.launches)): call
        for run in runs
        for call in run
    }
    for call in distinct.values():
        check_call(report, call, tally)


def ended_normally(run):
    return all(call.ending == "returned" and not call.is_excused for call in run)


def reaches(run, entry):
    return any(entry.covers(launch) for call in run for launch in call.launches)


def check_error_is_reached(entry, has_inputs, runs, tally):
    """`fails` also says that some run gets there, whatever unseen code returns."""

    # Where several contexts of a line fail, the proof may be that a run gets to one of them.
    def misses(run):
        refused = {one.places[0] for call in run for one in call.launches if not one.is_valid}
        return not reaches(run, entry) and entry.places[0] not in refused

    if not has_inputs and any(ended_normally(run) and misses(run) for run in runs):
        tally.add("proof", entry.places[0], False, "a run did not get there", entry)
    elif any(reaches(run, entry) for run in runs):
        tally.add("proof", entry.places[0], True)
    else:
        tally.unchecked["errors that no run reached"] += 1


def check_limit_texts(report, tally):
    for entry in report.entries:
        for limit in entry.requires:
            try:
                conditions.parse(limit["text"])
                tally.add("limit_text", entry.places[0], True)
            except conditions.Malformed:
                tally.add("limit_text", entry.places[0], False, entry)
            except conditions.NotOverParameters:
                tally.unchecked["limits on other inputs"] += 1
