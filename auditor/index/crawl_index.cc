#include "auditor/index/crawl_index.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "auditor/index/page_traits.h"
#include "auditor/normal_forms/entities.h"
#include "base/clock.h"
#include "runtime/facts/facts_version.h"
#include "web/http/media_type.h"
#include "web/robots/agents.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// Return links take time in the square of this.
constexpr size_t kMaxAlternates = 1000;

void RemoveRepeats(std::vector<IndexedAlternate>& alternates) {
  std::sort(alternates.begin(), alternates.end(), [](const auto& a, const auto& b) {
    return std::tie(a.code, a.target) < std::tie(b.code, b.target);
  });
  alternates.erase(std::unique(alternates.begin(), alternates.end()), alternates.end());
}

std::string EntityTypesOf(const v1::Pass& pass) {
  if (pass.structured_data().empty()) return "";
  std::set<std::string> types;
  for (const Entity& entity : CompareEntities(pass, v1::Pass::default_instance()).before) {
    types.insert(entity.types.begin(), entity.types.end());
  }
  return absl::StrJoin(types, "\n");
}

}  // namespace

SiteStrings::SiteStrings(Scratch& scratch, const v1::CrawlOptions& options)
    : urls(scratch), codes(scratch), texts(scratch) {
  constexpr size_t kMaxAgents = 64;
  for (const v1::Agent& agent : web::TrackedAgents(options.audit().agents())) {
    if (agents.size() == kMaxAgents) break;
    agent_bits.emplace(agent.token(), static_cast<int>(agents.size()));
    agents.push_back(agent.token());
  }
}

CrawlIndex::CrawlIndex(Scratch& scratch, SiteStrings& strings, const SiteCrawlInfo& info,
                       bool is_earlier)
    : sitemaps(scratch, strings.urls, strings.texts),
      urls(scratch),
      listings(scratch),
      traffic(scratch),
      probes(scratch),
      pages(scratch),
      compared(scratch),
      links(scratch),
      link_notes(scratch),
      alternates(scratch),
      resources(scratch, strings.urls),
      servers(scratch, strings.urls),
      strings_(strings),
      info_(info),
      is_earlier_(is_earlier),
      listed_alternates_(scratch) {}

void CrawlIndex::Read(const internal::Segment& segment) {
  for (const v1::PageObservation& seen : segment.observations()) Add(seen);
  for (const internal::SitemapChunk& chunk : segment.sitemap_chunks()) Add(chunk);
  servers.Read(segment);
  if (is_earlier_) return;
  for (const internal::Probe& probe : segment.probes()) Add(probe);
  for (const internal::OriginFiles& files : segment.origin_files()) resources.Add(files);
  for (const internal::SearchTrafficChunk& chunk : segment.search_traffic()) Add(chunk);
}

MergedAlternates CrawlIndex::AlternatesOf(const IndexedPage& page) const {
  const SitemapListing listing = listings[page.url];
  if (listing.alternate_count > kMaxAlternates || page.alternates.size > kMaxAlternates) {
    return {.is_cut = true};
  }
  MergedAlternates merged = {.is_cut = page.hreflangs_are_cut || page.is_partial};
  for (uint64_t i = page.alternates.begin; i < page.alternates.end(); ++i) {
    merged.all.push_back(alternates[i]);
  }
  if (listing.last_alternate == 0) return merged;
  for (uint32_t i = listing.last_alternate; i != 0;) {
    const ListedAlternate listed = listed_alternates_[i];
    merged.all.push_back(listed.alternate);
    i = listed.previous;
  }
  RemoveRepeats(merged.all);
  return merged;
}

void CrawlIndex::Add(const v1::PageObservation& seen) {
  const AuditedPage page(seen, info_.checks.settings(), info_.checks.site_wide_noindex());
  oldest_facts_version_ =
      std::min(oldest_facts_version_, runtime::FactsVersion(seen.facts_version()));
  first_observed_at_ = std::min(first_observed_at_, base::FromProto(seen.observed_at()));
  last_observed_at_ = std::max(last_observed_at_, base::FromProto(seen.observed_at()));
  using enum UrlInterner::Source;
  const UrlId requested =
      strings_.urls.NumberOf(seen.requested_url(), is_earlier_ ? kMention : kRequest);
  const UrlId final_url = strings_.urls.NumberOf(seen.url(), is_earlier_ ? kMention : kRedirect);
  const FinalAnswer answer = FinalAnswerOf(page);
  const bool loops = seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP;
  const int first_hop = seen.redirect_chain().empty() ? 0 : seen.redirect_chain(0).status_code();
  urls.Edit(requested) = {
      .final_url = final_url,
      .page = urls[requested].page,
      .answer = answer,
      .was_requested = true,
      .is_seed = seen.discovery() == v1::DISCOVERY_SEED,
      .loops = loops,
      .moved_permanently = first_hop == 301 || first_hop == 308,
      .moved_temporarily = first_hop == 302 || first_hop == 303 || first_hop == 307};
  if (loops || !IsPreferredRequest(requested, final_url)) return;

  IndexedUrl end = urls[final_url];
  if (end.page == 0) end.page = ++page_count_;
  if (!end.was_requested) {
    end.final_url = final_url;
    end.answer = answer;
  }
  urls.Edit(final_url) = end;
  IndexedPage described = Describe(page, final_url);
  described.requested_url = requested;
  pages.Edit(end.page) = described;
  if (!is_earlier_) resources.Add(page, final_url);
  if (info_.has_earlier_crawl) compared.Edit(end.page) = DescribeForComparison(page);
}

// Of several requests that end at one URL, its own counts, or else the one for the alphabetically
// first URL.
bool CrawlIndex::IsPreferredRequest(UrlId requested, UrlId final_url) const {
  const UrlId rival = PageAt(final_url).requested_url;
  if (rival == 0 || requested == final_url) return true;
  return rival != final_url && strings_.urls[requested] < strings_.urls[rival];
}

IndexedPage CrawlIndex::Describe(const AuditedPage& page, UrlId url) {
  const v1::PageObservation& seen = page.seen;
  IndexedPage described = TraitsOf(page);
  described.url = url;
  described.canonical = url;
  if (seen.status_code() / 100 != 2 || !described.answer.on_site || seen.bot_challenge()) {
    return described;
  }

  if (!page.canonical().empty()) described.canonical = strings_.urls.NumberOf(page.canonical());
  if (page.redirects_in_browser()) {
    described.client_redirect = strings_.urls.NumberOf(seen.client_redirect());
  }
  described.title = strings_.texts.Add(page.shown().title);
  described.description = strings_.texts.Add(page.shown().description);
  described.alternates = AddAlternates(page);
  described.links = AddLinks(seen);
  if (described.indexable || described.is_canonicalised()) {
    described.sketch = strings_.texts.Add(page.shown().facts.text_sketch());
  }
  if (is_earlier_) return described;

  if (const v1::Pass& pass = PassWithOgImage(page); !pass.written_og_image().empty()) {
    described.og_image = strings_.urls.NumberOf(
        described.og_image_is_relative ? pass.written_og_image() : pass.og_image());
  }
  link_notes.Add(page, url, strings_.urls);
  return described;
}

ComparedPage CrawlIndex::DescribeForComparison(const AuditedPage& page) {
  // Judged anew, so that both crawls are held to the present thresholds.
  const std::optional<std::string> shell = info_.checks.Diagnose(Cause::kShell, page);
  ComparedPage described = {.h1 = strings_.texts.Add(page.shown().h1),
                            .entity_types = strings_.texts.Add(EntityTypesOf(page.shown().facts)),
                            .shell_message = strings_.texts.Add(shell.value_or("")),
                            .is_shell_known = shell.has_value(),
                            .entities_are_cut = page.WasCut("structuredData")};
  for (const auto& [token, access] : page.seen.robots_txt_access_by_agent()) {
    const auto bit = strings_.agent_bits.find(token);
    if (bit == strings_.agent_bits.end()) continue;
    if (access == v1::ACCESS_ALLOWED) described.allowed_agents |= uint64_t{1} << bit->second;
    if (access == v1::ACCESS_BLOCKED) described.blocked_agents |= uint64_t{1} << bit->second;
  }
  return described;
}

Extent CrawlIndex::AddLinks(const v1::PageObservation& seen) {
  // Packed so that they sort as numbers, a raw link before a script's.
  std::vector<uint32_t> found;
  const auto add = [&](const auto& list, uint32_t external_bit) {
    for (const v1::Link& link : list) {
      const UrlId target = strings_.urls.NumberOf(link.href());
      found.push_back(target << 2 | (link.is_js_only() ? 2 : 0) | external_bit);
    }
  };
  add(seen.internal_links(), 0);
  // A page that another one frames is no orphan.
  const auto add_frames = [&](const v1::Pass& pass, uint32_t js_only_bit) {
    for (const std::string& url : pass.frame_urls()) {
      if (web::SiteHost(url) != web::SiteHost(seen.url())) continue;
      found.push_back(strings_.urls.NumberOf(url) << 2 | js_only_bit);
    }
  };
  add_frames(seen.raw_pass(), 0);
  add_frames(seen.rendered_pass(), 2);
  if (info_.started.options().check_external() && !is_earlier_) add(seen.external_links(), 1);
  std::sort(found.begin(), found.end());

  const uint64_t begin = links.size();
  UrlId last = 0;
  for (const uint32_t link : found) {
    if (std::exchange(last, link >> 2) == link >> 2) continue;
    links.Append({.target = last, .is_js_only = (link & 2) != 0, .is_external = (link & 1) != 0});
  }
  return {.begin = begin, .size = links.size() - begin};
}

Extent CrawlIndex::AddAlternates(const AuditedPage& page) {
  std::vector<IndexedAlternate> found;
  for (const v1::HreflangAttribute* annotation : page.HreflangsOf(page.shown())) {
    found.push_back(Number(*annotation));
  }
  RemoveRepeats(found);
  const uint64_t begin = alternates.size();
  for (const IndexedAlternate& alternate : found) alternates.Append(alternate);
  return {.begin = begin, .size = found.size()};
}

IndexedAlternate CrawlIndex::Number(const v1::HreflangAttribute& annotation) {
  const std::string code = absl::AsciiStrToLower(absl::StripAsciiWhitespace(annotation.lang()));
  return {.code = strings_.codes.NumberOf(code),
          .target = strings_.urls.NumberOf(annotation.href())};
}

void CrawlIndex::Add(const internal::SearchTrafficChunk& chunk) {
  for (const v1::SearchTraffic& row : chunk.rows()) {
    const UrlId url = strings_.urls.NumberOf(row.url());
    traffic.Edit(url) = {.clicks = row.clicks(), .impressions = row.impressions()};
  }
}

void CrawlIndex::Add(const internal::SitemapChunk& chunk) {
  sitemaps.Add(chunk);
  if (chunk.has_outcome() && MayHideEntries(chunk.outcome())) has_unreadable_sitemap_ = true;
  if (chunk.pages().empty()) return;
  has_sitemap_ = true;
  const UrlId sitemap = strings_.urls.NumberOf(chunk.url());
  for (const internal::SitemapUrl& entry : chunk.pages()) {
    const UrlId url = strings_.urls.NumberOf(entry.url());
    SitemapListing listing = listings[url];
    if (listing.sitemap == 0 || chunk.url() < strings_.urls[listing.sitemap]) {
      listing.sitemap = sitemap;
    }
    for (const v1::HreflangAttribute& annotation : entry.alternates()) {
      const ListedAlternate listed = {Number(annotation), listing.last_alternate};
      listing.last_alternate = ++listed_alternate_count_;
      ++listing.alternate_count;
      listed_alternates_.Edit(listing.last_alternate) = listed;
    }
    listings.Edit(url) = listing;
  }
}

void CrawlIndex::Add(const internal::Probe& probe) {
  if (probe.request().purpose() == internal::PROBE_PURPOSE_RESOURCE) resources.Add(probe);
  const std::string type = web::MediaTypeOf(probe.content_type());
  const UrlId url = strings_.urls.NumberOf(probe.url());
  probes.Edit(url) = {.status = static_cast<uint16_t>(probe.status_code()),
                      .was_made = true,
                      .no_such_host = probe.no_such_host(),
                      .is_image = absl::StartsWith(type, "image/"),
                      .is_untyped = type.empty() || absl::EndsWith(type, "/octet-stream")};
}

}  // namespace parallax::auditor
