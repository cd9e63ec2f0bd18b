#ifndef PARALLAX_WEB_URL_ORIGIN_MAPPING_H_
#define PARALLAX_WEB_URL_ORIGIN_MAPPING_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::web {

using OriginMappings = google::protobuf::RepeatedPtrField<v1::OriginMapping>;

// Production's URL for an `href` on a preview's host and port; nothing for any other. The scheme is
// not compared, since a preview behind a proxy may not know its own.
std::optional<std::string> ToProduction(const OriginMappings& mappings, absl::string_view href);

// Replaces `href` if it has such a URL.
void MapToProduction(const OriginMappings& mappings, std::string& href);

// The same for each absolute URL in the value of a Link or Refresh header.
std::string HeaderWithProductionUrls(const OriginMappings& mappings, absl::string_view value);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_ORIGIN_MAPPING_H_
