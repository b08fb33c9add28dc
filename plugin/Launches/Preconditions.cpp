//===- Preconditions.cpp - Assertions that NDEBUG turns off ---------------===//

#include "Launches/Preconditions.h"
#include "Launches/RawTokens.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;
using namespace occupancy;

/// Reads a test of \p P at the start of \p Tokens. Unless they are \p TurnedOff
/// for certain, it takes only a bound that is spelled out, which does no harm
/// if the test runs after all.
static std::optional<Precondition>
readTest(const ParmVarDecl &P, ArrayRef<StringRef> Tokens, bool TurnedOff) {
  if (Tokens.size() < 3 || Tokens.consume_front() != P.getName())
    return std::nullopt;
  Precondition Found{&P};
  QualType Type = P.getType();
  if (Tokens.size() >= 4 && (Tokens[0] == "." || Tokens[0] == "->")) {
    QualType Pointee = Type->getPointeeType();
    const RecordDecl *Record =
        (Pointee.isNull() ? Type : Pointee)->getAsRecordDecl();
    if (Record && Record->isCompleteDefinition() && !Record->isInvalidDecl())
      Found.Member = Record->lookup(&P.getASTContext().Idents.get(Tokens[1]))
                         .find_first<FieldDecl>();
    if (!Found.Member || Found.Member->isBitField())
      return std::nullopt;
    Type = Found.Member->getType();
    Tokens = Tokens.drop_front(2);
  }
  if (!Type->isIntegralOrEnumerationType())
    return std::nullopt;
  StringRef Operator = Tokens[0], Operand = Tokens[1];
  bool IsBound = Operator == "<" || Operator == "<=";
  if (int64_t Bound = 0; IsBound && !Operand.consumeInteger(0, Bound)) {
    // `n <= 4 * MaxRows`
    bool GoesOn =
        Tokens.size() > 2 && llvm::is_contained({"*", "+", "<<"}, Tokens[2]);
    if (!GoesOn) {
      Found.Most = Bound - (Operator == "<");
      return Found;
    }
  }
  if (!TurnedOff)
    return std::nullopt;
  if (!Found.Member &&
      (Type->isEnumeralType() || Operator == "==" || Operator == "!="))
    return Found;
  Found.Most = LeastUnknownBound;
  return IsBound || Operator == "==" ? std::optional(Found) : std::nullopt;
}

SmallVector<Precondition>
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

  SmallVector<Precondition> Found;
  SmallVector<StringRef> Statement;
  bool IsDebugOnly = false;
  forEachRawToken(
      Context, Written.getBegin(), [&](const Token &T, StringRef Text) {
        if (Text == "NDEBUG" && !Statement.empty() &&
            Statement.back() == "ifndef")
          IsDebugOnly = true;
        else if (Text == "endif")
          IsDebugOnly = false;
        Statement.push_back(Text);
        if (T.is(tok::semi)) {
          bool TurnedOff = IsDebugOnly, IsAssertion = IsDebugOnly;
          for (auto [Index, Word] : llvm::enumerate(Statement)) {
            TurnedOff |= Word == "assert" || Word.starts_with("DCHECK");
            IsAssertion |= TurnedOff || Word.contains_insensitive("assert");
            for (const ParmVarDecl *P : Function.parameters())
              if (std::optional<Precondition> Test =
                      IsAssertion
                          ? readTest(*P, ArrayRef(Statement).drop_front(Index),
                                     TurnedOff)
                          : std::nullopt)
                Found.push_back(*Test);
          }
          Statement.clear();
        }
        return T.getLocation() < Written.getEnd();
      });
  return Found;
}
