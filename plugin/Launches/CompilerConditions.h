//===- CompilerConditions.h - Tests of the compiler in use ------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_COMPILERCONDITIONS_H
#define OCCUPANCY_GUARD_LAUNCHES_COMPILERCONDITIONS_H

#include "llvm/ADT/StringSet.h"
#include <vector>

namespace occupancy {

/// Whether the condition of an #if can come out differently under nvcc than it
/// does under Clang. \p Dependent holds macros whose definitions differ.
bool differsUnderNvcc(llvm::StringRef Condition,
                      const llvm::StringSet<> &Dependent);

/// An #if group whose branches the two compilers may choose differently.
struct DivergentRegion {
  /// Byte offsets.
  unsigned Begin = 0, End = 0;
  /// It holds more than directives.
  bool HasCode = false;
};

/// The divergent regions of \p Text. Adds the macros that they define to
/// \p Dependent.
std::vector<DivergentRegion> findDivergentRegions(llvm::StringRef Text,
                                                  llvm::StringSet<> &Dependent);

} // namespace occupancy

#endif
