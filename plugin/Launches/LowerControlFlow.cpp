//===- LowerControlFlow.cpp - Blocks, branches and exceptions -------------===//

#include "Ir/Simplify.h"
#include "Launches/Crashes.h"
#include "Launches/Doubt.h"
#include "Launches/FunctionLowering.h"
#include "Launches/ParallelRegions.h"
#include "Library/CallNames.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/AnyCall.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace clang;
using namespace occupancy;

/// Block 0 takes the parameters; Clang's blocks follow.
static uint32_t indexOf(const CFGBlock &Source) {
  return Source.getBlockID() + 1;
}

/// The blocks that can run, each after those that compute its operands.
static std::vector<const CFGBlock *> reachableBlocks(const CFG &Graph) {
  std::vector<const CFGBlock *> Order;
  // A pruned edge leads to null, which must not be visited.
  llvm::SmallPtrSet<const CFGBlock *, 32> Visited = {nullptr};
  auto AppendFrom = [&](const CFGBlock *Start) {
    size_t First = Order.size();
    llvm::append_range(Order, llvm::post_order_ext(Start, Visited));
    std::reverse(Order.begin() + First, Order.end());
  };
  AppendFrom(&Graph.getEntry());
  llvm::for_each(Graph.try_blocks(), AppendFrom);
  return Order;
}

/// The CFG has the call in `noexcept(resize(n))`, which never runs.
static llvm::SetVector<const Stmt *> findUnevaluated(const CFG &Graph) {
  llvm::SetVector<const Stmt *> Found;
  auto AddOperand = [&](const Stmt *S) {
    if (isa<CXXNoexceptExpr>(S))
      Found.insert_range(S->children());
  };
  Graph.VisitBlockStmts(AddOperand);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (const Stmt *S = Found[Next])
      Found.insert_range(S->children());
  return Found;
}

/// Code that is left out of the program may run at any time. So the callee in
/// `if (Debug) setTile(8);` is added, which shows that nothing calls it.
static void addDeadWriters(ProgramBuilder &Builder, const CFG &Graph,
                           ArrayRef<const CFGBlock *> Reachable) {
  llvm::DenseSet<const CFGBlock *> Live(llvm::from_range, Reachable);
  auto IsDead = [&](const CFGBlock *Source) { return !Live.contains(Source); };
  for (const CFGBlock *Source : llvm::make_filter_range(Graph, IsDead))
    for (const CFGElement &Element : *Source) {
      std::optional<CFGStmt> S = Element.getAs<CFGStmt>();
      const auto *E = S ? dyn_cast<Expr>(S->getStmt()) : nullptr;
      std::optional<AnyCall> Call = E ? AnyCall::forExpr(E) : std::nullopt;
      const auto *Callee =
          Call ? dyn_cast_or_null<FunctionDecl>(Call->getDecl()) : nullptr;
      if (Callee && Builder.Uses.changesGlobal(definitionOf(*Callee)))
        Builder.function(*Callee);
    }
}

void FunctionLowering::run() {
  const auto *Variable = dyn_cast<VarDecl>(&Definition);
  auto *Body =
      Variable ? const_cast<Expr *>(Variable->getInit()) : Definition.getBody();
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = Options.AddImplicitDtors = true;
  Options.AddLifetime = Options.AddCXXDefaultInitExprInCtors = true;
  Options.AddStaticInitBranches = true;
  Options.AssumeReachableDefaultInSwitchStatements = true;
  Options.PruneTriviallyFalseEdges = !dependsOnFunctionName(*Body);
  WrittenInParallel = findWrittenInParallel(Context, *Body);
  // A coroutine's body runs when it is resumed, which may be never.
  std::unique_ptr<CFG> Graph =
      isa<CoroutineBodyStmt>(Body)
          ? nullptr
          : CFG::buildCFG(&Definition, Body, &Context, Options);
  Parents = std::make_unique<ParentMap>(Body);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
      auto *Default = dyn_cast<CXXDefaultInitExpr>(Initializer->getInit());
      Parents->addStmt(Default ? Default->getExpr() : Initializer->getInit());
    }

  if (Graph) {
    Out.Blocks.resize(Graph->getNumBlockIDs() + 1);
    for (const CFGBlock *Dispatch : Graph->try_blocks())
      if (const Stmt *Try = Dispatch->getTerminatorStmt())
        Dispatchers[cast<CXXTryStmt>(Try)->getTryBlock()] = indexOf(*Dispatch);
    Unevaluated = findUnevaluated(*Graph);
    lowerParameters();
    installVirtualTable();
    // Clang leaves the body of a lambda's static invoker to code generation.
    if (const FunctionDecl *Lambda = invokedCallOperator(Definition))
      forwardParameters(*Lambda);
    finish(Block::Exit::Jump, NoIndex, indexOf(Graph->getEntry()));
    auto Reachable = reachableBlocks(*Graph);
    for (const CFGBlock *Source : Reachable)
      if (Source != &Graph->getExit())
        lowerBlock(*Source);
    addDeadWriters(Builder, *Graph, Reachable);

    Current = indexOf(Graph->getExit());
    if (Variable)
      initializeGlobal(*Variable);
    else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
      destroyParts(*Destructor->getParent());
    finish(Block::Exit::Return, ResultValue);
    simplify(Out);
  }

  // Launches in dead code, or in a body with no CFG, are listed all the same.
  const auto *Mentions = Builder.Uses.bodies().find(&Definition);
  if (Mentions != Builder.Uses.bodies().end())
    for (const CallExpr *Launch : Mentions->second.Launches)
      siteOf(*Launch);
}

uint32_t FunctionLowering::newBlock() {
  uint32_t Handler = Out.Blocks[Current].Handler;
  Out.Blocks.emplace_back().Handler = Handler;
  return Out.Blocks.size() - 1;
}

void FunctionLowering::finish(Block::Exit Terminator, Register Operand,
                              ArrayRef<uint32_t> Successors) {
  Block &B = Out.Blocks[Current];
  B.Terminator = Terminator;
  B.Operand = Operand;
  B.Successors.assign(Successors);
}

void FunctionLowering::emitIf(Register Condition,
                              llvm::function_ref<void()> Emit) {
  uint32_t After = branch(Condition);
  Emit();
  finish(Block::Exit::Jump, NoIndex, After);
  Current = After;
}

void FunctionLowering::throwIf(Register Condition) {
  uint32_t Otherwise = branch(Condition);
  finish(Block::Exit::Throw);
  Current = Otherwise;
}

void FunctionLowering::throwUnless(Register Value, ScalarType Type) {
  throwIf(arithmetic(Opcode::Equal, BoolType, Value, constant(0, Type)));
}

uint32_t FunctionLowering::branch(Register Condition) {
  uint32_t Then = newBlock(), Else = newBlock();
  finish(Block::Exit::Branch, Condition, {Then, Else});
  Current = Then;
  return Else;
}

const Stmt &FunctionLowering::statementOf(const Stmt &S) const {
  const Stmt *Parent = Parents->getParent(&S);
  return isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Parent)
             ? statementOf(*Parent)
             : S;
}

void FunctionLowering::lowerBlock(const CFGBlock &Source) {
  Current = indexOf(Source);
  CurrentSource = &Source;
  for (const CFGElement &Element : Source)
    lowerElement(Element);
  lowerTerminator(Source);
}

void FunctionLowering::lowerElement(const CFGElement &Element) {
  if (auto Statement = Element.getAs<CFGStmt>()) {
    if (!Preconditions.empty())
      lowerPreconditionsAt(Context.getSourceManager().getExpansionLoc(
          Statement->getStmt()->getBeginLoc()));
    lowerStatement(*Statement->getStmt());
  } else if (auto Initializer = Element.getAs<CFGInitializer>()) {
    lowerMemberInitializer(*Initializer->getInitializer());
  } else if (auto End = Element.getAs<CFGLifetimeEnds>()) {
    destroyKeptBy(*End->getVarDecl());
    if (auto Local = Locals.find(End->getVarDecl()); Local != Locals.end())
      emitEffect({.Op = Opcode::Release, .Target = Local->second});
  } else if (auto Destruction = Element.getAs<CFGAutomaticObjDtor>()) {
    lowerDestruction(*Destruction);
  } else if (auto Cleanup = Element.getAs<CFGCleanupFunction>()) {
    emitEffect({.Op = Opcode::Call,
                .Operands = {addressOf(*Cleanup->getVarDecl())},
                .Target = Builder.function(*Cleanup->getFunctionDecl())});
  }
}

void FunctionLowering::lowerStatement(const Stmt &S) {
  // It is lowered with its object, which it may read.
  if (isa<CXXDefaultInitExpr>(S) || Unevaluated.contains(&S))
    return;
  if (isa<CallExpr, CXXConstructExpr, CXXThrowExpr, CXXNewExpr,
          CXXDynamicCastExpr, CXXDefaultArgExpr, InitListExpr>(S) &&
      handlerOf(S) != Out.Blocks[Current].Handler) {
    uint32_t Next = newBlock();
    finish(Block::Exit::Jump, NoIndex, Next);
    Out.Blocks[Current = Next].Handler = handlerOf(S);
  }

  if (const auto *E = dyn_cast<Expr>(&S)) {
    Register Result = lowerExpression(*E);
    Values[E] = {Result, CurrentSource};
    lowerImplicitEffects(*E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        lowerDeclaration(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    const Expr *Result = returnsInPlace(S) ? nullptr : Return->getRetValue();
    if (Result && ResultAddress != NoIndex)
      initialize(ResultAddress, Result->getType(), *Result,
                 Builder.Places.ownPlace(Result->getBeginLoc()));
    else if (Result && ResultValue != NoIndex)
      emitEffect({.Op = Opcode::Copy,
                  .Result = ResultValue,
                  .Operands = {value(Result)},
                  .Place = Builder.Places.ownPlace(Result->getBeginLoc())});
  } else if (const auto *Assembly = dyn_cast<AsmStmt>(&S)) {
    for (const Expr *Output : Assembly->outputs())
      clobber(value(Output), "assembly");
  }
  // A debugger or a signal handler may let the program go on.
  if (crashesOnPurpose(Context, S)) {
    uint32_t GoesOn =
        branch(lost(BoolType, "whether the program survives this crash"));
    finish(Block::Exit::Abort);
    Current = GoesOn;
  }

  // Dead temporaries would keep paths apart that differ in nothing else.
  const Stmt *Parent =
      Parents->getParentIgnoreParenImpCasts(const_cast<Stmt *>(&S));
  if (isa_and_nonnull<ExprWithCleanups>(Parent))
    Parent = Parents->getParent(Parent);
  if (isa_and_nonnull<CompoundStmt, SwitchCase>(Parent) &&
      !isa_and_nonnull<StmtExpr>(Parents->getParent(Parent)) &&
      !(isa<Expr>(S) && Parents->isConsumedExpr(cast<Expr>(&S)))) {
    for (uint32_t Local : StatementTemporaries)
      emitEffect({.Op = Opcode::Release, .Target = Local});
    StatementTemporaries.clear();
  }
}

static const Expr *lastExpression(const CFGBlock &Source) {
  for (const CFGElement &Element : llvm::reverse(Source))
    if (auto Statement = Element.getAs<CFGStmt>())
      return dyn_cast<Expr>(Statement->getStmt());
  return nullptr;
}

/// The ?:, && or || whose arms meet at the start of \p Source.
static const Expr *confluenceAt(const CFGBlock &Source) {
  auto First = Source.empty() ? std::nullopt : Source[0].getAs<CFGStmt>();
  const Stmt *S = First ? First->getStmt() : nullptr;
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return isa_and_nonnull<AbstractConditionalOperator>(S) ||
                 (Binary && Binary->isLogicalOp())
             ? cast<Expr>(S)
             : nullptr;
}

Register FunctionLowering::valueOfArm(const Expr &Choice, const Expr &Arm) {
  if (isReadInItsArms(Choice))
    return load(Arm);
  if (!Choice.isPRValue() || !livesInMemory(Choice.getType()) ||
      !livesInMemory(Arm.getType()) || Choice.getType().isDestructedType())
    return value(&Arm);
  // Both arms of `wide ? dim3(64, 4) : dim3(16, 16)` make the same object.
  // Paths that were merged could not read through a choice of two addresses.
  auto [Local, IsFirst] = ResultsOfChoices.try_emplace(&Choice, NumLocals);
  Register Result =
      IsFirst ? temporary()
              : emit({.Op = Opcode::LocalAddress, .Target = Local->second});
  initialize(Result, Choice.getType(), Arm);
  return Result;
}

void FunctionLowering::lowerEdge(const CFGBlock &From, const CFGBlock *To,
                                 std::optional<bool> Taken) {
  if (!To)
    return finish(Block::Exit::Abort);
  if (const Expr *Meeting = confluenceAt(*To)) {
    const auto *Choice = dyn_cast<AbstractConditionalOperator>(Meeting);
    Register Arriving = NoIndex;
    if (Choice) {
      for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
        if (Values.lookup(Arm->IgnoreParens()).second == &From)
          Arriving = valueOfArm(*Choice, *Arm);
    } else if (Taken) {
      Arriving = constant(*Taken, typeOf(Meeting->getType()));
    } else if (const Expr *Last = lastExpression(From)) {
      // In C the operand is any scalar, and the result an int.
      Arriving =
          castTo(typeOf(Meeting->getType()), castTo(BoolType, value(Last)));
    }
    if (Arriving == NoIndex)
      Arriving = notUnderstood(*Meeting);
    auto [Entry, IsNew] = Confluences.try_emplace(Meeting, Out.NumRegisters);
    Out.NumRegisters += IsNew;
    emitCopy(Entry->second, Arriving);
    // `failed ? input : output` may be a fallback.
    if (QualType Type = Meeting->getType();
        Type->isPointerType() || Type->isFloatingType())
      Out.Blocks[Current].Instructions.back().Place =
          Builder.Places.ownPlace(Meeting->getBeginLoc());
  }
  finish(Block::Exit::Jump, NoIndex, indexOf(*To));
}

void FunctionLowering::lowerSwitch(const CFGBlock &Source,
                                   const SwitchStmt &S) {
  Register Value = value(S.getCond());
  ScalarType Type = typeOf(S.getCond()->getType());
  auto Compare = [&](Opcode Op, const Expr *Label, bool LabelFirst = false) {
    Registers Operands = {
        Value,
        constant(
            Label->EvaluateKnownConstInt(Context).extOrTrunc(64).getZExtValue(),
            Type)};
    if (LabelFirst)
      std::swap(Operands[0], Operands[1]);
    return emit({.Op = Op, .Type = BoolType, .Operands = Operands});
  };
  // The last successor is the default, or what follows the switch.
  for (const CFGBlock *Target : llvm::drop_end(Source.succs())) {
    const auto *Case =
        Target ? dyn_cast_or_null<CaseStmt>(Target->getLabel()) : nullptr;
    if (!Case || Case->getLHS()->containsErrors())
      continue;
    Register Matches = Compare(Opcode::Equal, Case->getLHS());
    if (const Expr *High = Case->getRHS()) {
      Register Outside =
          emit({.Op = Opcode::Or,
                .Type = BoolType,
                .Operands = {Compare(Opcode::Less, Case->getLHS()),
                             Compare(Opcode::Less, High, true)}});
      Matches = emit({.Op = Opcode::Equal,
                      .Type = BoolType,
                      .Operands = {Outside, constant(0, BoolType)}});
    }
    Out.Blocks[Current].Place = Builder.Places.place(S.getBeginLoc());
    uint32_t Else = branch(Matches);
    lowerEdge(Source, Target);
    Current = Else;
  }
  const EnumDecl *Enum =
      S.getCond()->IgnoreParenImpCasts()->getType()->getAsEnumDecl();
  if (Enum && S.isAllEnumCasesCovered() && S.getSwitchCaseList()) {
    // Even where a cast may give another value, no proof may choose one.
    if (Builder.Uses.isMadeFromNumber(*Enum)) {
      uint32_t Else = branch(lost(BoolType, "a value that is no enumerator"));
      lowerEdge(Source, *Source.succ_rbegin());
      Current = Else;
    }
    return finish(Block::Exit::Abort);
  }
  lowerEdge(Source, *Source.succ_rbegin());
}

void FunctionLowering::lowerDispatch(const CFGBlock &Source,
                                     const CXXTryStmt &S) {
  Out.Blocks[Current].Handler = handlerOf(S);
  for (const CFGBlock *Target : Source.succs()) {
    const auto *Catch =
        Target ? dyn_cast_or_null<CXXCatchStmt>(Target->getLabel()) : nullptr;
    if (!Catch)
      continue;
    if (!Catch->getExceptionDecl())
      return lowerEdge(Source, Target);
    uint32_t Else = branch(lost(BoolType, ExceptionTypeName));
    lowerEdge(Source, Target);
    Current = Else;
  }
  finish(Block::Exit::Throw);
}

void FunctionLowering::lowerStaticGuard(const CFGBlock &Source,
                                        const VarDecl &D) {
  const CFGBlock *After = Source.succ_begin()[0],
                 *Initializer = Source.succ_begin()[1];
  // An initializer that any call would run alike is run by each, for its
  // effects. A constant one has none.
  if (!Builder.hasGuard(D))
    return lowerEdge(Source,
                     D.hasConstantInitialization() ? After : Initializer);
  Register Guard =
      emit({.Op = Opcode::GlobalAddress, .Target = Builder.guardOf(D)});
  uint32_t First = branch(loadAt(Guard, BoolType));
  lowerEdge(Source, After);
  Current = First;
  lowerEdge(Source, Initializer);
}

void FunctionLowering::lowerTerminator(const CFGBlock &Source) {
  const Stmt *Terminator = Source.getTerminatorStmt();
  const Expr *Last = lastExpression(Source);
  if (isa_and_nonnull<CXXThrowExpr>(Last))
    return finish(Block::Exit::Throw);
  if (Source.hasNoReturnElement() || Source.succ_empty())
    return finish(Block::Exit::Abort);
  if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(Terminator))
    return lowerSwitch(Source, *Switch);
  if (const auto *Try = dyn_cast_or_null<CXXTryStmt>(Terminator))
    return lowerDispatch(Source, *Try);
  if (const auto *Static = dyn_cast_or_null<DeclStmt>(Terminator))
    return lowerStaticGuard(Source, *cast<VarDecl>(Static->getSingleDecl()));
  // Keeps `targets[cudaGetLastError() != 0]`, which shows a use of the status.
  if (const auto *Goto = dyn_cast_or_null<IndirectGotoStmt>(Terminator))
    emitEffect({.Op = Opcode::Escape, .Operands = {value(Goto->getTarget())}});
  if (Source.succ_size() == 1)
    return lowerEdge(Source, *Source.succ_begin());

  if (Source.succ_size() != 2 || !Terminator || isa<AsmStmt>(Terminator)) {
    // A computed goto.
    for (const CFGBlock *Target : Source.succs()) {
      uint32_t Else = branch(lost(BoolType, "a computed goto"));
      lowerEdge(Source, Target);
      Current = Else;
    }
    return finish(Block::Exit::Abort);
  }
  const CFGBlock *Then = Source.succ_begin()[0], *Else = Source.succ_begin()[1];
  // Clang takes `x >= 0 || x < 0` to be true, which it is not for a NaN.
  if (const auto *Test = dyn_cast_or_null<BinaryOperator>(Last);
      Test && Test->isComparisonOp() &&
      Test->getLHS()->getType()->isFloatingType()) {
    Then = Then ? Then : Source.succ_begin()[0].getPossiblyUnreachableBlock();
    Else = Else ? Else : Source.succ_begin()[1].getPossiblyUnreachableBlock();
  }
  if (!Then || !Else)
    return lowerEdge(Source, Then ? Then : Else, Then != nullptr);
  if (Last)
    Out.Blocks[Current].Place = Builder.Places.place(Last->getBeginLoc());
  uint32_t ElseArm =
      branch(Last ? value(Last) : lost(BoolType, "this condition"));
  lowerEdge(Source, Then, true);
  Current = ElseArm;
  lowerEdge(Source, Else, false);
}
