//===- NamedFunctions.h - The functions that a file spells ------*- C++ -*-===//
//
// A function whose only call is turned off must not pass for one that has no
// caller yet. Such a call is in no lowered code, and may not be in the AST:
//
//   if (WarpSize == 64) reduceWide();
//   template <int Size> void run() { if constexpr (Size == 64) reduceWide(); }
//   #ifdef WIDE_WARPS
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_NAMEDFUNCTIONS_H
#define OCCUPANCY_GUARD_LAUNCHES_NAMEDFUNCTIONS_H

#include "Launches/Survey.h"

namespace occupancy {

/// The functions that the file's other code names, whether or not it runs.
llvm::SetVector<const clang::FunctionDecl *>
findNamedFunctions(const Survey &Uses);

} // namespace occupancy

#endif
