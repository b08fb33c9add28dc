//===- Store.cpp - Loads, stores and what unseen code can change ----------===//

#include "Values/Store.h"

using namespace llvm;
using namespace occupancy;

static uint64_t bytesOf(ScalarType Type) { return (Type.Bits + 7) / 8; }

Extent Store::bytesAt(const Pointer &P, uint64_t Size) {
  return {P.Bounds.Base, *P.Offset,
          *P.Offset + int64_t(std::min<uint64_t>(Size, Extent::Limit / 2))};
}

bool Store::isPrivate(TermId Base) const {
  return Terms[Base].Op == Opcode::LocalAddress ||
         Terms[Base].Op == Opcode::Allocate;
}

ArrayRef<Cell> Store::cellsIn(const State &S, const Extent &Where) const {
  return (ConstantGlobals.contains(Where.Base) ? InitialBytes : S.Bytes)
      .overlapping(Where);
}

Extent Store::indexedObject(TermId Address) const {
  Extent Bounds = Terms.pointer(Address).Bounds;
  while (Terms[Bounds.Base].Op == Opcode::Element)
    Bounds = Terms.pointer(Terms[Bounds.Base].A).Bounds;
  return Bounds;
}

bool Store::isElementOfInput(const State &S, TermId Address) const {
  Extent Array = indexedObject(Address);
  return isIntactInput(S, Array) && S.Bytes.overlapping(Array).empty();
}

Value Store::unwritten(const State &S, const Extent &Where, ScalarType Type,
                       uint8_t Sources) {
  Term Base = Terms[Where.Base];
  if (isIntactInput(S, Where))
    return {Terms.inputAt(Where.Base, Where.Begin, Type, Sources)};
  if (isTracked(Where.Base) && !isShared(S, Where))
    if (ArrayRef<Cell> First = InitialBytes.overlapping(Where);
        First.size() == 1)
      return valueOf(S, Where, &First[0], Type, Sources);
  if (isPrivate(Where.Base))
    return {Terms.lost(Type, {Loss::Kind::Uninitialized}, Sources)};

  Sources |= FromStorage;
  // It is the user's text, but perhaps one that the program has tested before.
  if (Base.Op == Opcode::GlobalAddress &&
      P.Globals[Base.Immediate].Symbol == "optarg")
    return {Terms.input(Type, "", Sources | FromLoss)};
  if (Base.Op == Opcode::GlobalAddress)
    return {Terms.lost(
        Type, {Loss::Kind::Global, P.Globals[Base.Immediate].Name}, Sources)};
  // `sizes[i]` has a name, but may be `sizes[j]` too.
  if (isElementOfInput(S, Where.Base))
    return {Terms.input(Type, "", Sources | FromLoss)};
  if (Terms.is(Where.Base, Leaf::Kind::Lost) ||
      Terms.is(Where.Base, Leaf::Kind::Device))
    return {Terms.like(Where.Base, Type, Sources)};
  return {Terms.lost(Type,
                     {Terms.isInput(Where.Base) ? Loss::Kind::Overwritten
                                                : Loss::Kind::UnknownPointer},
                     Sources)};
}

Value Store::valueOf(const State &S, const Extent &Where, const Cell *Found,
                     ScalarType Type, uint8_t Sources) {
  if (!Found)
    return unwritten(S, Where, Type, Sources);
  if (!Found->Where.contains(Where))
    return {Terms.lost(Type, {.Name = "a part of a value's bytes"})};
  Cell Piece = slice(Terms, *Found, Where);
  Term Held = Terms[Piece.Held.Id];
  if (Piece.IsFill && Held.Op == Opcode::Constant)
    return {Terms.constant(0, Type), Piece.Held.Origin};
  if (Held.Op == Opcode::CopyBytes)
    return {Terms.inputAt(Held.A, Where.Begin - Held.Immediate, Type, Sources)};
  if (Piece.IsFill)
    return {Terms.like(Piece.Held.Id, Type, Sources)};
  if (Held.Type.IsFloat != Type.IsFloat)
    return {Terms.lost(Type, {.Name = "the bits of a float"})};
  return {Terms.cast(Piece.Held.Id, Type), Piece.Held.Origin};
}

Value Store::load(State &S, TermId Address, ScalarType Type, uint8_t Sources) {
  Pointer At = Terms.pointer(Address);
  if (Term Base = Terms[At.Bounds.Base];
      Base.Op == Opcode::TextAddress && At.Offset && Type.Bits == 8) {
    const std::string &Text = P.Names[Base.Immediate];
    if (uint64_t(*At.Offset) <= Text.size())
      return {Terms.constant(Text[*At.Offset], Type)};
  }
  if (!At.Offset) {
    // It may be any of the pointers in there.
    if (Type.Bits == 64 && !Type.IsFloat)
      escapeContents(S, Address);
    return {
        Terms.lost(Type, {Loss::Kind::UnknownIndex}, Sources | FromStorage)};
  }

  Extent Where = bytesAt(At, bytesOf(Type));
  ArrayRef<Cell> Hit = cellsIn(S, Where);
  size_t Before = Terms.size();
  Value Loaded =
      Hit.size() > 1
          ? Value{Terms.lost(Type, {.Name = "a part of a value's bytes"})}
          : valueOf(S, Where, Hit.empty() ? nullptr : &Hit[0], Type, Sources);
  // So that a test of this load also says something of the next.
  bool IsNew = Loaded.Id >= Before && Terms[Loaded.Id].Op == Opcode::Unknown &&
               Terms.leaf(Loaded.Id).Parent == NoIndex;
  if (IsNew && all_of(Hit, [](const Cell &C) { return C.IsFill; }))
    (ConstantGlobals.contains(Where.Base) ? InitialBytes : S.Bytes)
        .write(Terms, {Where, Loaded});
  return Loaded;
}

std::optional<Extent> Store::beginWrite(State &S, TermId Address, uint64_t Size,
                                        std::optional<ScalarType> Scalar) {
  Pointer At = Terms.pointer(Address);
  // const_cast<int &>(sizes[0]) = 64;
  if (ConstantGlobals.contains(At.Bounds.Base)) {
    escapeContents(S, At.Bounds.Base);
    ConstantGlobals.erase(At.Bounds.Base);
  }
  if (!At.Offset) {
    clobber(S, Address, Terms.lost(AddressType, {Loss::Kind::UnknownIndex}));
    return std::nullopt;
  }
  Extent Where = bytesAt(At, Size);
  bool IsKnown = Terms.isObject(Where.Base);
  if (IsKnown && !isShared(S, Where))
    return Where;
  forget(S, {Loss::Kind::Overwritten}, [&](const Cell &C) {
    bool HasOtherType = Scalar && Size > 1 && !C.IsFill &&
                        (uint64_t(C.Where.End - C.Where.Begin) != Size ||
                         Terms[C.Held.Id].Type.IsFloat != Scalar->IsFloat);
    return !HasOtherType && C.Where.Base != Where.Base &&
           (IsKnown ? !Terms.isObject(C.Where.Base) : isShared(S, C.Where));
  });
  if (Extent Array = indexedObject(Address);
      Array.Base != Where.Base && Terms.isInput(Array.Base))
    S.Bytes.write(
        Terms,
        {Array, {Terms.lost(AddressType, {Loss::Kind::UnknownIndex})}, true});
  return Where;
}

void Store::store(State &S, TermId Address, ScalarType Type, Value V) {
  std::optional<Extent> Where = beginWrite(S, Address, bytesOf(Type), Type);
  if (!Where || escapesIn(S, *Where, V.Id))
    escape(S, V.Id);
  if (!Where)
    return;
  // Arrays of data would crowd out what matters.
  if (Type.IsFloat && Terms[Where->Base].Op == Opcode::Element)
    S.Bytes.erase(Terms, *Where);
  else
    S.Bytes.write(Terms, {*Where, V});
}

void Store::zero(State &S, TermId Address, uint64_t Size) {
  if (std::optional<Extent> Where = beginWrite(S, Address, Size, std::nullopt))
    S.Bytes.write(Terms, {*Where, {Terms.constant(0, AddressType)}, true});
}

void Store::copy(State &S, TermId To, TermId From, uint64_t Size,
                 uint32_t Origin) {
  Pointer Source = Terms.pointer(From);
  if (!Source.Offset) {
    escapeContents(S, From);
    Value Blur{Terms.lost(AddressType, {Loss::Kind::UnknownIndex})};
    if (std::optional<Extent> Where = beginWrite(S, To, Size, std::nullopt))
      S.Bytes.write(Terms, {*Where, Blur, true});
    return;
  }

  // Later cells cover earlier ones.
  Extent Read = bytesAt(Source, Size);
  SmallVector<Cell> Copied;
  auto Take = [&](ArrayRef<Cell> Cells) {
    for (const Cell &C : Cells)
      Copied.push_back(slice(Terms, C,
                             {Read.Base, std::max(C.Where.Begin, Read.Begin),
                              std::min(C.Where.End, Read.End)}));
  };
  if (isIntactInput(S, Read))
    Copied.push_back({Read, {Terms.copiedInput(Read.Base, 0)}, true});
  else if (isElementOfInput(S, Read.Base))
    Copied.push_back(
        {Read,
         {Terms.copiedInput(Terms.input(AddressType, "", FromLoss), 0)},
         true});
  else if (isTracked(Read.Base) && !isShared(S, Read))
    Take(InitialBytes.overlapping(Read));
  else if (!isPrivate(Read.Base))
    Copied.push_back(
        {Read, unwritten(S, Read, AddressType, FromConstants), true});
  else if (isShared(S, Read))
    Copied.push_back(
        {Read, {Terms.lost(AddressType, {Loss::Kind::Overwritten})}, true});
  Take(cellsIn(S, Read));

  std::optional<Extent> Where = beginWrite(S, To, Size, std::nullopt);
  for (const Cell &C : Copied)
    if (!Where || escapesIn(S, *Where, C.Held.Id))
      escape(S, C.Held.Id);
  if (!Where)
    return;
  if (hasInitialBytes(Where->Base))
    S.Bytes.write(
        Terms,
        {*Where, {Terms.lost(AddressType, {Loss::Kind::Uninitialized})}, true});
  else
    S.Bytes.erase(Terms, *Where);
  int64_t Shift = Where->Begin - Read.Begin;
  for (Cell C : Copied) {
    C.Where = {Where->Base, C.Where.Begin + Shift, C.Where.End + Shift};
    if (Term Held = Terms[C.Held.Id]; Held.Op == Opcode::CopyBytes)
      C.Held.Id = Terms.copiedInput(Held.A, Held.Immediate + Shift);
    if (C.Held.Origin == NoIndex)
      C.Held.Origin = Origin;
    S.Bytes.write(Terms, C);
  }
}

void Store::relocate(State &S, TermId To, TermId From, uint64_t Size) {
  if (Terms[From].Op != Opcode::LocalAddress)
    return;
  S.Bytes.update([&](Cell &C) {
    if (Pointer P = Terms.pointer(C.Held.Id); P.Bounds.Base == From)
      C.Held.Id = P.Offset ? Terms.offset(To, *P.Offset)
                           : Terms.element(To, C.Held.Id, 1);
    return true;
  });
  for (Extent E : to_vector(S.Escaped.in(From))) {
    int64_t Begin = std::max<int64_t>(E.Begin, 0);
    escape(S, Terms.offset(To, Begin, std::min<int64_t>(E.End, Size) - Begin));
  }
}

void Store::clobber(State &S, TermId Address, TermId Fill) {
  Extent Bounds = Terms.pointer(Address).Bounds;
  Opcode Kind = Terms[Bounds.Base].Op;
  if (Kind == Opcode::KernelAddress || Kind == Opcode::FunctionAddress ||
      Kind == Opcode::TextAddress || Kind == Opcode::Constant)
    return;
  // The pointers in there may still be there, but can no longer be followed.
  escapeContents(S, Address);
  if (!isPrivate(Bounds.Base) && Terms[Fill].Op != Opcode::CopyBytes)
    S.Bytes.erase(Terms, Bounds);
  // `p[i]` has a cell of its own, but is a part of what p points to.
  if (TermId Array = indexedObject(Address).Base; !Terms.isObject(Array))
    S.Bytes.update([&](Cell &C) {
      return Terms[C.Where.Base].Op != Opcode::Element ||
             indexedObject(C.Where.Base).Base != Array;
    });
  if (Terms[Fill].Op != Opcode::CopyBytes)
    Bounds = indexedObject(Address);
  if (isPrivate(Bounds.Base) || hasInitialBytes(Bounds.Base) ||
      Terms[Fill].Op == Opcode::CopyBytes)
    S.Bytes.write(Terms, {Bounds, {Fill}, true});
}
