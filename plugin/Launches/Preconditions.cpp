//===- Preconditions.cpp - Assertions that NDEBUG turns off ---------------===//

#include "Launches/Preconditions.h"
#include "Launches/RawTokens.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;
using namespace occupancy;

/// Of `assert(n <= MaxRows)`, only the text is left. So small an n obeys it.
constexpr int64_t LeastUnknownBound = 2;

/// Takes in an assertion's tokens `P Operator Operand`.
static void noteTest(const ParmVarDecl &P, StringRef Operator,
                     StringRef Operand, Precondition &Known) {
  if (P.getType()->isEnumeralType() || Operator == "==" || Operator == "!=") {
    Known.PicksValues = true;
  } else if (Operator == "<" || Operator == "<=") {
    int64_t Bound = 0;
    Known.Most = Operand.consumeInteger(0, Bound) ? LeastUnknownBound
                                                  : Bound - (Operator == "<");
  }
}

llvm::MapVector<const ParmVarDecl *, Precondition>
occupancy::findPreconditions(const FunctionDecl &Function) {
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

  llvm::MapVector<const ParmVarDecl *, Precondition> Found;
  bool IsInAssertion = false;
  StringRef Name, Operator;
  forEachRawToken(Context, Written.getBegin(),
                  [&](const Token &T, StringRef Text) {
                    if (IsInAssertion && !Name.empty())
                      for (const ParmVarDecl *P : Function.parameters())
                        if (P->getName() == Name &&
                            P->getType()->isIntegralOrEnumerationType())
                          noteTest(*P, Operator, Text, Found[P]);
                    Name = IsInAssertion ? Operator : "";
                    Operator = Text;
                    IsInAssertion = Text == "assert" ||
                                    (IsInAssertion && T.isNot(tok::semi));
                    return T.getLocation() < Written.getEnd();
                  });
  return Found;
}
