//===- Doubts.h - Why a refusal is no error ---------------------*- C++ -*-===//
//
// What keeps a launch that is always refused from being an error, in the words
// of the note that the user gets.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_DOUBTS_H
#define OCCUPANCY_GUARD_CHECKS_DOUBTS_H

#include "Checks/Proof.h"
#include "Values/Witness.h"

namespace occupancy {

inline auto refusedPaths(const Launch &L) {
  return llvm::make_filter_range(
      L.Paths, [](const Launch::Path &P) { return P.isRefused(); });
}

inline auto refusalsOf(const Launch::Path &P) {
  return llvm::make_filter_range(P.Objections, [](const Objection &O) {
    return O.Strength == Objection::Kind::Refused;
  });
}

inline bool isEmptyGrid(const Objection &O) {
  return O.Culprit == Objection::Part::Grid && O.Amount == 0u;
}

/// The note is at \p Place, if that is in the user's code, or else at \p L.
Proof doubted(const TracedProgram &C, const Launch &L, const llvm::Twine &Why,
              uint32_t Place = NoIndex);

/// In `check(64); k<<<1, dim3(64, 64)>>>();`, check() may not return.
std::optional<Proof> findValidator(const TracedProgram &C, const Launch &L,
                                   bool InLibraries);

/// What the program may do to make up for the refusal on the path \p Refused.
std::optional<Proof> findPossibleFallback(const TracedProgram &C,
                                          const Launch &L,
                                          const Configuration &Refused,
                                          StatusUses &Statuses);

/// A grid with no blocks has no work to lose, so a program may expect its
/// error: `if (cudaGetLastError() && n > 0) abort();`
std::optional<Proof> findExcusedEmptyGrid(const TracedProgram &C,
                                          const Launch &L,
                                          const StatusUses &Statuses);

/// For a launch that main leads to: a global's constructor may call exit(),
/// or install a handler that ends the program with success.
std::optional<Proof> findEndBeforeMain(const TracedProgram &C, const Launch &L);

/// For an exported function whose every call a constant turns off.
std::optional<Proof> findOnlyDeadCalls(const TracedProgram &C, const Launch &L);

/// Names the condition at which the search \p Own got stuck.
Proof explainMissingWitness(const TracedProgram &C, const Launch &L,
                            const WitnessResult &Own, bool ChoosesInputs);

/// For a launch that is in a weak function, or is called from one.
std::optional<Proof> findWeakFunction(const TracedProgram &C, const Launch &L);

/// Whoever picks the entry point of \p L from a table, or by its name, may know
/// which ones can run, or try each. That is not assumed of a method in C's
/// style that gives up by itself, if only the budget hides its callers.
bool mayBePassedOver(const TracedProgram &C, const Launch &L,
                     const StatusUses &Statuses);

/// The entry point returns with the error of \p L pending, and a destructor or
/// a caller through a table may handle it.
std::optional<Proof> findLaterHandler(const TracedProgram &C, const Launch &L,
                                      const StatusUses &Statuses);

} // namespace occupancy

#endif
