"""Rewrites edges.cu so that each measured line is a function with its own kernels and a `want`."""

import pathlib
import re
import sys

folder = pathlib.Path(sys.argv[1])
kernels = [line for line in (folder / "edges.cu").read_text().splitlines() if "__global__" in line]
OPT_IN = r"cudaFuncSetAttribute(\1, cudaFuncAttributeMaxDynamicSharedMemorySize, \2)"
LARGE = r"cudaFuncSetAttribute(\1, cudaFuncAttributeNonPortableClusterSizeAllowed, 1)"
print("""
#define launchCooperative(k, grid, block) cudaLaunchCooperativeKernel((void*)k, grid, block, 0)
#define launchCluster(k, grid, block, cluster) \\
  cudaLaunchAttribute a{cudaLaunchAttributeClusterDimension}; \\
  dim3 c = cluster; a.val.clusterDim = {c.x, c.y, c.z}; \\
  cudaLaunchConfig_t config{grid, block, 0, nullptr, &a, 1}; \\
  cudaLaunchKernelEx(&config, k)
""")
for number, line in enumerate((folder / "edges.txt").read_text().splitlines()):
    result, code = line.split(None, 1)
    if result == "#":
        continue
    # An opt-in on its own shows its result in whether a launch that needs it runs.
    if alone := re.fullmatch(r"optIn\((\S+), ([^;]*)\)", code):
        code += f"; {alone[1]}<<<1, 32, {alone[2]}>>>({'0' * ('Static' in code)})"
    # Only a card's own memory or SM count refuses these; and 100,000 bytes of stack merely warn.
    want = "fits" if result == "cudaSuccess" else "fails"
    if re.search("MemoryAllocation|Cooperative", result) or "withStack<100000>" in code:
        want = "may-fail"
    # Too much shared memory for this GPU is certain only where no caller could test for it.
    elif alone and want == "fails":
        want = "flagged"
    code = re.sub(r"optIn\((\S+), ([^;]*)\)", OPT_IN, code)
    code = re.sub(r"allowLargeCluster\((\S+)\)", LARGE, code)
    print("namespace { namespace", f"line{number}", "{")
    print("\n".join(k for k in kernels if re.search(r"(\w+)\((int i)?\) \{", k)[1] in code))
    print("}}\n" + f"void edge{number}(cudaDeviceProp p) {{ using namespace line{number};")
    print(f"{code}; }} // want: {want}")
