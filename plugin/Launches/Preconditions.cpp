//===- Preconditions.cpp - Assertions that NDEBUG turns off ---------------===//

#include "Launches/Preconditions.h"
#include "Launches/RawTokens.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;

llvm::SmallPtrSet<const ParmVarDecl *, 4>
occupancy::findAssertedParameters(const FunctionDecl &Function) {
  ASTContext &Context = Function.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  if (!Context.Idents.get("NDEBUG").hasMacroDefinition() ||
      !Function.getBody() || Function.isMain() ||
      Sources.isInSystemHeader(Function.getLocation()))
    return {};
  CharSourceRange Written =
      Sources.getExpansionRange(Function.getBody()->getSourceRange());
  if (Written.isInvalid() ||
      !Sources.isWrittenInSameFile(Written.getBegin(), Written.getEnd()))
    return {};

  llvm::SmallPtrSet<const ParmVarDecl *, 4> Asserted;
  bool IsInAssertion = false;
  StringRef Previous;
  forEachRawToken(Context, Written.getBegin(),
                  [&](const Token &T, StringRef Text) {
                    if (IsInAssertion)
                      for (const ParmVarDecl *P : Function.parameters())
                        if (!Previous.empty() && P->getName() == Previous &&
                            (P->getType()->isEnumeralType() ||
                             (P->getType()->isIntegerType() &&
                              T.isOneOf(tok::equalequal, tok::exclaimequal))))
                          Asserted.insert(P);
                    IsInAssertion = Text == "assert" ||
                                    (IsInAssertion && T.isNot(tok::semi));
                    Previous = Text;
                    return T.getLocation() < Written.getEnd();
                  });
  return Asserted;
}
