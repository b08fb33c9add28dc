//===- LimitSolver.h - Solving a demand for an input ------------*- C++ -*-===//
//
// `(h + 15) / 16 <= 65535` holds for h in [1, 1048560]. Rather than invert each
// operator, the solver evaluates the size for ranges of h, and halves a range
// that it cannot decide. So any arithmetic is solved, and the tests on the way
// to the launch count too.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_LIMITSOLVER_H
#define OCCUPANCY_GUARD_CHECKS_LIMITSOLVER_H

#include "Checks/Demands.h"
#include "Values/Evaluator.h"
#include "llvm/ADT/SetVector.h"

namespace occupancy {

/// A bound on one term that makes a launch meet a demand.
struct InputLimit {
  TermId Bounded = NoIndex;
  /// The last value that launches, if the limit is an upper one; else the
  /// first.
  Wide Bound = 0;
  bool IsUpper = true;
  /// Every value beyond the bound is refused.
  bool IsExact = true;
  /// The least value that the term has.
  Wide Lowest = 1;
};

class LimitSolver {
public:
  /// Assumes that the inputs of the sizes of \p L are at least 1, and so is all
  /// else that has a name in limits.
  LimitSolver(const TracedProgram &C, const Launch &L);

  /// Whether any such inputs take \p P.
  bool isPossible(const Launch::Path &P) {
    return !standsForMissingInput(*P.Config) &&
           Run.holds(P.Config->Conditions) != Truth::False;
  }
  /// The paths on which ranges do not show that \p D is met.
  llvm::SmallVector<Demand::OnPath> openPaths(const Demand &D);
  /// The innermost term through which all inputs of \p Size come in; NoIndex if
  /// it has no input.
  TermId pivotOf(TermId Size);
  /// The inputs that bound what loops have lost in a size.
  llvm::SmallVector<TermId> boundsOfLoopsIn(const Demand::OnPath &On);
  /// Whether a term is at most a number if each of those in \p By is.
  bool isImplied(std::pair<TermId, Wide> Bound,
                 llvm::ArrayRef<std::pair<TermId, Wide>> By);

  /// Whether every value of \p Pivot meets the demand on \p Open.
  bool isAlwaysMet(llvm::ArrayRef<Demand::OnPath> Open, TermId Pivot);
  /// Whether \p D is broken on all its paths, whatever the inputs are.
  bool isNeverMet(const Demand &D);
  /// The limit on \p Pivot that makes the paths \p Open meet \p D, if one does.
  std::optional<InputLimit>
  solve(const Demand &D, llvm::ArrayRef<Demand::OnPath> Open, TermId Pivot);

  /// The path on which \p Pivot = \p Value breaks \p D, and the size there.
  std::optional<std::pair<const Demand::OnPath *, Wide>>
  findFailure(const Demand &D, TermId Pivot, Wide Value);
  /// Whether \p Input = 0 can get to the launch, and then has it refused.
  const Quantity *failsForZero(TermId Input, const Limits &Gpu);
  uint64_t steps() const { return Run.steps(); }
  llvm::ArrayRef<TermId> inputs() const { return Inputs.getArrayRef(); }

private:
  using Test = llvm::function_ref<bool()>;

  bool standsForMissingInput(const Configuration &Config) const;
  Range sizeOn(const Demand::OnPath &On);
  bool isMet(const Demand::OnPath &On);
  bool isBroken(const Demand::OnPath &On);
  Range valuesOf(TermId Pivot);
  /// The first of \p Values for which \p Holds cannot be shown.
  std::optional<Wide> firstException(TermId Pivot, Range Values, Test Holds);
  llvm::SmallVector<TermId, 8> dominators(TermId Id, unsigned Depth);

  Trace &Paths;
  const Launch &L;
  Evaluator Run;
  uint64_t MaxSteps;
  llvm::SmallSetVector<TermId, 4> Inputs;

  llvm::DenseMap<TermId, llvm::SmallVector<TermId, 8>> Dominators;
};

} // namespace occupancy

#endif
