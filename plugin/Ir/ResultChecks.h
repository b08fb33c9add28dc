//===- ResultChecks.h - Functions that check a kernel's output --*- C++ -*-===//
//
// A benchmark calls `validate(d_out, expected, n)` between its launches. That
// is an error check like `CHECK(status)`: it asks whether a kernel has worked,
// and can only give up.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_IR_RESULTCHECKS_H
#define OCCUPANCY_GUARD_IR_RESULTCHECKS_H

#include "Ir/Function.h"

namespace occupancy {

/// Whether \p F copies from the device, measures the distance between two
/// floats, can end the program, and returns nothing.
bool isResultCheck(const Program &P, const Function &F);

} // namespace occupancy

#endif
