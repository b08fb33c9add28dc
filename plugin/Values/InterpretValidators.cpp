//===- InterpretValidators.cpp - Calls that may reject a size -------------===//
//
// Notes what may keep a program from a bad launch. None of it changes a value;
// it can only keep a failure from being an error.
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Evaluator.h"
#include "Values/Interpreter.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace occupancy;
using Effects = Function::Effects;

/// That of block.z.
constexpr Wide LeastLimitOfCard = 64;

SmallVector<Extent> Interpreter::inputsIn(const State &S,
                                          ArrayRef<TermId> Arguments) const {
  SmallVector<Extent> Found;
  auto Take = [&](TermId Id) {
    if (Extent Bounds = Terms.pointer(Id).Bounds;
        Terms[Id].Type.IsPointer && Terms.isInput(Bounds.Base))
      return Found.push_back(Bounds);
    forEachLeaf(Terms, Id, [&](TermId Part) {
      if (Terms.isInput(Part))
        Found.push_back({Part});
    });
  };
  for (TermId Argument : Arguments) {
    Take(Argument);
    if (Terms[Argument].Type.IsPointer)
      for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Argument).Bounds)
                               .take_front(MaxCellsShown))
        Take(C.Held.Id);
  }
  return Found;
}

std::optional<TermId> Interpreter::passCheckOf(State &S,
                                               ArrayRef<TermId> Arguments) {
  SmallVector<Extent> Checked = inputsIn(S, Arguments);
  if (Checked.empty())
    return std::nullopt;
  TermId Rejects = Terms.status(BoolType);
  Terms.setSubjects(Rejects, Checked);
  // No run is dropped: nothing else ever tests this status.
  S = *split(std::move(S), Rejects).second;
  return Rejects;
}

void Interpreter::noteHazard(uint32_t Place, const State &S, TermId Operand,
                             Range Allowed) {
  if (!IsMuted && Terms[Operand].Sources & FromInput &&
      !Allowed.contains(S.Known.range(Terms, Operand)))
    Out.Hazards[Stack.front().ContextIndex].push_back(
        {S.Conditions, Operand, Allowed, Place, TermId(Terms.size())});
}

/// `kernels.at("tile" + to_string(n))` may reject n.
SmallVector<TermId> Interpreter::subjectsOfCheck(const Instruction &I,
                                                 State &S) {
  SmallVector<TermId> Subjects =
      map_to_vector(I.arguments(), [&](Register R) { return read(S, R).Id; });
  auto IsLost = [&](const Cell &C) {
    return Terms.is(C.Held.Id, Leaf::Kind::Lost) &&
           Terms[C.Held.Id].Type.IsPointer;
  };
  auto MayBeBuiltText = [&](TermId Argument) {
    return Terms[Argument].Op == Opcode::LocalAddress &&
           any_of(Heap.cellsIn(S, Terms.pointer(Argument).Bounds), IsLost);
  };
  if (any_of(Subjects, MayBeBuiltText))
    append_range(Subjects, SpelledInputs);
  return Subjects;
}

bool Interpreter::mayBeHiddenConstant(const State &S, TermId Id) const {
  return S.History.HidesConstants && !Terms.isConstant(Id) &&
         (Terms[Id].Sources & FromLoss ||
          !(Terms[Id].Sources & (FromInput | FromStatus)));
}

void Interpreter::noteHiding(const Instruction &I, State &S) {
  S.History.HidesConstants |=
      I.Result != NoIndex && !I.Type.IsPointer && I.Type != BoolType &&
      !I.arguments().empty() && all_of(I.arguments(), [&](Register R) {
        TermId Id = read(S, R).Id;
        return Terms.isConstant(Id) && !Terms[Id].Type.IsPointer;
      });
}

void Interpreter::noteComparison(State &S, TermId A, TermId B) {
  ScalarType Type = Terms[A].Type;
  if (Type.IsPointer || Type.IsFloat || Type == BoolType)
    return;
  for (TermId Side : {A, B})
    if (mayBeHiddenConstant(S, Side))
      S.Compared = Side;
  std::optional<Wide> Left = exactly(S, A), Right = exactly(S, B);
  if (Left == 0 && Right == 0 &&
      !((Terms[A].Sources | Terms[B].Sources) & FromStatus))
    Out.LastTestsOfZero[contextIndex()] = Terms.size();
  if ((!Left && !Right) ||
      (S.Compared != NoIndex && !Terms.isConstant(S.Compared)))
    return;
  Wide Larger = *std::max(Left, Right);
  // In `limitOfCard() < 2048`, the lost side may be anything. Such a test says
  // less than one of two constants, and `verbosity() > 10` says nothing.
  if ((!Left || !Right) &&
      (!(Terms[Left ? B : A].Sources & (FromLoss | FromDevice)) ||
       Larger <= LeastLimitOfCard ||
       (S.Compared != NoIndex && Larger < Terms.number(S.Compared))))
    return;
  if (Larger == 0 || Larger > LargestSelector)
    S.Compared = Terms.constant(Larger, Type);
}

bool Interpreter::showNumbers(const Instruction &I, State &S) {
  bool ShowsSize = false;
  auto Add = [&](std::optional<int64_t> Number) {
    S.History.Shown = Out.Shown.add(S.History.Shown, {Number, I.Place});
  };
  auto Show = [&](TermId Id) {
    if (Terms[Id].Type.IsPointer || Terms[Id].Type.IsFloat ||
        Terms[Id].Type == BoolType || Terms[Id].Sources == FromStatus)
      return;
    std::optional<Wide> Number = exactly(S, Id);
    bool IsSelector = Number && *Number != 0 && *Number <= LargestSelector;
    // `names.at(mode)` may reject an input, even once it is known to be 3.
    ShowsSize |= !IsSelector || Terms[Id].Sources & FromInput;
    if (Number ? !IsSelector : mayBeHiddenConstant(S, Id))
      Add(Number);
  };
  for (Register R : I.arguments()) {
    TermId Argument = read(S, R).Id;
    Show(Argument);
    if (!Terms[Argument].Type.IsPointer)
      continue;
    Extent Bounds = Terms.pointer(Argument).Bounds;
    ArrayRef<Cell> Cells = Heap.cellsIn(S, Bounds).take_front(MaxCellsShown);
    bool IsForgotten =
        Cells.empty() && Terms[Bounds.Base].Op == Opcode::GlobalAddress;
    for (const Cell &C : Cells)
      if (C.IsFill)
        IsForgotten |= Terms.is(C.Held.Id, Leaf::Kind::Lost);
      else
        Show(C.Held.Id);
    if (IsForgotten && S.History.HidesConstants) {
      Add(std::nullopt);
      ShowsSize = true;
    }
  }
  return ShowsSize;
}

void Interpreter::passResultCheck(const Instruction &I, uint32_t FirstVariable,
                                  States &Paths) {
  auto IsFollowed = [&](uint32_t Variable) {
    return none_of(make_second_range(Out.Formulas.condition(Variable).Tests),
                   [&](TermId Test) { return Terms[Test].Sources & FromLoss; });
  };
  DenseMap<Formula, Formula> Done;
  for (State &S : Paths) {
    S.Conditions =
        Out.Formulas.project(S.Conditions, IsFollowed, Done, FirstVariable);
    // It may test a size as well.
    showNumbers(I, S);
  }
}

bool Interpreter::mayBeFatal(const Instruction &I, uint32_t Index,
                             const Function &Callee, State &S) {
  if (I.Result != NoIndex || Callee.CallEffects > Effects::Library)
    return false;
  // A container's constructor is no way to reject a size, nor are its methods.
  return Callee.CallEffects == Effects::Arbitrary ||
         Indexed.SoundsFatal[Index] || I.Operands.empty() ||
         !Heap.isPrivate(Terms.pointer(operand(S, I, 0).Id).Bounds.Base);
}

bool Interpreter::noteValidation(const Instruction &I, uint32_t Index,
                                 const Function &Callee, bool OnlyAsks,
                                 bool IsCaught, State &S) {
  bool IsSkipped = !Callee.Blocks.empty();
  bool IsArbitrary = Callee.CallEffects == Effects::Arbitrary;
  auto IsCheck = [&](Register R) {
    const Term &T = Terms[read(S, R).Id];
    return T.Op == Opcode::FunctionAddress && Graph.mayNotReturn(T.Immediate);
  };
  bool RunsCheck =
      Callee.RunsOwnCheck || (Callee.CallEffects == Effects::Library &&
                              any_of(I.arguments(), IsCheck));
  bool Throws = Callee.MayThrow && (rejectsArguments(Callee.Name) ||
                                    (IsCaught && mayRejectLength(Callee.Name)));
  // `validate(2048)` may fail for the very reason that the launch would.
  bool Rejects = IsSkipped ? Graph.mayNotReturn(Index)
                           : IsArbitrary || Throws || RunsCheck;
  if (!IsSkipped &&
      ((Rejects && !IsArbitrary) ||
       (Index != NoIndex && Indexed.SoundsLikeValidation[Index] && !OnlyAsks) ||
       StringRef(Callee.Name).starts_with("cudaGetDeviceProperties")))
    passCheckOf(S, subjectsOfCheck(I, S));
  // No name tells what a virtual call such as `backend.require(bits)` does.
  if (Index == NoIndex && I.Result == NoIndex)
    for (Register R : I.arguments())
      if (TermId Number = read(S, R).Id; !Terms[Number].Type.IsPointer)
        noteHazard(I.Place, S, Number, {INT64_MIN, LargestSelector});
  if (Callee.Name == "to_string" && !I.Operands.empty())
    if (TermId Number = read(S, I.Operands.back()).Id;
        Terms[Number].Sources & FromInput)
      SpelledInputs.insert(Number);
  bool MayValidate = !OnlyAsks && Rejects && showNumbers(I, S);
  if (IsArbitrary && !IsSkipped && !Callee.ReturnsStatus)
    noteHiding(I, S);
  if (!mayBeFatal(I, Index, Callee, S))
    return MayValidate;
  // In `if (threads > 1024) stop("too wide");`, nothing says that stop()
  // returns.
  TermId Compared = S.Compared;
  // `require(threads <= 1024)` is in no arm.
  auto MayBeOutcome = [&](Register R) {
    std::optional<Wide> Known = exactly(S, read(S, R).Id);
    return Terms[read(S, R).Id].Type == BoolType || Known == 0 || Known == 1;
  };
  if (Compared != NoIndex && (IsInArm || any_of(I.arguments(), MayBeOutcome))) {
    // A hidden constant stands for all that were compared after it, too.
    std::optional<Wide> Number =
        Terms.isConstant(Compared) ? exactly(S, Compared) : std::nullopt;
    S.History.Shown =
        Out.Shown.add(S.History.Shown, {Number, I.Place, /*IsTested=*/true});
    S.Compared = NoIndex;
  }
  // Nor does it in `if (tile > 32) stop("too wide");`.
  if (!Callee.NeverReturns && !IsMuted)
    passCheckOf(S, ArmTests);
  return MayValidate;
}
