//===- LowerDestructors.cpp - The ends of objects' lives ------------------===//
//
// The destructor of a local or a temporary is called. One that runs for a
// delete is treated as unseen code, unless it may end the program.
//
//===----------------------------------------------------------------------===//

#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace occupancy;

/// The type of a shared_ptr does not show its deleter.
static bool hidesWhatItHolds(const CXXRecordDecl &Record) {
  return Record.isInStdNamespace() &&
         llvm::is_contained({"shared_ptr", "any"}, Record.getName());
}

/// Whether a library class that has \p Argument runs the project's code as it
/// dies: that of an element, an allocator or a mutex.
static bool takesPartInDestruction(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::any_of(Argument.pack_elements(), takesPartInDestruction);
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  const auto *Record = Argument.getAsType()->getAsCXXRecordDecl();
  auto Releases = [](const CXXMethodDecl *Method) {
    return Method->getIdentifier() &&
           llvm::is_contained({"deallocate", "unlock"}, Method->getName());
  };
  return hasDestructorWithEffects(Argument.getAsType()) ||
         (Record && Record->hasDefinition() && !Record->isInStdNamespace() &&
          llvm::any_of(Record->methods(), Releases));
}

/// The standard library's own destructors only release, unless they wait for a
/// thread or destroy what a lambda has captured.
bool occupancy::hasDestructorWithEffects(QualType Type) {
  const auto *Record = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || Record->hasTrivialDestructor() ||
      !Record->getDestructor())
    return false;
  if (!Record->isInStdNamespace() || hidesWhatItHolds(*Record) ||
      llvm::is_contained({"function", "_Function_base", "jthread", "future"},
                         Record->getName()))
    return true;
  const auto *Container = dyn_cast<ClassTemplateSpecializationDecl>(Record);
  if (!Container)
    return false;
  ArrayRef<TemplateArgument> Arguments = Container->getTemplateArgs().asArray();
  if (Record->getName() == "unique_ptr") {
    const auto *Deleter = Arguments[1].getAsType()->getAsCXXRecordDecl();
    if (!Deleter || Deleter->getName() != "default_delete" ||
        isOwnSpecialization(*Deleter))
      return true;
  }
  return llvm::any_of(Arguments, takesPartInDestruction);
}

void FunctionLowering::destroy(Register Object, QualType Type) {
  if (!hasDestructorWithEffects(Type))
    return;
  if (Type->isArrayType() || hidesWhatItHolds(*Type->getAsCXXRecordDecl()))
    return destroyUnseen(Object, Type);
  emitEffect({.Op = Opcode::Call,
              .Operands = {Object},
              .Target = Builder.function(
                  *Type->getAsCXXRecordDecl()->getDestructor())});
}

void FunctionLowering::destroyIfAlive(const Expr &Temporary, Register IsAlive) {
  emitIf(IsAlive, [&] {
    emitCopy(IsAlive, constant(0, BoolType));
    destroy(value(&Temporary), Temporary.getType());
  });
}

void FunctionLowering::destroyKeptBy(const VarDecl &Keeper) {
  auto Kept = KeptTemporaries.lookup(&Keeper);
  for (const Expr *Temporary : llvm::reverse(Kept))
    destroy(value(Temporary), Temporary->getType());
}

void FunctionLowering::lowerDestruction(const CFGAutomaticObjDtor &Element) {
  const VarDecl &Object = *Element.getVarDecl();
  bool IsReturned =
      isBuiltInResult(Object) && isa<ReturnStmt>(Element.getTriggerStmt());
  // An argument is its caller's temporary, and dies there.
  if (!isa<ParmVarDecl>(Object) && !IsReturned)
    destroy(addressOf(Object), Object.getType());
}

/// The CFG has these destructors too, but not after a `return`.
void FunctionLowering::destroyParts(const CXXRecordDecl &Class) {
  if (Class.isInvalidDecl() || Class.isUnion())
    return;
  auto Fields = llvm::to_vector(Class.fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    if (hasDestructorWithEffects(Field->getType()) &&
        !Field->isAnonymousStructOrUnion())
      destroy(fieldAddress(This, *Field), Field->getType());
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class.bases())) {
    QualType Type = Base.getType();
    if (!hasDestructorWithEffects(Type))
      continue;
    // Whether it dies here depends on the class of the whole object.
    if (Base.isVirtual()) {
      emitEffect({.Op = Opcode::Escape, .Operands = {This}});
      destroyUnseen(This, Type);
      continue;
    }
    CharUnits At = Context.getASTRecordLayout(&Class).getBaseClassOffset(
        Type->getAsCXXRecordDecl());
    destroy(offset(This, At.getQuantity()), Type);
  }
}

/// A destructor that is not followed may change whatever its object points to.
void FunctionLowering::destroyUnseen(Register Object, QualType Type) {
  // What a deleter can reach escaped when the shared_ptr was given it.
  const auto *Owner = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Owner || !hidesWhatItHolds(*Owner) ||
      takesPartInDestruction(Owner->getTemplateArgs()[0])) {
    Register Copy = temporary();
    emitEffect({.Op = Opcode::CopyBytes,
                .Operands = {Copy, Object},
                .Bytes = sizeOf(Type)});
    emitEffect({.Op = Opcode::Escape, .Operands = {Copy}});
  }
  clobberEscaped("a destructor");
}

/// Whether \p User gives the very object that \p Operand makes, or one that it
/// is a part of.
static bool passesOn(const Stmt *User, const Stmt *Operand) {
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
    return Binary->isCommaOp() && Binary->getRHS() == Operand;
  return isa_and_nonnull<ParenExpr, CastExpr, ExprWithCleanups,
                         ConditionalOperator, InitListExpr,
                         CXXParenListInitExpr>(User) &&
         cast<Expr>(User)->isPRValue() &&
         livesInMemory(cast<Expr>(User)->getType());
}

/// In `return Owner(p);` or `new Owner(make())`, the temporary is the very
/// object that it initializes.
static bool livesOn(const Stmt &Temporary, const ParentMap &Parents) {
  const Stmt *User = Parents.getParent(&Temporary);
  if (passesOn(User, &Temporary))
    return livesOn(*User, Parents);
  if (const auto *Bound = dyn_cast_or_null<MaterializeTemporaryExpr>(User))
    return Bound->getExtendingDecl();
  // The initializer of a member or a global has no parent.
  return !User || isa<DeclStmt, ReturnStmt, CXXNewExpr, CXXThrowExpr,
                      LambdaExpr, CXXBindTemporaryExpr>(User);
}

void FunctionLowering::lowerImplicitEffects(const Expr &E) {
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&E);
      Throw && Throw->getSubExpr())
    emitEffect(
        {.Op = Opcode::Escape, .Operands = {value(Throw->getSubExpr())}});
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&E);
      Delete && !E.containsErrors())
    lowerDelete(*Delete);

  const Stmt *Parent = Parents->getParentIgnoreParens(&E);
  bool EndsExpression = isa_and_nonnull<ExprWithCleanups>(Parent);
  const auto *Bound = dyn_cast<MaterializeTemporaryExpr>(&E);
  if (Bound && Bound->getExtendingDecl() &&
      hasDestructorWithEffects(E.getType()))
    KeptTemporaries[Bound->getExtendingDecl()].push_back(Bound);
  if (isa<CXXBindTemporaryExpr>(E) && !livesOn(E, *Parents) &&
      hasDestructorWithEffects(E.getType())) {
    // `ok ? (void)0 : Fatal() << "no"` makes its temporary on one arm only.
    Register IsAlive = UndestroyedTemporaries[&E] = Out.NumRegisters++;
    Out.Blocks[0].Instructions.push_back(
        {.Op = Opcode::Constant, .Type = BoolType, .Result = IsAlive});
    emitCopy(IsAlive, constant(1, BoolType));
    destroyWhenUnwinding(E, IsAlive);
  }
  if (!EndsExpression)
    return;
  auto Temporaries = UndestroyedTemporaries.takeVector();
  for (auto [Temporary, IsAlive] : llvm::reverse(Temporaries))
    destroyIfAlive(*Temporary, IsAlive);
}
