//===- Cluster.cpp - The cluster check ------------------------------------===//
//
// A cluster's shape agrees with the kernel's, divides the grid, and is no
// larger than the GPU allows.
//
//===----------------------------------------------------------------------===//

#include "Checks/Check.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace occupancy;

using Kind = Objection::Kind;
using Presence = Configuration::Presence;

static Objection object(Kind Strength, std::string Why) {
  return {Check::Cluster, Strength, Objection::Part::Grid, std::move(Why)};
}

static Objection lackOfThisGpu(const Subject &S, std::string Why) {
  Objection Found = object(
      S.Code.IsCompilerDefault ? Kind::Likely : Kind::Refused, std::move(Why));
  Found.IsLackOfThisGpu = true;
  return Found;
}

/// An objection that holds unless something has set \p Attribute.
static Objection unlessSet(const Subject &S, unsigned Attribute,
                           std::string Why, std::string Safe) {
  if (!S.earlierSettings(Attribute).empty() || S.Launched.Name.empty() ||
      S.settingOfCopy(Attribute, true) ||
      (S.Launched.Access == Exposure::Referenced && !S.Config.IsWholeHistory))
    return object(Kind::Undecided, std::move(Safe));
  // A path from main shows every call but those in other files' constructors,
  // for which the error waits.
  if (S.Launched.Access == Exposure::Sealed || S.Config.IsWholeHistory)
    return object(Kind::Refused, std::move(Why));
  Objection Found = object(Kind::Likely, std::move(Why));
  Found.AwaitsLink = S.Launched.Access == Exposure::AwaitsLink;
  return Found;
}

static Outcome checkSize(const Subject &S, uint64_t Blocks) {
  const Kernel *K = S.Launched.Figures;
  auto TooLarge = [&](unsigned Most, StringRef Whose) {
    return formatv("the cluster has {0} blocks, but {1} {2}", Blocks, Whose,
                   Most)
        .str();
  };
  if (K && K->MaxClusterSize && Blocks > *K->MaxClusterSize)
    return object(Kind::Refused, TooLarge(*K->MaxClusterSize,
                                          "the kernel's launch bounds allow"));
  if (Blocks > S.Gpu.MaxClusterSize) {
    std::string Why = TooLarge(S.Gpu.MaxClusterSize, "the limit is");
    auto Allows = [&](const Limits &Other) {
      return Blocks <= Other.MaxClusterSize;
    };
    return any_of(knownLimits(), Allows) ? lackOfThisGpu(S, Why)
                                         : object(Kind::Refused, Why);
  }
  const std::optional<Quantity> &Allowed = S.Config.AllowsLargeClusters;
  if (Blocks <= S.Gpu.PortableClusterSize || (Allowed && Allowed->Min > 0))
    return std::nullopt;

  std::string Why = TooLarge(
      S.Gpu.PortableClusterSize,
      "without cudaFuncAttributeNonPortableClusterSizeAllowed the limit is");
  if (Allowed && Allowed->is(0) && S.Config.AttributesAreCurrent)
    return object(Kind::Refused, Why);
  std::string Safe = formatv(
      "clusters of {0} blocks, if the kernel has opted in to them", Blocks);
  return Allowed ? object(Kind::Undecided, Safe)
                 : unlessSet(S, NonPortableClusters, Why, Safe);
}

static Outcome checkGridDivides(const Subject &S, const Dim3 &Shape) {
  Outcome Found;
  for (auto [Axis, Size, Name] :
       zip(S.Config.Grid, Shape, std::array{'x', 'y', 'z'})) {
    if (Axis.isExact() && Axis.Min % Size != 0)
      return object(Kind::Refused, formatv("grid.{0} is {1}, which is not a "
                                           "multiple of clusterDim.{0} ({2})",
                                           Name, uint64_t(Axis.Min), Size));
    if (!Axis.isExact() && Size != 1)
      Found = object(Kind::Undecided,
                     formatv("grid.{0} in multiples of {1}", Name, Size));
  }
  return Found;
}

Outcome occupancy::checkCluster(const Subject &S) {
  const Configuration &C = S.Config;
  const Kernel *K = S.Launched.Figures;
  if (C.HasCluster == Presence::Maybe)
    return object(Kind::Undecided, "launch attributes that the GPU supports");

  std::optional<Dim3> Shape = K ? K->ClusterDims : std::nullopt;
  if (C.HasCluster == Presence::Yes) {
    if (!all_of(C.Cluster,
                [](const Quantity &A) { return A.isExact() && A.Min > 0; }))
      return object(Kind::Undecided,
                    formatv("clusters of up to {0} blocks that divide the grid",
                            std::max(S.Gpu.PortableClusterSize, 1u)));
    Dim3 Asked;
    transform(C.Cluster, Asked.begin(),
              [](const Quantity &A) { return A.Min; });
    // How __block_size__ combines with a cluster given at launch is not
    // modelled.
    if (K && K->GridCountsClusters)
      return object(Kind::Undecided, "the kernel's own cluster shape");
    if (Shape && Asked != *Shape)
      return object(Kind::Refused, formatv("the launch's cluster is {0}, but "
                                           "the kernel requires {1}x{2}x{3}",
                                           describe(C.Cluster), (*Shape)[0],
                                           (*Shape)[1], (*Shape)[2]));
    Shape = Asked;
  }
  if (!Shape) {
    if (!K || !K->RequiresCluster)
      return std::nullopt;
    bool IsEverSet = any_of(S.Launched.Settings, [](const Setting *Made) {
      return Made->Attribute == RequiredClusterWidth;
    });
    std::string Safe = "a cluster shape that divides the grid";
    return IsEverSet ? object(Kind::Undecided, Safe)
                     : unlessSet(S, RequiredClusterWidth,
                                 "the kernel requires a cluster shape, but the "
                                 "launch gives none",
                                 Safe);
  }

  uint64_t Blocks = SaturatingMultiply<uint64_t>(
      uint64_t((*Shape)[0]) * (*Shape)[1], (*Shape)[2]);
  if (Blocks <= 1)
    return std::nullopt;
  if (!S.Gpu.PortableClusterSize)
    return lackOfThisGpu(S, "this GPU has no thread block clusters");
  Outcome Size = checkSize(S, Blocks);
  Outcome Grid =
      K && K->GridCountsClusters ? std::nullopt : checkGridDivides(S, *Shape);
  return Size && (!Grid || Size->Strength <= Grid->Strength) ? Size : Grid;
}
