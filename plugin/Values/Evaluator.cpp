//===- Evaluator.cpp - Terms and formulas for chosen inputs ---------------===//

#include "Values/Evaluator.h"
#include "Values/LoopBounds.h"
#include "Values/Sums.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace occupancy;

/// What lies deeper is taken to have any value, which spares the stack.
constexpr unsigned MaxDepth = 2000;
/// In a key of Ranges, beside false and true for AsSize.
constexpr unsigned AsLoopBound = 2;

void Evaluator::forgetResults() {
  Ranges.clear();
  Decided.clear();
  Variables.clear();
}

void Evaluator::assume(TermId Id, Range Values) {
  Assumed[Id] = Values;
  forgetResults();
}

void Evaluator::forget(TermId Id) {
  Assumed.erase(Id);
  forgetResults();
}

void Evaluator::setDefault(std::function<Range(TermId, Range)> Function) {
  Default = std::move(Function);
  forgetResults();
}

void Evaluator::passAllStatuses() {
  setDefault([&Terms = Terms](TermId Id, Range Declared) {
    return Terms.is(Id, Leaf::Kind::Status) ? Range::exactly(0) : Declared;
  });
}

void Evaluator::setWeakening(std::function<Formula(Formula)> Function) {
  Weaken = std::move(Function);
  forgetResults();
}

Range Evaluator::difference(TermId Plus, TermId Minus,
                            const Constraints *Path) {
  return rangeOfDifference(Terms, Plus, Minus, Path, [&](TermId Part) {
    Range Values = range(Part, true, Path);
    return Values.isEmpty() ? Range::of(Terms[Part].Type) : Values;
  });
}

Range Evaluator::tighten(TermId Id, const Constraints *Path, Range Plain) {
  const Term &T = Terms[Id];
  bool MayRoundUp = T.Op == Opcode::Divide && Plain.Min < 1;
  if ((T.Op != Opcode::Subtract && !MayRoundUp) || T.Type.IsFloat ||
      T.Type.Bits < 32 || Terms.isConstant(T.B) || Plain.isExact())
    return Plain;
  // Plain may hold in one case only, and so must not be remembered.
  if (!Ranges.contains({Id, true, Path})) {
    Range Bounds = difference(T.A, T.B, Path);
    if (MayRoundUp) {
      bool IsPositive = Bounds.Min >= 0 && range(T.B, true, Path).Min >= 1;
      Wide Most = Range::of(T.Type).Max;
      Bounds = {IsPositive ? 1 : -Most - 1, Most};
    }
    Ranges[{Id, true, Path}] = Bounds;
  }
  Range Tight = Plain.intersect(Ranges.at({Id, true, Path}));
  return Tight.isEmpty() ? Plain : Tight;
}

Range Evaluator::boundByLoop(TermId Id, const Constraints *Path, Range Plain) {
  for (LoopBound Bound : loopBoundsOf(Terms, Path, Id)) {
    auto Found = Ranges.find({Bound.By, AsLoopBound, Path});
    Range Values =
        Found != Ranges.end() ? Found->second : range(Bound.By, false, Path);
    Ranges[{Bound.By, AsLoopBound, Path}] = Values;
    if (Values.isEmpty())
      return Values;
    Plain = Plain.intersect({Plain.Min, Bound.mostFor(Values.Max)});
  }
  return Plain;
}

Range Evaluator::range(TermId Id, bool AsSize, const Constraints *Path) {
  ++Steps;
  if (Terms.isConstant(Id))
    return Range::exactly(Terms.number(Id));
  if (Depth > MaxDepth)
    return Range::of(Terms[Id].Type);
  SaveAndRestore Deeper(Depth, Depth + 1);

  Range Result;
  if (auto Found = Assumed.find(Id); Found != Assumed.end()) {
    Result = Found->second;
  } else if (!Comparisons.empty() && Terms.standsForLongTerm(Id) &&
             LongTermsLeft) {
    --LongTermsLeft;
    Result = range(Terms[Id].A, AsSize, Path)
                 .intersect(Terms.boundsOfArm(Id, 0, AsSize));
  } else {
    bool Contradicts = false;
    Result = Terms.evaluate(Id, AsSize, [&](TermId Operand, bool IsSize) {
      Range Values = range(Operand, IsSize, Path);
      Contradicts |= Values.isEmpty();
      return Values.isEmpty() ? Range::exactly(1) : Values;
    });
    if (Contradicts)
      return {1, 0};
    // What follows is remembered, and so must hold on every arm.
    SaveAndRestore Aside(Comparisons, {});
    if (Terms.is(Id, Leaf::Kind::Choice))
      Result = rangeOfChoice(Id, AsSize, Path, Result);
    else if (Terms[Id].Op == Opcode::Unknown && Default)
      Result = Default(Id, Result);
    else if (AsSize)
      Result = tighten(Id, Path, Result);
    if (SolvesLimits && Terms[Id].Op == Opcode::Unknown)
      Result = boundByLoop(Id, Path, Result);
  }
  if (!Comparisons.empty())
    Result = boundByComparisons(Id, Path, Result);
  const Range *Learned = Path ? Path->find(Id) : nullptr;
  if (!Learned)
    return Result;
  Range Both = Terms.restrict(Id, Result, *Learned);
  // Only a value that has wrapped passes `if ((3 - u) / 4 > 32)`.
  const Term &T = Terms[Id];
  bool HasWrapped = AsSize && Both.isEmpty() && !T.Type.IsSigned &&
                    !T.Type.IsFloat &&
                    (T.Op == Opcode::Divide || T.Op == Opcode::ShiftRight) &&
                    range(T.A, true, Path).Min < 0;
  return HasWrapped ? range(Id, false, Path) : Both;
}

Truth Evaluator::valueOf(uint32_t Variable) {
  if (auto Found = Variables.find(Variable); Found != Variables.end())
    return Found->second;
  auto TruthOf = [&](TermId Test) {
    Range Values = range(Test);
    return Values.isExact() ? Truth(Values.Min != 0) : Truth::Maybe;
  };
  // A copy, since weakening a formula can add conditions.
  auto Tests = Formulas.condition(Variable).Tests;
  bool AllAreAlike = all_equal(make_second_range(Tests));
  std::optional<Truth> Result;
  for (auto [Path, Test] : Tests) {
    if (!AllAreAlike && holds(Path) == Truth::False)
      continue;
    Truth Here = TruthOf(Test);
    Result = !Result || *Result == Here ? Here : Truth::Maybe;
    if (AllAreAlike || Result == Truth::Maybe)
      break;
  }
  return Variables[Variable] = Result.value_or(Truth::Maybe);
}

Truth Evaluator::holds(Formula F) { return decide(Weaken ? Weaken(F) : F); }

Truth Evaluator::decide(Formula F) {
  if (Depth > MaxDepth)
    return F <= Always ? Truth(F == Always) : Truth::Maybe;
  SaveAndRestore Deeper(Depth, Depth + 1);
  // Most nodes have one way on, and are followed without recursion.
  SmallVector<Formula> Followed;
  std::optional<Truth> Result;
  while (!Result) {
    ++Steps;
    if (F <= Always) {
      Result = Truth(F == Always);
    } else if (auto Found = Decided.find(F); Found != Decided.end()) {
      Result = Found->second;
    } else {
      Followed.push_back(F);
      FormulaPool::Node N = Formulas[F];
      if (Truth Value = valueOf(N.Variable); Value != Truth::Maybe)
        F = Value == Truth::True ? N.IfTrue : N.IfFalse;
      else if (Truth First = decide(N.IfFalse); First == Truth::Maybe)
        Result = First;
      else
        Result = First == decide(N.IfTrue) ? First : Truth::Maybe;
    }
  }
  for (Formula Node : Followed)
    Decided[Node] = *Result;
  return *Result;
}

void occupancy::forEachLeaf(const TermPool &Terms, TermId Id,
                            function_ref<void(TermId)> Visit) {
  SmallDenseSet<TermId, 16> Seen;
  for (SmallVector<TermId> Left = {Id}; !Left.empty();) {
    Id = Left.pop_back_val();
    if (!Seen.insert(Id).second)
      continue;
    SmallVector<TermId, 2> Operands = Terms.operandsOf(Id);
    for (TermId Operand : reverse(Operands))
      Left.push_back(Operand);
    if (Operands.empty() && Terms[Id].Op == Opcode::Unknown)
      Visit(Id);
  }
}

void occupancy::insertLeaves(const TermPool &Terms, TermId Id,
                             DenseSet<TermId> &Into) {
  forEachLeaf(Terms, Id, [&](TermId Part) { Into.insert(Part); });
}
