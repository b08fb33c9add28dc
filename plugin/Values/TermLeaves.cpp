//===- TermLeaves.cpp - The unknowns in terms -----------------------------===//

#include "Values/Floats.h"
#include "Values/Terms.h"

using namespace llvm;
using namespace occupancy;

TermId TermPool::unknown(ScalarType Type, uint8_t Sources, Leaf Description) {
  Terms.push_back({.Op = Opcode::Unknown,
                   .Type = Type,
                   .Sources = Sources,
                   .Immediate = int64_t(Leaves.size())});
  Leaves.push_back(Description);
  return Terms.size() - 1;
}

TermId TermPool::lost(ScalarType Type, Loss Cause, uint8_t Sources) {
  return unknown(Type, Sources | FromLoss,
                 {Leaf::Kind::Lost, Cause.Why, Here, Cause.Name});
}

TermId TermPool::input(ScalarType Type, StringRef Name, uint8_t Sources) {
  TermId Id = unknown(Type, Sources | FromInput,
                      {.Is = Leaf::Kind::Input, .Place = Here, .Name = Name});
  return Type.IsFloat ? bounded(Id, finiteFloats(Type)) : Id;
}

TermId TermPool::device(ScalarType Type, StringRef Name) {
  return unknown(Type, FromDevice,
                 {.Is = Leaf::Kind::Device, .Place = Here, .Name = Name});
}

TermId TermPool::status(ScalarType Type, bool IsProbe) {
  return unknown(Type, FromStatus,
                 {.Is = Leaf::Kind::Status, .Place = Here, .IsProbe = IsProbe});
}

TermId TermPool::choice(Formula IfA, TermId A, Formula IfB, TermId B) {
  assert(Terms[A].Type == Terms[B].Type || isKnownAddress(A) ||
         isKnownAddress(B));
  TermId Id =
      unknown(Terms[A].Type, Terms[A].Sources | Terms[B].Sources,
              {.Is = Leaf::Kind::Choice, .Place = Here, .If = {IfA, IfB}});
  Terms[Id].A = A;
  Terms[Id].B = B;
  return Id;
}

TermId TermPool::like(TermId Id, ScalarType Type, uint8_t Sources) {
  Sources |= Terms[Id].Sources;
  if (Terms[Id].Op != Opcode::Unknown || isInput(Id) ||
      is(Id, Leaf::Kind::Choice))
    return lost(Type, {Loss::Kind::Overwritten}, Sources);
  Leaf Same = leaf(Id);
  Same.Ranges = NoIndex;
  Same.Spelling = {};
  Same.IsPositive = Same.IsGlobal = false;
  return unknown(Type, Sources, Same);
}

TermId TermPool::inputLike(TermId Id, ScalarType Type, uint8_t Sources) {
  TermId New = input(Type, leaf(Id).Name, Sources);
  Leaves.back().Place = leaf(Id).Place;
  Leaves.back().Read = leaf(Id).Read;
  return New;
}

TermId TermPool::bounded(TermId Id, Range Bounds, std::optional<Range> AsSize) {
  assert(Id + 1 == Terms.size() && "others may have relied on its range");
  if (Bounds.isExact())
    return constant(Bounds.Min, Terms[Id].Type, Terms[Id].Sources);
  Range All = Range::of(Terms[Id].Type);
  if (Bounds != All || AsSize.value_or(All) != All) {
    Leaves.back().Ranges = Declared.size();
    Declared.push_back({Bounds, AsSize.value_or(Bounds)});
  }
  return Id;
}

void TermPool::boundArm(TermId Id, unsigned Arm, Range Bounds, Range AsSize) {
  if (isConstant(Arm ? Terms[Id].B : Terms[Id].A) ||
      Bounds.contains(evaluate(Id, false, nullptr)))
    return;
  Leaves[Terms[Id].Immediate].ArmRanges[Arm] = Declared.size();
  Declared.push_back({Bounds, AsSize});
}

Range TermPool::boundsOfArm(TermId Id, unsigned Arm, bool AsSize) const {
  uint32_t Index = leaf(Id).ArmRanges[Arm];
  return Index == NoIndex ? evaluate(Id, AsSize, nullptr)
                          : Declared[Index][AsSize];
}

TermId TermPool::inputFrom(StringRef Operation, ArrayRef<TermId> Arguments,
                           ScalarType Type, uint8_t Sources) {
  SmallVector<TermId, 2> Key(Arguments);
  // `x.size(x.dim() - 1)` may be `x.size(3)`, with a 3 of another origin.
  for (TermId &Argument : Key)
    if (isConstant(Argument))
      Argument = constant(number(Argument), Terms[Argument].Type);
  Key.push_back(constant(0, Type));
  auto [Entry, IsNew] = DerivedInputs.try_emplace({Operation, std::move(Key)});
  if (!IsNew)
    return Entry->second;
  bool IsPrivate = false;
  for (TermId Argument : Arguments) {
    Sources |= Terms[Argument].Sources;
    Pointer At = pointer(Argument);
    IsPrivate |= isPrivateAt(At.Bounds.Base, At.Offset.value_or(0));
  }
  Entry->second = input(Type, "", Sources);
  Leaves.back().IsPrivate = IsPrivate;
  Derivations[Entry->second] = {Operation, to_vector<2>(Arguments)};
  return Entry->second;
}

void TermPool::markPrivateBytes(TermId Address, int64_t Size) {
  Pointer At = pointer(Address);
  if (isInput(At.Bounds.Base) && At.Offset &&
      !isPrivateAt(At.Bounds.Base, *At.Offset))
    PrivateBytes[At.Bounds.Base].push_back(
        {At.Bounds.Base, *At.Offset, *At.Offset + Size});
}

bool TermPool::isPrivateAt(TermId Base, int64_t Offset) const {
  if (!isInput(Base))
    return false;
  auto Found = PrivateBytes.find(Base);
  return leaf(Base).IsPrivate ||
         (Found != PrivateBytes.end() &&
          any_of(Found->second, [&](const Extent &Member) {
            return Member.contains({Base, Offset, Offset + 1});
          }));
}

void TermPool::nameInput(TermId Id, StringRef Name, bool Replaces) {
  if (!isInput(Id) || Name.empty() || (!Replaces && !leaf(Id).Name.empty()))
    return;
  Leaves[Terms[Id].Immediate].Name = Name;
  Leaves[Terms[Id].Immediate].Place = Here;
}

void TermPool::nameLoaded(TermId Id, StringRef Name, bool IsGlobal) {
  nameInput(Id, Name);
  if (!is(Id, Leaf::Kind::Lost) || !leaf(Id).Spelling.empty())
    return;
  Leaves[Terms[Id].Immediate].Spelling = Name;
  Leaves[Terms[Id].Immediate].IsGlobal = IsGlobal;
}

StringRef TermPool::nameInLimits(TermId Id) const {
  const Leaf &Unknown = leaf(Id);
  if (Unknown.Is == Leaf::Kind::Lost)
    return Unknown.IsGlobal || Unknown.Why == Loss::Kind::UnfollowedCaller
               ? Unknown.Spelling
               : "";
  // A property of the card has a name in the program only if it is one word.
  return Unknown.Is == Leaf::Kind::Input || !Unknown.Name.contains(' ')
             ? Unknown.Name
             : "";
}

bool TermPool::isFreeInput(TermId Id) const {
  if (!isInput(Id) || Terms[Id].Sources & (FromDevice | FromLoss))
    return false;
  // argc decides which of argv's pointers are null.
  TermId List = leaf(Id).Parent == NoIndex ? Id : leaf(Id).Parent;
  return !isInput(List) || leaf(List).Read != Leaf::Reading::ArgumentList;
}
