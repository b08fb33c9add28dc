//===- IndexedProgram.h - What all walks of a program share -----*- C++ -*-===//
//
// A program is interpreted for each GPU and each sample. What follows from its
// text alone is worked out once.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_VALUES_INDEXEDPROGRAM_H
#define OCCUPANCY_GUARD_VALUES_INDEXEDPROGRAM_H

#include "Ir/OutsideUses.h"
#include "Library/Models.h"
#include "Values/Schedule.h"
#include "Values/Walk.h"
#include "llvm/ADT/SmallSet.h"
#include <map>

namespace occupancy {

/// Whether \p F is the project's own way to end, in a file that is not seen.
inline bool isUnseenEnding(const Function &F) {
  return F.Blocks.empty() && F.NeverReturns &&
         F.CallEffects == Function::Effects::Arbitrary;
}

/// Whether a call of \p F does not come back, and yet need not be a failure.
bool handsOverProgram(const Function &F);

class IndexedProgram {
public:
  IndexedProgram(const Program &Code, ClosedSymbols IsClosed);

  const Schedule &scheduleOf(uint32_t FunctionIndex) {
    return Schedules
        .try_emplace(FunctionIndex, Code.Functions[FunctionIndex], *this)
        .first->second;
  }
  /// What a call of a function that is not followed may do for a refused
  /// launch; nothing if it only reports or cleans up.
  std::optional<HostWork::Kind> workOf(uint32_t FunctionIndex);
  /// Whether the function asks for the last error before it launches anything,
  /// and can go on after one: `~Guard() { if (cudaGetLastError()) retry(); }`
  bool mayHandleEarlierError(uint32_t FunctionIndex);
  /// Whether a function that code outside the launch program calls does so.
  bool hasUnlistedErrorHandler();
  /// Whether any function does so, and may launch, perhaps through a pointer.
  bool hasRelaunchingErrorHandler();
  /// Whether \p B may end the program, and not with a failure.
  bool mayEndWithSuccess(const Function &F, const Block &B) const;
  bool mayChange(HiddenState Which) const {
    return ChangedStates.contains(Which);
  }

  const Program &Code;
  /// For each of Program::Names, the first that reads the same. Two files'
  /// getenv("TILE") must be one input.
  std::vector<uint32_t> FirstName;
  const CallGraph Graph;
  OutsideUses Outside;
  /// The unseen functions whose name says that they may not return.
  llvm::BitVector SoundsFatal;
  /// The unseen functions whose name says that they may expect an error.
  llvm::BitVector SoundsLikeExpectation;
  /// The unseen functions whose name says that they may reject an argument.
  llvm::BitVector SoundsLikeValidation;
  /// The CUDA functions whose failure is an ordinary answer.
  llvm::BitVector IsProbe;
  /// The functions that lead to an exit(0). Unlike exit(1) after an error
  /// check, that may be how the program is meant to end.
  llvm::BitVector MayExitWithSuccess;
  /// The functions that lead to a `throw`, or to code that is not known.
  llvm::BitVector MayThrowOnPurpose;
  /// The functions that lead to a seek, a rewind or the like.
  llvm::BitVector MaySeek;
  /// The functions that lead to a cudaGetLastError() or the like.
  llvm::BitVector MayAskForError;
  /// The functions that compare a kernel's output, and fail if it is wrong.
  llvm::BitVector ChecksResults;
  /// The functions that are defined in the user's own files.
  llvm::BitVector IsOwnCode;
  /// Code that was not analysed may set or reject a variable.
  bool OthersUseEnvironment = false;

private:
  void findStatusParameters();
  /// The operand of \p I that the program may exit with, or NoIndex.
  Register exitStatusIn(const Instruction &I) const;
  bool callsExitWithZero(const Function &F, const Block &B) const;

  /// For exit(), and `void finish(int code) { exit(code); }`: the position of
  /// the parameter that becomes the program's status.
  llvm::DenseMap<uint32_t, uint32_t> StatusParameters;
  std::map<uint32_t, Schedule> Schedules;
  llvm::DenseMap<uint32_t, std::optional<HostWork::Kind>> KindsOfWork;
  llvm::DenseMap<uint32_t, bool> HandlesEarlierError;
  std::optional<bool> HasUnlistedErrorHandler, HasRelaunchingErrorHandler;
  llvm::SmallSet<HiddenState, 4> ChangedStates;
  /// An error handler behind a pointer may call exit(0) or longjmp().
  bool HandlerMayEndWell = false;
};

} // namespace occupancy

#endif
