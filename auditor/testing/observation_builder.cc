#include "auditor/testing/observation_builder.h"

#include <cstdlib>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "google/protobuf/text_format.h"
#include "runtime/facts/facts_version.h"

namespace parallax::auditor {
namespace {

void Merge(const std::string& fields, google::protobuf::Message& message) {
  if (!google::protobuf::TextFormat::MergeFromString(fields, &message)) std::abort();
}

std::string Quoted(absl::string_view text) { return absl::StrCat("'", absl::CEscape(text), "'"); }

std::string UrlOf(absl::string_view path) { return absl::StrCat(Observed::kOrigin, path); }

}  // namespace

Observed::Observed(absl::string_view path) {
  seen_.set_url(UrlOf(path));
  seen_.set_requested_url(seen_.url());
  With(R"(status_code: 200 content_type: "text/html" discovery: DISCOVERY_LINK
          render_status: RENDER_STATUS_RENDERED raw_pass { can_run_script: true } rendered_pass {})");
}

Observed& Observed::With(const std::string& fields) {
  Merge(fields, seen_);
  return *this;
}

Observed& Observed::Raw(const std::string& fields) {
  Merge(fields, *seen_.mutable_raw_pass());
  return *this;
}

Observed& Observed::Rendered(const std::string& fields) {
  Merge(fields, *seen_.mutable_rendered_pass());
  return *this;
}

Observed& Observed::Words(uint32_t raw, uint32_t rendered, uint32_t shared) {
  seen_.mutable_raw_pass()->set_word_count(raw);
  seen_.mutable_rendered_pass()->set_word_count(rendered);
  seen_.mutable_render_facts()->set_shared_word_count(shared);
  return *this;
}

Observed& Observed::Links(int count, absl::string_view path, const std::string& fields) {
  for (int i = 0; i < count; ++i) {
    v1::Link& link = *seen_.add_internal_links();
    link.set_href(UrlOf(absl::StrReplaceAll(path, {{"#", absl::StrCat(i)}})));
    Merge(fields, link);
  }
  return *this;
}

Observed& Observed::NotRendered(v1::RenderStatus status) {
  seen_.set_render_status(status);
  seen_.clear_rendered_pass();
  return *this;
}

Observed& Observed::NotHtml() {
  seen_.clear_raw_pass();
  return NotRendered(v1::RENDER_STATUS_NOT_NEEDED);
}

Observed& Observed::RedirectedFrom(absl::string_view path) {
  seen_.set_requested_url(UrlOf(path));
  v1::RedirectHop& hop = *seen_.add_redirect_chain();
  hop.set_url(seen_.requested_url());
  hop.set_status_code(301);
  return *this;
}

std::string Title(absl::string_view text) {
  return absl::StrCat("titles { place: PLACE_HEAD text: ", Quoted(text), "}");
}

std::string Description(absl::string_view text) {
  return absl::StrCat("descriptions { place: PLACE_HEAD text: ", Quoted(text), "}");
}

std::string Robots(absl::string_view content, absl::string_view name) {
  return absl::StrCat("robots_tags { place: PLACE_HEAD name: ", Quoted(name),
                      " content: ", Quoted(content), "}");
}

std::string Canonical(absl::string_view path, absl::string_view place) {
  const std::string url = Quoted(UrlOf(path));
  return absl::StrCat("canonicals { place: PLACE_", place, " written_href: ", url, " url: ", url,
                      "}");
}

std::string Hreflang(absl::string_view code, absl::string_view path) {
  const std::string url = Quoted(UrlOf(path));
  return absl::StrCat("hreflangs { place: PLACE_HEAD lang: ", Quoted(code), " href: ", url,
                      " written_href: ", url, "}");
}

std::string JsonLd(absl::string_view json) {
  return absl::StrCat("structured_data { raw: ", Quoted(json), "}");
}

std::string WithCurrentFacts() {
  return absl::StrCat("facts_version: ", runtime::kCurrentFacts, " ");
}

Verdicts VerdictsOn(const Observed& page, const std::string& settings) {
  v1::AuditSettings parsed;
  Merge(settings, parsed);
  Verdicts verdicts;
  ConfiguredChecks(AllChecks(), std::move(parsed))
      .Judge(page.observation(), /*as_page=*/true, verdicts);
  return verdicts;
}

}  // namespace parallax::auditor
