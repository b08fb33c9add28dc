//===- Walk.h - Where the interpreter went ----------------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_VALUES_WALK_H
#define OCCUPANCY_GUARD_VALUES_WALK_H

#include "Ir/Program.h"
#include "Values/ShownNumbers.h"
#include "Values/Terms.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include <map>
#include <set>

namespace occupancy {

/// A chain of calls from an entry point.
struct Context {
  /// NoIndex for an entry point.
  uint32_t Caller = NoIndex;
  uint32_t FunctionIndex = 0;
  /// Of the call.
  uint32_t Place = NoIndex;
  /// For an entry point: it is called in a way that was not followed.
  bool HasUnfollowedCaller = false;
};

/// A call that was not run, since an earlier one did exactly the same. In a
/// loop, its context may still run on other trips.
struct Repetition {
  /// The checkpoints after and before the earlier call. The later comes first,
  /// so that a roll-back drops the end of a sorted set.
  size_t End, Begin;
  /// Contexts.
  uint32_t Earlier, Later;
  auto operator<=>(const Repetition &) const = default;
};

/// The runs of one entry point in which some inputs have given values.
struct Sample {
  uint32_t EntryPoint = 0;
  /// By name, since another walk has other terms.
  std::map<llvm::StringRef, Wide> Inputs;
};

/// Something that the host does, and that may make up for a refused launch if
/// it is done only then.
struct HostWork {
  enum class Kind : uint8_t {
    /// It can do a kernel's work, as memset() can, or may launch unseen.
    StandIn,
    /// It does more than report or clean up, as far as one can tell.
    Possible,
    /// Likewise, and the link may show what it does.
    Undefined,
    /// It copies from the device, which may be for a dump.
    Fetch,
    /// It only assigns to a variable, in an arm of an `if`.
    Assignment,
    /// It stores into an array, right after a test of a kernel's output.
    Repair,
    /// It is a longjmp(), after which anything may be done.
    Jump,
    /// It is a message such as "falling back" or "skipped".
    Announcement,
    /// It installs a function that may do such work when the program ends.
    AtExit,
    /// It installs one that launches, or turns a failure into success.
    AtAnyEnd,
    /// It prints something that tells of a failure, or something else.
    Complaint,
    OtherOutput,
  };
  Kind Is;
  uint32_t Place, ContextIndex;
  /// The conditions of each path that does it, each time it does.
  llvm::SmallVector<Formula, 2> Runs = {};
};

/// An operation that crashes, throws or fails unless an operand is in a range,
/// as `n / chunk` and `new float[32 - tile]` do.
struct Hazard {
  /// The conditions of the path that comes to it.
  Formula Runs;
  TermId Operand;
  Range Allowed;
  uint32_t Place;
  /// The terms from this one on are made after it.
  TermId FirstLaterTerm;
};

struct Walk {
  std::vector<Context> Contexts;
  std::set<Repetition> Repetitions;
  /// By an entry point's context: when it returns, and with 0 if it is main.
  llvm::DenseMap<uint32_t, Formula> Finishes;
  /// By main's context: when it is sure to return another status.
  llvm::DenseMap<uint32_t, Formula> ReturnsFailure;
  /// By an entry point's context: when it may end the program with success, as
  /// exit(0) does, or serves on the host for ever.
  llvm::DenseMap<uint32_t, Formula> Exits;
  /// By an entry point's context: when it comes to each `throw` that is written
  /// inside a `try`, and to each message that says "FAIL".
  llvm::DenseMap<uint32_t, llvm::SmallVector<Formula, 0>> TestFailures;
  /// By an entry point's context: when it stays for ever in a loop that other
  /// runs leave.
  llvm::DenseMap<uint32_t, Formula> Hangs;
  /// By an entry point's context: when a loop that may launch is not entered.
  llvm::DenseMap<uint32_t, Formula> SkipsLoop;
  /// By an entry point's context. Outputs has the last two kinds, which do
  /// nothing by themselves, and HostWorks the rest.
  llvm::DenseMap<uint32_t, std::vector<HostWork>> HostWorks, Outputs;
  /// By an entry point's context: those that some inputs may run into.
  llvm::DenseMap<uint32_t, std::vector<Hazard>> Hazards;
  /// Each status that the program compares with an error, and that error.
  llvm::DenseSet<std::pair<TermId, int32_t>> ComparedWithError;
  /// Stands for an error that the program knows by its text.
  static constexpr int32_t SomeError = 1;
  /// For a launch's status that was not asked for before other launches: their
  /// statuses, in which its error then shows.
  llvm::DenseMap<TermId, llvm::SmallVector<TermId, 1>> LaterStatuses;
  /// The statuses that a branch tests, with a way on after an error.
  llvm::DenseSet<TermId> TestedStatuses;
  /// Those that a branch tests, with no way on.
  llvm::DenseSet<TermId> FatalStatuses;
  /// The statuses that go where they are not followed, as a probe's does:
  /// `HasWideBlocks = cudaGetLastError() == cudaSuccess;`
  llvm::DenseSet<TermId> KeptStatuses;
  /// The statuses that the program asks the runtime for.
  llvm::DenseSet<TermId> FetchedStatuses;
  /// Those that are fetched only to be dropped: `cudaGetLastError();`
  llvm::DenseSet<TermId> ClearedStatuses;
  /// Those that are pending when the program asks what a stream has captured.
  llvm::DenseSet<TermId> CapturedStatuses;
  /// The statuses that an entry point returns as a bool, as `tryWide()` does.
  llvm::DenseSet<TermId> ReturnedStatuses;
  /// Those that are pending when an entry point returns, in a program where
  /// some function asks for an earlier error and then launches.
  llvm::DenseSet<TermId> StatusesLeftToHandlers;
  /// A global's address or NoIndex for any other object, and an offset in it.
  using StatusSlot = std::pair<TermId, int64_t>;
  /// Where an entry point leaves a status: `job->status = cudaGetLastError();`
  llvm::DenseMap<TermId, std::set<StatusSlot>> SlotsOfStatuses;
  /// The error codes that entry points find there.
  std::map<StatusSlot, std::set<TermId>> FoundInSlots;
  /// The statuses that are turned into text.
  llvm::DenseSet<TermId> SpelledStatuses;
  /// Those of them that may still be zero then.
  llvm::DenseSet<TermId> SpelledUntested;
  /// Whether what the host does from here on may depend on an error.
  bool mayHaveSeenError() const {
    return !TestedStatuses.empty() || !SpelledUntested.empty();
  }
  /// By context: the number of terms when it last tested a number that is 0
  /// for being so, as `if (n > 0)` does.
  llvm::DenseMap<uint32_t, TermId> LastTestsOfZero;
  ShownNumbers Shown;
  /// The sites that paths not followed may reach, with the reason.
  llvm::DenseMap<uint32_t, llvm::StringRef> LostSites;
  /// The kernels whose address unseen code may have.
  llvm::SmallVector<uint32_t> EscapedKernels;
  /// Those whose address reached unseen code.
  llvm::SmallVector<uint32_t> EscapedFunctions;
  /// The functions that the budget left no steps to follow, and all that they
  /// call or point to.
  llvm::BitVector BeyondBudget;
  /// The functions that some call of an external one cannot return without
  /// assigning to a struct's member: `layer.forward = forward_pool;`
  llvm::DenseSet<uint32_t> InstalledMethods;
  /// The inputs that a Sample gave a value. All else holds only for these.
  llvm::MapVector<TermId, Wide> Given;
  uint64_t Steps = 0;
  TermPool Terms;
  FormulaPool Formulas;

  /// Whether the context \p Inner is \p Outer, or is called from it.
  bool isWithin(uint32_t Inner, uint32_t Outer) const {
    while (Inner != NoIndex && Inner != Outer)
      Inner = Contexts[Inner].Caller;
    return Inner == Outer;
  }
  /// The functions that are running in a context, innermost first.
  llvm::SmallVector<uint32_t> stackOf(uint32_t ContextIndex) const {
    llvm::SmallVector<uint32_t> Functions;
    for (uint32_t At = ContextIndex; At != NoIndex; At = Contexts[At].Caller)
      Functions.push_back(Contexts[At].FunctionIndex);
    return Functions;
  }
  uint32_t rootOf(uint32_t ContextIndex) const {
    while (Contexts[ContextIndex].Caller != NoIndex)
      ContextIndex = Contexts[ContextIndex].Caller;
    return ContextIndex;
  }
};

} // namespace occupancy

#endif
