//===- CMakeOutputs.cpp - What a CMake build still makes ------------------===//

#include "Report/CMakeOutputs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace occupancy {

/// A file that is not there has no lines.
static void forEachLine(const Twine &Path,
                        function_ref<void(StringRef)> Visit) {
  if (auto Buffer = MemoryBuffer::getFile(Path))
    for (line_iterator Line(**Buffer); !Line.is_at_end(); ++Line)
      Visit(*Line);
}

std::string CMakeOutputs::relative(StringRef Path) const {
  SmallString<256> Plain(Path);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  StringRef Rest = Plain;
  if (!Rest.consume_front(Directory + "/"))
    Rest.consume_front(OriginalDirectory + "/");
  return Rest.str();
}

void CMakeOutputs::addNinjaOutputs(const Twine &File) {
  forEachLine(File, [&](StringRef Line) {
    if (!Line.consume_front("build "))
      return;
    // The first output, in which `$` escapes the next character.
    std::string Output;
    while (!Line.empty() && Line.front() != ' ' && Line.front() != ':') {
      Line.consume_front("$");
      Output += Line.take_front();
      Line = Line.substr(1);
    }
    Outputs.insert(relative(Output));
  });
}

void CMakeOutputs::addMakeOutputs(StringRef TargetDirectory) {
  // The script runs in <folder>, for a target in <folder>/CMakeFiles/<t>.dir.
  std::string Target = Directory + "/" + relative(TargetDirectory);
  StringRef Folder = sys::path::parent_path(sys::path::parent_path(Target));
  forEachLine(Target + "/cmake_clean.cmake", [&](StringRef Line) {
    if (!Line.consume_front("  \"") || !Line.consume_back("\""))
      return;
    std::string Output = sys::path::is_absolute(Line) ? "" : Folder.str() + "/";
    for (; !Line.empty(); Line = Line.substr(1)) {
      Line.consume_front("\\");
      Output += Line.take_front();
    }
    Outputs.insert(relative(Output));
  });
}

std::optional<CMakeOutputs> CMakeOutputs::read(StringRef Directory) {
  CMakeOutputs Tree;
  Tree.Directory = Directory;
  std::string Generator;
  forEachLine(Directory + "/CMakeCache.txt", [&](StringRef Line) {
    if (Line.consume_front("CMAKE_CACHEFILE_DIR:INTERNAL="))
      Tree.OriginalDirectory = Line;
    else if (Line.consume_front("CMAKE_GENERATOR:INTERNAL="))
      Generator = Line;
  });

  std::error_code EC;
  if (Generator == "Ninja")
    Tree.addNinjaOutputs(Directory + "/build.ninja");
  else if (Generator == "Ninja Multi-Config")
    for (sys::fs::directory_iterator File(Directory + "/CMakeFiles", EC), End;
         File != End && !EC; File.increment(EC)) {
      if (sys::path::extension(File->path()) == ".ninja")
        Tree.addNinjaOutputs(File->path());
    }
  else if (Generator == "Unix Makefiles")
    forEachLine(Directory + "/CMakeFiles/TargetDirectories.txt",
                [&](StringRef Line) { Tree.addMakeOutputs(Line); });
  if (Tree.Outputs.empty())
    return std::nullopt;
  return Tree;
}

bool CMakeOutputs::contains(StringRef Path) const {
  return Outputs.contains(relative(Path));
}

} // namespace occupancy
