//===- EvaluateChoices.cpp - The range of a merged value ------------------===//
//
// An arm of a choice is bounded by the tests that lead to it:
//
//   threads = n < most ? nextPowerOfTwo(n) : most;  // n is below most.
//   if (tile < n && tile < 8) tile = 1;             // Or at least n, or 8.
//
// No range says that, so the tests are read back from the arm's formula.
//
//===----------------------------------------------------------------------===//

#include "Values/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace occupancy;

constexpr unsigned MaxTestsPerArm = 3, MaxPartsOfArm = 100,
                   LongTermsPerCase = 16;

/// The term that \p Variable tests on the path \p On, or NoIndex if that is not
/// clear.
static TermId testOn(const FormulaPool &Formulas, uint32_t Variable,
                     Formula On) {
  const auto &All = Formulas.condition(Variable).Tests;
  bool AreAlike = all_equal(make_second_range(All));
  SmallVector<TermId, 2> Tests;
  for (auto [Path, Test] : All)
    if (AreAlike || Formulas.mayOverlap(Path, On))
      Tests.push_back(Test);
  return !Tests.empty() && all_equal(Tests) ? Tests[0] : NoIndex;
}

/// The unknown terms that \p Arm is computed from, outside other choices.
static SmallSetVector<TermId, 8> partsOf(const TermPool &Terms, TermId Arm) {
  SmallSetVector<TermId, 8> Parts;
  auto Add = [&](TermId Id) {
    if (!Terms.isConstant(Id) && Parts.size() != MaxPartsOfArm)
      Parts.insert(Id);
  };
  Add(Arm);
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    if (!Terms.is(Parts[Next], Leaf::Kind::Choice) ||
        Terms.standsForLongTerm(Parts[Next]))
      for_each(Terms.operandsOf(Parts[Next]), Add);
  return Parts;
}

void Evaluator::addComparison(TermId Test, bool Holds,
                              const SmallSetVector<TermId, 8> &Parts,
                              Case &Known) const {
  const Term &T = Terms[Test];
  if (T.Op == Opcode::Equal && Terms[T.A].Type == BoolType &&
      Terms.isConstant(T.B) && Terms.number(T.B) == 0)
    addComparison(T.A, !Holds, Parts, Known);
  else if (T.Op == Opcode::Less && !Terms[T.A].Type.IsFloat &&
           (Parts.contains(T.A) || Parts.contains(T.B)))
    Known.push_back(Holds ? Comparison{T.A, T.B, 1} : Comparison{T.B, T.A, 0});
}

Range Evaluator::rangeInCase(TermId Id, bool AsSize, const Constraints *Path,
                             const Case &Known) {
  SaveAndRestore InCase(Comparisons, ArrayRef(Known));
  SaveAndRestore Limited(LongTermsLeft, LongTermsPerCase);
  return range(Id, AsSize, Path);
}

void Evaluator::findCases(Formula Taken, const SmallSetVector<TermId, 8> &Parts,
                          const Case &Newer, unsigned TestsLeft,
                          SmallVectorImpl<Case> &Found) {
  if (Taken == Always || TestsLeft == 0) {
    if (!is_contained(Found, Newer))
      Found.push_back(Newer);
    return;
  }
  FormulaPool::Node N = Formulas[Taken];
  for (bool Holds : {false, true}) {
    Formula Before = Holds ? N.IfTrue : N.IfFalse;
    if (Before == Never)
      continue;
    Case Known = Newer;
    if (TermId Test = testOn(Formulas, N.Variable, Before); Test != NoIndex) {
      if (range(Test).is(!Holds))
        continue;
      addComparison(Test, Holds, Parts, Known);
    }
    findCases(Before, Parts, Known, TestsLeft - 1, Found);
  }
}

Range Evaluator::rangeOfChoice(TermId Id, bool AsSize, const Constraints *Path,
                               Range Declared) {
  if (auto Found = Ranges.find({Id, AsSize, Path}); Found != Ranges.end())
    return Found->second;
  std::optional<Range> Either;
  for (auto [Index, If, Arm] :
       enumerate(Terms.leaf(Id).If, std::array{Terms[Id].A, Terms[Id].B})) {
    if (holds(If) == Truth::False)
      continue;
    SmallVector<Case, 2> Cases;
    if (SolvesLimits && AsSize && If != Always)
      findCases(If, partsOf(Terms, Arm), {}, MaxTestsPerArm, Cases);
    else
      Cases.emplace_back();
    for (const Case &Known : Cases) {
      Range Values = rangeInCase(Arm, AsSize, Path, Known)
                         .intersect(Terms.boundsOfArm(Id, Index, AsSize));
      if (!Values.isEmpty())
        Either = Either ? Either->hull(Values) : Values;
    }
  }
  return Ranges[{Id, AsSize, Path}] = Either.value_or(Declared);
}

Range Evaluator::size(TermId Id, const Constraints *Path) {
  auto [Entry, IsNew] = CasesOfPaths.try_emplace({Id, Path});
  if (IsNew && Path) {
    SmallSetVector<TermId, 8> Parts = partsOf(Terms, Id);
    for (const auto &[Test, Outcome] : Path->entries())
      // A comparison with a constant is among the path's ranges.
      if (Terms[Test].Op == Opcode::Less && Outcome.isExact() &&
          !Terms.isConstant(Terms[Test].A) && !Terms.isConstant(Terms[Test].B))
        addComparison(Test, Outcome.Min, Parts, Entry->second);
  }
  return rangeInCase(Id, true, Path, Entry->second);
}

Range Evaluator::boundByComparisons(TermId Id, const Constraints *Path,
                                    Range Plain) {
  SaveAndRestore Aside(Comparisons, {});
  for (auto [Low, High, Gap] : Aside.get()) {
    if (Id != Low && Id != High)
      continue;
    // `threads < size_t(n - 2)` holds for any threads if n is 1, and then says
    // nothing of either.
    if (Id == High && Plain.Min < 0 && !Terms[Id].Type.IsSigned)
      continue;
    TermId Bound = Id == Low ? High : Low;
    Range Other = range(Bound, true, Path);
    if (Other.Min < 0 && !Terms[Bound].Type.IsSigned)
      Other = range(Bound, false, Path);
    if (!Other.isEmpty())
      Plain = Plain.intersect(Id == Low ? Range{Plain.Min, Other.Max - Gap}
                                        : Range{Other.Min + Gap, Plain.Max});
  }
  return Plain;
}
