//===- ProgramBuilder.cpp - A translation unit's launch program -----------===//

#include "Launches/ProgramBuilder.h"
#include "Ir/Verifier.h"
#include "Launches/CalleeKinds.h"
#include "Launches/FunctionLowering.h"
#include "Launches/NamedFunctions.h"
#include "Library/CallNames.h"
#include "Library/Models.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace occupancy;

/// Helpers further than this from code that matters are not followed.
constexpr unsigned MaxHelperDistance = 12;
/// Larger constant tables hold data, not launch configurations.
constexpr int64_t MaxConstantBytes = 4096;

ProgramBuilder::ProgramBuilder(ASTContext &Context,
                               const LoweringOptions &Options,
                               const Survey &Uses, Doubt &Doubts,
                               PlaceTable &Places, Program &Out)
    : Context(Context), Uses(Uses), Places(Places), Out(Out), Options(Options),
      Doubts(Doubts), HostMangler(Context.createMangleContext()),
      DeviceMangler(
          Context.getAuxTargetInfo()
              ? Context.createDeviceMangleContext(*Context.getAuxTargetInfo())
              : Context.createMangleContext()) {}

std::string ProgramBuilder::mangle(MangleContext &With, GlobalDecl D) const {
  const auto *Named = cast<NamedDecl>(D.getDecl());
  if (Named->isInvalidDecl() || !With.shouldMangleDeclName(Named))
    return Named->getNameAsString();
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  With.mangleName(D, OS);
  return Name;
}

bool ProgramBuilder::isCallableFromOtherFiles(const FunctionDecl &D) const {
  if (!D.isExternallyVisible())
    return false;
  return !D.hasBody() ||
         !isDiscardableGVALinkage(Context.GetGVALinkageForFunction(&D));
}

bool ProgramBuilder::isOwnExport(const FunctionDecl &D) const {
  return !Context.getSourceManager().isInSystemHeader(D.getLocation()) &&
         isCallableFromOtherFiles(D);
}

static bool isVirtual(const Decl &D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  return Method && Method->isVirtual();
}

static bool isDefaultDeleter(const Decl &D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  return Method && Method->getParent()->getName() == "default_delete";
}

/// Gives a runtime function a body, for calls through an alias or a pointer:
///
///   constexpr auto gpuGetLastError = cudaGetLastError;
static void defineRuntimeFunction(const FunctionDecl &D, const ApiCall &Api,
                                  Function &Out) {
  Function F{.Name = Out.Name, .CallEffects = Out.CallEffects};
  for (const ParmVarDecl *P : D.parameters())
    F.Parameters.push_back(
        {P->getType()->isPointerType() ? AddressType : Int64Type});
  F.NumRegisters = F.Parameters.size();
  Block Body{.Terminator = Block::Exit::Return, .Operand = F.NumRegisters++};
  Instruction Call{.Op = Opcode::RuntimeCall,
                   .Type = UInt32Type,
                   .Result = Body.Operand,
                   .Callee = Api.Function};
  for (StringRef Spec :
       llvm::ArrayRef(Api.Operands).take_front(numOperandsOf(Api.Function))) {
    unsigned Number = 0;
    bool IsConstant = Spec.consume_front("=");
    if (Spec.getAsInteger(10, Number) ||
        (!IsConstant && Number >= F.Parameters.size()))
      return;
    Call.Operands.push_back(IsConstant ? F.NumRegisters++ : Number);
    if (IsConstant)
      Body.Instructions.push_back({.Op = Opcode::Constant,
                                   .Type = UInt32Type,
                                   .Result = Call.Operands.back(),
                                   .Number = Number});
  }
  Body.Instructions.push_back(std::move(Call));
  F.Blocks.push_back(std::move(Body));
  Out = std::move(F);
}

uint32_t ProgramBuilder::routine(const ValueDecl &Definition) {
  auto [Entry, IsNew] = Routines.try_emplace(&Definition, Out.Functions.size());
  if (!IsNew)
    return Entry->second;
  Function &F = Out.Functions.emplace_back();
  F.Name = Definition.getNameAsString();
  bool Matters = Uses.matters(Definition);
  bool Follow = true;

  if (const auto *D = dyn_cast<FunctionDecl>(&Definition)) {
    describeUnfollowedCall(*D, F);
    if (const ApiCall *Api = findApiCall(*D); Api && !Api->launches()) {
      defineRuntimeFunction(*D, *Api, F);
      return Entry->second;
    }
    if (Uses.hasOwnStreamBuffer() &&
        F.CallEffects == Function::Effects::Contained &&
        (findLibraryCall(*D) || writesOutput(F.Name)))
      F.CallEffects = Function::Effects::Library;
    F.RunsOwnCheck =
        Context.getSourceManager().isInSystemHeader(D->getLocation()) &&
        Uses.rejects(Definition);
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    if (Method && Method->getParent()->isLambda())
      F.Name = "lambda";
    if (F.CallEffects != Function::Effects::Arbitrary && !Matters) {
      // A library's function is not defined in a guarded file.
    } else if (isCallableFromOtherFiles(*D)) {
      F.CalledBy =
          D->isMain() ? Function::Callers::Main : Function::Callers::External;
      F.IsInstantiation = D->isTemplateInstantiation();
      F.IsAssignedToField = Uses.isAssignedToField(*D);
      GlobalDecl Entity;
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
        Entity = GlobalDecl(Constructor, Ctor_Complete);
      else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(D))
        Entity = GlobalDecl(Destructor, Dtor_Complete);
      else
        Entity = GlobalDecl(D);
      F.Symbol = mangle(*HostMangler, Entity);
    }
    F.IsWeak = Matters && D->isWeak();
    F.IsInline = Matters && D->hasBody() &&
                 llvm::is_contained({GVA_DiscardableODR, GVA_StrongODR},
                                    Context.GetGVALinkageForFunction(D));
    if (D->hasAttr<ConstructorAttr>() || D->hasAttr<DestructorAttr>())
      F.CalledBy = Function::Callers::Startup;
    Follow =
        D->hasBody() && !isDeviceOnly(*D) &&
        (Matters ||
         (Distance < MaxHelperDistance &&
          (isWorthFollowing(*D) || (F.RunsOwnCheck && isDefaultDeleter(*D)))));
  } else if (Matters && !cast<VarDecl>(Definition).isStaticLocal()) {
    F.CalledBy = Function::Callers::Startup;
  }
  if (Follow)
    Worklist.push_back(
        {&Definition, Entry->second, Matters ? 0 : Distance + 1});
  return Entry->second;
}

uint32_t ProgramBuilder::function(const FunctionDecl &D) {
  return routine(definitionOf(D));
}

bool ProgramBuilder::isPlainData(const VarDecl &D) const {
  QualType Type = D.getType();
  const auto *Record = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !Type->isIncompleteType() && !Type.isVolatileQualified() &&
         !Uses.hasOtherName(D) && !Type->isReferenceType() &&
         !(Record && Record->hasMutableFields()) &&
         !Type->isStructureTypeWithFlexibleArrayMember() &&
         Context.getTypeSizeInChars(Type).getQuantity() <= MaxConstantBytes;
}

bool ProgramBuilder::keepsItsValue(const VarDecl &D) const {
  return isPlainData(D) && (D.getType().isConstant(Context) ||
                            ((D.isStaticLocal() || !D.isExternallyVisible()) &&
                             !Uses.mayBeWritten(D)));
}

bool ProgramBuilder::isInitializedOnFirstUse(const VarDecl &D) const {
  if (!D.isStaticLocal() || !D.hasInit() || D.hasConstantInitialization())
    return false;
  // `static int id = ++count;` must not count each call.
  if (D.getInit()->HasSideEffects(Context, /*IncludePossibleEffects=*/false))
    return true;
  // What an initializer's launch returns belongs to the run that made it.
  return !keepsItsValue(D) || FunctionLowering::readsLocals(*D.getInit()) ||
         (Uses.matters(D) && D.isReferenced() && !D.getType()->isPointerType());
}

uint32_t ProgramBuilder::global(const VarDecl &D) {
  const auto &Definition = cast<VarDecl>(definitionOf(D));
  auto [Entry, IsNew] = Globals.try_emplace(&Definition, Out.Globals.size());
  uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;

  Global G{Definition.getNameAsString()};
  // A constant of an enclosing function has no symbol, and no storage here.
  bool IsLocal = Definition.hasLocalStorage();
  if (!IsLocal && Definition.isExternallyVisible())
    G.Symbol = mangle(*HostMangler, &Definition);
  bool IsLate = isInitializedOnFirstUse(Definition);
  G.IsConstant = keepsItsValue(Definition) && !IsLate;
  bool IsDefined = Definition.hasInit() ||
                   Definition.hasDefinition() != VarDecl::DeclarationOnly;
  G.HasInitialValue =
      IsDefined && isPlainData(Definition) && !Definition.isWeak() &&
      (G.IsConstant ||
       (!isDeviceOnly(Definition) && !Definition.getTLSKind())) &&
      (!IsLocal || (G.IsConstant && Definition.hasInit() &&
                    !FunctionLowering::readsLocals(*Definition.getInit())));
  G.IsContainer = sharesConstnessWithElements(Definition.getType());
  if (G.HasInitialValue && Definition.hasInit() && !IsLate)
    G.Initializer = routine(Definition);
  Out.Globals.push_back(std::move(G));
  return Index;
}

uint32_t ProgramBuilder::guardOf(const VarDecl &D) {
  std::string Symbol = Out.Globals[global(D)].Symbol;
  auto [Entry, IsNew] = Guards.try_emplace(&D, Out.Globals.size());
  if (IsNew)
    Out.Globals.push_back(
        {.Name = D.getNameAsString(),
         .Symbol = Symbol.empty() ? "" : "_ZGV" + Symbol.substr(2),
         .HasInitialValue = !D.getTLSKind()});
  return Entry->second;
}

uint32_t ProgramBuilder::longText() {
  auto [Entry, IsNew] = Globals.try_emplace(nullptr, Out.Globals.size());
  if (IsNew)
    Out.Globals.push_back({.Name = LongTextName.str()});
  return Entry->second;
}

bool ProgramBuilder::hasMemberThatMatters(const CXXRecordDecl &Class) {
  if (!ClassesThatMatter) {
    ClassesThatMatter.emplace();
    for (const auto &[D, Body] : Uses.bodies())
      if (Body.Matters)
        ClassesThatMatter->insert(D->getDeclContext());
  }
  return ClassesThatMatter->contains(&Class);
}

uint32_t ProgramBuilder::name(StringRef Text) {
  auto [Entry, IsNew] = Names.try_emplace(Text, Out.Names.size());
  if (IsNew)
    Out.Names.push_back(Text.str());
  return Entry->second;
}

uint32_t ProgramBuilder::kernel(const FunctionDecl &D) {
  auto [Entry, IsNew] =
      Kernels.try_emplace(D.getCanonicalDecl(), Kernels.size());
  if (!IsNew)
    return Entry->second;
  const FunctionDecl *Written = D.getTemplateInstantiationPattern();
  Written = &cast<FunctionDecl>(definitionOf(Written ? *Written : D));
  GlobalDecl Device(&D, KernelReferenceKind::Kernel);

  KernelDeclaration K;
  K.Symbol = mangle(*HostMangler, Device);
  K.ClangSymbol = mangle(*DeviceMangler, Device);
  K.StubSymbol = mangle(*HostMangler, {&D, KernelReferenceKind::Stub});
  K.Place = Places.place(Written->getQualifierLoc()
                             ? Written->getQualifierLoc().getBeginLoc()
                             : Written->getLocation());
  K.IsDefined =
      Written->isThisDeclarationADefinition() &&
      D.getTemplateSpecializationKind() != TSK_ExplicitInstantiationDeclaration;
  K.IsInternal = !D.isExternallyVisible();
  K.HasLaunchBounds = Written->hasAttr<CUDALaunchBoundsAttr>();
  Out.Kernels.push_back(std::move(K));
  return Entry->second;
}

std::optional<unsigned>
ProgramBuilder::declaredProperty(const NamedDecl &D) const {
  if (Options.DeviceProperties.empty())
    return std::nullopt;
  auto Found = Options.DeviceProperties.find(D.getQualifiedNameAsString());
  if (Found == Options.DeviceProperties.end())
    return std::nullopt;
  return Found->second;
}

uint8_t ProgramBuilder::suggestedSources(const NamedDecl &D) {
  auto [Entry, IsNew] = Suggestions.try_emplace(&D);
  if (IsNew)
    Entry->second = Uses.isSetFromDevice(D) ? uint8_t(FromDevice)
                                            : sourcesSuggestedByName(D);
  return Entry->second;
}

void ProgramBuilder::lower(const ValueDecl &Definition, uint32_t Index) {
  bool IsDoubtful = Doubts.covers(Definition);
  if (IsDoubtful && !Uses.matters(Definition)) {
    Out.Functions[Index].ResultSources |= FromLoss;
    return;
  }
  // Lowering adds functions, so work on a copy.
  Function F = Out.Functions[Index];
  F.IsDoubtful = IsDoubtful;
  FunctionLowering(*this, Definition, Index, F).run();
  Out.Functions[Index] = std::move(F);
}

/// Functions and kernels can also be reached from what the program leaves out:
/// a mutable or exported table, a virtual call, a destructor's implicit call,
/// a body that could not be lowered.
void ProgramBuilder::markUsesOutsideTheProgram() {
  auto MarkIndirect = [&](const ValueDecl *D) {
    auto Found = Routines.find(D);
    if (Found == Routines.end() || !isa<FunctionDecl>(D))
      return;
    Function &F = Out.Functions[Found->second];
    F.HasUnlistedCaller = true;
    if (F.CalledBy == Function::Callers::Visible)
      F.CalledBy = Function::Callers::Indirect;
  };
  for (const auto &[D, Body] : Uses.bodies()) {
    if (!Body.Matters)
      continue;
    if ((isVirtual(*D) && !InVirtualTables.contains(D)) ||
        isa<CXXDestructorDecl>(D))
      MarkIndirect(D);

    const auto *Variable = dyn_cast<VarDecl>(D);
    bool IsLost = Variable ? !keepsItsValue(*Variable) ||
                                 (Variable->isExternallyVisible() &&
                                  !Variable->isConstexpr())
                           : Out.Functions[Routines[D]].Blocks.empty();
    if (!IsLost)
      continue;
    if (Variable)
      llvm::for_each(Body.AddressesTaken, MarkIndirect);
    else
      llvm::for_each(Body.References, MarkIndirect);
    for (const FunctionDecl *Kernel : Body.Kernels)
      Out.Kernels[kernel(*Kernel)].IsReferencedOutside = true;
  }
}

/// A link may conclude that nothing else calls a function or writes a global,
/// so it must hear of the bodies that are left out.
void ProgramBuilder::markUnlistedUses() {
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<std::pair<const Survey::Body *, bool>> LeftOut;
  for (const auto &[D, Body] : Uses.bodies()) {
    // Its initializer is a part of its function.
    if (const auto *Local = dyn_cast<VarDecl>(D);
        Local && Local->isStaticLocal())
      continue;
    if (auto Found = Routines.find(D);
        Found == Routines.end() ||
        Out.Functions[Found->second].Blocks.empty() ||
        Out.Functions[Found->second].IsDoubtful || Uses.mayDestroyUnseen(*D))
      LeftOut.emplace_back(&Body, !Sources.isInSystemHeader(D->getLocation()));
  }
  for (auto [Body, IsOwn] : LeftOut) {
    for (const ValueDecl *Used : Body->References) {
      const auto *Callee = dyn_cast<FunctionDecl>(Used);
      // Every stream calls setstate() on itself.
      if (Callee && (Routines.contains(Used) ||
                     (IsOwn && Callee->getIdentifier() &&
                      hiddenStateChangedBy(Callee->getName())) ||
                     isOwnExport(*Callee)))
        Out.Functions[function(*Callee)].HasUnlistedCaller = true;
    }
    for (const ValueDecl *Written : Body->Writes)
      if (Globals.contains(Written) ||
          (Written->isExternallyVisible() &&
           !Sources.isInSystemHeader(Written->getLocation())))
        Out.Globals[global(*cast<VarDecl>(Written))].HasUnlistedWriter = true;
  }
}

void ProgramBuilder::markNamedFunctions() {
  for (const FunctionDecl *Named : findNamedFunctions(Uses))
    if (!isVirtual(*Named) && !Named->isTemplated() && !isDeviceOnly(*Named) &&
        isOwnExport(*Named))
      Out.Functions[function(*Named)].IsNamed = true;
}

void ProgramBuilder::build() {
  const SourceManager &Sources = Context.getSourceManager();
  for (const auto &[D, Body] : Uses.bodies()) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (Body.Matters ||
        (Function && Function->hasBody() && isOwnExport(*Function)))
      routine(*D);
    else if (!Function && D->isExternallyVisible() &&
             !Sources.isInSystemHeader(D->getLocation()) &&
             cast<VarDecl>(D)->isFileVarDecl())
      global(*cast<VarDecl>(D));
    // What `delete guard;` runs may handle the error of an earlier launch.
    if (Body.AsksForError && Uses.mayDestroyUnseen(*D))
      Out.Functions[routine(*D)].HasUnlistedCaller = true;
    for (const FunctionDecl *Kernel : Body.Kernels)
      kernel(*Kernel);
  }
  // Another file may launch a kernel that this one only defines.
  for (const FunctionDecl *Function : Uses.deviceFunctions())
    if (isKernel(*Function) && !Function->isTemplated() &&
        !Function->isInvalidDecl() && Function->isExternallyVisible())
      kernel(*Function);
  for (; !Worklist.empty(); Worklist.pop_front()) {
    Pending Next = Worklist.front();
    Distance = Next.Distance;
    lower(*Next.Definition, Next.Index);
  }
  markUsesOutsideTheProgram();
  markUnlistedUses();
  markNamedFunctions();
  assert(isWellFormed(Out));
}
