#ifndef PARALLAX_WEB_MARKUP_RESOURCE_LIST_H_
#define PARALLAX_WEB_MARKUP_RESOURCE_LIST_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/v1/observation.pb.h"
#include "web/url/url.h"

namespace parallax::web {

using NamedResources = google::protobuf::RepeatedPtrField<v1::NamedResource>;

// Gathers the resources that a document names, until its base URL is known.
class ResourceList {
 public:
  static constexpr size_t kMaxBytes = size_t{512} << 10;

  // Passes over what can name no other file: nothing, a fragment, or a data: URL.
  void Add(absl::string_view written, v1::ResourceKind kind, v1::NamedBy named_by,
           uint32_t choice = 0);
  // A value for `choice` that no resource has yet.
  uint32_t NewChoice() { return ++choices_; }

  // Appends them to `resolved`, without repeats and without the document itself. False if they did
  // not all fit in `kMaxBytes`.
  bool Resolve(absl::FunctionRef<std::optional<Url>(absl::string_view)> resolve,
               absl::string_view own_url, NamedResources& resolved) const;

 private:
  struct Written {
    std::string url;
    v1::ResourceKind kind;
    v1::NamedBy named_by;
    uint32_t choice;
  };

  std::vector<Written> written_;
  uint32_t choices_ = 0;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_MARKUP_RESOURCE_LIST_H_
