#include "export/report/sources.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/checks/all_checks.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "export/fair_samples.h"
#include "export/report/page_rows.h"
#include "web/url/comparison_key.h"

namespace parallax::exports {
namespace {

struct Source {
  std::string page;
  std::string anchor;
  std::string via;
  std::string note;
};

struct Target {
  std::string url;
  // A reader has to visit its sources to fix something.
  bool is_faulty = false;
  uint64_t count = 0;
};

std::string NoteOn(const v1::PageLink& link) {
  std::vector<std::string> words(link.rel().begin(), link.rel().end());
  std::erase_if(words, [](const std::string& rel) { return rel != "nofollow"; });
  if (link.place() != v1::LANDMARK_UNSPECIFIED) {
    words.insert(words.begin(), base::EnumWord(v1::Landmark_descriptor(), link.place()));
  }
  if (link.is_js_only()) words.emplace_back("script only");
  return absl::StrJoin(words, ", ");
}

bool IsAboutLinkTarget(const v1::Finding& finding) {
  const auto check =
      std::ranges::find(auditor::AllChecks(), finding.check_id(), &auditor::Check::id);
  return check != auditor::AllChecks().end() && check->scope == auditor::Scope::kLinkTarget;
}

class SourceLister {
 public:
  SourceLister(const CrawlRecords& records, const ReportLimits& limits, internal::Report& report)
      : records_(records),
        report_(report),
        of_faults_(limits.sources_of_faults, limits.sources_of_one),
        of_others_(limits.other_sources, limits.sources_of_one) {}

  absl::Status List() && {
    NameTargets();
    if (targets_.empty()) return absl::OkStatus();
    v1::ListLinksRequest links;
    v1::ListResourceUsesRequest uses;
    for (const auto& [key, target] : targets_) links.add_target_urls(target.url);
    *uses.mutable_resource_urls() = links.target_urls();
    RETURN_IF_ERROR(records_.links(std::move(links), [&](const v1::PageLink& link) {
      Add(link);
      return absl::OkStatus();
    }));
    if (!report_.resources().empty()) {
      RETURN_IF_ERROR(records_.resource_uses(std::move(uses), [&](const v1::ResourceUse& use) {
        Offer(use.resource_url(), {.page = use.page_url(), .note = "loads it"});
        return absl::OkStatus();
      }));
    }
    for (Samples* samples : {&of_faults_, &of_others_}) {
      for (auto& [key, sample] : *samples) Write(targets_[key], sample);
    }
    return absl::OkStatus();
  }

 private:
  using Samples = FairSamples<std::string, Source>;

  void Name(const std::string& url, bool is_faulty) {
    targets_.try_emplace(web::ComparisonKey(url), url).first->second.is_faulty |= is_faulty;
  }

  void NameTargets() {
    for (const internal::ReportPage& page : report_.pages())
      Name(page.row().url(), page.status() != "200");
    for (const v1::SiteResource& resource : report_.resources()) Name(resource.url(), false);
    for (const internal::ReportRedirect& redirect : report_.redirects())
      Name(redirect.url(), false);
    for (const internal::ReportIssue& issue : report_.issues()) {
      for (const internal::ReportFinding& entry : issue.sample()) {
        Name(entry.finding().url(), IsAboutLinkTarget(entry.finding()));
      }
    }
  }

  void Add(const v1::PageLink& link) {
    Source source = {
        .page = link.source(), .anchor = Excerpt(link.anchor_text()), .note = NoteOn(link)};
    Offer(link.target(), source);
    if (!link.has_redirects_to()) return;
    source.via = link.target();
    Offer(link.redirects_to(), source);
  }

  void Offer(const std::string& url, const Source& source) {
    const auto target = targets_.find(web::ComparisonKey(url));
    if (target == targets_.end() || auditor::IsSameUrl(source.page, url)) return;
    ++target->second.count;
    (target->second.is_faulty ? of_faults_ : of_others_)
        .Offer(target->first,
               {absl::StrCat(source.page, " ", source.anchor, source.via, source.note),
                source.page.size()},
               [&] { return source; });
  }

  void Write(const Target& target, const ShortestKeySample<Source>& sample) {
    internal::ReportSources& sources = *report_.add_sources();
    sources.set_url(target.url);
    sources.set_count(target.count);
    for (const auto& [key, source] : sample) {
      sources.add_pages(NumberOf(source.page));
      sources.add_anchors(NumberOf(source.anchor));
      sources.add_vias(NumberOf(source.via));
      sources.add_notes(NumberOf(source.note));
    }
  }

  uint32_t NumberOf(const std::string& text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, report_.texts_size());
    if (is_new) report_.add_texts(text);
    return entry->second;
  }

  const CrawlRecords& records_;
  internal::Report& report_;
  // These three are by the URL's comparison key.
  absl::flat_hash_map<std::string, Target> targets_;
  Samples of_faults_;
  Samples of_others_;
  absl::flat_hash_map<std::string, uint32_t> numbers_;
};

}  // namespace

absl::Status AddSources(const CrawlRecords& records, const ReportLimits& limits,
                        internal::Report& report) {
  report.set_max_sources(limits.sources_of_one);
  return SourceLister(records, limits, report).List();
}

}  // namespace parallax::exports
