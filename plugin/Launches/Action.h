//===- Action.h - Clang AST to launch program -------------------*- C++ -*-===//
//
// The entry points of the source reader. It computes no values and knows no
// GPU.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_ACTION_H
#define OCCUPANCY_GUARD_LAUNCHES_ACTION_H

#include "Record/Program.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class CompilerInvocation;
} // namespace clang
namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace occupancy {

struct LoweringOptions {
  /// The qualified name of a project's function or field, and the index in
  /// deviceProperties() of what it holds.
  llvm::StringMap<unsigned> DeviceProperties;
  /// Nothing but this analysis needs the AST, so it may skip device code.
  bool SkipDeviceBodies = false;
  /// After a parse error, doubt only the functions that have one. For an
  /// editor, where some code is always half-typed.
  bool TolerateErrors = false;
};

/// A consumer that passes the translation unit's launch program to \p Done.
/// Parse errors become the program's gaps. Call it from CreateASTConsumer().
std::unique_ptr<clang::ASTConsumer>
createLaunchConsumer(clang::CompilerInstance &Compiler, LoweringOptions Options,
                     std::function<void(Program)> Done);

/// \p Base with the headers that stand in for what nvcc supplies.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withCompatibilityHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

/// The host-side, syntax-only parse of CUDA code that the Clang driver
/// arguments \p Arguments describe. They name the source, the toolkit, the
/// architectures and the project's flags, but no program and no action.
/// \p FS must come from withCompatibilityHeaders().
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
createParseInvocation(llvm::ArrayRef<std::string> Arguments,
                      llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FS);

/// Parses and lowers, printing nothing. Every failure to parse is a gap.
Program parseProgram(std::shared_ptr<clang::CompilerInvocation> Invocation,
                     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FS,
                     const LoweringOptions &Options);

} // namespace occupancy

#endif
