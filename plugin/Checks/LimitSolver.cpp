//===- LimitSolver.cpp - Solving a demand for an input --------------------===//

#include "Checks/LimitSolver.h"
#include "Values/LoopBounds.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace occupancy;

/// For one search. Finding a 64-bit bound takes about 200 ranges.
constexpr unsigned MaxRangesTried = 600;
/// For one launch; and for each further one, once its site has had its share.
constexpr uint64_t UsualSteps = 1'000'000, FewSteps = 30'000,
                   StepsPerSite = 10'000'000;
constexpr unsigned MaxDominatorDepth = 200;
/// An input above this is taken to overflow what is computed from it.
constexpr Wide LargestInput = Wide(1) << 40;

LimitSolver::LimitSolver(const TracedProgram &C, const Launch &L)
    : Paths(C.Paths), L(L), Run(Paths.Terms, Paths.Formulas),
      MaxSteps(C.SolvingSteps.lookup(L.Site) < StepsPerSite ? UsualSteps
                                                            : FewSteps) {
  const TermPool &Terms = Paths.Terms;
  for (TermId Size : L.sizeTerms())
    forEachLeaf(Terms, Size, [&](TermId Id) {
      if (Terms.canBeLimited(Id) && Terms[Id].Type != BoolType)
        Inputs.insert(Id);
    });
  Run.prepareForLimits();
  Run.setDefault([this](TermId Id, Range Declared) {
    if ((Inputs.contains(Id) || Paths.Terms.leaf(Id).IsPositive) &&
        Declared.Max >= 1)
      Declared.Min = std::max<Wide>(Declared.Min, 1);
    return Declared;
  });
  Run.setWeakening(
      [this, &C](Formula F) { return C.Tests.restrict(F, inputs()); });
}

/// In `int n = tensor ? tensor->n : 0;`, a null tensor is one more way to pass
/// a size of 0.
bool LimitSolver::standsForMissingInput(const Configuration &Config) const {
  if (!Config.Known || none_of(Config.sizes(), [&](const Quantity *Size) {
        return Size != &Config.SharedBytes && Size->is(0);
      }))
    return false;
  return any_of(Inputs, [&](TermId Input) {
    TermId Holder = Paths.Terms.leaf(Input).Parent;
    return Holder != NoIndex && Config.Known->range(Paths.Terms, Holder).is(0);
  });
}

/// Empty if the path is not taken.
Range LimitSolver::sizeOn(const Demand::OnPath &On) {
  if (!isPossible(*On.Path))
    return {1, 0};
  const Constraints *Known = On.Path->Config->Known.get();
  Range Values = Run.size(On.Size->Term, Known);
  if (On.Size->isExact() && !Values.isEmpty())
    return *On.Size;
  // The number of threads knows more than its term does.
  if (Values.Min <= On.Size->Max)
    Values.Max = std::min(Values.Max, On.Size->Max);
  return Values;
}

bool LimitSolver::isMet(const Demand::OnPath &On) {
  Range Values = sizeOn(On);
  if (Values.isEmpty() || On.Allowed.contains(Values))
    return true;
  const Configuration &C = *On.Path->Config;
  return On.Size == &C.SharedBytes && On.Allowed.Min < 0 && C.OptInBytes &&
         Run.difference(C.OptInBytes->Term, On.Size->Term, C.Known.get()).Min >=
             0;
}

bool LimitSolver::isBroken(const Demand::OnPath &On) {
  Range Values = sizeOn(On);
  return Values.isEmpty() ||
         (On.IsExact && On.Allowed.intersect(Values).isEmpty());
}

bool LimitSolver::isNeverMet(const Demand &D) {
  return D.Paths.size() == L.Paths.size() &&
         all_of(D.Paths, [&](const auto &On) { return isBroken(On); });
}

SmallVector<Demand::OnPath> LimitSolver::openPaths(const Demand &D) {
  return filter_to_vector(D.Paths,
                          [&](const Demand::OnPath &On) { return !isMet(On); });
}

/// The terms that lie on every way from \p Id to an input, outermost first.
SmallVector<TermId, 8> LimitSolver::dominators(TermId Id, unsigned Depth) {
  const Term &T = Paths.Terms[Id];
  if (Inputs.contains(Id) || Depth > MaxDominatorDepth)
    return {Id};
  if (T.Op != Opcode::Cast && !isArithmetic(T.Op) &&
      !Paths.Terms.is(Id, Leaf::Kind::Choice))
    return {};
  if (auto Found = Dominators.find(Id); Found != Dominators.end())
    return Found->second;
  SmallVector<TermId, 8> Shared = dominators(T.A, Depth + 1);
  SmallVector<TermId, 8> Other =
      T.B == NoIndex ? Shared : dominators(T.B, Depth + 1);
  if (Shared.empty() && Other.empty())
    return Dominators[Id];
  if (Shared.empty())
    Shared = Other;
  else if (!Other.empty())
    erase_if(Shared, [&](TermId Of) { return !is_contained(Other, Of); });
  Shared.insert(Shared.begin(), Id);
  return Dominators[Id] = Shared;
}

TermId LimitSolver::pivotOf(TermId Size) {
  SmallVector<TermId, 8> All = dominators(Size, 0);
  for (TermId Id : reverse(All))
    if (!Paths.Terms[Id].Type.IsFloat && Paths.Terms[Id].Type != BoolType)
      return Id;
  return NoIndex;
}

SmallVector<TermId> LimitSolver::boundsOfLoopsIn(const Demand::OnPath &On) {
  const TermPool &Terms = Paths.Terms;
  SmallSetVector<TermId, 4> Seen;
  SmallVector<TermId> Found;
  Seen.insert(On.Size->Term);
  for (size_t Next = 0; Next != Seen.size(); ++Next)
    forEachLeaf(Terms, Seen[Next], [&](TermId Id) {
      if (Next && Terms.isInput(Id) && !Terms[Id].Type.IsFloat &&
          Terms[Id].Type != BoolType)
        Found.push_back(Id);
      for (LoopBound Bound :
           loopBoundsOf(Terms, On.Path->Config->Known.get(), Id))
        Seen.insert(Bound.By);
    });
  return Found;
}

bool LimitSolver::isImplied(std::pair<TermId, Wide> Bound,
                            ArrayRef<std::pair<TermId, Wide>> By) {
  for (auto [Id, Most] : By)
    Run.assume(Id, Run.range(Id, true).intersect({-Demand::Far, Most}));
  Range Values = Run.range(Bound.first, true);
  for (TermId Id : make_first_range(By))
    Run.forget(Id);
  return !Values.isEmpty() && Values.Max <= Bound.second;
}

Range LimitSolver::valuesOf(TermId Pivot) {
  Range Values = Run.range(Pivot, true);
  // One that only bounds a loop is not among Inputs.
  if (Paths.Terms.isInput(Pivot) && Values.Max >= 1)
    Values.Min = std::max<Wide>(Values.Min, 1);
  return {std::max(Values.Min, -LargestInput),
          std::min(Values.Max, LargestInput)};
}

std::optional<Wide> LimitSolver::firstException(TermId Pivot, Range Values,
                                                Test Holds) {
  auto HoldsFor = [&](Wide Min, Wide Max) {
    Run.assume(Pivot, {Min, Max});
    bool Does = Holds();
    Run.forget(Pivot);
    return Does;
  };
  // Steps double while they succeed. The rest is tried whole after each, since
  // a range that is all too large for the arithmetic says nothing.
  Wide Next = Values.Min, Step = 1;
  bool HasMoved = true;
  for (unsigned Tried = 0; Next <= Values.Max; Tried += 1 + HasMoved) {
    if (HasMoved && HoldsFor(Next, Values.Max))
      return std::nullopt;
    if (Tried > MaxRangesTried || Run.steps() > MaxSteps)
      return Next;
    HasMoved = HoldsFor(Next, std::min(Next + Step - 1, Values.Max));
    if (!HasMoved && Step == 1)
      return Next;
    Next += HasMoved ? Step : 0;
    Step = HasMoved ? Step * 4 : std::max<Wide>(Step / 8, 1);
  }
  return std::nullopt;
}

bool LimitSolver::isAlwaysMet(ArrayRef<Demand::OnPath> Open, TermId Pivot) {
  return !firstException(Pivot, valuesOf(Pivot), [&] {
    return all_of(Open, [&](const Demand::OnPath &On) { return isMet(On); });
  });
}

std::optional<InputLimit> LimitSolver::solve(const Demand &D,
                                             ArrayRef<Demand::OnPath> Open,
                                             TermId Pivot) {
  auto AreMet = [&] {
    return all_of(Open, [&](const auto &On) { return isMet(On); });
  };
  auto AreBroken = [&] {
    return all_of(D.Paths, [&](const auto &On) { return isBroken(On); });
  };
  Range Values = valuesOf(Pivot);
  std::optional<Wide> First = firstException(Pivot, Values, AreMet);
  if (!First || Values.isEmpty())
    return std::nullopt;
  auto Found = [&](Wide Bound, bool IsUpper, Range Inside,
                   Range Outside) -> std::optional<InputLimit> {
    bool IsExact = !firstException(Pivot, Outside, AreBroken);
    // After `if (n > 64) return;`, `n >= 65` is sufficient but says nothing.
    Run.assume(Pivot, Inside);
    bool IsReached = any_of(L.Paths, [&](auto &P) { return isPossible(P); });
    Run.forget(Pivot);
    if (!IsExact && !IsReached)
      return std::nullopt;
    return InputLimit{Pivot, Bound, IsUpper, IsExact, Values.Min};
  };
  if (*First > Values.Min)
    return Found(*First - 1, true, {Values.Min, *First - 1},
                 {*First, Values.Max});

  // The least value fails, so the limit is a lower one: the first value from
  // which all the rest launch.
  Wide Low = Values.Min, High = Values.Max;
  auto AreMetFrom = [&](Wide Min) {
    Run.assume(Pivot, {Min, Values.Max});
    bool Are = AreMet();
    Run.forget(Pivot);
    return Are;
  };
  // Doubling from the least int would step over all the positive ones.
  if (Low < 0 && High > 0 && !AreMetFrom(0))
    Low = 0;
  for (Wide Step = 1; Low + Step < High; Step *= 2)
    if (AreMetFrom(Low + Step))
      High = Low + Step;
  if (High == Values.Max)
    return std::nullopt;
  while (High - Low > 1) {
    Wide Middle = Low + (High - Low) / 2;
    (AreMetFrom(Middle) ? High : Low) = Middle;
  }
  // It takes several ranges to show that `n / 512 + (n % 512 > 0)` is positive.
  if (Values.Min < 1 && High > 1 && !firstException(Pivot, {1, Low}, AreMet))
    return Found(1, false, {1, Values.Max}, {Values.Min, 0});
  return Found(High, false, {High, Values.Max}, {Values.Min, Low});
}

std::optional<std::pair<const Demand::OnPath *, Wide>>
LimitSolver::findFailure(const Demand &D, TermId Pivot, Wide Value) {
  Run.assume(Pivot, Range::exactly(Value));
  std::optional<std::pair<const Demand::OnPath *, Wide>> Found;
  for (const Demand::OnPath &On : D.Paths)
    if (Range Size = sizeOn(On); !Found && !Size.isEmpty() && isBroken(On))
      Found = {&On, D.IsUpper ? Size.Min : Size.Max};
  Run.forget(Pivot);
  return Found;
}

const Quantity *LimitSolver::failsForZero(TermId Input, const Limits &Gpu) {
  // A loop can read hundreds of inputs.
  if (Run.steps() > MaxSteps || Paths.Terms[Input].Type.IsFloat ||
      !Constraints().range(Paths.Terms, Input).contains({0, 0}))
    return nullptr;
  Run.assume(Input, Range::exactly(0));
  const Quantity *Found = nullptr;
  for (const Launch::Path &P : L.Paths) {
    if (Found || !isPossible(P))
      continue;
    auto IsOutside = [&](const Quantity &Size, Wide Most) {
      // Here wrapping counts: `(n - 1) / 256 + 1` is huge for an unsigned 0.
      Range Values = Run.range(Size.Term, false, P.Config->Known.get());
      if (!Found && !Size.isExact() && !Values.isEmpty() &&
          Values.intersect({1, Most}).isEmpty())
        Found = &Size;
    };
    for (size_t Axis : {0, 1, 2}) {
      IsOutside(P.Config->Grid[Axis], Gpu.MaxGridDims[Axis]);
      IsOutside(P.Config->Block[Axis], Gpu.MaxBlockDims[Axis]);
    }
  }
  Run.forget(Input);
  return Found;
}
