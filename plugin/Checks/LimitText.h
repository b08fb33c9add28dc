//===- LimitText.h - A limit in the program's own names ---------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_CHECKS_LIMITTEXT_H
#define OCCUPANCY_GUARD_CHECKS_LIMITTEXT_H

#include "Checks/InputLimits.h"

namespace occupancy {

struct SpelledLimit {
  Limit Spelled;
  /// Its text has the value of the bounded term, and not merely a bound on it.
  bool HasExactText;
};

/// Turns `4 * rows * columns <= 4096` into `rows * columns <= 1024`. Gives
/// nothing if a part has no name in the source.
std::optional<SpelledLimit> spellLimit(const TracedProgram &C, const Demand &D,
                                       const InputLimit &Found);

std::vector<NamedPlace> namesOf(const TracedProgram &C,
                                llvm::ArrayRef<TermId> Inputs);

} // namespace occupancy

#endif
