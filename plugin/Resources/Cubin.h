//===- Cubin.h - The kernels in one cubin -----------------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_RESOURCES_CUBIN_H
#define OCCUPANCY_GUARD_RESOURCES_CUBIN_H

#include "Record/Kernel.h"

namespace occupancy {

struct Cubin {
  Arch Target;
  /// An input of a device link, which decides the figures.
  bool IsRelocatable = false;
  /// Without spills, which a cubin does not record.
  std::vector<Kernel> Kernels;
};

bool isCubin(llvm::StringRef Bytes);

llvm::Expected<Cubin> readCubin(llvm::StringRef Bytes);

} // namespace occupancy

#endif
