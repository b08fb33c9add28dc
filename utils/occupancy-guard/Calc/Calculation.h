//===- Calculation.h - One launch on one GPU, worked out --------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_CALC_CALCULATION_H
#define OCCUPANCY_GUARD_CALC_CALCULATION_H

#include "Gpu/Occupancy.h"
#include "llvm/Support/JSON.h"

namespace occupancy {

struct Question {
  unsigned RegistersPerThread = 0;
  /// Absent to ask for the best size.
  std::optional<Dim3> Block;
  uint64_t StaticSharedBytes = 0, DynamicSharedBytes = 0;
  /// Dynamic bytes, on top of DynamicSharedBytes.
  uint64_t SharedBytesPerThread = 0;
  unsigned Barriers = 0;
  std::optional<unsigned> CarveoutPercent;

  BlockDemand demand(uint64_t Threads) const;
};

struct Calculation {
  Calculation(const Question &Asked, Arch Name, const Limits &Gpu);

  const Question &Asked;
  Arch Name;
  const Limits &Gpu;
  /// Zero if no block launches.
  unsigned LargestBlock, BestBlock;
  BlockDemand Demand;
  Occupancy Result;
  /// Why the launch is refused; empty if it is not.
  std::string Refusal;

  bool launches() const { return Refusal.empty(); }
  bool needsOptIn() const;
};

/// Why \p Gpu refuses \p Demand; empty if it does not.
std::string explainRefusal(const Limits &Gpu, const BlockDemand &Demand);

/// Writes \p Percent to two decimal places.
void writePercent(llvm::json::OStream &Out, llvm::StringRef Key,
                  double Percent);

/// The top level repeats the GPU with the lowest occupancy.
void printJson(llvm::ArrayRef<Calculation> Calculations, llvm::raw_ostream &OS);

/// The answer, then each limit's arithmetic.
void printWorking(const Calculation &C, llvm::raw_ostream &OS);

/// Occupancy against block size.
void printCurve(const Calculation &C, llvm::raw_ostream &OS);

} // namespace occupancy

#endif
