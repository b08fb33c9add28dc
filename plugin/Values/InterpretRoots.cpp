//===- InterpretRoots.cpp - Entry points and budgets ----------------------===//

#include "Values/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace occupancy;

// An entry point is first run with many paths kept apart. If that takes too
// long, it is run again with few; calls are then skipped once time is short.
constexpr size_t FinePaths = 48, CoarsePaths = 4;
constexpr uint64_t FineSteps = 100'000, CoarseSteps = 600'000;
/// A linked program is larger, and gets more.
constexpr uint64_t StepsPerProgram = 4'000'000, StepsPerFunction = 1'000;
/// What each remaining root gets once the program's budget is spent.
constexpr uint64_t StepsPerLateRoot = 20'000;
/// Keeping terms for the next entry point spares initializing constants again.
constexpr size_t MaxKeptTerms = 20'000;

Interpreter::Interpreter(const Program &P, const Machine &On, Trace &Out)
    : P(P), On(On), Out(Out), Graph(P) {
  forgetTerms();
}

void Interpreter::forgetTerms() {
  Terms = {};
  Heap.forgetTerms();
  Joins.forgetTerms();
  SmCount = Terms.unknown(Int32Type, FromDevice, {1, MostSms}, {1, MostSms});
}

void Interpreter::loseSitesFrom(uint32_t Index, StringRef Reason) {
  BitVector Lost = Graph.reachableFrom(Index).set(Index);
  for (auto [SiteIndex, Site] : enumerate(P.Sites))
    if (Lost[Site.Owner])
      Out.LostSites.try_emplace(SiteIndex, Reason);
  // They may also set any attribute of the kernels that they name.
  for (unsigned FunctionIndex : Lost.set_bits())
    for (const Block &B : P.Functions[FunctionIndex].Blocks)
      for (const Instruction &I : B.Instructions)
        if (I.Op == Opcode::KernelAddress)
          Heap.EscapedKernels.insert(I.Immediate);
}

bool Interpreter::attempt(uint32_t ContextIndex) {
  const Function &F = P.Functions[Root];
  State Start;
  Start.RanUnseenCode = F.CalledBy != Function::Callers::Main;
  for (auto [Key, Param] : enumerate(F.Parameters))
    Start.set(Key, {Terms.unknown(Param.Type, Param.Sources), Param.Place});
  size_t ArrivalsBefore = Out.Arrivals.size();
  Flow Result = runFunction(Root, ContextIndex, {Start}, false);
  for (State &S : Result.Returned)
    if (const Value *Returned = S.find(F.NumRegisters))
      Heap.escape(S, Returned->Id);
  if (isOutOfTime())
    Out.Arrivals.resize(ArrivalsBefore);
  return !isOutOfTime();
}

void Interpreter::runRoot(uint32_t Index, bool MayBeAvoided) {
  Root = Index;
  Out.Formulas.forgetResults();
  if (Terms.size() > MaxKeptTerms)
    forgetTerms();
  uint32_t ContextIndex = Out.Contexts.size();
  Out.Contexts.push_back(
      {.FunctionIndex = Index, .MayBeAvoided = MayBeAvoided});
  bool IsLate = Steps > StepsPerProgram + StepsPerFunction * P.Functions.size();

  MaxPaths = FinePaths;
  SoftDeadline = Deadline = Steps + (IsLate ? StepsPerLateRoot : FineSteps);
  if (attempt(ContextIndex))
    return;
  MaxPaths = CoarsePaths;
  SoftDeadline = Steps + (IsLate ? StepsPerLateRoot : CoarseSteps);
  // Even a late root may finish the calls that it is in, or a link would lose
  // verdicts that each file had by itself.
  Deadline = SoftDeadline + CoarseSteps;
  if (!attempt(ContextIndex))
    loseSitesFrom(Index, "the analysis ran out of its work budget");
}

void Interpreter::initializeConstant(uint32_t GlobalIndex, TermId Address) {
  uint32_t Initializer = P.Globals[GlobalIndex].Initializer;
  if (Initializer == NoIndex || P.Functions[Initializer].Blocks.empty() ||
      P.Functions[Initializer].IsDoubtful ||
      !Heap.ConstantGlobals.insert(Address).second)
    return;
  SaveAndRestore Muted(IsMuted, true);
  SaveAndRestore OwnDeadline(Deadline, Steps + StepsPerLateRoot);
  TermId Scratch = Terms.object(Opcode::Allocate, ++Allocations);
  State Start;
  Start.set(nextFirstRegister(), {Scratch});
  States Final;
  for (State &S :
       runFunction(Initializer, Stack.back().ContextIndex, {Start}, false)
           .Returned)
    Joins.add(Final, std::move(S), 1);
  if (isOutOfTime() || Final.size() != 1)
    return;

  for (Cell C : Final[0].Bytes.overlapping({Scratch})) {
    Term Held = Terms[C.Held.Id];
    // What it points to on the heap, or inside itself, may change.
    if (Heap.isPrivate(Terms.pointer(C.Held.Id).Bounds.Base)) {
      Heap.escape(Final[0], C.Held.Id);
      C.Held.Id = Terms.unknown(Held.Type, FromStorage | FromDevice);
    } else if (!C.IsFill && !Terms.isKnownAddress(C.Held.Id)) {
      C.Held.Id = Terms.unknown(Held.Type, Held.Sources,
                                Final[0].Known.range(Terms, C.Held.Id),
                                Final[0].Known.rangeAsSize(Terms, C.Held.Id));
    }
    C.Where.Base = Address;
    Heap.Constants.write(Terms, C);
  }
}

/// An external function is judged for unseen callers too. If all the callers
/// that can be seen test the device first, the unseen ones presumably do.
void Interpreter::markAvoidableRoots() {
  SmallVector<Context *> Roots;
  SmallVector<uint32_t> Starts;
  for (Context &C : Out.Contexts)
    if (C.Caller == NoIndex) {
      Roots.push_back(&C);
      Starts.push_back(C.FunctionIndex);
    }
  BitVector HasCallers = Graph.reachableFrom(Starts);
  DenseMap<uint32_t, SmallVector<uint32_t>> CertainCallees;
  for (const auto &[Call, Conditions] : Entered)
    if (Conditions == Always)
      CertainCallees[Call.first].push_back(Call.second);

  auto IsEntryPoint = [&](uint32_t Index) {
    return P.Functions[Index].CalledBy != Function::Callers::External ||
           !HasCallers[Index];
  };
  SetVector<uint32_t> Certain;
  for (const Context *C : Roots)
    if (!C->MayBeAvoided && IsEntryPoint(C->FunctionIndex))
      Certain.insert(C->FunctionIndex);
  for (size_t Next = 0; Next != Certain.size(); ++Next)
    Certain.insert_range(CertainCallees.lookup(Certain[Next]));
  for (Context *C : Roots)
    C->MayBeAvoided |= !Certain.contains(C->FunctionIndex);
}

void Interpreter::run(function_ref<bool(uint32_t)> IsWanted) {
  BitVector Done(P.Functions.size());
  auto RunOnce = [&](uint32_t Index, bool MayBeAvoided) {
    if (Done[Index] || !Graph.handlesKernels(Index))
      return;
    Done.set(Index);
    runRoot(Index, MayBeAvoided);
  };
  for (auto [Index, F] : enumerate(P.Functions))
    if (F.CalledBy != Function::Callers::Visible && IsWanted(Index))
      RunOnce(Index, F.CalledBy == Function::Callers::Indirect);
  for (size_t Escaped = 0, Left = 0;;) {
    if (Escaped != Heap.EscapedFunctions.size())
      RunOnce(Heap.EscapedFunctions[Escaped++], true);
    else if (Left != Skipped.size())
      RunOnce(Skipped[Left++], true);
    else
      break;
  }

  for (auto [Index, F] : enumerate(P.Functions))
    if (F.IsDoubtful)
      loseSitesFrom(Index, "nvcc may compile other code here than Clang read");
  for (auto [SiteIndex, Site] : enumerate(P.Sites))
    if (P.Functions[Site.Owner].Blocks.empty())
      Out.LostSites.try_emplace(SiteIndex, "its function could not be read");
  markAvoidableRoots();
  Out.Formulas.forgetResults();
  append_range(Out.EscapedKernels, Heap.EscapedKernels);
}

Trace occupancy::interpret(const Program &P, const Machine &On,
                           function_ref<bool(uint32_t)> IsWanted) {
  Trace Out;
  Interpreter(P, On, Out).run(IsWanted);
  return Out;
}
