//===- LinkedCode.cpp - The code in a binary and its libraries ------------===//

#include "Driver/Link/LinkedCode.h"
#include "Driver/Interception/Session.h"
#include "Driver/LaunchSymbols.h"
#include "Driver/Link/HostFiles.h"
#include "Driver/Link/LinkerCommand.h"
#include "Driver/SpareRecord.h"
#include "Ir/Function.h"
#include "Resources/DeviceCode.h"
#include "Resources/HostSymbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <deque>

using namespace llvm;

namespace occupancy {

namespace {

/// An object, on its own or in an archive.
struct Object {
  /// As messages name it.
  std::string Name;
  /// The file that it was compiled to, if that is known and still the same.
  std::string Path;
  HostSymbols Symbols;
  bool IsLinked = false;
  /// Symbols are those of the object that `ld -r` made of this one and others.
  bool IsPart = false;
};

/// What one link put together.
struct Scope {
  std::string Binary;
  std::vector<Object> Objects;
  /// The shared libraries that can be looked into.
  std::vector<std::pair<std::string, LinkRecipe>> Libraries;
  /// What shared libraries and the command line ask the objects for.
  StringSet<> Wanted;
  /// Some input's symbols are unknown, and with them the members it needs.
  bool HasHiddenReferences = false;
};

struct LinkedHostFile : HostFile {
  GuardOptions Options;
  std::string Binary;
};

class Collector {
public:
  Collector(StringRef Output, bool LinkFollows, RestoreRecords Restores)
      : Output(Output), Restores(Restores) {
    Code.Scope.LinkFollows = LinkFollows;
  }

  Error addLink(StringRef Binary, const LinkRecipe &Recipe);
  Expected<LinkedCode> finish(const LinkRecipe &Recipe) &&;

private:
  Error addInput(const LinkInput &Input, Scope &Link);
  void addSharedLibrary(StringRef Path, const HostSymbols &Symbols,
                        const std::optional<LinkRecipe> &Recipe, Scope &Link);
  void addObject(const Object &Member, const Scope &Link);
  void addUnits(Record &R, StringRef Binary);
  void addHostObject(Record &R, const Object &Member, const Scope &Link);
  Error addHostUnits();
  void addUnanalysedHostFile(const LinkedHostFile &File, bool HasCudaUnits);
  void addUnanalysed(const HostSymbols &Symbols);
  void addGap(const Scope &Link, Gap Missing);
  void noteReplacements(ArrayRef<std::string> Symbols);
  bool restore(StringRef Product) const {
    return Restores == RestoreRecords::Yes && restoreRecord(Product);
  }
  Expected<Record> readOrRestoreRecord(StringRef Product) const;

  StringRef Output;
  RestoreRecords Restores;
  LinkedCode Code;
  std::vector<LinkedHostFile> HostFiles;
  StringSet<> Visited;
  /// In how many objects and libraries each symbol is defined, and not weak.
  StringMap<unsigned> StrongDefinitions;
  StringSet<> WrappedSymbols;
  /// By the shared libraries among the inputs.
  StringSet<> ExportedSymbols;
  bool SeesEverything = true, LoadsCode = false;
};

} // namespace

static bool hasDeviceCode(StringRef Path) {
  std::optional<DeviceCode> Code = expectedToOptional(DeviceCode::open(Path));
  return Code && !Code->fatBinaries().empty();
}

/// Whether \p Path exists and has not changed since \p Product was written.
static bool precedes(const Twine &Path, const Twine &Product) {
  sys::fs::file_status Before, After;
  return !sys::fs::status(Path, Before) && !sys::fs::status(Product, After) &&
         Before.getLastModificationTime() <= After.getLastModificationTime();
}

Expected<Record> Collector::readOrRestoreRecord(StringRef Product) const {
  std::string Path = (Product + RecordSuffix).str();
  // A summary also covers what was up to date.
  noteRecord(Path);
  Expected<Record> R = readRecord(Path);
  if (R || !restore(Product))
    return R;
  consumeError(R.takeError());
  return readRecord(Path);
}

static file_magic typeOf(StringRef Path) {
  file_magic Type = file_magic::unknown;
  (void)identify_magic(Path, Type);
  return Type;
}

static uint64_t hashSymbols(const HostSymbols &Symbols) {
  return xxh3_64bits(join(Symbols.Defined, " ") + "\n" +
                     join(Symbols.Referenced, " "));
}

uint64_t sharedSymbolsHash(StringRef Path) {
  if (typeOf(Path) != file_magic::elf_shared_object)
    return 0;
  auto Symbols = expectedToOptional(readHostSymbols(Path));
  return Symbols ? hashSymbols(Symbols->front()) : 0;
}

/// An archive keeps only its members' file names, which need not differ, but it
/// keeps their order.
static void addMembers(StringRef Archive, std::vector<HostSymbols> Members,
                       const LinkRecipe &Recipe, bool IsWhole, Scope &Link) {
  StringMap<std::deque<StringRef>> PathsByName;
  for (const LinkInput &Input : Recipe.Inputs)
    PathsByName[sys::path::filename(Input.Path)].push_back(Input.Path);
  for (HostSymbols &Symbols : Members) {
    Object Member{.Name = (Archive + "(" + Symbols.Member + ")").str(),
                  .IsLinked = IsWhole};
    auto &Paths = PathsByName[sys::path::filename(Symbols.Member)];
    if (!Paths.empty()) {
      if (precedes(Paths.front(), Archive))
        Member.Name = Member.Path = Paths.front();
      Paths.pop_front();
    }
    Member.Symbols = std::move(Symbols);
    Link.Objects.push_back(std::move(Member));
  }
}

/// Marks the archive members that the linker takes: those that define a symbol
/// which is wanted and still missing.
static void pullMembers(Scope &Link) {
  StringMap<Object *> Definers;
  std::vector<StringRef> Pending(Link.Wanted.keys().begin(),
                                 Link.Wanted.keys().end());
  auto Take = [&](Object &Member) {
    Member.IsLinked = true;
    Link.HasHiddenReferences |= !Member.Symbols.IsComplete;
    for (StringRef Name : Member.Symbols.Defined)
      Definers[Name] = &Member;
    append_range(Pending, Member.Symbols.Referenced);
  };
  for (Object &Member : Link.Objects) {
    // It may define anything.
    if (Member.IsLinked || !Member.Symbols.IsComplete)
      Take(Member);
    else
      for (StringRef Name : Member.Symbols.Defined)
        Definers.try_emplace(Name, &Member);
  }
  while (!Pending.empty()) {
    Object *Definer = Definers.lookup(Pending.back());
    Pending.pop_back();
    if (Definer && !Definer->IsLinked)
      Take(*Definer);
  }
}

void Collector::addGap(const Scope &Link, Gap Missing) {
  // A library's gaps are in its own record.
  if (Link.Binary == Output && !is_contained(Code.Gaps, Missing))
    Code.Gaps.push_back(std::move(Missing));
}

void Collector::addUnanalysed(const HostSymbols &Symbols) {
  Code.Scope.UnanalysedSymbols.insert_range(Symbols.Defined);
  Code.Scope.UnanalysedSymbols.insert_range(Symbols.Referenced);
  SeesEverything &= Symbols.IsComplete;
}

void Collector::addUnits(Record &R, StringRef Binary) {
  for (Unit &U : R.Units)
    if (U.Host)
      HostFiles.push_back({{std::move(U)}, R.Options, Binary.str()});
    else
      Code.Units.push_back({std::move(U), R.Options, Binary.str()});
}

void Collector::addHostObject(Record &R, const Object &Member,
                              const Scope &Link) {
  addUnits(R, Link.Binary);
  LinkedHostFile &File = HostFiles.back();
  File.MayBeAbsent = !Member.IsLinked;
  File.Symbols = Member.Symbols;
  if (Member.IsPart)
    if (auto Own = expectedToOptional(readHostSymbols(Member.Path));
        Own && !Own->empty())
      File.Symbols = std::move(Own->front());
}

void Collector::addUnanalysedHostFile(const LinkedHostFile &File,
                                      bool HasCudaUnits) {
  bool MayLaunch = true;
  if (File.Symbols) {
    addUnanalysed(*File.Symbols);
    MayLaunch = launchesKernels(*File.Symbols);
  } else {
    SeesEverything = false;
    // Most programs with no CUDA file have nothing to do with a GPU.
    if (auto Whole = expectedToOptional(readHostSymbols(File.Binary));
        Whole && !HasCudaUnits)
      MayLaunch = any_of(*Whole, launchesKernels);
  }
  // The link that follows may bring the CUDA files.
  if ((MayLaunch || File.HasFailedParse) &&
      (HasCudaUnits || !Code.Scope.LinkFollows) &&
      !is_contained(Code.Gaps, File.gap()))
    Code.Gaps.push_back(File.gap());
}

Error Collector::addHostUnits() {
  std::vector<const Unit *> CudaUnits;
  for (const LinkedUnit &Linked : Code.Units)
    CudaUnits.push_back(&Linked.Compiled);
  std::vector<HostFile *> Files;
  for (HostFile &File : HostFiles)
    Files.push_back(&File);
  if (Error E = analyseHostFiles(Files, CudaUnits))
    return E;

  Code.HasHostFiles = !HostFiles.empty();
  for (LinkedHostFile &File : HostFiles) {
    if (!File.isAnalysed()) {
      addUnanalysedHostFile(File, !CudaUnits.empty());
      continue;
    }
    SeesEverything &= !File.MayBeAbsent;
    // A program and its libraries may each define a function, and only the
    // loader knows whose a call gets.
    for (Function &F : File.Compiled.Code.Functions)
      if (unsigned Count = StrongDefinitions.lookup(F.Symbol);
          Count && !F.Blocks.empty())
        F.IsDoubtful |= Count > 1 || !File.Symbols ||
                        !is_contained(File.Symbols->StronglyDefined, F.Symbol);
    Code.Units.push_back({std::move(File.Compiled), File.Options, File.Binary});
  }
  return Error::success();
}

static bool isPartlyAnalysed(const Record &R) {
  return any_of(R.Units, [](const Unit &U) {
    return any_of(U.Code.Gaps, [](const Gap &G) { return G.Warns; });
  });
}

void Collector::noteReplacements(ArrayRef<std::string> Symbols) {
  if (const auto *Found = find_if(Symbols, controlsLaunches);
      Found != Symbols.end())
    Code.Scope.ReplacedLaunchFunction = *Found;
}

void Collector::addObject(const Object &Member, const Scope &Link) {
  LoadsCode |= is_contained(Member.Symbols.Referenced, "dlopen");
  std::string RecordPath = Member.Path + RecordSuffix.str();
  if (!precedes(Member.Path, RecordPath) &&
      (Member.Path.empty() || !restore(Member.Path))) {
    addUnanalysed(Member.Symbols);
    if (launchesKernels(Member.Symbols))
      addGap(Link, {{Member.Name},
                    "it launches kernels, and was not compiled under the "
                    "guard"});
    return;
  }

  // A program and its shared library may both hold an archive's member.
  if (!Visited.insert(Member.Path).second)
    return;
  if (Member.IsLinked)
    noteReplacements(Member.Symbols.StronglyDefined);
  Expected<Record> R = readOrRestoreRecord(Member.Path);
  if (!R) {
    addUnanalysed(Member.Symbols);
    addGap(Link, {{Member.Name},
                  "not judged at the link: " + toString(R.takeError()),
                  /*Warns=*/true});
    Code.ObjectsToRemake.push_back(Member.Path);
  } else if (!R->IsLink && R->Units.size() == 1 && R->Units.front().Host) {
    addHostObject(*R, Member, Link);
  } else if (!R->IsLink) {
    if (isPartlyAnalysed(*R))
      addUnanalysed(Member.Symbols);
    addUnits(*R, Link.Binary);
  } else if (R->Recipe) {
    // `ld -r` made it of other objects.
    for (const LinkInput &Part : R->Recipe->Inputs)
      addObject({Part.Path, Part.Path, Member.Symbols, Member.IsLinked,
                 /*IsPart=*/true},
                Link);
  }
}

void Collector::addSharedLibrary(StringRef Path, const HostSymbols &Symbols,
                                 const std::optional<LinkRecipe> &Recipe,
                                 Scope &Link) {
  Link.Wanted.insert_range(Symbols.Referenced);
  ExportedSymbols.insert_range(Symbols.Defined);
  if (!Visited.insert(Path).second)
    return;

  auto IsUnchanged = [&](const LinkInput &Input) {
    return typeOf(Input.Path) == file_magic::elf_shared_object ||
           precedes(Input.Path, Path + RecordSuffix);
  };
  if (Recipe && Recipe->SymbolsHash == hashSymbols(Symbols) &&
      all_of(Recipe->Inputs, IsUnchanged)) {
    Link.Libraries.emplace_back(Path, *Recipe);
    return;
  }
  addUnanalysed(Symbols);
  for (StringRef Symbol : Symbols.StronglyDefined)
    ++StrongDefinitions[Symbol];
  LoadsCode |= is_contained(Symbols.Referenced, "dlopen");
  // With the CUDA runtime linked in, its symbols show no launch.
  if (launchesKernels(Symbols) || hasDeviceCode(Path))
    addGap(Link, {{Path.str()},
                  "it launches kernels, and was not built under the guard"});
}

Error Collector::addInput(const LinkInput &Input, Scope &Link) {
  StringRef Path = Input.Path;
  if (Path.ends_with(RecordSuffix)) {
    Expected<Record> R = readRecord(Path);
    if (!R)
      return R.takeError();
    Path = Path.drop_back(RecordSuffix.size());
    // It stands for its file, unless the compiler kept no object.
    if (!R->IsLink && !precedes(Path, Input.Path)) {
      Link.HasHiddenReferences = true;
      SeesEverything &= !isPartlyAnalysed(*R);
      if (Visited.insert(Path).second)
        addUnits(*R, Link.Binary);
      return Error::success();
    }
  }

  // A record is beside the library itself, not beside its versionless name.
  SmallString<256> Real;
  if (sys::fs::is_symlink_file(Path) && !sys::fs::real_path(Path, Real))
    Path = Real;
  if (isSystemLibrary(Path) && !sys::fs::exists(Path + RecordSuffix))
    return Error::success();

  Expected<std::vector<HostSymbols>> Symbols = readHostSymbols(Path);
  if (!Symbols) {
    SeesEverything = false;
    Link.HasHiddenReferences = true;
    std::string Cause = toString(Symbols.takeError());
    if (Path.starts_with("-l"))
      Cause = "the library was not found; name its folder with -L";
    addGap(Link, {{Path.str()}, Cause});
    return Error::success();
  }
  file_magic Type = typeOf(Path);
  std::optional<Record> Own;
  if (Type != file_magic::elf_relocatable)
    if (Error E = readOrRestoreRecord(Path).moveInto(Own)) {
      std::string Cause = toString(std::move(E));
      if (sys::fs::exists(Path + RecordSuffix)) {
        addGap(Link, {{Path.str()},
                      "not judged at the link: " + Cause,
                      /*Warns=*/true});
        Code.ObjectsToRemake.push_back(Path.str());
      }
    }
  if (Own && !Own->IsLink && precedes(Path, Path + RecordSuffix)) {
    // One call compiled this library, perhaps with other code.
    for (const HostSymbols &Member : *Symbols) {
      addUnanalysed(Member);
      Link.Wanted.insert_range(Member.Referenced);
    }
    if (Visited.insert(Path).second)
      addUnits(*Own, Type == file_magic::archive ? Link.Binary : Path);
    return Error::success();
  }

  if (Own && Own->IsLink)
    for (const Unit &U : Own->Units)
      if (any_of(U.Result.Findings, [](const Finding &F) {
            return F.Result == Verdict::Fails && F.AwaitsLink;
          }))
        Code.Scope.WaitingLibraryObjects.insert(U.Object);
  std::optional<LinkRecipe> Recipe = Own ? Own->Recipe : std::nullopt;
  if (Type == file_magic::elf_shared_object)
    addSharedLibrary(Path, Symbols->front(), Recipe, Link);
  else if (Type == file_magic::archive)
    addMembers(Path, std::move(*Symbols), Recipe.value_or(LinkRecipe()),
               Input.IsWholeArchive, Link);
  else
    Link.Objects.push_back({Path.str(), Path.str(), std::move(Symbols->front()),
                            /*IsLinked=*/true});
  return Error::success();
}

Error Collector::addLink(StringRef Binary, const LinkRecipe &Recipe) {
  Scope Link{.Binary = Binary.str(), .HasHiddenReferences = !Recipe.IsComplete};
  SeesEverything &= Recipe.IsComplete;
  Link.Wanted.insert("main");
  Link.Wanted.insert_range(Recipe.RequiredSymbols);
  WrappedSymbols.insert_range(Recipe.WrappedSymbols);
  noteReplacements(Recipe.WrappedSymbols);
  for (const LinkInput &Input : Recipe.Inputs)
    if (Error E = addInput(Input, Link))
      return E;

  pullMembers(Link);
  for (const Object &Member : Link.Objects) {
    // No other step would print the error of a member that nothing needs.
    if (!Member.IsLinked && !Link.HasHiddenReferences &&
        !Code.Scope.WaitingLibraryObjects.contains(Member.Path))
      continue;
    if (Member.IsLinked && !Visited.contains(Member.Path))
      for (StringRef Symbol : Member.Symbols.StronglyDefined)
        ++StrongDefinitions[Symbol];
    size_t UnitsBefore = Code.Units.size();
    addObject(Member, Link);
    // What this program lacks proves nothing about code that it may not hold.
    SeesEverything &= Member.IsLinked || Code.Units.size() == UnitsBefore;
  }
  for (const auto &[Library, Inputs] : Link.Libraries)
    if (Error E = addLink(Library, Inputs))
      return E;
  return Error::success();
}

Expected<LinkedCode> Collector::finish(const LinkRecipe &Recipe) && {
  if (Error E = addHostUnits())
    return E;
  // The linker sends calls of `f` to `__wrap_f`, which may call `f` in turn.
  for (LinkedUnit &Linked : Code.Units)
    for (Function &F : Linked.Compiled.Code.Functions)
      if (F.Blocks.empty() && WrappedSymbols.contains(F.Symbol))
        F.Symbol.insert(0, "__wrap_");
  Code.Scope.UnanalysedSymbols.insert_range(WrappedSymbols.keys());
  Code.Scope.IsWholeProgram = SeesEverything &&
                              (Recipe.MadeProgram || isProgram(Output)) &&
                              !(LoadsCode && Recipe.ExportsSymbols);
  if (SeesEverything && !Recipe.MadeProgram && !isProgram(Output) &&
      typeOf(Output) == file_magic::elf_shared_object)
    if (auto Own = expectedToOptional(readHostSymbols(Output))) {
      ExportedSymbols.insert_range(Own->front().Defined);
      Code.Scope.ExportedSymbols = std::move(ExportedSymbols);
    }
  return std::move(Code);
}

Expected<LinkedCode> collectLinkedCode(StringRef Binary,
                                       const LinkRecipe &Recipe,
                                       bool LinkFollows,
                                       RestoreRecords Restores) {
  Collector Inputs(Binary, LinkFollows, Restores);
  if (Error E = Inputs.addLink(Binary, Recipe))
    return E;
  return std::move(Inputs).finish(Recipe);
}

} // namespace occupancy
