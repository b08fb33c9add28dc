//===- Constraints.cpp - What a path has learned about its terms ----------===//

#include "Values/Constraints.h"

using namespace occupancy;

const Range *Constraints::find(TermId Id) const {
  auto Found = llvm::partition_point(
      Known, [Id](const auto &Entry) { return Entry.first < Id; });
  return Found == Known.end() || Found->first != Id ? nullptr : &Found->second;
}

Range Constraints::evaluate(const TermPool &Terms, TermId Id,
                            bool AsSize) const {
  if (Terms.isConstant(Id))
    return Range::exactly(Terms.number(Id));
  Range Result = Terms.evaluate(Id, AsSize, [&](TermId Operand, bool IsSize) {
    return evaluate(Terms, Operand, IsSize);
  });
  const Range *Learned = find(Id);
  if (!Learned)
    return Result;
  Range Both = Terms.restrict(Id, Result, *Learned);
  return Both.isEmpty() ? *Learned : Both;
}

bool Constraints::narrow(const TermPool &Terms, TermId Id, Range Bounds) {
  Range Before = range(Terms, Id);
  if (Bounds.contains(Before))
    return true;
  // A check against INT_MAX restates the type.
  Bounds.MaxIsFirm &= Bounds.Max < INT32_MAX - 1;
  Bounds = Before.intersect(Bounds);
  if (Bounds.isEmpty())
    return false;
  auto At = llvm::partition_point(
      Known, [Id](const auto &Entry) { return Entry.first < Id; });
  if (At != Known.end() && At->first == Id)
    At->second = Bounds;
  else
    Known.insert(At, {Id, Bounds});
  return narrowOperands(Terms, Terms[Id], Bounds);
}

bool Constraints::narrowComparison(const TermPool &Terms, const Term &T,
                                   bool Holds) {
  constexpr Wide Far = Wide(1) << 65;
  auto Order = [&](TermId Low, TermId High, Wide Gap) {
    Range L = range(Terms, Low), H = range(Terms, High);
    return narrow(Terms, Low, {-Far, H.Max - Gap, false, H.isExact()}) &&
           narrow(Terms, High, {L.Min + Gap, Far, L.isExact(), false});
  };
  if (T.Op == Opcode::Less)
    return Holds ? Order(T.A, T.B, 1) : Order(T.B, T.A, 0);
  if (Holds)
    return Order(T.A, T.B, 0) && Order(T.B, T.A, 0);
  // Unequal terms that are ordered are strictly ordered.
  Range A = range(Terms, T.A), B = range(Terms, T.B);
  if (A.Max <= B.Min)
    return Order(T.A, T.B, 1);
  return B.Max > A.Min || Order(T.B, T.A, 1);
}

bool Constraints::narrowOperands(const TermPool &Terms, const Term &T,
                                 Range Bounds) {
  // A failed comparison of floats may have met a NaN, and so says nothing.
  if ((T.Op != Opcode::Cast && !isArithmetic(T.Op)) || T.Type.IsFloat ||
      Terms[T.A].Type.IsFloat)
    return true;
  if (T.Op == Opcode::Equal || T.Op == Opcode::Less)
    return !Bounds.isExact() || narrowComparison(Terms, T, Bounds.Min != 0);
  if (T.Op == Opcode::Cast) {
    ScalarType From = Terms[T.A].Type;
    // Only a number that was not negative converts to a small unsigned one.
    bool KeptItsValue =
        Range::of(T.Type).contains(range(Terms, T.A)) ||
        (From.Bits <= T.Type.Bits && Range::of(From).contains(Bounds));
    return !KeptItsValue || narrow(Terms, T.A, Bounds);
  }
  if (T.Op == Opcode::Math || !Terms.isConstant(T.B))
    return true;

  Range Constant = Range::exactly(Terms.number(T.B));
  Range Unwrapped = compute(T.Op, T.Type, range(Terms, T.A), Constant);
  // A result that is sure to overflow may be anything, and would otherwise end
  // the path at its next test.
  if (Range All = Range::of(T.Type); T.Type.IsSigned
                                         ? All.intersect(Unwrapped).isEmpty()
                                         : !All.contains(Unwrapped))
    return true;
  auto Undo = [&](Opcode Inverse) {
    return compute(Inverse, T.Type, Bounds, Constant);
  };
  switch (T.Op) {
  case Opcode::Add:
    return narrow(Terms, T.A, Undo(Opcode::Subtract));
  case Opcode::Subtract:
    return narrow(Terms, T.A, Undo(Opcode::Add));
  case Opcode::Multiply:
    return Constant.is(0) || narrow(Terms, T.A, Undo(Opcode::Divide));
  default:
    return true;
  }
}

bool Constraints::agreesBelow(const Constraints &Other, TermId End) const {
  auto Older = [End](const Constraints &Of) {
    return llvm::ArrayRef(Of.Known).take_while(
        [End](const auto &Entry) { return Entry.first < End; });
  };
  return Older(*this) == Older(Other);
}

void Constraints::generalize(const TermPool &Terms, const Constraints &Other) {
  // Paths share their older entries.
  auto [Kept, Theirs] = std::ranges::mismatch(Known, Other.Known);
  for (auto [Id, Bounds] : llvm::make_range(Kept, Known.end())) {
    while (Theirs != Other.Known.end() && Theirs->first < Id)
      ++Theirs;
    if (Theirs == Other.Known.end() || Theirs->first != Id)
      continue;
    Range Either = Bounds.hull(Theirs->second);
    if (!Either.contains(Range::of(Terms[Id].Type)))
      *Kept++ = {Id, Either};
  }
  Known.erase(Kept, Known.end());
}
