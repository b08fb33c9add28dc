//===- InterpretUnseenCalls.cpp - Calls that are not followed -------------===//

#include "Library/CallNames.h"
#include "Values/Evaluator.h"
#include "Values/Interpreter.h"

using namespace llvm;
using namespace occupancy;
using Effects = Function::Effects;

/// The result of a call such as `x.size(0)`, which only looks at input objects.
std::optional<TermId> Interpreter::askInput(const Instruction &I,
                                            const Function &Callee, State &S) {
  if (I.Result == NoIndex || Callee.ReturnsStatus ||
      Callee.CallEffects >= Effects::Cuda)
    return std::nullopt;
  SmallVector<TermId> Arguments;
  bool HasObject = false;
  for (auto [Position, R] : enumerate(I.Operands)) {
    TermId Id = Arguments.emplace_back(read(S, R).Id);
    if (Terms.isConstant(Id) &&
        Range{-LargestSelector, LargestSelector}.contains(
            Range::exactly(Terms.number(Id))))
      continue;
    // A virtual function of an input object.
    if (I.Op == Opcode::CallIndirect && Position == 0 && Terms.isInput(Id))
      continue;
    Extent Bounds = Terms.pointer(Id).Bounds;
    ArrayRef<Cell> Written = S.Bytes.overlapping(Bounds);
    if (!Terms[Id].Type.IsPointer || !I.isConstOperand(Position) ||
        !Written.empty() || !Heap.isIntactInput(S, Bounds))
      return std::nullopt;
    HasObject = true;
  }
  if (!HasObject)
    return std::nullopt;
  // A container can have any size, but a variant cannot have any index().
  bool IsFree = Callee.CallEffects == Effects::Arbitrary ||
                is_contained({"size", "length", "empty"}, Callee.Name);
  TermId Result = Terms.inputFrom(Callee.Name, Arguments, I.Type,
                                  Callee.ResultSources | I.Sources |
                                      FromStorage | (IsFree ? 0 : FromLoss));
  Terms.nameInput(Result, nameOf(I.Name));
  if (Callee.CallEffects != Effects::Arbitrary)
    Terms.setSubjects(Result, inputsIn(S, Arguments));
  return Result;
}

void Interpreter::queueIfCallback(State &S, TermId Id) {
  if (Terms[Id].Op != Opcode::FunctionAddress)
    return;
  Heap.escape(S, Id);
  S.History.QueuedCallback = true;
}

/// memcpy() and its kin take pointers along, and write wherever a lost pointer
/// may lead.
void Interpreter::applyCopy(const Instruction &I, const Function &Callee,
                            Loss Cause, State &S) {
  constexpr Wide HostToDevice = 1, DeviceToDevice = 3;
  bool IsOnHost = copiesOrSetsHostBytes(Callee.Name);
  if (I.Operands.size() < 3 || !(IsOnHost || Callee.Name == "cudaMemcpy" ||
                                 Callee.Name == "cudaMemcpyAsync"))
    return;
  if (IsOnHost)
    Heap.escapeContents(S, operand(S, I, 1).Id);
  else if (I.Operands.size() > 3 &&
           is_contained({HostToDevice, DeviceToDevice},
                        exactly(S, operand(S, I, 3).Id).value_or(0)))
    return;
  if (Terms.is(Heap.indexedObject(operand(S, I, 0).Id).Base, Leaf::Kind::Lost))
    Heap.clobberEscaped(S, Cause);
}

void Interpreter::applyEffects(const Instruction &I, const Function &Callee,
                               Loss Cause, State &S) {
  bool IsContained = Callee.CallEffects >= Effects::Contained;
  applyCopy(I, Callee, Cause, S);
  for (auto [Position, R] : enumerate(I.Operands)) {
    TermId Argument = read(S, R).Id;
    if (!Terms[Argument].Type.IsPointer)
      continue;
    TermId Base = Terms.pointer(Argument).Bounds.Base;
    bool IsConst = I.isConstOperand(Position);
    if (!IsContained)
      IsConst && (Heap.isPrivate(Base) || Heap.hasInitialBytes(Base))
          ? Heap.escapeContents(S, Argument)
          : Heap.escape(S, Argument);
    if (Callee.CallEffects == Effects::CudaLater) {
      queueIfCallback(S, Argument);
      // A graph's host node is given its function in a struct.
      for (const Cell &C :
           to_vector(Heap.cellsIn(S, Terms.pointer(Argument).Bounds)))
        queueIfCallback(S, C.Held.Id);
      if (!IsConst)
        Heap.share(S, Argument, 0);
    }
    // cudaMemcpy3D() writes through a pointer in the struct that it is given.
    if (Callee.CallEffects >= Effects::Cuda)
      Heap.share(S, Argument, 1);
    // strcpy() returns its first argument, and strchr() a part of it.
    if (Position == 0 && I.Result != NoIndex && I.Type.IsPointer &&
        (!IsConst || (Heap.isPrivate(Base) && findsPartOfText(Callee.Name))))
      Heap.escape(S, Argument);
    // cudaEventElapsedTime(&trial.time, ...) loses trial.status, too, and
    // memcmp() tests what it is shown.
    if (!IsConst || IsContained)
      for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Argument).Bounds))
        keepStatuses(C.Held.Id);
    if (!IsConst)
      Heap.clobber(S, Argument,
                   IsContained && Callee.ResultSources & FromDevice
                       ? Terms.device(AddressType, Callee.Name)
                       : Terms.lost(AddressType, Cause, FromStorage));
  }
  if (!IsContained ||
      (S.History.QueuedCallback && Callee.CallEffects >= Effects::Cuda))
    Heap.clobberEscaped(S, Cause);
  if (!IsContained || (Callee.CallEffects >= Effects::Cuda &&
                       !allocatesDeviceMemory(Callee.Name)))
    Heap.clobberDeviceVisible(S);
  S.History.RanUnseenCode |= Callee.CallEffects == Effects::Arbitrary;
  // A library may call back, as pthread_once() does.
  if (!IsContained)
    S.History.LastConfigured = NoIndex;
}

void Interpreter::forgetProgramWrites(uint32_t Callee, Loss Cause, State &S) {
  // When setjmp() returns again, any of the program may have run.
  bool ReturnsTwice = P.Functions[Callee].ReturnsTwice;
  if (ReturnsTwice) {
    for (const Cell &C : to_vector(S.Bytes.cells()))
      Heap.escape(S, C.Where.Base);
    Heap.clobberEscaped(S, Cause);
  }
  if (!Heap.TracksGlobals)
    return;
  for (auto [Index, MayWrite] :
       Outside.globalsUsedBy(ReturnsTwice ? Root : Callee)) {
    TermId Address = Terms.object(Opcode::GlobalAddress, Index);
    if (!MayWrite) {
      Heap.escapeContents(S, Address);
      continue;
    }
    initializeGlobal(Index, Address);
    Heap.escape(S, Address);
    Heap.clobber(S, Address, Terms.lost(AddressType, Cause));
  }
  Heap.clobberEscaped(S, Cause);
}

States Interpreter::callUnseen(const Instruction &I, uint32_t Index,
                               States &Paths, bool IsCaught) {
  static const Function Unknown{.MayThrow = true};
  const Function &Callee = Index == NoIndex ? Unknown : P.Functions[Index];
  bool IsArbitrary = Callee.CallEffects == Effects::Arbitrary;
  bool IsSkipped = !Callee.Blocks.empty();
  Loss Cause{Index == NoIndex ? Loss::Kind::IndirectCall
             : IsSkipped      ? Loss::Kind::SkippedFunction
             : IsArbitrary    ? Loss::Kind::UndefinedFunction
                              : Loss::Kind::LibraryFunction,
             Callee.Name};
  States Thrown;
  SharedCondition Throws{I.Place, IsSkipped && IsCaught && !isOwnCode(Callee)};
  SharedCondition Ends{I.Place};
  bool MayEnd = IsSkipped ? Indexed.MayExitWithSuccess[Index]
                          : I.Result == NoIndex && Index != NoIndex &&
                                Indexed.SoundsFatal[Index];
  // These exceptions have no model.
  auto HasHandler = [](const Block &B) { return B.Handler != NoIndex; };
  MayEnd |= makesLaterCallsThrow(Callee.Name) &&
            (IsCaught || IsInArm || any_of(Stack.back().F.Blocks, HasHandler));
  MayEnd |= IsCaught && throwsToAnswer(Callee.Name);
  bool MaySeek = Indexed.mayChange(HiddenState::ReadPosition) &&
                 ((IsArbitrary && !IsSkipped) || Indexed.MaySeek[Index]);
  noteUnequalCall(I, Index, Paths);
  for (State &S : Paths) {
    S.History.ReadsAreNotFree |= MaySeek;
    noteIfWork(I, Index, S);
    noteExit(I, Callee, S);
    if (!IsArbitrary && opensStream(Callee.Name) && I.Operands.size() == 3)
      noteOpening(operand(S, I, 1).Id, Callee.Name != "basic_ifstream", S);
    std::optional<TermId> Answer =
        IsSkipped ? std::nullopt : askInput(I, Callee, S);
    bool MayValidate =
        noteValidation(I, Index, Callee, Answer.has_value(), IsCaught, S);
    if (Callee.CallEffects == Effects::Library)
      keepStatusesIn(I, S);
    // `lastError()` in another file, or behind a pointer, may ask for it.
    if (const Value *Pending = S.find(State::LastErrorKey);
        Pending && IsArbitrary && !IsSkipped && I.Result != NoIndex &&
        I.arguments().empty() &&
        (Index == NoIndex ? I.Type == UInt32Type
                          : Callee.ReturnsStatus || namesFailure(Callee.Name)))
      keepStatuses(Pending->Id);
    TermId Told =
        IsArbitrary && Index != NoIndex ? NoIndex : errorShownBy(I, S);
    bool IsDoubtful = hasDoubtfulSizes(I, Callee, S);
    applyEffects(I, Callee, Cause, S);
    if (Callee.CallEffects <= Effects::Library)
      keepErrorForUnseenCode(S);
    if (IsSkipped || Callee.ReturnsTwice)
      forgetProgramWrites(Index, Cause, S);
    if (!IsDoubtful && allocatesDeviceMemory(Callee.Name))
      storeAllocation(I, Cause, S);

    // A request that is sized by the card may be meant to exhaust it.
    bool IsProbe =
        Index != NoIndex &&
        (Indexed.IsProbe[Index] || (allocatesDeviceMemory(Callee.Name) &&
                                    any_of(I.arguments(), [&](Register R) {
                                      TermId Id = read(S, R).Id;
                                      return Terms[Id].Sources & FromDevice &&
                                             !Terms.isConstant(Id);
                                    })));
    auto Status = [&](ScalarType Type) {
      if ((IsArbitrary && Callee.ResultSources & FromDevice) || IsDoubtful)
        return Terms.device(Type, Callee.Name);
      return MayValidate || IsSkipped || Callee.ResultSources & FromLoss
                 ? Terms.lost(Type, Cause, FromStorage)
                 : Terms.status(Type, IsProbe);
    };
    if (MayEnd)
      S = *split(std::move(S), Terms.lost(BoolType, Cause), Ends).second;
    if (IsCaught && Callee.MayThrow) {
      TermId Fails = Status(BoolType);
      // `check(status)` in another file throws because of the status.
      if (TermId Given = IsArbitrary ? errorShownBy(I, S) : NoIndex;
          Given != NoIndex)
        Out.LaterStatuses[Given].push_back(Fails);
      auto [Throwing, Returning] = split(std::move(S), Fails, Throws);
      Thrown.push_back(std::move(*Throwing));
      S = std::move(*Returning);
    }
    if (I.Result != NoIndex)
      define(S, I,
             {Answer                 ? *Answer
              : Callee.ReturnsStatus ? Status(I.Type)
                                     : Terms.lost(I.Type, Cause, FromStorage)});
    if (const Value *Pending = S.find(State::LastErrorKey);
        Pending && describesCapture(Callee.Name))
      forEachLeaf(Terms, Pending->Id, [&](TermId Launched) {
        Out.CapturedStatuses.insert(Launched);
        if (I.Result != NoIndex && endsCapture(Callee.Name))
          Out.LaterStatuses[Launched].push_back(read(S, I.Result).Id);
      });
    if (Told != NoIndex)
      noteErrorTexts(I, Told, S);
  }
  if (Callee.NeverReturns)
    Paths.clear();
  return Thrown;
}
