//===- InterpretUnequalWork.cpp - The same step with other arguments ------===//
//
// A fallback need not be a step of its own. Every run may take the step, and a
// failure may only change what it is given:
//
//   int done = cudaGetLastError() ? 0 : n;
//   std::fill(out + done, out + n, 1.0f);
//
//   if (cudaGetLastError()) mask = nullptr;
//   shade<<<...>>>(image, mask);
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Interpreter.h"
#include "llvm/ADT/StableHashing.h"

using namespace llvm;
using namespace occupancy;

constexpr size_t MaxArms = 8;

namespace {
/// A value, and the runs on which an argument has it.
struct Arm {
  TermId Id;
  Formula Runs;
};
} // namespace

/// Appends \p Whole to \p Arms, in parts if it was merged from several paths.
static void appendArms(Walk &Out, Arm Whole, SmallVectorImpl<Arm> &Arms) {
  const TermPool &Terms = Out.Terms;
  size_t First = Arms.size();
  Arms.push_back(Whole);
  for (size_t Next = First;
       Next != Arms.size() && Arms.size() < First + MaxArms;) {
    auto [Id, Runs] = Arms[Next];
    Id = Terms.withoutCasts(Id);
    if (!Terms.is(Id, Leaf::Kind::Choice) || Terms.standsForLongTerm(Id)) {
      ++Next;
      continue;
    }
    Arms[Next] = {Terms[Id].A, Out.Formulas.both(Runs, Terms.leaf(Id).If[0])};
    Arms.push_back(
        {Terms[Id].B, Out.Formulas.both(Runs, Terms.leaf(Id).If[1])});
  }
}

/// Each path has its own terms for what is not known, so only what is known
/// tells two values apart.
static stable_hash knownPartOf(const TermPool &Terms, TermId Id) {
  if (Terms.isConstant(Id))
    return Id;
  if (!Terms[Id].Type.IsPointer)
    return NoIndex;
  Pointer To = Terms.pointer(Id);
  bool IsGlobal = Terms[To.Bounds.Base].Op == Opcode::GlobalAddress;
  return stable_hash_combine(IsGlobal ? To.Bounds.Base : NoIndex,
                             To.Offset.value_or(0));
}

void Interpreter::noteUnequalOperands(const Instruction &I, States &Paths) {
  if (Out.TestedStatuses.empty() || IsMuted)
    return;
  for (Register R : I.arguments()) {
    SmallVector<Arm> Arms;
    for (State &S : Paths)
      appendArms(Out, {read(S, R).Id, S.Conditions}, Arms);
    auto Known = [&](Arm Of) { return knownPartOf(Terms, Of.Id); };
    if (!all_equal(map_range(Arms, Known)))
      for (Arm Each : Arms)
        noteWork(HostWork::Kind::Possible, &I, Each.Runs,
                 stable_hash_combine(R, Known(Each)));
  }
}

void Interpreter::noteUnequalCall(const Instruction &I, uint32_t Callee,
                                  States &Paths) {
  if (Out.TestedStatuses.empty())
    return;
  auto IsMessage = [&](State &S) { return isMessage(I, Callee, S); };
  // printf("%f", failed ? 1.0f : result[0]);
  auto PrintsData = [&](State &S) { return printsData(I, S); };
  if (Callee == NoIndex || Indexed.workOf(Callee)
          ? none_of(Paths, IsMessage)
          : writesOutput(P.Functions[Callee].Name) && any_of(Paths, PrintsData))
    noteUnequalOperands(I, Paths);
}

void Interpreter::noteKernelArgument(const Instruction &I, States &Paths) {
  if (I.Op == Opcode::Share) {
    // step<<<...>>>(table, /*hasTable=*/cudaGetLastError() == cudaSuccess);
    for (State &S : Paths)
      keepStatusesIn(I, S);
    noteUnequalOperands(I, Paths);
  } else if (I.Op == Opcode::Launch) {
    for (State &S : Paths)
      keepStatuses(operand(S, I, LaunchAttributeCount).Id);
  }
}
