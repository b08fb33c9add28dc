//===- Interpreter.h - The abstract interpreter -----------------*- C++ -*-===//
//
// Runs a set of paths through each function, and follows calls in their
// context. Work has a budget for each helper call, each entry point and each
// program; what does not fit is treated as unseen code.
//
// The members are defined in the Interpret*.cpp files, by subject.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_INTERPRETER_H
#define OCCUPANCY_GUARD_VALUES_INTERPRETER_H

#include "Values/CallGraph.h"
#include "Values/Merger.h"
#include "Values/Schedule.h"
#include "Values/Trace.h"
#include <map>

namespace occupancy {

class Interpreter {
public:
  Interpreter(const Program &P, const Machine &On, Trace &Out);
  void run(llvm::function_ref<bool(uint32_t)> IsWanted);

private:
  /// Paths on their way through a function, or through one trip of a loop.
  struct Flow {
    /// By step.
    std::map<uint32_t, States> Pending;
    States Returned, Thrown;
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

    uint32_t resultKey() const { return FirstRegister + F.NumRegisters; }
  };
  /// The two literals that the paths at one branch share, made on demand.
  using Condition = std::optional<std::pair<Formula, Formula>>;

  // InterpretRoots.cpp
  /// Entry points share no value, so what one has computed may go.
  void forgetTerms();
  void runRoot(uint32_t Index, bool MayBeAvoided);
  /// Returns whether it finished; if not, it has recorded no arrival.
  bool attempt(uint32_t ContextIndex);
  void markAvoidableRoots();
  void loseSitesFrom(uint32_t Index, llvm::StringRef Reason);
  void initializeConstant(uint32_t GlobalIndex, TermId Address);

  // InterpretControlFlow.cpp
  void runSteps(Flow &Paths, uint32_t Begin, uint32_t End);
  void runBlock(Flow &Paths, uint32_t Step, States Arriving);
  void send(Flow &Paths, uint32_t BlockIndex, State S);
  void raise(Flow &Paths, const Block &From, State S);
  void absorb(Flow &Into, Flow From);
  /// Splits \p S into the paths on which \p Test is not zero, and zero.
  std::pair<std::optional<State>, std::optional<State>>
  split(State S, TermId Test, Condition &Shared);
  void add(States &Set, State S);
  bool isOutOfTime() const { return Steps > Deadline; }

  // InterpretLoops.cpp
  void runLoop(Flow &Paths, uint32_t Head);
  States runTrip(Flow &Exits, uint32_t Head, States Arriving);
  bool unroll(Flow &Exits, uint32_t Head, States Arriving);
  void iterateToFixedPoint(Flow &Exits, uint32_t Head, State Start);

  // InterpretInstructions.cpp
  void execute(const Instruction &I, States &Paths);
  void execute(const Instruction &I, State &S, States &Forks,
               Condition &Shared);
  TermId arithmetic(const Instruction &I, State &S, States &Forks,
                    Condition &Shared);
  TermId element(const Instruction &I, State &S, States &Forks);
  Value read(State &S, Register R);
  Value operand(State &S, const Instruction &I, unsigned Position) {
    return read(S, I.Operands[Position]);
  }
  void define(State &S, const Instruction &I, Value V);
  std::optional<Wide> exactly(const State &S, TermId Id) const;

  // InterpretCalls.cpp
  /// Leaves in \p Paths those that return, and returns those that throw.
  States call(const Instruction &I, States &Paths, bool IsCaught);
  States callFunction(const Instruction &I, uint32_t Callee, States &Paths,
                      bool IsCaught);
  States enter(const Instruction &I, uint32_t Callee, States &Paths,
               bool IsCaught);
  States callUnseen(const Instruction &I, const Function &Callee,
                    uint8_t Sources, States &Paths, bool IsCaught);
  /// Runs a function whose arguments are in place, and removes its locals.
  Flow runFunction(uint32_t Index, uint32_t ContextIndex, States Paths,
                   bool IsCaught);
  uint32_t nextFirstRegister() const {
    return Stack.empty() ? 0 : Stack.back().resultKey() + 1;
  }

  // InterpretRuntime.cpp
  TermId deviceProperty(unsigned Index, IntType Type);
  /// Returns the call's status.
  TermId runtimeCall(const Instruction &I, State &S, States &Forks);
  TermId setAttribute(const Instruction &I, State &S, States &Forks);
  void kernelAttributes(const Instruction &I, State &S);
  void activeBlocks(const Instruction &I, State &S, States &Forks);
  void bestBlockSize(const Instruction &I, State &S);
  /// Marks \p S as refused, and returns a path that pretends it was not.
  std::optional<State> refuse(const Instruction &I, State &S, TermId KernelId);
  std::optional<unsigned> ptxVersion() const;
  const Kernel *figuresOf(TermId KernelId);
  uint32_t kernelIndexOf(TermId KernelId) const;
  const Value *attribute(const State &S, TermId KernelId, unsigned Which) const;

  // InterpretLaunches.cpp
  /// Returns whether the path goes on.
  bool launch(const Instruction &I, State &S);
  Quantity quantity(const State &S, Value V) const;
  Range countThreads(const State &S, llvm::ArrayRef<TermId> Axes) const;
  void readLaunchAttributes(const Instruction &I, State &S, Configuration &C);
  std::optional<Range> blocksPerSm(const State &S,
                                   llvm::ArrayRef<TermId> Grid) const;

  const Program &P;
  const Machine &On;
  Trace &Out;
  CallGraph Graph;
  TermPool Terms;
  Store Heap{Terms};
  Merger Joins{Terms, Out.Formulas, Heap};

  std::map<uint32_t, Schedule> Schedules;
  llvm::SmallVector<Frame> Stack;
  llvm::DenseMap<std::tuple<uint32_t, const Instruction *, uint32_t>, uint32_t>
      ContextIds;
  /// The functions with a launch that some call was not followed into.
  llvm::SmallSetVector<uint32_t, 4> Skipped;
  /// By root and callee: the conditions under which one calls the other.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Formula> Entered;
  llvm::DenseSet<uint32_t> CostlyHelpers;
  llvm::DenseMap<const Schedule::Step *, unsigned> FailedUnrollings;
  TermId SmCount = NoIndex;
  uint32_t Root = 0;
  int64_t Allocations = 0;
  /// While it is set, launches and settings are not recorded.
  bool IsMuted = false;

  /// How many paths are kept apart at one point.
  size_t MaxPaths = 0;
  /// One step is one instruction on one path.
  uint64_t Steps = 0;
  /// After the first, the interpreter economizes; after the second, it stops.
  uint64_t SoftDeadline = 0, Deadline = 0;
};

} // namespace occupancy

#endif
