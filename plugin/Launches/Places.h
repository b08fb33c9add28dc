//===- Places.h - Clang's source locations as plain data --------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LAUNCHES_PLACES_H
#define OCCUPANCY_GUARD_LAUNCHES_PLACES_H

#include "Launches/Suppressions.h"
#include "clang/AST/Decl.h"

namespace occupancy {

/// Fills a program's Files, Places and Suppressions.
class PlaceTable {
public:
  PlaceTable(clang::ASTContext &Context, Program &Out);

  uint32_t addFile(clang::FileEntryRef File, bool IsThirdParty);
  /// The index of the Place at the file location of \p Where, or NoIndex.
  uint32_t place(clang::SourceLocation Where);
  /// As place(), but only for code that is the user's own.
  uint32_t ownPlace(clang::SourceLocation Where);
  /// The place of a launch or call in \p Owner, with the comments that apply to
  /// it. \p Statement is the statement that holds it.
  uint32_t placeWithComments(const clang::Expr &Call,
                             const clang::Stmt &Statement,
                             const clang::Decl &Owner);
  /// Where \p Range is written, if that is in the file of \p Anchor.
  Span span(clang::SourceRange Range, clang::SourceLocation Anchor) const;
  Location location(clang::SourceLocation Where);

private:
  std::optional<Place> describe(clang::SourceLocation Where);

  clang::ASTContext &Context;
  clang::SourceManager &Sources;
  Program &Out;
  SuppressionComments Comments;
  llvm::DenseMap<const clang::FileEntry *, uint32_t> Files;
  llvm::DenseMap<clang::SourceLocation, uint32_t> Places;
};

} // namespace occupancy

#endif
