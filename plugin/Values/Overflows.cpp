//===- Overflows.cpp - Tests that only an overflow passes -----------------===//

#include "Values/Overflows.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace occupancy;

static bool overflows(const TermPool &Terms, Evaluator &Run, TermId Id,
                      function_ref<bool(TermId)> IsSize,
                      DenseSet<TermId> &Seen) {
  const Term &T = Terms[Id];
  if ((T.Op != Opcode::Cast && !isArithmetic(T.Op)) || !Seen.insert(Id).second)
    return false;
  if ((T.Op == Opcode::Multiply || T.Op == Opcode::ShiftLeft) &&
      !T.Type.IsFloat) {
    bool HasSize = false;
    forEachLeaf(Terms, Id, [&](TermId Of) { HasSize |= IsSize(Of); });
    if (HasSize &&
        compute(T.Op, Int64Type, Run.range(T.A), Run.range(T.B)).Min >
            Range::of(T.Type).Max)
      return true;
  }
  return any_of(Terms.operandsOf(Id), [&](TermId Operand) {
    return overflows(Terms, Run, Operand, IsSize, Seen);
  });
}

bool occupancy::passesTestByOverflow(const TermPool &Terms,
                                     const FormulaPool &Formulas,
                                     Evaluator &Run, Formula Goal,
                                     function_ref<bool(TermId)> IsSize) {
  DenseSet<TermId> Seen;
  for (Formula F = Goal; F > Always;) {
    FormulaPool::Node N = Formulas[F];
    for (auto [Path, Test] : Formulas.condition(N.Variable).Tests)
      if (overflows(Terms, Run, Test, IsSize, Seen))
        return true;
    F = Run.valueOf(N.Variable) == Truth::False ? N.IfFalse : N.IfTrue;
  }
  return false;
}
