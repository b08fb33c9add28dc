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
  if (AsSize && T.Type.Bits >= 32 && !IsOutside)
    return R.intersect({std::min(All.Min, -All.Max), All.Max});
  if (T.Type.IsSigned && T.Op != Opcode::Cast && T.Op != Opcode::ShiftLeft)
    return IsOutside ? All : R.intersect(All);
  // The saturated product of two 64-bit numbers says nothing of its low bits.
  Range Wrapped{wrap(R.Min, T.Type), wrap(R.Max, T.Type)};
  bool IsFaithful = Range{-(Wide(1) << 99), Wide(1) << 99}.contains(R);
  if (!IsFaithful || Wrapped.Max - Wrapped.Min != R.Max - R.Min)
    return All;
  return R.isExact() ? Range::exactly(Wrapped.Min) : Wrapped;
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
  Range A = Operand(T.A, AsSize);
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

  Range B = T.B == T.A ? A : Operand(T.B, AsSize);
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
  if (T.Op == Opcode::Cast && !T.Type.IsSigned && !T.Type.IsFloat &&
      Values.Min < 0 && Learned.Max == Range::of(T.Type).Max)
    Learned.Min = Values.Min;
  return Values.intersect(Learned);
}
