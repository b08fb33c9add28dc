//===- DeviceCode.h - The fat binaries in a file ----------------*- C++ -*-===//
//
// Opens an object, archive, shared library, executable, fat binary or cubin.
// Resources/Loader.h turns the result into one GPU's kernels.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_RESOURCES_DEVICECODE_H
#define OCCUPANCY_GUARD_RESOURCES_DEVICECODE_H

#include "Resources/Cubin.h"
#include "Resources/FatBinary.h"
#include "llvm/Support/MemoryBuffer.h"

namespace occupancy {

class DeviceCode {
public:
  /// A host binary without device code is no error: it has no fat binaries.
  static llvm::Expected<DeviceCode> open(llvm::StringRef Path);
  static llvm::Expected<DeviceCode>
  open(std::unique_ptr<llvm::MemoryBuffer> File);

  /// Whether \p Bytes begin like a file that open() reads.
  static bool recognizes(llvm::StringRef Bytes);

  /// A bare cubin counts as a fat binary with one image.
  llvm::ArrayRef<FatBinary> fatBinaries() const { return FatBinaries; }

  /// What any image was compiled for, ascending.
  std::vector<Arch> targets() const;

  /// Reads one of this file's ImageKind::Cubin images. A caller that reads
  /// many saves time by passing the same \p Scratch. Thread-safe.
  llvm::Expected<Cubin> readKernels(const Image &Code,
                                    llvm::SmallVectorImpl<char> &Scratch) const;

private:
  llvm::Error addFile(llvm::MemoryBufferRef Bytes, llvm::StringRef Member);
  llvm::Error addHostObject(llvm::MemoryBufferRef Bytes,
                            llvm::StringRef Member);
  llvm::Error addOffloadImages(llvm::StringRef Bytes, llvm::StringRef Member);
  llvm::Error addFatBinaries(llvm::StringRef Bytes, bool IsRelocatable,
                             llvm::StringRef Member);
  void releasePages() const;

  /// What the images point into: the file, then any copies and members.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Files;
  std::vector<FatBinary> FatBinaries;
};

} // namespace occupancy

#endif
