#ifndef PARALLAX_EXTRACTOR_RENDER_RESOURCE_RULES_H_
#define PARALLAX_EXTRACTOR_RENDER_RESOURCE_RULES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// The kind of a request that DevTools gives this resource type, or none if it is not to be loaded.
std::optional<v1::ResourceKind> KindToLoad(absl::string_view type,
                                           const internal::ResourceRequest& request);

// Whether a header with this name contains `word`. Both are lower-case.
bool Mentions(const internal::HttpResponse& response, absl::string_view name,
              absl::string_view word);
// Whether the response says that it depends on who asks.
bool IsPersonal(const internal::HttpResponse& response);

// The value of the header with this lower-case name; "" if there is none.
absl::string_view RequestHeader(const internal::ResourceRequest& request, absl::string_view name);

// What a response is that is meant to stay open.
enum class Stream : uint8_t { kNone, kEvents, kRecords };
Stream StreamOf(const internal::HttpResponse& response);

// A response that is still open, as a whole one for the browser. Its mark tells the page's script
// (page_script.h) not to let the page see an end.
internal::HttpResponse MarkedAsOpen(internal::HttpResponse response);

// An event stream in which nothing happens.
internal::HttpResponse EmptyEventStream();

// Whether the two URLs have one registrable domain.
bool IsFirstParty(absl::string_view url, absl::string_view page_url);

// Whether the server refused a request from which Parallax had kept the user's headers.
bool WasRefusedWithoutHeaders(const internal::ResourceResponse& answer);

// What `RenderFacts.resources` says about a response, or none if it is not listed there.
std::optional<v1::Resource> NotableResource(absl::string_view url, v1::ResourceKind kind,
                                            const internal::ResourceResponse& answer,
                                            absl::string_view page_url);

// These give response headers as the browser takes them: "name: value", each ended by NUL. Those
// that are malformed, describe the transfer, or would leave something in the browser are dropped.
std::string DocumentHeaders(const std::vector<internal::Header>& headers,
                            absl::string_view encoding);
// Unless it is `cacheable`, the next page in the tab will have to ask again. Otherwise the tab
// keeps a file that is the same for every visitor, as the fetcher does, and need not compile it
// again.
std::string ResourceHeaders(const internal::HttpResponse& response, bool cacheable,
                            bool sent_credentials);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_RESOURCE_RULES_H_
