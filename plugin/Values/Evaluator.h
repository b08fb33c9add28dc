//===- Evaluator.h - Terms and formulas for chosen inputs -------*- C++ -*-===//
//
// The interpreter covers all runs at once. This looks again at what it left,
// for some of those runs: if height is 70000, is this launch reached, and how
// large is its grid? Answers are sound for every value that is not pinned down.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_EVALUATOR_H
#define OCCUPANCY_GUARD_VALUES_EVALUATOR_H

#include "Values/Constraints.h"
#include "llvm/ADT/SetVector.h"

namespace occupancy {

enum class Truth : uint8_t { False, True, Maybe };

class Evaluator {
public:
  Evaluator(const TermPool &Terms, const FormulaPool &Formulas)
      : Terms(Terms), Formulas(Formulas) {}

  /// Gives the term \p Id the values in \p Values, whatever it is made of.
  void assume(TermId Id, Range Values);
  void forget(TermId Id);
  /// Gives the range of the unknowns that are not assumed, from their own.
  void setDefault(std::function<Range(TermId, Range Declared)> Function);
  /// Sets the default with which every status is zero.
  void passAllStatuses();
  /// Lets \p Function replace formulas with simpler ones that hold more often.
  /// True then means no more than Maybe.
  void setWeakening(std::function<Formula(Formula)> Function);
  /// Lets LoopBounds, and the tests before a choice, narrow sizes. That is
  /// slower, and holds only once the interpreter has finished.
  void prepareForLimits() { SolvesLimits = true; }

  /// As Constraints::range() and rangeAsSize(). The result is empty if it
  /// contradicts what \p Path has learned.
  Range range(TermId Id, bool AsSize = false,
              const Constraints *Path = nullptr);
  /// As range() for a size, with what \p Path has compared its parts with.
  Range size(TermId Id, const Constraints *Path);
  /// The values of the size \p Plus - \p Minus.
  Range difference(TermId Plus, TermId Minus, const Constraints *Path);
  Truth holds(Formula F);
  Truth valueOf(uint32_t Variable);

  /// The work done so far.
  uint64_t steps() const { return Steps; }

private:
  /// Low + Gap <= High.
  struct Comparison {
    TermId Low, High;
    Wide Gap;
    bool operator==(const Comparison &) const = default;
  };
  /// What holds on one of the ways to an arm of a choice.
  using Case = llvm::SmallVector<Comparison, 3>;

  // EvaluateChoices.cpp
  Range rangeOfChoice(TermId Id, bool AsSize, const Constraints *Path,
                      Range Declared);
  /// Adds to \p Found what the newest tests in \p Taken say of \p Parts.
  void findCases(Formula Taken, const llvm::SmallSetVector<TermId, 8> &Parts,
                 const Case &Newer, unsigned TestsLeft,
                 llvm::SmallVectorImpl<Case> &Found);
  /// Adds to \p Known what it says of \p Parts that \p Test is \p Holds.
  void addComparison(TermId Test, bool Holds,
                     const llvm::SmallSetVector<TermId, 8> &Parts,
                     Case &Known) const;
  Range rangeInCase(TermId Id, bool AsSize, const Constraints *Path,
                    const Case &Known);
  Range boundByComparisons(TermId Id, const Constraints *Path, Range Plain);

  /// Narrows \p Plain by how the operands of the size \p Id are related.
  Range tighten(TermId Id, const Constraints *Path, Range Plain);
  Range boundByLoop(TermId Id, const Constraints *Path, Range Plain);
  Truth decide(Formula F);
  void forgetResults();

  const TermPool &Terms;
  const FormulaPool &Formulas;
  llvm::SmallDenseMap<TermId, Range, 4> Assumed;
  std::function<Range(TermId, Range)> Default;
  std::function<Formula(Formula)> Weaken;
  /// For the terms that are costly to evaluate.
  llvm::DenseMap<std::tuple<TermId, unsigned, const Constraints *>, Range>
      Ranges;
  /// What holds on the arm that is being evaluated.
  llvm::ArrayRef<Comparison> Comparisons;
  /// How many more long terms may be evaluated afresh with those.
  unsigned LongTermsLeft = 0;
  llvm::DenseMap<std::pair<TermId, const Constraints *>, Case> CasesOfPaths;
  llvm::DenseMap<Formula, Truth> Decided;
  llvm::DenseMap<uint32_t, Truth> Variables;
  uint64_t Steps = 0;
  unsigned Depth = 0;
  bool SolvesLimits = false;
};

/// Passes to \p Visit the unknowns that the value of \p Id is computed from,
/// looking through choices but not at their conditions.
void forEachLeaf(const TermPool &Terms, TermId Id,
                 llvm::function_ref<void(TermId)> Visit);
/// Adds those unknowns to \p Into.
void insertLeaves(const TermPool &Terms, TermId Id,
                  llvm::DenseSet<TermId> &Into);

} // namespace occupancy

#endif
