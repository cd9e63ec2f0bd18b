#ifndef PARALLAX_AUDITOR_CHECKS_SEARCH_STORED_DOCUMENTS_H_
#define PARALLAX_AUDITOR_CHECKS_SEARCH_STORED_DOCUMENTS_H_

#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"
#include "re2/re2.h"
#include "runtime/blobs/body_store.h"

namespace parallax::auditor {

// Looks for patterns in what is stored of pages. It keeps the patterns compiled, and one page's
// documents in memory.
class StoredDocuments {
 public:
  // `bodies` must outlive it.
  explicit StoredDocuments(runtime::BodyStore& bodies) : bodies_(bodies) {}

  // The document as UTF-8, until another page is read. Null if it was not stored, or is lost.
  const std::string* Read(const v1::PageObservation& seen, v1::SearchSource source);
  // An invalid pattern matches nothing.
  const RE2& Compiled(const std::string& pattern);

  // The first failure of the store itself, after which no verdict counts.
  const absl::Status& status() const { return status_; }

 private:
  std::optional<std::string> Load(const v1::PageObservation& seen, v1::SearchSource source);
  std::optional<std::string> Blob(const v1::PageObservation& seen, const std::string& name);

  runtime::BodyStore& bodies_;
  std::map<std::string, RE2> patterns_;
  std::string url_;
  std::map<v1::SearchSource, std::optional<std::string>> documents_;
  absl::Status status_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SEARCH_STORED_DOCUMENTS_H_
