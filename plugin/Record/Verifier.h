//===- Verifier.h - Well-formedness of launch programs ----------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_RECORD_VERIFIER_H
#define OCCUPANCY_GUARD_RECORD_VERIFIER_H

#include "Record/Program.h"

namespace occupancy {

/// Whether every index in \p P is in range and every instruction has its
/// operands, which is all that the interpreter relies on.
bool isWellFormed(const Program &P);

} // namespace occupancy

#endif
