//===- Files.cpp - Replacing a file in one step ---------------------------===//

#include "Record/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

Error occupancy::replaceFile(StringRef Path, StringRef Contents) {
  std::string Temporary =
      (Path + "." + Twine(sys::Process::GetRandomNumber()) + ".tmp").str();
  std::error_code Code;
  raw_fd_ostream OS(Temporary, Code, sys::fs::CD_CreateNew);
  if (Code)
    return createFileError(Path, Code);
  OS << Contents;
  OS.close();
  Code = OS.has_error() ? OS.error() : sys::fs::rename(Temporary, Path);
  OS.clear_error();
  if (!Code)
    return Error::success();
  sys::fs::remove(Temporary);
  return createFileError(Path, Code);
}

Error occupancy::writeUserFile(StringRef Path, StringRef Contents) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*follow=*/false) ||
      sys::fs::is_regular_file(Status))
    return replaceFile(Path, Contents);
  std::error_code Code;
  raw_fd_ostream OS(Path, Code);
  if (!Code) {
    OS << Contents;
    OS.close();
    Code = OS.error();
    OS.clear_error();
  }
  return Code ? createFileError(Path, Code) : Error::success();
}
