import os

import lit.formats

config.name = "OccupancyGuard"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "Unit"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

config.environment["HOME"] = os.environ.get("HOME", config.test_exec_root)
config.environment["OCCUPANCY_GUARD_CACHE_DIR"] = os.path.join(config.test_exec_root, "cache")
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_root, "bin"),
        os.path.dirname(config.nvcc),
        config.llvm_tools,
        os.environ["PATH"],
    ]
)
config.substitutions += [
    ("%{inputs}", os.path.join(config.test_source_root, "Inputs")),
    ("%{source}", config.source_root),
    ("%{build}", config.build_root),
]
