#include "auditor/checks/search/stored_documents.h"

#include <utility>

#include "absl/status/statusor.h"
#include "parallax/internal/content.pb.h"
#include "web/encoding/charset.h"

namespace parallax::auditor {

const std::string* StoredDocuments::Read(const v1::PageObservation& seen, v1::SearchSource source) {
  if (std::exchange(url_, seen.url()) != seen.url()) documents_.clear();
  const auto [entry, is_new] = documents_.try_emplace(source);
  if (is_new) entry->second = Load(seen, source);
  return entry->second ? &*entry->second : nullptr;
}

const RE2& StoredDocuments::Compiled(const std::string& pattern) {
  return patterns_.try_emplace(pattern, pattern, RE2::Quiet).first->second;
}

std::optional<std::string> StoredDocuments::Load(const v1::PageObservation& seen,
                                                 v1::SearchSource source) {
  if (source == v1::SEARCH_SOURCE_RENDERED) return Blob(seen, seen.dom_hash());
  if (source == v1::SEARCH_SOURCE_TEXT) {
    if (seen.has_text_key() && seen.text_key().empty()) return "";
    const std::optional<std::string> blob = Blob(seen, seen.text_key());
    internal::Content content;
    if (!blob || !content.ParseFromString(*blob)) return std::nullopt;
    return std::move(*content.mutable_text());
  }
  const std::optional<std::string> body = Blob(seen, seen.content_hash());
  if (!body) return std::nullopt;
  return web::DecodeToUtf8(*body, seen.charset());
}

std::optional<std::string> StoredDocuments::Blob(const v1::PageObservation& seen,
                                                 const std::string& name) {
  if (name.empty() || !status_.ok()) return std::nullopt;
  absl::StatusOr<std::string> blob =
      bodies_.Get(runtime::BodyKey(seen.project_id(), seen.site_id(), name));
  if (blob.ok()) return *std::move(blob);
  if (!runtime::IsBlobLost(blob.status())) status_ = blob.status();
  return std::nullopt;
}

}  // namespace parallax::auditor
