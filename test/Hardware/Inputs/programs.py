"""Writes a CMake project whose launches lie on both sides of each limit.

Nothing here says which side a launch is on: the figures below only aim at the edges.
"""

import itertools
import random

REGISTERS = [64, 65, 72, 73, 80, 81, 96, 97, 128, 129, 168, 169, 255]
BOUNDS = [1, 32, 100, 128, 250, 256, 512, 1000]
STATIC_BYTES = [0, 0, 5, 1024, 4096, 20001, 49152]
CALLEES = [(16, 0), (28, 4000), (34, 0), (44, 16384), (60, 40000), (110, 0)]
CLUSTERS = [(1, 1), (2, 1), (3, 1), (2, 2), (7, 1), (8, 1), (4, 2), (9, 1), (4, 3), (16, 1), (4, 4)]
DEFAULT_BYTES = 48 * 1024
OPT_IN_KIB = {70: 96, 72: 96, 75: 64, 80: 163, 87: 163, 90: 227, 100: 227, 103: 227, 110: 227}

# Each program's share of the launches, and what it is compiled for.
PROGRAMS = {
    "machine-code": (50, "{}-real"),
    "separable": (25, "{}-real"),
    "ptx-only": (24, "75-virtual"),
    "oldest-image": (1, "75-real"),
}


class Launches:
    """Each of the `limits` returns the statements of one launch, to go on one line."""

    def __init__(self, seed, program, arch):
        self.random = random.Random(f"{seed}/{program}")
        self.ids = itertools.count(2)
        self.opt_in_bytes = OPT_IN_KIB.get(arch, 99) * 1024
        self.limits = [self.registers] * 3 + [self.bounds, self.shared, self.opt_in] * 2
        self.limits += [self.block, self.grid, self.cooperative]
        if program == "separable":
            self.limits += [self.callee] * 8
        if arch >= 90 and "75" not in PROGRAMS[program][1]:
            self.limits += [self.cluster] * 3

    def pick(self, *choices):
        return self.random.choice(choices)

    def near(self, edge, step):
        offset = self.pick(0, 0, 0, 1, 1, -1, step, -step, self.random.randint(-step, step))
        return max(edge + offset, 0)

    def shape(self, threads):
        rows = self.pick(*(n for n in [1, 2, 3, 4, 8, 32] if threads % n == 0))
        return self.pick(
            threads, f"dim3({threads // rows}, {rows})", f"dim3(1, {threads // rows}, {rows})"
        )

    def launch(self, kernel, block, shared=0, grid=1):
        return self.pick(
            f"{kernel}<<<{grid}, {block}, {shared}>>>(NoData, 0);",
            f"dim3 block = {block}; {kernel}<<<{grid}, block, {shared}>>>(NoData, 0);",
            f"auto *kernel = {kernel}; kernel<<<{grid}, {block}, {shared}>>>(NoData, 0);",
            f"cudaLaunchKernel((void *){kernel}, {grid}, {block}, Arguments, {shared});",
        )

    def set_attribute(self, kernel, name, value):
        # A refusal here must not be taken for the launch's.
        call = f"cudaFuncSetAttribute({kernel}, cudaFuncAttribute{name}, {value})"
        return f"{call}; cudaGetLastError(); "

    def threads_near_limit(self, registers):
        return self.near(min(65536 // registers // 128 * 128, 1024) - self.pick(0, 0, 128), 32)

    def registers(self):
        registers = self.pick(*REGISTERS)
        return self.launch(f"hungry<{registers}>", self.shape(self.threads_near_limit(registers)))

    def callee(self):
        floats, static = self.pick(*CALLEES)
        kernel = f"calling<{floats}, {static}>"
        if self.pick(True, False, False):
            return self.launch(kernel, 32, self.near(DEFAULT_BYTES - static, 1024))
        return self.launch(kernel, self.shape(self.threads_near_limit(2 * floats + 14)))

    def bounds(self):
        kernels = [(f"bounded<{n}>", n) for n in BOUNDS] + [("boundedOnDevice<0>", 192)]
        kernel, bound = self.pick(*kernels)
        return self.launch(kernel, self.shape(self.near(bound, 32)))

    def block(self):
        shapes = [
            self.shape(self.near(1024, 32)),
            f"dim3({self.pick(1, 16)}, 1, {self.near(64, 8)})",
        ]
        return self.launch("tiled<0, 0>", self.pick(*shapes, *shapes, 0, "dim3(65536, 65536)"))

    def grid(self):
        blocks = self.near(65535, 100)
        shapes = [f"dim3(1, {blocks})", f"dim3(1, 1, {blocks})"] * 3
        return self.launch("tiled<0, 0>", 32, grid=self.pick(*shapes, blocks, 0, "2147483648u"))

    def shared(self):
        static = self.pick(*STATIC_BYTES)
        shared = self.near(DEFAULT_BYTES - static, 1024)
        return self.launch(f"tiled<{static}, 0>", self.pick(32, 256, 1024), shared)

    def opt_in(self):
        static = self.pick(*STATIC_BYTES)
        # Copy 1 keeps the last opt-in that succeeded, from any earlier launch.
        kernel = f"tiled<{static}, {next(self.ids) if self.pick(0, 0, 1) else 1}>"
        most, setup = self.opt_in_bytes - static, ""
        for _ in range(self.pick(1, 1, 2)):
            asked = self.pick(self.near(most, 1024), self.random.randint(0, most))
            setup += self.set_attribute(kernel, "MaxDynamicSharedMemorySize", asked)
        if self.pick(0, 0, 1):
            setup += self.set_attribute(kernel, "PreferredSharedMemoryCarveout", self.pick(0, 100))
        return setup + self.launch(kernel, self.pick(32, 1024), self.near(asked, 128))

    def cluster(self):
        x, y = self.pick(*CLUSTERS)
        allows_large = self.pick(0, 1)
        grid = f"dim3({x * self.pick(1, 2) + self.pick(0, 0, 0, 1)}, {y * self.pick(1, 3)})"
        kernel, block, shared = f"clustered<{x}, {y}, {allows_large}>", self.pick(32, 1024), 0
        is_at_launch = self.pick(0, 1, 1)
        if is_at_launch:
            x, y = self.pick(*[(x, y)] * 8, (17, 1), (2, 1))
            kernel = self.pick(kernel, *[f"tiled<0, {-1 - allows_large}>"] * 3)
            if not allows_large:
                kernel = self.pick(kernel, kernel, "hungry<128>", "clusterBounded<4>")
        setup = self.set_attribute(kernel, "NonPortableClusterSizeAllowed", 1) * allows_large
        if allows_large and self.pick(0, 1):
            shared = self.opt_in_bytes
            setup += self.set_attribute(kernel, "MaxDynamicSharedMemorySize", shared)
        if not is_at_launch:
            return setup + self.launch(kernel, block, shared, grid)
        return setup + (
            "cudaLaunchAttribute shape{}; shape.id = cudaLaunchAttributeClusterDimension; "
            f"shape.val.clusterDim = {{{x}, {y}, 1}}; "
            f"cudaLaunchConfig_t config{{{grid}, {block}, {shared}, nullptr, &shape, 1}}; "
            f"cudaLaunchKernelEx(&config, {kernel}, NoData, 0);"
        )

    def cooperative(self):
        kernel, block = (
            self.pick("tiled<0, 0>", "tiled<20001, 0>", "hungry<128>"),
            self.pick(256, 512),
        )
        shared = self.pick(0, 0, 0, 8192, 28000)
        grid = f"sms * {self.pick('blocks', 'blocks', 1, 2, 4, 8)} + {self.pick(0, 0, 1)}"
        return (
            "int sms, blocks; cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0); "
            "cudaOccupancyMaxActiveBlocksPerMultiprocessor"
            f"(&blocks, {kernel}, {block}, {shared}); "
            "cudaLaunchCooperativeKernel"
            f"((void *){kernel}, {grid}, {block}, Arguments, {shared});"
        )

    def source(self, count):
        lines = [
            f"#define HAS_CLUSTERS {int(self.cluster in self.limits)}",
            '#include "kernels.cuh"',
        ]
        parts = range(0, count, 50)
        for first in parts:
            lines.append(f"static void from{first}() {{")
            for _ in range(min(50, count - first)):
                limit = self.pick(*self.limits)
                lines.append(f"  {{ {limit()} record(__LINE__); }} // limit: {limit.__name__}")
            lines.append("}")
        return [*lines, "int main() {", *(f"  from{first}();" for first in parts), "}"]


def project_files(seed, arch, launches, programs):
    """The lines of each file, by its name."""
    cmake = [
        "cmake_minimum_required(VERSION 3.25)",
        f"set(CMAKE_CUDA_ARCHITECTURES {arch})",
        "project(Conformance LANGUAGES CUDA)",
        "set(CMAKE_CUDA_STANDARD 17)",
        "find_package(OccupancyGuard REQUIRED)",
        f"occupancy_guard_all(ARCHITECTURES {arch} WARN_ONLY)",
    ]
    files = {"CMakeLists.txt": cmake}
    for name in programs:
        share, image = PROGRAMS[name]
        count = launches * share // sum(PROGRAMS[other][0] for other in programs)
        files[f"{name}.cu"] = Launches(seed, name, arch).source(count)
        cmake.append(f"add_executable({name} {name}.cu)")
        cmake.append(
            f"set_property(TARGET {name} PROPERTY CUDA_ARCHITECTURES {image.format(arch)})"
        )
    if "separable" in programs:
        cmake.append("target_sources(separable PRIVATE callees.cu)")
        cmake.append("set_property(TARGET separable PROPERTY CUDA_SEPARABLE_COMPILATION ON)")
        files["callees.cu"] = [
            '#include "kernels.cuh"',
            "template <int Floats, int Bytes> __device__ void callee(float *data, int trips) {",
            "  claim<Floats, Bytes>(data, trips);",
            "}",
            *(f"template __device__ void callee<{f}, {b}>(float *, int);" for f, b in CALLEES),
        ]
    return files
