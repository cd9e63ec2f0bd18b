#ifndef PARALLAX_EXPORT_TABLES_RECORD_WRITER_H_
#define PARALLAX_EXPORT_TABLES_RECORD_WRITER_H_

#include <memory>
#include <string>
#include <vector>

#include "export/tables/cells.h"

namespace parallax::exports {

// Turns records of one type into lines of text, which it appends to the string that it was made
// with.
class RecordWriter {
 public:
  virtual ~RecordWriter() = default;

  virtual void Write(RecordParts record) = 0;

  // Sentences on what the format could not hold.
  virtual std::vector<std::string> Warnings() const { return {}; }
};

std::unique_ptr<RecordWriter> MakeJsonLinesWriter(std::string& out);

// CSV that a spreadsheet opens as it is meant: in UTF-8, with no formula and no cell too long. The
// header is written at once. For a terminal each record is one printable line instead.
std::unique_ptr<RecordWriter> MakeCsvWriter(const RecordTypes& types, bool for_terminal,
                                            std::string& out);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_TABLES_RECORD_WRITER_H_
