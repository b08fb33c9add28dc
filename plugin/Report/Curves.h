//===- Curves.h - Occupancy as one demand varies ----------------*- C++ -*-===//

#ifndef OCCUPANCY_GUARD_REPORT_CURVES_H
#define OCCUPANCY_GUARD_REPORT_CURVES_H

#include "Gpu/Occupancy.h"

namespace occupancy {

/// The occupancy up to and including \c Until, from the step before.
struct CurveStep {
  uint64_t Until = 0;
  double Percent = 0;

  auto operator<=>(const CurveStep &) const = default;
};
using Curve = std::vector<CurveStep>;

/// From one thread to the GPU's limit; zero above \p MaxThreads.
Curve curveOverThreads(const Limits &Gpu, BlockDemand Demand,
                       unsigned MaxThreads);
/// From one register per thread to the GPU's limit.
Curve curveOverRegisters(const Limits &Gpu, BlockDemand Demand);
/// From no shared memory to the most that a block can opt in to.
Curve curveOverSharedBytes(const Limits &Gpu, BlockDemand Demand);

} // namespace occupancy

#endif
