//===- InterpretControlFlow.cpp - Blocks and branches ---------------------===//

#include "Values/Evaluator.h"
#include "Values/Interpreter.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;
using namespace occupancy;

constexpr size_t MaxThrownPaths = 2, MaxArmTests = 32, MaxTestsPerFlag = 8;
/// Comparing this many cells of memory takes about as long as an instruction.
constexpr size_t CellsPerStep = 32;

void Interpreter::add(States &Set, State S) {
  // Comparing paths is work too.
  Work.spend(Set.size() * (1 + S.Bytes.cells().size() / CellsPerStep));
  Joins.add(Set, std::move(S), Work.maxPaths());
}

void Interpreter::send(Flow &Paths, uint32_t BlockIndex, State S) {
  const Frame &Top = Stack.back();
  uint32_t Step = Top.Order.StepOf[BlockIndex];
  const BitVector &Live = Top.Order.Steps[Step].LiveIn;
  erase_if(S.Registers, [&](const auto &R) {
    return R.first >= Top.FirstRegister && !Live[R.first - Top.FirstRegister];
  });
  if (Top.Order.Steps[Step].Predecessors > 1)
    add(Paths.Pending[Step], std::move(S));
  else
    Paths.Pending[Step].push_back(std::move(S));
}

void Interpreter::raise(Flow &Paths, const Block &From, State S) {
  if (From.Handler != NoIndex)
    send(Paths, From.Handler, std::move(S));
  else if (Stack.back().IsCaught)
    Joins.add(Paths.Thrown, std::move(S), MaxThrownPaths);
}

void Interpreter::absorb(Flow &Into, Flow From) {
  Into.Stuck = Out.Formulas.either(Into.Stuck, From.Stuck);
  for (auto &[Step, Set] : From.Pending)
    for (State &S : Set)
      add(Into.Pending[Step], std::move(S));
  for (State &S : From.Returned)
    add(Into.Returned, std::move(S));
  for (State &S : From.Thrown)
    Joins.add(Into.Thrown, std::move(S), MaxThrownPaths);
}

std::pair<std::optional<State>, std::optional<State>>
Interpreter::split(State S, TermId Test, SharedCondition &Shared) {
  Test = Terms.cast(Test, BoolType);
  if (std::optional<Wide> Decided = exactly(S, Test)) {
    if (*Decided)
      return {std::move(S), std::nullopt};
    return {std::nullopt, std::move(S)};
  }

  std::optional<State> Then = S, Else = std::move(S);
  if (!Then->Known.narrow(Terms, Test, Range::exactly(1)))
    Then.reset();
  if (!Else->Known.narrow(Terms, Test, Range::exactly(0)))
    Else.reset();
  if (!Then || !Else)
    return {std::move(Then), std::move(Else)};

  if (Terms[Test].Sources & (FromStorage | FromLoss))
    Then->History.TestedStorage = Else->History.TestedStorage = true;
  if (Terms[Test].Sources & FromStatus)
    insertLeaves(Terms, Test, Out.TestedStatuses);
  // `strstr(cudaGetErrorString(status), "invalid")` looks for one error.
  if (Terms[Test].Sources & FromLoss && !ErrorTexts.empty())
    forEachLeaf(Terms, Test, [&](TermId Id) {
      if (auto Found = ErrorTexts.find(Id); Found != ErrorTexts.end())
        Out.ComparedWithError.insert({Found->second, Walk::SomeError});
    });
  FormulaPool &Formulas = Out.Formulas;
  if (Shared.Variable == NoIndex)
    Shared.Variable = Formulas.newVariable(Shared.Place, Shared.IsInLibrary);
  Formulas.addTest(Shared.Variable, Then->Conditions, Test);
  for (bool Taken : {true, false}) {
    Formula &Conditions = (Taken ? Then : Else)->Conditions;
    Conditions =
        Formulas.both(Conditions, Formulas.literal(Shared.Variable, Taken));
  }
  return {std::move(Then), std::move(Else)};
}

bool Interpreter::onlyStops(uint32_t BlockIndex) const {
  const Frame &Top = Stack.back();
  const Schedule::Step &From = Top.Order.Steps[Top.Order.StepOf[BlockIndex]];
  return Top.IsCaught ? From.OnlyAborts && !From.CallMayThrow
                      : From.OnlyAbortsOrThrows;
}

void Interpreter::branch(Flow &Paths, const Block &B, State S,
                         SharedCondition &Shared) {
  TermId Test = read(S, B.Operand).Id;
  // `if (status != cudaSuccess) exit(1);` is everywhere, and is taken to pass.
  if (std::optional<Range> Passing = valueWithoutErrors(S, Test)) {
    uint32_t OnError = B.Successors[!Passing->is(0)];
    const Schedule &Order = Stack.back().Order;
    if (onlyStops(OnError) && !Order.Steps[Order.StepOf[OnError]].MaySucceed) {
      insertLeaves(Terms, Test, Out.FatalStatuses);
      if (S.Known.narrow(Terms, Test, *Passing))
        send(Paths, B.Successors[Passing->is(0)], std::move(S));
      return;
    }
  }
  auto [Then, Else] = split(std::move(S), Test, Shared);
  // Kokkos throws if a team is too large. The launch that it spares the GPU
  // tells the user why.
  if (bool(Then) != bool(Else) && Shared.IsInLibrary && !IsMuted &&
      onlyStops(B.Successors[!Then]) && !onlyStops(B.Successors[!Else])) {
    State Pretending = Then ? *Then : *Else;
    if (!std::exchange(Pretending.History.IsHypothetical, true))
      Pretending.History.FailedCheck = B.Place;
    if (Pretending.History.FailedCheck != NoIndex)
      send(Paths, B.Successors[!Else], std::move(Pretending));
  }
  if (Then)
    send(Paths, B.Successors[0], std::move(*Then));
  if (Else)
    send(Paths, B.Successors[1], std::move(*Else));
}

void Interpreter::noteArmTests(uint32_t Step) {
  uint32_t First = Stack.back().Order.Steps[Step].ArmsPartAt;
  for (const InputTest &Earlier : reverse(InputTests)) {
    if (Earlier.Depth != Stack.size() || Earlier.Step < First ||
        Earlier.Step >= Step || ArmTests.size() == MaxArmTests)
      break;
    if (!is_contained(ArmTests, Earlier.Test))
      ArmTests.push_back(Earlier.Test);
  }
}

/// In `if (!isValid(tile)) stop();`, each path may hold a constant, and so test
/// nothing. The tests are those that have kept the paths apart.
void Interpreter::noteFlagTests(uint32_t Step, Register Flag, States &Paths) {
  auto ValueOn = [&](State &S) {
    TermId Id = read(S, Flag).Id;
    return Terms.isConstant(Id) ? std::optional(Terms.number(Id) != 0)
                                : std::nullopt;
  };
  if (all_equal(map_range(Paths, ValueOn)))
    return;
  FormulaPool &Formulas = Out.Formulas;
  Formula Any = Never;
  for (const State &S : Paths)
    Any = Formulas.either(Any, S.Conditions);
  // The newest conditions are at the top of a formula.
  auto TellsApart = [&](Formula F) {
    return F > Always &&
           (Any <= Always || Formulas[F].Variable > Formulas[Any].Variable);
  };
  SmallSetVector<uint32_t, MaxTestsPerFlag> Variables;
  for (const State &S : Paths)
    for (Formula F = S.Conditions;
         TellsApart(F) && Variables.size() != MaxTestsPerFlag;
         F = std::max(Formulas[F].IfFalse, Formulas[F].IfTrue))
      Variables.insert(Formulas[F].Variable);
  for (uint32_t Variable : Variables)
    for (TermId Test : make_second_range(Formulas.condition(Variable).Tests))
      if (Terms[Test].Sources & FromInput)
        InputTests.push_back({Stack.size(), Step, Test});
}

void Interpreter::runBlock(Flow &Paths, uint32_t Step, States Arriving) {
  const Frame Top = Stack.back();
  const Block &B = Top.F.Blocks[Top.Order.Steps[Step].BlockIndex];
  Stack.back().Running = &B;
  ArrayRef Deaths = Top.Order.Steps[Step].Deaths;
  scope_exit LeaveArm(
      [this, Outer = ArmTests.size()] { ArmTests.truncate(Outer); });
  noteArmTests(Step);
  SaveAndRestore InArm(IsInArm,
                       IsInArm || Top.Order.Steps[Step].ArmsPartAt != NoIndex);
  for (auto [At, I] : enumerate(B.Instructions)) {
    Work.spend(Arriving.size());
    if (Arriving.empty() || Work.isSpent())
      return;
    bool IsOwnCode = I.Place != NoIndex && !P.Places[I.Place].IsThirdParty;
    if (IsOwnCode)
      Terms.setPlace(I.Place);
    size_t Before = Arriving.size();
    bool IsCall = I.Op == Opcode::Call || I.Op == Opcode::CallIndirect;
    if (IsCall)
      for (State &S : call(I, Arriving, Top.IsCaught || B.Handler != NoIndex))
        raise(Paths, B, std::move(S));
    else
      execute(I, Arriving);
    // A library's check speaks only for the call that made it.
    if (IsCall && IsOwnCode &&
        Graph.handlesKernels(Out.Contexts[Top.ContextIndex].FunctionIndex))
      erase_if(Arriving,
               [](const State &S) { return S.History.FailedCheck != NoIndex; });

    for (; !Deaths.empty() && Deaths[0].first == At; Deaths.consume_front())
      for (State &S : Arriving)
        S.forget(Top.FirstRegister + Deaths[0].second);
    if (Arriving.size() > Before)
      for (State &S : std::exchange(Arriving, {}))
        add(Arriving, std::move(S));
  }

  if (B.Terminator == Block::Exit::Branch && !Top.Order.Steps[Step].LoopEnd)
    noteFlagTests(Step, B.Operand, Arriving);
  SharedCondition Shared{B.Place,
                         B.Place != NoIndex && P.Places[B.Place].IsThirdParty};
  for (State &S : Arriving) {
    Work.spend(1);
    switch (B.Terminator) {
    case Block::Exit::Jump:
      send(Paths, B.Successors[0], std::move(S));
      break;
    case Block::Exit::Branch:
      // The test of a loop guards nothing.
      if (Top.Order.Steps[Step].LoopEnd)
        S.Compared = NoIndex;
      else if (TermId Test = read(S, B.Operand).Id;
               Terms[Test].Sources & FromInput)
        InputTests.push_back({Stack.size(), Step, Test});
      branch(Paths, B, std::move(S), Shared);
      break;
    case Block::Exit::Return:
      if (B.Operand != NoIndex)
        S.set(Top.resultKey(), read(S, B.Operand));
      // A function that has skipped its launch, and has no result, cannot tell
      // its caller to fall back.
      else if (!S.History.IsHypothetical &&
               Graph.mayLaunch(Out.Contexts[Top.ContextIndex].FunctionIndex))
        S.History.Refusal = NoIndex;
      Paths.Returned.push_back(std::move(S));
      break;
    case Block::Exit::Throw:
      if (B.Handler != NoIndex && !IsMuted && !Out.TestedStatuses.empty())
        Out.TestFailures[Stack.front().ContextIndex].push_back(S.Conditions);
      raise(Paths, B, std::move(S));
      break;
    case Block::Exit::Abort:
      break;
    }
  }
}

void Interpreter::runSteps(Flow &Paths, uint32_t Begin, uint32_t End) {
  const Schedule &Order = Stack.back().Order;
  for (uint32_t Step = Begin; Step < End && !Work.isSpent();) {
    auto Next = Paths.Pending.lower_bound(Step);
    if (Next == Paths.Pending.end())
      return;
    if (uint32_t LoopEnd = Order.Steps[Step].LoopEnd) {
      if (Next->first < LoopEnd)
        runLoop(Paths, Step);
      Step = LoopEnd;
      continue;
    }
    if (Next->first == Step)
      runBlock(Paths, Step, std::move(Paths.Pending.extract(Next).mapped()));
    ++Step;
  }
}
