//===- Precompile.h - Precompiling library headers --------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_PARSE_PRECOMPILE_H
#define OCCUPANCY_GUARD_PARSE_PRECOMPILE_H

#include "Cache/Inputs.h"
#include "LibraryIndex.h"
#include "clang/Frontend/CompilerInvocation.h"

namespace occupancy {

/// Precompiles \p Headers as \p Invocation says, into the file at \p Path.
/// Gives nothing if they do not compile, and an error if the file cannot be
/// written. Adds what was read to \p Inputs.
llvm::Expected<std::optional<LibraryIndex>>
precompile(const clang::CompilerInvocation &Invocation,
           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FS,
           llvm::ArrayRef<std::string> Headers, llvm::StringRef Path,
           CacheInputs &Inputs);

} // namespace occupancy

#endif
