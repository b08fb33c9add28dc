//===- Survey.h - Which host code matters to launches -----------*- C++ -*-===//
//
// Walks the host code that the object file can contain, starting from its
// definitions and following references. Declarations that nothing refers to are
// never touched, so those in a precompiled header stay unloaded.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_SURVEY_H
#define OCCUPANCY_GUARD_LAUNCHES_SURVEY_H

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace occupancy {

bool isKernel(const clang::Decl &D);
/// A kernel, or a function that only device code can call.
bool isDeviceOnly(const clang::Decl &D);

/// The definition of a function or a variable, if it has one.
const clang::ValueDecl &definitionOf(const clang::ValueDecl &D);

/// The lambda's body, if \p D is what a lambda converts to as a pointer.
const clang::FunctionDecl *invokedCallOperator(const clang::Decl &D);

class Survey {
public:
  /// What a function's body or a global's initializer mentions.
  struct Body {
    /// Host functions and globals, by their definitions.
    llvm::SmallSetVector<const clang::ValueDecl *, 4> References;
    /// The functions among them that are not simply called.
    llvm::SmallVector<const clang::ValueDecl *, 0> AddressesTaken;
    llvm::SmallVector<const clang::FunctionDecl *, 0> Kernels;
    llvm::SmallVector<const clang::CallExpr *, 0> Launches, IndirectCalls;
    /// The globals among References that it may change.
    llvm::SmallSetVector<const clang::ValueDecl *, 2> Writes;
    /// It launches, names a kernel or sets a kernel's attribute, or refers to
    /// something that does.
    bool Matters = false;
    /// It, or something that it refers to, asks about the GPU; installs a
    /// function for the end of the program; and calls exit().
    bool AsksDevice = false, InstallsHandler = false, Exits = false;
    /// It, or something that it refers to, may change a global of the project.
    bool ChangesGlobal = false;
    /// Likewise for a call of cudaGetLastError().
    bool AsksForError = false;
    /// Likewise for project code that throws or ends the program, and not for
    /// an error of CUDA's.
    bool Rejects = false;
  };

  explicit Survey(llvm::ArrayRef<clang::Decl *> TopLevel);

  const llvm::MapVector<const clang::ValueDecl *, Body> &bodies() const {
    return Bodies;
  }
  bool matters(const clang::ValueDecl &Definition) const {
    return has(Definition, &Body::Matters);
  }
  bool changesGlobal(const clang::ValueDecl &Definition) const {
    return has(Definition, &Body::ChangesGlobal);
  }
  bool rejects(const clang::ValueDecl &Definition) const {
    return has(Definition, &Body::Rejects);
  }
  /// Whether the code may change \p Variable, a global or a field.
  bool mayBeWritten(const clang::ValueDecl &Variable) const;
  /// Whether code can write the global \p D without naming it.
  bool hasOtherName(const clang::VarDecl &D) const;
  /// Whether the code copies a property of the device into the field \p D.
  bool isSetFromDevice(const clang::Decl &D) const {
    return SetFromDevice.contains(&D);
  }
  /// Whether the code has an assignment such as `layer.forward = F;`.
  bool isAssignedToField(const clang::FunctionDecl &F) const {
    return AssignedToFields.contains(F.getCanonicalDecl());
  }
  /// Whether the code has a cast such as `Flags(Read | Write)`, which need not
  /// give an enumerator.
  bool isMadeFromNumber(const clang::EnumDecl &Enum) const {
    return MadeFromNumbers.contains(Enum.getCanonicalDecl());
  }
  /// Whether writing to a stream can run the project's code, or change its
  /// variables.
  bool hasOwnStreamBuffer() const { return HasOwnStreamBuffer; }
  /// Whether the destructor \p D may run where the launch program has no call
  /// of it: for a delete, an array or a virtual base.
  bool mayDestroyUnseen(const clang::ValueDecl &D) const {
    return UnseenDestructors.contains(&D);
  }
  /// The launch function that the indirect \p Call may be of, or null.
  const clang::FunctionDecl *launchApiBehind(const clang::CallExpr &Call) const;
  /// The device functions written outside system headers.
  llvm::ArrayRef<const clang::FunctionDecl *> deviceFunctions() const {
    return DeviceFunctions;
  }
  /// The main file's host functions and fields, used or not, and its
  /// templates'.
  llvm::ArrayRef<const clang::Decl *> mainFileCode() const {
    return MainFileCode;
  }
  /// The project's functions that another file defines, and that any code here
  /// mentions, even an unused function in a header.
  llvm::ArrayRef<const clang::FunctionDecl *> usedDeclarations() const {
    return UsedDeclarations;
  }

private:
  class Walker;

  bool has(const clang::ValueDecl &Definition, bool Body::*Flag) const;
  void seed(const clang::Decl &D);
  /// Sets each of \p Flags in the bodies that refer to one that has it.
  void propagate(llvm::ArrayRef<bool Body::*> Flags);

  llvm::SetVector<const clang::ValueDecl *> Found;
  llvm::MapVector<const clang::ValueDecl *, Body> Bodies;
  llvm::DenseSet<const clang::Decl *> Written, SetFromDevice, Aliased,
      AssignedToFields, UnseenDestructors, MadeFromNumbers;
  std::vector<const clang::FunctionDecl *> DeviceFunctions, UsedDeclarations;
  std::vector<const clang::Decl *> MainFileCode;
  /// The launch functions whose address is taken.
  llvm::SmallSetVector<const clang::FunctionDecl *, 1> LaunchApiPointers;
  /// The text of all `asm` outside functions.
  std::string Assembly;
  bool HasOwnStreamBuffer = false;
};

} // namespace occupancy

#endif
