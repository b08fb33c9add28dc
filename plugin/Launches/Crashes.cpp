//===- Crashes.cpp - Statements that crash on purpose ---------------------===//

#include "Launches/Crashes.h"
#include "Launches/RawTokens.h"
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

/// The parser skips device code, so this reads the kernel's text.
bool occupancy::mayTrap(const FunctionDecl &Kernel) {
  ASTContext &Context = Kernel.getASTContext();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl *Written = (Pattern ? Pattern : &Kernel)->getDefinition();
  if (!Written || !Written->getLocation().isFileID())
    return false;
  bool Asserts = !Context.Idents.get("NDEBUG").hasMacroDefinition();
  bool IsFound = false;
  int Depth = 0;
  forEachRawToken(Context, Written->getLocation(),
                  [&](const Token &T, StringRef Text) {
                    IsFound = Text == "__trap" || (Asserts && Text == "assert");
                    Depth += T.is(tok::l_brace);
                    return !IsFound && !(T.is(tok::r_brace) && --Depth == 0);
                  });
  return IsFound;
}
