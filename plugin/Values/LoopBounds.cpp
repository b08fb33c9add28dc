//===- LoopBounds.cpp - How large a loop's variable can be ----------------===//

#include "Values/LoopBounds.h"
#include "llvm/ADT/APInt.h"

using namespace llvm;
using namespace occupancy;

/// Choices can share their arms, so a search of them must be kept short.
constexpr unsigned MaxDepth = 8;

static bool neverRises(const TermPool &Terms, const Constraints &Path,
                       TermId Before, TermId Next, unsigned Depth) {
  auto RangeOf = [&](TermId Id) { return Path.range(Terms, Id); };
  if (Next == Before || RangeOf(Next).Max <= 1)
    return true;
  const Term &T = Terms[Next];
  auto Holds = [&](TermId Part) {
    return !Terms[Part].Type.IsFloat && Depth != MaxDepth &&
           neverRises(Terms, Path, Before, Part, Depth + 1);
  };
  switch (T.Op) {
  case Opcode::Cast:
    return Range::of(T.Type).contains(RangeOf(T.A)) && Holds(T.A);
  case Opcode::Subtract:
    return RangeOf(T.B).Min >= 0 &&
           (T.Type.IsSigned || RangeOf(T.A).Min >= RangeOf(T.B).Max) &&
           Holds(T.A);
  case Opcode::Add:
    return T.Type.IsSigned && RangeOf(T.B).Max <= 0 && Holds(T.A);
  case Opcode::Divide: {
    // (n + 255) / 256, and (n + 256 - 1) / 256.
    TermId Dividend = T.A;
    Wide Added = 0;
    for (Term Sum; Sum = Terms[Dividend],
                   (Sum.Op == Opcode::Add || Sum.Op == Opcode::Subtract) &&
                       Terms.isConstant(Sum.B);
         Dividend = Sum.A)
      Added += Terms.number(Sum.B) * (Sum.Op == Opcode::Add ? 1 : -1);
    return Added >= 0 && Added < RangeOf(T.B).Min && Holds(Dividend);
  }
  case Opcode::ShiftRight:
    return Holds(T.A);
  case Opcode::Min:
    return Holds(T.A) || Holds(T.B);
  case Opcode::Max:
    return Holds(T.A) && Holds(T.B);
  default:
    return Terms.is(Next, Leaf::Kind::Choice) && Holds(T.A) && Holds(T.B);
  }
}

bool occupancy::neverRises(const TermPool &Terms, const Constraints &Path,
                           TermId Before, TermId Next) {
  return ::neverRises(Terms, Path, Before, Next, 0);
}

Wide LoopBound::mostFor(Wide Most) const {
  if (Is == Kind::AtMostRoot)
    return APInt(128, uint64_t(std::max<Wide>(Most, 0))).sqrt().getZExtValue();
  return Is == Kind::AtMostOrOne ? std::max<Wide>(Most, 1)
                                 : Most - (Is == Kind::Below);
}

/// Whether \p Side is \p Id, converted in a way that cannot make it smaller.
static bool isAtLeast(const TermPool &Terms, TermId Side, TermId Id) {
  const Term &T = Terms[Side];
  return Side == Id || (T.Op == Opcode::Cast && T.A == Id &&
                        Range::of(T.Type).Max >= Range::of(Terms[Id].Type).Max);
}

SmallVector<LoopBound, 2> occupancy::loopBoundsOf(const TermPool &Terms,
                                                  const Constraints *Path,
                                                  TermId Id) {
  SmallVector<LoopBound, 2> Bounds;
  if (!Terms.is(Id, Leaf::Kind::Lost) ||
      Terms.leaf(Id).Why != Loss::Kind::Loop || Terms[Id].Type.IsPointer)
    return Bounds;
  if (TermId First = Terms.ceilingOf(Id); First != NoIndex)
    Bounds.push_back({First, LoopBound::Kind::AtMostOrOne});
  if (!Path)
    return Bounds;
  for (const auto &[TestId, Outcome] : reverse(Path->entries())) {
    const Term &Test = Terms[TestId];
    if (TestId < Id)
      break;
    if (Test.Op != Opcode::Less || !Outcome.isExact() ||
        Terms[Test.A].Type.IsFloat)
      continue;
    auto [Low, High] =
        Outcome.Min ? std::pair(Test.A, Test.B) : std::pair(Test.B, Test.A);
    if (High < Id && !Terms.isConstant(High) && isAtLeast(Terms, Low, Id))
      Bounds.push_back({High, Outcome.Min ? LoopBound::Kind::Below
                                          : LoopBound::Kind::AtMost});
    if (const Term &Square = Terms[Terms.withoutCasts(Low)];
        (High < Id || Terms.isConstant(High)) &&
        Square.Op == Opcode::Multiply && Square.A == Square.B &&
        isAtLeast(Terms, Square.A, Id))
      Bounds.push_back({High, LoopBound::Kind::AtMostRoot});
  }
  return Bounds;
}
