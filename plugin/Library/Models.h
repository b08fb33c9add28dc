//===- Models.h - What standard-library calls mean --------------*- C++ -*-===//
//
// One table row per meaning. The result of a call that has no row is lost.
// Launches/LowerLibraryCalls.cpp turns each Model into instructions.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LIBRARY_MODELS_H
#define OCCUPANCY_GUARD_LIBRARY_MODELS_H

#include "Ir/Function.h"

namespace occupancy {

enum class Model : uint8_t {
  // Numbers.
  Math, ///< LibraryCall::Function, in the type of the first argument.
  Clamp,
  Min,
  Max,

  // Text, as a `const char *` or a std::string.
  CompareText, ///< Negative, zero or positive.
  CompareIgnoringCase,
  TextIsEqual,
  TextDiffers,
  TextLength,
  TextIsEmpty,
  ParseNumber,
  TextPointer,
  PartOfText,
  AssignText, ///< A constructor or an assignment.

  // What the user gives.
  Environment, ///< The same for the same name.
  OpenFile,    ///< Null or not, alike for the same path.
  NewInput,    ///< The result, and nothing else changes.
  Succeeds,    ///< True, unless something goes wrong with a file.
  Fails,       ///< The opposite.
  Scan,        ///< Fills the pointers after its format.
  ReadBytes,   ///< Fills the first argument that is a pointer.
  OpenText,    ///< A string stream is held as the text that it was made from.
  Extract,     ///< `>>` and getline, from a file, std::cin or such a stream.

  // Memory.
  Allocate,
  AllocateShared, ///< Others may write the memory.
  Reallocate,
  AllocateZeros,
  NoEffect,

  // std::vector is held as a pointer to its elements, and then their number.
  ConstructVector,
  AssignVector,
  VectorSize,
  VectorIsEmpty,
  VectorData,
  VectorElement,
  VectorCheckedElement,
  VectorBack,
  VectorBegin,
  VectorEnd,
  VectorAppend,
  VectorInsert,
  VectorRemoveLast,
  VectorResize,
  VectorClear,

  // A map or a set is followed as long as its keys are constants.
  ConstructMap,
  MapElement,
  MapCheckedElement,
  MapCount,
  MapFind,
  MapEnd,
  MapInsert,
  MapErase,
  MapEntry, ///< What an iterator points to.

  // std::shared_ptr is held as its pointer.
  MakeShared,
  AssignShared, ///< A constructor or an assignment.
  SharedPointer,

  AtomicLoad,
  AtomicStore,
  CallOnce,

  // These are not followed, but more is known of them than of other calls.
  Contained, ///< It changes only what its arguments point to.
  Status,    ///< It returns zero if all is well.
  Unconsts,  ///< Its second argument, a `const void *`, comes back writable.
};

struct LibraryCall {
  /// The classes that it is a member of, separated by spaces; or empty.
  llvm::StringLiteral Class;
  /// Separated by spaces. A constructor is "new", a conversion "operator", and
  /// "*" stands for all other members.
  llvm::StringLiteral Names;
  Model Meaning;
  MathFunction Function = MathFunction::None;
};

/// The row for a function of the C or C++ library, or null.
const LibraryCall *findLibraryCall(llvm::StringRef Class, llvm::StringRef Name);

/// What the library keeps between calls, and other models depend on.
enum class HiddenState : uint8_t { Environment, ReadPosition, Rounding };

/// With these, code that is not followed can set a variable of the environment,
/// or exit because of one before main starts.
constexpr llvm::StringLiteral EnvironmentUsers[] = {
    "setenv", "unsetenv", "putenv", "clearenv", "getenv"};

/// What the library function \p Name changes, in a way that has no model.
std::optional<HiddenState> hiddenStateChangedBy(llvm::StringRef Name);

/// Whether the source of the standard class or function \p Name is small and
/// plain enough to be analysed like the project's own.
bool isFollowedFromSource(llvm::StringRef Name);

} // namespace occupancy

#endif
