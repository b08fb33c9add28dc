//===- Merger.h - Where paths meet ------------------------------*- C++ -*-===//
//
// Paths stay apart while they hold different constants or addresses, which
// keeps a block size with its kernel and x with y. Paths that differ only in
// unknowns are merged, and so are the most alike when there are too many. A
// merged value remembers which path gave which.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_MERGER_H
#define OCCUPANCY_GUARD_VALUES_MERGER_H

#include "Values/OptionVariables.h"
#include "Values/Store.h"

namespace occupancy {

class Merger {
public:
  Merger(TermPool &Terms, FormulaPool &Formulas, Store &Heap,
         ShownNumbers &Shown)
      : Terms(Terms), Formulas(Formulas), Heap(Heap), Shown(Shown) {}

  /// Adds \p New to \p Set, which keeps at most \p Limit real paths.
  void add(States &Set, State New, size_t Limit);
  /// A limit that keeps paths apart only if they hold different kernels.
  static constexpr size_t OnePerKernel = 0;

  /// Generalizes the loop head \p Head until it covers \p Next, and returns
  /// whether it had to. Terms from \p FirstLoopTerm on were made in the loop.
  bool widen(State &Head, const State &Next, TermId FirstLoopTerm);

private:
  class Join;

  /// How much a merge would lose; stops counting above \p Enough.
  unsigned distance(const State &A, const State &B, unsigned Enough) const;
  unsigned distance(TermId A, TermId B) const;

  TermPool &Terms;
  FormulaPool &Formulas;
  Store &Heap;
  ShownNumbers &Shown;
  /// The unknowns that widening made, each for one variable.
  llvm::DenseSet<TermId> Widened;
  OptionVariables Options{Terms};
};

} // namespace occupancy

#endif
