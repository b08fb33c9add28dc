//===- CalleeKinds.cpp - What to assume about a called function -----------===//

#include "Launches/CalleeKinds.h"
#include "Launches/CudaCalls.h"
#include "Launches/PyTorch.h"
#include "Library/CallNames.h"
#include "Library/Models.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace occupancy;

StringRef occupancy::outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

bool occupancy::isOwnDefinition(const Decl &D) {
  return !D.isImplicit() &&
         !D.getASTContext().getSourceManager().isInSystemHeader(
             D.getLocation());
}

bool occupancy::isOwnSpecialization(const Decl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return (Function ? Function->isFunctionTemplateSpecialization()
                   : isa<ClassTemplateSpecializationDecl>(D)) &&
         isOwnDefinition(D);
}

/// The outermost declaration around \p D that is not a namespace, if \p D is
/// in the standard library.
static const NamedDecl *standardLibraryEntity(const NamedDecl &D) {
  if (!llvm::is_contained({"std", "__gnu_cxx"}, outermostNamespace(D)))
    return nullptr;
  const NamedDecl *Entity = &D;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (isa<NamedDecl>(Scope) && !isa<NamespaceDecl>(Scope))
      Entity = cast<NamedDecl>(Scope);
  return isOwnSpecialization(*Entity) ? nullptr : Entity;
}

const FunctionDecl *occupancy::ownAllocator(const FunctionDecl *Operator) {
  if (Operator && Operator->isDefined())
    Operator = Operator->getDefinition();
  return Operator && isOwnDefinition(*Operator) ? Operator : nullptr;
}

bool occupancy::isWorthFollowing(const FunctionDecl &Callee) {
  // The linker may choose another definition.
  if (Callee.isWeak())
    return false;
  const NamedDecl *Entity = standardLibraryEntity(Callee);
  // glibc gives strchr() and others a body only with -O, and a verdict must not
  // depend on that.
  if (!Entity)
    return !isTensorAccessor(Callee) && !isTensorUpkeep(Callee) &&
           !((isCudaLibraryFunction(Callee) ||
              Callee.hasAttr<GNUInlineAttr>()) &&
             Callee.getASTContext().getSourceManager().isInSystemHeader(
                 Callee.getLocation()));
  // An operator goes with the class of its first operand.
  if (!Entity->getIdentifier() && Callee.getNumParams() != 0)
    if (const auto *Class = Callee.getParamDecl(0)
                                ->getType()
                                .getNonReferenceType()
                                ->getAsCXXRecordDecl())
      return Class->getName() == "__normal_iterator";
  return Entity->getIdentifier() && isFollowedFromSource(Entity->getName());
}

const LibraryCall *occupancy::findLibraryCall(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const SourceManager &Sources = Callee.getASTContext().getSourceManager();
  bool IsC = !Method &&
             Callee.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
             (Callee.getBuiltinID() ||
              Sources.isInSystemHeader(Callee.getFirstDecl()->getLocation()));
  // CUDA's and Thrust's min and max are the standard ones.
  bool IsMinOrMax = !Method && Callee.getIdentifier() &&
                    (Callee.getName() == "min" || Callee.getName() == "max") &&
                    Sources.isInSystemHeader(Callee.getLocation());
  if (!IsC && !IsMinOrMax && !standardLibraryEntity(Callee))
    return nullptr;
  return findLibraryCall(Method ? Method->getParent()->getName() : "",
                         isa<CXXConstructorDecl>(Callee) ? "new"
                         : isa<CXXConversionDecl>(Callee)
                             ? "operator"
                             : Callee.getNameAsString());
}

bool occupancy::isStandard(QualType Type, StringRef Name) {
  const auto *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getName() == Name;
}

bool occupancy::isString(QualType Type) {
  return isStandard(Type, "basic_string") &&
         cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl())
             ->getTemplateArgs()[0]
             .getAsType()
             ->isCharType();
}

QualType occupancy::heldType(QualType Type, unsigned Position) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  return Class && Position < Class->getTemplateArgs().size() &&
                 Class->getTemplateArgs()[Position].getKind() ==
                     TemplateArgument::Type
             ? Class->getTemplateArgs()[Position].getAsType()
             : QualType();
}

bool occupancy::sharesConstnessWithElements(QualType Type) {
  bool IsMap = isStandard(Type, "map");
  if (!IsMap && !isStandard(Type, "set") && !isStandard(Type, "vector"))
    return false;
  const auto *Element =
      heldType(Type, IsMap)->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !Element || (Element->hasDefinition() && !Element->hasMutableFields());
}

/// The words of an identifier in lower case, each between spaces.
static std::string wordsOf(StringRef Name) {
  std::string Words = llvm::convertToSnakeFromCamelCase(Name);
  llvm::replace(Words, '_', ' ');
  return ' ' + Words + ' ';
}

static bool isDeviceProperties(const RecordDecl *Record) {
  return Record && Record->getName() == "cudaDeviceProp";
}

bool occupancy::isDevicePropertyField(const Decl &D) {
  const auto *Field = dyn_cast<FieldDecl>(&D);
  return Field && isDeviceProperties(Field->getParent());
}

uint8_t occupancy::sourcesSuggestedByName(const NamedDecl &D) {
  if (isDevicePropertyField(D))
    return FromDevice;
  static const llvm::Regex DeviceWords(
      " (cc|arch|architecture|capability|major|sm[0-9]*|sms|smpbo?|optin|"
      "kepler|maxwell|pascal|volta|turing|ampere|hopper|blackwell|"
      "max (smem|shmem|shared|threads|regs)|(smem|shmem|shared( mem(ory)?)?) "
      "(limit|capacity|max|per)) ");
  if (!D.getIdentifier())
    return FromConstants;
  std::string Words = wordsOf(D.getName());
  // A matrix layout is not a compute capability.
  bool IsLayout = StringRef(Words).contains("row major") ||
                  StringRef(Words).contains("col major") ||
                  StringRef(Words).contains("column major");
  return !IsLayout && DeviceWords.match(Words) ? FromDevice : FromConstants;
}

bool occupancy::isStatusType(QualType Type) {
  static const llvm::Regex StatusName("([Ee]rror|[Ss]tatus|[Rr]esult)(_t)?$");
  static const llvm::Regex Success("success|ok|no_?error|none",
                                   llvm::Regex::IgnoreCase);
  const EnumDecl *Codes = Type->getAsEnumDecl();
  return Codes && StatusName.match(Type.getAsString()) &&
         llvm::any_of(Codes->enumerators(), [](const EnumConstantDecl *Code) {
           return Code->getInitVal() == 0 && Success.match(Code->getName());
         });
}

/// Whether \p Callee makes an empty container, or destroys one whose elements
/// have no destructor. Neither runs any of the project's code.
static bool onlyManagesContainer(const FunctionDecl &Callee) {
  static const llvm::Regex Container(
      "^((unordered_)?(multi)?(set|map)|vector|deque|list)$");
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Callee.getDeclContext());
  bool IsDefault = isa<CXXConstructorDecl>(Callee) && Callee.param_empty();
  return Class && (IsDefault || isa<CXXDestructorDecl>(Callee)) &&
         Class->isInStdNamespace() && Container.match(Class->getName()) &&
         llvm::all_of(Class->getTemplateArgs().asArray(),
                      [](const TemplateArgument &A) {
                        QualType Type = A.getAsType();
                        return !Type.isDestructedType() || isString(Type) ||
                               isStandard(Type, "allocator");
                      });
}

static bool hasFewKeys(const DeclContext &Container) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Container);
  if (!Class ||
      !llvm::is_contained({"set", "map", "unordered_set", "unordered_map"},
                          Class->getName()))
    return false;
  QualType Key = Class->getTemplateArgs()[0].getAsType();
  return Key->isEnumeralType() ||
         (Key->isIntegerType() && Class->getASTContext().getTypeSize(Key) < 32);
}

/// `[[noreturn]] void fatal(const char *)` ends the program with a failure.
/// Only its body shows what `finish(int)` or `runOnHost()` does.
static bool endsInFailure(const FunctionDecl &Callee) {
  if (!Callee.isNoReturn())
    return false;
  auto IsMessage = [](const ParmVarDecl *P) {
    return P->getType()->isPointerType() &&
           P->getType()->getPointeeType()->isCharType();
  };
  std::string Name = Callee.getNameAsString();
  return Callee.getASTContext().getSourceManager().isInSystemHeader(
             Callee.getFirstDecl()->getLocation()) ||
         soundsLikeFailingEnd(Name) ||
         llvm::any_of(Callee.parameters(), IsMessage);
}

void occupancy::describeUnfollowedCall(const FunctionDecl &Callee,
                                       Function &Out) {
  const SourceManager &Sources = Callee.getASTContext().getSourceManager();
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  bool IsCuda = isCudaLibraryFunction(Callee);
  // glibc declares strstr() and its kin as C++ overloads with a C name.
  bool IsSystemC = (Callee.isExternC() || Callee.hasAttr<AsmLabelAttr>()) &&
                   !Name.starts_with("nvml") &&
                   Sources.isInSystemHeader(Callee.getLocation());
  const LibraryCall *Row = findLibraryCall(Callee);
  bool IsContained =
      Row && (Row->Meaning == Model::Contained || Row->Class == "basic_string");
  // `std::ostringstream() << shape` calls the project's operator.
  IsContained &= llvm::none_of(Callee.parameters(), [](const ParmVarDecl *P) {
    const TagDecl *Tag = P->getType().getNonReferenceType()->getAsTagDecl();
    return Tag && isOwnDefinition(*Tag);
  });
  IsContained |= onlyManagesContainer(Callee);
  static const llvm::Regex ActsLater("Async|HostFunc|Callback|Graph.*Node");
  Out.NeverReturns = Callee.isNoReturn();
  Out.ReturnsTwice =
      Callee.hasAttr<ReturnsTwiceAttr>() || Name.ends_with("setjmp");
  if (IsCuda)
    Out.CallEffects = ActsLater.match(Name) ? Function::Effects::CudaLater
                                            : Function::Effects::Cuda;
  // strtok() keeps its argument for the next call.
  else if (IsContained || (Callee.getBuiltinID() && Name != "strtok") ||
           endsInFailure(Callee) || Name.starts_with("cudaGetError"))
    Out.CallEffects = Function::Effects::Contained;
  else if (IsSystemC || standardLibraryEntity(Callee) ||
           isTensorUpkeep(Callee) ||
           (Callee.hasBody() && outermostNamespace(Callee) == "thrust"))
    Out.CallEffects = Function::Effects::Library;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  Out.IsHousekeeping =
      Out.CallEffects != Function::Effects::Arbitrary &&
      (Callee.isNoReturn() || isTensorUpkeep(Callee) ||
       onlyManagesContainer(Callee) ||
       isHousekeeping(Method ? Method->getParent()->getName() : "",
                      Callee.getNameAsString()));

  // How many devices there are, and which is current, is no property of one.
  static const llvm::Regex DeviceQuery(
      "Occupancy|MemGetInfo|GetLimit|GetAttribute|ComputeCapability|TotalMem|"
      "GetName|Properties");
  Out.ResultSources = sourcesSuggestedByName(Callee);
  // bitset<4>::size() is no caller's choice, nor is set<bool>::size().
  if (Name == "size" && standardLibraryEntity(Callee) &&
      (Callee.isConstexpr() || hasFewKeys(*Callee.getDeclContext())))
    Out.ResultSources |= FromLoss;
  auto TakesProperties = [](const ParmVarDecl *P) {
    return isDeviceProperties(P->getType()
                                  .getNonReferenceType()
                                  ->getPointeeOrArrayElementType()
                                  ->getAsRecordDecl());
  };
  if ((IsCuda && DeviceQuery.match(Name)) ||
      llvm::any_of(Callee.parameters(), TakesProperties))
    Out.ResultSources = FromDevice;
  Out.ReturnsStatus =
      isStatusType(Callee.getReturnType()) ||
      (Row && Row->Meaning >= Model::Status &&
       Callee.getReturnType()->isIntegerType()) ||
      (Name.starts_with("MPI_") && Callee.getReturnType()->isIntegerType());

  const auto *Prototype = Callee.getType()->getAs<FunctionProtoType>();
  Out.MayThrow =
      !Callee.isExternC() && !IsCuda && Prototype &&
      (isUnresolvedExceptionSpec(Prototype->getExceptionSpecType()) ||
       !Prototype->isNothrow());
}
