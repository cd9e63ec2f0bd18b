#include "coordinator/pages/body_change.h"

#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "web/http/media_type.h"

namespace parallax::coordinator {
namespace {

using internal::StoredResponse;

absl::string_view HeaderOf(const StoredResponse& response, absl::string_view name) {
  for (const internal::Header& header : response.headers()) {
    if (header.name() == name) return header.value();
  }
  return "";
}

bool BothKnownAndUnequal(absl::string_view a, absl::string_view b) {
  return !a.empty() && !b.empty() && a != b;
}

bool IsSurelyShorter(const StoredResponse& a, const StoredResponse& b) {
  return a.has_length() && !a.length().is_lower_bound() && a.length().bytes() < b.length().bytes();
}

}  // namespace

bool DroppedBodyDiffers(const StoredResponse& before, const StoredResponse& after) {
  const auto tag = [](const StoredResponse& response) {
    return absl::StripPrefix(HeaderOf(response, "etag"), "W/");
  };
  return BothKnownAndUnequal(tag(before), tag(after)) ||
         BothKnownAndUnequal(HeaderOf(before, "last-modified"), HeaderOf(after, "last-modified")) ||
         BothKnownAndUnequal(web::MediaTypeOf(HeaderOf(before, "content-type")),
                             web::MediaTypeOf(HeaderOf(after, "content-type"))) ||
         IsSurelyShorter(before, after) || IsSurelyShorter(after, before);
}

}  // namespace parallax::coordinator
