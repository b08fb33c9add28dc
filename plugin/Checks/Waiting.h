//===- Waiting.h - Errors that wait for the link ----------------*- C++ -*-===//
//
// A proof from one file assumes that other files leave its inputs free, do
// nothing odd, and ignore its error code. If a link follows, it checks that.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_WAITING_H
#define OCCUPANCY_GUARD_CHECKS_WAITING_H

#include "Checks/Proof.h"
#include "Values/Witness.h"

namespace occupancy {

/// The proof that \p Witness gives for \p L, and what it waits for.
Proof certainProof(const TracedProgram &C, const Launch &L,
                   const StatusUses &Statuses, const WitnessResult &Witness);

/// Adds to a link's \p Results each error of \p Units that has waited only for
/// its callers, unless they all handle it. The link need not be able to prove
/// it again from main.
void keepUnhandledErrors(
    llvm::ArrayRef<const Unit *> Units, bool LinkFollows,
    llvm::MutableArrayRef<std::optional<Judgement>> Results);

} // namespace occupancy

#endif
