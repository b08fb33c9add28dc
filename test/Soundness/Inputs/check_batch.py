"""Runs a built batch, and makes every check of its two reports."""

import copy

import claims
from report import Report
from runs import run_programs
from tally import Tally
from twins import check_twins

RUNS, RUNS_TO_REACH_AN_ERROR = 12, 150


def arguments_at_limits(batch, entries):
    arguments = {index: set() for index in range(len(batch.programs))}
    for entry in entries:
        for _, pairs in entry.sides_of_exact_limits():
            arguments[batch.program_at[entry.places[0]]].update(*pairs)
    return {index: sorted(values) for index, values in arguments.items()}


def errors(report):
    return [entry for entry in report.entries if entry.verdict == "fails"]


def programs_with_unreached_errors(batch, report, runs):
    for entry in errors(report):
        index = batch.program_at[entry.places[0]]
        if batch.programs[index].inputs and not any(claims.reaches(r, entry) for r in runs[index]):
            yield index


def check_report(batch, report, runs, tally):
    claims.check_limit_texts(report, tally)
    with_limits = {batch.program_at[entry.places[0]] for entry in report.entries if entry.limits}
    for index, program_runs in runs.items():
        claims.check_runs(report, program_runs, index in with_limits, tally)
    for entry in errors(report):
        program_runs = runs[batch.program_at[entry.places[0]]]
        claims.check_error_is_reached(entry, batch.has_inputs(entry.places), program_runs, tally)


def compare_twins_alone(toolchain, folder, batch, tally, may_not_end):
    """All programs under one main share its budget, so a twin also changes what its neighbours get.

    A difference that vanishes without the neighbours is counted, and is not wrong.
    """
    suspects = [key for key in tally.wrong if key[1].startswith("twin_")]
    if not suspects or not batch.has_main:
        return
    alone, few, again = folder / "alone", copy.deepcopy(batch), Tally()
    alone.mkdir()
    few.keep_only({batch.program_at[place] for place, _ in suspects})
    few.write(alone)
    toolchain.build_for_host(alone)
    check_twins(*map(Report, toolchain.judge(alone, True)), may_not_end, again)
    for key in suspects:
        if key not in again.wrong:
            del tally.wrong[key]
            tally.unchecked["twins that differ only under a shared budget"] += 1


def check_batch(toolchain, folder, batch, original_json, twin_json):
    original, twin = Report(original_json), Report(twin_json)
    arguments = arguments_at_limits(batch, original.entries + twin.entries)
    runs = run_programs(toolchain, folder, batch, RUNS, arguments)
    again = dict.fromkeys(programs_with_unreached_errors(batch, original, runs), [])
    more_runs = run_programs(toolchain, folder, batch, RUNS_TO_REACH_AN_ERROR, again)
    for index, more in more_runs.items():
        runs[index] += more

    def may_not_end(place):
        return any(call.ending == "cut" for run in runs[batch.program_at[place]] for call in run)

    tally, twin_tally = Tally(), Tally()
    check_report(batch, original, runs, tally)
    check_twins(original, twin, may_not_end, tally)
    compare_twins_alone(toolchain, folder, batch, tally, may_not_end)
    # The twin does at run time what the original does, so the same runs test its report.
    check_report(batch, twin, runs, twin_tally)
    for key, evidence in twin_tally.wrong.items():
        tally.wrong.setdefault(key, ("in the twin's report:", *evidence))
    return tally
