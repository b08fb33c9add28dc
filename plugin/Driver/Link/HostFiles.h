//===- HostFiles.h - The C and C++ files that bear on launches --*- C++ -*-===//
//
// A binary may hold thousands of host files, of which few matter. Their symbols
// show which, and only those are parsed.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_DRIVER_LINK_HOSTFILES_H
#define OCCUPANCY_GUARD_DRIVER_LINK_HOSTFILES_H

#include "Driver/Compile/Parse.h"
#include "Resources/HostSymbols.h"

namespace occupancy {

struct HostFile {
  /// It has its program once Host->IsAnalysed.
  Unit Compiled;
  /// Nothing if the compiler kept no object. Such a file is always parsed.
  std::optional<HostSymbols> Symbols;
  /// An archive's member that the linker may have left out.
  bool MayBeAbsent = false;
  /// Why it has no program, if it needs one.
  std::string Failure;
  /// It bears on a launch, but gave no program.
  bool HasFailedParse = false;

  bool isAnalysed() const { return Compiled.Host->IsAnalysed; }
  /// The gap of a file that bears on a launch and is not analysed.
  Gap gap() const;
};

struct HostParseLimits {
  /// Zero for one per core.
  unsigned Jobs = 0;
  unsigned TimeoutSeconds = DefaultParseTimeoutSeconds;
};

/// Parses those of \p Files that bear on the launches in \p CudaUnits or have
/// their own. Fails only if settings cannot be read.
llvm::Error analyseHostFiles(llvm::ArrayRef<HostFile *> Files,
                             llvm::ArrayRef<const Unit *> CudaUnits,
                             const HostParseLimits &Limits = {});

} // namespace occupancy

#endif
