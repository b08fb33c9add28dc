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

#include "llvm/ADT/MapVector.h"

namespace clang {
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace occupancy {

struct Precondition {
  /// As `assert(channels == 1 || channels == 3)` does.
  bool PicksValues = false;
  /// 3 for `assert(radius < 4)`; 0 if there is no bound.
  int64_t Most = 0;
};

/// What the assertions in \p Function that are turned off say of its
/// parameters.
llvm::MapVector<const clang::ParmVarDecl *, Precondition>
findPreconditions(const clang::FunctionDecl &Function);

} // namespace occupancy

#endif
