//===- LowerDestructors.cpp - The ends of objects' lives ------------------===//
//
// A local's destructor is called. One that runs for a temporary or a delete is
// treated as unseen code.
//
//===----------------------------------------------------------------------===//

#include "Launches/FunctionLowering.h"

using namespace clang;
using namespace occupancy;

/// The standard library's destructors release; they compute nothing.
static const CXXDestructorDecl *destructorToFollow(QualType Type) {
  const auto *Record = Type->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && !Record->isInStdNamespace() &&
                 !Record->hasTrivialDestructor()
             ? Record->getDestructor()
             : nullptr;
}

void FunctionLowering::destroy(const VarDecl &Object) {
  if (const CXXDestructorDecl *Destructor =
          destructorToFollow(Object.getType()))
    emitEffect(
        {.Op = Opcode::Call,
         .Operands = {PassedObjects.count(&Object) ? PassedObjects[&Object]
                                                   : localAddress(Object)},
         .Immediate = Builder.function(*Destructor),
         .Place = Builder.Places.place(Object.getLocation())});
}

/// Clang's CFG runs destructors only on the ordinary way out of a scope.
void FunctionLowering::destroyWhenUnwinding(const VarDecl &Object) {
  const Stmt &Declaration = statementOf(*Object.getInit());
  const Stmt *Scope = Parents->getParent(&Declaration);
  if (!Scope || !destructorToFollow(Object.getType()))
    return;
  uint32_t Cleanup = newBlock(), Resume = std::exchange(Current, Cleanup);
  Out.Blocks[Cleanup].Handler = handlerOf(Declaration);
  destroy(Object);
  finish(Block::Exit::Throw);
  Current = Resume;
  for (const Stmt *Later : llvm::make_range(
           llvm::find(Scope->children(), &Declaration), Scope->child_end()))
    Dispatchers[Later] = Cleanup;
}

/// A destructor that is not followed may change whatever its object points to.
void FunctionLowering::destroyUnseen(Register Object, QualType Type) {
  Register Copy = temporary();
  emitEffect({.Op = Opcode::CopyBytes,
              .Operands = {Copy, Object},
              .Size = sizeOf(Type)});
  emitEffect({.Op = Opcode::Escape, .Operands = {Copy}});
  emitEffect({.Op = Opcode::ZeroBytes,
              .Operands = {unknown(AddressType, FromImprecision)},
              .Size = 1});
}

void FunctionLowering::lowerImplicitEffects(const Expr &E) {
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&E);
      Throw && Throw->getSubExpr())
    emitEffect(
        {.Op = Opcode::Escape, .Operands = {value(Throw->getSubExpr())}});
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&E);
      Delete && !E.containsErrors() &&
      destructorToFollow(Delete->getDestroyedType()))
    destroyUnseen(value(Delete->getArgument()), Delete->getDestroyedType());

  const Stmt *Parent = Parents->getParentIgnoreParens(&E);
  bool EndsExpression = isa_and_nonnull<ExprWithCleanups>(Parent);
  // What initializes a variable or a result lives on.
  bool LivesOn = EndsExpression && isa_and_nonnull<DeclStmt, ReturnStmt>(
                                       Parents->getParent(Parent));
  if (isa<CXXBindTemporaryExpr>(E) && !LivesOn &&
      destructorToFollow(E.getType()))
    UndestroyedTemporaries.push_back(&E);
  if (EndsExpression)
    for (const Expr *Temporary : std::exchange(UndestroyedTemporaries, {}))
      destroyUnseen(value(Temporary), Temporary->getType());
}
