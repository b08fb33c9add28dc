//===- Interpreter.h - The abstract interpreter -----------------*- C++ -*-===//
//
// Runs a set of paths through each function, and follows calls in their
// context. What does not fit the Budget is treated as unseen code. It knows no
// CUDA call and no verdict: those instructions go to the Environment.
//
// The members are defined in the Interpret*.cpp files, by subject.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_INTERPRETER_H
#define OCCUPANCY_GUARD_VALUES_INTERPRETER_H

#include "Values/Budget.h"
#include "Values/IndexedProgram.h"
#include "Values/Merger.h"
#include "Values/RepeatedCalls.h"
#include "Values/Walk.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace occupancy {

/// Runs the instructions whose meaning depends on the GPU.
class Environment {
public:
  virtual ~Environment() = default;

  /// Runs a DeviceProperty, RuntimeCall or Launch on \p S, and adds any other
  /// outcome to \p Forks. Returns whether \p S goes on.
  virtual bool execute(const Instruction &I, State &S, States &Forks) = 0;
  /// For taking back what was written down on paths that are run again.
  virtual size_t checkpoint() const = 0;
  virtual void rollBack(size_t Checkpoint) = 0;
  /// Whether widening has left a size undecided since \p Checkpoint.
  virtual bool lostSizeToLoop(size_t Checkpoint) const = 0;
};

class Interpreter {
public:
  Interpreter(IndexedProgram &Indexed, Environment &World, Walk &Out)
      : Terms(Out.Terms), Heap(Indexed.Code, Indexed.Outside, Terms),
        Indexed(Indexed), World(World), Out(Out) {}
  /// Walks from each entry point for which \p IsWanted holds.
  void run(llvm::function_ref<bool(uint32_t FunctionIndex)> IsWanted);
  /// Walks only the runs in \p Chosen, and takes more steps over them.
  void runSample(const Sample &Chosen);

  // For the Environment.
  Value operand(State &S, const Instruction &I, unsigned Position) {
    return read(S, I.Operands[Position]);
  }
  void define(State &S, const Instruction &I, Value V);
  std::optional<Wide> exactly(const State &S, TermId Id) const;
  const Function &entryPoint() const { return P.Functions[Root]; }
  uint32_t contextIndex() const { return Stack.back().ContextIndex; }
  /// The error that nothing has asked for yet on \p S, if there may be one.
  const Value *pendingError(const State &S) const;
  bool isDoubtful() const { return Stack.back().IsDoubtful; }
  /// Whether a library function that launches kernels is running, which began
  /// after \p Id was made.
  bool isInLaterLibraryCall(TermId Id) const;
  /// A constant is being computed or a call tried out, as no part of any run.
  bool isMuted() const { return IsMuted; }

  /// Splits \p S into the paths on which \p Test is not zero, and zero.
  std::pair<std::optional<State>, std::optional<State>> split(State S,
                                                              TermId Test) {
    SharedCondition Own;
    return split(std::move(S), Test, Own);
  }

  /// Notes that \p S gets past a call that may reject the inputs in \p
  /// Arguments, as `names.at(mode)` does. Returns the call's status, if there
  /// are any.
  std::optional<TermId> passCheckOf(State &S, llvm::ArrayRef<TermId> Arguments);

  TermPool &Terms;
  Store Heap;

private:
  /// A constant up to this is an axis, a flag or an enumerator, and not a size.
  static constexpr Wide LargestSelector = 8;
  /// How much of an object is looked at when a call is given its address.
  static constexpr size_t MaxCellsShown = 16;

  /// Paths on their way through a function, or through one trip of a loop.
  struct Flow {
    /// By step.
    std::map<uint32_t, States> Pending;
    States Returned, Thrown;
    /// The runs that cannot leave the loop.
    Formula Stuck = Never;
  };
  struct Frame {
    const Function &F;
    const Schedule &Order;
    uint32_t ContextIndex;
    /// The key of register 0 in State::Registers.
    uint32_t FirstRegister;
    /// Some caller is in a try block.
    bool IsCaught;
    bool IsDoubtful;
    /// It or a caller has a name such as `log_error` or `~Buffer`.
    bool OnlyReports;
    /// The innermost context whose call has an `occupancy-guard:` comment.
    uint32_t Commented;
    TermId FirstNewTerm;
    /// The conditions of the first path that entered.
    Formula Entered;
    const Block *Running = nullptr;
    /// By function: the runs on which it has assigned that to a struct's
    /// member.
    llvm::DenseMap<uint32_t, Formula> Installs{};

    uint32_t resultKey() const { return FirstRegister + F.NumRegisters; }
  };
  /// A branch on an input, in a function that is still running.
  struct InputTest {
    size_t Depth;
    uint32_t Step;
    TermId Test;
  };
  /// The outermost running loop that launches nothing.
  struct HostLoop {
    /// The first condition that it may have made.
    uint32_t FirstVariable;
    llvm::DenseMap<Formula, Formula> WithoutOwnTests{};
    /// The indices in Walk::HostWorks of what it has done.
    llvm::SmallDenseSet<size_t> Works{};
  };
  /// The variable that the paths at one branch share, made on demand.
  struct SharedCondition {
    uint32_t Place = NoIndex;
    bool IsInLibrary = false;
    uint32_t Variable = NoIndex;
  };

  /// For each text: the context and the block that used it first.
  using FirstUses = llvm::DenseMap<TermId, std::pair<uint32_t, const Block *>>;

  // InterpretEntryPoints.cpp
  void runRoot(uint32_t Index, bool HasUnfollowedCaller);
  /// Returns whether it finished; if not, it has recorded no arrival.
  bool attempt(uint32_t ContextIndex);
  void rollBack(size_t Checkpoint);
  /// \p Lost is a set of functions.
  void loseSitesIn(const llvm::BitVector &Lost, llvm::StringRef Reason);
  void initializeGlobal(uint32_t GlobalIndex, TermId Address);
  /// Makes what an initializer left in \p From the first value of \p Address.
  void keepInitialBytes(State &S, TermId From, TermId Address, Loss Cause);

  // InterpretControlFlow.cpp
  void runSteps(Flow &Paths, uint32_t Begin, uint32_t End);
  void runBlock(Flow &Paths, uint32_t Step, States Arriving);
  void send(Flow &Paths, uint32_t BlockIndex, State S);
  void raise(Flow &Paths, const Block &From, State S);
  void absorb(Flow &Into, Flow From);
  /// Adds to ArmTests those that decide whether \p Step runs, if it ends an
  /// arm.
  void noteArmTests(uint32_t Step);
  /// Adds to InputTests those that set a flag which \p Paths branch on.
  void noteFlagTests(uint32_t Step, Register Flag, States &Paths);
  /// Whether the block can do nothing but end the program.
  bool onlyStops(uint32_t BlockIndex) const;
  void branch(Flow &Paths, const Block &B, State S, SharedCondition &Shared);
  std::pair<std::optional<State>, std::optional<State>>
  split(State S, TermId Test, SharedCondition &Shared);
  void add(States &Set, State S);

  // InterpretLoops.cpp
  void runLoop(Flow &Paths, uint32_t Head);
  void runTrips(Flow &Exits, uint32_t Head, States Entering);
  enum class WhichTrip : bool { Later, First };
  States runTrip(Flow &Exits, uint32_t Head, States Arriving,
                 WhichTrip Which = WhichTrip::Later);
  enum class Unrolling { Done, TooLong, Undecided };
  Unrolling unroll(Flow &Exits, uint32_t Head, States Arriving,
                   unsigned MaxTrips);
  /// Returns whether the loop ended within a few cheap trips. If not, it has
  /// changed nothing.
  bool unrollIfShort(Flow &Exits, uint32_t Head, States Arriving);
  /// Runs the first trips of a sample's loop, and returns the paths that go on.
  States runFirstTrips(Flow &Exits, uint32_t Head, States Arriving);
  /// Runs a trip, and leaves in \p Paths those that come back. Returns whether
  /// more exact trips are worth their steps.
  bool runExactTrip(Flow &Exits, uint32_t Head, States &Paths, WhichTrip Which);
  Flow widen(uint32_t Head, States Arriving);
  void iterateToFixedPoint(Flow &Exits, uint32_t Head, State Start);

  // InterpretInstructions.cpp
  void execute(const Instruction &I, States &Paths);
  void execute(const Instruction &I, State &S, States &Forks,
               SharedCondition &Shared);
  TermId arithmetic(const Instruction &I, State &S, States &Forks,
                    SharedCondition &Shared);
  TermId element(const Instruction &I, State &S, States &Forks);
  TermId mapSlot(const Instruction &I, State &S);
  Value read(State &S, Register R);
  /// If the sample has a value for the input \p Id, tells \p S so.
  void applySample(State &S, TermId Id);

  llvm::StringRef nameOf(uint32_t Index) const {
    return Index == NoIndex ? llvm::StringRef() : P.Names[Index];
  }

  // InterpretText.cpp
  /// Whether another context or block is the first in \p Uses to use \p Text.
  bool isUsedElsewhere(FirstUses &Uses, TermId Text);
  void noteOpening(TermId Path, bool Writes, State &S);
  TermId openFile(const Instruction &I, State &S);
  TermId input(const Instruction &I, State &S);
  TermId compareText(const Instruction &I, State &S, States &Forks);
  TermId measureText(const Instruction &I, State &S);
  std::optional<llvm::StringRef> literalAt(TermId Address) const;
  bool isInputText(const State &S, TermId Address) const;
  /// For `find(argc, argv, "file", &text)`. Adds the paths to \p Into.
  void storeOptionText(const Instruction &I, TermId IsGiven, State S,
                       States &Into);
  /// If \p I looks up an option, takes from \p Paths those on which there are
  /// options, and returns them with the result.
  States readOption(const Instruction &I, uint32_t Callee, States &Paths);

  // InterpretCalls.cpp
  /// Leaves in \p Paths those that return, and returns those that throw.
  States call(const Instruction &I, States &Paths, bool IsCaught);
  States callFunction(const Instruction &I, uint32_t Callee, States &Paths,
                      bool IsCaught);
  States enter(const Instruction &I, uint32_t Callee, States &Paths,
               bool IsCaught);
  /// As enter(), unless the call would repeat an earlier one.
  States enterOnce(const Instruction &I, uint32_t Callee, States &Paths,
                   bool IsCaught);
  /// As enter(), or nothing if that takes too long.
  std::optional<States> enterHelper(const Instruction &I, uint32_t Callee,
                                    States &Paths, bool IsCaught);
  /// The paths on which a library meets an earlier launch's error, and throws.
  States throwForPendingError(const Instruction &I, const States &Paths);
  /// \p F is one of the program's functions.
  bool isOwnCode(const Function &F) const {
    return Indexed.IsOwnCode[&F - P.Functions.data()];
  }
  uint32_t contextOf(const Instruction &I, uint32_t Callee);
  uint64_t signatureOf(const Instruction &I, uint32_t Callee, States &Paths);
  /// Runs a function whose arguments are in place, and removes its locals.
  Flow runFunction(uint32_t Index, uint32_t ContextIndex, States Paths,
                   bool IsCaught);
  uint32_t nextFirstRegister() const {
    return Stack.empty() ? State::FirstFrameKey : Stack.back().resultKey() + 1;
  }

  // InterpretUnseenCalls.cpp
  /// \p Callee is NoIndex for a pointer that is not known.
  States callUnseen(const Instruction &I, uint32_t Callee, States &Paths,
                    bool IsCaught);
  std::optional<TermId> askInput(const Instruction &I, const Function &Callee,
                                 State &S);
  void queueIfCallback(State &S, TermId Id);
  void applyCopy(const Instruction &I, const Function &Callee, Loss Cause,
                 State &S);
  void applyEffects(const Instruction &I, const Function &Callee, Loss Cause,
                    State &S);
  /// For a \p Callee that runs the program's own code without being followed.
  void forgetProgramWrites(uint32_t Callee, Loss Cause, State &S);

  // InterpretAllocations.cpp
  TermId allocate(const Instruction &I, State &S);
  llvm::SmallVector<Wide, 3> constantSizesIn(const Instruction &I,
                                             bool HasExtent, State &S);
  /// Whether the copy or the fill \p I is longer than its buffer or symbol. If
  /// that depends on inputs, notes the hazard.
  bool overrunsBuffer(const Instruction &I, State &S);
  /// Notes the numbers in the CUDA call \p I, whose limits have no model. It is
  /// taken to accept them up to \p Most.
  void noteUnknownLimits(const Instruction &I, Wide Most, State &S);
  /// Whether the sizes in the call \p I keep it from being taken to succeed.
  bool hasDoubtfulSizes(const Instruction &I, const Function &Callee, State &S);
  void storeAllocation(const Instruction &I, Loss Cause, State &S);

  // InterpretFallbacks.cpp
  /// \p Doer is the instruction or the loop. Each \p Variant of what it does is
  /// a work of its own.
  void noteWork(HostWork::Kind Is, const void *Doer, Formula Runs,
                uint64_t Variant = 0);
  void noteLoop(uint32_t Head, const States &Entering);
  /// For an instruction that is no call, before it runs.
  void noteIfWork(const Instruction &I, State &S);
  /// For a call that is not followed. \p Callee may be NoIndex.
  void noteIfWork(const Instruction &I, uint32_t Callee, State &S);
  HostWork::Kind kindOfStandIn(const Instruction &I, llvm::StringRef Callee,
                               State &S);
  bool storesResult(const Instruction &I, State &S);
  bool passesArrayToFill(const Instruction &I, State &S);
  bool hasLaterReaders() const;
  void noteIfSize(TermId Id, const State &S);
  bool isFlagOrText(TermId Id) const;

  // InterpretUnequalWork.cpp
  /// Notes \p I once for each value that an operand has, if there are several.
  void noteUnequalOperands(const Instruction &I, States &Paths);
  /// The same, if the call \p I is work or prints a result.
  void noteUnequalCall(const Instruction &I, uint32_t Callee, States &Paths);
  /// Notes if \p I gives a kernel something that may show an earlier failure.
  void noteKernelArgument(const Instruction &I, States &Paths);

  // InterpretOutput.cpp
  bool isLiteral(TermId Id) const;
  bool isMessage(const Instruction &I, uint32_t Callee, State &S);
  bool printsData(const Instruction &I, State &S);
  HostWork::Kind kindOfText(TermId Text);
  void noteOutput(const Instruction &I, llvm::StringRef Callee, State &S);

  // InterpretExits.cpp
  /// Notes if the call \p I may end the program with success.
  void noteExit(const Instruction &I, const Function &Called, State &S);
  /// Whether \p ExitStatus tells Automake and Meson of a skipped test, which is
  /// no failure.
  bool skipsTest(const State &S, TermId ExitStatus) const;
  /// Notes that the runs \p Runs of \p S do not return, and need not fail.
  void noteSuccess(const State &S, Formula Runs);
  void noteExitHandler(const Instruction &I, llvm::StringRef Callee, State &S);

  // InterpretStatuses.cpp
  /// If only statuses decide \p Id: its value when all of them are zero.
  std::optional<Range> valueWithoutErrors(const State &S, TermId Id) const;
  /// Whether the call \p I certainly ends the program with a failure.
  bool onlyFails(const Instruction &I, uint32_t Callee, State S, bool IsCaught);
  /// Takes each status that the call \p I is given or asks for to be zero, if
  /// an error in it would end the program, as in `check(status)`.
  void passStatusCheck(const Instruction &I, uint32_t Callee, State &S,
                       bool IsCaught);
  /// Notes the statuses that \p Id is made from as kept for later.
  void keepStatuses(TermId Id);
  /// \p Id is stored somewhere in the \p Size bytes at \p Address.
  void noteStoredStatus(TermId Address, uint64_t Size, TermId Id);
  /// A status that is read back as a lost value can be tested unseen.
  void keepStatusesLostAt(TermId Address, TermId Loaded);
  void keepStatusesIn(const Instruction &I, State &S);
  /// For a path that ends: keeps an error that nothing has asked for yet.
  void keepErrorForCallbacks(const State &S);
  void keepErrorForCaller(const State &S);
  /// The same, where code that is not followed may call one of the program's
  /// functions that handles it.
  void keepErrorForUnseenCode(const State &S);
  void noteErrorsLeftInMemory(const State &S);
  /// For a member or a global that holds an error code.
  void noteReadOfStoredError(TermId Address, TermId Loaded);
  /// The status that the call \p I is given, as a code or as text, or NoIndex.
  TermId errorShownBy(const Instruction &I, State &S);
  /// Notes that \p Text is made from \p Status, unless that is NoIndex.
  void noteErrorText(TermId Text, TermId Status);
  /// Notes that what the call \p I returns or writes tells of \p Status.
  void noteErrorTexts(const Instruction &I, TermId Status, State &S);

  // InterpretValidators.cpp
  /// The inputs that a library function is given in \p Arguments.
  llvm::SmallVector<Extent> inputsIn(const State &S,
                                     llvm::ArrayRef<TermId> Arguments) const;
  /// Notes that the code at \p Place needs that \p Operand is in \p Allowed.
  void noteHazard(uint32_t Place, const State &S, TermId Operand,
                  Range Allowed);
  /// The arguments of \p I, and the inputs that a lost text in them may spell.
  llvm::SmallVector<TermId> subjectsOfCheck(const Instruction &I, State &S);
  void noteComparison(State &S, TermId A, TermId B);
  bool mayBeHiddenConstant(const State &S, TermId Id) const;
  /// Notes if the call \p I to an undefined function hides a constant.
  void noteHiding(const Instruction &I, State &S);
  /// Notes the constants that \p I passes. Returns whether it passes a number
  /// that could be a size.
  bool showNumbers(const Instruction &I, State &S);
  /// Takes the call \p I, which made the conditions from \p FirstVariable on,
  /// to have found the right results.
  void passResultCheck(const Instruction &I, uint32_t FirstVariable,
                       States &Paths);
  bool mayBeFatal(const Instruction &I, uint32_t Index, const Function &Callee,
                  State &S);
  /// Notes what the call \p I might reject. Returns whether that is a size.
  bool noteValidation(const Instruction &I, uint32_t Index,
                      const Function &Callee, bool OnlyAsks, bool IsCaught,
                      State &S);

  IndexedProgram &Indexed;
  const Program &P = Indexed.Code;
  const CallGraph &Graph = Indexed.Graph;
  OutsideUses &Outside = Indexed.Outside;
  Environment &World;
  Walk &Out;
  Budget Work{P.Functions.size()};
  Merger Joins{Terms, Out.Formulas, Heap, Out.Shown};
  RepeatedCalls Repeats{Terms, Out.Formulas, Heap};

  llvm::SmallVector<Frame> Stack;
  llvm::SmallVector<InputTest> InputTests;
  /// The tests of inputs at the end of whose arms the running calls stand.
  llvm::SmallVector<TermId, 4> ArmTests;
  llvm::DenseMap<std::tuple<uint32_t, const Instruction *, uint32_t>, uint32_t>
      ContextIds;
  /// The functions with a launch that some call was not followed into.
  llvm::SmallSetVector<uint32_t, 4> Skipped;
  /// The calls and the entry points for which no steps were left.
  llvm::SmallSetVector<uint32_t, 4> Unaffordable;
  /// The entry points for which a whole budget was too little.
  llvm::SmallVector<uint32_t> TooLarge;
  /// Hashes of the calls that the entry point has made, with their constants.
  llvm::DenseSet<uint64_t> Signatures;
  /// The helpers that take too long to follow: when steps are low, unless
  /// hurried, and in any case.
  llvm::DenseSet<uint32_t> LongHelpers, HurriedHelpers, CostlyHelpers;
  llvm::DenseMap<uint32_t, bool> IsOptionReader;
  llvm::DenseMap<TermId, HostWork::Kind> KindsOfTexts;
  /// How often each loop has outlasted unroll(), and unrollIfShort().
  llvm::DenseMap<const Schedule::Step *, unsigned> FailedUnrollings, LongLoops;
  /// Where the work of an instruction or a loop, in a context, is in
  /// Walk::HostWorks.
  llvm::DenseMap<std::tuple<const void *, uint64_t, uint32_t, HostWork::Kind>,
                 size_t>
      NotedWork;
  FirstUses FirstScans, FirstOpenings;
  /// For each block that opens a built path: the first context to run it.
  llvm::DenseMap<const Block *, uint32_t> FirstCallersOfOpenings;
  /// Which slot a key has, in every map. Slot 0 stands for end().
  llvm::StringMap<int64_t> IndicesOfKeys;
  llvm::DenseSet<TermId> SlotsOfMaps;
  /// The most that each buffer from cudaMalloc() holds.
  llvm::DenseMap<TermId, Wide> BufferBytes;
  /// The globals whose initializer has been tried.
  llvm::DenseSet<uint32_t> InitializedGlobals;
  /// The addresses of those that unseen code made from constants.
  llvm::DenseSet<TermId> GlobalsWithHiddenConstants;
  /// By object: where values with a status in them have been stored.
  llvm::DenseMap<TermId, llvm::SmallVector<std::pair<Extent, TermId>, 1>>
      StoredStatuses;
  /// The values with an input in them that to_string() has been given.
  llvm::SmallSetVector<TermId, 4> SpelledInputs;
  /// The status that each of these lost values was made from.
  llvm::DenseMap<TermId, TermId> ErrorTexts;

  /// The number that was last read from an array, at an unknown index.
  TermId LastElement = NoIndex;
  const Sample *Sampled = nullptr;
  uint32_t Root = 0;
  int64_t Allocations = 0;
  HostLoop *OnHost = nullptr;
  bool IsMuted = false, IsInLoop = false;
  bool HasReadUnknownVariable = false;
  /// A path has come to an exit(0) or the like, or to an endless loop.
  bool MayHaveSucceeded = false;
  /// A loop that launches was taken to end, though perhaps only an error ends
  /// it.
  bool HasEndedLaunchLoop = false;
  /// A running call stands at the end of an arm of an `if` or a `switch`.
  bool IsInArm = false;
};

} // namespace occupancy

#endif
