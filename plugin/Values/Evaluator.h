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
  /// Lets \p Function replace formulas with simpler ones that hold more often.
  /// True then means no more than Maybe.
  void setWeakening(std::function<Formula(Formula)> Function);
  /// Lets LoopBounds narrow what loops have lost. They hold only once the
  /// interpreter has finished.
  void useLoopBounds() { UsesLoopBounds = true; }

  /// As Constraints::range() and rangeAsSize(). The result is empty if it
  /// contradicts what \p Path has learned.
  Range range(TermId Id, bool AsSize = false,
              const Constraints *Path = nullptr);
  /// The values of the size \p Plus - \p Minus.
  Range difference(TermId Plus, TermId Minus, const Constraints *Path);
  Truth holds(Formula F);
  Truth valueOf(uint32_t Variable);

  /// The work done so far.
  uint64_t steps() const { return Steps; }

private:
  Range rangeOfChoice(TermId Id, bool AsSize, const Constraints *Path,
                      Range Declared);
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
  llvm::DenseMap<Formula, Truth> Decided;
  llvm::DenseMap<uint32_t, Truth> Variables;
  uint64_t Steps = 0;
  unsigned Depth = 0;
  bool UsesLoopBounds = false;
};

/// Passes to \p Visit the unknowns that the value of \p Id is computed from,
/// looking through choices but not at their conditions.
void forEachLeaf(const TermPool &Terms, TermId Id,
                 llvm::function_ref<void(TermId)> Visit);

} // namespace occupancy

#endif
