//===- Check.h - What a check sees and says ---------------------*- C++ -*-===//
//
// A check looks at one configuration of one kernel on one GPU. It knows nothing
// of other paths: whether its objection is an error is decided in Verdicts.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_CHECK_H
#define OCCUPANCY_GUARD_CHECKS_CHECK_H

#include "Checks/Judge.h"
#include "Cuda/Trace.h"

namespace occupancy {

/// Who else may set a kernel's attributes.
enum class Exposure : uint8_t {
  Sealed,     ///< Only the code that was analysed.
  AwaitsLink, ///< Other files, which a link will show.
  Open,       ///< Unseen code could, though none is known to.
  Referenced, ///< An input without a record refers to the kernel.
};

/// The kernel of a launch, as far as it is known.
struct LaunchedKernel {
  /// Null unless its figures on this GPU are known.
  const Kernel *Figures = nullptr;
  /// Why they are not.
  std::string Missing;
  CodeKind Kind = CodeKind::Final;
  Exposure Access = Exposure::Open;
  bool IsUnmatched = false, AwaitsLink = false, IsForOtherGpus = false;
  /// Its launch bounds differ between the GPUs that it is compiled for.
  bool BoundVaries = false;
  /// No file that is judged with its own has a kernel for this GPU either.
  bool IsAllCodeMissing = false;
  std::string Name;
  Location Where;
  /// The attributes that any path sets.
  std::vector<const Setting *> Settings;
  /// Another file's copy of the kernel, which has Settings.
  struct Copy {
    const LaunchedKernel *Other;
    /// A launch or an opt-in may be for either.
    bool IsInterchangeable;
  };
  llvm::SmallVector<Copy, 0> Copies;
};

struct Subject {
  const Configuration &Config;
  const LaunchedKernel &Launched;
  const GpuCode &Code;
  const Limits &Gpu;
  const Program &Source;
  const JudgeOptions &Options;
  /// Another path to the same launch makes the opt-in.
  bool OtherPathOptsIn = false;

  uint64_t staticSharedBytes() const {
    return Launched.Figures ? Launched.Figures->StaticSharedBytes : 0;
  }
  /// What the kernel's static shared memory leaves of \p BytesPerBlock.
  Wide dynamicSharedBytesOf(Wide BytesPerBlock) const {
    return std::max<Wide>(BytesPerBlock - staticSharedBytes(), 0);
  }
  /// The settings of the kernel that can have been made before this path.
  std::vector<const Setting *> earlierSettings(unsigned Attribute) const;
  /// One that is made for another file's copy of the kernel, or null.
  const Setting *settingOfCopy(unsigned Attribute,
                               bool MustBeInterchangeable) const;
};

struct Objection {
  enum class Kind : uint8_t {
    /// Every value in the configuration is refused.
    Refused,
    /// As Refused, but by figures that may not be the card's, or unless unseen
    /// code helps.
    Likely,
    /// A firm upper bound is refused.
    BoundIsRefused,
    /// Neither shown to launch nor to fail. The message says what is safe.
    Undecided,
    OverBudget,
    Advisory,
    /// Some inputs are refused, and nothing keeps them out.
    ForSomeInputs,
  };
  enum class Part : uint8_t { Kernel, Grid, Block, SharedBytes };

  Check Id;
  Kind Strength;
  Part Culprit;
  std::string Message;
  std::vector<Note> Notes = {};
  std::optional<uint64_t> Amount = std::nullopt;
  /// Another GPU has what this one lacks, so the program may well test for it.
  bool IsLackOfThisGpu = false;
  bool AwaitsLink = false;
  /// It says no more than the Demands on the Culprit do.
  bool IsDemand = false;
  /// As in Problem.
  std::optional<double> Figure = std::nullopt;

  Objection &note(Location Where, std::string Text) {
    if (Where.isValid())
      Notes.push_back({std::move(Where), std::move(Text)});
    return *this;
  }
};

using Outcome = std::optional<Objection>;

/// How \p Asked compares with the most that is allowed, if it can be more.
struct Excess {
  Objection::Kind Strength;
  uint64_t Amount;
  /// \p Amount is only the least of the values, which all are too large.
  bool IsLeast = false;

  bool isUndecided() const { return Strength == Objection::Kind::Undecided; }
  /// "1024", "at least 1024" or "up to 1024".
  std::string amount() const;
};
std::optional<Excess> exceeds(const Range &Asked, Wide Most);

/// "32x32", or "up to 640" for what is not exact.
std::string describe(const std::array<Quantity, 3> &Axes);
/// \p Number with thousands separators.
std::string grouped(uint64_t Number);
/// An objection to the block, with a note on where it got its size.
Objection objectToBlock(const Subject &S, Check Id, Excess By, std::string Why);
Objection objectToSharedBytes(const Subject &S, Check Id, Excess By,
                              std::string Why);

Outcome checkNoKernelImage(const Subject &S);
Outcome checkBlockSize(const Subject &S);
Outcome checkLaunchBounds(const Subject &S);
Outcome checkRegisters(const Subject &S);
Outcome checkSharedMemory(const Subject &S);
Outcome checkSharedOptIn(const Subject &S);
Outcome checkGridSize(const Subject &S);
Outcome checkCluster(const Subject &S);
Outcome checkCooperative(const Subject &S);
Outcome checkStack(const Subject &S);
Outcome checkOccupancy(const Subject &S);
Outcome checkSpills(const Subject &S);
Outcome checkUnboundedBlock(const Subject &S);

/// Where all code for a required GPU is missing, no test of the device excuses
/// the launch \p F. If a link follows, it may yet bring some.
void requireKernelImage(Finding &F, bool LinkFollows);

/// The objections of all checks, with at most one refusal of each argument.
std::vector<Objection> runChecks(const Subject &S);

/// The configuration's occupancy, if its block and its kernel are known.
std::optional<Occupancy> occupancyOf(const Subject &S);
/// The most threads that the program lets arrive, if it bounds them.
std::optional<uint64_t> mostThreads(const Configuration &Config);

} // namespace occupancy

#endif
