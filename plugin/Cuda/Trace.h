//===- Trace.h - The configurations that reach each launch ------*- C++ -*-===//
//
// What interpreting a launch program on one GPU yields. It covers every run of
// the program: whatever the interpreter could not follow is either a wider
// range or a lost site.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CUDA_TRACE_H
#define OCCUPANCY_GUARD_CUDA_TRACE_H

#include "Record/Kernel.h"
#include "Values/Constraints.h"
#include "Values/IndexedProgram.h"
#include "Values/Walk.h"

namespace occupancy {

/// The numbers of cudaFuncAttribute that launches depend on.
enum KernelAttribute : unsigned {
  MaxDynamicSharedBytes = 8,
  SharedCarveout = 9,
  RequiredClusterWidth = 11,
  RequiredClusterDepth = 13,
  NonPortableClusters = 14,
  NumKernelAttributes = 32,
};

/// The most SMs that a card is taken to have.
constexpr unsigned MostSms = 256;

struct Quantity : Range {
  /// Index into Program::Places of where it got its value.
  uint32_t Origin = NoIndex;
  TermId Term = NoIndex;
};

/// What one path passes to a launch.
struct Configuration {
  enum class Presence : uint8_t { No, Maybe, Yes };

  TermId Kernel = NoIndex;
  std::array<Quantity, 3> Grid, Block;
  /// The product of Block, which may be tighter than its axes suggest.
  Quantity Threads;
  Quantity SharedBytes;
  Presence IsCooperative = Presence::No, HasCluster = Presence::No;
  std::array<Quantity, 3> Cluster;
  /// For a cooperative grid: the product of Grid.
  TermId Blocks = NoIndex;
  /// For a cooperative grid: the numbers of SMs with which a card gets here.
  Range Sms;
  /// For a cooperative grid that follows the number of SMs: its blocks per SM.
  std::optional<Range> BlocksPerSm;

  /// The kernel's attributes, if this path has set them.
  std::optional<Quantity> OptInBytes, AllowsLargeClusters, CarveoutPercent;
  /// The path opted in while another device was current, and not on this one.
  std::optional<Quantity> OptInOnOtherDevice;
  /// The opt-in was for this very number of bytes, whatever it is.
  bool OptInIsSharedBytes = false;
  /// Nothing unseen has run since this kernel's attributes were set.
  bool AttributesAreCurrent = false;
  /// The path starts at main, and shows all that has happened since.
  bool IsWholeHistory = false;
  /// The path tested storage, as code behind a once-flag does.
  bool MayFollowEarlierCall = false;
  bool IsDoubtful = false;
  Formula Conditions = Always;
  /// What the path has learned; null if all sizes are exact.
  std::shared_ptr<const Constraints> Known;
  /// What the program sees if it asks how the launch went.
  TermId Status = NoIndex;
  /// Status was made for this launch, and not for an earlier call.
  bool HasOwnStatus = false;
  ShownNumbers::List Shown = NoIndex;
  /// The place of a library's check that ends the program before the launch.
  uint32_t FailedCheck = NoIndex;

  /// The three axes of the grid, those of the block, and the shared bytes.
  std::array<const Quantity *, 7> sizes() const {
    return {&Grid[0],  &Grid[1],  &Grid[2],    &Block[0],
            &Block[1], &Block[2], &SharedBytes};
  }
};

struct Arrival {
  uint32_t Site = 0, ContextIndex = 0;
  /// Index into Program::Kernels, or NoIndex if decided at run time.
  uint32_t KernelIndex = NoIndex;
  /// Index into Trace::Refusals of one that keeps the real path from here.
  uint32_t BehindRefusal = NoIndex;
  Configuration Config;
};

/// An opt-in that the GPU refuses, or an occupancy call that answers zero.
struct Refusal {
  uint32_t Place = NoIndex, KernelIndex = NoIndex;
  /// The program goes on to launch something.
  bool HasFallback = false;
};

/// A cudaFuncSetAttribute that succeeds on some path.
struct Setting {
  /// NoIndex if it may be for any kernel whose address was lost.
  uint32_t KernelIndex = 0;
  unsigned Attribute = 0;
  Quantity Amount;
  /// It runs at a time that no path from main shows.
  bool IsOutsideMain = false;
};

struct Trace : Walk {
  std::vector<Arrival> Arrivals;
  std::vector<Refusal> Refusals;
  std::vector<Setting> Settings;
  /// Otherwise, the trace holds for every GPU.
  bool DependsOnGpu = false;
  /// The card's number of SMs.
  TermId SmCount = NoIndex;
};

/// The GPU that a program is interpreted for.
struct Machine {
  const Limits &Gpu;
  /// What the loaded code was compiled for.
  std::optional<Arch> Image;
  /// For each of Program::Kernels, its final figures or null.
  llvm::ArrayRef<const Kernel *> Kernels;
};

/// Interprets \p P from each entry point for which \p IsWanted holds.
Trace interpret(IndexedProgram &P, const Machine &On,
                llvm::function_ref<bool(uint32_t FunctionIndex)> IsWanted);

using ArrivalTest = llvm::function_ref<bool(const Arrival &)>;

/// Interprets only the runs in \p Chosen, each up to an arrival that \p IsLast.
Trace interpretSample(IndexedProgram &P, const Machine &On,
                      const Sample &Chosen, ArrivalTest IsLast);

/// Prints a line for each path to each launch, with \p Prefix before it.
void printTrace(llvm::raw_ostream &OS, const Program &P, const Trace &Paths,
                llvm::StringRef Prefix);

} // namespace occupancy

#endif
