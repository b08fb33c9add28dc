"""Checks that hiding constants from the analysis only weakens its verdicts."""

# For each verdict of the twin, the verdicts of the original that imply it.
IMPLIED_BY = {"fits": {"fits", "unreachable"}, "unreachable": {"unreachable"}}


def is_undefined(entry):
    """After 256 / 0 the original has no size to judge, while the twin assumes another divisor."""
    return any("division by zero" in lost["why"] for lost in entry.fields.get("lost", []))


def needs_input_below_one(entry):
    """`fits` speaks of inputs from 1 up, so it is true of a launch that none of them reaches."""
    return "only for an input below 1" in (entry.fields.get("reason") or "")


def only_excludes_overflow(entry):
    """`fits` assumes what `z <= 4294967295` asks: that a conversion to 32 bits loses nothing."""
    limits = entry.fields.get("requires")
    return (
        entry.verdict == "unknown"
        and entry.fields.get("has_all_limits")
        and bool(limits)
        and all((limit.get("least"), limit.get("most")) == (None, 2**32 - 1) for limit in limits)
    )


def implies(original, verdict):
    says_the_same = needs_input_below_one(original) or only_excludes_overflow(original)
    is_excused = is_undefined(original) or (verdict == "fits" and says_the_same)
    return original.verdict in IMPLIED_BY[verdict] or is_excused


def is_implied(twin, originals):
    originals = [entry for entry in originals if entry.may_launch(twin.kernel)]
    same = [entry for entry in originals if entry.places == twin.places]
    if twin.verdict == "fails":
        # If a line fails for two callers, the twin need not know which of them runs.
        return any(entry.verdict == "fails" or is_undefined(entry) for entry in originals)
    # A context that the original does not list may be one that it never reaches.
    same = [e for e in same if e.kernel == twin.kernel or twin.verdict == "unreachable"]
    return all(implies(entry, twin.verdict) for entry in same)


def has_weaker_sibling(twin, entries):
    """Two calls within a C++ file are shown as one context, which is safe only if both are."""
    return twin.verdict in IMPLIED_BY and any(
        (other.places, other.kernel) == (twin.places, twin.kernel)
        and other.verdict not in IMPLIED_BY[twin.verdict]
        for other in entries
    )


def check_twins(original, twin, may_not_end, tally):
    """`may_not_end` says of a place whether its program had a run that was cut short."""
    for place, entries in twin.at.items():
        originals = original.at.get(place, [])
        may_be_stuck = all(entry.verdict in ("unreachable", "may-fail") for entry in originals)
        for entry in entries:
            if entry.verdict == "fails" and may_be_stuck and may_not_end(place):
                # The guard assumes that a loop ends, unless it can see that it does not.
                tally.unchecked["twins of programs that may not end"] += 1
            elif entry.verdict in ("fails", *IMPLIED_BY):
                holds = is_implied(entry, originals) or has_weaker_sibling(entry, entries)
                # Merging hides contexts, so the line as a whole is compared too.
                allowed = IMPLIED_BY.get(entry.verdict)
                if allowed and all(other.verdict in allowed for other in entries):
                    holds = holds and all(implies(other, entry.verdict) for other in originals)
                evidence = ["the twin:", entry, "the original:", *originals]
                tally.add(f"twin_{entry.verdict}", place, holds, *evidence)
