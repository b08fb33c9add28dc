//===- Survey.cpp - Which host code matters to launches -------------------===//

#include "Launches/Survey.h"
#include "Launches/CalleeKinds.h"
#include "Launches/CudaCalls.h"
#include "Library/CallNames.h"
#include "Library/Models.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace occupancy;

bool occupancy::isKernel(const Decl &D) { return D.hasAttr<CUDAGlobalAttr>(); }

bool occupancy::isDeviceOnly(const Decl &D) {
  return isKernel(D) ||
         (D.hasAttr<CUDADeviceAttr>() && !D.hasAttr<CUDAHostAttr>());
}

const ValueDecl &occupancy::definitionOf(const ValueDecl &D) {
  // Another file may replace a weak alias of a function.
  if (const auto *Alias = D.getAttr<AliasAttr>();
      Alias && !(isa<FunctionDecl>(D) && D.hasAttr<WeakAttr>()))
    for (const Decl *Other : D.getDeclContext()->getRedeclContext()->lookup(
             &D.getASTContext().Idents.get(Alias->getAliasee())))
      if (Other->getKind() == D.getKind() && !Other->hasAttr<AliasAttr>())
        return definitionOf(*cast<ValueDecl>(Other));
  const ValueDecl *Definition = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    Definition = Function->getDefinition();
  else if (const auto *Variable = dyn_cast<VarDecl>(&D))
    Definition = Variable->getInitializingDeclaration();
  return Definition ? *Definition : *cast<ValueDecl>(D.getCanonicalDecl());
}

const FunctionDecl *occupancy::invokedCallOperator(const Decl &D) {
  const auto *Invoker = dyn_cast<CXXMethodDecl>(&D);
  if (!Invoker || !Invoker->isLambdaStaticInvoker())
    return nullptr;
  CXXMethodDecl *Call = Invoker->getParent()->getLambdaCallOperator();
  const auto *Arguments = Invoker->getTemplateSpecializationArgs();
  void *Unused = nullptr;
  return Arguments ? Call->getDescribedFunctionTemplate()->findSpecialization(
                         Arguments->asArray(), Unused)
                   : Call;
}

class Survey::Walker {
public:
  Walker(Survey &Owner, Body &Mentions) : Owner(Owner), Mentions(Mentions) {}

  void walk(const ValueDecl &D) {
    if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
      walk(Variable->getInit(), Use::Other);
      destroys(Variable->getType());
      return;
    }
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D)) {
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        walkAssigned(Initializer->getAnyMember(), *Initializer->getInit());
    }
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D)) {
      for (const FieldDecl *Field : Destructor->getParent()->fields())
        destroys(Field->getType());
      for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
        destroys(Base.getType(), /*IsFollowed=*/!Base.isVirtual());
    }
    // The virtual table goes with the constructors or with a virtual function.
    const auto *Method = dyn_cast<CXXMethodDecl>(&D);
    if (Method && (isa<CXXConstructorDecl>(D) ||
                   (Method->isVirtual() && !Method->isInlined())))
      for (const CXXMethodDecl *Sibling : Method->getParent()->methods())
        if (Sibling->isVirtual())
          refer(*Sibling, Use::Other);
    if (const FunctionDecl *Call = invokedCallOperator(D))
      refer(*Call, Use::Call);
    // `cache[device] = properties` changes no field of a cudaDeviceProp.
    if (!Method || !Method->isTrivial())
      walk(D.getBody(), Use::Other);
    Mentions.Rejects =
        Stops && !UsesCuda &&
        !D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
  }

private:
  enum class Use { Read, Call, Other };

  void refer(const ValueDecl &D, Use How) {
    const auto *Variable = dyn_cast<VarDecl>(&D);
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    DeviceReads += isDevicePropertyField(D) || Owner.isSetFromDevice(D);
    Mentions.AsksDevice |= isDevicePropertyField(D);
    StringRef Name = Function && D.getIdentifier() ? D.getName() : "";
    Mentions.InstallsHandler |=
        installsAbortHandler(Name) || installsExitHandler(Name);
    Mentions.Exits |= isExit(Name);
    Stops |= Function && Function->isNoReturn();
    UsesCuda |= Name.starts_with("cuda");
    Owner.HasOwnStreamBuffer |= opensOwnStream(Name);
    if (How == Use::Other && !Function)
      Owner.Written.insert(D.getCanonicalDecl());
    if (Function && isKernel(D)) {
      Mentions.Kernels.push_back(Function);
      Mentions.Matters = true;
    }
    const ApiCall *Api = Function ? findApiCall(*Function) : nullptr;
    Mentions.AsksDevice |=
        Api && Api->Function == RuntimeFunction::DeviceAttribute;
    Mentions.AsksForError |= Api && Api->Function == RuntimeFunction::LastError;
    if (Api && Api->launches() && How != Use::Call)
      Owner.LaunchApiPointers.insert(Function);
    if (!(Function || (Variable && Variable->hasGlobalStorage())) ||
        isDeviceOnly(D) || Api)
      return;
    const ValueDecl &Definition = definitionOf(D);
    Mentions.References.insert(&Definition);
    if (Variable && How == Use::Other) {
      Mentions.Writes.insert(&Definition);
      Mentions.ChangesGlobal |=
          !D.getASTContext().getSourceManager().isInSystemHeader(
              Definition.getLocation());
    }
    if (Function && How != Use::Call)
      Mentions.AddressesTaken.push_back(&Definition);
    Owner.Found.insert(&Definition);
  }

  void destroys(QualType Type, bool IsFollowed = true) {
    const auto *Record = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Record && Record->hasDefinition() && !Record->hasTrivialDestructor())
      if (const CXXDestructorDecl *Destructor = Record->getDestructor()) {
        refer(*Destructor, Use::Other);
        if (!IsFollowed || Type->isArrayType() || Destructor->isVirtual())
          Owner.UnseenDestructors.insert(&definitionOf(*Destructor));
      }
  }

  /// Walks \p Value, which goes into \p Target if that is not null.
  void walkAssigned(const Decl *Target, const Expr &Value) {
    unsigned Before = DeviceReads;
    walk(&Value, Use::Other);
    if (Target && DeviceReads != Before)
      Owner.SetFromDevice.insert(Target);
    if (const auto *Function =
            dyn_cast_or_null<FunctionDecl>(Value.getReferencedDeclOfCallee());
        Function && isa_and_nonnull<FieldDecl>(Target))
      Owner.AssignedToFields.insert(Function->getCanonicalDecl());
  }

  void noteIfMakesEnum(const CastExpr &Cast) {
    const EnumDecl *Enum = Cast.getType()->getAsEnumDecl();
    // In C, an enumerator is an int.
    if (Enum && Cast.getCastKind() == CK_IntegralCast &&
        !isa_and_nonnull<EnumConstantDecl>(
            Cast.getSubExpr()->getReferencedDeclOfCallee()))
      Owner.MadeFromNumbers.insert(Enum->getCanonicalDecl());
  }

  void noteDeclaration(const Decl &D) {
    if (const auto *Cleanup = D.getAttr<CleanupAttr>())
      refer(*Cleanup->getFunctionDecl(), Use::Call);
    // `static int id = nextId();` runs even if nothing uses it.
    if (const auto *Variable = dyn_cast<VarDecl>(&D);
        Variable && Variable->isStaticLocal() && Variable->hasInit() &&
        !Variable->hasConstantInitialization())
      Owner.Found.insert(Variable);
  }

  void walkCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const ApiCall *Api = Callee ? findApiCall(*Callee) : nullptr;
    if (isa<CUDAKernelCallExpr>(Call) || (Api && Api->launches())) {
      Mentions.Launches.push_back(&Call);
      Mentions.Matters = true;
    }
    if (!Callee && !isa<CUDAKernelCallExpr>(Call))
      Mentions.IndirectCalls.push_back(&Call);
    if (Api && Api->Function == RuntimeFunction::SetKernelAttribute)
      Mentions.Matters = true;
    if (Api && Api->Function == RuntimeFunction::DeviceAttribute)
      if (const auto *Address =
              dyn_cast<UnaryOperator>(Call.getArg(0)->IgnoreParenCasts()))
        if (const Decl *Target =
                Address->getSubExpr()->getReferencedDeclOfCallee())
          Owner.SetFromDevice.insert(Target);
    if (const LibraryCall *Row =
            Callee && Callee->isExternC() ? findLibraryCall(*Callee) : nullptr;
        Row && Row->Meaning == Model::Unconsts && Call.getNumArgs() > 1)
      walk(Call.getArg(1)->IgnoreParenCasts(), Use::Other);
    for (const Stmt *Child : Call.children())
      walk(Child, Callee && Child == Call.getCallee() ? Use::Call : Use::Other);
  }

  void walk(const Stmt *S, Use How) {
    if (!S || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
      return;
    // Whatever is bound as const cannot be changed through that binding.
    if (const auto *E = dyn_cast<Expr>(S); E && How == Use::Other &&
                                           E->isGLValue() &&
                                           E->getType().isConstQualified())
      How = Use::Read;
    // As in `const int *Sizes = Table;`.
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
        Cast && Cast->getType()->isPointerType() &&
        Cast->getType()->getPointeeType().isConstQualified() &&
        Cast->IgnoreParenImpCasts()->getType()->isArrayType())
      How = Use::Read;

    Stops |= isa<CXXThrowExpr>(S);
    if (const auto *Cast = dyn_cast<CastExpr>(S))
      noteIfMakesEnum(*Cast);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      return refer(*Reference->getDecl(), How);
    if (const auto *Call = dyn_cast<CallExpr>(S))
      return walkCall(*Call);
    if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      refer(*Member->getMemberDecl(), How);
      return walk(Member->getBase(), How == Use::Read ? How : Use::Other);
    }
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->isAssignmentOp()) {
      walk(Assignment->getLHS(), Use::Other);
      return walkAssigned(Assignment->getLHS()->getReferencedDeclOfCallee(),
                          *Assignment->getRHS());
    }
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
      return walk(Cast->getSubExpr(),
                  Cast->getCastKind() == CK_LValueToRValue ? Use::Read : How);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      // Its body is walked when something calls it.
      for (const Expr *Capture : Lambda->capture_inits())
        walk(Capture, Use::Other);
      return;
    }
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      return walk(Default->getExpr(), How);
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      return walk(Default->getExpr(), How);
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      refer(*Construct->getConstructor(), Use::Call);
      destroys(Construct->getType());
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
      refer(*Inherited->getConstructor(), Use::Call);
    } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
      if (const FunctionDecl *Own = ownAllocator(New->getOperatorNew()))
        refer(*Own, Use::Call);
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
      if (!Delete->containsErrors())
        destroys(Delete->getDestroyedType(), /*IsFollowed=*/false);
      if (const FunctionDecl *Own = ownAllocator(Delete->getOperatorDelete()))
        refer(*Own, Use::Call);
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      destroys(List->getType());
    } else if (const auto *Region = dyn_cast<CapturedStmt>(S)) {
      walk(Region->getCapturedStmt(), Use::Other);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        noteDeclaration(*D);
    }
    if (!isa<ParenExpr, ArraySubscriptExpr>(S))
      How = Use::Other;
    for (const Stmt *Child : S->children())
      walk(Child, How);
  }

  Survey &Owner;
  Body &Mentions;
  unsigned DeviceReads = 0;
  bool Stops = false, UsesCuda = false;
};

void Survey::seed(const Decl &D) {
  ASTContext &Context = D.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  bool IsSystem = Sources.isInSystemHeader(D.getLocation());
  // The main file's unused functions are listed; a header's are not compiled.
  bool IsInMainFile = Sources.isInMainFile(D.getLocation());
  if (IsInMainFile && isa<FunctionDecl, FieldDecl>(D) && !isDeviceOnly(D) &&
      !D.isImplicit())
    MainFileCode.push_back(&D);

  if (const auto *Template = dyn_cast<TemplateDecl>(&D)) {
    if (!IsSystem && Template->getTemplatedDecl())
      seed(*Template->getTemplatedDecl());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      seed(*Friend->getFriendDecl());
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (!IsSystem && Function->isReferenced() && !Function->isDefined())
      UsedDeclarations.push_back(Function);
    if (isDeviceOnly(D)) {
      if (!IsSystem && Function->isThisDeclarationADefinition() &&
          Function->getTemplateSpecializationKind() !=
              TSK_ImplicitInstantiation)
        DeviceFunctions.push_back(Function);
    } else if (!D.isTemplated() && Function->doesThisDeclarationHaveABody() &&
               ((IsInMainFile && !Function->isTemplateInstantiation()) ||
                D.hasAttr<ConstructorAttr>() ||
                !isDiscardableGVALinkage(
                    Context.GetGVALinkageForFunction(Function)))) {
      Found.insert(Function);
    }
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
    if (D.hasAttr<AliasAttr>())
      Aliased.insert(&definitionOf(*Variable));
    if (!IsSystem && !D.isTemplated() && Variable->hasInit() &&
        !isDeviceOnly(D) && !D.isInvalidDecl() &&
        Context.DeclMustBeEmitted(Variable))
      Found.insert(Variable);
  } else if (const auto *Text = dyn_cast<FileScopeAsmDecl>(&D)) {
    if (!IsSystem)
      Assembly += Text->getAsmString();
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D) &&
             !IsSystem) {
    for (const Decl *Member : cast<DeclContext>(D).noload_decls())
      seed(*Member);
  }
}

void Survey::propagate(ArrayRef<bool Body::*> Flags) {
  llvm::DenseMap<const ValueDecl *, SmallVector<const ValueDecl *, 2>> Users;
  for (const auto &[D, Mentions] : Bodies)
    for (const ValueDecl *Referenced : Mentions.References)
      Users[Referenced].push_back(D);
  for (bool Body::*Flag : Flags) {
    SmallVector<const ValueDecl *> Worklist;
    for (const auto &[D, Mentions] : Bodies)
      if (Mentions.*Flag)
        Worklist.push_back(D);
    while (!Worklist.empty())
      for (const ValueDecl *User : Users[Worklist.pop_back_val()])
        if (!std::exchange(Bodies[User].*Flag, true))
          Worklist.push_back(User);
  }
}

static bool overridesStreamBuffer(const Decl &D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  return Method && Method->isVirtual() &&
         !Method->getParent()->isInStdNamespace() &&
         !Method->getParent()->forallBases([](const CXXRecordDecl *Base) {
           return Base->getName() != "basic_streambuf";
         });
}

static bool runsBeforeMain(const ValueDecl &D) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  return Variable ? !Variable->isStaticLocal() : D.hasAttr<ConstructorAttr>();
}

Survey::Survey(ArrayRef<Decl *> TopLevel) {
  for (const Decl *D : TopLevel)
    seed(*D);
  for (size_t Next = 0; Next != Found.size(); ++Next) {
    const ValueDecl *D = Found[Next];
    Walker(*this, Bodies[D]).walk(*D);
    HasOwnStreamBuffer |= overridesStreamBuffer(*D);
  }
  for (Body &Mentions : llvm::make_second_range(Bodies))
    for (const CallExpr *Call : Mentions.IndirectCalls)
      if (launchApiBehind(*Call)) {
        Mentions.Launches.push_back(Call);
        Mentions.Matters = true;
      }
  propagate({&Body::Matters, &Body::AsksDevice, &Body::InstallsHandler,
             &Body::Exits, &Body::ChangesGlobal, &Body::AsksForError,
             &Body::Rejects});
  // A global's constructor may end the program if the GPU is too small, or
  // make it succeed where it would abort.
  for (auto &[D, Mentions] : Bodies)
    Mentions.Matters |= (Mentions.AsksDevice || Mentions.InstallsHandler) &&
                        Mentions.Exits && runsBeforeMain(*D);
}

bool Survey::hasOtherName(const VarDecl &D) const {
  // The linker gives a section's start a symbol, such as `__start_options`.
  return Aliased.contains(&D) ||
         (!D.getType().isConstant(D.getASTContext()) &&
          (D.hasAttr<SectionAttr>() ||
           (D.getIdentifier() && StringRef(Assembly).contains(D.getName()))));
}

const FunctionDecl *Survey::launchApiBehind(const CallExpr &Call) const {
  QualType Pointer = Call.getCallee()->getType();
  for (const FunctionDecl *Api : LaunchApiPointers)
    if (Pointer->isFunctionPointerType() &&
        ASTContext::hasSameType(Pointer->getPointeeType(), Api->getType()))
      return Api;
  return nullptr;
}

bool Survey::has(const ValueDecl &Definition, bool Body::*Flag) const {
  const auto *Entry = Bodies.find(&Definition);
  return Entry != Bodies.end() && Entry->second.*Flag;
}

bool Survey::mayBeWritten(const ValueDecl &Variable) const {
  return Written.contains(Variable.getCanonicalDecl());
}
