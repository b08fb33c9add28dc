//===- Schedule.cpp - The order in which a function's blocks run ----------===//

#include "Values/Schedule.h"
#include "Values/IndexedProgram.h"

using namespace llvm;
using namespace occupancy;

static SmallVector<uint32_t, 3> successorsOf(const Block &B) {
  SmallVector<uint32_t, 3> All(B.Successors.begin(), B.Successors.end());
  if (B.Handler != NoIndex)
    All.push_back(B.Handler);
  return All;
}

namespace {
/// Lists the blocks in reverse, each with the number of blocks in its loop.
class Orderer {
public:
  explicit Orderer(const Function &F) : F(F), Number(F.Blocks.size()) {
    visit(0);
  }

  std::vector<std::pair<uint32_t, uint32_t>> Reversed;

private:
  static constexpr uint32_t Finished = ~0u;

  uint32_t visit(uint32_t Index) {
    Stack.push_back(Index);
    uint32_t Head = Number[Index] = ++Count;
    bool IsInLoop = false;
    for (uint32_t Next : successorsOf(F.Blocks[Index])) {
      uint32_t Least = Number[Next] ? Number[Next] : visit(Next);
      IsInLoop |= Least <= Head;
      Head = std::min(Head, Least);
    }
    if (Head != Number[Index])
      return Head;

    for (uint32_t Member; (Member = Stack.pop_back_val()) != Index;)
      Number[Member] = 0;
    Number[Index] = Finished;
    size_t Before = Reversed.size();
    for (uint32_t Next : successorsOf(F.Blocks[Index]))
      if (!Number[Next])
        visit(Next);
    Reversed.emplace_back(Index, IsInLoop ? Reversed.size() - Before + 1 : 0);
    return Head;
  }

  const Function &F;
  std::vector<uint32_t> Number;
  SmallVector<uint32_t> Stack;
  uint32_t Count = 0;
};
} // namespace

/// A do-while loop tests at its end; any other loop tests first.
static uint32_t findLoopExit(const Function &F, const Schedule &Order,
                             uint32_t Head) {
  uint32_t End = Order.Steps[Head].LoopEnd, First = NoIndex;
  for (uint32_t At = Head; At != End; ++At) {
    ArrayRef<uint32_t> Targets =
        F.Blocks[Order.Steps[At].BlockIndex].Successors;
    for (uint32_t Target : Targets) {
      uint32_t Step = Order.StepOf[Target];
      if (Step >= Head && Step < End)
        continue;
      if (is_contained(Targets, Order.Steps[Head].BlockIndex))
        return Step;
      First = First == NoIndex ? Step : First;
    }
  }
  return First;
}

/// Recomputes the liveness of \p S, and returns whether it changed.
static bool updateLiveness(const Function &F, const Schedule &Order,
                           Schedule::Step &S) {
  const Block &B = F.Blocks[S.BlockIndex];
  BitVector Live(F.NumRegisters), InHandler(F.NumRegisters);
  for (uint32_t Next : successorsOf(B))
    Live |= Order.Steps[Order.StepOf[Next]].LiveIn;
  if (B.Handler != NoIndex)
    InHandler |= Order.Steps[Order.StepOf[B.Handler]].LiveIn;
  if (B.Operand != NoIndex)
    Live.set(B.Operand);

  S.Deaths.clear();
  for (uint32_t At = B.Instructions.size(); At--;) {
    const Instruction &I = B.Instructions[At];
    for (Register R : concat<const Register>(I.Operands, ArrayRef(I.Result)))
      if (R != NoIndex && !Live[R])
        S.Deaths.emplace_back(At, R);
    if (I.Result != NoIndex && !InHandler[I.Result])
      Live.reset(I.Result);
    for (Register R : I.Operands)
      Live.set(R);
  }
  std::reverse(S.Deaths.begin(), S.Deaths.end());
  return std::exchange(S.LiveIn, Live) != Live;
}

static bool mayLaunch(const Block &B, const CallGraph &Graph) {
  return any_of(B.Instructions, [&](const Instruction &I) {
    return I.Op == Opcode::Launch || I.Op == Opcode::CallIndirect ||
           (I.Op == Opcode::Call && Graph.handlesKernels(I.Target));
  });
}

static void findArmEnds(const Function &F, const CallGraph &Graph,
                        Schedule &Order) {
  // Each step's immediate dominator, as in Cooper, Harvey and Kennedy (2001).
  std::vector<uint32_t> Dominator(Order.Steps.size(), NoIndex);
  for (auto [At, S] : enumerate(Order.Steps))
    for (uint32_t Next : successorsOf(F.Blocks[S.BlockIndex])) {
      if (Order.StepOf[Next] <= At)
        continue;
      uint32_t &Common = Dominator[Order.StepOf[Next]];
      for (uint32_t Other = At; Common != NoIndex && Common != Other;) {
        uint32_t &Later = Common > Other ? Common : Other;
        // Only a goto into a loop leaves a step with no dominator.
        Later = Dominator[Later] == NoIndex ? 0 : Dominator[Later];
      }
      Common = Common == NoIndex ? At : Common;
    }
  for (Schedule::Step &S : Order.Steps) {
    const Block &B = F.Blocks[S.BlockIndex];
    if (B.Terminator != Block::Exit::Jump || mayLaunch(B, Graph))
      continue;
    uint32_t Join = Order.StepOf[B.Successors[0]];
    // The arms of an `if` that ends a loop's body meet at its head.
    const Schedule::Step &Meeting = Order.Steps[Join];
    if (Meeting.LoopEnd ? Meeting.Predecessors > 2 && &Meeting <= &S
                        : Meeting.Predecessors > 1)
      S.ArmsPartAt = Dominator[Join];
  }
}

/// The steps after \p S must have been done; a loop is never a dead end.
static void findDeadEnd(const Function &F, const IndexedProgram &Indexed,
                        const Schedule &Order, Schedule::Step &S) {
  const Block &B = F.Blocks[S.BlockIndex];
  if (B.Terminator == Block::Exit::Return || mayLaunch(B, Indexed.Graph))
    return;
  S.MaySucceed = Indexed.mayEndWithSuccess(F, B);
  S.CallMayThrow = any_of(B.Instructions, [&](const Instruction &I) {
    return I.Op == Opcode::CallIndirect ||
           (I.Op == Opcode::Call && Indexed.MayThrowOnPurpose[I.Target]);
  });
  bool Aborts = B.Terminator != Block::Exit::Throw, Stops = true;
  for (uint32_t Next : successorsOf(B)) {
    Aborts &= Order.Steps[Order.StepOf[Next]].OnlyAborts;
    Stops &= Order.Steps[Order.StepOf[Next]].OnlyAbortsOrThrows;
    S.MaySucceed |= Order.Steps[Order.StepOf[Next]].MaySucceed;
    S.CallMayThrow |= Order.Steps[Order.StepOf[Next]].CallMayThrow;
  }
  S.OnlyAborts = Aborts;
  S.OnlyAbortsOrThrows = Stops;
}

static bool beginsWithPlainCheck(const Function &F, const Schedule &Order) {
  auto OnlyFails = [&](uint32_t BlockIndex) {
    const Schedule::Step &Arm = Order.Steps[Order.StepOf[BlockIndex]];
    return Arm.OnlyAbortsOrThrows && !Arm.MaySucceed;
  };
  auto First = find_if(Order.Steps, [&](const Schedule::Step &At) {
    return F.Blocks[At.BlockIndex].Terminator == Block::Exit::Branch;
  });
  return First != Order.Steps.end() &&
         any_of(F.Blocks[First->BlockIndex].Successors, OnlyFails);
}

Schedule::Schedule(const Function &F, const IndexedProgram &Indexed)
    : StepOf(F.Blocks.size(), NoIndex) {
  const CallGraph &Graph = Indexed.Graph;
  Orderer Order(F);
  for (auto [Index, LoopSize] : reverse(Order.Reversed)) {
    uint32_t At = StepOf[Index] = Steps.size();
    Steps.push_back({Index, LoopSize ? At + LoopSize : 0});
  }
  for (uint32_t At = 0; At != Steps.size(); ++At)
    if (uint32_t End = Steps[At].LoopEnd) {
      Steps[At].LoopExit = findLoopExit(F, *this, At);
      Steps[At].LoopMayLaunch =
          any_of(ArrayRef(Steps).slice(At, End - At), [&](const Step &S) {
            return mayLaunch(F.Blocks[S.BlockIndex], Graph);
          });
    }
  for (const Step &S : Steps)
    for (uint32_t Next : successorsOf(F.Blocks[S.BlockIndex]))
      ++Steps[StepOf[Next]].Predecessors;
  for (Step &S : reverse(Steps))
    findDeadEnd(F, Indexed, *this, S);
  BeginsWithPlainCheck = beginsWithPlainCheck(F, *this);
  findArmEnds(F, Graph, *this);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Step &S : reverse(Steps))
      Changed |= updateLiveness(F, *this, S);
}
