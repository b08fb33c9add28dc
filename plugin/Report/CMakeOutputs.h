//===- CMakeOutputs.h - What a CMake build still makes ----------*- C++ -*-===//
//
// Neither Ninja nor Make deletes the object of a source that has left the
// build, so its record stays too. The files that CMake generates are the one
// list that is always there and always current.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_REPORT_CMAKEOUTPUTS_H
#define OCCUPANCY_GUARD_REPORT_CMAKEOUTPUTS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include <optional>

namespace occupancy {

class CMakeOutputs {
public:
  /// Nothing unless \p Directory is the top of a Ninja or Make tree.
  static std::optional<CMakeOutputs> read(llvm::StringRef Directory);

  /// \p Path is absolute, in the tree as it is or as it was before a copy.
  bool contains(llvm::StringRef Path) const;

private:
  std::string relative(llvm::StringRef Path) const;
  void addNinjaOutputs(const llvm::Twine &File);
  void addMakeOutputs(llvm::StringRef TargetDirectory);

  /// Where the tree is, and where CMake made it.
  std::string Directory, OriginalDirectory;
  llvm::StringSet<> Outputs;
};

} // namespace occupancy

#endif
