#include "extractor/baseline.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "extractor/page_observer.h"
#include "extractor/size_limit.h"

namespace parallax::extractor {
namespace {

// The baseline shares one record of 8 MiB with the new observation, its stored response, and up to
// five lists of chunks' digests.
constexpr size_t kMaxBaselineBytes = size_t{1536} << 10;

// Nothing if there is no such blob.
absl::StatusOr<std::optional<std::string>> ReadBlob(absl::string_view folder,
                                                    const std::string& hash,
                                                    runtime::BodyStore& bodies) {
  if (hash.empty()) return std::nullopt;
  absl::StatusOr<std::string> blob = bodies.Get(absl::StrCat(folder, hash));
  if (runtime::IsBlobLost(blob.status())) return std::nullopt;
  RETURN_IF_ERROR(blob.status());
  return *std::move(blob);
}

internal::RawResponse AsResponse(const internal::Baseline& baseline,
                                 const internal::Policy& policy) {
  internal::RawResponse raw;
  v1::CrawlOptions& options = *raw.mutable_request()->mutable_policy()->mutable_options();
  options = policy.options();
  options.clear_extractions();
  internal::HttpResponse& response = *raw.mutable_response();
  response.set_url(baseline.url());
  response.set_status_code(baseline.response().status_code());
  *response.mutable_headers() = baseline.response().headers();
  return raw;
}

absl::StatusOr<v1::PageObservation> Observe(const internal::Baseline& baseline,
                                            const internal::Policy& policy,
                                            absl::string_view folder, runtime::BodyStore& bodies,
                                            ParserPool& parsers) {
  const internal::StoredResponse& stored = baseline.response();
  ASSIGN_OR_RETURN(const auto body, ReadBlob(folder, stored.content_hash(), bodies));
  if (!body) return v1::PageObservation();
  PageObserver observer(AsResponse(baseline, policy), *body);
  if (!observer.is_html()) return v1::PageObservation();
  ASSIGN_OR_RETURN(auto document, parsers.Parse(observer.RawRequest(), *body));
  observer.AddRaw(std::move(document));

  ASSIGN_OR_RETURN(const auto dom, ReadBlob(folder, stored.dom_hash(), bodies));
  if (dom && !stored.render_facts().navigated_away()) {
    Rendering rendering;
    ASSIGN_OR_RETURN(rendering.document, parsers.Parse(observer.RenderedRequest(), *dom));
    if (!rendering.document.has_error()) observer.AddRendering(std::move(rendering));
  }
  internal::ExtractedPage page = std::move(observer).Finish();
  return std::move(*page.mutable_observation());
}

}  // namespace

absl::StatusOr<v1::PageObservation> ReadBaseline(const internal::Baseline& baseline,
                                                 const internal::Policy& policy,
                                                 absl::string_view folder,
                                                 runtime::BodyStore& bodies, ParserPool& parsers) {
  ASSIGN_OR_RETURN(v1::PageObservation reading, Observe(baseline, policy, folder, bodies, parsers));
  reading.set_url(baseline.url());
  reading.set_content_hash(baseline.response().content_hash());
  FitWithin(kMaxBaselineBytes, reading);
  return reading;
}

}  // namespace parallax::extractor
