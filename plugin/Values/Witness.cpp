//===- Witness.cpp - Inputs that certainly lead to a point ----------------===//

#include "Values/Witness.h"
#include "Values/Floats.h"
#include "Values/InputConflicts.h"
#include "Values/Overflows.h"
#include "llvm/ADT/SetVector.h"
#include <unordered_map>

using namespace llvm;
using namespace occupancy;

constexpr unsigned MaxMoves = 64;
/// How many of the conditions that go the wrong way a move tries to mend.
constexpr size_t MaxConditionsPerMove = 3;
/// A cost counts the conditions that other inputs would have to change.
constexpr unsigned Hopeless = 1 << 20;
/// Meeting a demand is worth breaking a condition, which a later move mends.
constexpr unsigned DemandCost = 3;
/// A guess would rather change inputs than rely on an undecided condition.
constexpr unsigned UndecidedCost = 4;
constexpr unsigned MaxCostDepth = 10'000;
constexpr Range UsualPrivateNumbers{1, INT32_MAX};
/// Linux starts no program with a longer one.
constexpr Wide LongestArgument = 131'071;

namespace {
/// Changes one or two inputs at a time, while that brings the goal nearer.
class Search {
public:
  Search(const TermPool &Terms, const FormulaPool &Formulas,
         const WitnessQuery &Query);
  WitnessResult run();

private:
  /// The inputs that bear on something, and the constants that it mentions.
  struct Mentions {
    SmallSetVector<TermId, 4> Inputs;
    SmallVector<TermId> Constants;
    TermId OpenLeaf = NoIndex;
  };

  using Changes = SmallVector<std::pair<TermId, Wide>, 2>;

  bool canChoose(TermId Id) const;
  bool isUsualPrivateNumber(TermId Id) const;
  Range allowed(TermId Input) const;
  Wide firstGuess(TermId Input) const;
  void collect(TermId Id, Mentions &Into, DenseSet<TermId> &Seen) const;
  const Mentions &mentionsOf(uint32_t Variable);
  /// The cost of going on from \p N by its false and by its true arm.
  std::array<unsigned, 2> armCosts(FormulaPool::Node N, unsigned Depth);
  unsigned cost(Formula F, unsigned Depth = 0);
  unsigned totalCost();
  bool isMet(const std::pair<TermId, Range> &Demand);
  /// What goes the wrong way on the cheapest path, in the order of the run.
  std::vector<Mentions> findObstacles();
  SmallVector<Wide> candidates(TermId Input, const Mentions &Obstacle) const;
  bool tryValues(ArrayRef<std::pair<TermId, Wide>> Values, unsigned &Least);
  Changes withFlags(TermId Input, Wide Value) const;
  Changes withSameReads(TermId Input, Wide Value,
                        const Mentions &Obstacle) const;
  bool move(unsigned &Least);
  void shrink();
  void dropAvoidedChecks();
  bool withdrawConflicts();
  void doubtChoosingMembers();
  bool needsOverflow();
  void findNeeded();
  void explainFailure();
  bool isGuess() const { return !Query.GoalsOfGuess.empty(); }
  uint64_t steps() const { return Run.steps() + NodesVisited; }

  const TermPool &Terms;
  const FormulaPool &Formulas;
  const WitnessQuery &Query;
  Formula Goal = Query.Goal;
  Evaluator Run;
  WitnessResult Result;
  DenseSet<TermId> SizeInputs;
  /// The statuses that say something of inputs by being zero.
  SmallSetVector<TermId, 4> Passed;
  SmallSetVector<TermId, 4> AssumedMembers;
  std::unordered_map<uint32_t, Mentions> ByVariable;
  DenseMap<Formula, unsigned> Costs;
  uint64_t NodesVisited = 0;
};
} // namespace

Search::Search(const TermPool &Terms, const FormulaPool &Formulas,
               const WitnessQuery &Query)
    : Terms(Terms), Formulas(Formulas), Query(Query), Run(Terms, Formulas) {
  for (TermId Size : Query.Sizes)
    forEachLeaf(Terms, Size, [&](TermId Id) { SizeInputs.insert(Id); });
  for (auto [Input, Value] : Query.Given)
    Result.Inputs[Input] = Value;
  Run.setDefault([this](TermId Id, Range Declared) {
    if (this->Terms.is(Id, Leaf::Kind::Status) && this->Query.Passes(Id)) {
      if (!this->Terms.subjectsOf(Id).empty())
        Passed.insert(Id);
      return Range::exactly(0);
    }
    if (this->Terms[Id].Type.IsPointer && this->Terms.leaf(Id).IsPositive &&
        !canChoose(Id))
      return Range{1, Declared.Max};
    if (this->Terms.leaf(Id).IsPrivate && !this->Query.ChoosesPrivateMembers)
      AssumedMembers.insert(Id);
    if (isUsualPrivateNumber(Id))
      return UsualPrivateNumbers;
    if (!canChoose(Id))
      return Declared;
    auto [Entry, IsNew] = Result.Inputs.try_emplace(Id);
    if (IsNew)
      Entry->second = firstGuess(Id);
    return Range::exactly(Entry->second);
  });
}

bool Search::canChoose(TermId Id) const {
  return Query.ChoosesInputs && Terms.isFreeInput(Id) &&
         (Query.ChoosesPrivateMembers || !Terms.leaf(Id).IsPrivate ||
          Terms[Id].Type.IsPointer);
}

/// Its class decides what a private number is, so only that it is positive is
/// assumed.
bool Search::isUsualPrivateNumber(TermId Id) const {
  return Query.ChoosesInputs && Query.TrustsPrivateNumbers &&
         Terms.isFreeInput(Id) && !canChoose(Id) && !Terms[Id].Type.IsFloat &&
         Terms.leaf(Id).Read != Leaf::Reading::Spelling &&
         Range::of(Terms[Id].Type).contains(UsualPrivateNumbers);
}

/// Whether \p Input is `strlen(argv[1])` or `strlen(getenv("NAME"))`.
static bool isLengthOfArgument(const TermPool &Terms, TermId Input) {
  const Leaf &Of = Terms.leaf(Input);
  if (Of.Read != Leaf::Reading::Length || !Terms.isInput(Of.Text))
    return false;
  TermId List = Terms.leaf(Of.Text).Parent;
  return List == NoIndex
             ? Terms.derivationOf(Of.Text).Operation == "getenv"
             : Terms[List].Op == Opcode::Unknown &&
                   Terms.leaf(List).Read == Leaf::Reading::ArgumentList;
}

Range Search::allowed(TermId Input) const {
  for (auto [Given, Value] : Query.Given)
    if (Given == Input)
      return Range::exactly(Value);
  Range Values = Constraints().range(Terms, Input);
  // A private pointer is taken to be set.
  if ((SizeInputs.contains(Input) && Terms[Input].Type != BoolType) ||
      (Terms[Input].Type.IsPointer && Terms.leaf(Input).IsPositive) ||
      (Terms.leaf(Input).IsPrivate && !Query.ChoosesPrivateMembers))
    Values.Min = std::max<Wide>(Values.Min, 1);
  if (isLengthOfArgument(Terms, Input))
    Values.Max = std::min(Values.Max, LongestArgument);
  return Values;
}

Wide Search::firstGuess(TermId Input) const {
  Range Values = allowed(Input);
  if (Query.Hint)
    if (Range Both = Values.intersect(Query.Hint->range(Terms, Input));
        !Both.isEmpty())
      Values = Both;
  ScalarType Type = Terms[Input].Type;
  // An address that passes every test of alignment.
  constexpr Wide Aligned = 4096;
  if (Terms.leaf(Input).Read == Leaf::Reading::Option && !Type.IsFloat)
    return std::clamp<Wide>(0, Values.Min, Values.Max);
  Wide Usual = Type.IsFloat     ? encodeFloat(1, Type)
               : Type.IsPointer ? Aligned
                                : 1;
  return std::clamp(Usual, Values.Min, Values.Max);
}

void Search::collect(TermId Id, Mentions &Into, DenseSet<TermId> &Seen) const {
  constexpr size_t MaxTerms = 400;
  const Term &T = Terms[Id];
  if (Seen.size() > MaxTerms || !Seen.insert(Id).second)
    return;
  if (T.Op == Opcode::Constant) {
    Into.Constants.push_back(Id);
  } else if (Terms.is(Id, Leaf::Kind::Choice)) {
    collect(T.A, Into, Seen);
    collect(T.B, Into, Seen);
    // The newest conditions are those that tell the arms apart.
    for (Formula If : Terms.leaf(Id).If)
      for (unsigned Left = 3; Left-- && If > Always;
           If = std::max(Formulas[If].IfFalse, Formulas[If].IfTrue))
        for (auto [Path, Test] :
             Formulas.condition(Formulas[If].Variable).Tests)
          collect(Test, Into, Seen);
  } else if (T.Op == Opcode::Unknown) {
    if (canChoose(Id))
      Into.Inputs.insert(Id);
    else if (Into.OpenLeaf == NoIndex &&
             !(Terms.is(Id, Leaf::Kind::Status) && Query.Passes(Id)))
      Into.OpenLeaf = Id;
  } else if (T.Op == Opcode::Cast || isArithmetic(T.Op)) {
    collect(T.A, Into, Seen);
    if (T.B != NoIndex)
      collect(T.B, Into, Seen);
  }
}

const Search::Mentions &Search::mentionsOf(uint32_t Variable) {
  auto [Entry, IsNew] = ByVariable.try_emplace(Variable);
  DenseSet<TermId> Seen;
  if (IsNew)
    for (auto [Path, Test] : Formulas.condition(Variable).Tests)
      collect(Test, Entry->second, Seen);
  return Entry->second;
}

std::array<unsigned, 2> Search::armCosts(FormulaPool::Node N, unsigned Depth) {
  Truth Value = Run.valueOf(N.Variable);
  bool CanChange = !mentionsOf(N.Variable).Inputs.empty();
  std::array<unsigned, 2> Arms;
  for (bool Taken : {false, true})
    Arms[Taken] = Value == Truth(!Taken) && !CanChange
                      ? Hopeless
                      : cost(Taken ? N.IfTrue : N.IfFalse, Depth + 1);
  unsigned Worst = std::max(Arms[0], Arms[1]);
  for (bool Taken : {false, true}) {
    if (Value == Truth(Taken))
      continue;
    if (isGuess() && Value == Truth::Maybe)
      Arms[Taken] = std::min(Arms[Taken] + UndecidedCost, Hopeless);
    else
      Arms[Taken] = CanChange ? std::min(Arms[Taken] + 1, Hopeless) : Hopeless;
    // An undecided condition does no harm if both its arms lead to the goal.
    if (Value == Truth::Maybe)
      Arms[Taken] = std::min(Arms[Taken], Worst);
  }
  return Arms;
}

unsigned Search::cost(Formula F, unsigned Depth) {
  if (F <= Always || Depth > MaxCostDepth)
    return F == Always ? 0 : Hopeless;
  if (auto Found = Costs.find(F); Found != Costs.end())
    return Found->second;
  ++NodesVisited;
  std::array<unsigned, 2> Arms = armCosts(Formulas[F], Depth);
  return Costs[F] = std::min(Arms[0], Arms[1]);
}

bool Search::isMet(const std::pair<TermId, Range> &Demand) {
  return Demand.second.contains(Run.range(Demand.first));
}

unsigned Search::totalCost() {
  Costs.clear();
  return cost(Goal) + DemandCost * count_if(Query.Demands, [&](const auto &D) {
                        return !isMet(D);
                      });
}

std::vector<Search::Mentions> Search::findObstacles() {
  totalCost();
  std::vector<Mentions> Found;
  for (Formula F = Goal; F > Always && cost(F) != 0;) {
    FormulaPool::Node N = Formulas[F];
    std::array<unsigned, 2> Arms = armCosts(N, 0);
    bool Taken =
        Arms[0] == Arms[1] ? cost(N.IfTrue) == Arms[1] : Arms[1] < Arms[0];
    F = Taken ? N.IfTrue : N.IfFalse;
    if (Arms[Taken] != cost(F) &&
        !(isGuess() && Run.valueOf(N.Variable) == Truth::Maybe))
      Found.push_back(mentionsOf(N.Variable));
  }
  std::reverse(Found.begin(), Found.end());
  for (const auto &Demand : Query.Demands)
    if (DenseSet<TermId> Seen; !isMet(Demand))
      collect(Demand.first, *Found.emplace(Found.begin()), Seen);
  return Found;
}

SmallVector<Wide> Search::candidates(TermId Input,
                                     const Mentions &Obstacle) const {
  // A program that searches for a file tests dozens, and only for null.
  if (Terms.leaf(Input).Read == Leaf::Reading::File)
    return {Result.Inputs.lookup(Input) ? 0 : firstGuess(Input)};
  ScalarType Type = Terms[Input].Type;
  SmallVector<Wide> All;
  auto Add = [&](Wide Value) {
    if (allowed(Input).contains({Value, Value}) && !is_contained(All, Value) &&
        (!Type.IsPointer || Value % Terms.leaf(Input).Alignment == 0))
      All.push_back(Value);
  };
  auto AddAround = [&](TermId Of, Wide Value) {
    if (Terms[Of].Type.IsFloat || Type.IsFloat)
      Value = convertFloat({Value, Value}, Terms[Of].Type, Type).Min;
    for (Wide Step : {0, 1, -1})
      Add(Value + Step);
  };
  // A size that must be large is soonest met by a large input, and shrunk
  // later.
  if (Query.WantsSmallest && !Type.IsFloat && SizeInputs.contains(Input))
    for (unsigned Bit : {10, 17, 26})
      Add(Wide(1) << Bit);
  for (TermId Constant : Obstacle.Constants)
    AddAround(Constant, Terms.number(Constant));
  for (TermId Other : Obstacle.Inputs)
    if (Type.IsPointer)
      for (Wide Step : {0, 1})
        Add(Result.Inputs.lookup(Other) + Step * AddressSpacing);
    else
      AddAround(Other, Result.Inputs.lookup(Other));
  for (const auto &[Term, Wanted] : Query.Demands)
    AddAround(Term, Wanted.Min);
  // The `default` of a switch over powers of two needs an odd number.
  for (Wide Small : {0, 3, 7})
    Add(Small);
  for (unsigned Bit = 0; Bit != 31; ++Bit)
    Add(Type.IsFloat ? encodeFloat(1 << Bit, Type) : Wide(1) << Bit);
  return All;
}

bool Search::tryValues(ArrayRef<std::pair<TermId, Wide>> Values,
                       unsigned &Least) {
  if (steps() > Query.MaxSteps)
    return false;
  SmallVector<Wide> Before;
  auto Set = [&](TermId Input, Wide Value) {
    Run.assume(Input, Range::exactly(Value));
    return std::exchange(Result.Inputs[Input], Value);
  };
  for (auto [Input, Value] : Values) {
    Run.range(Input); // Makes its first guess.
    Before.push_back(Set(Input, Value));
  }
  if (unsigned Now = totalCost(); Now < Least) {
    Least = Now;
    return true;
  }
  for (auto [Tried, Value] : zip(Values, Before))
    Set(Tried.first, Value);
  return false;
}

/// Giving an option a value also makes it present, whichever function asks.
Search::Changes Search::withFlags(TermId Input, Wide Value) const {
  Changes Values = {{Input, Value}};
  const Leaf &Option = Terms.leaf(Input);
  if (Option.Read == Leaf::Reading::Option &&
      (Value || Terms[Input].Type != BoolType))
    for (TermId Flag : make_first_range(Result.Inputs))
      if (Flag != Input && Terms[Flag].Type == BoolType &&
          Terms.leaf(Flag).Read == Option.Read &&
          Terms.leaf(Flag).Text == Option.Text && allowed(Flag).Max == 1)
        Values.emplace_back(Flag, 1);
  return Values;
}

/// Each path that reads `header.type` from a file gets an input of its own. If
/// a lost value chooses the path, all of them must be right.
Search::Changes Search::withSameReads(TermId Input, Wide Value,
                                      const Mentions &Obstacle) const {
  Changes Values;
  const Leaf &Read = Terms.leaf(Input);
  for (TermId Other : Obstacle.Inputs)
    if (const Leaf &Of = Terms.leaf(Other);
        Of.Name == Read.Name && Of.Place == Read.Place && !Of.Name.empty() &&
        Terms[Other].Type == Terms[Input].Type &&
        allowed(Other).contains({Value, Value}))
      Values.emplace_back(Other, Value);
  if (!Values.empty() && Values.front().first != Input)
    Values.clear(); // They have been tried for the first.
  return Values;
}

/// `k == x.size(1)` compares an int with a long.
static bool areAlike(ScalarType A, ScalarType B) {
  auto IsCount = [](ScalarType Of) {
    return Of.Bits >= 32 && !Of.IsFloat && !Of.IsPointer;
  };
  return A == B || (IsCount(A) && IsCount(B));
}

bool Search::move(unsigned &Least) {
  std::vector<Mentions> Obstacles = findObstacles();
  ArrayRef<Mentions> First =
      ArrayRef(Obstacles).take_front(MaxConditionsPerMove);
  for (const Mentions &Obstacle : First)
    for (TermId Input : Obstacle.Inputs)
      for (Wide Value : candidates(Input, Obstacle)) {
        auto Reads = withSameReads(Input, Value, Obstacle);
        if ((Reads.size() > 1 && tryValues(Reads, Least)) ||
            tryValues(withFlags(Input, Value), Least))
          return true;
      }
  // `rows == columns && rows > 8` needs both to change at once.
  for (const Mentions &Obstacle : First)
    for (TermId Input : Obstacle.Inputs)
      for (Wide Value : candidates(Input, Obstacle)) {
        SmallVector<std::pair<TermId, Wide>> Alike;
        for (auto [Other, Now] : Result.Inputs)
          if (areAlike(Terms[Other].Type, Terms[Input].Type) &&
              Now == Result.Inputs.lookup(Input) &&
              allowed(Other).contains({Value, Value}))
            Alike.emplace_back(Other, Value);
        if (Alike.size() > 1 && tryValues(Alike, Least))
          return true;
      }
  return false;
}

void Search::shrink() {
  for (auto [Input, Value] : to_vector(Result.Inputs)) {
    if (!SizeInputs.contains(Input))
      continue;
    for (Wide Low = allowed(Input).Min; Low < Value;) {
      Wide Middle = Low + (Value - Low) / 2;
      if (unsigned Least = 1; tryValues({{Input, Middle}}, Least))
        Value = Middle;
      else
        Low = Middle + 1;
    }
  }
}

/// A check that the chosen inputs do not come to says nothing of them.
void Search::dropAvoidedChecks() {
  for (TermId Status : to_vector(Passed)) {
    if (steps() > Query.MaxSteps)
      return;
    Run.assume(Status, Range::of(Terms[Status].Type));
    if (Run.holds(Goal) == Truth::True)
      Passed.remove(Status);
    else
      Run.forget(Status);
  }
}

/// Leaves open the inputs that cannot be chosen with the others. Returns false
/// if one of them was given.
bool Search::withdrawConflicts() {
  bool CanWithdraw = true;
  for (auto [Input, Instead] :
       findConflicts(Terms, Result.Inputs, Passed.getArrayRef())) {
    CanWithdraw &= !is_contained(make_first_range(Query.Given), Input);
    Run.assume(Input, Instead.value_or(Constraints().range(Terms, Input)));
    if (Instead)
      Result.Inputs[Input] = Instead->Max;
    else
      Result.Inputs.erase(Input);
  }
  return CanWithdraw;
}

/// `assert(data_)` and `if (!size_) return;` only turn away an empty object.
/// But in `if (scratch_) ...` or `if (size_) wide(); else narrow();` the class
/// chooses, and may never choose the launch.
void Search::doubtChoosingMembers() {
  if (AssumedMembers.empty() || !Query.Alternatives)
    return;
  Formula Instead = Query.Alternatives();
  for (TermId Member : to_vector(AssumedMembers)) {
    Range Usual = Run.range(Member), Any = Range::of(Terms[Member].Type);
    bool IsPointer = Terms[Member].Type.IsPointer;
    Run.assume(Member, IsPointer ? Range::exactly(0) : Any);
    bool Chooses = Run.holds(Instead) != Truth::False ||
                   (IsPointer && Run.holds(Query.Succeeds) != Truth::False);
    Run.assume(Member, Chooses ? Any : Usual);
  }
}

bool Search::needsOverflow() {
  return passesTestByOverflow(Terms, Formulas, Run, Goal, [&](TermId Input) {
    return SizeInputs.contains(Input) && Result.Inputs.lookup(Input) > 1;
  });
}

void Search::findNeeded() {
  for (auto [Input, Value] : to_vector(Result.Inputs)) {
    Range Usual = allowed(Input);
    if (Terms[Input].Type != BoolType)
      Usual.Min = std::max<Wide>(Usual.Min, std::min<Wide>(Value, 1));
    Run.assume(Input, Usual);
    if (steps() > Query.MaxSteps || Run.holds(Goal) != Truth::True) {
      Run.assume(Input, Range::exactly(Value));
      Result.Needed.push_back(Input);
    }
  }
  // The goal's newest conditions are evaluated first.
  sort(Result.Needed);
}

void Search::explainFailure() {
  // The newest undecided condition that can turn a run away from the goal.
  for (Formula F = Goal; F > Always;) {
    FormulaPool::Node N = Formulas[F];
    Truth Value = Run.valueOf(N.Variable);
    if (Value == Truth::Maybe && Run.holds(N.IfFalse) == Truth::Maybe &&
        Run.holds(N.IfTrue) == Truth::Maybe && N.IfFalse != Never &&
        N.IfTrue != Never) {
      F = N.IfTrue;
    } else if (Value == Truth::Maybe) {
      Result.OpenVariable = N.Variable;
      Result.OpenLeaf = mentionsOf(N.Variable).OpenLeaf;
      return;
    } else {
      Formula Next = Value == Truth::True ? N.IfTrue : N.IfFalse;
      F = Next != Never ? Next : std::max(N.IfTrue, N.IfFalse);
    }
  }
}

WitnessResult Search::run() {
  if (isGuess())
    Goal = *min_element(Query.GoalsOfGuess, [&](Formula A, Formula B) {
      return cost(A) < cost(B);
    });
  unsigned Least = totalCost();
  for (unsigned Moves = 0; Moves != MaxMoves && Least && Least < Hopeless;
       ++Moves)
    if (!move(Least))
      break;
  if (Least == 0 && Query.WantsSmallest)
    shrink();
  if (Least == 0 &&
      !findConflicts(Terms, Result.Inputs, Passed.getArrayRef()).empty())
    dropAvoidedChecks();
  bool IsConsistent =
      withdrawConflicts() && areConsistent(Terms, Result.Inputs);
  if (isGuess()) {
    Result.IsFound = Run.holds(Goal) != Truth::False && !needsOverflow();
    Result.Goal = Goal;
    Result.Steps = steps();
    return std::move(Result);
  }
  doubtChoosingMembers();
  for (TermId Demanded : make_first_range(Query.Demands))
    Result.Values.push_back(Run.range(Demanded).Min);
  Result.IsFound =
      Run.holds(Goal) == Truth::True && IsConsistent &&
      Run.holds(Query.Possible) != Truth::False &&
      Run.holds(Query.Avoidable) != Truth::True && !needsOverflow() &&
      all_of(Query.Demands, [&](const auto &D) { return isMet(D); });
  if (!Result.IsFound)
    explainFailure();
  else if (Query.WantsNeeded)
    findNeeded();
  Result.Steps = steps();
  return std::move(Result);
}

WitnessResult occupancy::findWitness(const TermPool &Terms,
                                     const FormulaPool &Formulas,
                                     const WitnessQuery &Query) {
  return Search(Terms, Formulas, Query).run();
}
