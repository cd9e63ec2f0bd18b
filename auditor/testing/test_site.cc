#include "auditor/testing/test_site.h"

#include <algorithm>
#include <cstdlib>
#include <random>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/engine/site_analysis.h"
#include "google/protobuf/text_format.h"

namespace parallax::auditor {
namespace {

void Merge(const std::string& fields, google::protobuf::Message& message) {
  const std::string text =
      absl::StrReplaceAll(fields, {{"@/", absl::StrCat(Observed::kOrigin, "/")}});
  if (!google::protobuf::TextFormat::MergeFromString(text, &message)) std::abort();
}

std::string UrlOf(absl::string_view path) {
  return absl::StrCat(absl::StartsWith(path, "/") ? Observed::kOrigin : "", path);
}

std::vector<internal::Segment> Scatter(const internal::Segment& all, uint32_t shuffle) {
  std::vector<internal::Segment> parts;
  for (const auto& each : all.observations()) *parts.emplace_back().add_observations() = each;
  for (const auto& each : all.search_traffic()) *parts.emplace_back().add_search_traffic() = each;
  for (const auto& each : all.sitemap_chunks()) *parts.emplace_back().add_sitemap_chunks() = each;
  for (const auto& each : all.origin_files()) *parts.emplace_back().add_origin_files() = each;
  for (const auto& each : all.probes()) *parts.emplace_back().add_probes() = each;
  for (const auto& each : all.site_probes()) *parts.emplace_back().add_site_probes() = each;
  for (const auto& each : all.origin_files()) *parts.emplace_back().add_origin_files() = each;
  if (shuffle != 0) std::shuffle(parts.begin(), parts.end(), std::mt19937(shuffle));
  return parts;
}

}  // namespace

TestSite& TestSite::Page(absl::string_view path, absl::string_view links) {
  Status(path, 200);
  v1::PageObservation& seen = last();
  seen.mutable_raw_pass();
  for (absl::string_view target : absl::StrSplit(links, ' ', absl::SkipEmpty())) {
    const bool is_js_only = absl::ConsumePrefix(&target, "js:");
    v1::Link& link = target[0] == '/' ? *seen.add_internal_links() : *seen.add_external_links();
    link.set_href(UrlOf(target));
    link.set_is_js_only(is_js_only);
    if (is_js_only) Rendered();
  }
  return *this;
}

TestSite& TestSite::Status(absl::string_view path, int status) {
  v1::PageObservation& seen = *records_.add_observations();
  seen.set_url(UrlOf(path));
  seen.set_requested_url(seen.url());
  seen.set_status_code(status);
  seen.set_render_status(v1::RENDER_STATUS_NOT_NEEDED);
  seen.set_discovery(path == "/" ? v1::DISCOVERY_SEED : v1::DISCOVERY_LINK);
  return *this;
}

TestSite& TestSite::With(const std::string& fields) {
  Merge(fields, last());
  return *this;
}

TestSite& TestSite::Both(const std::string& fields) {
  Merge(fields, *last().mutable_raw_pass());
  if (last().has_rendered_pass()) Merge(fields, *last().mutable_rendered_pass());
  return *this;
}

TestSite& TestSite::Rendered(const std::string& fields) {
  last().set_render_status(v1::RENDER_STATUS_RENDERED);
  last().mutable_raw_pass()->set_can_run_script(true);
  Merge(fields, *last().mutable_rendered_pass());
  return *this;
}

TestSite& TestSite::Unrendered(v1::RenderStatus status) {
  last().set_render_status(status);
  last().mutable_raw_pass()->set_can_run_script(true);
  return *this;
}

TestSite& TestSite::From(absl::string_view path, int status) {
  last().set_requested_url(UrlOf(path));
  last().set_discovery(path == "/" ? v1::DISCOVERY_SEED : v1::DISCOVERY_LINK);
  v1::RedirectHop& hop = *last().add_redirect_chain();
  hop.set_url(UrlOf(path));
  hop.set_status_code(status);
  return *this;
}

TestSite& TestSite::Blocked(absl::string_view agent) {
  (*last().mutable_robots_txt_access_by_agent())[std::string(agent)] = v1::ACCESS_BLOCKED;
  return *this;
}

TestSite& TestSite::Allowed(absl::string_view agent) {
  (*last().mutable_robots_txt_access_by_agent())[std::string(agent)] = v1::ACCESS_ALLOWED;
  return *this;
}

TestSite& TestSite::Text(int words, int seed, int changed_values, int variant) {
  constexpr size_t kSketchBytes = 256;
  std::string sketch(kSketchBytes, '\0');
  std::minstd_rand random(seed + 1);
  for (char& byte : sketch) byte = static_cast<char>(random() >> 8);
  // Spread evenly, to spoil as many bands as they can.
  for (int i = 0; i < changed_values; ++i) {
    const size_t at = static_cast<size_t>(i) * 18 % kSketchBytes;
    sketch[at] = static_cast<char>(sketch[at] + 1 + variant % 200);
    sketch[at + 1] = static_cast<char>(sketch[at + 1] + variant / 200);
  }
  v1::Pass& pass =
      last().has_rendered_pass() ? *last().mutable_rendered_pass() : *last().mutable_raw_pass();
  pass.set_word_count(words);
  pass.set_main_word_count(words);
  pass.set_text_hash(absl::StrCat(seed, " ", changed_values, " ", variant));
  pass.set_text_sketch(sketch);
  return *this;
}

TestSite& TestSite::Sitemap(absl::string_view paths) {
  internal::SitemapChunk& chunk = *records_.add_sitemap_chunks();
  chunk.set_url(UrlOf("/sitemap.xml"));
  for (const absl::string_view path : absl::StrSplit(paths, ' ', absl::SkipEmpty())) {
    chunk.add_pages()->set_url(UrlOf(path));
  }
  chunk.mutable_outcome()->set_status_code(200);
  chunk.mutable_outcome()->set_entry_count(chunk.pages_size());
  return *this;
}

TestSite& TestSite::Records(const std::string& fields) {
  Merge(fields, records_);
  return *this;
}

TestSite& TestSite::Options(const std::string& fields) {
  Merge(fields, *started_.mutable_options());
  return *this;
}

TestSite& TestSite::Started(const std::string& fields) {
  Merge(fields, started_);
  return *this;
}

TestSite& TestSite::Incomplete() {
  saw_all_urls_ = false;
  return *this;
}

TestSite& TestSite::OfThisVersion() {
  for (v1::PageObservation& seen : *records_.mutable_observations())
    Merge(WithCurrentFacts(), seen);
  return *this;
}

TestSite& TestSite::After(const TestSite& earlier) {
  earlier_ = std::make_shared<const TestSite>(earlier);
  return *this;
}

TestSite& TestSite::Checks(const CheckTable& table) {
  table_ = &table;
  return *this;
}

TestSite::Audit TestSite::Run(const std::string& folder, SiteMemory memory,
                              uint32_t shuffle) const {
  const ConfiguredChecks checks(table_ == nullptr ? AllChecks() : *table_,
                                started_.options().audit(), {}, started_.options());
  const SiteCrawlInfo info = {
      .checks = checks,
      .started = started_,
      .saw_all_urls = saw_all_urls_,
      .has_earlier_crawl = earlier_ != nullptr,
      .earlier_ignored_noindex =
          earlier_ != nullptr && earlier_->started_.options().audit().ignore_noindex(),
      .scratch_folder = folder};
  SiteAnalysis analysis(info, memory);
  Audit audit;
  checks.ReportRuledOut(audit.verdicts);
  for (const auto& part : Scatter(records_, shuffle)) audit.status.Update(analysis.Read(part));
  if (earlier_ != nullptr) {
    for (const auto& part : Scatter(earlier_->records_, shuffle)) {
      audit.status.Update(analysis.ReadEarlier(part));
    }
  }
  for (; !analysis.done() && audit.status.ok(); ++audit.pieces) {
    absl::StatusOr<Verdicts> piece = analysis.JudgeSome();
    audit.status = piece.status();
    if (!piece.ok()) break;
    audit.verdicts.not_evaluated.merge(piece->not_evaluated);
    for (Verdicts::Found& found : piece->found) audit.verdicts.found.push_back(std::move(found));
  }
  return audit;
}

}  // namespace parallax::auditor
