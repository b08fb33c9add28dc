//===- InterpretStatuses.cpp - Error codes: checked, kept or spelled out --===//

#include "Values/Evaluator.h"
#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;

const Value *Interpreter::pendingError(const State &S) const {
  // A success that cudaPeekAtLastError() has shown says nothing of later calls.
  const Value *Last = S.find(State::LastErrorKey);
  return Last && exactly(S, Last->Id) != 0 ? Last : nullptr;
}

std::optional<Range> Interpreter::valueWithoutErrors(const State &S,
                                                     TermId Id) const {
  if ((Terms[Id].Sources & ~FromStorage) != FromStatus || exactly(S, Id))
    return std::nullopt;
  Evaluator AllPass(Terms, Out.Formulas);
  AllPass.passAllStatuses();
  Range Value = AllPass.range(Id);
  return Value.isExact() ? std::optional(Value) : std::nullopt;
}

bool Interpreter::onlyFails(const Instruction &I, uint32_t Callee, State S,
                            bool IsCaught) {
  SaveAndRestore Muted(IsMuted, true);
  SaveAndRestore Ending(MayHaveSucceeded, false);
  States Paths = {std::move(S)};
  std::optional<States> Thrown = enterHelper(I, Callee, Paths, IsCaught);
  return Thrown && Thrown->empty() && Paths.empty() && !MayHaveSucceeded;
}

/// The formulas would show this too, but a large function has no budget for
/// them, and its checks would then pass for fallbacks.
void Interpreter::passStatusCheck(const Instruction &I, uint32_t Callee,
                                  State &S, bool IsCaught) {
  if (IsMuted || !Graph.mayNotReturn(Callee) ||
      Indexed.MayExitWithSuccess[Callee])
    return;
  // branch() sees through that in fewer steps.
  if (Indexed.scheduleOf(Callee).BeginsWithPlainCheck)
    return;
  SmallVector<TermId, 2> Checked;
  for (Register R : I.arguments())
    if (TermId Given = read(S, R).Id; Terms[Given].Sources & FromStatus)
      Checked.push_back(Given);
  if (const Value *Pending = S.find(State::LastErrorKey);
      Pending && Indexed.MayAskForError[Callee])
    Checked.push_back(Pending->Id);
  for (TermId Given : Checked) {
    TermId Test = Terms.cast(Given, BoolType);
    std::optional<Range> Passing = valueWithoutErrors(S, Test);
    if (!Passing)
      continue;
    State Failed = S, Passed = S;
    if (Failed.Known.narrow(Terms, Test, Range::exactly(Passing->is(0))) &&
        Passed.Known.narrow(Terms, Test, *Passing) &&
        onlyFails(I, Callee, std::move(Failed), IsCaught)) {
      insertLeaves(Terms, Test, Out.FatalStatuses);
      S = std::move(Passed);
    }
  }
}

void Interpreter::keepStatuses(TermId Id) {
  if (Terms[Id].Sources & FromStatus)
    insertLeaves(Terms, Id, Out.KeptStatuses);
}

void Interpreter::noteStoredStatus(TermId Address, uint64_t Size, TermId Id) {
  if (!(Terms[Id].Sources & FromStatus))
    return;
  // A loop over a map reads its values without it showing, and so does main
  // what was stored before it. `trials.back()` may be `trials[count]`.
  Pointer At = Terms.pointer(Address);
  TermId Base = At.Bounds.Base;
  if (Terms.is(Base, Leaf::Kind::Lost) || SlotsOfMaps.contains(Base) ||
      !At.Offset || Terms[Base].Op == Opcode::Element ||
      (entryPoint().CalledBy == Function::Callers::Startup &&
       !Heap.isPrivate(Base)))
    return keepStatuses(Id);
  StoredStatuses[Base].push_back({Store::bytesAt(At, Size), Id});
}

/// `result->status = cudaGetLastError(); unseen(); if (result->status) ...`
void Interpreter::keepStatusesLostAt(TermId Address, TermId Loaded) {
  const Term &T = Terms[Loaded];
  if (StoredStatuses.empty() || T.Type.IsPointer || T.Type.IsFloat ||
      (T.Sources & (FromLoss | FromStatus)) != FromLoss ||
      Terms.isConstant(Loaded))
    return;
  Pointer At = Terms.pointer(Address);
  Extent Read = At.Offset && Terms[At.Bounds.Base].Op != Opcode::Element
                    ? Store::bytesAt(At, 1)
                    : Heap.indexedObject(Address);
  if (auto Found = StoredStatuses.find(Read.Base);
      Found != StoredStatuses.end())
    erase_if(Found->second, [&](const std::pair<Extent, TermId> &Stored) {
      if (Stored.first.overlaps(Read))
        keepStatuses(Stored.second);
      return Stored.first.overlaps(Read);
    });
}

/// A callback that asks for the last error, and launches nothing itself, means
/// the error of some other launch: `atexit(expectRefusal);`
void Interpreter::keepErrorForCallbacks(const State &S) {
  const Value *Pending = pendingError(S);
  if (Pending && any_of(Heap.EscapedFunctions, [&](uint32_t Index) {
        return Indexed.MayAskForError[Index] && Indexed.IsOwnCode[Index] &&
               !Graph.mayLaunch(Index);
      }))
    keepStatuses(Pending->Id);
}

/// What a constructor has launched, its destructor may check and launch again.
void Interpreter::keepErrorForCaller(const State &S) {
  const Value *Pending = pendingError(S);
  if (Pending && entryPoint().CalledBy != Function::Callers::Main &&
      Indexed.hasRelaunchingErrorHandler())
    insertLeaves(Terms, Pending->Id, Out.StatusesLeftToHandlers);
}

/// Another entry point has other terms for its objects, so only a global's own
/// tells it from others.
static Walk::StatusSlot slotAt(const TermPool &Terms, TermId Base,
                               int64_t Offset) {
  return {Terms[Base].Op == Opcode::GlobalAddress ? Base : NoIndex, Offset};
}

void Interpreter::noteErrorsLeftInMemory(const State &S) {
  if (entryPoint().CalledBy == Function::Callers::Main)
    return;
  for (const Cell &C : S.Bytes.cells())
    if (Terms[C.Held.Id].Sources & FromStatus)
      forEachLeaf(Terms, C.Held.Id, [&](TermId Status) {
        Out.SlotsOfStatuses[Status].insert(
            slotAt(Terms, C.Where.Base, C.Where.Begin));
      });
}

void Interpreter::noteReadOfStoredError(TermId Address, TermId Loaded) {
  if (Pointer At = Terms.pointer(Address);
      At.Offset && !Heap.isPrivate(At.Bounds.Base) &&
      !(Terms[Loaded].Sources & FromStatus) && Graph.mayLaunch(Root))
    Out.FoundInSlots[slotAt(Terms, At.Bounds.Base, *At.Offset)].insert(Loaded);
}

void Interpreter::keepErrorForUnseenCode(const State &S) {
  const Value *Pending = pendingError(S);
  if (Pending && (Indexed.hasUnlistedErrorHandler() ||
                  any_of(Heap.EscapedFunctions, [&](uint32_t Index) {
                    return Indexed.mayHandleEarlierError(Index);
                  })))
    keepStatuses(Pending->Id);
}

/// A status in an error_code or a map can be tested without it showing.
void Interpreter::keepStatusesIn(const Instruction &I, State &S) {
  constexpr size_t MaxObjects = 16;
  SmallSetVector<TermId, 8> Objects;
  for (Register R : I.arguments()) {
    keepStatuses(read(S, R).Id);
    if (Terms[read(S, R).Id].Type.IsPointer)
      Objects.insert(read(S, R).Id);
  }
  // A vector, an iterator and an initializer_list point to their elements.
  for (size_t Next = 0; Next != std::min(Objects.size(), MaxObjects); ++Next)
    for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Objects[Next]).Bounds)) {
      keepStatuses(C.Held.Id);
      if (Terms[C.Held.Id].Type.IsPointer)
        if (TermId Base = Terms.pointer(C.Held.Id).Bounds.Base;
            Heap.isPrivate(Base))
          Objects.insert(Base);
    }
}

TermId Interpreter::errorShownBy(const Instruction &I, State &S) {
  TermId Shown = NoIndex;
  // An exception's text tells of the latest call that failed.
  if (I.Op == Opcode::CallIndirect) {
    if (nameOf(I.Name).ends_with("what()"))
      for (const auto &[Id, Values] : S.Known.entries())
        if (Terms.is(Id, Leaf::Kind::Status) && Values.Min > 0 &&
            Terms[Id].Type != BoolType)
          Shown = Id;
    return Shown;
  }
  for (Register R : I.arguments()) {
    TermId Argument = Terms.withoutCasts(read(S, R).Id);
    Shown = Terms.is(Argument, Leaf::Kind::Status)
                ? Argument
                : ErrorTexts.lookup_or(Argument, Shown);
    // A std::string is passed as its address.
    if (!ErrorTexts.empty() && Terms[Argument].Type.IsPointer)
      for (const Cell &C :
           Heap.cellsIn(S, Terms.pointer(Argument).Bounds).take_front(1))
        Shown = ErrorTexts.lookup_or(C.Held.Id, Shown);
  }
  return Shown;
}

void Interpreter::noteErrorText(TermId Text, TermId Status) {
  if (Status != NoIndex && Terms.is(Text, Leaf::Kind::Lost))
    ErrorTexts[Text] = Status;
}

void Interpreter::noteErrorTexts(const Instruction &I, TermId Status,
                                 State &S) {
  Out.SpelledStatuses.insert(Status);
  if (S.Known.range(Terms, Status).Min == 0)
    Out.SpelledUntested.insert(Status);
  if (I.Result != NoIndex)
    noteErrorText(read(S, I.Result).Id, Status);
  // `"failed: " + text` and snprintf() write through their first argument.
  if (I.Op == Opcode::Call && !I.Operands.empty() && !I.isConstOperand(0))
    if (Extent Written = Terms.pointer(operand(S, I, 0).Id).Bounds;
        Heap.isPrivate(Written.Base))
      for (const Cell &C : Heap.cellsIn(S, Written).take_front(1))
        noteErrorText(C.Held.Id, Status);
}
