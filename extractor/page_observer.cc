#include "extractor/page_observer.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "base/clock.h"
#include "base/ids.h"
#include "base/text/utf8.h"
#include "base/wire.h"
#include "extractor/content/text_difference.h"
#include "extractor/facts/response_headers.h"
#include "extractor/process/parser_pool.h"
#include "extractor/size_limit.h"
#include "runtime/facts/facts_version.h"
#include "runtime/facts/fetch_error.h"
#include "runtime/facts/reading.h"
#include "web/encoding/charset.h"
#include "web/http/media_type.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxLoadedBytes = size_t{256} << 10;

using LinkList = google::protobuf::RepeatedPtrField<v1::Link>;

void ObserveResponse(const internal::RawResponse& raw, v1::PageObservation& seen) {
  const internal::Policy& policy = raw.request().policy();
  seen.set_facts_version(runtime::kCurrentFacts);
  seen.set_crawl_id(policy.crawl_id());
  seen.set_project_id(policy.project_id());
  seen.set_site_id(raw.request().lease().site_id());
  seen.set_requested_url(raw.request().lease().url());

  const internal::HttpResponse& response = raw.response();
  seen.set_url(response.url().empty() ? seen.requested_url() : response.url());
  *seen.mutable_observed_at() = response.fetched_at();
  seen.set_status_code(response.status_code());
  *seen.mutable_redirect_chain() = response.redirect_chain();
  seen.set_response_time_ms(response.response_time_ms());
  seen.set_content_hash(response.content_hash());
  seen.set_http_version(response.http_version());
  seen.set_truncated(response.truncated());
  seen.set_transfer_bytes(response.transfer_bytes());
  if (response.has_length() && !response.length().is_lower_bound()) {
    seen.set_sent_bytes(response.length().bytes());
  }
  seen.set_bot_challenge(response.bot_challenge());
  seen.set_no_such_host(response.no_such_host());
  runtime::CopyFetchError(response, seen);
  if (response.certificate().fault() != v1::CERTIFICATE_FAULT_UNSPECIFIED) {
    *seen.mutable_refused_certificate() = response.certificate();
  }
  ObserveHeaders(response, seen);

  seen.set_retrieval(raw.retrieval() == v1::RETRIEVAL_UNSPECIFIED ? v1::RETRIEVAL_FETCHED
                                                                  : raw.retrieval());
  *seen.mutable_robots_txt_access_by_agent() = raw.access_by_agent();
  *seen.mutable_robots_txt_rule_by_agent() = raw.rule_by_agent();
  if (raw.has_llms_txt_present()) seen.set_llms_txt_present(raw.llms_txt_present());
}

const std::string& TargetOf(const v1::CanonicalTag& tag) {
  return tag.has_url() ? tag.url() : tag.written_href();
}

std::optional<std::string> MetaRobots(const v1::Pass& pass) {
  std::vector<absl::string_view> contents;
  for (const v1::RobotsTag& tag : pass.robots_tags()) {
    if (tag.name() == "robots") contents.emplace_back(tag.content());
  }
  return contents.empty() ? std::nullopt : std::optional(absl::StrJoin(contents, ", "));
}

void SummariseRawPass(v1::PageObservation& seen) {
  const v1::Pass& pass = seen.raw_pass();
  if (!pass.titles().empty()) seen.set_raw_title(pass.titles(0).text());
  if (!pass.descriptions().empty()) seen.set_raw_meta_description(pass.descriptions(0).text());
  if (!pass.canonicals().empty()) seen.set_raw_canonical(TargetOf(pass.canonicals(0)));
  if (const auto robots = MetaRobots(pass)) seen.set_raw_meta_robots(*robots);
  seen.set_raw_word_count(pass.word_count());
  seen.set_raw_link_count(pass.link_count());
  if (pass.has_og_title()) seen.set_og_title(pass.og_title());
  if (pass.has_og_description()) seen.set_og_description(pass.og_description());
  if (pass.has_og_image()) seen.set_og_image(pass.og_image());
  *seen.mutable_structured_data_blocks() = pass.structured_data();
  auto alternates = pass.hreflangs();
  alternates.MergeFrom(seen.hreflang_attributes());
  seen.mutable_hreflang_attributes()->Swap(&alternates);
}

void SummariseRenderedPass(v1::PageObservation& seen) {
  const v1::Pass& pass = seen.rendered_pass();
  if (!pass.titles().empty()) seen.set_rendered_title(pass.titles(0).text());
  if (!pass.descriptions().empty()) seen.set_rendered_meta_description(pass.descriptions(0).text());
  if (!pass.canonicals().empty()) seen.set_rendered_canonical(TargetOf(pass.canonicals(0)));
  if (const auto robots = MetaRobots(pass)) seen.set_rendered_meta_robots(*robots);
  seen.set_rendered_word_count(pass.word_count());
  seen.set_rendered_link_count(pass.link_count());
}

void NoteCutLists(const internal::ParsedDocument& document, v1::PageObservation& seen) {
  if (document.links_cut()) NoteLinksOmitted(seen);
  for (const std::string& name : document.cut_lists()) NoteOmitted(name, seen);
}

// Takes `ParsedDocument.links`.
LinkList LinksIn(const std::string& serialised) {
  v1::PageObservation links;
  if (!links.ParseFromString(serialised)) return {};
  return std::move(*links.mutable_external_links());
}

// Adds the rendered links that `links`, the raw ones, lack, and marks what only one pass has.
void MergeLinks(const LinkList& rendered, LinkList& links) {
  using Key = std::tuple<absl::string_view, absl::string_view, std::string>;
  const auto key_of = [](const v1::Link& link) {
    return Key(link.href(), link.anchor_text(), absl::StrJoin(link.rel(), " "));
  };
  absl::flat_hash_set<absl::string_view> rendered_hrefs;
  for (const v1::Link& link : rendered) rendered_hrefs.insert(link.href());
  absl::flat_hash_set<Key> raw_links;
  absl::flat_hash_map<absl::string_view, bool> noscript_only_by_raw_href;
  for (v1::Link& link : links) {
    link.set_is_raw_only(!rendered_hrefs.contains(link.href()));
    raw_links.insert(key_of(link));
    noscript_only_by_raw_href.emplace(link.href(), link.is_noscript_only());
  }
  for (const v1::Link& link : rendered) {
    if (raw_links.contains(key_of(link))) continue;
    v1::Link& added = *links.Add() = link;
    const auto raw = noscript_only_by_raw_href.find(link.href());
    added.set_is_js_only(raw == noscript_only_by_raw_href.end());
    added.set_is_noscript_only(!added.is_js_only() && raw->second);
  }
}

}  // namespace

PageObserver::PageObserver(const internal::RawResponse& raw, absl::string_view body, bool has_dom)
    : render_mode_(raw.request().policy().options().render()),
      previews_(raw.request().policy().options().map_origins()),
      reading_(runtime::ReadingOf(raw.request().policy().options())),
      extractions_(raw.request().policy().options().extractions()),
      is_passed_over_(render_mode_ == v1::RENDER_MODE_SAMPLE && !raw.request().is_sample() &&
                      !has_dom),
      sets_cookie_(
          std::ranges::count(raw.response().headers(), "set-cookie", &internal::Header::name) > 0) {
  ObserveResponse(raw, seen());
  if (seen().redirect_chain().empty()) known_hash_ = raw.request().known_source_hash();
  seen().set_body_bytes(body.size());
  seen().set_render_status(render_mode_ == v1::RENDER_MODE_NEVER ? v1::RENDER_STATUS_DISABLED
                                                                 : v1::RENDER_STATUS_NOT_NEEDED);
  if (raw.has_unreachable_robots_txt()) {
    *page_.mutable_unreachable_robots_txt() = raw.unreachable_robots_txt();
  }
  const bool is_html = web::IsHtml(seen().content_type(), body);
  for (const v1::Extraction& extraction : extractions_) {
    v1::ExtractedValues& values = (*seen().mutable_extracted())[extraction.name()];
    if (!seen().has_fetch_error() && !is_html) values.mutable_raw();
  }
  if (seen().has_fetch_error()) return;
  if (seen().status_code() / 100 == 2) *page_.mutable_stored() = ToStored(raw.response());
  if (is_success() && raw.has_visit()) *page_.mutable_stored()->mutable_visit() = raw.visit();
  is_pdf_ =
      is_success() && !raw.response().body_dropped() && web::IsPdf(seen().content_type(), body);
  if (!is_html) return;
  const web::SniffedEncoding sniffed = web::SniffEncodingAndSource(body, seen().content_type());
  seen().set_charset(std::string(sniffed.name));
  seen().set_charset_source(sniffed.source);
  if (is_success()) page_.mutable_stored()->set_charset(encoding());
}

bool PageObserver::IsRenderable() const {
  return render_mode_ != v1::RENDER_MODE_NEVER && page_.observation().status_code() == 200 &&
         !is_pdf_;
}

internal::ParseRequest PageObserver::RawRequest() const {
  internal::ParseRequest request;
  request.set_url(page_.observation().url());
  request.set_encoding(encoding());
  request.set_is_xhtml(IsXhtml(page_.observation().content_type()));
  request.set_want_body_text(MayBeRendered());
  request.set_want_template_id(IsRenderable() && render_mode_ == v1::RENDER_MODE_SAMPLE);
  *request.mutable_map_origins() = previews_;
  request.set_is_pdf(is_pdf_);
  *request.mutable_content_selector() = reading_.content_selector();
  *request.mutable_drop_selector() = reading_.drop_selector();
  *request.mutable_extractions() = extractions_;
  return request;
}

internal::ParseRequest PageObserver::RenderedRequest() const {
  internal::ParseRequest request = RawRequest();
  request.set_is_decoded(true);
  request.clear_want_template_id();
  return request;
}

internal::ParseRequest PageObserver::RawRequestWithContent() const {
  internal::ParseRequest request = RawRequest();
  if (is_success() && !IsKnownSource(page_.stored().content_hash()) &&
      !(MayBeRendered() && render_mode_ == v1::RENDER_MODE_ALWAYS && is_html())) {
    request.set_chunk_size(reading_.chunk_size());
    request.set_renders_if_scripted(MayBeRendered());
  }
  return request;
}

internal::ParseRequest PageObserver::RenderedRequestWithContent(const Rendering& rendering) const {
  internal::ParseRequest request = RenderedRequest();
  if (!rendering.facts.navigated_away() && !IsKnownSource(rendering.dom_hash)) {
    request.set_chunk_size(reading_.chunk_size());
  }
  return request;
}

void PageObserver::AddRaw(internal::ParsedDocument document) {
  if (document.has_error()) {
    seen().set_parse_error(document.error());
    lacks_tool_ = document.lacks_tool();
    return;
  }
  if (document.has_content()) content_ = std::move(*document.mutable_content());
  if (is_pdf_) {
    const v1::Pass& pass = *seen().mutable_pdf_pass() = std::move(*document.mutable_pass());
    if (!pass.titles().empty()) seen().set_raw_title(pass.titles(0).text());
    return;
  }
  AddExtracted(document, &v1::ExtractedValues::mutable_raw);
  seen().mutable_raw_pass()->Swap(document.mutable_pass());
  unread_links_ = std::move(*document.mutable_links());
  NoteCutLists(document, seen());
  SummariseRawPass(seen());
  NoteClientRedirect(seen().raw_pass().refresh_url());
  if (NeedsRendering()) raw_text_ = std::move(*document.mutable_body_text());
  if (document.template_id() != 0) NoteTemplate(document.template_id());
}

void PageObserver::NoteTemplate(uint64_t id) {
  // The parity checks pass over a page that says noindex, so it says nothing of those that do not.
  page_.set_template_id(id ^
                        base::MakeNumericId({seen().raw_meta_robots(), seen().raw_x_robots_tag()}));
  if (!is_passed_over_) return;
  seen().set_render_status(v1::RENDER_STATUS_SAMPLED_OUT);
  NoteLackOfDom();
}

// A later render of the stored response would go without the cookies that came with it.
void PageObserver::NoteLackOfDom() {
  if (sets_cookie_) page_.mutable_stored()->clear_visit();
}

void PageObserver::AddExtracted(internal::ParsedDocument& document,
                                v1::ValueList* (v1::ExtractedValues::*pass)()) {
  if (std::cmp_less(document.extracted().size(), extractions_.size()))
    NoteOmitted("extracted", seen());
  for (auto& [name, values] : *document.mutable_extracted()) {
    ((*seen().mutable_extracted())[name].*pass)()->Swap(&values);
  }
}

bool PageObserver::NeedsRendering() const {
  const v1::PageObservation& observation = page_.observation();
  return MayBeRendered() && observation.has_raw_pass() &&
         (render_mode_ == v1::RENDER_MODE_ALWAYS || observation.raw_pass().can_run_script());
}

void PageObserver::AddLoaded(std::vector<internal::Probe> probes) {
  for (internal::Probe& probe : probes) {
    web::MapToProduction(previews_, *probe.mutable_url());
    const size_t bytes = probe.ByteSizeLong();
    if (loaded_bytes_ + bytes > kMaxLoadedBytes) continue;
    loaded_bytes_ += bytes;
    *page_.add_loaded() = std::move(probe);
  }
}

void PageObserver::AddRendering(Rendering rendering) {
  *page_.mutable_time_in_tab() = base::ToProto(rendering.time_in_tab);
  if (rendering.navigation) web::MapToProduction(previews_, *rendering.navigation);
  for (v1::Resource& resource : *rendering.facts.mutable_resources()) {
    web::MapToProduction(previews_, *resource.mutable_url());
  }
  for (const v1::ScriptException& exception : rendering.facts.exceptions()) {
    seen().add_render_errors(exception.message());
  }
  *seen().mutable_render_facts() = rendering.facts;
  internal::ParsedDocument& document = rendering.document;
  if (rendering.failure) {
    seen().set_render_status(v1::RENDER_STATUS_FAILED);
    seen().add_render_errors(base::RepairUtf8(*rendering.failure));
    NoteLackOfDom();
  } else {
    seen().set_render_status(v1::RENDER_STATUS_RENDERED);
    seen().set_render_reused(rendering.is_reused);
    seen().set_render_time_ms(std::max<uint32_t>(rendering.time_ms, 1));
    if (document.has_content()) content_ = std::move(*document.mutable_content());
    AddExtracted(document, &v1::ExtractedValues::mutable_rendered);
    seen().set_dom_hash(rendering.dom_hash);
    seen().mutable_rendered_pass()->Swap(document.mutable_pass());
    CompareTexts(raw_text_, document.body_text(), *seen().mutable_render_facts());
    SummariseRenderedPass(seen());
    ReadLinks();
    MergeLinks(LinksIn(document.links()), *seen().mutable_external_links());
    NoteCutLists(document, seen());
    NoteClientRedirect(seen().rendered_pass().refresh_url());
    StoreRendering(rendering);
  }
  if (!rendering.navigation) return;
  if (const auto url = web::Url::Parse(*rendering.navigation); url.ok())
    NoteClientRedirect(url->href());
}

void PageObserver::AddBaseline(v1::PageObservation baseline) {
  *page_.mutable_baseline() = std::move(baseline);
}

internal::ContentRecord PageObserver::DescribeContent() const {
  const v1::PageObservation& observation = page_.observation();
  internal::ContentRecord record;
  *record.mutable_reading() = reading_;
  internal::ContentSource& source = *record.mutable_source();
  source.set_url(observation.url());
  source.set_is_dom(observation.has_rendered_pass() &&
                    !observation.render_facts().navigated_away());
  source.set_hash(source.is_dom() ? page_.stored().dom_hash() : page_.stored().content_hash());
  if (is_html()) source.set_charset(encoding());
  source.set_content_type(web::MediaTypeOf(observation.content_type()));
  return record;
}

void PageObserver::AddContent(internal::ContentRecord record, bool chunks_cut) {
  *page_.mutable_content() = std::move(record);
  if (chunks_cut) NoteOmitted("chunks", seen());
}

void PageObserver::StoreRendering(const Rendering& rendering) {
  internal::StoredResponse& stored = *page_.mutable_stored();
  stored.set_dom_hash(rendering.dom_hash);
  *stored.mutable_render_facts() = seen().render_facts();
  stored.set_render_time_ms(seen().render_time_ms());
  if (rendering.basis) *stored.mutable_render_basis() = *rendering.basis;
  if (stored.has_visit()) stored.mutable_visit()->set_render_reused(rendering.is_reused);
  if (rendering.navigation) stored.set_script_redirect(base::RepairUtf8(*rendering.navigation));
}

void PageObserver::NoteClientRedirect(const std::string& target) {
  if (seen().has_client_redirect() || target.empty() || target == seen().url()) return;
  seen().set_client_redirect(target);
}

void PageObserver::ReadLinks() {
  if (unread_links_.empty()) return;
  *seen().mutable_external_links() = LinksIn(std::exchange(unread_links_, {}));
}

internal::ExtractedPage PageObserver::Finish() && {
  ReadLinks();
  FitWithin(kMaxExtractedBytes - loaded_bytes_, seen());
  return std::move(page_);
}

std::string PageObserver::Serialise() && {
  if (unread_links_.empty() ||
      seen().ByteSizeLong() + unread_links_.size() + loaded_bytes_ > kMaxExtractedBytes) {
    return std::move(*this).Finish().SerializeAsString();
  }
  // The links go in a second `observation`, which protobuf merges with the first.
  std::string page = page_.SerializeAsString();
  base::AppendField(internal::ExtractedPage::kObservationFieldNumber, unread_links_, page);
  return page;
}

}  // namespace parallax::extractor
