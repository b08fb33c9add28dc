//===- Record.cpp - What a build leaves beside each output ----------------===//

#include "Record/Record.h"
#include "Record/Fields.h"
#include "Record/Files.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace occupancy {

std::string serializeRecord(const Record &R) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS.SetBuffered(); // JSON is written a character at a time.
  json::OStream Out(OS);
  Out.object([&] {
    Out.attribute("version", RecordVersion);
    Out.attributeBegin("record");
    writeValue(Out, R);
    Out.attributeEnd();
  });
  OS.flush();
  return Text;
}

Expected<Record> parseRecord(StringRef Text) {
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return createStringError("corrupt record: " + toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  std::optional<int64_t> Version = Top ? Top->getInteger("version") : 0;
  if (Version && *Version > 0 && *Version != RecordVersion)
    return createStringError("the record has format version " +
                             Twine(*Version) + ", and this tool reads " +
                             Twine(RecordVersion) +
                             "; build again to renew it");
  if (Version != RecordVersion || !Top->get("record"))
    return createStringError("not an OccupancyGuard record");

  Record R;
  json::Path::Root Root;
  if (!readValue(*Top->get("record"), R, Root))
    return createStringError("corrupt record: " + toString(Root.getError()));
  return R;
}

Error writeRecord(StringRef Path, const Record &R) {
  return replaceFile(Path, serializeRecord(R) + '\n');
}

Expected<Record> readRecord(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  Expected<Record> R = parseRecord((*Buffer)->getBuffer());
  if (!R)
    return createFileError(Path, R.takeError());
  if (!R->IsLink)
    for (Unit &U : R->Units)
      U.Origin = hashContents((*Buffer)->getBuffer());
  return R;
}

} // namespace occupancy
