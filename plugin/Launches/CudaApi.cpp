//===- CudaApi.cpp - The CUDA calls that launches depend on ---------------===//

#include "Launches/CudaApi.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace occupancy;

static constexpr std::nullopt_t Launch = std::nullopt;
using enum RuntimeFunction;

// clang-format off
static constexpr ApiCall Calls[] = {
  {"cudaLaunchKernel", Launch, {"0", "1", "2", "4"}},
  {"cudaLaunchCooperativeKernel", Launch, {"0", "1", "2", "4", "=1"}},
  {"cudaLaunchKernelEx", Launch,
   {"1", "0.gridDim", "0.blockDim", "0.dynamicSmemBytes", "", "0.attrs", "0.numAttrs"}},
  {"cudaLaunchKernelExC", Launch,
   {"1", "0.gridDim", "0.blockDim", "0.dynamicSmemBytes", "", "0.attrs", "0.numAttrs"}},
  {"cudaGraphAddKernelNode", Launch, {"4.func", "4.gridDim", "4.blockDim", "4.sharedMemBytes"}},
  {"cudaGraphKernelNodeSetParams", Launch, {"1.func", "1.gridDim", "1.blockDim", "1.sharedMemBytes"}},
  {"cudaGraphExecKernelNodeSetParams", Launch, {"2.func", "2.gridDim", "2.blockDim", "2.sharedMemBytes"}},
  {"cudaGraphAddNode", Launch,
   {"9.kernel.func", "9.kernel.gridDim", "9.kernel.blockDim", "9.kernel.sharedMemBytes"}, "9.type"},
  {"cudaLaunchCooperativeKernelMultiDevice", Launch, {"?", "?,?,?", "?,?,?", "?", "=1"}},
  {"cuLaunchKernel", Launch, {"0", "1,2,3", "4,5,6", "7"}},
  {"cuLaunchCooperativeKernel", Launch, {"0", "1,2,3", "4,5,6", "7", "=1"}},
  {"cuLaunchKernelEx", Launch,
   {"1", "0.gridDimX,0.gridDimY,0.gridDimZ", "0.blockDimX,0.blockDimY,0.blockDimZ",
    "0.sharedMemBytes", "", "0.attrs", "0.numAttrs"}},
  {"cuGraphAddKernelNode", Launch,
   {"4.func", "4.gridDimX,4.gridDimY,4.gridDimZ", "4.blockDimX,4.blockDimY,4.blockDimZ",
    "4.sharedMemBytes"}},

  {"cuLaunchGrid", Launch, {"0", "1,2,=1", "?,?,?", "?"}},
  {"cuLaunchGridAsync", Launch, {"0", "1,2,=1", "?,?,?", "?"}},

  {"cudaDeviceGetAttribute", DeviceAttribute, {"0", "1"}},
  {"cuDeviceGetAttribute", DeviceAttribute, {"0", "1"}},
  {"cudaGetKernel", KernelHandle, {"0", "1"}},
  {"cudaGetFuncBySymbol", KernelHandle, {"0", "1"}},
  {"cudaFuncSetAttribute", SetKernelAttribute, {"0", "1", "2"}},
  {"cuFuncSetAttribute", SetKernelAttribute, {"0", "1", "2"}},
  {"cudaKernelSetAttributeForDevice", SetKernelAttribute, {"0", "1", "2"}},
  {"cuKernelSetAttribute", SetKernelAttribute, {"2", "0", "1"}},
  {"cudaFuncGetAttributes", KernelAttributes, {"0", "1"}},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", ActiveBlocks, {"0", "1", "2", "3"}},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", ActiveBlocks, {"0", "1", "2", "3"}},
  {"cudaOccupancyMaxPotentialBlockSize", BestBlockSize, {"0", "1", "2", "3", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeWithFlags", BestBlockSize, {"0", "1", "2", "3", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeVariableSMem", BestBlockSize, {"0", "1", "2", "?", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags", BestBlockSize, {"0", "1", "2", "?", "4"}},
  {"cudaOccupancyAvailableDynamicSMemPerBlock", AvailableShared, {"0", "1", "2", "3"}},
};
// clang-format on

bool occupancy::isCudaLibraryFunction(const FunctionDecl &Callee) {
  if (!Callee.getIdentifier() ||
      !Callee.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return false;
  // A project may name its own functions so, but does not return these types
  // from C functions; the toolkit's C++ wrappers are static.
  StringRef Name = Callee.getName();
  std::string Result = Callee.getReturnType().getAsString();
  return (Name.starts_with("cu") || Name.starts_with("__cuda")) &&
         (Callee.isExternC() ? !Callee.hasBody() : !Callee.isGlobal()) &&
         (Result == "cudaError_t" || Result == "CUresult" ||
          StringRef(Result).ends_with("Status_t"));
}

/// CUB picks its block sizes by this, through a cache that cannot be followed.
static const ApiCall *findCubCall(const FunctionDecl &Callee) {
  static constexpr ApiCall Version = {"PtxVersion", PtxVersion, {"0"}};
  return Callee.getIdentifier() && Callee.getName() == Version.Name &&
                 Callee.getNumParams() != 0 && !isa<CXXMethodDecl>(Callee) &&
                 StringRef(Callee.getQualifiedNameAsString()).contains("cub::")
             ? &Version
             : nullptr;
}

const ApiCall *occupancy::findApiCall(const FunctionDecl &Callee) {
  if (!Callee.getIdentifier() || !Callee.getName().starts_with("cu"))
    return findCubCall(Callee);
  // CUDA's headers rename calls for per-thread streams and for new versions.
  StringRef Name = Callee.getName().split('_').first;
  StringRef Suffix = Callee.getName().drop_front(Name.size());
  if (!llvm::is_contained({"", "_ptsz", "_v2"}, Suffix))
    return nullptr;
  const auto *Row = llvm::find_if(
      Calls, [&](const ApiCall &Call) { return Call.Name == Name; });
  return Row != std::end(Calls) && isCudaLibraryFunction(Callee) ? Row
                                                                 : nullptr;
}
