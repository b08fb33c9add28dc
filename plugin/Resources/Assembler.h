//===- Assembler.h - Kernel figures from PTX, by running ptxas --*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_RESOURCES_ASSEMBLER_H
#define OCCUPANCY_GUARD_RESOURCES_ASSEMBLER_H

#include "Resources/Cubin.h"

namespace occupancy {

struct PtxModule {
  std::string Text;
  /// For ptxas, separated by spaces.
  std::string Options;
  /// What the text was compiled for; only its variant matters.
  Arch Target;
};

/// Assembles \p Ptx for \p Gpu with the program \p Ptxas. The kernels have
/// their spills.
llvm::Expected<Cubin> assemble(llvm::StringRef Ptxas, const PtxModule &Ptx,
                               Arch Gpu);

/// A limit to put on a kernel, in place of any that it has.
struct KernelBound {
  enum {
    /// As __launch_bounds__(Value).
    ThreadsPerBlock,
    /// As __maxnreg__(Value).
    RegistersPerThread,
    /// The kernel keeps its own bounds.
    Unchanged
  } Kind;
  unsigned Value;
};

bool definesKernel(llvm::StringRef PtxText, llvm::StringRef Symbol);

/// What the kernel \p Symbol becomes under \p Bound. Only it is assembled.
llvm::Expected<Kernel> assembleUnderBound(llvm::StringRef Ptxas,
                                          const PtxModule &Ptx, Arch Gpu,
                                          llvm::StringRef Symbol,
                                          KernelBound Bound);

} // namespace occupancy

#endif
