//===- IndexedProgram.cpp - What all walks of a program share -------------===//

#include "Values/IndexedProgram.h"
#include "Ir/ResultChecks.h"
#include "Library/CallNames.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace occupancy;

/// \p R, and the registers of \p F that are copied or cast into it.
static SmallSetVector<Register, 4> originsOf(const Function &F, Register R) {
  SmallSetVector<Register, 4> Origins;
  Origins.insert(R);
  for (size_t Next = 0; Next != Origins.size(); ++Next)
    for (const Block &B : F.Blocks)
      for (const Instruction &I : B.Instructions)
        if (I.Result == Origins[Next] &&
            (I.Op == Opcode::Copy || I.Op == Opcode::Cast))
          Origins.insert(I.Operands[0]);
  return Origins;
}

/// Whether \p F may compute 0 into \p Status, as in `exit(failures)`.
/// An error code is taken to be a failure, and a parameter is up to the caller.
static bool mayComputeZero(const Program &Code, const Function &F,
                           Register Status) {
  auto Origins = originsOf(F, Status);
  auto MayGiveZero = [&](const Instruction &I) {
    if (!Origins.contains(I.Result))
      return false;
    if (I.Op == Opcode::Constant)
      return I.Number == 0;
    if (I.Op == Opcode::Call)
      return !Code.Functions[I.Target].ReturnsStatus;
    return !is_contained(
        {Opcode::Copy, Opcode::Cast, Opcode::RuntimeCall, Opcode::Launch},
        I.Op);
  };
  return any_of(F.Blocks, [&](const Block &B) {
    return any_of(B.Instructions, MayGiveZero);
  });
}

Register IndexedProgram::exitStatusIn(const Instruction &I) const {
  size_t Position = I.Op == Opcode::Call
                        ? StatusParameters.lookup_or(I.Target, NoIndex)
                        : NoIndex;
  return Position < I.Operands.size() ? I.Operands[Position] : NoIndex;
}

void IndexedProgram::findStatusParameters() {
  SmallVector<uint32_t> Exits;
  for (auto [Index, F] : enumerate(Code.Functions))
    if (F.Blocks.empty() && F.NeverReturns && isExit(F.Name)) {
      StatusParameters[Index] = 0;
      Exits.push_back(Index);
    }
  BitVector MayExit = Graph.withCallers(Exits);
  for (size_t Known = 0; std::exchange(Known, StatusParameters.size()) !=
                         StatusParameters.size();)
    for (unsigned Index : MayExit.set_bits()) {
      const Function &F = Code.Functions[Index];
      for (const Block &B : F.Blocks)
        for (const Instruction &I : B.Instructions)
          if (Register Status = exitStatusIn(I); Status != NoIndex)
            for (Register Origin : originsOf(F, Status))
              if (Origin < F.Parameters.size())
                StatusParameters.try_emplace(Index, Origin);
    }
}

bool IndexedProgram::callsExitWithZero(const Function &F,
                                       const Block &B) const {
  return any_of(B.Instructions, [&](const Instruction &I) {
    Register Status = exitStatusIn(I);
    return Status != NoIndex && mayComputeZero(Code, F, Status);
  });
}

bool occupancy::handsOverProgram(const Function &F) {
  auto Ends = [](const Block &B) {
    return B.Terminator == Block::Exit::Abort ||
           B.Terminator == Block::Exit::Throw;
  };
  if (!F.Blocks.empty())
    return F.NeverReturns && none_of(F.Blocks, Ends);
  return isLongJump(F.Name) || replacesProgram(F.Name) ||
         F.Name == "pthread_exit" || isUnseenEnding(F);
}

/// Running out of memory while it writes a message does not count.
static bool throwsOnPurpose(const Function &F) {
  if (F.Blocks.empty() || F.IsDoubtful)
    return F.MayThrow &&
           (F.NeverReturns || F.CallEffects == Function::Effects::Arbitrary);
  return callsThroughPointer(F) || any_of(F.Blocks, [](const Block &B) {
           return B.Terminator == Block::Exit::Throw;
         });
}

static bool asksForError(const Instruction &I) {
  return I.Op == Opcode::RuntimeCall && I.Callee == RuntimeFunction::LastError;
}

static uint32_t somePlaceIn(const Program &Code, const Function &F) {
  for (const Block &B : F.Blocks) {
    for (const Instruction &I : B.Instructions)
      if (I.Place != NoIndex || I.Op == Opcode::Launch)
        return I.Place != NoIndex ? I.Place : Code.Sites[I.Target].Place;
    if (B.Place != NoIndex)
      return B.Place;
  }
  return NoIndex;
}

IndexedProgram::IndexedProgram(const Program &Code, ClosedSymbols IsClosed)
    : Code(Code), Graph(Code), Outside(Code, Graph, IsClosed) {
  DenseMap<StringRef, uint32_t> Firsts;
  for (auto [Index, Name] : enumerate(Code.Names))
    FirstName.push_back(Firsts.try_emplace(Name, Index).first->second);
  findStatusParameters();
  SmallVector<uint32_t> Exiting, Throwing, Seeking, Asking;
  for (auto [Index, F] : enumerate(Code.Functions)) {
    if (std::optional<HiddenState> Changed = hiddenStateChangedBy(F.Name))
      ChangedStates.insert(*Changed);
    if (hiddenStateChangedBy(F.Name) == HiddenState::ReadPosition)
      Seeking.push_back(Index);
    SoundsFatal.push_back(F.Blocks.empty() &&
                          F.CallEffects <= Function::Effects::Library &&
                          soundsFatal(F.Name));
    SoundsLikeExpectation.push_back(F.Blocks.empty() &&
                                    soundsLikeExpectation(F.Name));
    SoundsLikeValidation.push_back(
        F.Blocks.empty() && F.CallEffects == Function::Effects::Arbitrary &&
        soundsLikeValidation(F.Name));
    IsProbe.push_back(F.CallEffects >= Function::Effects::Cuda &&
                      isProbe(F.Name));
    if (throwsOnPurpose(F))
      Throwing.push_back(Index);
    if (any_of(F.Blocks, [](const Block &B) {
          return any_of(B.Instructions, asksForError);
        }))
      Asking.push_back(Index);
    if (handsOverProgram(F) || any_of(F.Blocks, [&, &F = F](const Block &B) {
          return callsExitWithZero(F, B);
        }))
      Exiting.push_back(Index);
  }
  if (any_of(Code.Globals, [](const Global &G) { return G.Name == "environ"; }))
    ChangedStates.insert(HiddenState::Environment);
  bool HasLongJump = any_of(
      Code.Functions, [](const Function &F) { return isLongJump(F.Name); });
  HandlerMayEndWell = HasLongJump || Graph.withCallers(Exiting).anyCommon(
                                         Outside.addressesTaken());
  for (auto [Index, F] : enumerate(Code.Functions))
    if ((HasLongJump || (HandlerMayEndWell && F.NeverReturns)) &&
        callsThroughPointer(F))
      Exiting.push_back(Index);
  MayExitWithSuccess = Graph.withCallers(Exiting);
  // A library may call back, as pthread_once() does.
  if (Graph.withCallers(Seeking).anyCommon(Outside.addressesTaken()))
    for (auto [Index, F] : enumerate(Code.Functions))
      if (F.Blocks.empty() && F.CallEffects == Function::Effects::Library)
        Seeking.push_back(Index);
  MaySeek = Graph.withCallers(Seeking);
  MayAskForError = Graph.withCallers(Asking);
  MayThrowOnPurpose = Graph.withCallers(Throwing);
  for (auto [Index, F] : enumerate(Code.Functions)) {
    ChecksResults.push_back(!MayExitWithSuccess[Index] &&
                            isResultCheck(Code, F));
    uint32_t Place = somePlaceIn(Code, F);
    IsOwnCode.push_back(Place != NoIndex && !Code.Places[Place].IsThirdParty);
  }
}

bool IndexedProgram::mayEndWithSuccess(const Function &F,
                                       const Block &B) const {
  auto ExitsWithParameter = [&](const Instruction &I) {
    Register Status = exitStatusIn(I);
    return Status != NoIndex &&
           *min_element(originsOf(F, Status)) < F.Parameters.size();
  };
  return callsExitWithZero(F, B) ||
         any_of(B.Instructions, ExitsWithParameter) ||
         any_of(B.Instructions, [&](const Instruction &I) {
           return I.Op == Opcode::Call
                      ? MayExitWithSuccess[I.Target]
                      : I.Op == Opcode::CallIndirect && HandlerMayEndWell;
         });
}

bool IndexedProgram::mayHandleEarlierError(uint32_t FunctionIndex) {
  if (!MayAskForError[FunctionIndex] ||
      !HandlesEarlierError.try_emplace(FunctionIndex, false).second)
    return HandlesEarlierError.lookup(FunctionIndex);
  const Schedule &Order = scheduleOf(FunctionIndex);
  for (const Schedule::Step &At : Order.Steps)
    for (const Instruction &I :
         Code.Functions[FunctionIndex].Blocks[At.BlockIndex].Instructions) {
      bool IsCall = I.Op == Opcode::Call;
      if (asksForError(I) ? IsOwnCode[FunctionIndex] && I.Result != NoIndex &&
                                !Order.BeginsWithPlainCheck
                          : IsCall && mayHandleEarlierError(I.Target))
        return HandlesEarlierError[FunctionIndex] = true;
      if (asksForError(I) || I.Op == Opcode::Launch ||
          (IsCall && Graph.mayLaunch(I.Target)))
        return false;
    }
  return false;
}

bool IndexedProgram::hasUnlistedErrorHandler() {
  if (!HasUnlistedErrorHandler)
    HasUnlistedErrorHandler =
        any_of(MayAskForError.set_bits(), [&](unsigned Index) {
          return Code.Functions[Index].HasUnlistedCaller &&
                 mayHandleEarlierError(Index);
        });
  return *HasUnlistedErrorHandler;
}

/// Unlike `CHECK(cudaGetLastError());`, which passes the error to a function or
/// stops on it.
static bool branchesOnLastError(const Function &F) {
  auto Stops = [&](uint32_t Arm) {
    return is_contained({Block::Exit::Abort, Block::Exit::Throw},
                        F.Blocks[Arm].Terminator);
  };
  return any_of(F.Blocks, [&](const Block &B) {
    auto Last = find_if(reverse(B.Instructions), [](const Instruction &I) {
      return I.Op == Opcode::Call || asksForError(I);
    });
    return B.Terminator == Block::Exit::Branch &&
           Last != B.Instructions.rend() && asksForError(*Last) &&
           none_of(B.Successors, Stops);
  });
}

bool IndexedProgram::hasRelaunchingErrorHandler() {
  auto CallsPointer = [](const Block &B) {
    return any_of(B.Instructions, [](const Instruction &I) {
      return I.Op == Opcode::CallIndirect;
    });
  };
  if (!HasRelaunchingErrorHandler)
    HasRelaunchingErrorHandler =
        any_of(MayAskForError.set_bits(), [&](unsigned Index) {
          return branchesOnLastError(Code.Functions[Index]) &&
                 (Graph.mayLaunch(Index) ||
                  any_of(Code.Functions[Index].Blocks, CallsPointer)) &&
                 mayHandleEarlierError(Index);
        });
  return *HasRelaunchingErrorHandler;
}

/// After a refused launch, a program may do the work with these, fetch the data
/// to do it on the host, or start again in another mode.
static bool canStandInForLaunch(const Function &F) {
  if (copiesOrSetsHostBytes(F.Name))
    return true;
  if (F.CallEffects == Function::Effects::Library)
    return replacesProgram(F.Name) || isArrayAlgorithm(F.Name);
  return F.CallEffects >= Function::Effects::Cuda && worksOnDeviceArray(F.Name);
}

static std::optional<HostWork::Kind> findWorkOf(const Function &F) {
  if (canStandInForLaunch(F))
    return HostWork::Kind::StandIn;
  if (F.IsHousekeeping || soundsLikeReport(F.Name) ||
      (F.Blocks.empty() && namesFailure(F.Name)) || soundsLikeCleanUp(F.Name) ||
      (F.CallEffects >= Function::Effects::Cuda && !computesOnDevice(F.Name)))
    return std::nullopt;
  return F.Blocks.empty() && F.CallEffects == Function::Effects::Arbitrary
             ? HostWork::Kind::Undefined
             : HostWork::Kind::Possible;
}

std::optional<HostWork::Kind> IndexedProgram::workOf(uint32_t FunctionIndex) {
  auto [Entry, IsNew] = KindsOfWork.try_emplace(FunctionIndex);
  if (IsNew)
    Entry->second = findWorkOf(Code.Functions[FunctionIndex]);
  return Entry->second;
}
