//===- Preconditions.h - Assertions that NDEBUG turns off -------*- C++ -*-===//
//
// Such an assertion stops no run, but still tells what a caller may pass. So a
// proof may not choose `format` here:
//
//   void convert(Format format) { assert(format != Format::Unknown); ... }
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_PRECONDITIONS_H
#define OCCUPANCY_GUARD_LAUNCHES_PRECONDITIONS_H

#include "llvm/ADT/SmallPtrSet.h"

namespace clang {
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace occupancy {

/// The parameters of \p Function for which an assertion that is turned off
/// picks out values. `assert(n <= 4096)` leaves too many for that.
llvm::SmallPtrSet<const clang::ParmVarDecl *, 4>
findAssertedParameters(const clang::FunctionDecl &Function);

} // namespace occupancy

#endif
