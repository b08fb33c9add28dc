//===- Judge.h - From records to findings -----------------------*- C++ -*-===//
//
// Pure functions of plain data: the compile step, the link step, the plugin and
// the editor all judge through here.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_JUDGE_H
#define OCCUPANCY_GUARD_CHECKS_JUDGE_H

#include "Record/Record.h"
#include "llvm/ADT/StringSet.h"

namespace occupancy {

struct Trace;

struct JudgeOptions {
  /// Architectures that the built-in table lacks.
  llvm::ArrayRef<Limits> UserLimits;
  std::optional<double> MinOccupancyPercent;
  std::optional<uint64_t> MaxSpillBytes;
  /// If set, it is shown what reaches each launch on each GPU.
  std::function<void(const Program &, const Trace &, Arch)> Observe;
  /// If set, it is shown each finding before equal ones are merged, with a way
  /// to learn how its sizes were derived.
  std::function<void(const Finding &, llvm::function_ref<std::vector<Note>()>)>
      Explain;
};

/// Judges every launch in \p U on each of its GPUs; U.Result is not read. The
/// gaps include the program's own, and one for each GPU with unknown limits.
Judgement judge(const Unit &U, const JudgeOptions &Options);

/// What a link shows about the code that has no record.
struct LinkScope {
  /// The output is an executable, and every input could be read.
  bool IsWholeProgram = false;
  /// If it is a shared library instead: the symbols that it and the libraries
  /// which it links export.
  std::optional<llvm::StringSet<>> ExportedSymbols;
  /// The output is a library, and a later link will see more.
  bool LinkFollows = false;
  /// The symbols that inputs without a record refer to or define.
  llvm::StringSet<> UnanalysedSymbols;
  /// The objects in libraries that have an error which waits for this link.
  llvm::StringSet<> WaitingLibraryObjects;
  /// A function such as cudaLaunchKernel() of which the project has its own
  /// version, if there is one.
  std::string ReplacedLaunchFunction;

  bool hides(llvm::StringRef Symbol) const {
    return ExportedSymbols && !ExportedSymbols->contains(Symbol);
  }
  bool isUsedByUnanalysedCode(const KernelDeclaration &K) const {
    return UnanalysedSymbols.contains(K.Symbol) ||
           UnanalysedSymbols.contains(K.StubSymbol);
  }
};

/// Judges the units of one binary together. A unit's Result must be its own
/// judgement, and its Gpus must hold the device link's figures, if it had one.
/// Returns, for each unit, the judgement that replaces its own, or nothing if
/// the others have no bearing on it.
std::vector<std::optional<Judgement>>
judgeLinked(llvm::ArrayRef<const Unit *> Units, const LinkScope &Scope,
            const JudgeOptions &Options);

} // namespace occupancy

#endif
