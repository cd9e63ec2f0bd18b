#include "auditor/index/resource_index.h"

#include <algorithm>
#include <cstddef>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "runtime/facts/page_answer.h"
#include "runtime/facts/page_resources.h"
#include "runtime/facts/response_header.h"

namespace parallax::auditor {
namespace {

static_assert(v1::NamedBy_ARRAYSIZE <= 8, "Roles has a byte for each kind");

std::string HeaderOf(const internal::Probe& probe, absl::string_view name) {
  const auto header = std::ranges::find(probe.headers(), name, &internal::Header::name);
  return header == probe.headers().end() ? "" : absl::AsciiStrToLower(header->value());
}

bool IsEncoding(absl::string_view content_encoding) {
  return !content_encoding.empty() && !absl::EqualsIgnoreCase(content_encoding, "identity");
}

bool IsCacheable(const internal::Probe& probe) {
  const std::string control = HeaderOf(probe, "cache-control");
  return !absl::StrContains(control, "no-store") &&
         (absl::StrContains(control, "max-age") || !HeaderOf(probe, "expires").empty() ||
          !HeaderOf(probe, "etag").empty() || !HeaderOf(probe, "last-modified").empty());
}

}  // namespace

ResourceIndex::ResourceIndex(Scratch& scratch, UrlInterner& urls)
    : pages(scratch),
      answers(scratch),
      roles(scratch),
      distinct_uses(scratch),
      urls_(urls),
      texts_(scratch),
      uses_(scratch),
      robots_files_(scratch) {}

void ResourceIndex::Add(const AuditedPage& page, UrlId url) {
  const v1::PageObservation& seen = page.seen;
  if (seen.status_code() != 200 || !runtime::IsHtmlPage(seen) || !EndsOnSite(seen)) return;
  const uint64_t begin = uses_.size();
  uint32_t choice = 0;
  runtime::ForEachResource(
      seen, [&](const v1::NamedResource& named) { AddUse(named, /*is_indirect=*/false, choice); });

  Page added = {.uses = {.begin = begin, .size = uses_.size() - begin},
                .is_cut = seen.truncated() || page.WasCut("resources")};
  if (!IsEncoding(runtime::ResponseHeader(seen, "content-encoding").value_or(""))) {
    added.has_unknown_encoding = !seen.has_sent_bytes();
    added.unencoded_bytes =
        static_cast<uint32_t>(std::min<uint64_t>(seen.sent_bytes(), UINT32_MAX));
  }
  pages.Edit(url) = added;

  if (page.noindex() || seen.render_facts().navigated_away()) return;
  for (const v1::Resource& loaded : seen.render_facts().resources()) {
    if (!loaded.blocked_for_googlebot()) continue;
    const UrlId blocked = urls_.NumberOf(loaded.url());
    roles.Edit(blocked).was_blocked_in_render = true;
  }
}

void ResourceIndex::Add(const internal::Probe& probe) {
  const uint64_t begin = uses_.size();
  uint32_t choice = 0;
  for (const v1::NamedResource& named : probe.named()) AddUse(named, /*is_indirect=*/true, choice);
  const ResourceAnswer answer = {.status = static_cast<uint16_t>(probe.status_code()),
                                 .error = probe.fetch_error_kind(),
                                 .form = probe.form(),
                                 .was_made = true,
                                 .challenged = probe.bot_challenge(),
                                 .no_such_host = probe.no_such_host(),
                                 .is_external = probe.is_external(),
                                 .is_encoded = IsEncoding(HeaderOf(probe, "content-encoding")),
                                 .is_cacheable = IsCacheable(probe),
                                 .is_longer = probe.length().is_lower_bound(),
                                 .named_are_cut = probe.named_are_cut(),
                                 .has_verdicts = probe.has_blocked_for_googlebot(),
                                 .blocked_for_googlebot = probe.blocked_for_googlebot(),
                                 .blocked_for_googlebot_image = probe.blocked_for_googlebot_image(),
                                 .bytes = probe.length().bytes(),
                                 .content_type = texts_.Add(probe.content_type()),
                                 .fetch_error = texts_.Add(probe.fetch_error()),
                                 .uses = {.begin = begin, .size = uses_.size() - begin}};
  const UrlId url = urls_.NumberOf(probe.url());
  // A stylesheet may be the target of rel=next too, which is not read for what it names.
  if (answers[url].uses.empty()) answers.Edit(url) = answer;
}

void ResourceIndex::Add(const internal::OriginFiles& files) {
  const internal::SiteFile& file = files.robots_txt();
  const int status = file.status_code();
  if (status == 0 || status == 429 || status >= 500) return;
  const RobotsFile read = {.body = texts_.Add(status / 100 == 2 ? file.body() : ""),
                           .was_read = true};
  const UrlId home = urls_.NumberOf(files.origin() + "/");
  robots_files_.Edit(home) = read;
}

void ResourceIndex::AddUse(const v1::NamedResource& named, bool is_indirect, uint32_t& choice) {
  if (!v1::ResourceKind_IsValid(named.kind()) || !v1::NamedBy_IsValid(named.named_by())) return;
  const ResourceUse use = {.url = urls_.NumberOf(named.url()),
                           .kind = named.kind(),
                           .named_by = named.named_by(),
                           .is_alternative = named.choice() != 0 && named.choice() == choice,
                           .is_indirect = is_indirect};
  choice = named.choice();
  uses_.Append(use);
  if (roles[use.url].has(use.kind, use.named_by)) return;
  roles.Edit(use.url).by_kind[use.kind] |= 1 << use.named_by;
  distinct_uses.Append(use);
}

void ResourceIndex::Append(Extent uses, std::vector<ResourceUse>& list) const {
  for (uint64_t i = uses.begin; i < uses.end(); ++i) list.push_back(uses_[i]);
}

std::vector<ResourceUse> ResourceIndex::OwnUsesOf(UrlId page) const {
  std::vector<ResourceUse> found;
  Append(pages[page].uses, found);
  return found;
}

std::vector<ResourceUse> ResourceIndex::UsesOf(UrlId page) const {
  std::vector<ResourceUse> found = OwnUsesOf(page);
  absl::flat_hash_set<UrlId> stylesheets;
  // The list grows as it is read.
  for (size_t next = 0; next < found.size();) {
    const ResourceUse use = found[next++];
    if (use.kind == v1::RESOURCE_KIND_STYLESHEET && stylesheets.insert(use.url).second) {
      Append(answers[use.url].uses, found);
    }
  }
  return found;
}

std::optional<std::string> ResourceIndex::RobotsTxtOf(UrlId home) const {
  const RobotsFile file = robots_files_[home];
  return file.was_read ? std::optional(texts_[file.body]) : std::nullopt;
}

}  // namespace parallax::auditor
