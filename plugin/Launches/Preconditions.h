//===- Preconditions.h - Tests that only the text shows ---------*- C++ -*-===//
//
// An assertion that NDEBUG turns off stops no run, but still tells what a
// caller may pass. So a proof may not choose `format` here:
//
//   void convert(Format format) { assert(format != Format::Unknown); ... }
//
// A kernel's assertion does stop the run, but the parser skips device code.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_PRECONDITIONS_H
#define OCCUPANCY_GUARD_LAUNCHES_PRECONDITIONS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace clang {
class FieldDecl;
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace occupancy {

struct Precondition {
  const clang::ParmVarDecl *Parameter;
  /// Its member, for `assert(plan.radix <= 32)`.
  const clang::FieldDecl *Member = nullptr;
  /// 3 for `assert(radius < 4)`. Empty if the test picks out values, as
  /// `assert(channels == 1 || channels == 3)` does.
  std::optional<int64_t> Most = std::nullopt;
  /// The assertion's macro, if only some runs of the function come to it.
  clang::SourceLocation Where = {};
};

/// What \p Function tests only in a debug build, if this is none.
llvm::SmallVector<Precondition>
findPreconditions(const clang::FunctionDecl &Function);

/// If \p Kernel has a trap or an assertion: the numbers that it compares its
/// parameters with.
llvm::SmallVector<Precondition>
findKernelBounds(const clang::FunctionDecl &Kernel);

} // namespace occupancy

#endif
