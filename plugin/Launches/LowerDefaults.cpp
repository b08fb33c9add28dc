//===- LowerDefaults.cpp - Default arguments and initializers -------------===//
//
// All uses of one share its expression, so the CFG leaves it out, except among
// a constructor's initializers.
//
//===----------------------------------------------------------------------===//

#include "Launches/FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace occupancy;

Register FunctionLowering::lowerDefault(const Expr &E) {
  ValuesByExpr OfThisUse;
  llvm::SaveAndRestore Inside(ValuesOfDefault, &OfThisUse);
  return value(&E);
}

std::optional<Register> FunctionLowering::lowerChoiceInDefault(const Expr &E) {
  const auto *Choice = dyn_cast<ConditionalOperator>(&E);
  const auto *Logical = dyn_cast<BinaryOperator>(&E);
  if (!ValuesOfDefault || !(Choice || (Logical && Logical->isLogicalOp())))
    return std::nullopt;
  Register Test = value(Choice ? Choice->getCond() : Logical->getLHS());
  Register Result = Out.NumRegisters++;
  uint32_t After = newBlock(), Else = branch(Test);
  for (bool Holds : {true, false}) {
    const Expr *Arm = nullptr;
    if (Choice)
      Arm = Holds ? Choice->getTrueExpr() : Choice->getFalseExpr();
    else if (Holds == (Logical->getOpcode() == BO_LAnd))
      Arm = Logical->getRHS();
    emitCopy(Result, Arm ? value(Arm) : constant(Holds, BoolType));
    finish(Block::Exit::Jump, NoIndex, After);
    Current = Holds ? Else : After;
  }
  return Result;
}
