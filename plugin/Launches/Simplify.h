//===- Simplify.h - Shrinking a lowered function ----------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_SIMPLIFY_H
#define OCCUPANCY_GUARD_LAUNCHES_SIMPLIFY_H

#include "Record/Program.h"

namespace occupancy {

/// Moves into registers the locals whose address is never passed on, and drops
/// unused values and empty blocks. The interpreter can forget a register when
/// it is dead, and so merge more paths.
void simplify(Function &F);

} // namespace occupancy

#endif
