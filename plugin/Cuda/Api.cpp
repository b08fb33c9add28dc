//===- Api.cpp - The CUDA calls that launches depend on -------------------===//

#include "Cuda/Api.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace occupancy;

static constexpr RuntimeFunction Launch = RuntimeFunction::None;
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
  {"cudaGraphNodeSetParams", Launch,
   {"1.kernel.func", "1.kernel.gridDim", "1.kernel.blockDim", "1.kernel.sharedMemBytes"}, "1.type"},
  {"cudaGraphExecNodeSetParams", Launch,
   {"2.kernel.func", "2.kernel.gridDim", "2.kernel.blockDim", "2.kernel.sharedMemBytes"}, "2.type"},
  {"cudaLaunchCooperativeKernelMultiDevice", Launch, {"?", "?,?,?", "?,?,?", "?", "=1"}},
  {"cuLaunchKernel", Launch, {"0", "1,2,3", "4,5,6", "7"}},
  {"cuLaunchCooperativeKernel", Launch, {"0", "1,2,3", "4,5,6", "7", "=1"}},
  {"cuLaunchKernelEx", Launch,
   {"1", "0.gridDimX,0.gridDimY,0.gridDimZ", "0.blockDimX,0.blockDimY,0.blockDimZ",
    "0.sharedMemBytes", "", "0.attrs", "0.numAttrs"}},
  {"cuGraphAddKernelNode", Launch,
   {"4.func", "4.gridDimX,4.gridDimY,4.gridDimZ", "4.blockDimX,4.blockDimY,4.blockDimZ",
    "4.sharedMemBytes"}},
  {"cuGraphKernelNodeSetParams", Launch,
   {"1.func", "1.gridDimX,1.gridDimY,1.gridDimZ", "1.blockDimX,1.blockDimY,1.blockDimZ",
    "1.sharedMemBytes"}},
  {"cuGraphExecKernelNodeSetParams", Launch,
   {"2.func", "2.gridDimX,2.gridDimY,2.gridDimZ", "2.blockDimX,2.blockDimY,2.blockDimZ",
    "2.sharedMemBytes"}},
  {"cuGraphAddNode", Launch,
   {"9.kernel.func", "9.kernel.gridDimX,9.kernel.gridDimY,9.kernel.gridDimZ",
    "9.kernel.blockDimX,9.kernel.blockDimY,9.kernel.blockDimZ", "9.kernel.sharedMemBytes"}, "9.type"},
  {"cuGraphNodeSetParams", Launch,
   {"1.kernel.func", "1.kernel.gridDimX,1.kernel.gridDimY,1.kernel.gridDimZ",
    "1.kernel.blockDimX,1.kernel.blockDimY,1.kernel.blockDimZ", "1.kernel.sharedMemBytes"}, "1.type"},
  {"cuGraphExecNodeSetParams", Launch,
   {"2.kernel.func", "2.kernel.gridDimX,2.kernel.gridDimY,2.kernel.gridDimZ",
    "2.kernel.blockDimX,2.kernel.blockDimY,2.kernel.blockDimZ", "2.kernel.sharedMemBytes"}, "2.type"},
  {"cudaLaunchDevice", Launch, {"?", "?,?,?", "?,?,?", "?"}},
  {"cuLaunchGrid", Launch, {"0", "1,2,=1", "?,?,?", "?"}},
  {"cuLaunchGridAsync", Launch, {"0", "1,2,=1", "?,?,?", "?"}},

  {"cudaDeviceGetAttribute", DeviceAttribute, {"0", "1"}},
  {"cuDeviceGetAttribute", DeviceAttribute, {"0", "1"}},
  {"cudaDriverGetVersion", DriverVersion, {"0", "v"}},
  {"cudaGetKernel", KernelHandle, {"0", "1"}},
  {"cudaGetFuncBySymbol", KernelHandle, {"0", "1"}},
  {"cuKernelGetFunction", KernelHandle, {"0", "1"}},
  {"cudaFuncSetAttribute", SetKernelAttribute, {"0", "1", "2"}},
  {"cuFuncSetAttribute", SetKernelAttribute, {"0", "1", "2"}},
  {"cudaKernelSetAttributeForDevice", SetKernelAttribute, {"0", "1", "2"}},
  {"cuKernelSetAttribute", SetKernelAttribute, {"2", "0", "1"}},
  {"cudaFuncGetAttributes", KernelAttributes, {"0", "1"}},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", ActiveBlocks, {"0", "1", "2", "3"}},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", ActiveBlocks, {"0", "1", "2", "3"}},
  {"cuOccupancyMaxActiveBlocksPerMultiprocessor", ActiveBlocks, {"0", "1", "2", "3"}},
  {"cuOccupancyMaxPotentialBlockSize", BestBlockSize, {"0", "1", "2", "?", "5"}},
  {"cudaOccupancyMaxPotentialBlockSize", BestBlockSize, {"0", "1", "2", "3", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeWithFlags", BestBlockSize, {"0", "1", "2", "3", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeVariableSMem", BestBlockSize, {"0", "1", "2", "?", "4"}},
  {"cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags", BestBlockSize, {"0", "1", "2", "?", "4"}},
  {"cudaOccupancyAvailableDynamicSMemPerBlock", AvailableShared, {"0", "1", "2", "3"}},
  {"cudaGetLastError", LastError, {"=0"}},
  {"cudaPeekAtLastError", LastError, {"=1"}},
  {"cudaGetDeviceCount", DeviceCount, {"0"}},
  {"cuDeviceGetCount", DeviceCount, {"0"}},
  {"cudaGetDevice", GetDevice, {"0"}},
  {"cudaSetDevice", SetDevice, {"0"}},
  {"cudaDeviceReset", ResetDevice, {}},
  {"cudaHostRegister", RegisterHostMemory, {"0", "1"}},
  {"cuMemHostRegister", RegisterHostMemory, {"0", "1"}},
};
// clang-format on

const ApiCall *occupancy::findApiCall(StringRef Name) {
  if (!Name.starts_with("cu"))
    return nullptr;
  // CUDA's headers rename calls for per-thread streams and for new versions.
  Name.consume_back("_ptsz");
  Name.consume_back("_v2");
  const auto *Row =
      find_if(Calls, [&](const ApiCall &Call) { return Call.Name == Name; });
  return Row == std::end(Calls) ? nullptr : Row;
}

bool occupancy::isLaunchSymbol(StringRef Symbol) {
  const ApiCall *Api = findApiCall(Symbol);
  return Symbol == "__cudaPushCallConfiguration" || (Api && Api->launches());
}
