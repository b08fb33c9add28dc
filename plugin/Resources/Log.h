//===- Log.h - Kernels from what ptxas and nvlink print ---------*- C++ -*-===//
//
// A kernel's name and its figures are on different lines, so parallel jobs can
// mix them up. A log in which a line could belong to two kernels is refused.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RESOURCES_LOG_H
#define OCCUPANCY_GUARD_RESOURCES_LOG_H

#include "Record/Kernel.h"

namespace occupancy {

constexpr uint64_t MaxLogBytes = uint64_t(4) << 30;

struct LoggedKernel {
  /// Without launch bounds and cluster dimensions, which a log omits.
  Kernel Figures;
  std::optional<Arch> Target;
  /// From nvlink. It replaces what ptxas said of the same kernel.
  bool IsLinked = false;
};

/// Reads a build log, with any prefixes, colours and other output.
/// \p DefaultTarget stands for an architecture that the log does not name.
llvm::Expected<std::vector<LoggedKernel>>
parseLog(llvm::StringRef Text, std::optional<Arch> DefaultTarget = {});

/// Gives the \p Kernels of a cubin for \p Target their spills from \p Log.
void addSpills(llvm::ArrayRef<LoggedKernel> Log, Arch Target,
               llvm::MutableArrayRef<Kernel> Kernels);

struct CompilerOutput {
  /// The lines that `-Xptxas -v` added.
  std::string ResourceLog;
  /// What the compiler prints without that option, byte for byte.
  std::string Rest;
};

CompilerOutput splitCompilerOutput(llvm::StringRef Text);

} // namespace occupancy

#endif
