//===- PrivateMembers.h - Which members a caller can choose -----*- C++ -*-===//
//
// A class decides what its private members can be, so a proof may not choose
// them. But nothing restricts `Rows` in
//
//   class Matrix { int Rows; public: Matrix(int Rows) : Rows(Rows) {} };
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_PRIVATEMEMBERS_H
#define OCCUPANCY_GUARD_LAUNCHES_PRIVATEMEMBERS_H

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SmallBitVector.h"

namespace occupancy {

class PrivateMembers {
public:
  /// Whether \p D is a field that the project's class keeps to itself.
  /// \p Access differs from the field's own in a private base.
  bool contains(const clang::Decl &D, clang::AccessSpecifier Access);
  /// Whether callers choose some hidden field of \p Class by its constructor.
  /// A derived class need not let them.
  bool isOpenedByConstructor(const clang::CXXRecordDecl &Class);
  /// Whether \p D is private, and no code of its class gives it a value but 0.
  bool isNeverSet(const clang::Decl &D);

private:
  const llvm::SmallBitVector &copiedFields(const clang::CXXRecordDecl &Class);

  /// By field index.
  llvm::DenseMap<const clang::CXXRecordDecl *, llvm::SmallBitVector> Copied;
  llvm::DenseMap<const clang::FieldDecl *, bool> NeverSet;
};

} // namespace occupancy

#endif
