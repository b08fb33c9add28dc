//===- LaunchSymbols.h - The launches that an object admits to --*- C++ -*-===//
//
// An object cannot launch a kernel without a launch function among its
// undefined symbols, however the call is written. That is the check on the
// parse.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_DRIVER_LAUNCHSYMBOLS_H
#define OCCUPANCY_GUARD_DRIVER_LAUNCHSYMBOLS_H

#include "Record/Record.h"
#include "Resources/HostSymbols.h"

namespace occupancy {

bool launchesKernels(const HostSymbols &Symbols);

/// Whether a replacement for \p Symbol could change a launch, or handle its
/// failure.
bool controlsLaunches(llvm::StringRef Symbol);

/// Adds a gap to \p U's program for each launch function that its object refers
/// to, and that neither a launch site nor a gap accounts for.
void addUnaccountedLaunches(Unit &U, const HostSymbols &Symbols);

} // namespace occupancy

#endif
