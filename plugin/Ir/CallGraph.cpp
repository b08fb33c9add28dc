//===- CallGraph.cpp - Which functions can lead where ---------------------===//

#include "Ir/CallGraph.h"

using namespace llvm;
using namespace occupancy;

BitVector CallGraph::closure(const Edges &Graph, ArrayRef<uint32_t> Starts) {
  BitVector Reached(Graph.size());
  for (SmallVector<uint32_t> Worklist(Starts); !Worklist.empty();)
    for (uint32_t Next : Graph[Worklist.pop_back_val()])
      if (!Reached[Next]) {
        Reached.set(Next);
        Worklist.push_back(Next);
      }
  return Reached;
}

BitVector CallGraph::closureWithStarts(const Edges &Graph,
                                       ArrayRef<uint32_t> Starts) {
  BitVector All = closure(Graph, Starts);
  for (uint32_t Index : Starts)
    All.set(Index);
  return All;
}

bool occupancy::callsThroughPointer(const Function &F) {
  return any_of(F.Blocks, [](const Block &B) {
    return any_of(B.Instructions, [](const Instruction &I) {
      return I.Op == Opcode::CallIndirect;
    });
  });
}

static bool mayItselfNotReturn(const Function &F) {
  if (F.Blocks.empty() || F.IsDoubtful)
    return F.CallEffects == Function::Effects::Arbitrary || F.MayThrow ||
           F.NeverReturns;
  return callsThroughPointer(F) || any_of(F.Blocks, [](const Block &B) {
           return B.Terminator >= Block::Exit::Throw;
         });
}

CallGraph::CallGraph(const Program &P)
    : Callees(P.Functions.size()), Callers(P.Functions.size()),
      IsCalled(P.Functions.size()) {
  SmallVector<uint32_t> WithKernels, Launching, Stopping;
  for (auto [Index, F] : enumerate(P.Functions)) {
    if (mayItselfNotReturn(F))
      Stopping.push_back(Index);
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions) {
        uint32_t Target = NoIndex;
        if (I.Op == Opcode::Call || I.Op == Opcode::FunctionAddress)
          Target = I.Target;
        else if (I.Op == Opcode::GlobalAddress)
          Target = P.Globals[I.Target].Initializer;
        else if (I.Op == Opcode::Launch || I.Op == Opcode::KernelAddress)
          WithKernels.push_back(Index);
        if (I.Op == Opcode::Launch)
          Launching.push_back(Index);
        if (Target == NoIndex || Target == Index)
          continue;
        Callees[Index].push_back(Target);
        Callers[Target].push_back(Index);
        if (I.Op == Opcode::Call)
          IsCalled.set(Target);
      }
  }

  HandlesKernels = withCallers(WithKernels);
  MayLaunch = withCallers(Launching);
  MayNotReturn = withCallers(Stopping);
}
