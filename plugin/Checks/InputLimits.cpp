//===- InputLimits.cpp - For which inputs a launch runs -------------------===//

#include "Checks/InputLimits.h"
#include "Checks/Cooperative.h"
#include "Checks/FailingInputs.h"
#include "Checks/LimitText.h"
#include "Checks/LostValues.h"
#include "Values/TermText.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;
using Part = Objection::Part;

/// More reasons than this for one size would only repeat each other.
constexpr size_t MaxLostPerSize = 2;
/// A size with more forms than this has no limit that anyone would read.
constexpr size_t MaxPivots = 6;
constexpr unsigned MaxSearchesPerDemand = 6;

namespace {
class LimitFinder {
public:
  LimitFinder(const TracedProgram &C, const Launch &L)
      : C(C), L(L), Terms(C.Paths.Terms), Solver(C, L) {}
  InputLimits run();

private:
  void solve(const Demand &D);
  /// Returns whether the paths \p Open are dealt with.
  bool solveFor(const Demand &D, ArrayRef<Demand::OnPath> Open, TermId Pivot);
  std::optional<Limit> describe(const Demand &D, const InputLimit &Found);
  Outcome refusalOf(const Demand &D, const Demand::OnPath &On, Wide Size) const;
  void noteLost(const Demand &D, const Demand::OnPath &On);
  void searchFailure(const Demand &D, ArrayRef<Demand::OnPath> Open,
                     const Limit *Sufficient);
  void limitCooperativeGrid();
  void dropContradictions();
  void dropImplied();
  void findZeros();
  void requirePositiveGlobals(const Demand &First);
  void add(Limit New);

  const TracedProgram &C;
  const Launch &L;
  const TermPool &Terms;
  LimitSolver Solver;
  InputLimits Result;
};
} // namespace

/// What the checks say if the size of \p D is \p Size, and all else is as it
/// was.
Outcome LimitFinder::refusalOf(const Demand &D, const Demand::OnPath &On,
                               Wide Size) const {
  const Configuration &Real = *On.Path->Config;
  Configuration Assumed = Real;
  auto Set = [&](Range &Of) { Of = Range::exactly(std::max<Wide>(Size, 0)); };
  for (auto [Theirs, Ours] : zip(Real.sizes(), Assumed.sizes()))
    if (Theirs == On.Size)
      Set(*const_cast<Quantity *>(Ours));
  if (On.Size == &Real.Threads)
    Set(Assumed.Threads);
  for (Objection &O :
       runChecks(L.subject(C, {&Assumed, On.Path->OtherPathOptsIn})))
    if (O.Culprit == D.Culprit && O.Strength <= Objection::Kind::Likely)
      return std::move(O);
  return std::nullopt;
}

std::optional<Limit> LimitFinder::describe(const Demand &D,
                                           const InputLimit &Found) {
  std::optional<SpelledLimit> Spelled = spellLimit(C, D, Found);
  if (!Spelled)
    return std::nullopt;
  Limit New = std::move(Spelled->Spelled);
  if (auto Failure = Solver.findFailure(D, Found.Bounded, New.FailingValue);
      Failure && Spelled->HasExactText) {
    New.FailingPath = *Failure->first;
    New.Refusal = refusalOf(D, *Failure->first, Failure->second);
  }
  if (New.Refusal)
    New.Needs.Id = New.Refusal->Id;
  return New;
}

/// Of two limits on one expression, the tighter says it all.
void LimitFinder::add(Limit New) {
  const Requirement &Needs = New.Needs;
  for (Limit &Old : Result.Limits) {
    if (Old.Needs.Bounded != Needs.Bounded ||
        Old.Needs.Inputs != Needs.Inputs ||
        Old.Needs.Most.has_value() != Needs.Most.has_value())
      continue;
    if (Needs.Most < Old.Needs.Most || Needs.Least > Old.Needs.Least ||
        (Needs.Text == Old.Needs.Text && Needs.IsExact && !Old.Needs.IsExact))
      Old = std::move(New);
    return;
  }
  Result.Limits.push_back(std::move(New));
}

/// For a demand with no limit that names the first failing input.
void LimitFinder::searchFailure(const Demand &D, ArrayRef<Demand::OnPath> Open,
                                const Limit *Sufficient) {
  bool IsForAllInputs = !Sufficient && Solver.isNeverMet(D);
  if (!IsForAllInputs &&
      any_of(concat<Limit>(Result.Limits, Result.Failures),
             [&](const Limit &Old) {
               return Old.Refusal && (Old.Culprit == D.Culprit || !D.IsUpper) &&
                      (!Old.Needs.Least || !D.IsUpper);
             }))
    return;
  unsigned SearchesLeft = MaxSearchesPerDemand;
  for (const Demand::OnPath &On : Open) {
    if (!On.IsExact || SearchesLeft == 0 ||
        (D.Culprit == Part::SharedBytes && !D.IsUpper))
      continue;
    --SearchesLeft;
    std::optional<FailingInputs> Found = findFailingInputs(
        C, L, On, On.Size->Term,
        D.IsUpper ? Range{On.Allowed.Max + 1, INT32_MAX} : Range{0, 0});
    Outcome Refusal = Found ? refusalOf(D, On, Found->Size) : std::nullopt;
    if (!Refusal)
      continue;
    Limit New{.Needs = {.Id = Refusal->Id},
              .Culprit = D.Culprit,
              .What = D.What,
              .FailingInput = "for ",
              .FailingPath = On,
              .Refusal = Refusal,
              .IsForAllInputs = IsForAllInputs};
    ListSeparator Comma;
    for (auto [Input, Value] : Found->Values)
      if (StringRef Name = Terms.leaf(Input).Name;
          !Name.empty() && !Terms[Input].Type.IsFloat) {
        New.FailingInput +=
            (StringRef(Comma) + Name + " = " + toString(Value)).str();
        append_range(New.Needs.Inputs, namesOf(C, Input));
      }
    if (New.Needs.Inputs.empty())
      continue;
    if (IsForAllInputs)
      New.FailingInput += ", and for all other inputs from 1 up";
    if (Sufficient)
      New.Needs = Sufficient->Needs;
    Result.Failures.push_back(std::move(New));
    return;
  }
}

bool LimitFinder::solveFor(const Demand &D, ArrayRef<Demand::OnPath> Open,
                           TermId Pivot) {
  if (Pivot != NoIndex && Solver.isAlwaysMet(Open, Pivot))
    return true;
  Result.IsOpen[size_t(D.Culprit)] = true;
  // No bound on n says that `n % 32` is not 0, but one on the size itself does.
  // Failing both, a bound on one of several inputs may be enough.
  SmallSetVector<TermId, 4> Candidates;
  if (Pivot != NoIndex)
    Candidates.insert(Pivot);
  if (TermId Size = Open.front().Size->Term;
      !Terms.isConstant(Size) &&
      all_of(Open, [&](const auto &On) { return On.Size->Term == Size; }))
    Candidates.insert(Size);
  size_t NumWhole = Candidates.size();
  forEachLeaf(Terms, Open.front().Size->Term, [&](TermId Id) {
    if (Terms.canBeLimited(Id) && !Terms[Id].Type.IsFloat &&
        Candidates.size() < MaxPivots)
      Candidates.insert(Id);
  });
  for (TermId Id : Solver.boundsOfLoopsIn(Open.front()))
    if (Candidates.size() < MaxPivots)
      Candidates.insert(Id);

  std::optional<Limit> Best;
  for (auto [Index, Candidate] : enumerate(Candidates)) {
    if (Best && (Best->Needs.IsExact || Index >= NumWhole))
      break;
    std::optional<InputLimit> Found = Solver.solve(D, Open, Candidate);
    // `rows <= 1` makes many sizes safe, and tells nobody anything.
    if (Found && Index >= NumWhole && !Found->IsExact && Found->IsUpper &&
        Found->Bound <= 1)
      continue;
    std::optional<Limit> New = Found ? describe(D, *Found) : std::nullopt;
    if (New && (!Best || New->Needs.IsExact))
      Best = std::move(New);
  }
  if (!Best || !Best->Refusal)
    searchFailure(D, Open, Best ? &*Best : nullptr);
  if (Best)
    add(*Best);
  return Best.has_value();
}

void LimitFinder::noteLost(const Demand &D, const Demand::OnPath &On) {
  Result.IsOpen[size_t(D.Culprit)] = Result.IsUnsolved[size_t(D.Culprit)] =
      true;
  const Configuration &Config = *On.Path->Config;
  auto Note = [&](StringRef What, TermId Size) {
    forEachLeaf(Terms, Size, [&](TermId Id) {
      const Leaf &Unknown = Terms.leaf(Id);
      if (Unknown.Is == Leaf::Kind::Input && !Unknown.Name.empty())
        return;
      LostValue New = describeLoss(C.Source, Unknown);
      New.What = What;
      if (!New.Where.isValid())
        New.Where = L.Shown.Blank.Where;

      if (!is_contained(Result.Lost, New) &&
          size_t(count_if(Result.Lost, [&](const LostValue &Old) {
            return Old.What == What;
          })) < MaxLostPerSize)
        Result.Lost.push_back(std::move(New));
    });
  };
  if (On.Size != &Config.Threads)
    return Note(D.What, On.Size->Term);
  for (auto [Axis, Name] :
       zip(Config.Block, std::array{"block.x", "block.y", "block.z"}))
    Note(Name, Axis.Term);
}

void LimitFinder::solve(const Demand &D) {
  SmallVector<Demand::OnPath> Open = Solver.openPaths(D);
  if (Open.empty())
    return;
  std::map<TermId, SmallVector<Demand::OnPath>> ByPivot;
  for (const Demand::OnPath &On : Open)
    ByPivot[Solver.pivotOf(On.Size->Term)].push_back(On);
  // In `min(n, 1024)`, the path with 1024 threads is taken for some n only.
  SmallSetVector<TermId, 2> Pivots;
  for (const Demand::OnPath &On : D.Paths)
    if (TermId Pivot = Solver.pivotOf(On.Size->Term); Pivot != NoIndex)
      Pivots.insert(Pivot);
  if (Pivots.size() == 1 && ByPivot.contains(NoIndex) &&
      solveFor(D, Open, Pivots[0]))
    return;

  // A loop that reads a global in each trip has many pivots, and one limit.
  auto TextOf = [&](TermId Pivot) {
    std::optional<TermText> Spelled =
        Pivot == NoIndex ? std::nullopt : spellTerm(Terms, Pivot, Slack::None);
    return Spelled ? Spelled->Text : utostr(Pivot);
  };
  if (ByPivot.size() > MaxPivots &&
      !all_equal(map_to_vector(make_first_range(ByPivot), TextOf)))
    ByPivot = {{NoIndex, Open}};
  for (auto &[Pivot, Paths] : ByPivot)
    if (!solveFor(D, Paths, Pivot))
      for (const Demand::OnPath &On : Paths)
        noteLost(D, On);
}

/// The limit of a cooperative grid has the card's number of SMs in it.
void LimitFinder::limitCooperativeGrid() {
  for (const Launch::Path &P : L.Paths) {
    auto Open = find_if(P.Objections, [](const Objection &O) {
      return O.Id == Check::Cooperative && O.IsDemand;
    });
    if (Open == P.Objections.end() || !Solver.isPossible(P))
      continue;
    Result.IsOpen[size_t(Part::Grid)] = true;
    std::optional<TermText> Blocks =
        spellTerm(Terms, P.Config->Blocks, Slack::Higher);
    if (!Blocks) {
      for (const Quantity &Axis : P.Config->Grid)
        noteLost({"grid", Part::Grid, Check::Cooperative, true},
                 {&P, &Axis, {}});
      continue;
    }
    unsigned PerSm = occupancyOf(L.subject(C, P))->BlocksPerSm;
    std::optional<Range> Room = residentBlocks(L.subject(C, P));
    bool IsSettled = Room && Room->isExact();
    std::string Most = IsSettled ? toString(Room->Max)
                                 : (PerSm == 1 ? "" : utostr(PerSm) + " * ") +
                                       "multiProcessorCount";
    Limit New{{Blocks->Text + " <= " + Most, Check::Cooperative,
               Blocks->IsExact && L.Paths.size() == 1},
              Part::Grid,
              "grid",
              P.Config->Blocks};
    if (!Blocks->Inputs.contains(C.Paths.SmCount) && Blocks->IsExact) {
      // What fails on the largest card fails on all.
      New.FailingValue = (Room ? Room->Max : Wide(PerSm) * MostSms) + 1;
      New.FailingInput =
          "from " + Blocks->Text + " = " +
          (IsSettled ? toString(New.FailingValue) : Most + " + 1");
      const auto &Grid = P.Config->Grid;
      const Quantity *Axis = find_if_not(Grid, std::mem_fn(&Range::isExact));
      New.FailingPath = {&P, Axis, {1, New.FailingValue - 1}};
      New.Refusal = {Check::Cooperative, Objection::Kind::Likely, Part::Grid,
                     formatv("all blocks of a cooperative grid must fit on the "
                             "GPU at once, and an SM holds {0} of them",
                             PerSm)};
    }
    if (!Terms.isConstant(C.Paths.SmCount) && !IsSettled)
      Blocks->Inputs.insert(C.Paths.SmCount);
    New.Needs.Inputs = namesOf(C, Blocks->Inputs.getArrayRef());
    if (none_of(Result.Limits, [&](const Limit &Old) {
          return Old.Needs.Text == New.Needs.Text;
        }))
      Result.Limits.push_back(std::move(New));
  }
}

void LimitFinder::findZeros() {
  auto Add = [&](const Quantity *Size, const Configuration &Config,
                 const std::string &Name, Location Where) {
    bool IsBlock = is_contained(make_pointer_range(Config.Block), Size);
    Check Id = IsBlock ? Check::BlockSize : Check::GridSize;
    Part Culprit = IsBlock ? Part::Block : Part::Grid;
    Result.Failures.push_back(
        {.Needs =
             {Name + " >= 1", Id, true, {{Name, std::move(Where)}}, Name, 1},
         .Culprit = Culprit,
         .FailingInput = "for " + Name + " = 0",
         .Refusal =
             Objection{Id, Objection::Kind::Refused, Culprit,
                       IsBlock ? "the block size is then 0 or out of range"
                               : "the grid size is then 0 or out of range"}});
  };
  for (TermId Input : Solver.inputs())
    if (const Leaf &Named = Terms.leaf(Input);
        Terms.isInput(Input) && !Named.Name.empty())
      if (const Quantity *Size = Solver.failsForZero(Input, C.Gpu))
        for (const Launch::Path &P : L.Paths)
          if (is_contained(P.Config->sizes(), Size))
            return Add(Size, *P.Config, Named.Name.str(),
                       C.Source.location(Named.Place));

  for (const Launch::Path &P : L.Paths)
    for (const Quantity *Size : P.Config->sizes()) {
      TermId Count = NoIndex;
      forEachLeaf(Terms, Size->Term, [&](TermId Id) {
        if (Terms.leaf(Id).isFromKernel())
          Count = Id;
      });
      if (Count == NoIndex || Solver.failsForZero(Count, C.Gpu) != Size)
        continue;
      const Leaf &Read = Terms.leaf(Count);
      return Add(Size, *P.Config,
                 Read.Spelling.empty() ? "count" : Read.Spelling.str(),
                 C.Source.location(Read.Place));
    }
}

/// The solver takes every name to be at least 1. Only of an input does that go
/// without saying.
void LimitFinder::requirePositiveGlobals(const Demand &First) {
  for (TermId Id : Solver.inputs()) {
    if (Terms.isInput(Id) || all_of(L.Paths, [&](const Launch::Path &P) {
          return P.Config->Known && P.Config->Known->range(Terms, Id).Min >= 1;
        }))
      continue;
    std::string Name = Terms.nameInLimits(Id).str();
    bool IsExact = Solver.failsForZero(Id, C.Gpu);
    add({.Needs = {Name + " >= 1", First.Id, IsExact, namesOf(C, Id), Name, 1},
         .Culprit = First.Culprit,
         .What = First.What,
         .Bounded = Id});
  }
}

/// `k >= 2049` may be sufficient just because the launch is then skipped.
/// Beside `k <= 86`, it would leave no input at all.
void LimitFinder::dropContradictions() {
  std::vector<Limit> All = std::exchange(Result.Limits, {});
  for (const Limit &Lower : All) {
    if (Lower.Needs.IsExact || none_of(All, [&](const Limit &Upper) {
          return Upper.Needs.Bounded == Lower.Needs.Bounded &&
                 Upper.Needs.Inputs == Lower.Needs.Inputs && Upper.Needs.Most &&
                 Upper.Needs.Most < Lower.Needs.Least;
        }))
      Result.Limits.push_back(Lower);
    else
      Result.IsUnsolved[size_t(Lower.Culprit)] = true;
  }
}

/// Beside `chunk <= 65535`, `min(rows, chunk) <= 65535` says nothing.
void LimitFinder::dropImplied() {
  std::vector<Limit> &All = Result.Limits;
  auto AsBound = [](const Limit &Of) {
    return std::pair(Of.Bounded, Of.FailingValue - 1);
  };
  for (size_t At = All.size(); At--;) {
    if (!All[At].Needs.Most || All[At].Needs.IsExact)
      continue;
    SmallVector<std::pair<TermId, Wide>> Others;
    for (const Limit &Other : All)
      if (&Other != &All[At] && Other.Needs.Most)
        Others.push_back(AsBound(Other));
    if (Others.empty() || !Solver.isImplied(AsBound(All[At]), Others))
      continue;
    if (All[At].Refusal)
      Result.Failures.insert(Result.Failures.begin(), std::move(All[At]));
    All.erase(All.begin() + At);
  }
}

InputLimits LimitFinder::run() {
  std::vector<Demand> Demands = findDemands(C, L);
  if (!Demands.empty())
    requirePositiveGlobals(Demands.front());
  for (const Demand &D : Demands)
    solve(D);
  dropContradictions();
  dropImplied();
  if (none_of(Demands, [](const Demand &D) {
        return D.Id == Check::Cooperative && D.Paths.front().IsExact;
      }))
    limitCooperativeGrid();
  findZeros();
  Result.NeedsInputBelowOne =
      !Demands.empty() && none_of(L.Paths, [&](const Launch::Path &P) {
        return Solver.isPossible(P);
      });
  C.SolvingSteps[L.Site] += Solver.steps();
  return std::move(Result);
}

InputLimits occupancy::findInputLimits(const TracedProgram &C,
                                       const Launch &L) {
  return LimitFinder(C, L).run();
}
