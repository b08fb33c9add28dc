//===- Members.cpp - A file, or each member of an archive -----------------===//

#include "Resources/Members.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"

using namespace llvm;

namespace occupancy {

using Visitor = function_ref<Error(MemoryBufferRef, StringRef)>;

Expected<std::unique_ptr<MemoryBuffer>> mapFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Path, File.getError());
  return std::move(*File);
}

static Error visitMember(const object::Archive::Child &Child, Visitor Visit) {
  Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
  if (!Member)
    return Member.takeError();
  StringRef Name = Member->getBufferIdentifier();
  // LLVM checks a member's size only on the way to the next one.
  const object::Archive &Parent = *Child.getParent();
  if (!Parent.isThin() &&
      Member->getBufferSize() >
          size_t(Parent.getData().end() - Member->getBufferStart()))
    return createStringError("the archive is cut short in '" + Name + "'");
  if (Error E = Visit(*Member, Name))
    return createFileError(Name, std::move(E));
  return Error::success();
}

static Error visitArchive(MemoryBufferRef File, FileBuffers &Opened,
                          Visitor Visit) {
  auto Archive = object::Archive::create(File);
  if (!Archive)
    return Archive.takeError();
  Error Iteration = Error::success();
  for (const object::Archive::Child &Child : (*Archive)->children(Iteration))
    if (Error E = visitMember(Child, Visit))
      return joinErrors(std::move(E), std::move(Iteration));
  for (std::unique_ptr<MemoryBuffer> &Member : (*Archive)->takeThinBuffers())
    Opened.push_back(std::move(Member));
  return Iteration;
}

Error forEachMember(MemoryBufferRef File, FileBuffers &Opened, Visitor Visit) {
  if (Error E = identify_magic(File.getBuffer()) == file_magic::archive
                    ? visitArchive(File, Opened, Visit)
                    : Visit(File, ""))
    return createFileError(File.getBufferIdentifier(), std::move(E));
  return Error::success();
}

} // namespace occupancy
