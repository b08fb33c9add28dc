//===- InterpretText.cpp - Strings, and what the user types ---------------===//

#include "Ir/OptionReaders.h"
#include "Library/CallNames.h"
#include "Values/Interpreter.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace occupancy;

/// The string at \p Address, if that is in a literal.
std::optional<StringRef> Interpreter::literalAt(TermId Address) const {
  Pointer At = Terms.pointer(Address);
  const Term &Base = Terms[At.Bounds.Base];
  if (Base.Op != Opcode::TextAddress || !At.Offset ||
      uint64_t(*At.Offset) > P.Names[Base.Immediate].size())
    return std::nullopt;
  return P.Names[Base.Immediate].c_str() + *At.Offset;
}

bool Interpreter::isInputText(const State &S, TermId Address) const {
  Extent Bounds = Terms.pointer(Address).Bounds;
  ArrayRef<Cell> Written = S.Bytes.overlapping(Bounds);
  if (Written.size() == 1 && Written[0].Where.contains(Bounds))
    return Terms[Written[0].Held.Id].Op == Opcode::CopyBytes;
  return Written.empty() && Heap.isIntactInput(S, Bounds);
}

bool Interpreter::isUsedElsewhere(FirstUses &Uses, TermId Text) {
  std::pair Here(contextIndex(), Stack.back().Running);
  return Uses.try_emplace(Text, Here).first->second != Here;
}

void Interpreter::noteOpening(TermId Path, bool Writes, State &S) {
  // A std::string is passed as its address.
  for (const Cell &C :
       Heap.cellsIn(S, Terms.pointer(Path).Bounds).take_front(1))
    if (!C.IsFill && Terms[C.Held.Id].Type.IsPointer)
      Path = C.Held.Id;
  S.History.ReadsAreNotFree |= isUsedElsewhere(FirstOpenings, Path) ||
                               describesMachine(literalAt(Path).value_or(""));
  if (literalAt(Path) || Terms.isInput(Path))
    return;
  // Two calls of cachePath() give two strings, and one file. So may two calls
  // of `load(folder)`, which builds its path.
  bool IsOpenedAgain =
      FirstCallersOfOpenings.try_emplace(Stack.back().Running, contextIndex())
          .first->second != contextIndex();
  S.History.ReadsAreNotFree |=
      !Writes && (S.History.WroteToBuiltPath || IsOpenedAgain);
  S.History.WroteToBuiltPath |= Writes;
}

TermId Interpreter::openFile(const Instruction &I, State &S) {
  TermId Path = operand(S, I, 0).Id;
  // A program's way of saying that an optional file is not wanted.
  if (literalAt(Path) == "")
    return Terms.constant(0, AddressType);
  noteOpening(Path, !I.IsReadOnly, S);
  if (describesMachine(literalAt(Path).value_or("")))
    return Terms.lost(AddressType, {.Name = "a file of the operating system"});
  TermId File = Terms.input(AddressType, nameOf(I.Name));
  Terms.markReading(File, Path, Leaf::Reading::File);
  return File;
}

TermId Interpreter::input(const Instruction &I, State &S) {
  SmallVector<TermId> Arguments;
  uint8_t Sources = I.Sources;
  for (Register R : I.Operands) {
    TermId Id = Arguments.emplace_back(read(S, R).Id);
    if (literalAt(Id) ? !I.IsReadOnly : !isInputText(S, Id)) {
      // getenv(("APP_" + name).c_str()) may be a test of any variable.
      HasReadUnknownVariable |= I.IsReadOnly;
      TermId Lost = Terms.lost(I.Type, {.Name = "what is read from this text"});
      noteErrorText(Lost, errorShownBy(I, S));
      return Lost;
    }
    Sources |= Terms[Id].Sources;
  }
  if (!I.IsReadOnly) {
    // What is read a second time is no longer free.
    if (I.Operands.empty() && !I.Type.IsPointer && S.History.ReadsAreNotFree)
      Sources |= FromLoss;
    if (!Arguments.empty() && isUsedElsewhere(FirstScans, Arguments[0]))
      Sources |= FromLoss;
    TermId Id = Terms.input(I.Type, nameOf(I.Name), Sources);
    if (!I.Type.IsPointer)
      Terms.markReading(Id, Arguments.empty() ? NoIndex : Arguments[0],
                        Leaf::Reading::Field);
    Terms.setSubjects(Id, inputsIn(S, Arguments));
    return Id;
  }
  // Asking twice for one variable of the environment gives the same answer.
  if (Indexed.mayChange(HiddenState::Environment))
    return Terms.lost(I.Type,
                      {.Name = "getenv() if the program sets variables"});
  // A function in another file may have set the variable.
  if (Indexed.OthersUseEnvironment || HasReadUnknownVariable ||
      (S.History.RanUnseenCode &&
       entryPoint().CalledBy == Function::Callers::Main))
    Sources |= FromLoss;
  TermId Id = Terms.inputFrom("getenv", Arguments, I.Type, Sources);
  Terms.nameInput(Id, nameOf(I.Name));
  return Id;
}

TermId Interpreter::compareText(const Instruction &I, State &S, States &Forks) {
  TermId A = operand(S, I, 0).Id, B = operand(S, I, 1).Id;
  bool IgnoresCase = I.Number;
  auto TextAt = [&](TermId Id) {
    return IgnoresCase ? literalAt(Id)->lower() : literalAt(Id)->str();
  };
  if (literalAt(A) && literalAt(B))
    return Terms.constant(StringRef(TextAt(A)).compare(TextAt(B)), I.Type);
  if (literalAt(A))
    std::swap(A, B);
  if (!literalAt(B) || !Terms.isInput(Terms.pointer(A).Bounds.Base) ||
      !isInputText(S, A)) {
    TermId Order = Terms.lost(I.Type, {.Name = "a string built at run time"});
    noteErrorText(Order, errorShownBy(I, S));
    return Order;
  }

  // An input string is one number, so that it cannot equal two literals.
  TermId Spelling = Terms.inputFrom(IgnoresCase ? "lower case" : "text", A,
                                    SizeType, FromConstants);
  Terms.markReading(Spelling, A, Leaf::Reading::Spelling);
  TermId Wanted = Terms.constant(xxh3_64bits(TextAt(B)), SizeType);
  auto [Same, Different] =
      split(S, Terms.binary(Opcode::Equal, BoolType, Spelling, Wanted));
  if (!Different)
    return Terms.constant(0, I.Type);
  if (Same)
    define(Forks.emplace_back(std::move(*Same)), I,
           {Terms.constant(0, I.Type)});
  auto [Before, After] =
      split(std::move(*Different),
            Terms.lost(BoolType, {.Name = "which string sorts first"}));
  define(Forks.emplace_back(std::move(*Before)), I,
         {Terms.constant(-1, I.Type)});
  S = std::move(*After);
  return Terms.constant(1, I.Type);
}

TermId Interpreter::measureText(const Instruction &I, State &S) {
  TermId Address = operand(S, I, 0).Id;
  // As a bool, ParseNumber says whether the text is no number.
  bool AsksIfInvalid = I.Type == BoolType;
  if (std::optional<StringRef> Text = literalAt(Address)) {
    if (I.Op == Opcode::TextLength)
      return Terms.constant(Text->size(), I.Type);
    // Only plain digits mean the same to every parser and in every base.
    int32_t Number = 0;
    if (!Text->getAsInteger(10, Number) &&
        (Number == 0 || !Text->ltrim('-').starts_with("0")))
      return Terms.cast(Terms.constant(AsksIfInvalid ? 0 : Number, Int32Type),
                        I.Type);
  }
  if (!isInputText(S, Address))
    return Terms.lost(I.Type, {.Name = "a string built at run time"});
  if (AsksIfInvalid) {
    if (std::optional<TermId> Rejects = passCheckOf(S, Address))
      Terms.markReading(*Rejects, NoIndex, Leaf::Reading::Number);
    return Terms.status(I.Type);
  }
  // argv[2] is `rows` after "-r", and `columns` after "-c".
  StringRef Reader = nameOf(I.Name);
  if (Reader.empty() || Reader.contains('('))
    Reader = infoOf(I.Op).Name;
  // A buffer that input was read into bounds its length.
  TermId Id =
      Terms.isInput(Terms.pointer(Address).Bounds.Base)
          ? Terms.inputFrom(Reader, Address, I.Type, FromConstants)
          : Terms.input(I.Type, "",
                        I.Op == Opcode::TextLength ? FromLoss : FromConstants);
  Terms.markReading(Id, Address,
                    I.Op == Opcode::TextLength ? Leaf::Reading::Length
                                               : Leaf::Reading::Number);
  Terms.nameInput(Id, nameOf(I.Name));
  return Id;
}

void Interpreter::storeOptionText(const Instruction &I, TermId IsGiven, State S,
                                  States &Into) {
  TermId Address = operand(S, I, TextOperand).Id;
  auto [Given, Absent] = split(std::move(S), IsGiven);
  if (Given) {
    // It is a part of argv too, so no proof chooses it.
    TermId Text = Terms.bounded(Terms.input(AddressType, "", FromLoss),
                                {1, Range::of(AddressType).Max});
    Heap.store(*Given, Address, AddressType, {Text});
    Into.push_back(std::move(*Given));
  }
  if (Absent) {
    Heap.store(*Absent, Address, AddressType,
               {Terms.lost(AddressType, {.Name = "an option that is absent"})});
    Into.push_back(std::move(*Absent));
  }
}

States Interpreter::readOption(const Instruction &I, uint32_t Callee,
                               States &Paths) {
  auto [Entry, IsNew] = IsOptionReader.try_emplace(Callee);
  if (IsNew)
    Entry->second = isOptionReader(P, Callee);
  const Function &Reader = P.Functions[Callee];
  bool HasText = Entry->second && I.Operands.size() == TextOperand + 1 &&
                 handsBackText(Reader);
  if (!Entry->second || (I.Result == NoIndex && !HasText) ||
      I.Operands.size() < 2)
    return {};
  States Read;
  SharedCondition Shared{I.Place};
  for (State &S : std::exchange(Paths, {})) {
    SmallVector<TermId> Arguments;
    for (Register R : drop_end(I.Operands, HasText))
      Arguments.push_back(read(S, R).Id);
    TermId Count = Arguments[0], List = Arguments[1];
    if (!Terms.isInput(Count) || Terms[Count].Type != Int32Type ||
        !Terms.isInput(List) || !isInputText(S, List) ||
        !all_of(drop_begin(Arguments, 2),
                [&](TermId Id) { return literalAt(Id).has_value(); })) {
      Paths.push_back(std::move(S));
      continue;
    }
    // With no options there is nothing to search, so that run stays exact.
    TermId HasOptions = Terms.binary(Opcode::Less, BoolType,
                                     Terms.constant(1, Int32Type), Count);
    auto [With, Without] = split(std::move(S), HasOptions, Shared);
    if (Without)
      Paths.push_back(std::move(*Without));
    if (!With)
      continue;
    // A proof may choose it only if the user can.
    bool IsFree = Arguments.size() == 3 && !testsParsedNumber(Reader);
    TermId Option =
        Terms.inputFrom(Reader.Name, Arguments,
                        HasText && I.Result == NoIndex ? BoolType : I.Type,
                        IsFree ? FromConstants : FromLoss);
    if (IsFree) {
      Terms.markReading(Option, Arguments[2], Leaf::Reading::Option);
      if (Terms.leaf(Count).Read == Leaf::Reading::None)
        Terms.markReading(Count, NoIndex, Leaf::Reading::OptionCount);
    }
    Terms.nameInput(Option, nameOf(I.Name));
    define(*With, I, {Option});
    if (HasText)
      storeOptionText(I, Option, std::move(*With), Read);
    else
      Read.push_back(std::move(*With));
  }
  return Read;
}
