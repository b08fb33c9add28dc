//===- InterpretFallbacks.cpp - What may make up for a refusal ------------===//
//
// Notes what a program does besides reporting, cleaning up and passing on an
// error code. If it does that only after a refused launch, the refusal is no
// error. A call counts unless it is known not to, so that a fallback which
// nobody has thought of costs a warning and not a build.
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Evaluator.h"
#include "Values/Floats.h"
#include "Values/Interpreter.h"
#include "Values/UsualSizes.h"
#include <cfloat>
#include <cmath>

using namespace llvm;
using namespace occupancy;
using Kind = HostWork::Kind;

/// Fewer bytes are a struct, and not a kernel's output.
constexpr int64_t LeastArrayBytes = 1024;
/// A smaller constant is an error code or a line number.
constexpr Wide LeastResult = 10'000;

void Interpreter::noteWork(Kind Is, const void *Doer, Formula Runs,
                           uint64_t Variant) {
  // A name such as `cleanup_mask` does not excuse a loop that computes.
  bool IsOutput = Is >= Kind::Complaint;
  bool IsExcused = Stack.back().OnlyReports && !IsOutput &&
                   !is_contained({Kind::StandIn, Kind::Announcement, Kind::Jump,
                                  Kind::AtAnyEnd},
                                 Is) &&
                   !(OnHost && isOwnCode(Stack.back().F));
  // The formulas of a large program may not show that it is about to fail.
  auto EndsInFailure = [](const Frame &Caller) {
    if (!Caller.Running)
      return false;
    const Schedule::Step &At =
        Caller.Order.Steps[Caller.Order.StepOf[Caller.Running -
                                               Caller.F.Blocks.data()]];
    return At.OnlyAborts && !At.MaySucceed &&
           !(Caller.IsCaught && At.CallMayThrow);
  };
  if (IsMuted || IsExcused ||
      (is_contained({Kind::Possible, Kind::Undefined, Kind::Announcement},
                    Is) &&
       any_of(Stack, EndsInFailure)))
    return;
  // A destructor that runs after a failure also runs after a success, from
  // another place.
  bool IsInDestructor = any_of(Stack, [](const Frame &Running) {
    return StringRef(Running.F.Name).starts_with("~");
  });
  std::vector<HostWork> &Noted =
      (IsOutput ? Out.Outputs : Out.HostWorks)[Stack.front().ContextIndex];
  auto [Entry, IsNew] = NotedWork.try_emplace(
      {Doer, Variant, IsInDestructor ? NoIndex : contextIndex(), Is},
      Noted.size());
  if (IsNew)
    Noted.push_back({Is, Terms.place(), contextIndex()});
  SmallVectorImpl<Formula> &Times = Noted[Entry->second].Runs;
  if (!OnHost || Is != Kind::StandIn) {
    if (Times.empty() || Times.back() != Runs)
      Times.push_back(Runs);
    return;
  }
  // Paths run a loop one by one, with conditions of their own. A loop that
  // checks the results after a failure and after a success stands in for
  // nothing.
  auto TestsStatus = [&](uint32_t Variable) {
    return any_of(
        make_second_range(Out.Formulas.condition(Variable).Tests),
        [&](TermId Test) { return Terms[Test].Sources & FromStatus; });
  };
  if (OnHost->Works.insert(Entry->second).second)
    Times.push_back(Never);
  Times.back() = Out.Formulas.either(
      Times.back(),
      Out.Formulas.project(Runs, TestsStatus, OnHost->WithoutOwnTests,
                           OnHost->FirstVariable));
  // It may still do more after a failure: `for (i = done; i < n; ++i)`.
  noteWork(Kind::Possible, Doer, Runs);
}

void Interpreter::noteLoop(uint32_t Head, const States &Entering) {
  const Frame &Top = Stack.back();
  const Schedule::Step &Loop = Top.Order.Steps[Head];
  // A loop that prints or frees counts only for what else it does.
  auto Reports = [&](const Schedule::Step &Inside) {
    return any_of(Top.F.Blocks[Inside.BlockIndex].Instructions,
                  [&](const Instruction &I) {
                    return I.Op == Opcode::Call && !Indexed.workOf(I.Target);
                  });
  };
  if (!Out.mayHaveSeenError() || Loop.LoopMayLaunch ||
      any_of(ArrayRef(&Loop, Loop.LoopEnd - Head), Reports))
    return;
  if (uint32_t Place = Top.F.Blocks[Loop.BlockIndex].Place;
      Place != NoIndex && !P.Places[Place].IsThirdParty)
    Terms.setPlace(Place);
  for (const State &S : Entering)
    noteWork(Kind::Possible, &Loop, S.Conditions);
}

/// Whether code may run after the entry point, and read what it has stored.
bool Interpreter::hasLaterReaders() const {
  return entryPoint().CalledBy != Function::Callers::Main ||
         !Heap.EscapedFunctions.empty();
}

/// Whether a kernel, a long loop or an array gave a part of \p Id.
static bool isComputedFromData(const TermPool &Terms, TermId Id) {
  bool IsFound = false;
  if (Terms[Id].Type != BoolType && Terms[Id].Sources & FromLoss)
    forEachLeaf(Terms, Id, [&](TermId Part) {
      const Leaf &Of = Terms.leaf(Part);
      // A count of failures grows in a loop, too.
      bool IsCounted =
          Of.Why == Loss::Kind::Loop && Part != Id && !Terms[Part].Type.IsFloat;
      IsFound |=
          Of.isFromKernel() ||
          (Of.Is == Leaf::Kind::Lost && !IsCounted &&
           is_contained({Loss::Kind::Loop, Loss::Kind::UnknownIndex}, Of.Why));
    });
  return IsFound;
}

/// Whether \p Id may be what a kernel would have computed, or a buffer that
/// holds it. `-1.0f`, `FLT_MAX`, an error code, a count of failures and a text
/// only say that there is no result.
static bool mayBeResult(const TermPool &Terms, TermId Id) {
  const Term &T = Terms[Terms[Id].Type.IsFloat ? Id : Terms.withoutCasts(Id)];
  if (T.Type.IsPointer) {
    TermId Base = Terms.pointer(Id).Bounds.Base;
    return is_contained({Opcode::Allocate, Opcode::LocalAddress},
                        Terms[Base].Op) ||
           Terms.isInput(Base) ||
           (Terms.is(Base, Leaf::Kind::Lost) && Terms.leaf(Base).IsPositive);
  }
  if (isComputedFromData(Terms, Id))
    return true;
  if (T.Op != Opcode::Constant)
    return T.Type.IsFloat ? !Terms.is(Id, Leaf::Kind::Lost)
                          : T.Sources == FromInput && isArithmetic(T.Op) &&
                                T.Type != BoolType &&
                                (T.Op != Opcode::Add || !Terms.isConstant(T.B));
  if (!T.Type.IsFloat)
    return Range{LeastResult, INT32_MAX - 1}.contains(
        Range::exactly(Terms.number(Id)));
  double Size = std::abs(decodeFloat(Terms.number(Id), T.Type));
  return Size != 0 && Size != 1 && Size < FLT_MAX;
}

/// Whether the store \p I is more than `report->status = -1;` or `++failures;`.
bool Interpreter::storesResult(const Instruction &I, State &S) {
  TermId Address = operand(S, I, 0).Id, Stored = operand(S, I, 1).Id;
  Extent Bounds = Terms.pointer(Address).Bounds;
  if (mayBeResult(Terms, Stored))
    return true;
  if (I.Type.IsPointer || Terms[Stored].Sources == FromStatus)
    return false;
  if (S.OnDevice.overlaps(Bounds))
    return true;
  // `use_host = true;`
  if (I.Type == BoolType && !Heap.isPrivate(Bounds.Base) && hasLaterReaders())
    return true;
  bool IsMember = Terms.isInput(Bounds.Base) && !I.Type.IsFloat;
  return !Terms.isKnownAddress(Address) && !IsMember;
}

bool Interpreter::isFlagOrText(TermId Id) const {
  const Term &T = Terms[Id];
  return T.Type == BoolType || T.Sources == FromStatus || isLiteral(Id) ||
         (T.Op == Opcode::Constant &&
          Range{0, 1}.contains(Range::exactly(Terms.number(Id))));
}

static bool followsTestOfOutput(const Walk &Out, Formula Conditions) {
  bool IsOfOutput = false;
  if (Conditions > Always)
    for (TermId Test : make_second_range(
             Out.Formulas.condition(Out.Formulas[Conditions].Variable).Tests))
      forEachLeaf(Out.Terms, Test, [&](TermId Id) {
        IsOfOutput |= Out.Terms.leaf(Id).isFromKernel();
      });
  return IsOfOutput;
}

/// `tile = cudaGetLastError() ? 48 : 64` answers a question. Unlike a size, an
/// error code is rarely a multiple of 16, or large.
void Interpreter::noteIfSize(TermId Id, const State &S) {
  constexpr Wide Granule = 16;
  if (!Terms.isConstant(Id) || Terms[Id].Type.IsFloat ||
      Terms[Id].Type.Bits <= 8)
    return;
  if (Wide Number = Terms.number(Id);
      (Number > 0 && Number % Granule == 0) || mayBeResult(Terms, Id))
    noteWork(Kind::OtherOutput, nullptr, S.Conditions, Id);
}

/// Whether \p B reads a pointer at the address that \p Element gives, and calls
/// none: `puts(messages[status]);`
static bool mayPickMessage(const Instruction &Element, const Block &B) {
  auto ReadsPointer = [&](const Instruction &I) {
    return I.Op == Opcode::Load && I.Operands[0] == Element.Result &&
           I.Type.IsPointer;
  };
  return any_of(B.Instructions, ReadsPointer) &&
         none_of(B.Instructions, [](const Instruction &I) {
           return I.Op == Opcode::CallIndirect;
         });
}

void Interpreter::noteIfWork(const Instruction &I, State &S) {
  // `backends[status](data)` and `++counts[status]`
  if (I.Op == Opcode::Element)
    if (TermId Index = Terms.withoutCasts(operand(S, I, 1).Id);
        !Terms.is(Index, Leaf::Kind::Status) ||
        !mayPickMessage(I, *Stack.back().Running))
      keepStatuses(Index);
  if (!Out.mayHaveSeenError())
    return;
  auto Operand = [&](unsigned Position) { return operand(S, I, Position).Id; };
  auto Note = [&](Kind Is) { noteWork(Is, &I, S.Conditions); };
  bool IsOwnCode = I.Place != NoIndex && !P.Places[I.Place].IsThirdParty;
  if (IsInArm && (I.Op == Opcode::Copy || I.Op == Opcode::Store)) {
    TermId Assigned = Operand(I.Op == Opcode::Store);
    if (IsOwnCode && !isFlagOrText(Assigned))
      Note(Kind::Assignment);
    // A loop's counter comes to 16, too.
    if (!IsInLoop && isOwnCode(Stack.back().F))
      noteIfSize(Assigned, S);
    // `tile = 64;` is a choice even after an error message.
    if (!IsInLoop && IsOwnCode && isUsualSize(Terms, Assigned))
      Note(Kind::Possible);
  }
  switch (I.Op) {
  case Opcode::Copy:
    if (IsOwnCode && mayBeResult(Terms, Operand(0)))
      Note(Kind::Possible);
    return;
  case Opcode::Store:
    // if (scores[i] < 0) scores[i] = alignOnHost(i);
    if (IsInLoop && IsOwnCode && !I.Type.IsPointer &&
        !isFlagOrText(Operand(1)) && followsTestOfOutput(Out, S.Conditions))
      Note(Kind::Repair);
    if (IsInLoop && I.Type.Bits > 8 && !I.Type.IsPointer &&
        Terms[Operand(0)].Op == Opcode::Element)
      Note(Kind::StandIn);
    else if ((IsOwnCode || IsInLoop) && storesResult(I, S))
      Note(Kind::Possible);
    return;
  case Opcode::CopyBytes:
  case Opcode::ZeroBytes: {
    bool IsArray = I.Bytes >= LeastArrayBytes;
    bool IsOutput = !Terms.isKnownAddress(Operand(0));
    // `char message[4096] = {};` has no place. memset() has one, and a vector's
    // elements have no fixed size.
    if (IsArray && IsOutput)
      Note(Kind::StandIn);
    else if ((IsOwnCode && (IsArray || IsOutput)) || I.Bytes == INT64_MAX)
      Note(Kind::Possible);
    return;
  }
  // `return std::make_unique<HostBackend>();`
  case Opcode::Allocate:
  case Opcode::Clobber:
    return Note(Kind::Possible);
  default:
    if (!IsInLoop || !isArithmetic(I.Op))
      return;
    // A loop that computes with an array's elements, such as a sum. One over
    // characters may only be looking for the end of a message.
    bool TakesElement = Terms.withoutCasts(Operand(0)) == LastElement ||
                        Terms.withoutCasts(Operand(1)) == LastElement;
    if (TakesElement && Terms[LastElement].Type.Bits > 8)
      Note(Kind::StandIn);
    else if (I.Type.IsFloat || (TakesElement && I.Type != BoolType))
      Note(Kind::Possible);
  }
}

/// `log_softmax(x, n)` and `free_energy(e, 4096)` only sound harmless.
bool Interpreter::passesArrayToFill(const Instruction &I, State &S) {
  bool HasArray = false, HasCount = false;
  for (auto [Position, R] : enumerate(I.Operands)) {
    TermId Id = read(S, R).Id;
    const Term &T = Terms[Id];
    if (isLiteral(Id))
      return false;
    if (T.Type.IsPointer)
      HasArray |= !I.isConstOperand(Position);
    else if (!T.Type.IsFloat && T.Type != BoolType && T.Sources != FromStatus)
      HasCount |= S.Known.range(Terms, Id).Max > LargestSelector;
  }
  return HasArray && HasCount;
}

/// A copy to the host may be for a dump, and a single number may be a flag.
/// Neither does a kernel's work by itself.
Kind Interpreter::kindOfStandIn(const Instruction &I, StringRef Callee,
                                State &S) {
  constexpr Wide DeviceToHost = 2, MostBytesOfNumber = 8;
  auto Argument = [&](unsigned Position) {
    return Position < I.Operands.size() ? exactly(S, operand(S, I, Position).Id)
                                        : std::nullopt;
  };
  Callee.consume_back("Async");
  if (Callee == "cudaMemcpy" && Argument(3) == DeviceToHost)
    return Kind::Fetch;
  return Callee == "cudaMemset" && Argument(2) &&
                 Argument(2) <= MostBytesOfNumber
             ? Kind::Possible
             : Kind::StandIn;
}

void Interpreter::noteIfWork(const Instruction &I, uint32_t Callee, State &S) {
  if (Callee != NoIndex && Indexed.SoundsLikeExpectation[Callee])
    for (Register R : I.arguments())
      keepStatuses(ErrorTexts.lookup_or(read(S, R).Id, read(S, R).Id));
  noteOutput(I, Callee == NoIndex ? "" : StringRef(P.Functions[Callee].Name),
             S);
  std::optional<Kind> Is =
      Callee == NoIndex ? Kind::Possible : Indexed.workOf(Callee);
  if (!Is && P.Functions[Callee].Blocks.empty() &&
      P.Functions[Callee].CallEffects == Function::Effects::Arbitrary &&
      !Indexed.SoundsFatal[Callee] && passesArrayToFill(I, S))
    Is = Kind::Undefined;
  if (!Is && Out.mayHaveSeenError() && writesOutput(P.Functions[Callee].Name) &&
      printsData(I, S))
    return noteWork(Kind::Possible, &I, S.Conditions);
  // The text may be what the kernel would have written.
  if (!Is && formatsIntoBuffer(P.Functions[Callee].Name) &&
      !I.Operands.empty() &&
      S.OnDevice.overlaps(Terms.pointer(operand(S, I, 0).Id).Bounds))
    return noteWork(Kind::Possible, &I, S.Conditions);
  // memcpy() also serves to keep a message.
  if (Is == Kind::StandIn && any_of(I.arguments(), [&](Register R) {
        return ErrorTexts.contains(read(S, R).Id);
      }))
    return;
  if (Is == Kind::StandIn)
    noteWork(kindOfStandIn(I, P.Functions[Callee].Name, S), &I, S.Conditions);
  else if (Is && !isMessage(I, Callee, S))
    noteWork(*Is, &I, S.Conditions);
}
