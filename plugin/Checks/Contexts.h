//===- Contexts.h - One finding for the callers that agree ------*- C++ -*-===//
//
// Sixteen layers of functions that each call the next twice reach a launch in
// 65,536 ways. Those with the same result become one finding, which keeps the
// shortest chain of calls and a count.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_CHECKS_CONTEXTS_H
#define OCCUPANCY_GUARD_CHECKS_CONTEXTS_H

#include "Record/Finding.h"
#include "Values/Walk.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace occupancy {

/// Adds to a finding the contexts that repeat its own, and so were not run.
class ContextCounter {
public:
  ContextCounter(const Program &Source, const Walk &Paths);
  void addRepeats(uint32_t ContextIndex, Finding &F);

private:
  uint64_t countOf(uint32_t ContextIndex);

  const Program &Source;
  llvm::ArrayRef<Context> Contexts;
  llvm::DenseMap<uint32_t, llvm::SmallSetVector<uint32_t, 1>> RepeatsOf;
  llvm::DenseMap<uint32_t, uint64_t> Counts;
};

class FindingMerger {
public:
  void add(Finding New);
  /// In the order in which they were first added.
  std::vector<Finding> take() { return std::move(Findings); }

private:
  std::vector<Finding> Findings;
  /// By launch, kernel, GPU and verdict.
  std::map<std::tuple<Location, std::string, std::string, Arch, Verdict>,
           llvm::SmallVector<size_t, 1>>
      Indices;
};

} // namespace occupancy

#endif
