//===- TermRanges.cpp - The range of a term -------------------------------===//

#include "Values/Floats.h"
#include "Values/Terms.h"

using namespace llvm;
using namespace occupancy;

/// What remains of the mathematical result \p R of \p T in its type.
static Range fitToType(Range R, const Term &T, bool AsSize) {
  Range All = Range::of(T.Type);
  if (All.contains(R))
    return R;
  bool IsOutside = All.intersect(R).isEmpty();
  if (Range Size = R.intersect({std::min(All.Min, -All.Max), All.Max});
      AsSize && T.Type.Bits >= 32 && !Size.isEmpty())
    return Size;
  if (T.Type.IsSigned && T.Op != Opcode::Cast && T.Op != Opcode::ShiftLeft)
    return IsOutside ? All : R.intersect(All);
  // The saturated product of two 64-bit numbers says nothing of its low bits.
  Range Wrapped{wrap(R.Min, T.Type), wrap(R.Max, T.Type)};
  bool IsFaithful = Range{-(Wide(1) << 99), Wide(1) << 99}.contains(R);
  if (!IsFaithful || Wrapped.Max - Wrapped.Min != R.Max - R.Min)
    return All;
  return R.isExact() ? Range::exactly(Wrapped.Min) : Wrapped;
}

/// As a size, an unsigned \p Side of \p T keeps the negative \p Values that it
/// was converted from. Says whether \p T must see the huge ones instead.
static bool needsWrapping(const TermPool &Terms, const Term &T, TermId Side,
                          const Range &Values) {
  // The low bits of these results follow from those of the operands.
  constexpr Opcode Modular[] = {Opcode::Cast,      Opcode::Add,
                                Opcode::Subtract,  Opcode::Multiply,
                                Opcode::ShiftLeft, Opcode::And};
  const Term &Of = Terms[Side];
  if (Values.Min >= 0 || Of.Type.IsSigned || Of.Type.IsFloat)
    return false;
  if (is_contained(Modular, T.Op) && !T.Type.IsFloat)
    return Values.Max < 0 && T.Type.Bits > Of.Type.Bits;
  // An input is not negative, but `-n % 256` wraps all the same.
  return Of.Sources & FromLoss || Values.Max <= 0 || T.Op == Opcode::Remainder;
}

/// In `count + (wide ? -2u : -1u)`, the huge constants stand for negative ones.
static Range asOffset(const TermPool &Terms, const Term &T, TermId Side,
                      Range Values) {
  Wide Count = Range::of(T.Type).Max + 1;
  if (T.Type.IsSigned || T.Type.IsFloat || T.Type.Bits < 32 ||
      !is_contained({Opcode::Add, Opcode::Subtract, Opcode::Multiply}, T.Op) ||
      !Terms.is(Side, Leaf::Kind::Choice) ||
      Terms[Side].Sources != FromConstants || Values.Min < Count / 2)
    return Values;
  return {Values.Min - Count, Values.Max - Count};
}

Range TermPool::evaluate(TermId Id, bool AsSize,
                         function_ref<Range(TermId, bool)> Operand) const {
  const Term &T = Terms[Id];
  Range All = Range::of(T.Type);
  if (T.Op == Opcode::Constant)
    return Range::exactly(number(Id));
  if (T.Op == Opcode::Unknown)
    return leaf(Id).Ranges == NoIndex ? All : Declared[leaf(Id).Ranges][AsSize];
  if (T.Op != Opcode::Cast && !isArithmetic(T.Op))
    return {isKnownAddress(Id) ? 1 : All.Min, All.Max};

  // A comparison has no sizes: it must come out as it does at run time.
  AsSize = AsSize && T.Type != BoolType;
  ScalarType From = Terms[T.A].Type;
  auto RangeOf = [&](TermId Side) {
    Range Values = Operand(Side, AsSize);
    if (!AsSize)
      return Values;
    return needsWrapping(*this, T, Side, Values)
               ? Operand(Side, false)
               : asOffset(*this, T, Side, Values);
  };
  Range A = RangeOf(T.A);
  if (T.Op == Opcode::Cast) {
    if (!From.IsFloat && !T.Type.IsFloat)
      return fitToType(A, T, AsSize);
    // A float that its new type cannot hold gives any value.
    Range Converted = convertFloat(A, From, T.Type);
    return AsSize && !T.Type.IsFloat && !All.intersect(Converted).isEmpty()
               ? All.intersect(Converted)
           : All.contains(Converted) ? Converted
                                     : All;
  }

  Range B = T.B == T.A ? A : RangeOf(T.B);
  if (T.Op == Opcode::Math)
    return fitToType(computeMath(MathFunction(T.Immediate), T.Type, A, B), T,
                     AsSize);
  if (From.IsFloat && !T.Type.IsFloat && mayBeNaN(A.hull(B), From))
    return All;
  Range Result = T.Type.IsFloat
                     ? computeFloat(T.Op, T.Type, A, B)
                     : fitToType(compute(T.Op, T.Type, A, B), T, AsSize);
  // In `min(1024, limitOfThisCard())`, the 1024 is no witness: the program asks
  // for the limit because that may be less.
  auto IsOpenLimit = [&](TermId Side) {
    return Terms[Side].Sources & (FromDevice | FromLoss) && !isConstant(Side);
  };
  if (T.Op == Opcode::Min && (IsOpenLimit(T.A) || IsOpenLimit(T.B)))
    Result.MaxIsFirm = false;
  return Result;
}

Range TermPool::restrict(TermId Id, Range Values, Range Learned) const {
  const Term &T = Terms[Id];
  // `size_t left = count - 16; if (left != 0)` lets negative counts through,
  // which are huge at run time and still negative as sizes.
  if (Values.Min < 0 && !T.Type.IsSigned && !T.Type.IsFloat &&
      (T.Op == Opcode::Cast || T.Sources & FromLoss || Values.Max < 0)) {
    Wide Count = Range::of(T.Type).Max + 1;
    Range Negative =
        Values.intersect({Learned.Min - Count, Learned.Max - Count});
    Range Positive = Values.intersect(Learned);
    if (!Negative.isEmpty())
      return Positive.isEmpty() ? Negative : Negative.hull(Positive);
  }
  return Values.intersect(Learned);
}
