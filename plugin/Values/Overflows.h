//===- Overflows.h - Tests that only an overflow passes ---------*- C++ -*-===//
//
// `if (n * 2048u <= 1024)` holds for n = 2^21. But sizes are assumed not to
// overflow, so no proof may rest on that value.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_OVERFLOWS_H
#define OCCUPANCY_GUARD_VALUES_OVERFLOWS_H

#include "Values/Evaluator.h"

namespace occupancy {

/// Whether, with the inputs of \p Run, a test on the way to \p Goal has a
/// product or a shift that is too large for its type. Only those count that
/// hold an input for which \p IsSize is true.
bool passesTestByOverflow(const TermPool &Terms, const FormulaPool &Formulas,
                          Evaluator &Run, Formula Goal,
                          llvm::function_ref<bool(TermId)> IsSize);

} // namespace occupancy

#endif
