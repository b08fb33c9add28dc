//===- Merger.cpp - Where paths meet --------------------------------------===//

#include "Values/Merger.h"
#include "Values/Evaluator.h"
#include "Values/LoopBounds.h"

using namespace llvm;
using namespace occupancy;

/// A launch whose kernel is lost cannot be judged at all.
constexpr unsigned KernelDistance = 1000;
/// One whose opt-in is lost cannot be judged for its shared memory.
constexpr unsigned AttributeDistance = 30;
constexpr size_t MaxKernels = 64;
constexpr size_t MaxTestsForMin = 8;

unsigned Merger::distance(TermId A, TermId B) const {
  if (A == B || (Terms.isConstant(A) && Terms.isConstant(B) &&
                 Terms.number(A) == Terms.number(B)))
    return 0;
  if (Terms[A].Op == Opcode::KernelAddress ||
      Terms[B].Op == Opcode::KernelAddress)
    return KernelDistance;
  auto IsDefinite = [&](TermId Id) {
    return Terms.isConstant(Id) || Terms.isKnownAddress(Id);
  };
  return IsDefinite(A) || IsDefinite(B);
}

unsigned Merger::distance(const State &A, const State &B,
                          unsigned Enough) const {
  unsigned Sum = 0;
  for (const auto &[Key, V] : reverse(A.Registers))
    if (const Value *Other = B.find(Key))
      if ((Sum += distance(V.Id, Other->Id)) > Enough)
        return Sum;
  ArrayRef<Cell> Ours = A.Bytes.cells(), Theirs = B.Bytes.cells();
  auto IsSame = [](const Cell &X, const Cell &Y) {
    return X.Held.Id == Y.Held.Id && X.Where == Y.Where;
  };
  size_t Shared =
      std::ranges::mismatch(Ours, Theirs, IsSame).in1 - Ours.begin();
  forEachPiece(Ours.drop_front(Shared), Theirs.drop_front(Shared),
               [&](const Extent &Piece, const Cell *X, const Cell *Y) {
                 if (X && Y)
                   Sum += distance(X->Held.Id, Y->Held.Id);
                 else if (Terms[Piece.Base].Op == Opcode::KernelAddress)
                   Sum += AttributeDistance;
                 else if (Heap.isTracked(Piece.Base))
                   Sum += distance(
                       (X ? X : Y)->Held.Id,
                       Heap.InitialBytes.overlapping(Piece).empty()
                           ? Piece.Base
                           : Heap.InitialBytes.overlapping(Piece)[0].Held.Id);
                 return Sum <= Enough;
               });
  return Sum;
}

/// One state that covers two.
class Merger::Join {
public:
  Join(Merger &M, State &Into, const State &Other,
       std::optional<TermId> FirstLoopTerm = std::nullopt)
      : M(M), Terms(M.Terms), Into(Into), Other(Other),
        FirstLoopTerm(FirstLoopTerm) {}

  bool run();

private:
  TermId choose(TermId Ours, TermId Theirs);
  TermId merge(TermId Ours, TermId Theirs);
  Value join(std::optional<Value> A, Value B);
  bool isPositive(const State &S, TermId Id) const;
  TermId ceilingAfter(TermId Head, TermId Next) const;
  TermId widenStatus(TermId First, Range Bounds, Range AsSize);
  bool changesOnlyByError(TermId First, TermId Next);
  std::optional<Cell> join(const Extent &Piece, const Cell *X, const Cell *Y);
  std::optional<Cell> joinOneSided(const Extent &Piece, const Cell *X,
                                   const Cell *Y);
  void joinPointees(Memory &Bytes);

  Merger &M;
  TermPool &Terms;
  State &Into;
  const State &Other;
  /// Set when widening.
  std::optional<TermId> FirstLoopTerm;
  SmallVector<TermId> Lost;
  SmallDenseMap<std::pair<TermId, TermId>, TermId> Merged;
  bool Changed = false;
};

/// A new unknown that is one of the two.
TermId Merger::Join::choose(TermId Ours, TermId Theirs) {
  // `a < b ? a : b` is min(a, b), which a limit can spell.
  for (const auto &[Id, Outcome] :
       reverse(Into.Known.entries().take_back(MaxTestsForMin))) {
    Term Test = Terms[Id];
    if (Test.Op != Opcode::Less || !Outcome.isExact() ||
        Terms[Test.A].Type.IsFloat || Terms[Ours].Type.IsPointer ||
        std::minmax(Test.A, Test.B) != std::minmax(Ours, Theirs))
      continue;
    if (const Range *Opposite = Other.Known.find(Id);
        Opposite && Opposite->is(!Outcome.Min)) {
      bool IsLower = (Ours == Test.A) == (Outcome.Min != 0);
      TermId Picked = Terms.binary(IsLower ? Opcode::Min : Opcode::Max,
                                   Terms[Ours].Type, Ours, Theirs);
      return Terms.choice(Always, Picked, Never, Picked);
    }
  }
  return Terms.choice(Into.Conditions, Ours, Other.Conditions, Theirs);
}

/// Variables that are equal on each path stay equal, so that a later test of
/// one also says something of the other.
TermId Merger::Join::merge(TermId Ours, TermId Theirs) {
  if (auto Found = Merged.find({Ours, Theirs}); Found != Merged.end())
    return Found->second;
  auto RangesIn = [&](const State &S, TermId Id) {
    return std::array{S.Known.range(Terms, Id), S.Known.rangeAsSize(Terms, Id)};
  };
  std::array Arms = {RangesIn(Into, Ours), RangesIn(Other, Theirs)};
  Range Bounds = Arms[0][0].hull(Arms[1][0]),
        AsSize = Arms[0][1].hull(Arms[1][1]);

  if (Term X = Terms[Ours], Y = Terms[Theirs];
      X.Op == Opcode::Cast && Y.Op == Opcode::Cast && !X.Type.IsPointer &&
      Terms[X.A].Type == Terms[Y.A].Type) {
    TermId Converted = Terms.cast(merge(X.A, Y.A), X.Type);
    if (Bounds.contains(Constraints().range(Terms, Converted)) &&
        AsSize.contains(Constraints().rangeAsSize(Terms, Converted)))
      return Merged[{Ours, Theirs}] = Converted;
  }
  TermId Id = Terms.bounded(choose(Ours, Theirs), Bounds, AsSize);
  if (Terms.is(Id, Leaf::Kind::Choice) && Terms[Id].A == Ours &&
      Terms[Id].B == Theirs)
    for (auto [Arm, Of] : enumerate(Arms))
      Terms.boundArm(Id, Arm, Of[0], Of[1]);
  return Merged[{Ours, Theirs}] = Id;
}

/// Whether \p Id is at least 1 on \p S if the inputs in it are, as `left` stays
/// in `left = (left + 255) / 256`.
bool Merger::Join::isPositive(const State &S, TermId Id) const {
  Evaluator Run(Terms, M.Formulas);
  Run.setWeakening([](Formula F) { return F == Never ? Never : Always; });
  Run.setDefault([&](TermId Of, Range Declared) {
    if (Declared.Max >= 1 && Terms[Of].Type != BoolType &&
        (Terms.isInput(Of) || Terms.leaf(Of).IsPositive))
      Declared.Min = std::max<Wide>(Declared.Min, 1);
    return Declared;
  });
  return Run.range(Id, true, &S.Known).Min >= 1;
}

/// A variable's first value is taken to be its largest, until a trip shows
/// otherwise. The last round of widening checks every trip.
TermId Merger::Join::ceilingAfter(TermId Head, TermId Next) const {
  ScalarType Type = Terms[Head].Type;
  if (Type.IsFloat || Type.IsPointer || Terms.isConstant(Head))
    return NoIndex;
  if (Head < *FirstLoopTerm)
    return Head;
  TermId Ceiling = Terms.ceilingOf(Head);
  return Ceiling != NoIndex && (neverRises(Terms, Other.Known, Head, Next) ||
                                neverRises(Terms, Other.Known, Ceiling, Next))
             ? Ceiling
             : NoIndex;
}

/// An error code stays a status, which is 0 while calls succeed, and `ok` stays
/// the opposite of one. Anything else, such as a count of successes, is
/// NoIndex.
TermId Merger::Join::widenStatus(TermId First, Range Bounds, Range AsSize) {
  Evaluator AllPass(Terms, M.Formulas);
  AllPass.passAllStatuses();
  Range Passing = AllPass.range(First);
  ScalarType Type = Terms[First].Type;
  if (Type == BoolType && Passing.is(1))
    return Terms.negation(Terms.status(Type));
  if (Passing.is(0) || (Type != BoolType && Passing.contains({0, 0})))
    return Terms.bounded(Terms.status(Type), Bounds, AsSize);
  return NoIndex;
}

/// In `if (status) rc = 1;` the code is still 0 while calls succeed. In
/// `if (step == 500) rc = 1;` it is not.
bool Merger::Join::changesOnlyByError(TermId First, TermId Next) {
  Evaluator AllPass(Terms, M.Formulas);
  AllPass.passAllStatuses();
  return AllPass.holds(Other.Conditions) == Truth::False ||
         AllPass.range(First).contains(AllPass.range(Next));
}

/// \p A is empty if the variable is uninitialized on that path.
Value Merger::Join::join(std::optional<Value> A, Value B) {
  if (A && A->Id == B.Id)
    return *A;
  if (!A &&
      (!FirstLoopTerm || B.Id < *FirstLoopTerm || Terms.isConstant(B.Id))) {
    Changed = true;
    return B;
  }
  TermId First = A.value_or(B).Id;
  ScalarType Type = Terms[First].Type;
  Lost.append({First, B.Id});
  B.Id = Terms[B.Id].Type.IsFloat == Type.IsFloat
             ? Terms.cast(B.Id, Type)
             : Terms.lost(Type, {.Name = "the bits of a float"});

  if (!FirstLoopTerm) {
    // A note points at the larger.
    bool KeepsOrigin =
        A->Origin == B.Origin || Into.Known.rangeAsSize(Terms, First).Max >=
                                     Other.Known.rangeAsSize(Terms, B.Id).Max;
    return {merge(First, B.Id), KeepsOrigin ? A->Origin : B.Origin};
  }

  Range Ours[2], Bounds[2];
  for (bool AsSize : {false, true}) {
    auto RangeIn = [&](const State &S, TermId Id) {
      return AsSize ? S.Known.rangeAsSize(Terms, Id) : S.Known.range(Terms, Id);
    };
    Range Theirs = RangeIn(Other, B.Id);
    Ours[AsSize] = A ? RangeIn(Into, A->Id) : Theirs;
    Bounds[AsSize] = Ours[AsSize].hull(Theirs);
  }
  if (std::optional<TermId> Option = M.Options.widen(First, B.Id)) {
    Changed |= !A || *Option != First;
    return {*Option, B.Origin};
  }

  uint8_t Before = Terms[First].Sources;
  uint8_t Sources = Before | Terms[B.Id].Sources;
  bool StaysPositive = Sources & FromInput && Type.Bits >= 32 &&
                       !Type.IsFloat && !Type.IsPointer && Bounds[1].Min < 1 &&
                       isPositive(A ? Into : Other, First) &&
                       isPositive(Other, B.Id);
  bool WasPositive =
      Terms.is(First, Leaf::Kind::Lost) && Terms.leaf(First).IsPositive;
  bool IsCovered = Ours[0].contains(Bounds[0]) && Ours[1].contains(Bounds[1]) &&
                   (StaysPositive || !WasPositive);
  TermId Ceiling = A ? ceilingAfter(First, B.Id) : NoIndex;
  if (A && IsCovered && Ours[0].isExact())
    return *A;
  if (Sources == FromStatus && !changesOnlyByError(First, B.Id))
    Sources |= FromLoss;
  if (A && IsCovered && First >= *FirstLoopTerm && M.Widened.contains(First) &&
      Sources == Before) {
    Terms.setCeiling(First, Ceiling);
    return *A;
  }
  Range All = Range::of(Type);
  for (bool AsSize : {false, true}) {
    Range &R = Bounds[AsSize];
    // A size that shrinks may well stay positive.
    // And as a size, even an unsigned number goes below zero.
    if (R.Min < Ours[AsSize].Min)
      R = {R.Min >= 1         ? 1
           : R.Min >= All.Min ? All.Min
                              : std::min(R.Min, -All.Max),
           R.Max, false, R.MaxIsFirm};
    if (R.Max > Ours[AsSize].Max)
      R = {R.Min, All.Max, R.MinIsFirm, false};
    if (Type.IsFloat)
      R = All;
  }
  Changed = true;
  TermId Id = Sources == FromStatus && Ours[0].contains({0, 0})
                  ? widenStatus(First, Bounds[0], Bounds[1])
                  : NoIndex;
  if (Id == NoIndex)
    Id = Terms.bounded(Terms.lost(Type, {Loss::Kind::Loop}, Sources), Bounds[0],
                       Bounds[1]);
  if (StaysPositive && Terms.is(Id, Leaf::Kind::Lost))
    Terms.markPositive(Id);
  if (Ceiling != NoIndex && Terms.is(Id, Leaf::Kind::Lost))
    Terms.setCeiling(Id, Ceiling);
  M.Widened.insert(Id);
  return {Id, A && Ours[1].Max == Bounds[1].Max ? A->Origin : B.Origin};
}

/// For bytes that one path has no cell for, and that have no initial value.
std::optional<Cell> Merger::Join::joinOneSided(const Extent &Piece,
                                               const Cell *X, const Cell *Y) {
  Opcode Kind = Terms[Piece.Base].Op;
  Cell Only = slice(Terms, X ? *X : *Y, Piece);
  // An attribute that is set on one path only could have any value.
  if (Kind == Opcode::KernelAddress) {
    if (X && Terms.is(X->Held.Id, Leaf::Kind::Lost))
      return *X;
    Changed = true;
    return Cell{Piece, {Terms.lost(Int32Type, {Loss::Kind::Overwritten})}};
  }
  // Each trip makes its own new objects, so they would never settle.
  if (!M.Heap.isPrivate(Piece.Base) ||
      (FirstLoopTerm && Y && Kind == Opcode::Allocate &&
       Piece.Base >= *FirstLoopTerm)) {
    Lost.push_back(Only.Held.Id);
    Changed |= X != nullptr;
    return std::nullopt;
  }
  Changed |= Y != nullptr;
  // Unseen code may have filled what this path left uninitialized.
  if (M.Heap.isShared(X ? Other : Into, Piece)) {
    Lost.push_back(Only.Held.Id);
    if (X && X->IsFill && Terms[X->Held.Id].Op == Opcode::Unknown)
      return Only;
    Changed = true;
    return Cell{
        Piece, {Terms.lost(AddressType, {Loss::Kind::Overwritten})}, true};
  }
  if (Y && !Only.IsFill)
    Only.Held = join(std::nullopt, Only.Held);
  return Only;
}

std::optional<Cell> Merger::Join::join(const Extent &Piece, const Cell *X,
                                       const Cell *Y) {
  if (X && Y && X->Held.Id == Y->Held.Id && X->IsFill == Y->IsFill &&
      (X->IsFill || X->Where == Y->Where))
    return slice(Terms, *X, Piece);
  if (!X || !Y) {
    if (!M.Heap.hasInitialBytes(Piece.Base))
      return joinOneSided(Piece, X, Y);
    // Each trip may read through new pointers, so they would never settle.
    if (FirstLoopTerm && Y && Piece.Base >= *FirstLoopTerm &&
        Terms.isInput(Piece.Base) && Terms.leaf(Piece.Base).Parent == NoIndex)
      return std::nullopt;
  }

  auto IsVague = [&](const Cell *C) {
    return C && C->IsFill && Terms[C->Held.Id].Op == Opcode::Unknown;
  };
  auto IsScalar = [&](const Cell *C) {
    return C && !C->IsFill && C->Where == Piece;
  };
  if ((IsScalar(X) || IsScalar(Y)) && !(FirstLoopTerm && IsVague(X))) {
    ScalarType Type = Terms[(IsScalar(X) ? X : Y)->Held.Id].Type;
    auto ValueIn = [&](const State &S, const Cell *C) {
      return IsScalar(C) ? C->Held : M.Heap.valueOf(S, Piece, C, Type);
    };
    Value Ours = ValueIn(Into, X);
    return Cell{Piece, join(Ours, ValueIn(Other, Y))};
  }

  for (const Cell *C : {X, Y})
    if (C)
      Lost.push_back(C->Held.Id);
  auto IsZero = [&](const Cell *C) {
    return C && Terms.isConstant(C->Held.Id) && Terms.number(C->Held.Id) == 0;
  };
  if ((IsZero(X) && IsZero(Y)) ||
      (IsVague(X) && Terms.is(X->Held.Id, Leaf::Kind::Lost)))
    return slice(Terms, *X, Piece);
  Changed = true;
  if (IsVague(Y) && Terms.is(Y->Held.Id, Leaf::Kind::Lost))
    return slice(Terms, *Y, Piece);
  return Cell{
      Piece, {Terms.lost(AddressType, {Loss::Kind::Overwritten})}, true};
}

/// Each path has a lost pointer of its own, yet `v[0] = 2;` holds on both.
void Merger::Join::joinPointees(Memory &Bytes) {
  auto IsUnknownPointer = [&](TermId Id) {
    return Terms[Id].Type.IsPointer && Terms[Id].Op == Opcode::Unknown &&
           !Terms.isInput(Id);
  };
  for (auto [Both, Pointer] : to_vector(Merged)) {
    if (!IsUnknownPointer(Pointer) || !IsUnknownPointer(Both.first) ||
        !IsUnknownPointer(Both.second))
      continue;
    for (const Cell &X : Into.Bytes.overlapping({Both.first})) {
      Extent Where{Both.second, X.Where.Begin, X.Where.End};
      ArrayRef<Cell> Y = Other.Bytes.overlapping(Where);
      if (X.IsFill || Y.empty() || Y[0].IsFill || Y[0].Where != Where)
        continue;
      Where.Base = Pointer;
      Bytes.write(Terms, {Where, join(X.Held, Y[0].Held)});
    }
  }
}

bool Merger::Join::run() {
  std::vector<std::pair<uint32_t, Value>> Joined;
  for (const auto &[Key, V] : Other.Registers) {
    const Value *Ours = Into.find(Key);
    Joined.emplace_back(Key,
                        join(Ours ? std::optional(*Ours) : std::nullopt, V));
  }
  for (const auto &[Key, V] : Joined)
    Into.set(Key, V);

  Memory Bytes;
  forEachPiece(Into.Bytes.cells(), Other.Bytes.cells(),
               [&](const Extent &Piece, const Cell *X, const Cell *Y) {
                 if (std::optional<Cell> C = join(Piece, X, Y))
                   Bytes.append(*C);
                 return true;
               });
  joinPointees(Bytes);
  Into.Bytes = std::move(Bytes);

  auto CountOldEscapes = [&] {
    return count_if(
        concat<const Extent>(Into.Escaped.all(), Into.OnDevice.all()),
        [&](const Extent &E) {
          bool IsMadeEachTrip =
              Terms[E.Base].Op == Opcode::Allocate || Terms.isInput(E.Base);
          return !IsMadeEachTrip || E.Base < FirstLoopTerm;
        });
  };
  auto EscapedBefore = FirstLoopTerm ? CountOldEscapes() : 0;
  Into.Escaped.insert(Other.Escaped);
  Into.OnDevice.insert(Other.OnDevice);
  // An address that is merged away can still be written through.
  for (TermId Id : Lost)
    M.Heap.escape(Into, Id);

  if (Into.Compared == NoIndex ||
      (Other.Compared != NoIndex && !Terms.isConstant(Other.Compared)))
    Into.Compared = Other.Compared;
  Into.History.Shown = M.Shown.join(Into.History.Shown, Other.History.Shown);
  Events Before = Into.History;
  Into.History.join(Other.History);
  Before.Refusal = Into.History.Refusal;
  // A trip round a loop only adds to the facts and conditions of its head.
  if (!FirstLoopTerm) {
    Into.Known.generalize(Terms, Other.Known);
    Into.Conditions = M.Formulas.either(Into.Conditions, Other.Conditions);
  }
  return Changed || Into.History != Before ||
         (FirstLoopTerm && CountOldEscapes() != EscapedBefore);
}

void Merger::add(States &Set, State New, size_t Limit) {
  bool IsFull = Set.size() >= Limit;
  State *Closest = nullptr;
  unsigned Least = IsFull ? ~0u : 1;
  for (State &S : Set) {
    if (S.History.IsHypothetical != New.History.IsHypothetical ||
        S.History.FailedCheck != New.History.FailedCheck ||
        (S.History.IsHypothetical && S.History.Refusal != New.History.Refusal))
      continue;
    if (unsigned Distance = distance(S, New, Least - 1); Distance < Least) {
      Closest = &S;
      if ((Least = Distance) == 0)
        break;
    }
  }
  // Kernels stay apart for much longer than anything else.
  if (Closest &&
      (Least < KernelDistance || Limit == 1 || Set.size() >= MaxKernels))
    Join(*this, *Closest, New).run();
  else
    Set.push_back(std::move(New));
}

bool Merger::widen(State &Head, const State &Next, TermId FirstLoopTerm) {
  return Join(*this, Head, Next, FirstLoopTerm).run();
}
