//===- State.h - One path through a launch program --------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_VALUES_STATE_H
#define OCCUPANCY_GUARD_VALUES_STATE_H

#include "Values/Constraints.h"
#include "Values/ExtentSet.h"
#include "Values/Memory.h"
#include "Values/ShownNumbers.h"

namespace occupancy {

/// What has happened on a path, apart from values.
struct Events {
  /// Code that is not in the program may have run since the start.
  bool RanUnseenCode = false;
  /// The path tested something that an earlier call could have left behind.
  bool TestedStorage = false;
  /// A stream has been given a host function, which any CUDA call may wait for.
  bool QueuedCallback = false;
  /// The kernel whose attribute was set last, if no unseen code ran since.
  TermId LastConfigured = NoIndex;
  /// The environment's number for a request that it refused, and that no launch
  /// has followed yet.
  uint32_t Refusal = NoIndex;
  /// The place of a library's check at which the real path ends the program.
  uint32_t FailedCheck = NoIndex;
  /// The path pretends that FailedCheck, or else Refusal, did not happen, to
  /// find the launch that it kept the real path from.
  bool IsHypothetical = false;
  /// The ordinal that the path last made current, or NoIndex if it set none.
  TermId Device = NoIndex;
  static constexpr TermId SeveralDevices = NoIndex - 1;
  /// Unseen code has made a number from constants, as `roundUp(2000)` does. Any
  /// number that is lost since may be a constant too.
  bool HidesConstants = false;
  /// A read may now give what an earlier one did, or describe the machine.
  bool ReadsAreNotFree = false;
  /// A file has been written whose path was built at run time.
  bool WroteToBuiltPath = false;
  ShownNumbers::List Shown = NoIndex;

  bool operator==(const Events &) const = default;

  /// Keeps what may have happened here or in \p Other, apart from Shown.
  void join(const Events &Other) {
    RanUnseenCode |= Other.RanUnseenCode;
    TestedStorage |= Other.TestedStorage;
    QueuedCallback |= Other.QueuedCallback;
    if (LastConfigured != Other.LastConfigured)
      LastConfigured = NoIndex;
    Refusal = std::min(Refusal, Other.Refusal);
    if (Device != Other.Device)
      Device = SeveralDevices;
    HidesConstants |= Other.HidesConstants;
    ReadsAreNotFree |= Other.ReadsAreNotFree;
    WroteToBuiltPath |= Other.WroteToBuiltPath;
  }
};

struct State {
  /// The key of a register in no frame: what cudaGetLastError() would return.
  static constexpr uint32_t LastErrorKey = 0, FirstFrameKey = 1;

  /// The live registers of all frames, sorted.
  std::vector<std::pair<uint32_t, Value>> Registers;
  /// A kernel's attributes are kept as its bytes, one per attribute.
  Memory Bytes;
  Constraints Known;
  /// The bytes that unseen code, and that kernels, have been given a way to.
  ExtentSet Escaped, OnDevice;
  Formula Conditions = Always;
  Events History;
  /// The larger of the two constants that the path compared last, until it
  /// calls unseen code. If it is no constant, it may be a hidden one.
  TermId Compared = NoIndex;

  const Value *find(uint32_t Key) const {
    size_t At = position(Key);
    return At != Registers.size() && Registers[At].first == Key
               ? &Registers[At].second
               : nullptr;
  }
  void set(uint32_t Key, Value V) {
    size_t At = position(Key);
    if (find(Key))
      Registers[At].second = V;
    else
      Registers.insert(Registers.begin() + At, {Key, V});
  }
  void forget(uint32_t Key) {
    if (find(Key))
      Registers.erase(Registers.begin() + position(Key));
  }
  size_t position(uint32_t Key) const {
    return llvm::partition_point(
               Registers, [Key](const auto &R) { return R.first < Key; }) -
           Registers.begin();
  }
};

using States = std::vector<State>;

} // namespace occupancy

#endif
