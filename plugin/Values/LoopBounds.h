//===- LoopBounds.h - How large a loop's variable can be --------*- C++ -*-===//
//
// Widening loses what a loop changes, but inputs often still bound it:
//
//   for (int d = 1; d <= n; ++d) k<<<1, d>>>();     // By the loop's test.
//   for (int s = n; s > 1; s /= 2) k<<<1, s>>>();   // By its first value.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_LOOPBOUNDS_H
#define OCCUPANCY_GUARD_VALUES_LOOPBOUNDS_H

#include "Values/Constraints.h"

namespace occupancy {

/// Whether \p Next is at most the larger of \p Before and 1, on \p Path.
bool neverRises(const TermPool &Terms, const Constraints &Path, TermId Before,
                TermId Next);

struct LoopBound {
  enum class Kind : uint8_t { Below, AtMost, AtMostOrOne, AtMostRoot };
  TermId By;
  Kind Is;

  /// The most that the variable can be, if By is at most \p Most.
  Wide mostFor(Wide Most) const;
};

/// The older terms that \p Id does not exceed, if a loop has lost it. \p Path
/// may be null.
llvm::SmallVector<LoopBound, 2>
loopBoundsOf(const TermPool &Terms, const Constraints *Path, TermId Id);

} // namespace occupancy

#endif
