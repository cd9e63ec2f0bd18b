#include "auditor/table/site_resources.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status_macros.h"
#include "runtime/facts/page_resources.h"

namespace parallax::auditor {
namespace {

constexpr size_t kMemoryBytes = size_t{32} << 20;

// A file that is named in several ways has the first of these kinds.
constexpr v1::ResourceKind kKinds[] = {v1::RESOURCE_KIND_STYLESHEET, v1::RESOURCE_KIND_SCRIPT,
                                       v1::RESOURCE_KIND_FONT,       v1::RESOURCE_KIND_MEDIA,
                                       v1::RESOURCE_KIND_IMAGE,      v1::RESOURCE_KIND_ICON};

v1::ResourceKind KindOf(const ResourceIndex::Roles& roles) {
  for (const v1::ResourceKind kind : kKinds) {
    if (roles.by_kind[kind] != 0) return kind;
  }
  return v1::RESOURCE_KIND_UNSPECIFIED;
}

struct Users {
  uint32_t count;
  UrlId last_page;
};

}  // namespace

SiteResources::SiteResources()
    : scratch_(/*path=*/"", kMemoryBytes), urls_(scratch_), index_(scratch_, urls_) {}

void SiteResources::Read(const internal::Segment& segment) {
  for (const v1::PageObservation& seen : segment.observations()) {
    index_.Add(AuditedPage(seen, v1::AuditSettings::default_instance()),
               urls_.NumberOf(seen.url()));
  }
  for (const internal::Probe& probe : segment.probes()) {
    if (probe.request().purpose() == internal::PROBE_PURPOSE_RESOURCE) index_.Add(probe);
  }
}

absl::Status SiteResources::ForEach(const std::function<absl::Status(v1::SiteResource&)>& visit) {
  ScratchArray<Users> users(scratch_);
  for (UrlId page = 1; page <= urls_.count(); ++page) {
    for (const ResourceUse& use : index_.UsesOf(page)) {
      Users& so_far = users.Edit(use.url);
      if (use.kind == runtime::kPaginationTarget || so_far.last_page == page) continue;
      so_far = {.count = so_far.count + 1, .last_page = page};
    }
  }
  for (UrlId url = 1; url <= urls_.count(); ++url) {
    if (users[url].count == 0) continue;
    v1::SiteResource resource = Describe(url);
    resource.set_page_count(users[url].count);
    RETURN_IF_ERROR(scratch_.status());
    RETURN_IF_ERROR(visit(resource));
  }
  return scratch_.status();
}

absl::Status SiteResources::ForEachUse(
    const google::protobuf::RepeatedPtrField<std::string>& resource_urls,
    const std::function<absl::Status(v1::ResourceUse&)>& visit) {
  struct Wanted {
    const std::string* url;
    UrlId last_page;
  };
  absl::flat_hash_map<UrlId, Wanted> wanted;
  for (const std::string& url : resource_urls) wanted[urls_.NumberOf(url)] = {.url = &url};
  for (UrlId page = 1; page <= urls_.count(); ++page) {
    for (const ResourceUse& use : index_.UsesOf(page)) {
      const auto found = wanted.find(use.url);
      if (use.kind == runtime::kPaginationTarget || found == wanted.end() ||
          std::exchange(found->second.last_page, page) == page) {
        continue;
      }
      v1::ResourceUse record;
      record.set_resource_url(*found->second.url);
      record.set_page_url(urls_[page]);
      RETURN_IF_ERROR(scratch_.status());
      RETURN_IF_ERROR(visit(record));
    }
  }
  return scratch_.status();
}

v1::SiteResource SiteResources::Describe(UrlId url) const {
  const ResourceAnswer answer = index_.answers[url];
  v1::SiteResource resource;
  resource.set_url(urls_[url]);
  resource.set_kind(KindOf(index_.roles[url]));
  if (!answer.fetch_error.empty()) resource.set_fetch_error(index_.TextOf(answer.fetch_error));
  if (answer.status == 0) return resource;
  resource.set_status_code(answer.status);
  if (!answer.content_type.empty()) resource.set_content_type(index_.TextOf(answer.content_type));
  if (!answer.is_longer) resource.set_bytes(answer.bytes);
  return resource;
}

}  // namespace parallax::auditor
