//===- Runtime.h - What the CUDA runtime does on one GPU --------*- C++ -*-===//
//
// Answers the interpreter's device queries and runtime calls, and writes down
// what arrives at each launch. The members are defined in the Runtime*.cpp
// files, by subject.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CUDA_RUNTIME_H
#define OCCUPANCY_GUARD_CUDA_RUNTIME_H

#include "Cuda/DeviceProperty.h"
#include "Cuda/Trace.h"
#include "Values/Interpreter.h"

namespace occupancy {

class Runtime final : public Environment {
public:
  Runtime(IndexedProgram &Indexed, const Machine &On, Trace &Out);
  void run(llvm::function_ref<bool(uint32_t)> IsWanted) { Run.run(IsWanted); }
  void runSample(const Sample &Chosen, ArrivalTest IsLast) {
    EndsPath = IsLast;
    Run.runSample(Chosen);
  }

private:
  // RuntimeCalls.cpp
  bool execute(const Instruction &I, State &S, States &Forks) override;
  size_t checkpoint() const override { return Out.Arrivals.size(); }
  void rollBack(size_t Checkpoint) override { Out.Arrivals.resize(Checkpoint); }
  bool lostSizeToLoop(size_t Checkpoint) const override;

  TermId deviceProperty(const DeviceProperty &Property, ScalarType Type);
  TermId firstDevice(const State &S);
  /// Returns the call's status.
  TermId runtimeCall(const Instruction &I, State &S, States &Forks);
  TermId setAttribute(const Instruction &I, State &S, States &Forks);
  void kernelAttributes(const Instruction &I, State &S);
  void noteSetting(const State &S, uint32_t KernelIndex, unsigned Which,
                   Value Amount);
  void activeBlocks(const Instruction &I, State &S, States &Forks);
  void bestBlockSize(const Instruction &I, State &S);
  /// Marks \p S as refused, and returns a path that pretends it was not.
  std::optional<State> refuse(const Instruction &I, State &S, TermId KernelId);
  std::optional<unsigned> ptxVersion() const;
  const Kernel *figuresOf(TermId KernelId);
  uint32_t kernelIndexOf(TermId KernelId) const;
  const Value *attribute(const State &S, TermId KernelId, unsigned Which) const;
  /// Where \p S keeps an attribute of a kernel, for its current device.
  Extent attributeSlot(const State &S, TermId KernelId, unsigned Which) const;
  /// The dynamic shared bytes that the kernel may have on this path.
  Range allowedSharedBytes(const State &S, TermId KernelId,
                           const Kernel &K) const;
  TermId deviceValue(ScalarType Type, Range Bounds, llvm::StringRef Name);

  // RuntimeLaunches.cpp
  /// Returns whether the path goes on.
  bool launch(const Instruction &I, State &S);
  TermId statusOfLaunch(const Instruction &I, State &S);
  Quantity quantity(const State &S, Value V) const;
  std::optional<Quantity> optInOnOtherDevice(const State &S,
                                             TermId KernelId) const;
  Range countThreads(const State &S, llvm::ArrayRef<TermId> Axes) const;
  void readLaunchAttributes(const Instruction &I, State &S, Configuration &C);
  std::optional<Range> blocksPerSm(const State &S,
                                   llvm::ArrayRef<TermId> Grid) const;

  const Program &P;
  const Machine &On;
  Trace &Out;
  ArrivalTest EndsPath = nullptr;
  Interpreter Run;
  TermPool &Terms = Run.Terms;
  Store &Heap = Run.Heap;
  TermId SmCount, DeviceCount;
  /// The ordinal that is current when an entry point other than main starts.
  TermId FirstDevice;
};

} // namespace occupancy

#endif
