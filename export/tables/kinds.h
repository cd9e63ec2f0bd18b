#ifndef PARALLAX_EXPORT_TABLES_KINDS_H_
#define PARALLAX_EXPORT_TABLES_KINDS_H_

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "client/client.h"
#include "export/selection.h"
#include "export/tables/cells.h"

namespace parallax::exports {

// Takes each record. An error ends the export.
using RecordSink = std::function<absl::Status(RecordParts)>;

// One kind of record that can be exported line by line.
struct ExportKind {
  RecordTypes Types(const ExportSelection& selection) const;

  absl::string_view name;
  absl::string_view summary;
  const google::protobuf::Descriptor* type;
  // Those that apply, of the flags that do not apply to every kind.
  std::vector<absl::string_view> flags;
  absl::Status (*list)(client::Client&, const ExportSelection&, const RecordSink&);
};

const std::vector<ExportKind>& ExportKinds();

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_TABLES_KINDS_H_
