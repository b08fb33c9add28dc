//===- NamedFunctions.cpp - The functions that a file spells --------------===//

#include "Launches/NamedFunctions.h"
#include "Launches/RawTokens.h"

using namespace clang;
using namespace occupancy;
using Functions = llvm::SetVector<const FunctionDecl *>;

/// What \p Name means in \p Scope, or else in the nearest scope around it.
static DeclContextLookupResult lookUp(StringRef Name,
                                      const DeclContext *Scope) {
  DeclarationName Wanted(&Scope->getParentASTContext().Idents.get(Name));
  for (; Scope; Scope = Scope->getParent())
    if (Scope->isFileContext() || Scope->isRecord())
      if (DeclContextLookupResult Found = Scope->lookup(Wanted); !Found.empty())
        return Found;
  return {};
}

static bool declaresVariable(const Decl &D, StringRef Name) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && llvm::any_of(Function->decls(), [&](const Decl *Local) {
           const auto *Variable = dyn_cast<VarDecl>(Local);
           return Variable && Variable->getIdentifier() &&
                  Variable->getName() == Name;
         });
}

/// A name with several meanings is left out, since only the AST tells which.
static void addSpelledFunctions(const Decl &D, Functions &Named) {
  const ASTContext &Context = D.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  // In `void wide(), narrow();`, both declarations begin at `void`.
  CharSourceRange Written =
      Sources.getExpansionRange(SourceRange(D.getLocation(), D.getEndLoc()));
  if (Written.isInvalid() ||
      !Sources.isWrittenInSameFile(Written.getBegin(), Written.getEnd()))
    return;
  const DeclContext *Scope = D.getDeclContext();
  bool FollowsObject = false;
  forEachRawToken(
      Context, Written.getBegin(), [&](const Token &T, StringRef Text) {
        if (T.is(tok::coloncolon))
          return true;
        const NamedDecl *Meant = nullptr;
        if (T.is(tok::raw_identifier) && !FollowsObject)
          if (auto Found = lookUp(Text, Scope); Found.isSingleResult())
            Meant = Found.front()->getUnderlyingDecl();
        if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Meant);
            Function && !declaresSameEntity(Function, &D) &&
            !declaresVariable(D, Text))
          Named.insert(Function);
        Scope = isa_and_nonnull<NamespaceDecl>(Meant)
                    ? cast<NamespaceDecl>(Meant)
                    : D.getDeclContext();
        FollowsObject = T.isOneOf(tok::period, tok::arrow);
        return T.getLocation() < Written.getEnd();
      });
}

Functions occupancy::findNamedFunctions(const Survey &Uses) {
  Functions Named;
  llvm::SetVector<const Decl *> Texts(llvm::from_range, Uses.mainFileCode());
  for (const auto &[D, Body] : Uses.bodies()) {
    if (D->getASTContext().getSourceManager().isInSystemHeader(
            D->getLocation()))
      continue;
    for (const ValueDecl *Used : Body.References)
      if (isa<FunctionDecl>(Used) && Used != D)
        Named.insert(cast<FunctionDecl>(Used));
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->hasBody() && !Function->isImplicit()) {
      const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Texts.insert(Pattern ? Pattern : Function);
    }
  }
  // A library's header has inline functions for its users, but those that a
  // program leaves unused are turned off.
  if (llvm::any_of(Uses.mainFileCode(), [](const Decl *D) {
        return isa<FunctionDecl>(D) && cast<FunctionDecl>(D)->isMain();
      }))
    Named.insert_range(Uses.usedDeclarations());
  for (const Decl *D : Texts)
    addSpelledFunctions(*D, Named);
  return Named;
}
