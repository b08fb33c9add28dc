//===- ProgramBuilder.h - A translation unit's launch program ---*- C++ -*-===//
//
// Gives each function, global and kernel its index, and decides whose bodies
// are lowered: those that matter to a launch, those that another file could
// call, and the helpers that they call.
//
//===----------------------------------------------------------------------===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_PROGRAMBUILDER_H
#define OCCUPANCY_GUARD_LAUNCHES_PROGRAMBUILDER_H

#include "Ir/Function.h"
#include "Launches/Action.h"
#include "Launches/Doubt.h"
#include "Launches/Places.h"
#include "Launches/PrivateMembers.h"
#include "Launches/Survey.h"
#include "clang/AST/Mangle.h"
#include <deque>

namespace occupancy {

class ProgramBuilder {
public:
  ProgramBuilder(clang::ASTContext &Context, const LoweringOptions &Options,
                 const Survey &Uses, Doubt &Doubts, PlaceTable &Places,
                 Program &Out);

  void build();

  uint32_t function(const clang::FunctionDecl &D);
  uint32_t global(const clang::VarDecl &D);
  /// The index of \p Text in Program::Names.
  uint32_t name(llvm::StringRef Text);
  /// The one global that stands for all long string literals.
  uint32_t longText();
  uint32_t kernel(const clang::FunctionDecl &D);
  /// The global that holds the primary virtual table of \p Class.
  uint32_t virtualTable(const clang::CXXRecordDecl &Class);

  /// Whether the global \p D keeps the value that it is initialized with.
  bool keepsItsValue(const clang::VarDecl &D) const;
  /// Whether the static local \p D is given its value by the first call that
  /// gets to it, as opposed to a value that any call would give.
  bool isInitializedOnFirstUse(const clang::VarDecl &D) const;
  /// Whether it matters that the initializer of the static \p D runs only once.
  bool hasGuard(const clang::VarDecl &D) const {
    return isInitializedOnFirstUse(D) ||
           (Uses.changesGlobal(D) && !Uses.matters(D) &&
            !D.hasConstantInitialization());
  }
  /// The global that is true once such a \p D has been initialized.
  uint32_t guardOf(const clang::VarDecl &D);
  /// Whether some member of \p Class is analysed from its source, because it
  /// can lead to a launch.
  bool hasMemberThatMatters(const clang::CXXRecordDecl &Class);
  /// The device property that the settings declare \p D to hold.
  std::optional<unsigned> declaredProperty(const clang::NamedDecl &D) const;
  /// FromDevice if its name, or an assignment to it, suggests that \p D holds a
  /// property of the device.
  uint8_t suggestedSources(const clang::NamedDecl &D);

  clang::ASTContext &Context;
  const Survey &Uses;
  PlaceTable &Places;
  Program &Out;
  PrivateMembers Private{Uses};
  /// CUDART_VERSION, or 0.
  unsigned RuntimeVersion = 0;

private:
  /// The function that runs the body or the initializer of \p Definition.
  uint32_t routine(const clang::ValueDecl &Definition);
  void lower(const clang::ValueDecl &Definition, uint32_t Index);
  void markUsesOutsideTheProgram();
  void markUnlistedUses();
  void markNamedFunctions();
  bool isPlainData(const clang::VarDecl &D) const;
  bool isCallableFromOtherFiles(const clang::FunctionDecl &D) const;
  /// The same, for a function that no system header declares.
  bool isOwnExport(const clang::FunctionDecl &D) const;
  std::string mangle(clang::MangleContext &With, clang::GlobalDecl D) const;

  struct Pending {
    const clang::ValueDecl *Definition;
    uint32_t Index;
    /// Calls between it and the nearest function that matters.
    unsigned Distance;
  };

  const LoweringOptions &Options;
  Doubt &Doubts;
  std::unique_ptr<clang::MangleContext> HostMangler, DeviceMangler;
  llvm::DenseMap<const clang::Decl *, uint32_t> Routines, Globals, Guards,
      Kernels;
  std::optional<llvm::DenseSet<const clang::DeclContext *>> ClassesThatMatter;
  llvm::StringMap<uint32_t> Names;
  llvm::DenseMap<const clang::Decl *, uint8_t> Suggestions;
  llvm::DenseSet<const clang::Decl *> InVirtualTables;
  std::deque<Pending> Worklist;
  unsigned Distance = 0;
};

} // namespace occupancy

#endif
