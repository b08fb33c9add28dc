//===- LaunchSymbols.cpp - The launches that an object admits to ----------===//

#include "Driver/LaunchSymbols.h"
#include "Cuda/Api.h"
#include <set>

using namespace llvm;

namespace occupancy {

bool launchesKernels(const HostSymbols &Symbols) {
  return any_of(Symbols.Referenced, isLaunchSymbol);
}

bool controlsLaunches(StringRef Symbol) {
  return findApiCall(Symbol) || Symbol.starts_with("cudaGetDeviceProperties") ||
         Symbol.starts_with("__cudaLaunchKernel") ||
         (Symbol.starts_with("__cuda") &&
          Symbol.ends_with("CallConfiguration"));
}

/// The function through which the stubs of the object's kernels launch them.
static bool isUsedByStubs(StringRef Api, const HostSymbols &Symbols) {
  // From CUDA 13, nvcc's stubs have a function of their own.
  return Api == "cudaLaunchKernel" &&
         is_contained(Symbols.Referenced, "__cudaPopCallConfiguration") &&
         none_of(Symbols.Referenced, [](StringRef Name) {
           return Name.starts_with("__cudaLaunchKernel");
         });
}

static bool isAccountedFor(StringRef Api, const Program &Code) {
  // The template cudaLaunchKernelEx() calls the C function.
  return is_contained(Code.LaunchApis, Api) ||
         (Api == "cudaLaunchKernelExC" &&
          is_contained(Code.LaunchApis, "cudaLaunchKernelEx")) ||
         any_of(Code.Gaps, [&](const Gap &G) {
           return G.Warns || StringRef(G.Reason).contains(Api);
         });
}

void addUnaccountedLaunches(Unit &U, const HostSymbols &Symbols) {
  std::set<StringRef> Missing;
  for (StringRef Symbol :
       make_filter_range(Symbols.Referenced, isLaunchSymbol)) {
    const ApiCall *Api = findApiCall(Symbol);
    if (!Api && U.Code.Sites.empty() && U.Code.Gaps.empty())
      Missing.insert("<<<...>>>");
    if (Api && !isUsedByStubs(Api->Name, Symbols) &&
        !isAccountedFor(Api->Name, U.Code))
      Missing.insert(Api->Name);
  }
  for (StringRef Api : Missing)
    U.Code.Gaps.push_back({{U.Source},
                           ("its object uses " + Api +
                            ", and no such launch was found in the source")
                               .str()});
}

} // namespace occupancy
