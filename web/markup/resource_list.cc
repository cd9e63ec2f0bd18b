#include "web/markup/resource_list.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace parallax::web {
namespace {

constexpr size_t kMaxUrlBytes = size_t{8} << 10;
// What an item takes on the wire beside its URL, at most.
constexpr size_t kItemOverheadBytes = 16;

}  // namespace

void ResourceList::Add(absl::string_view written, v1::ResourceKind kind, v1::NamedBy named_by,
                       uint32_t choice) {
  written = absl::StripAsciiWhitespace(written);
  if (written.empty() || written.front() == '#' || written.size() > kMaxUrlBytes ||
      absl::StartsWithIgnoreCase(written, "data:")) {
    return;
  }
  written_.push_back({std::string(written), kind, named_by, choice});
}

bool ResourceList::Resolve(absl::FunctionRef<std::optional<Url>(absl::string_view)> resolve,
                           absl::string_view own_url, NamedResources& resolved) const {
  absl::flat_hash_set<std::string> listed;
  size_t bytes = 0;
  uint32_t choices = 0;
  for (size_t next = 0; next < written_.size();) {
    const Written& first = written_[next];
    std::string key = absl::StrCat(first.kind, " ", first.named_by);
    std::vector<std::string> urls;
    absl::flat_hash_set<std::string> in_choice;
    do {
      const std::optional<Url> url = resolve(written_[next++].url);
      if (!url || url->href() == own_url) continue;
      if (first.choice != 0 && !in_choice.insert(url->href()).second) continue;
      urls.push_back(url->href());
      absl::StrAppend(&key, " ", url->href());
      if (key.size() > kMaxBytes) return false;
    } while (first.choice != 0 && next < written_.size() && written_[next].choice == first.choice);

    const size_t size = key.size() + urls.size() * kItemOverheadBytes;
    if (!listed.insert(std::move(key)).second) continue;
    bytes += size;
    if (bytes > kMaxBytes) return false;
    const uint32_t choice = urls.size() > 1 ? ++choices : 0;
    for (std::string& url : urls) {
      v1::NamedResource& resource = *resolved.Add();
      resource.set_url(std::move(url));
      resource.set_kind(first.kind);
      resource.set_named_by(first.named_by);
      resource.set_choice(choice);
    }
  }
  return true;
}

}  // namespace parallax::web
