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

#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace clang {
class FieldDecl;
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace occupancy {

/// So small a number is taken to pass a test that is not followed, such as
/// `assert(n <= MaxRows)`.
constexpr int64_t LeastUnknownBound = 2;

/// One test in such an assertion.
struct Precondition {
  const clang::ParmVarDecl *Parameter;
  /// Its member, for `assert(plan.radix <= 32)`.
  const clang::FieldDecl *Member = nullptr;
  /// 3 for `assert(radius < 4)`. Empty if the test picks out values, as
  /// `assert(channels == 1 || channels == 3)` does.
  std::optional<int64_t> Most = std::nullopt;
};

llvm::SmallVector<Precondition>
findPreconditions(const clang::FunctionDecl &Function);

} // namespace occupancy

#endif
