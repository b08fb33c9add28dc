//===- CalleeKinds.h - What to assume about a called function ---*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_CALLEEKINDS_H
#define OCCUPANCY_GUARD_LAUNCHES_CALLEEKINDS_H

#include "Ir/Function.h"
#include "clang/AST/Decl.h"

namespace occupancy {

struct LibraryCall;

/// The row of Library/Models.h for \p Callee, or null.
const LibraryCall *findLibraryCall(const clang::FunctionDecl &Callee);

/// Empty if \p D is in no namespace.
llvm::StringRef outermostNamespace(const clang::Decl &D);

/// Whether \p Type is the class, or an instance of the template, std::\p Name.
bool isStandard(clang::QualType Type, llvm::StringRef Name);
bool isString(clang::QualType Type);
/// An argument of the class template that \p Type specializes, or null.
clang::QualType heldType(clang::QualType Type, unsigned Position = 0);
/// Whether nothing can change the elements of a const \p Type.
bool sharesConstnessWithElements(clang::QualType Type);

/// Whether the body of \p Callee can compute a size in a way worth following.
/// Of the standard library, only the value-like parts can.
bool isWorthFollowing(const clang::FunctionDecl &Callee);

/// Sets the fields of \p Out that describe a call that is not followed.
void describeUnfollowedCall(const clang::FunctionDecl &Callee, Function &Out);

/// Whether \p D is a field of cudaDeviceProp.
bool isDevicePropertyField(const clang::Decl &D);

/// FromDevice if the name of \p D suggests a property of the device, such as
/// `cc` or `max_smem`. A guess, which can only turn an error into a warning.
uint8_t sourcesSuggestedByName(const clang::NamedDecl &D);

/// Whether the project, and not a system header or the compiler, wrote \p D.
bool isOwnDefinition(const clang::Decl &D);

/// Whether \p D is like the project's `template <> struct std::hash<Key>`.
bool isOwnSpecialization(const clang::Decl &D);

/// \p Operator, an `operator new` or `delete`, if it is the project's own.
const clang::FunctionDecl *ownAllocator(const clang::FunctionDecl *Operator);

/// Whether \p Type is an enumeration of error codes, as cudaError_t is.
bool isStatusType(clang::QualType Type);

} // namespace occupancy

#endif
