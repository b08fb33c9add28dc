//===- InterpretCalls.cpp - Calls, followed and not -----------------------===//

#include "Values/Interpreter.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StableHashing.h"

using namespace llvm;
using namespace occupancy;

constexpr size_t MaxCallDepth = 64;
/// How often a function may be on the stack: often enough for gcd, log2 or the
/// levels of a multigrid; or twice, if it launches and its depth is not known.
constexpr unsigned MaxRecursion = 12, MaxUndecidedRecursion = 2;

static void append(States &To, States From) {
  for (State &S : From)
    To.push_back(std::move(S));
}

Interpreter::Flow Interpreter::runFunction(uint32_t Index,
                                           uint32_t ContextIndex, States Paths,
                                           bool IsCaught) {
  const Function &F = P.Functions[Index];
  const Schedule &Order = Indexed.scheduleOf(Index);
  const Frame *Caller = Stack.empty() ? nullptr : &Stack.back();
  uint32_t CallPlace = Out.Contexts[ContextIndex].Place;
  bool HasComment =
      CallPlace != NoIndex && P.Places[CallPlace].Suppression != NoIndex;
  Stack.push_back(
      {F, Order, ContextIndex, nextFirstRegister(), IsCaught,
       F.IsDoubtful || (Caller && Caller->IsDoubtful),
       !Graph.handlesKernels(Index) &&
           ((Caller && Caller->OnlyReports) || !Indexed.workOf(Index)),
       HasComment ? ContextIndex
       : Caller   ? Caller->Commented
                  : NoIndex,
       TermId(Terms.size()), Paths.empty() ? Never : Paths[0].Conditions});
  size_t OuterTests = InputTests.size();
  Flow Running, Finished;
  for (State &S : Paths)
    send(Running, 0, std::move(S));
  runSteps(Running, 0, Order.Steps.size());
  Running.Pending.clear();
  InputTests.truncate(OuterTests);

  const Frame &Top = Stack.back();
  if (F.CalledBy == Function::Callers::External && !Running.Returned.empty() &&
      !Work.isSpent())
    for (auto [Method, Runs] : Top.Installs)
      if (all_of(Running.Returned, [&, Runs = Runs](const State &S) {
            return Out.Formulas.implies(S.Conditions, Runs);
          }))
        Out.InstalledMethods.insert(Method);
  auto IsOwnLocal = [&](TermId Base) {
    return Terms[Base].Op == Opcode::LocalAddress &&
           Terms[Base].A == Stack.size();
  };
  for (State &S : concat<State>(Running.Returned, Running.Thrown)) {
    erase_if(S.Registers, [&](const auto &R) {
      return R.first >= Top.FirstRegister && R.first != Top.resultKey();
    });
    S.Bytes.update([&](Cell &C) { return !IsOwnLocal(C.Where.Base); });
    for (auto *Reachable : {&S.Escaped, &S.OnDevice})
      Reachable->eraseObjects(IsOwnLocal);
  }
  absorb(Finished, std::move(Running));
  Stack.pop_back();
  return Finished;
}

uint32_t Interpreter::contextOf(const Instruction &I, uint32_t Callee) {
  auto [Id, IsNew] =
      ContextIds.try_emplace({contextIndex(), &I, Callee}, Out.Contexts.size());
  if (IsNew)
    Out.Contexts.push_back({contextIndex(), Callee, I.Place});
  return Id->second;
}

States Interpreter::enter(const Instruction &I, uint32_t Callee, States &Paths,
                          bool IsCaught) {
  const Function &F = P.Functions[Callee];
  uint32_t First = nextFirstRegister();
  for (State &S : Paths)
    for (auto [Position, Argument] : enumerate(I.arguments())) {
      Value V = read(S, Argument);
      // The variable arguments can only be read through va_arg.
      if (Position >= F.Parameters.size()) {
        Heap.escape(S, V.Id);
        continue;
      }
      if (V.Origin == NoIndex && I.Place != NoIndex &&
          !P.Places[I.Place].IsThirdParty && Graph.handlesKernels(Callee))
        V.Origin = I.Place;
      S.set(First + Position, V);
    }

  TermId FirstNewTerm = Terms.size();
  Flow Result =
      runFunction(Callee, contextOf(I, Callee), std::move(Paths), IsCaught);
  Paths = std::move(Result.Returned);
  for (State &S : Paths) {
    uint32_t Key = First + F.NumRegisters;
    if (const Value *Returned = S.find(Key)) {
      // To its caller, the input `rows_` is `matrix.rows()`.
      TermId Id = Terms.withoutCasts(Returned->Id);
      if (I.Name != NoIndex && Terms.isInput(Id)) {
        Terms.setPlace(I.Place);
        Terms.nameInput(Id, nameOf(I.Name), Id >= FirstNewTerm);
      }
      define(S, I, *Returned);
    }
    S.forget(Key);
  }
  return std::move(Result.Thrown);
}

bool Interpreter::isInLaterLibraryCall(TermId Id) const {
  const Frame *Outermost = nullptr;
  for (const Frame &Running : reverse(Stack)) {
    if (isOwnCode(Running.F))
      break;
    Outermost = &Running;
  }
  return Outermost && Id < Outermost->FirstNewTerm &&
         Graph.handlesKernels(
             Out.Contexts[Outermost->ContextIndex].FunctionIndex);
}

States Interpreter::throwForPendingError(const Instruction &I,
                                         const States &Paths) {
  States Thrown;
  SharedCondition Fails{I.Place};
  for (const State &S : Paths)
    if (const Value *Pending = S.find(State::LastErrorKey))
      if (std::optional<State> Failed = split(S, Pending->Id, Fails).first)
        Thrown.push_back(std::move(*Failed));
  return Thrown;
}

States Interpreter::enterOnce(const Instruction &I, uint32_t Callee,
                              States &Paths, bool IsCaught) {
  // A library's launches are shown at each call of it.
  if (IsMuted || !isOwnCode(P.Functions[Callee]) ||
      (I.Place != NoIndex && P.Places[I.Place].Suppression != NoIndex))
    return enter(I, Callee, Paths, IsCaught);
  RepeatedCalls::Call Made{Callee,
                           {Stack.back().Commented, isDoubtful(), IsCaught}};
  Made.NeedsResult = I.Result != NoIndex;
  for (State &S : Paths)
    for (Register R : I.arguments())
      Made.Arguments.push_back(read(S, R).Id);

  uint32_t Own = contextOf(I, Callee);
  if (std::optional<RepeatedCalls::Outcome> Same =
          Repeats.find(Made, Paths, Out.TestedStatuses)) {
    if (Same->ContextIndex != Own)
      Out.Repetitions.insert({Same->End, Same->Begin, Same->ContextIndex, Own});
    for (State &S : Paths)
      if (Same->Result)
        define(S, I, *Same->Result);
    return {};
  }

  size_t Checkpoint = World.checkpoint();
  States Before = Paths;
  TermId FirstNewTerm = Terms.size();
  States Thrown = enter(I, Callee, Paths, IsCaught);
  if (!Thrown.empty() || Paths.empty() || Work.isSpent() ||
      (I.Result != NoIndex && Paths.size() != 1))
    return Thrown;
  RepeatedCalls::Outcome Result{Own, Checkpoint, World.checkpoint()};
  if (I.Result != NoIndex)
    Result.Result = read(Paths[0], I.Result);
  Repeats.remember(std::move(Made), std::move(Before), Paths, Result,
                   FirstNewTerm);
  return {};
}

/// A hash of the callee and of the constants that it is given.
uint64_t Interpreter::signatureOf(const Instruction &I, uint32_t Callee,
                                  States &Paths) {
  uint64_t Hash = Callee;
  auto Add = [&](TermId Id) {
    bool IsFixed =
        Terms.isConstant(Id) || Terms[Id].Op == Opcode::KernelAddress;
    Hash = stable_hash_combine(Hash, IsFixed ? Terms[Id].Immediate : -1);
  };
  for (State &S : Paths)
    for (Register R : I.arguments()) {
      TermId Argument = read(S, R).Id;
      Add(Argument);
      for (const Cell &C : S.Bytes.overlapping(Terms.pointer(Argument).Bounds))
        Add(C.Held.Id);
    }
  return Hash >> 1; // The set reserves the highest numbers.
}

/// A constructor that fills a matrix is too long to follow exactly, yet it also
/// stores the matrix's size. So a helper gets a second, hurried try.
std::optional<States> Interpreter::enterHelper(const Instruction &I,
                                               uint32_t Callee, States &Paths,
                                               bool IsCaught) {
  bool IsLow = Work.isLow();
  if (IsLow && LongHelpers.contains(Callee))
    return std::nullopt;
  uint64_t Allowed = Paths.size() * (IsLow ? Budget::StepsPerShortCall
                                           : Budget::StepsPerHelperCall);
  while (!CostlyHelpers.contains(Callee) && !Work.isSpent()) {
    uint64_t Limit = Work.steps() + Allowed;
    bool IsHurried = HurriedHelpers.contains(Callee);
    auto Hurried = Work.hurry(IsHurried);
    auto Limited = Work.limitTo(Allowed);
    size_t Checkpoint = World.checkpoint();
    States Copy = Paths;
    States Thrown = enter(I, Callee, Copy, IsCaught);
    if (!Work.isSpent()) {
      Paths = std::move(Copy);
      return Thrown;
    }
    rollBack(Checkpoint);
    // A caller's limit came first.
    if (Work.steps() <= Limit)
      break;
    (IsLow       ? LongHelpers
     : IsHurried ? CostlyHelpers
                 : HurriedHelpers)
        .insert(Callee);
    if (IsLow)
      break;
  }
  return std::nullopt;
}

States Interpreter::callFunction(const Instruction &I, uint32_t Callee,
                                 States &Paths, bool IsCaught) {
  const Function &F = P.Functions[Callee];
  if (F.Blocks.empty())
    return callUnseen(I, Callee, Paths, IsCaught);

  bool IsHelper = !Graph.handlesKernels(Callee);
  unsigned Active = 0;
  bool IsDecided = Paths.size() == 1;
  for (const Frame &Running : Stack)
    if (&Running.F == &F) {
      ++Active;
      IsDecided = IsDecided && Running.Entered == Paths[0].Conditions;
    }
  // However short the budget, `launch(2048)` is followed once, so that a large
  // tree of calls before it hides nothing.
  bool IsUrgent =
      IsHelper || Signatures.insert(signatureOf(I, Callee, Paths)).second;
  bool CanFollow =
      (!Work.isLow() || (IsUrgent && !Work.isNearlySpent())) &&
      Stack.size() < MaxCallDepth &&
      Active < (IsHelper || IsDecided ? MaxRecursion : MaxUndecidedRecursion);

  if (CanFollow && F.IsDoubtful) {
    States Copy = Paths;
    enter(I, Callee, Copy, IsCaught);
    return callUnseen(I, Callee, Paths, IsCaught);
  }
  // A call that shows no launch may still start a thread that does.
  SmallVector<Formula> Made;
  for (const State &S : Paths)
    Made.push_back(S.Conditions);
  auto NoteUnseenLaunch = [&] {
    for (Formula Runs : Made)
      noteWork(HostWork::Kind::StandIn, &I, Runs);
  };
  if (CanFollow && !IsHelper) {
    size_t Checkpoint = World.checkpoint();
    States Thrown;
    if (IsCaught && F.MayThrow && !isOwnCode(F) && isOwnCode(Stack.back().F))
      Thrown = throwForPendingError(I, Paths);
    append(Thrown, enterOnce(I, Callee, Paths, IsCaught));
    if (World.checkpoint() == Checkpoint)
      NoteUnseenLaunch();
    return Thrown;
  }
  if (CanFollow)
    for (State &S : Paths)
      passStatusCheck(I, Callee, S, IsCaught);
  uint32_t FirstVariable = Out.Formulas.nextVariable();
  if (std::optional<States> Thrown =
          CanFollow ? enterHelper(I, Callee, Paths, IsCaught) : std::nullopt) {
    // With more paths, or a caught exception, it tells its caller something.
    if (Indexed.ChecksResults[Callee] && Thrown->empty() &&
        Paths.size() <= Made.size())
      passResultCheck(I, FirstVariable, Paths);
    return std::move(*Thrown);
  }
  if (!IsHelper && !Work.isSpent()) {
    Skipped.insert(Callee);
    if (Work.isLow())
      Unaffordable.insert(Callee);
    NoteUnseenLaunch();
  }
  return callUnseen(I, Callee, Paths, IsCaught);
}

States Interpreter::call(const Instruction &I, States &Paths, bool IsCaught) {
  if (I.Op == Opcode::Call) {
    States WithOption = readOption(I, I.Target, Paths);
    States Thrown =
        Paths.empty() ? States() : callFunction(I, I.Target, Paths, IsCaught);
    append(Paths, std::move(WithOption));
    return Thrown;
  }

  MapVector<uint32_t, States> ByCallee;
  for (State &S : std::exchange(Paths, {})) {
    const Term &Target = Terms[operand(S, I, 0).Id];
    // Calling a null pointer does not return.
    if (Target.Op != Opcode::Constant)
      ByCallee[Target.Op == Opcode::FunctionAddress ? Target.Immediate
                                                    : P.Functions.size()]
          .push_back(std::move(S));
  }
  States Thrown;
  for (auto &[Callee, Group] : ByCallee) {
    append(Thrown, Callee == P.Functions.size()
                       ? callUnseen(I, NoIndex, Group, IsCaught)
                       : callFunction(I, Callee, Group, IsCaught));
    append(Paths, std::move(Group));
  }
  return Thrown;
}
