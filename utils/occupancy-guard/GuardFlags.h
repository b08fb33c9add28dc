//===- GuardFlags.h - The options of occupancy_guard() as flags -*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_GUARDFLAGS_H
#define OCCUPANCY_GUARD_GUARDFLAGS_H

#include "Record/Record.h"
#include "llvm/Support/CommandLine.h"

namespace occupancy {

/// Adds the flags to one subcommand. Define it at namespace scope.
class GuardFlags {
public:
  explicit GuardFlags(llvm::cl::SubCommand &Command);

  /// What the command line gave. Fails on a value that is out of range.
  llvm::Expected<GuardOptions> options() const;

private:
  llvm::cl::opt<std::string> Target;
  llvm::cl::list<std::string> Architectures;
  llvm::cl::opt<double> MinOccupancyPercent;
  llvm::cl::opt<uint64_t> MaxSpillBytes;
  llvm::cl::opt<double> MinCoveragePercent;
  llvm::cl::opt<std::string> BaselinePath;
  llvm::cl::opt<bool> Remarks, WarnOnly, WarningsAreErrors, LinkFollows;
  llvm::cl::opt<std::string> OnceFolder;
};

} // namespace occupancy

#endif
