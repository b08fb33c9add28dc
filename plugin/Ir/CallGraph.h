//===- CallGraph.h - Which functions can lead where -------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_IR_CALLGRAPH_H
#define OCCUPANCY_GUARD_IR_CALLGRAPH_H

#include "Ir/Function.h"
#include "llvm/ADT/BitVector.h"

namespace occupancy {

bool callsThroughPointer(const Function &F);

class CallGraph {
public:
  explicit CallGraph(const Program &P);

  /// Whether the function can launch, configure or pass on a kernel.
  bool handlesKernels(uint32_t Index) const { return HandlesKernels[Index]; }
  bool mayLaunch(uint32_t Index) const { return MayLaunch[Index]; }
  /// Whether the function can throw or end the program, or calls one that the
  /// program does not define.
  bool mayNotReturn(uint32_t Index) const { return MayNotReturn[Index]; }
  /// Whether another function calls it by name.
  bool isCalled(uint32_t Index) const { return IsCalled[Index]; }
  llvm::ArrayRef<uint32_t> calleesOf(uint32_t Index) const {
    return Callees[Index];
  }
  /// Also those that only take its address.
  llvm::ArrayRef<uint32_t> callersOf(uint32_t Index) const {
    return Callers[Index];
  }
  /// The functions that \p Starts call or take the address of, transitively;
  /// a start is included only if it is among them.
  llvm::BitVector reachableFrom(llvm::ArrayRef<uint32_t> Starts) const {
    return closure(Callees, Starts);
  }
  /// \p Functions, and all that they can lead to.
  llvm::BitVector withCallees(llvm::ArrayRef<uint32_t> Functions) const {
    return closureWithStarts(Callees, Functions);
  }
  /// \p Functions, and all that can lead to one of them.
  llvm::BitVector withCallers(llvm::ArrayRef<uint32_t> Functions) const {
    return closureWithStarts(Callers, Functions);
  }

private:
  using Edges = std::vector<llvm::SmallVector<uint32_t, 2>>;
  static llvm::BitVector closure(const Edges &Graph,
                                 llvm::ArrayRef<uint32_t> Starts);
  static llvm::BitVector closureWithStarts(const Edges &Graph,
                                           llvm::ArrayRef<uint32_t> Starts);

  Edges Callees, Callers;
  llvm::BitVector HandlesKernels, MayLaunch, MayNotReturn, IsCalled;
};

} // namespace occupancy

#endif
