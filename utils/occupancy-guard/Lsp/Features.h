//===- Features.h - A review in the protocol's terms ------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_LSP_FEATURES_H
#define OCCUPANCY_GUARD_LSP_FEATURES_H

#include "Lsp/Review.h"

namespace occupancy {

/// A diagnostic, at its place in one document.
struct ShownDiagnostic {
  const Diagnostic &Original;
  /// The launch or, if that is in another file, the call that leads to it.
  Location Where;
  llvm::lsp::Range Range;
};

std::vector<ShownDiagnostic> diagnosticsIn(const View &V);
llvm::json::Value describeDiagnostic(const View &V, const ShownDiagnostic &D);

/// The text of \p F's launch, or of the name called if a macro hides it.
llvm::StringRef launchText(const View &V, const Finding &F);

llvm::json::Value inlayHints(const View &V, llvm::lsp::Range Within);
llvm::json::Value hover(const View &V, llvm::lsp::Position At);
llvm::json::Value quickFixes(const View &V, llvm::lsp::Range Selection);

/// The findings of each launch in the document, and the figures of each kernel.
std::map<Location, std::vector<const Finding *>> launchesIn(const View &V);
std::map<Location, std::vector<const KernelFigures *>> kernelsIn(const View &V);

} // namespace occupancy

#endif
