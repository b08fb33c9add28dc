//===- InterpretEntryPoints.cpp - Entry points and constants --------------===//

#include "Values/Evaluator.h"
#include "Values/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace occupancy;

/// Linux gives the arguments at most 6 MiB, with their pointers.
constexpr Wide MostArguments = 1 << 20;

void Interpreter::rollBack(size_t Checkpoint) {
  if (World.checkpoint() == Checkpoint)
    return;
  World.rollBack(Checkpoint);
  Out.Repetitions.erase(Out.Repetitions.lower_bound({.End = Checkpoint + 1}),
                        Out.Repetitions.end());
  Repeats.clear();
  Signatures.clear();
}

void Interpreter::loseSitesIn(const BitVector &Lost, StringRef Reason) {
  for (auto [SiteIndex, Site] : enumerate(P.Sites))
    if (Lost[Site.Owner])
      Out.LostSites.try_emplace(SiteIndex, Reason);
  // They may also set any attribute of the kernels that they name.
  for (unsigned FunctionIndex : Lost.set_bits())
    for (const Block &B : P.Functions[FunctionIndex].Blocks)
      for (const Instruction &I : B.Instructions)
        if (I.Op == Opcode::KernelAddress)
          Heap.EscapedKernels.insert(I.Target);
}

bool Interpreter::attempt(uint32_t ContextIndex) {
  const Function &F = P.Functions[Root];
  assert(Stack.empty() && "an entry point has no caller");
  Repeats.clear();
  Signatures.clear();
  NotedWork.clear();
  Out.HostWorks.erase(ContextIndex);
  Out.Outputs.erase(ContextIndex);
  Out.TestFailures.erase(ContextIndex);
  Out.Hazards.erase(ContextIndex);
  SpelledInputs.clear();
  bool IsMain = F.CalledBy == Function::Callers::Main;
  Heap.TracksGlobals = IsMain;
  StoredStatuses.clear();
  FirstOpenings.clear();
  FirstCallersOfOpenings.clear();
  HasEndedLaunchLoop = false;
  State Start;
  Start.History.RanUnseenCode = !IsMain;
  // Only the paths from main show whether a seek has come yet.
  Start.History.ReadsAreNotFree =
      !IsMain && Indexed.mayChange(HiddenState::ReadPosition);
  for (auto [Position, Param] : enumerate(F.Parameters)) {
    Terms.setPlace(Param.Place);
    StringRef Name = nameOf(Param.Name);
    // main's third parameter is what getenv() reads, too.
    uint8_t Sources = (Param.Sources & ~FromPrivate) |
                      (IsMain && Position == 2 ? FromLoss : 0);
    TermId Argument =
        Out.Contexts[ContextIndex].HasUnfollowedCaller
            ? Terms.lost(Param.Type, {Loss::Kind::UnfollowedCaller, Name})
            : Terms.input(Param.Type, Name, Sources);
    Terms.nameLoaded(Argument, Name);
    if (Param.Type.IsPointer && Terms.isInput(Argument))
      Terms.setAlignment(Argument, std::clamp(Param.Alignment, 1U, 4096U));
    if (Param.Sources & FromPrivate && Terms.isInput(Argument))
      Terms.markPrivate(Argument);
    if (IsMain && Position == 0)
      Argument = Terms.bounded(Argument, {1, MostArguments});
    if (IsMain && Position == 1) {
      Terms.markReading(Argument, NoIndex, Leaf::Reading::ArgumentList);
      // argv[0] is always there.
      Start.Known.narrow(Terms,
                         Terms.inputAt(Argument, 0, AddressType, FromConstants),
                         {1, Range::of(AddressType).Max});
    }
    applySample(Start, Argument);
    Start.set(State::FirstFrameKey + Position, {Argument, Param.Place});
  }
  Out.Exits[ContextIndex] = Out.Hangs[ContextIndex] =
      Out.SkipsLoop[ContextIndex] = Never;
  size_t Checkpoint = World.checkpoint();
  Flow Result = runFunction(Root, ContextIndex, {Start}, false);
  Formula Finishes = Never, Fails = Never;
  for (State &S : Result.Returned) {
    const Value *Returned = S.find(State::FirstFrameKey + F.NumRegisters);
    if (Returned)
      Heap.escape(S, Returned->Id);
    if (Returned && Terms[Returned->Id].Type == BoolType)
      insertLeaves(Terms, Returned->Id, Out.ReturnedStatuses);
    keepErrorForCallbacks(S);
    keepErrorForCaller(S);
    noteErrorsLeftInMemory(S);
    for (const Cell &C : hasLaterReaders() ? S.Bytes.cells() : ArrayRef<Cell>())
      if (Terms[C.Held.Id].Type == BoolType)
        keepStatuses(C.Held.Id);
    if (S.History.IsHypothetical)
      continue;
    bool MayFail = IsMain && Returned && !skipsTest(S, Returned->Id);
    auto [Failing, Succeeding] =
        split(S, MayFail ? Returned->Id : Terms.constant(0, Int32Type));
    if (Succeeding)
      Finishes = Out.Formulas.either(Finishes, Succeeding->Conditions);
    if (Failing && !HasEndedLaunchLoop)
      Fails = Out.Formulas.either(Fails, Failing->Conditions);
  }
  Out.Finishes[ContextIndex] = Finishes;
  Out.ReturnsFailure[ContextIndex] = Fails;
  if (Work.isSpent())
    rollBack(Checkpoint);
  return !Work.isSpent();
}

void Interpreter::runRoot(uint32_t Index, bool HasUnfollowedCaller) {
  Root = Index;
  HasReadUnknownVariable = false;
  Out.Formulas.forgetResults();
  uint32_t ContextIndex = Out.Contexts.size();
  Out.Contexts.push_back(
      {.FunctionIndex = Index, .HasUnfollowedCaller = HasUnfollowedCaller});

  Work.beginPreciseAttempt();
  if (attempt(ContextIndex))
    return;
  // A wrapper of a function that was too much for the budget will be so too.
  Work.beginCoarseAttempt(
      P.Functions[Index].CalledBy != Function::Callers::Main &&
      any_of(TooLarge, [Reached = Graph.reachableFrom(Index)](uint32_t Callee) {
        return Reached[Callee];
      }));
  bool HasFinished = attempt(ContextIndex);
  if (Work.wasTooLittle())
    TooLarge.push_back(Index);
  if (HasFinished)
    return;
  // What it calls is still judged, for any caller.
  loseSitesIn(BitVector(P.Functions.size()).set(Index),
              "its function is too complex for the analysis to finish");
  Skipped.insert_range(Graph.calleesOf(Index));
  Unaffordable.insert(Index);
}

void Interpreter::runSample(const Sample &Chosen) {
  assert(Out.Contexts.empty() && "a sample has a walk of its own");
  Sampled = &Chosen;
  Root = Chosen.EntryPoint;
  Out.Contexts.push_back({.FunctionIndex = Root});
  Work.beginSample();
  attempt(0);
  Out.Steps = Work.steps();
  Out.BeyondBudget.resize(P.Functions.size());
}

void Interpreter::initializeGlobal(uint32_t GlobalIndex, TermId Address) {
  OutsideUses::GlobalKind Kind = Outside.kindOf(GlobalIndex);
  if (Kind == OutsideUses::GlobalKind::Open ||
      !InitializedGlobals.insert(GlobalIndex).second)
    return;
  TermId Scratch = Terms.object(Opcode::Allocate, ++Allocations);
  States Final(1);
  Heap.zero(Final[0], Terms.offset(Scratch, 0), Extent::Limit);
  if (uint32_t Initializer = P.Globals[GlobalIndex].Initializer;
      Initializer != NoIndex) {
    if (P.Functions[Initializer].Blocks.empty() ||
        P.Functions[Initializer].IsDoubtful)
      return;
    SaveAndRestore Muted(IsMuted, true);
    SaveAndRestore BeforeMain(Heap.TracksGlobals, false);
    auto Granted = Work.grant(Budget::StepsPerInitializer);
    Final[0].set(nextFirstRegister(), {Scratch});
    for (State &S : runFunction(Initializer, Stack.back().ContextIndex,
                                std::exchange(Final, {}), false)
                        .Returned)
      Joins.add(Final, std::move(S), 1);
    if (Work.isSpent() || Final.size() != 1) {
      // The functions in a table that is not followed may still be called.
      Skipped.insert(Initializer);
      return;
    }
  }
  State &S = Final[0];
  if (S.History.HidesConstants)
    GlobalsWithHiddenConstants.insert(Address);
  bool IsConstant = Kind == OutsideUses::GlobalKind::Constant;
  Loss Cause{Loss::Kind::Global, P.Globals[GlobalIndex].Name};
  // A constructor that hands out `this`, or keeps a pointer to a member, lets
  // code write the object without naming it.
  if (any_of(S.Bytes.cells(), [&](const Cell &C) {
        return Terms.pointer(C.Held.Id).Bounds.Base == Scratch;
      }))
    Heap.escape(S, Scratch);
  if (Heap.isShared(S, {Scratch}))
    return;

  (IsConstant ? Heap.ConstantGlobals : Heap.TrackedGlobals).insert(Address);
  if (IsConstant && P.Globals[GlobalIndex].IsContainer)
    if (TermId Elements = Heap.load(S, Scratch, AddressType, FromConstants).Id;
        Terms[Elements].Op == Opcode::Allocate &&
        !Heap.isShared(S, {Elements})) {
      Heap.ConstantGlobals.insert(Elements);
      keepInitialBytes(S, Elements, Elements, Cause);
    }
  keepInitialBytes(S, Scratch, Address, Cause);
}

void Interpreter::keepInitialBytes(State &S, TermId From, TermId Address,
                                   Loss Cause) {
  for (Cell C : to_vector(S.Bytes.overlapping({From}))) {
    Term Held = Terms[C.Held.Id];
    // What it points to on the heap, or inside itself, may change.
    if (TermId Base = Terms.pointer(C.Held.Id).Bounds.Base;
        Heap.isPrivate(Base) && !Heap.ConstantGlobals.contains(Base)) {
      Heap.escape(S, C.Held.Id);
      C.Held.Id = Terms.lost(Held.Type, Cause, FromStorage);
    } else if (!C.IsFill && Held.Op != Opcode::Constant &&
               !Terms.isKnownAddress(C.Held.Id)) {
      // What the initializer learned holds for good.
      C.Held.Id =
          Terms.bounded(Terms.choice(Always, C.Held.Id, Never, C.Held.Id),
                        S.Known.range(Terms, C.Held.Id),
                        S.Known.rangeAsSize(Terms, C.Held.Id));
    }
    C.Where.Base = Address;
    Heap.InitialBytes.write(Terms, C);
  }
}

void Interpreter::run(function_ref<bool(uint32_t)> IsWanted) {
  BitVector Done(P.Functions.size());
  auto RunOnce = [&](uint32_t Index, bool HasUnfollowedCaller) {
    bool MayPrecludeMain =
        P.Functions[Index].CalledBy == Function::Callers::Startup &&
        !P.Functions[Index].Blocks.empty() && Graph.mayNotReturn(Index);
    if (Done[Index] || !(Graph.handlesKernels(Index) || MayPrecludeMain))
      return;
    Done.set(Index);
    runRoot(Index, HasUnfollowedCaller);
  };
  for (auto [Index, F] : enumerate(P.Functions))
    if (F.CalledBy != Function::Callers::Visible && IsWanted(Index) &&
        !Outside.hasOnlyVisibleCallers(Index))
      RunOnce(Index, F.CalledBy == Function::Callers::Indirect);
  // An external function is an entry point in its own file, and a link that
  // cannot follow its callers must not know less than that.
  auto RunUnfollowed = [&](uint32_t Index) {
    RunOnce(Index, P.Functions[Index].CalledBy != Function::Callers::External);
  };
  for (size_t Escaped = 0, Left = 0;;) {
    if (Escaped != Heap.EscapedFunctions.size())
      RunUnfollowed(Heap.EscapedFunctions[Escaped++]);
    else if (Left != Skipped.size())
      RunUnfollowed(Skipped[Left++]);
    else
      break;
  }

  for (auto [Index, F] : enumerate(P.Functions))
    if (F.IsDoubtful)
      loseSitesIn(
          Graph.withCallees(Index),
          "the guard's parser may read this code differently from nvcc");
  for (auto [SiteIndex, Site] : enumerate(P.Sites))
    if (P.Functions[Site.Owner].Blocks.empty())
      Out.LostSites.try_emplace(SiteIndex, "its function could not be read");
  Out.Formulas.forgetResults();
  Out.BeyondBudget = Graph.withCallees(Unaffordable.getArrayRef());
  append_range(Out.EscapedFunctions, Heap.EscapedFunctions);
  append_range(Out.EscapedKernels, Heap.EscapedKernels);
}
