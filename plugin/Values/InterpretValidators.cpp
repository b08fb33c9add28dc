//===- InterpretSafeguards.cpp - Validators and fallbacks -----------------===//
//
// Notes what may keep a program from a bad launch, or make up for a refused
// one. None of it changes a value; it can only keep a failure from being an
// error.
//
//===----------------------------------------------------------------------===//

#include "Library/CallNames.h"
#include "Values/Evaluator.h"
#include "Values/Interpreter.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace occupancy;
using Effects = Function::Effects;

constexpr size_t MaxShownNumbers = 32, MaxCellsShown = 16;

/// After a refused launch, a program may do the work with these, fetch the data
/// to do it on the host, or start again in another mode.
bool Interpreter::canStandInForLaunch(const Function &Callee) {
  StringRef Name = Callee.Name;
  if (is_contained({"memset", "memcpy", "memmove"}, Name))
    return true;
  if (Callee.CallEffects == Effects::Library)
    return replacesProgram(Name) || isArrayAlgorithm(Name);
  return Callee.CallEffects >= Effects::Cuda && worksOnDeviceArray(Name);
}

bool Interpreter::isInDestructor() const {
  return any_of(Stack, [](const Frame &Running) {
    return StringRef(Running.F.Name).starts_with("~");
  });
}

void Interpreter::noteStandIn(const Instruction &I, const State &S) {
  if (IsMuted)
    return;
  SmallVector<Formula, 0> &Made = Out.SkippedCalls[Stack.front().ContextIndex];
  // A destructor that runs after a failure runs after a success too.
  if (isInDestructor()) {
    auto [Entry, IsNew] = CleanUps.try_emplace(&I, Made.size());
    if (IsNew)
      Made.push_back(Never);
    Made[Entry->second] =
        Out.Formulas.either(Made[Entry->second], S.Conditions);
  } else if (Made.empty() || Made.back() != S.Conditions) {
    Made.push_back(S.Conditions);
  }
}

bool Interpreter::isOtherWork(const Instruction &I, uint32_t Callee, State &S) {
  // Whatever its name, `complain(status)` only tells of the failure.
  auto IsStatus = [&](Register R) {
    TermId Argument = read(S, R).Id;
    return Terms[Argument].Sources == FromStatus ||
           ErrorTexts.contains(Argument);
  };
  return (Callee == NoIndex || Indexed.soundsLikeWork(Callee)) &&
         none_of(I.arguments(), IsStatus);
}

void Interpreter::noteOtherWork(OtherWork New) {
  if (IsMuted || isInDestructor())
    return;
  auto &Noted = Out.OtherWorks[Stack.front().ContextIndex];
  if (Noted.empty() || Noted.back().Runs != New.Runs)
    Noted.push_back(New);
}

void Interpreter::noteExit(const Instruction &I, StringRef Callee, State &S) {
  bool Exits = isExit(Callee) && I.Operands.size() == 1 &&
               exactly(S, read(S, I.Operands[0]).Id).value_or(0) == 0;
  // Another program decides the status, or a handler does after an abort.
  bool HandsOver =
      replacesProgram(Callee) ||
      is_contained({"pthread_exit", "set_terminate", "signal", "sigaction"},
                   Callee);
  if ((!Exits && !HandsOver) || IsMuted || S.History.IsHypothetical)
    return;
  Formula &Known = Out.Exits[Stack.front().ContextIndex];
  Known = Out.Formulas.either(Known, S.Conditions);
}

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

void Interpreter::noteComparison(State &S, TermId A, TermId B) {
  ScalarType Type = Terms[A].Type;
  if (Type.IsPointer || Type.IsFloat || Type == BoolType)
    return;
  std::optional<Wide> Left = exactly(S, A);
  std::optional<Wide> Right = Left ? exactly(S, B) : std::nullopt;
  if (!Right)
    return;
  if (Wide Larger = std::max(*Left, *Right);
      Larger == 0 || Larger > LargestSelector)
    S.Compared = Terms.constant(Larger, Type);
}

void Interpreter::show(State &S, ShownNumber New) {
  size_t Count = 0;
  for (uint32_t At = S.History.Shown; At != NoIndex; At = Out.Shown[At].Earlier)
    if (Out.Shown[At].Number == New.Number || ++Count == MaxShownNumbers)
      return;
  New.Earlier = std::exchange(S.History.Shown, Out.Shown.size());
  Out.Shown.push_back(New);
}

void Interpreter::keepStatuses(TermId Id) {
  if (Terms[Id].Sources & FromStatus)
    forEachLeaf(Terms, Id, [&](TermId Part) { Out.KeptStatuses.insert(Part); });
}

bool Interpreter::showNumbers(const Instruction &I, uint32_t Callee, State &S) {
  bool ShowsSize = false;
  auto Show = [&](TermId Id) {
    if (Terms[Id].Type.IsPointer || Terms[Id].Type.IsFloat ||
        Terms[Id].Type == BoolType || Terms[Id].Sources == FromStatus)
      return;
    std::optional<Wide> Number = exactly(S, Id);
    bool IsSelector = Number && *Number != 0 && *Number <= LargestSelector;
    // `names.at(mode)` may reject an input, even once it is known to be 3.
    ShowsSize |= !IsSelector || Terms[Id].Sources & FromInput;
    if (Number && !IsSelector)
      show(S, {int64_t(*Number), Callee, I.Place});
  };
  for (Register R : I.arguments()) {
    TermId Argument = read(S, R).Id;
    Show(Argument);
    if (Terms[Argument].Type.IsPointer)
      for (const Cell &C : Heap.cellsIn(S, Terms.pointer(Argument).Bounds)
                               .take_front(MaxCellsShown))
        if (!C.IsFill)
          Show(C.Held.Id);
  }
  return ShowsSize;
}

/// A status in an error_code or a map can be tested without it showing.
void Interpreter::keepStatusesIn(const Instruction &I, State &S) {
  for (Register R : I.arguments()) {
    keepStatuses(read(S, R).Id);
    for (const Cell &C : Heap.cellsIn(S, Terms.pointer(read(S, R).Id).Bounds)
                             .take_front(MaxCellsShown))
      keepStatuses(C.Held.Id);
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
                                 State &S) {
  bool IsSkipped = !Callee.Blocks.empty();
  bool IsArbitrary = Callee.CallEffects == Effects::Arbitrary;
  // `validate(2048)` may fail for the very reason that the launch would.
  bool Rejects = IsSkipped ? Graph.mayNotReturn(Index)
                           : IsArbitrary || (Callee.MayThrow &&
                                             rejectsArguments(Callee.Name));
  if (!IsSkipped &&
      ((Rejects && !IsArbitrary) ||
       StringRef(Callee.Name).starts_with("cudaGetDeviceProperties")))
    passCheckOf(S, map_to_vector(I.arguments(),
                                 [&](Register R) { return read(S, R).Id; }));
  bool MayValidate = !OnlyAsks && Rejects && showNumbers(I, Index, S);
  if (!mayBeFatal(I, Index, Callee, S))
    return MayValidate;
  // In `if (threads > 1024) stop("too wide");`, nothing says that stop()
  // returns.
  if (S.Compared != NoIndex)
    show(S, {int64_t(Terms.number(std::exchange(S.Compared, NoIndex))), Index,
             I.Place, /*IsTested=*/true});
  // Nor does it in `if (tile > 32) stop("too wide");`.
  if (!Callee.NeverReturns && !IsMuted)
    passCheckOf(S, ArmTests);
  return MayValidate;
}

void Interpreter::noteErrorText(State &S, const Instruction &I, TermId Result) {
  if (!Terms.is(Result, Leaf::Kind::Lost))
    return;
  for (Register R : I.arguments()) {
    TermId Argument = Terms.withoutCasts(read(S, R).Id);
    if (Terms.is(Argument, Leaf::Kind::Status))
      ErrorTexts[Result] = Argument;
    else if (auto Found = ErrorTexts.find(Argument); Found != ErrorTexts.end())
      ErrorTexts.try_emplace(Result, TermId(Found->second));
  }
}
