//===- Crashes.cpp - Statements that crash on purpose ---------------------===//

#include "Launches/Crashes.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/Regex.h"

using namespace clang;

bool occupancy::crashesOnPurpose(ASTContext &Context, const Stmt &S) {
  static const llvm::Regex Traps(
      "(^|[^a-z])(int[ \t]*\\$?(0x0?)?3|ud2|hlt|brk|bkpt|udf|trap)",
      llvm::Regex::IgnoreCase);
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&S))
    return Traps.match(Assembly->getAsmString());
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return Call->getBuiltinCallee() == Builtin::BI__builtin_debugtrap;
  const auto *Assignment = dyn_cast<BinaryOperator>(&S);
  const auto *Target =
      Assignment && Assignment->isAssignmentOp()
          ? dyn_cast<UnaryOperator>(Assignment->getLHS()->IgnoreParens())
          : nullptr;
  return Target && Target->getOpcode() == UO_Deref &&
         Target->getSubExpr()->IgnoreParenCasts()->isNullPointerConstant(
             Context, Expr::NPC_ValueDependentIsNotNull);
}
