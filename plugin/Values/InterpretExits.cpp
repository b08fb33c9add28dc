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
  for (Register R : I.arguments()) {
    Term Handler = Terms[read(S, R).Id];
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

void Interpreter::noteExit(const Instruction &I, StringRef Callee, State &S) {
  noteExitHandler(I, Callee, S);
  if (IsMuted || S.History.IsHypothetical)
    return;
  if (isLongJump(Callee))
    noteWork(Kind::Jump, &I, S.Conditions);
  Formula Runs = Never;
  // Other code decides the status: a program, a thread, or a handler.
  if (replacesProgram(Callee) || Callee == "pthread_exit" ||
      isLongJump(Callee) || installsAbortHandler(Callee))
    Runs = S.Conditions;
  else if (isExit(Callee) && I.Operands.size() == 1)
    if (std::optional<State> WithZero = split(S, operand(S, I, 0).Id).second)
      Runs = WithZero->Conditions;
  Formula &Known = Out.Exits[Stack.front().ContextIndex];
  Known = Out.Formulas.either(Known, Runs);
}
