//===- Members.h - A file, or each member of an archive ---------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_RESOURCES_MEMBERS_H
#define OCCUPANCY_GUARD_RESOURCES_MEMBERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace occupancy {

using FileBuffers = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

/// Maps \p Path without reading it. An error names the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
mapFile(llvm::StringRef Path);

/// Visits each member of the archive \p File, or else \p File itself with an
/// empty member name. A thin archive's members are mapped into \p Opened. An
/// error names the file and the member.
llvm::Error
forEachMember(llvm::MemoryBufferRef File, FileBuffers &Opened,
              llvm::function_ref<llvm::Error(llvm::MemoryBufferRef,
                                             llvm::StringRef Member)>
                  Visit);

} // namespace occupancy

#endif
