//===- PrivateMembers.cpp - Which members a caller can choose -------------===//

#include "Launches/PrivateMembers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace occupancy;
using llvm::SmallBitVector;

static const Decl *namedBy(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

namespace {
/// Reads a constructor that only copies each parameter into one field.
class CopyFinder {
public:
  /// The fields that it copies into, or none if it does anything else.
  SmallBitVector run(const CXXConstructorDecl &Constructor);

private:
  bool takeCopy(const FieldDecl &Field, QualType Type, const Expr &From);
  bool takeInitializer(const CXXCtorInitializer &Initializer);
  bool takeStatement(const Stmt &S);

  SmallBitVector Fields;
  llvm::SmallPtrSet<const Decl *, 4> Parameters;
};
} // namespace

bool CopyFinder::takeCopy(const FieldDecl &Field, QualType Type,
                          const Expr &From) {
  const Expr *Source = From.IgnoreParenImpCasts();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Source);
  const Decl *Parameter = namedBy(Element ? *Element->getLHS() : *Source);
  if (!isa_and_nonnull<ParmVarDecl>(Parameter) ||
      !Parameters.insert(Parameter).second || Fields[Field.getFieldIndex()])
    return false;
  Fields.set(Field.getFieldIndex());
  // A template does not know the type of `sizes[i]` yet.
  QualType Given = cast<ParmVarDecl>(Parameter)->getType();
  Given = Element ? Given->getPointeeType() : Given.getNonReferenceType();
  return !Given.isNull() && ASTContext::hasSameUnqualifiedType(Given, Type);
}

bool CopyFinder::takeInitializer(const CXXCtorInitializer &Initializer) {
  if (!Initializer.isWritten())
    return true;
  const FieldDecl *Field = Initializer.getMember();
  const Expr *From = Initializer.getInit();
  if (isa<ParenListExpr, InitListExpr>(From) &&
      llvm::hasSingleElement(From->children()))
    From = cast<Expr>(*From->child_begin());
  return Field &&
         (isa<IntegerLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr>(
              From->IgnoreParenImpCasts()) ||
          takeCopy(*Field, Field->getType(), *From));
}

static bool mentionsParameter(const Stmt *S) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  return Name ? isa<ParmVarDecl>(Name->getDecl())
              : S && (isa<CXXThisExpr>(S) ||
                      llvm::any_of(S->children(), mentionsParameter));
}

bool CopyFinder::takeStatement(const Stmt &S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&S))
    return llvm::all_of(Block->body(),
                        [&](const Stmt *Next) { return takeStatement(*Next); });
  if (const auto *Declared = dyn_cast<DeclStmt>(&S))
    return llvm::all_of(Declared->decls(), llvm::IsaPred<StaticAssertDecl>);
  if (const auto *Loop = dyn_cast<ForStmt>(&S))
    return !mentionsParameter(Loop->getInit()) &&
           !mentionsParameter(Loop->getCond()) &&
           !mentionsParameter(Loop->getInc()) &&
           takeStatement(*Loop->getBody());

  const auto *Assignment = dyn_cast<BinaryOperator>(&S);
  if (!Assignment || Assignment->getOpcode() != BO_Assign)
    return false;
  const Expr *To = Assignment->getLHS()->IgnoreParenImpCasts();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(To);
  const auto *Member = dyn_cast<MemberExpr>(
      Element ? Element->getLHS()->IgnoreParenImpCasts() : To);
  const auto *Field =
      Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParens())
          ? dyn_cast<FieldDecl>(Member->getMemberDecl())
          : nullptr;
  if (!Field)
    return false;
  if (!Element)
    return takeCopy(*Field, Field->getType(), *Assignment->getRHS());
  // Only `size[i] = sizes[i]` gives each element a value of its own.
  const auto *From =
      dyn_cast<ArraySubscriptExpr>(Assignment->getRHS()->IgnoreParenImpCasts());
  const ArrayType *Array = Field->getType()->getAsArrayTypeUnsafe();
  return From && Array && isa_and_nonnull<VarDecl>(namedBy(*From->getRHS())) &&
         !mentionsParameter(From->getRHS()) &&
         namedBy(*From->getRHS()) == namedBy(*Element->getRHS()) &&
         takeCopy(*Field, Array->getElementType(), *From);
}

SmallBitVector CopyFinder::run(const CXXConstructorDecl &Constructor) {
  Fields.resize(Constructor.getParent()->getNumFields());
  bool OnlyCopies = llvm::all_of(Constructor.inits(),
                                 [&](const CXXCtorInitializer *Initializer) {
                                   return takeInitializer(*Initializer);
                                 }) &&
                    takeStatement(*Constructor.getBody());
  return OnlyCopies ? Fields : SmallBitVector();
}

/// No other code can name a private nested type, and so cannot make one.
static bool isPrivateType(const TagDecl *Type) {
  return Type && llvm::is_contained({AS_private, AS_protected},
                                    Type->getFirstDecl()->getAccess());
}

/// `Plan(Key, int block)` is public only for make_shared().
static bool needsKey(const CXXConstructorDecl &Constructor) {
  return llvm::any_of(Constructor.parameters(), [](const ParmVarDecl *P) {
    return !P->hasDefaultArg() &&
           isPrivateType(P->getType().getNonReferenceType()->getAsTagDecl());
  });
}

PrivateMembers::PrivateMembers(const Survey &Uses) {
  auto AddPointee = [&](QualType Pointer) {
    if (Pointer->isPointerType())
      if (const RecordDecl *Record =
              Pointer->getPointeeType()->getAsRecordDecl())
        Handles.insert(Record->getCanonicalDecl());
  };
  for (const Decl *D : Uses.mainFileCode())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->isExternallyVisible()) {
      AddPointee(Function->getReturnType());
      // As in `int create(Plan **made)`.
      for (const ParmVarDecl *P : Function->parameters())
        if (P->getType()->isPointerType() &&
            !P->getType()->getPointeeType().isConstQualified())
          AddPointee(P->getType()->getPointeeType());
    }
}

/// Of one constructor only: two may each restrict what the other copies.
const SmallBitVector &PrivateMembers::copiedFields(const CXXRecordDecl &Class) {
  auto [Entry, IsNew] = Copied.try_emplace(&Class);
  // A default such as `int Columns = check(Rows);` may reject a parameter.
  auto ReadsOthers = [](const FieldDecl *Field) {
    return mentionsParameter(Field->getInClassInitializer());
  };
  const CXXRecordDecl *Written = Class.getTemplateInstantiationPattern();
  Written = Written ? Written : &Class;
  if (!IsNew || Class.isAbstract() || Class.isUnion() ||
      llvm::any_of(Written->fields(), ReadsOthers))
    return Entry->second;
  for (const CXXConstructorDecl *Declared : Written->ctors()) {
    const FunctionDecl *Defined = nullptr;
    if (Declared->getAccess() != AS_public || !Declared->getBody(Defined) ||
        Declared->getTrailingRequiresClause() || needsKey(*Declared))
      continue;
    SmallBitVector Found = CopyFinder().run(*cast<CXXConstructorDecl>(Defined));
    if (Found.count() > Entry->second.count())
      Entry->second = std::move(Found);
  }
  return Entry->second;
}

static bool isHidden(const FieldDecl &Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  return Field.getAccess() != AS_public ||
         (Field.getType().isConstQualified() && Class && !Class->isAggregate());
}

uint32_t PrivateMembers::bytesDecidedByDerived(const CXXRecordDecl &Base) {
  const ASTContext &Context = Base.getASTContext();
  if (llvm::any_of(Base.fields(), [&](const FieldDecl *Field) {
        return isHidden(*Field) && copiedFields(Base).any() &&
               !contains(*Field, Field->getAccess());
      }))
    return Context.getASTRecordLayout(&Base).getDataSize().getQuantity();
  return Base.isPolymorphic()
             ? Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity()
             : 0;
}

bool PrivateMembers::contains(const Decl &D, AccessSpecifier Access) {
  const auto *Field = dyn_cast<FieldDecl>(&D);
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  // The members of std::optional and its kin can be anything.
  if (!Field || Sources.isInSystemHeader(D.getLocation()))
    return false;
  // A header has only `struct Plan;`, so no other file can set its members.
  const RecordDecl *Record = Field->getParent();
  if (Access != Field->getAccess() || isPrivateType(Record) ||
      (Sources.isInMainFile(Record->getLocation()) &&
       (!Sources.isInMainFile(Record->getFirstDecl()->getLocation()) ||
        Handles.contains(Record->getCanonicalDecl()))))
    return true;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (!Class || !isHidden(*Field))
    return false;
  const SmallBitVector &Free = copiedFields(*Class);
  return Field->getFieldIndex() >= Free.size() || !Free[Field->getFieldIndex()];
}

static bool doesMoreThanRead(const Stmt *S, const FieldDecl &Field) {
  auto IsField = [&](const Stmt *Of) {
    const auto *Member = dyn_cast<MemberExpr>(Of);
    return Member && Member->getMemberDecl() == &Field;
  };
  const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(S);
  if (!S || (Read && Read->getCastKind() == CK_LValueToRValue &&
             IsField(Read->getSubExpr()->IgnoreParens())))
    return false;
  return IsField(S) || llvm::any_of(S->children(), [&](const Stmt *Part) {
           return doesMoreThanRead(Part, Field);
         });
}

static bool isZero(const Expr *Value, const ASTContext &Context) {
  bool IsSet = true;
  return Value && !Value->isValueDependent() &&
         Value->EvaluateAsBooleanCondition(IsSet, Context) && !IsSet;
}

static bool maySet(const Decl *Member, const FieldDecl &Field) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Member);
  if (!Method)
    return !Member->isImplicit() &&
           isa<FriendDecl, CXXRecordDecl, TemplateDecl>(Member);
  const FunctionDecl *Defined = nullptr;
  if (Method->isDefaulted() || Method->isDeleted() || Method->isPureVirtual())
    return false;
  if (!Method->getBody(Defined) || doesMoreThanRead(Defined->getBody(), Field))
    return true;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined);
  return Constructor &&
         llvm::any_of(Constructor->inits(), [&](const CXXCtorInitializer *Of) {
           return Of->getMember() == &Field
                      ? !isZero(Of->getInit(), Field.getASTContext())
                      : doesMoreThanRead(Of->getInit(), Field);
         });
}

bool PrivateMembers::isNeverSet(const Decl &D) {
  const auto *Field = dyn_cast<FieldDecl>(&D);
  if (!Field || Field->getAccess() == AS_protected || !isHidden(*Field))
    return false;
  auto [Entry, IsNew] = NeverSet.try_emplace(Field);
  if (IsNew)
    Entry->second =
        (!Field->hasInClassInitializer() ||
         isZero(Field->getInClassInitializer(), D.getASTContext())) &&
        llvm::none_of(Field->getParent()->decls(), [&](const Decl *Member) {
          return maySet(Member, *Field);
        });
  return Entry->second;
}
