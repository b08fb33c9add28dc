//===- Launch.h - One launch in one calling context -------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_CHECKS_LAUNCH_H
#define OCCUPANCY_GUARD_CHECKS_LAUNCH_H

#include "Checks/Presentation.h"
#include "Values/InputConditions.h"

namespace occupancy {

/// A program, interpreted for one GPU.
struct TracedProgram {
  const Program &Source;
  const CallGraph &Graph;
  const OutsideUses &Outside;
  Trace &Paths;
  const Limits &Gpu;
  /// For each of Program::Kernels.
  llvm::ArrayRef<LaunchedKernel> Kernels;
  /// The code for this GPU of the file that a function is in, or null if that
  /// file is not being judged.
  llvm::function_ref<const GpuCode *(uint32_t FunctionIndex)> CodeOf;
  /// The file that a function is in.
  llvm::function_ref<const Unit &(uint32_t FunctionIndex)> UnitOf;
  /// A link will show more of the program.
  bool LinkFollows;
  const JudgeOptions &Options;
  InputConditions &Tests;
  /// Interprets some of the runs again. Null if Paths is itself of a sample.
  llvm::function_ref<Trace(const Sample &, ArrivalTest IsLast)>
      InterpretSample = nullptr;
  /// The link shows which functions a shared library keeps to itself.
  bool KnowsExports = false;
  /// By site: the steps that searches for limits and failing inputs have taken.
  /// One site in a template can stand for thousands of launches.
  mutable llvm::DenseMap<uint32_t, uint64_t> SolvingSteps{}, SearchingSteps{};
};

/// The values of a cudaError_t other than success.
constexpr Range AnyError{1, 999};

constexpr char FailedCheckNote[] =
    "the library stops the program here, and does not try the launch";

/// The paths that reach one site with one kernel in one calling context.
struct Launch {
  struct Path {
    const Configuration *Config;
    bool OtherPathOptsIn = false;
    std::vector<Objection> Objections = {};

    bool isRefused() const {
      return llvm::any_of(Objections, [](const Objection &O) {
        return O.Strength == Objection::Kind::Refused;
      });
    }
  };

  uint32_t Site = 0, ContextIndex = 0;
  /// The context of its entry point, and that function.
  uint32_t Root = 0, EntryPoint = 0;
  const LaunchedKernel *Launched = nullptr;
  const GpuCode *Code = nullptr;
  Placement Shown;
  llvm::SmallVector<Path, 1> Paths;
  /// The arrivals that pretend that a refusal or a failed check did not happen.
  llvm::SmallVector<const Arrival *, 0> Hypothetical;

  Subject subject(const TracedProgram &C, const Path &On) const {
    return {*On.Config, *Launched,         *Code, C.Gpu, C.Source,
            C.Options,  On.OtherPathOptsIn};
  }
  /// The sizes on all paths.
  llvm::SmallVector<TermId> sizeTerms() const {
    llvm::SmallVector<TermId> All;
    for (const Path &P : Paths)
      for (const Quantity *Size : P.Config->sizes())
        All.push_back(Size->Term);
    return All;
  }
  bool isDoubtful() const {
    return llvm::any_of(Paths,
                        [](const Path &P) { return P.Config->IsDoubtful; });
  }
};

/// Sorted by entry point, with the checks run.
std::vector<Launch> findLaunches(const TracedProgram &C);

/// The kernel at \p Index of Program::Kernels, or the one that is not known.
const LaunchedKernel &kernelAt(const TracedProgram &C, uint32_t Index);

/// Whether \p L is judged for callers in other files, which a link may show.
inline bool isExported(const TracedProgram &C, const Launch &L) {
  return C.Source.Functions[L.EntryPoint].CalledBy ==
         Function::Callers::External;
}

} // namespace occupancy

#endif
