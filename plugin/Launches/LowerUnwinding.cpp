//===- LowerUnwinding.cpp - The destructors that an exception runs --------===//
//
// Clang's CFG runs destructors only on the ordinary way out of a scope. So each
// object gets a handler, which destroys it and throws again.
//
//===----------------------------------------------------------------------===//

#include "Launches/FunctionLowering.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace occupancy;

uint32_t FunctionLowering::handlerOf(const Stmt &S) const {
  if (!Dispatchers.empty())
    for (const Stmt *Around = &S; Around; Around = Parents->getParent(Around))
      if (auto Found = Dispatchers.find(Around); Found != Dispatchers.end())
        return Found->second;
  return FinishedPartsCleanup;
}

uint32_t FunctionLowering::newCleanup(uint32_t Next,
                                      llvm::function_ref<void()> Destroy) {
  uint32_t Cleanup = newBlock(), Resume = std::exchange(Current, Cleanup);
  Out.Blocks[Cleanup].Handler = Next;
  Destroy();
  finish(Block::Exit::Throw);
  Current = Resume;
  return Cleanup;
}

void FunctionLowering::destroyWhenUnwinding(const VarDecl &Object) {
  const Stmt *Declaration = &statementOf(*Object.getInit());
  while (
      isa_and_nonnull<SwitchCase, LabelStmt>(Parents->getParent(Declaration)))
    Declaration = Parents->getParent(Declaration);
  const Stmt *Scope = Parents->getParent(Declaration);
  if (!Scope || (!hasDestructorWithEffects(Object.getType()) &&
                 !KeptTemporaries.contains(&Object)))
    return;
  uint32_t Cleanup = newCleanup(handlerOf(*Declaration), [&] {
    destroy(addressOf(Object), Object.getType());
    destroyKeptBy(Object);
  });
  for (const Stmt *Later : llvm::make_range(
           llvm::find(Scope->children(), Declaration), Scope->child_end()))
    Dispatchers[Later] = Cleanup;
}

void FunctionLowering::destroyWhenUnwinding(const Expr &Temporary,
                                            Register IsAlive) {
  const Stmt *Whole = &Temporary;
  while (Whole && !isa<ExprWithCleanups>(Whole))
    Whole = Parents->getParent(Whole);
  if (!Whole)
    return;
  uint32_t Cleanup = newCleanup(handlerOf(Temporary),
                                [&] { destroyIfAlive(Temporary, IsAlive); });
  Dispatchers[Whole] = Cleanup;
}

void FunctionLowering::destroyPartWhenUnwinding(Register Part, QualType Type) {
  // The handlers of `Solver() try {} catch (...) {}` come after the parts die.
  if (hasDestructorWithEffects(Type) && !isa<CXXTryStmt>(Definition.getBody()))
    FinishedPartsCleanup =
        newCleanup(FinishedPartsCleanup, [&] { destroy(Part, Type); });
}
