//===- InterpretExits.cpp - Other ways to end than returning --------------===//

#include "Library/CallNames.h"
#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;
using Kind = HostWork::Kind;

constexpr Wide AbortSignal = 6;

void Interpreter::noteExitHandler(const Instruction &I, StringRef Callee,
                                  State &S) {
  bool RunsAtExit = installsExitHandler(Callee);
  if (!RunsAtExit && !installsAbortHandler(Callee))
    return;
  // A handler of SIGINT that calls exit(0) has nothing to do with a failure.
  bool RunsAtAbort =
      !RunsAtExit && (I.Operands.size() == 1 ||
                      exactly(S, operand(S, I, 0).Id) == AbortSignal);
  SmallVector<TermId> Given;
  for (Register R : I.arguments()) {
    Given.push_back(read(S, R).Id);
    // sigaction() takes its handler in a struct.
    if (Terms[Given.back()].Type.IsPointer)
      for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Given.back()).Bounds))
        Given.push_back(C.Held.Id);
  }
  for (TermId Id : Given) {
    Term Handler = Terms[Id];
    if (Handler.Op != Opcode::FunctionAddress)
      continue;
    if (Graph.handlesKernels(Handler.Immediate) ||
        ((RunsAtAbort || RunsAtExit) &&
         Indexed.MayExitWithSuccess[Handler.Immediate]))
      noteWork(Kind::AtAnyEnd, &I, S.Conditions);
    else if (RunsAtExit && Indexed.workOf(Handler.Immediate))
      noteWork(Kind::AtExit, &I, S.Conditions);
  }
}

bool Interpreter::skipsTest(const State &S, TermId ExitStatus) const {
  constexpr Wide Skipped = 77;
  return exactly(S, ExitStatus) == Skipped;
}

void Interpreter::noteExit(const Instruction &I, const Function &Called,
                           State &S) {
  StringRef Callee = Called.Name;
  noteExitHandler(I, Callee, S);
  Formula Runs = Never;
  if ((isExit(Callee) || isUnseenEnding(Called)) && I.Operands.size() == 1 &&
      !Terms[operand(S, I, 0).Id].Type.IsPointer) {
    if (skipsTest(S, operand(S, I, 0).Id))
      Runs = S.Conditions;
    else if (std::optional<State> WithZero =
                 split(S, operand(S, I, 0).Id).second)
      Runs = WithZero->Conditions;
  } else if (handsOverProgram(Called) || installsAbortHandler(Callee)) {
    // Other code decides the status: a file, a program, a thread or a handler.
    Runs = S.Conditions;
  }
  if (isLongJump(Callee) && !S.History.IsHypothetical)
    noteWork(Kind::Jump, &I, Runs);
  noteSuccess(S, Runs);
}

void Interpreter::noteSuccess(const State &S, Formula Runs) {
  MayHaveSucceeded |= Runs != Never;
  if (Runs == Never || IsMuted || S.History.IsHypothetical)
    return;
  keepErrorForCallbacks(S);
  Formula &Known = Out.Exits[Stack.front().ContextIndex];
  Known = Out.Formulas.either(Known, Runs);
}
