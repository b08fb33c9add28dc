//===- Waiting.h - Errors that wait for the link ----------------*- C++ -*-===//
//
// A proof from one file assumes that other files call its function, leave its
// inputs free, do nothing odd, and ignore its error code. If a link follows, it
// judges the launch again, with the real callers.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_WAITING_H
#define OCCUPANCY_GUARD_CHECKS_WAITING_H

#include "Checks/Proof.h"
#include "Values/Witness.h"

namespace occupancy {

/// Whether another file may overturn the proof that \p Witness gives for \p L.
bool linkMayOverturn(const TracedProgram &C, const Launch &L,
                     const WitnessResult &Witness);

/// Whether main, run with no arguments, calls the function with \p L, unless it
/// gives up first or has a loop with no trips. \p Failing says which runs are
/// refused there; \p Succeeds and \p Passes are as in WitnessQuery.
///
///   if (!Config.count("steps")) return 1;
///   for (int I = 0; I < Config["steps"]; ++I) step();   // Meant to run.
///   if (Config.count("wide")) wideStep();               // Perhaps not.
bool isMeantToRun(const TracedProgram &C, const Launch &L, Formula Failing,
                  Formula Succeeds, llvm::function_ref<bool(TermId)> Passes);

/// Adds to a link's \p Results each waiting error of \p Units that the link
/// has not proven again, but has no reason to doubt. One that is never reached
/// becomes a warning if it is in a library, which other programs may use.
void keepUnsettledErrors(
    llvm::ArrayRef<const Unit *> Units, const LinkScope &Scope,
    llvm::MutableArrayRef<std::optional<Judgement>> Results);

/// Makes warnings of the errors in \p Results if the project replaces a launch
/// function, since its version may change the sizes, or launch nothing.
void doubtReplacedLaunches(
    const LinkScope &Scope,
    llvm::MutableArrayRef<std::optional<Judgement>> Results);

} // namespace occupancy

#endif
