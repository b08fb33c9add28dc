//===- CallNames.h - What a name says of a call with no model ---*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LIBRARY_CALLNAMES_H
#define OCCUPANCY_GUARD_LIBRARY_CALLNAMES_H

#include "llvm/ADT/StringRef.h"

namespace occupancy {

/// The name of the global that stands for every long string literal.
constexpr llvm::StringLiteral LongTextName = "a long string";
/// The name of the lost value that decides whether a handler catches.
constexpr llvm::StringLiteral ExceptionTypeName = "the type of an exception";

/// Whether \p Name ends the program with its argument as the status.
bool isExit(llvm::StringRef Name);

/// Whether \p Name is given a function to call when the program exits.
bool installsExitHandler(llvm::StringRef Name);

/// Whether \p Name is given a function to call when the program would abort.
bool installsAbortHandler(llvm::StringRef Name);

/// Whether \p Name is that of a function that ends the program, as `fatal`,
/// `MPI_Abort` and glibc's `error` do without being declared noreturn. A guess,
/// which can only turn an error into a warning.
bool soundsFatal(llvm::StringRef Name);

/// Whether \p Name is like `logWarning` or `report_failure`.
bool soundsLikeReport(llvm::StringRef Name);

/// Whether \p Name is like `onError`, which may report or recover.
bool namesFailure(llvm::StringRef Name);

/// Whether \p Name is like `die` or `onError`, but not like `appExit`.
bool soundsLikeFailingEnd(llvm::StringRef Name);

bool isLongJump(llvm::StringRef Name);

/// Whether \p Message is like "falling back", "size skipped" or "PASS".
bool announcesFallback(llvm::StringRef Message);

/// Whether \p Message is like "Expected error: %s".
bool announcesError(llvm::StringRef Message);

/// Whether \p Message is how a test says that it has failed.
bool announcesFailedTest(llvm::StringRef Message);

/// Whether \p Message is like "launch failed" or "could not start".
bool complains(llvm::StringRef Message);

/// Whether \p Name is like `expectError`, but not like `expect_success`.
bool soundsLikeExpectation(llvm::StringRef Name);

/// Whether \p Name suggests a probe, as `supports_wide_blocks` does.
bool soundsLikeQuestion(llvm::StringRef Name);

/// Whether \p Name is like `checkShapes` or `require_aligned`.
bool soundsLikeValidation(llvm::StringRef Name);

/// Whether \p Name is like `freeBuffers` or `~Solver`.
bool soundsLikeCleanUp(llvm::StringRef Name);

/// Whether the library function \p Name, of \p Class unless that is empty,
/// serves messages, exceptions, clocks or locks.
bool isHousekeeping(llvm::StringRef Class, llvm::StringRef Name);

/// Whether the library function \p Name writes its arguments out.
bool writesOutput(llvm::StringRef Name);

/// Whether the library method \p Name takes a path and a mode.
bool opensStream(llvm::StringRef Name);

/// Whether the system, and no user, decides what the file at \p Path holds.
bool describesMachine(llvm::StringRef Path);

/// Whether \p Name makes a FILE that writes to the program's own memory.
bool opensOwnStream(llvm::StringRef Name);

/// Whether \p Name writes text to its first argument, as sprintf() does.
bool formatsIntoBuffer(llvm::StringRef Name);

/// Whether \p Name is given a constant text, and returns a pointer through
/// which it can be changed.
bool findsPartOfText(llvm::StringRef Name);

/// Whether programs call the CUDA function \p Name to see whether it fails.
bool isProbe(llvm::StringRef Name);

/// Whether the CUDA function \p Name runs a numerical library's kernels.
bool computesOnDevice(llvm::StringRef Name);

/// Whether the library function \p Name does work that a kernel might.
bool isArrayAlgorithm(llvm::StringRef Name);

/// Whether the library function \p Name throws because of an argument's value.
bool rejectsArguments(llvm::StringRef Name);
/// Whether it can throw for a length or position, but is rarely called for
/// that.
bool mayRejectLength(llvm::StringRef Name);
/// As `in.exceptions(failbit)` makes a read throw, and a promise its future.
bool makesLaterCallsThrow(llvm::StringRef Name);
/// Whether a program may catch its exception to learn what an object holds.
bool throwsToAnswer(llvm::StringRef Name);

/// Whether the method \p Name of a tensor or an image tells something that no
/// other such method does. size(), dim() and numel() are made to agree.
bool isIndependentAccessor(llvm::StringRef Name);

/// Whether \p Name is one of the `exec` functions.
bool replacesProgram(llvm::StringRef Name);
bool startsProgram(llvm::StringRef Name);

/// Whether \p Name takes the address of a pointer, and then a number of bytes.
bool allocatesDeviceMemory(llvm::StringRef Name);

/// Whether the CUDA function \p Name may fail if its first size is 0. The
/// runtime's allocations and all copies do not.
bool mayRefuseZeroBytes(llvm::StringRef Name);

/// Whether \p Name takes a buffer, a source or a value, and a number of bytes.
bool copiesOrSetsBytes(llvm::StringRef Name);
/// Whether it is one of those, and names a variable on the device.
bool copiesSymbol(llvm::StringRef Name);
/// The same, for the C library's functions.
bool copiesOrSetsHostBytes(llvm::StringRef Name);

/// Whether \p Name ends a stream's capture, which fails if a launch was
/// refused.
bool endsCapture(llvm::StringRef Name);
/// Whether \p Name tells what a stream has captured.
bool describesCapture(llvm::StringRef Name);

/// Whether \p Name fills, copies or computes an array on the device.
bool worksOnDeviceArray(llvm::StringRef Name);

} // namespace occupancy

#endif
