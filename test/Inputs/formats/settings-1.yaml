version: 1
checks:
  unbounded-block: warning
  stack: off
exclude:
  - third_party
device-properties:
  GpuInfo::cc: major*10+minor
architectures:
  sm_130:
    based-on: sm_120
    threads-per-sm: 2048
