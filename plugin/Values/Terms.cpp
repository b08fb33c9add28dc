//===- Terms.cpp - Symbolic values ----------------------------------------===//

#include "Values/Terms.h"
#include "llvm/ADT/SetVector.h"

using namespace occupancy;

static uint32_t headerOf(const Term &T) {
  return uint32_t(T.Op) << 24 | T.Type.Bits << 16 | T.Type.IsSigned << 8 |
         T.Type.IsFloat << 9 | T.Type.IsPointer << 10 | T.Sources;
}

TermId TermPool::intern(Term T) {
  auto [Entry, IsNew] =
      Ids.try_emplace({headerOf(T), T.A, T.B, T.Immediate}, Terms.size());
  if (IsNew)
    Terms.push_back(T);
  return Entry->second;
}

TermId TermPool::constant(Wide Number, ScalarType Type, uint8_t Sources) {
  return intern({.Type = Type,
                 .Sources = Sources,
                 .Immediate = int64_t(wrap(Number, Type))});
}

TermId TermPool::inputAt(TermId Base, int64_t Offset, ScalarType Type,
                         uint8_t Sources) {
  auto [Entry, IsNew] = Ids.try_emplace(
      {headerOf({Opcode::Load, Type}), Base, NoIndex, Offset}, Terms.size());
  if (IsNew) {
    input(Type, "", Terms[Base].Sources | Sources | FromStorage);
    Leaves.back().Parent = Base;
    Leaves.back().IsPrivate = isPrivateAt(Base, Offset);
    Leaves.back().Offset = std::clamp<int64_t>(Offset, INT32_MIN, INT32_MAX);
    if (Type.Bits == 8)
      markReading(Terms.size() - 1, Base, Leaf::Reading::Character);
  }
  return Entry->second;
}

TermId TermPool::copiedInput(TermId Base, int64_t Shift) {
  return intern({Opcode::CopyBytes, AddressType, Terms[Base].Sources, 1, Base,
                 NoIndex, Shift});
}

TermId TermPool::fold(Term T) {
  unsigned Weight = Terms[T.A].Weight + 1;
  bool AllConstant = isConstant(T.A);
  T.Sources = Terms[T.A].Sources;
  if (T.B != NoIndex) {
    Weight += T.B != T.A || T.Op != Opcode::Math ? Terms[T.B].Weight : 0;
    AllConstant &= isConstant(T.B);
    T.Sources |= Terms[T.B].Sources;
  }
  T.Weight = std::min(Weight, 200u);
  if (!AllConstant)
    return intern(T);
  Terms.push_back(T);
  Range Result = evaluate(Terms.size() - 1, false, [&](TermId Id, bool) {
    return Range::exactly(number(Id));
  });
  Terms.pop_back();
  return Result.isExact()
             ? constant(Result.Min, T.Type, T.Sources)
             : lost(T.Type, {.Name = "an overflow or a division by zero"});
}

TermId TermPool::negation(TermId Condition) {
  return binary(Opcode::Equal, BoolType, Condition,
                constant(0, Terms[Condition].Type));
}

TermId TermPool::cast(TermId Operand, ScalarType Type) {
  Term From = Terms[Operand];
  if (From.Type == Type)
    return Operand;
  if (Type == BoolType)
    return negation(negation(Operand));
  if (isKnownAddress(Operand))
    return Type.Bits == 64 && !Type.IsFloat
               ? Operand
               : lost(Type, {.Name = "arithmetic on an address"});
  return fold({.Op = Opcode::Cast, .Type = Type, .A = Operand});
}

/// The bytes between two addresses in one object.
std::optional<TermId> TermPool::distance(TermId From, TermId To) {
  TermId Base = NoIndex;
  auto OffsetOf = [&](TermId Address) -> std::optional<TermId> {
    Term T = Terms[Address];
    Pointer P = pointer(T.Op == Opcode::Element ? T.A : Address);
    if (!P.Offset || (Base != NoIndex && Base != P.Bounds.Base))
      return std::nullopt;
    Base = P.Bounds.Base;
    TermId Start = constant(*P.Offset, Int64Type);
    if (T.Op != Opcode::Element)
      return Start;
    return binary(Opcode::Add, Int64Type, Start,
                  binary(Opcode::Multiply, Int64Type, cast(T.B, Int64Type),
                         constant(T.Immediate, Int64Type)));
  };
  std::optional<TermId> Low = OffsetOf(From), High = OffsetOf(To);
  if (!Low || !High)
    return std::nullopt;
  return binary(Opcode::Subtract, Int64Type, *High, *Low);
}

std::optional<TermId> TermPool::compareAddresses(Opcode Op, TermId A,
                                                 TermId B) {
  if (std::optional<TermId> Bytes = distance(B, A))
    return binary(Op, BoolType, *Bytes, constant(0, Int64Type));
  TermId X = pointer(A).Bounds.Base, Y = pointer(B).Bounds.Base;
  auto IsDefinite = [&](TermId Base) {
    return isObject(Base) || isConstant(Base);
  };
  if (Op == Opcode::Equal && X != Y && IsDefinite(X) && IsDefinite(Y) &&
      (isObject(X) || isObject(Y)))
    return constant(false, BoolType);
  return std::nullopt;
}

TermId TermPool::math(MathFunction Function, TermId A, TermId B) {
  return fold({.Op = Opcode::Math,
               .Type = Terms[A].Type,
               .A = A,
               .B = B,
               .Immediate = int64_t(Function)});
}

unsigned TermPool::zeroLowBits(TermId Id) const {
  const Term &T = Terms[Id];
  if (T.Type.IsFloat || T.Type.IsPointer)
    return 0;
  auto Of = [&](TermId Operand) { return zeroLowBits(Operand); };
  switch (T.Op) {
  case Opcode::Constant:
    return llvm::countr_zero(uint64_t(T.Immediate));
  case Opcode::Cast:
    return Of(T.A);
  case Opcode::Add:
  case Opcode::Subtract:
    return std::min(Of(T.A), Of(T.B));
  case Opcode::And:
    return std::max(Of(T.A), Of(T.B));
  case Opcode::Multiply:
    return Of(T.A) + Of(T.B);
  case Opcode::ShiftLeft:
    return Of(T.A) + (isConstant(T.B) ? number(T.B) & (T.Type.Bits - 1) : 0);
  default:
    return 0;
  }
}

/// Adds to \p Into each value that \p Id can have. Returns false unless it is
/// merged from a few constants.
static bool listConstants(const TermPool &Terms, TermId Id,
                          llvm::SmallVectorImpl<TermId> &Into) {
  constexpr size_t MaxParts = 32;
  llvm::SmallSetVector<TermId, 8> Parts;
  Parts.insert(Id);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    TermId Part = Parts[Next];
    if (Terms[Part].Type != Terms[Id].Type || Next == MaxParts)
      return false;
    if (Terms.isConstant(Part))
      Into.push_back(Part);
    else if (Terms.is(Part, Leaf::Kind::Choice))
      Parts.insert_range(Terms.operandsOf(Part));
    else
      return false;
  }
  return true;
}

/// A range has no gaps, so it cannot show that `(wide ? 4096 : 256) % 4` is 0.
std::optional<TermId> TermPool::foldOverArms(Term T) {
  llvm::SmallVector<TermId> Arms;
  if (!is(T.A, Leaf::Kind::Choice) || !isConstant(T.B) ||
      !llvm::is_contained({Opcode::Equal, Opcode::Remainder, Opcode::And},
                          T.Op) ||
      Terms[T.A].Type.IsFloat || (T.Op == Opcode::Remainder && !number(T.B)) ||
      !listConstants(*this, T.A, Arms))
    return std::nullopt;
  std::optional<Wide> Result;
  for (TermId Arm : Arms) {
    TermId Folded = fold({.Op = T.Op, .Type = T.Type, .A = Arm, .B = T.B});
    if (!isConstant(Folded) || (Result && Result != number(Folded)))
      return std::nullopt;
    Result = number(Folded);
  }
  return constant(*Result, T.Type, Terms[T.A].Sources | Terms[T.B].Sources);
}

TermId TermPool::binary(Opcode Op, ScalarType Type, TermId A, TermId B) {
  bool HasAddress = isKnownAddress(A) || isKnownAddress(B);
  if (HasAddress || (Terms[A].Type.IsPointer && Terms[B].Type.IsPointer)) {
    if (Op == Opcode::Equal || Op == Opcode::Less)
      if (std::optional<TermId> Truth = compareAddresses(Op, A, B))
        return *Truth;
    if (Op == Opcode::Subtract)
      if (std::optional<TermId> Bytes = distance(B, A))
        return cast(*Bytes, Type);
  }
  if (HasAddress)
    return lost(Type, {.Name = "arithmetic on an address"});

  if (A == B && !Terms[A].Type.IsFloat &&
      (Op == Opcode::Equal || Op == Opcode::Less))
    return constant(Op == Opcode::Equal, Type);

  // No range shows that `(isShort ? less : n) == n` unless isShort.
  for (auto [One, Other] : {std::pair(A, B), {B, A}})
    if (Term T = Terms[One];
        Op == Opcode::Equal && is(One, Leaf::Kind::Choice) && T.A != T.B &&
        !isConstant(Other) && (T.A == Other || T.B == Other)) {
      std::array<Formula, 2> If = leaf(One).If;
      TermId First = binary(Op, Type, T.A, Other);
      return choice(If[0], First, If[1], binary(Op, Type, T.B, Other));
    }

  bool Commutes =
      llvm::is_contained({Opcode::Add, Opcode::Multiply, Opcode::And,
                          Opcode::Equal, Opcode::Min, Opcode::Max},
                         Op);
  if (Commutes && (isConstant(A) || (!isConstant(B) && B < A)))
    std::swap(A, B);
  // `status != cudaSuccess` converts an unsigned enumeration to int. A range
  // can say that the former is not zero, but not the latter.
  if (Term Converted = Terms[A];
      Op == Opcode::Equal && Converted.Op == Opcode::Cast &&
      Converted.Sources == FromStatus && isConstant(B) && number(B) == 0 &&
      Converted.Type == Int32Type && Terms[Converted.A].Type == UInt32Type)
    return negation(Converted.A);
  // Negating twice gives the condition back, and with it what is known of it.
  auto IsNegation = [&](Opcode Of, TermId X, TermId Y) {
    return Of == Opcode::Equal && Terms[X].Type == BoolType && isConstant(Y) &&
           number(Y) == 0;
  };
  if (Term Inner = Terms[A];
      IsNegation(Op, A, B) && IsNegation(Inner.Op, Inner.A, Inner.B))
    return Inner.A;
  // A size that was rounded up to 32 leaves no remainder.
  if ((Op == Opcode::Remainder || Op == Opcode::And) && !Type.IsFloat &&
      !isConstant(A) && isConstant(B) && number(B) > 0) {
    uint64_t Divisor = number(B) + (Op == Opcode::And);
    if (llvm::has_single_bit(Divisor) &&
        zeroLowBits(A) >= unsigned(llvm::countr_zero(Divisor)))
      return constant(0, Type, Terms[A].Sources | Terms[B].Sources);
  }
  // With an offset of -1, `count + offset` is `count - 1`, and
  // `count * offset` is `0 - count`.
  if (llvm::is_contained({Opcode::Add, Opcode::Subtract, Opcode::Multiply},
                         Op) &&
      !Type.IsSigned && !Type.IsFloat && Type.Bits >= 32 && !isConstant(A) &&
      isConstant(B) && wrap(-number(B), Type) < number(B)) {
    TermId Negated = constant(-number(B), Type, Terms[B].Sources);
    if (Op == Opcode::Multiply)
      return binary(Opcode::Subtract, Type, constant(0, Type),
                    binary(Op, Type, A, Negated));
    return binary(Op == Opcode::Add ? Opcode::Subtract : Opcode::Add, Type, A,
                  Negated);
  }
  // x + 0 and x * 1 are x, and so share what is known of it.
  if (!Type.IsFloat && Terms[A].Type == Type && !isConstant(A) &&
      isConstant(B)) {
    bool Adds = Op == Opcode::Add || Op == Opcode::Subtract;
    if ((Adds || Op == Opcode::Multiply || Op == Opcode::Divide) &&
        number(B) == !Adds)
      return A;
  }
  Term Result{.Op = Op, .Type = Type, .A = A, .B = B};
  std::optional<TermId> OnEachArm = foldOverArms(Result);
  return OnEachArm ? *OnEachArm : fold(Result);
}

TermId TermPool::object(Opcode Kind, int64_t Index, uint32_t Depth) {
  return intern({.Op = Kind, .A = Depth, .Immediate = Index});
}

// An Offset keeps the bounds of the member that it points into in B: where the
// member begins in the upper half, its size in the lower.
constexpr int64_t MemberLimit = 0xffff;

TermId TermPool::offset(TermId Address, int64_t Bytes, uint64_t MemberBytes) {
  Term Result = Terms[Address];
  if (Result.Op == Opcode::Element && isKnownAddress(Address))
    return element(offset(Result.A, Bytes), Result.B, Result.Immediate);
  if (Result.Op != Opcode::Offset)
    Result = {Opcode::Offset, AddressType, Result.Sources, 1, Address};
  Result.Immediate = std::clamp<Wide>(Wide(Result.Immediate) + Bytes,
                                      -Extent::Limit / 2, Extent::Limit / 2);

  int64_t At = Result.Immediate, Begin = Result.B >> 16;
  if (MemberBytes && MemberBytes < MemberLimit && At >= 0 && At < MemberLimit)
    Result.B = At << 16 | MemberBytes;
  else if (At < Begin || At > Begin + (Result.B & MemberLimit))
    Result.B = NoIndex;
  return At == 0 && Result.B == NoIndex ? Result.A : intern(Result);
}

TermId TermPool::element(TermId Address, TermId Index, int64_t Stride) {
  return intern({Opcode::Element, AddressType, Terms[Address].Sources, 1,
                 Address, Index, Stride});
}

Pointer TermPool::pointer(TermId Address) const {
  const Term &T = Terms[Address];
  if (T.Op == Opcode::Offset) {
    int64_t Begin = T.B >> 16;
    return {T.B == NoIndex ? Extent{T.A}
                           : Extent{T.A, Begin, Begin + (T.B & MemberLimit)},
            T.Immediate};
  }
  if (T.Op == Opcode::Element)
    if (Extent Bounds = pointer(T.A).Bounds; isObject(Bounds.Base))
      return {Bounds, std::nullopt};
  return {{Address}, 0};
}

bool TermPool::isObject(TermId Id) const {
  return Terms[Id].Op >= Opcode::LocalAddress &&
         Terms[Id].Op <= Opcode::Allocate;
}

TermId TermPool::withoutCasts(TermId Id) const {
  while (Terms[Id].Op == Opcode::Cast && Terms[Id].Type.Bits >= 32 &&
         !Terms[Id].Type.IsFloat && !Terms[Terms[Id].A].Type.IsFloat)
    Id = Terms[Id].A;
  return Id;
}
