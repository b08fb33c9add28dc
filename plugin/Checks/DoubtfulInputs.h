//===- DoubtfulInputs.h - Inputs that may never reach a launch --*- C++ -*-===//
//
// A search knows only the branches on the way. Here its result is held against
// what else may keep a program from running with those inputs.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_DOUBTFULINPUTS_H
#define OCCUPANCY_GUARD_CHECKS_DOUBTFULINPUTS_H

#include "Checks/Proof.h"
#include "Values/Witness.h"

namespace occupancy {

/// Why \p Witness, which makes \p Goal true, may not lead to \p L.
std::optional<Proof> findDoubtfulInputs(const TracedProgram &C, const Launch &L,
                                        const WitnessResult &Witness,
                                        Formula Goal);

} // namespace occupancy

#endif
