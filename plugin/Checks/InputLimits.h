//===- InputLimits.h - For which inputs a launch runs -----------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_CHECKS_INPUTLIMITS_H
#define OCCUPANCY_GUARD_CHECKS_INPUTLIMITS_H

#include "Checks/LimitSolver.h"

namespace occupancy {

/// A requirement, and the first input that breaks it.
struct Limit {
  Requirement Needs;
  Objection::Part Culprit;
  /// "grid.y"
  llvm::StringRef What;
  /// The term that Needs bounds, and its first value that fails. NoIndex if the
  /// failing inputs were found by a search.
  TermId Bounded = NoIndex;
  Wide FailingValue = 0;
  /// "from columns = 641"
  std::string FailingInput = {};
  /// Set if that input certainly breaks the limit: where, and what the check
  /// says then.
  std::optional<Demand::OnPath> FailingPath = std::nullopt;
  Outcome Refusal = std::nullopt;
  /// No input from 1 up launches, as in `dim3(32, 32, n + 1)`.
  bool IsForAllInputs = false;

  std::string missingTest() const {
    if (Needs.Text.empty())
      return "test the size";
    return "test that " + Needs.Text + (Needs.IsExact ? "" : " (sufficient)");
  }
};

struct InputLimits {
  std::vector<Limit> Limits;
  /// What keeps the other demands from being solved.
  std::vector<LostValue> Lost;

  /// Failures that none of Limits names, such as for an input of 0. They need
  /// have no Requirement::Text.
  std::vector<Limit> Failures;
  /// By Objection::Part: some inputs may break a demand on it; and there is a
  /// demand that Limits do not cover.
  std::array<bool, 4> IsOpen = {}, IsUnsolved = {};
  /// There are demands, and only an input below 1 comes to the launch.
  bool NeedsInputBelowOne = false;
};

InputLimits findInputLimits(const TracedProgram &C, const Launch &L);

/// The objection of the check hidden-limit to \p Found, if it has one.
Outcome checkHiddenLimit(const TracedProgram &C, const Launch &L,
                         const Limit &Found);
Objection checkUncheckedLimit(const Launch &L, const Limit &Found);
/// What the two have in common: the refusal, and a note on the input.
Objection objectToLimit(Check Id, const Limit &Found);

} // namespace occupancy

#endif
