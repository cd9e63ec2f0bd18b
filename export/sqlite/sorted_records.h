#ifndef PARALLAX_EXPORT_SQLITE_SORTED_RECORDS_H_
#define PARALLAX_EXPORT_SQLITE_SORTED_RECORDS_H_

#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/message_lite.h"

namespace parallax::exports {

// Takes records in any order and gives them back by their keys' bytes, in flat memory: what does
// not fit goes to nameless temporary files. Records with equal keys keep their order.
class SortedRecords {
 public:
  SortedRecords();
  ~SortedRecords();

  absl::Status Add(absl::string_view key, const google::protobuf::MessageLite& record);

  // It may be called again. An error from `visit` ends it, and is returned.
  template <typename Record>
  absl::Status ForEach(const std::function<absl::Status(const Record&)>& visit) const {
    Record record;
    return ForEachWithKey(record, [&](absl::string_view) { return visit(record); });
  }
  // Fills `record` before each call of `visit`.
  absl::Status ForEachWithKey(
      google::protobuf::MessageLite& record,
      const std::function<absl::Status(absl::string_view key)>& visit) const;

 private:
  struct Database;

  std::unique_ptr<Database> database_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_SQLITE_SORTED_RECORDS_H_
