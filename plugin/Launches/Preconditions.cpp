//===- Preconditions.cpp - Tests that only the text shows -----------------===//

#include "Launches/Preconditions.h"
#include "Launches/RawTokens.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace occupancy;
using llvm::is_contained;

/// So small a number is taken to pass `assert(n <= MaxRows)`.
constexpr int64_t LeastUnknownBound = 2;

namespace {
/// The tokens `plan.radix <= 32`, and the one after them.
struct Comparison {
  Precondition Subject;
  bool IsOfEnum;
  StringRef Operator, Operand, Next;

  /// Empty for `4 * MaxRows` and `1e6`, too.
  std::optional<int64_t> number() const {
    int64_t Number = 0;
    if (Operand.rtrim("uUlL").getAsInteger(0, Number) ||
        is_contained({"*", "+", "<<"}, Next))
      return std::nullopt;
    return Number;
  }
};

/// What the code around a comparison does with it.
enum class Role {
  None,
  /// It is in a macro such as `MY_ASSERT`, which may run after all.
  MayBeAsserted,
  Asserted,
  /// `if (n > 32) abort();`, under `#ifndef NDEBUG`.
  Rejected,
};
} // namespace

static bool isReleaseBuild(ASTContext &Context) {
  return Context.Idents.get("NDEBUG").hasMacroDefinition();
}

static const ParmVarDecl *parameterNamed(const FunctionDecl &Function,
                                         StringRef Name) {
  const auto *Found =
      llvm::find_if(Function.parameters(),
                    [&](const ParmVarDecl *P) { return P->getName() == Name; });
  return Found == Function.param_end() ? nullptr : *Found;
}

/// The comparison of a parameter, or its member, that begins at \p Position.
static std::optional<Comparison> readComparison(const FunctionDecl &Function,
                                                ArrayRef<StringRef> Tokens,
                                                size_t Position) {
  if (Position && is_contained({".", "->", "::"}, Tokens[Position - 1]))
    return std::nullopt;
  StringRef Macro =
      Position >= 2 && Tokens[Position - 1] == "(" ? Tokens[Position - 2] : "";
  Tokens = Tokens.drop_front(Position);
  Precondition Subject{parameterNamed(Function, Tokens.consume_front())};
  if (!Subject.Parameter || Tokens.size() < 3)
    return std::nullopt;
  QualType Type = Subject.Parameter->getType().getNonReferenceType();
  if (Tokens.size() >= 5 && Tokens[0] == (Type->isPointerType() ? "->" : ".")) {
    const RecordDecl *Record =
        (Type->isPointerType() ? Type->getPointeeType() : Type)
            ->getAsRecordDecl();
    if (Record && Record->isCompleteDefinition() && !Record->isInvalidDecl())
      Subject.Member =
          Record->lookup(&Function.getASTContext().Idents.get(Tokens[1]))
              .find_first<FieldDecl>();
    if (!Subject.Member || Subject.Member->isBitField())
      return std::nullopt;
    Tokens = Tokens.drop_front(2);
  }
  Type =
      Subject.Member ? Subject.Member->getType() : Subject.Parameter->getType();
  if (!Type->isIntegralOrEnumerationType())
    return std::nullopt;
  // As in `DCHECK_LE(head, 128)`.
  StringRef Operator =
      llvm::StringSwitch<StringRef>(Tokens[0] == "," ? Macro : "")
          .EndsWith("_LT", "<")
          .EndsWith("_LE", "<=")
          .EndsWith("_EQ", "==")
          .EndsWith("_NE", "!=")
          .Default(Tokens[0]);
  return Comparison{Subject, Type->isEnumeralType(), Operator, Tokens[1],
                    Tokens[2]};
}

/// Unlike another parameter, INT_MAX or std::numeric_limits.
static bool mayNameSmallBound(const FunctionDecl &Function, StringRef Operand) {
  return isValidAsciiIdentifier(Operand) && Operand != "std" &&
         !(Operand.contains("INT") && Operand.ends_with("_MAX")) &&
         !parameterNamed(Function, Operand);
}

static std::optional<Precondition> demandOf(const FunctionDecl &Function,
                                            Comparison Test, Role As) {
  Precondition Found = Test.Subject;
  bool IsCertain = As != Role::MayBeAsserted;
  bool Picks = Test.IsOfEnum || Test.Operator == "==" || Test.Operator == "!=";
  if (IsCertain && Picks && !Found.Member)
    return Found;
  StringRef Below = As == Role::Rejected ? ">=" : "<",
            UpTo = As == Role::Rejected ? ">" : "<=";
  // `n <= 64 || isLarge` is no bound.
  bool IsBound = is_contained({Below, UpTo}, Test.Operator) &&
                 (As == Role::Rejected || Test.Next != "||");
  if (IsBound && Test.number())
    Found.Most = *Test.number() - (Test.Operator == Below);
  else if (IsCertain &&
           (Picks || (IsBound && mayNameSmallBound(Function, Test.Operand))))
    Found.Most = LeastUnknownBound;
  return Found.Most ? std::optional(Found) : std::nullopt;
}

static Role roleAfter(StringRef Word, Role Before, bool IsDebugOnly) {
  if (Word == "assert" || Word.contains("DCHECK"))
    return Role::Asserted;
  if (Word.contains_insensitive("assert"))
    return Before == Role::Asserted ? Before : Role::MayBeAsserted;
  if (IsDebugOnly && Word == "if")
    return Role::Rejected;
  return (IsDebugOnly && Before == Role::None) ||
                 (Before == Role::Rejected && Word == "!")
             ? Role::Asserted
             : Before;
}

SmallVector<Precondition>
occupancy::findPreconditions(const FunctionDecl &Function) {
  ASTContext &Context = Function.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  if (!isReleaseBuild(Context) || Function.param_empty() ||
      !Function.getBody() || Function.isMain() ||
      Sources.isInSystemHeader(Function.getLocation()))
    return {};
  CharSourceRange Written =
      Sources.getExpansionRange(Function.getBody()->getSourceRange());
  if (Written.isInvalid() ||
      !Sources.isWrittenInSameFile(Written.getBegin(), Written.getEnd()))
    return {};
  SmallVector<StringRef> Words;
  SmallVector<SourceLocation> Places;
  forEachRawToken(Context, Written.getBegin(),
                  [&](const Token &T, StringRef Text) {
                    if (T.isNot(tok::comment)) {
                      Words.push_back(Text);
                      Places.push_back(T.getLocation());
                    }
                    return T.getLocation() < Written.getEnd();
                  });

  SmallVector<Precondition> Found;
  Role As = Role::None;
  SourceLocation Where;
  bool IsDebugOnly = false, FollowsTest = false;
  int Depth = 0;
  for (size_t At = 1; At < Words.size(); ++At) {
    StringRef Word = Words[At];
    if (Words[At - 1] == "#" || (Words[At - 1] == "ifndef" && Word == "NDEBUG"))
      IsDebugOnly = Word == "NDEBUG" ||
                    (IsDebugOnly && Word != "else" && Word != "endif");
    Depth += (Word == "{") - (Word == "}");
    FollowsTest = is_contained({"if", "else", "case"}, Word) ||
                  (FollowsTest && Word != ";");
    if (As == Role::None)
      Where = (Depth || FollowsTest) && !IsDebugOnly ? Places[At]
                                                     : SourceLocation();
    As = Word == ";" || Word == "#" ? Role::None
                                    : roleAfter(Word, As, IsDebugOnly);
    if (std::optional<Comparison> Test =
            As == Role::None ? std::nullopt
                             : readComparison(Function, Words, At))
      if (std::optional<Precondition> Demand = demandOf(Function, *Test, As))
        Found.emplace_back(*Demand).Where = Where;
  }
  return Found;
}

SmallVector<Precondition>
occupancy::findKernelBounds(const FunctionDecl &Kernel) {
  ASTContext &Context = Kernel.getASTContext();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl *Written = (Pattern ? Pattern : &Kernel)->getDefinition();
  if (!Written || !Written->getLocation().isFileID())
    return {};
  SmallVector<StringRef> Words;
  int Depth = 0;
  forEachRawToken(Context, Written->getLocation(),
                  [&](const Token &T, StringRef Text) {
                    Words.push_back(Text);
                    Depth += T.is(tok::l_brace);
                    return T.isNot(tok::r_brace) || --Depth;
                  });
  if (!is_contained(Words, "__trap") &&
      (isReleaseBuild(Context) || !is_contained(Words, "assert")))
    return {};

  SmallVector<Precondition> Found;
  for (size_t At = 0; At != Words.size(); ++At)
    if (std::optional<Comparison> Test = readComparison(*Written, Words, At);
        Test && !Test->Subject.Member && Test->number() >= LeastUnknownBound &&
        is_contained({"<", "<=", ">", ">="}, Test->Operator))
      Found.emplace_back(Test->Subject).Most =
          *Test->number() - is_contained({"<", ">="}, Test->Operator);
  return Found;
}
