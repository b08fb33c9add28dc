//===- InterpretInstructions.cpp - Arithmetic and memory ------------------===//

#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;

/// A heavier term is put behind an unknown with its range.
constexpr unsigned MaxTermWeight = 40;
/// No block is larger, so a higher clamp is not of a block size.
constexpr Wide MaxClampKeptApart = 1024;
/// A table that is no longer is read once for each index.
constexpr int64_t MaxTableEntries = 32;

Value Interpreter::read(State &S, Register R) {
  uint32_t Key = Stack.back().FirstRegister + R;
  if (!S.find(Key))
    S.set(Key, {Terms.lost(AddressType, {Loss::Kind::Uninitialized})});
  return *S.find(Key);
}

void Interpreter::applySample(State &S, TermId Id) {
  Id = Terms.withoutCasts(Id);
  if (!Sampled || !Terms.isFreeInput(Id) || Terms[Id].Type.IsPointer)
    return;
  auto Named = Sampled->Inputs.find(Terms.leaf(Id).Name);
  bool IsNamed = Named != Sampled->Inputs.end();
  // An option that does not matter is left out, which saves its paths.
  if (!IsNamed && (Terms.leaf(Id).Read != Leaf::Reading::Option ||
                   Terms[Id].Type != BoolType))
    return;
  // But one that another function has found is there.
  auto IsSameOption = [&](const std::pair<TermId, Wide> &Given) {
    const Leaf &Other = Terms.leaf(Given.first);
    return Given.second && Other.Read == Leaf::Reading::Option &&
           Other.Text == Terms.leaf(Id).Text;
  };
  // An input may be renamed, and must keep its value.
  Wide Number = Out.Given.contains(Id) ? Out.Given[Id]
                : IsNamed              ? Named->second
                                       : any_of(Out.Given, IsSameOption);
  if (!S.Known.range(Terms, Id).contains(Range::exactly(Number)))
    return;
  Out.Given[Id] = Number;
  S.Known.narrow(Terms, Id, Range::exactly(Number));
}

void Interpreter::define(State &S, const Instruction &I, Value V) {
  if (Sampled)
    applySample(S, V.Id);
  if (V.Origin == NoIndex && I.Op != Opcode::Call)
    V.Origin = I.Place;
  if (I.Result != NoIndex)
    S.set(Stack.back().FirstRegister + I.Result, V);
}

std::optional<Wide> Interpreter::exactly(const State &S, TermId Id) const {
  Range Bounds = S.Known.range(Terms, Id);
  return Bounds.isExact() ? std::optional(Bounds.Min) : std::nullopt;
}

TermId Interpreter::arithmetic(const Instruction &I, State &S, States &Forks,
                               SharedCondition &Shared) {
  assert(isArithmetic(I.Op));
  TermId A = operand(S, I, 0).Id, B = operand(S, I, 1).Id;
  bool Compares = I.Op == Opcode::Equal || I.Op == Opcode::Less;
  bool IsDistance = I.Op == Opcode::Subtract && Terms[B].Type.IsPointer;
  if (!Compares && !IsDistance) {
    Heap.escape(S, A);
    Heap.escape(S, B);
  }
  for (auto [Status, Code] : {std::pair(A, B), {B, A}})
    if (I.Op == Opcode::Equal && Terms[Status].Sources == FromStatus &&
        Terms.isConstant(Code) && Terms.number(Code) != 0)
      Out.ComparedWithError.insert(
          {Terms.withoutCasts(Status), int32_t(Terms.number(Code))});

  if (Compares)
    noteComparison(S, A, B);
  if ((I.Op == Opcode::Divide || I.Op == Opcode::Remainder) &&
      !I.Type.IsFloat && Terms[B].Sources & FromInput)
    noteHazard(I.Place, S, Terms.cast(B, BoolType), Range::exactly(1));
  if (I.Op == Opcode::ShiftLeft || I.Op == Opcode::ShiftRight)
    noteHazard(I.Place, S, B, {0, I.Type.Bits - 1});
  // Each file has its own copy of an inline function, but one address for it.
  if (Compares && A != B && Terms[A].Op == Opcode::FunctionAddress &&
      Terms[B].Op == Opcode::FunctionAddress &&
      P.Functions[Terms[A].Immediate].Name ==
          P.Functions[Terms[B].Immediate].Name)
    return Terms.lost(I.Type, {.Name = "which function this is"});

  // Clamping to a possible block size makes that size a path of its own, on
  // which it stays exact in what is computed from it.
  if (I.Op == Opcode::Min && Terms.isConstant(A))
    std::swap(A, B);
  if (I.Op == Opcode::Min && !I.Type.IsFloat && Terms.isConstant(B) &&
      Terms.number(B) <= MaxClampKeptApart &&
      !(Terms[A].Sources & (FromDevice | FromLoss))) {
    auto [Below, Clamped] =
        split(S, Terms.binary(Opcode::Less, BoolType, A, B), Shared);
    if (Below && Clamped) {
      define(Forks.emplace_back(std::move(*Clamped)), I, {B});
      S = std::move(*Below);
    }
    return Below ? A : B;
  }

  if (I.Op == Opcode::Math && I.Math == MathFunction::RoundToEven &&
      Indexed.mayChange(HiddenState::Rounding))
    return Terms.lost(I.Type, {.Name = "rounding in another mode"});

  TermId Result = I.Op == Opcode::Math ? Terms.math(I.Math, A, B)
                                       : Terms.binary(I.Op, I.Type, A, B);
  Term T = Terms[Result];
  if (T.Op == Opcode::Constant)
    return Result;
  Range Bounds = S.Known.range(Terms, Result);
  if (T.Weight <= MaxTermWeight && !Bounds.isExact())
    return Result;
  if (Bounds.isExact())
    return Terms.constant(Bounds.Min, I.Type, T.Sources);
  return Terms.bounded(Terms.choice(Always, Result, Never, Result), Bounds,
                       S.Known.rangeAsSize(Terms, Result));
}

TermId Interpreter::element(const Instruction &I, State &S, States &Forks) {
  TermId Array = operand(S, I, 0).Id, Index = operand(S, I, 1).Id;
  auto Stride = I.Bytes;
  auto At = [&](Wide N) {
    return Terms.offset(Array, int64_t(uint64_t(N) * I.Bytes));
  };
  // A member such as `float data[1]` may be longer than it says.
  if (I.Length > 1)
    noteHazard(I.Place, S, Index, {0, I.Length});
  if (std::optional<Wide> Known = exactly(S, Index))
    return At(*Known);

  Extent Bounds = Terms.pointer(Array).Bounds;
  auto IsDefinite = [&](const Cell &C) {
    return !C.IsFill &&
           (Terms.isConstant(C.Held.Id) || Terms.isKnownAddress(C.Held.Id));
  };
  Range Valid = S.Known.range(Terms, Index).intersect({0, Wide(I.Length) - 1});
  if (Valid.isEmpty() || I.Length > MaxTableEntries ||
      (none_of(Heap.cellsIn(S, Bounds), IsDefinite) &&
       none_of(Heap.InitialBytes.overlapping(Bounds), IsDefinite)))
    return Terms.element(Array, Index, Stride);

  for (Wide N = Valid.Min; N != Valid.Max; ++N) {
    TermId IsN = Terms.binary(Opcode::Equal, BoolType, Index,
                              Terms.constant(N, Terms[Index].Type));
    auto [Chosen, Rest] = split(S, IsN);
    if (!Rest)
      return At(N);
    if (Chosen)
      define(Forks.emplace_back(std::move(*Chosen)), I, {At(N)});
    S = std::move(*Rest);
  }
  S.Known.narrow(Terms, Index, Range::exactly(Valid.Max));
  return At(Valid.Max);
}

/// Launches/LowerMaps.cpp has the layout.
TermId Interpreter::mapSlot(const Instruction &I, State &S) {
  TermId Map = operand(S, I, 0).Id, Key = operand(S, I, 1).Id;
  TermId Null = Terms.constant(0, AddressType);
  auto Load = [&](TermId Address, ScalarType Type) {
    return Heap.load(S, Address, Type, FromConstants).Id;
  };
  std::string Spelling;
  if (std::optional<StringRef> Text = literalAt(Key))
    Spelling = *Text;
  else if (std::optional<Wide> Number = exactly(S, Key);
           Number && !Terms[Key].Type.IsPointer)
    Spelling = toString(*Number);
  else
    return Null;

  TermId Slots = Load(Map, AddressType);
  if (Terms.isConstant(Slots) &&
      !Heap.ConstantGlobals.contains(Terms.pointer(Map).Bounds.Base)) {
    Slots = Terms.object(Opcode::Allocate, ++Allocations);
    Heap.zero(S, Terms.offset(Slots, 0), Extent::Limit);
    Heap.store(S, Map, AddressType, {Slots});
    SlotsOfMaps.insert(Slots);
  }
  if (Terms[Slots].Op != Opcode::Allocate)
    return Null;
  int64_t Index = IndicesOfKeys.try_emplace(Spelling, IndicesOfKeys.size() + 1)
                      .first->second;
  TermId Slot = Terms.offset(Slots, Index * I.Bytes);
  return Terms.isConstant(Load(Slot, BoolType)) ? Slot : Null;
}

void Interpreter::execute(const Instruction &I, State &S, States &Forks,
                          SharedCondition &Shared) {
  auto Operand = [&](unsigned Position) { return operand(S, I, Position).Id; };
  auto Define = [&](TermId Id) { define(S, I, {Id}); };
  auto Local = [&] {
    return Terms.object(Opcode::LocalAddress, I.Target, Stack.size());
  };

  switch (I.Op) {
  case Opcode::Constant:
    return Define(Terms.constant(I.Number, I.Type));
  case Opcode::Unknown:
    return Define(I.Sources == FromStatus ? Terms.status(I.Type)
                  : I.Sources == FromDevice
                      ? Terms.device(I.Type, nameOf(I.Name))
                      : Terms.lost(I.Type, {.Name = nameOf(I.Name)}));
  case Opcode::Copy:
    return define(S, I, operand(S, I, 0));
  case Opcode::Cast:
    if (I.Length && Terms.isInput(Operand(0)))
      if (Range Valid{0, Wide(I.Length) - 1};
          !S.Known.range(Terms, Operand(0)).intersect(Valid).isEmpty())
        S.Known.narrow(Terms, Operand(0), Valid);
    if (ScalarType From = Terms[Operand(0)].Type;
        I.Type == BoolType && From != BoolType && !From.IsPointer &&
        !From.IsFloat && Terms.isConstant(Operand(0)) &&
        Terms.number(Operand(0)) == 0)
      Out.LastTestsOfZero[contextIndex()] = Terms.size();
    return define(S, I,
                  {Terms.cast(Operand(0), I.Type), operand(S, I, 0).Origin});
  case Opcode::LocalAddress:
    return Define(Local());
  case Opcode::GlobalAddress:
    initializeGlobal(I.Target, Terms.object(I.Op, I.Target));
    return Define(Terms.object(I.Op, I.Target));
  case Opcode::FunctionAddress:
    if (P.Functions[I.Target].IsAssignedToField) {
      Formula &Runs = Stack.back().Installs[I.Target];
      Runs = Out.Formulas.either(Runs, S.Conditions);
    }
    [[fallthrough]];
  case Opcode::KernelAddress:
    return Define(Terms.object(I.Op, I.Target));
  case Opcode::TextAddress:
    return Define(Terms.object(I.Op, Indexed.FirstName[I.Name]));
  case Opcode::Input:
    return Define(input(I, S));
  case Opcode::OpenFile:
    return Define(openFile(I, S));
  case Opcode::CompareText:
    return Define(compareText(I, S, Forks));
  case Opcode::TextLength:
  case Opcode::ParseNumber:
    return Define(measureText(I, S));
  case Opcode::Allocate:
    return Define(allocate(I, S));
  case Opcode::Offset: {
    TermId Address = Terms.offset(Operand(0), I.Number, I.Bytes);
    if (I.Sources & FromPrivate)
      Terms.markPrivateBytes(Address, I.Bytes ? I.Bytes : I.Length);
    return Define(Address);
  }
  case Opcode::Element:
    return Define(element(I, S, Forks));
  case Opcode::Elements:
    // A caller cannot choose a null data() apart from the size.
    if (Terms.isInput(Operand(0)))
      Terms.markPositive(Operand(0));
    if (exactly(S, Operand(1)) != 0)
      return define(S, I, operand(S, I, 0));
    // It may be null. After reserve(), it also leads to the elements to come.
    Heap.escape(S, Operand(0));
    return Define(Terms.lost(I.Type, {.Name = "data() of an empty vector"}));
  case Opcode::MapSlot:
    return Define(mapSlot(I, S));
  case Opcode::Load: {
    // Another thread may store to an atomic that it can reach.
    bool IsAtomic = (I.Sources & (FromLoss | FromPrivate)) == FromLoss;
    if (IsAtomic && Heap.isShared(S, Terms.pointer(Operand(0)).Bounds))
      return Define(Terms.lost(I.Type, {.Name = "an atomic that threads share"},
                               FromStorage));
    TermId FirstNewTerm = Terms.size();
    Value Loaded = Heap.load(S, Operand(0), I.Type,
                             I.Sources & ~FromStatus &
                                 ~(IsAtomic ? FromLoss : FromPrivate));
    if (I.Sources & FromPrivate && Terms.isInput(Loaded.Id) &&
        Terms.leaf(Loaded.Id).Parent != NoIndex)
      Terms.markPrivate(Loaded.Id);
    TermId Base = Terms.pointer(Operand(0)).Bounds.Base;
    keepStatusesLostAt(Operand(0), Loaded.Id);
    if (I.Sources & FromStatus)
      noteReadOfStoredError(Operand(0), Loaded.Id);
    S.History.HidesConstants |= GlobalsWithHiddenConstants.contains(Base);
    // What has been read through is not null.
    if (Terms.isInput(Base) && Terms[Base].Type.IsPointer)
      S.Known.narrow(Terms, Base, {1, Range::of(AddressType).Max});
    // A lost value that this path has stored there keeps its own reason.
    bool IsGlobal =
        Loaded.Id >= FirstNewTerm && Terms[Base].Op == Opcode::GlobalAddress;
    Terms.nameLoaded(Loaded.Id, nameOf(I.Name), IsGlobal);
    if (Terms[Operand(0)].Op == Opcode::Element && !I.Type.IsPointer &&
        !Terms.isConstant(Loaded.Id))
      LastElement = Terms.withoutCasts(Loaded.Id);
    return define(S, I, Loaded);
  }
  case Opcode::Store: {
    Value V = operand(S, I, 1);
    V.Origin = V.Origin == NoIndex ? I.Place : V.Origin;
    noteStoredStatus(Operand(0), I.Type.Bits / 8, V.Id);
    if (I.IsReadOnly)
      return S.Bytes.write(Terms, {{Operand(0), 0, I.Type.Bits / 8}, V});
    return Heap.store(S, Operand(0), I.Type, V);
  }
  case Opcode::CopyBytes:
  case Opcode::MoveObject:
    if (Pointer From = Terms.pointer(Operand(1)); From.Offset)
      for (const Cell &C : Heap.cellsIn(S, Store::bytesAt(From, I.Bytes)))
        noteStoredStatus(Operand(0), I.Bytes, C.Held.Id);
    Heap.copy(S, Operand(0), Operand(1), I.Bytes, I.Place);
    if (I.Op == Opcode::MoveObject)
      Heap.relocate(S, Operand(0), Operand(1), I.Bytes);
    return;
  case Opcode::ZeroBytes:
    // This also stands for a destructor that is not followed.
    if (Terms.is(Operand(0), Leaf::Kind::Lost))
      keepErrorForUnseenCode(S);
    return Heap.zero(S, Operand(0), I.Bytes);
  case Opcode::Clobber: {
    uint8_t Sources =
        S.History.ReadsAreNotFree ? FromLoss : I.Sources & FromLoss;
    return Heap.clobber(
        S, Operand(0),
        I.Sources & FromInput
            ? Terms.copiedInput(Terms.input(AddressType, "", Sources), 0)
            : Terms.lost(AddressType, {.Name = nameOf(I.Name)}));
  }
  case Opcode::Share:
    return Heap.share(S, Operand(0), I.Number);
  case Opcode::Escape:
    keepStatuses(Operand(0));
    return Heap.escape(S, Operand(0));
  case Opcode::Bound:
    return noteHazard(I.Place, S,
                      Terms[Operand(0)].Type.IsPointer
                          ? Heap.load(S, Operand(0), I.Type, I.Sources).Id
                          : Operand(0),
                      {INT64_MIN, I.Number});
  case Opcode::Release:
    S.Bytes.erase(Terms, {Local()});
    for (auto *Reachable : {&S.Escaped, &S.OnDevice})
      Reachable->eraseObjects(
          [Gone = Local()](TermId Base) { return Base == Gone; });
    return;
  default:
    return Define(arithmetic(I, S, Forks, Shared));
  }
}

void Interpreter::execute(const Instruction &I, States &Paths) {
  States Forks;
  SharedCondition Shared{I.Place};
  noteKernelArgument(I, Paths);
  if (I.Op >= Opcode::DeviceProperty) {
    for (State &S : std::exchange(Paths, {}))
      if (World.execute(I, S, Forks))
        Paths.push_back(std::move(S));
  } else {
    for (State &S : Paths) {
      noteIfWork(I, S);
      execute(I, S, Forks, Shared);
    }
  }
  append_range(Paths, make_range(std::make_move_iterator(Forks.begin()),
                                 std::make_move_iterator(Forks.end())));
}
