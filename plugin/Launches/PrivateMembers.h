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

#include "Launches/Survey.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SmallBitVector.h"

namespace occupancy {

class PrivateMembers {
public:
  explicit PrivateMembers(const Survey &Uses);

  /// Whether \p D is a field that the project's class keeps to itself.
  /// \p Access differs from the field's own in a private base.
  bool contains(const clang::Decl &D, clang::AccessSpecifier Access);
  /// How many bytes of \p Base a caller could choose, were they not part of a
  /// derived object. That decides what the constructor is given, and what the
  /// virtual functions answer.
  uint32_t bytesDecidedByDerived(const clang::CXXRecordDecl &Base);
  /// Whether \p D is private, and no code of its class gives it a value but 0.
  bool isNeverSet(const clang::Decl &D);

private:
  const llvm::SmallBitVector &copiedFields(const clang::CXXRecordDecl &Class);

  /// The structs that other files get from a function such as `Plan *create()`.
  llvm::DenseSet<const clang::Decl *> Handles;
  /// By field index.
  llvm::DenseMap<const clang::CXXRecordDecl *, llvm::SmallBitVector> Copied;
  llvm::DenseMap<const clang::FieldDecl *, bool> NeverSet;
};

} // namespace occupancy

#endif
