#include "tests/markup/html_page.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "extractor/facts/document.h"
#include "extractor/page_observer.h"
#include "google/protobuf/text_format.h"

namespace parallax {
namespace {

std::string Markup(const std::string& head, const std::string& body) {
  return absl::StrCat("<!doctype html><html lang=en><head>", head, "</head><body>", body,
                      "</body></html>");
}

internal::RawResponse ResponseOf(const HtmlPage& page, bool renders) {
  internal::RawResponse raw;
  raw.mutable_request()->mutable_lease()->set_url(page.url);
  raw.mutable_request()->mutable_policy()->mutable_options()->set_render(
      renders ? v1::RENDER_MODE_ALWAYS : v1::RENDER_MODE_NEVER);
  (*raw.mutable_access_by_agent())["Googlebot"] = v1::ACCESS_ALLOWED;
  raw.mutable_response()->set_status_code(page.status);
  auto headers = page.headers;
  headers.emplace_back("content-type", page.type);
  for (const auto& [name, value] : headers) {
    internal::Header& header = *raw.mutable_response()->add_headers();
    header.set_name(name);
    header.set_value(value);
  }
  return raw;
}

v1::PageObservation Observe(const HtmlPage& page) {
  const bool renders =
      page.rendered_head || page.rendered_body || page.render_fails || page.navigates_to;
  const std::string html = Markup(page.head, page.body);
  extractor::PageObserver observer(ResponseOf(page, renders), html);
  if (observer.is_html()) observer.AddRaw(extractor::ParseDocument(observer.RawRequest(), html));
  if (observer.NeedsRendering()) {
    const std::string dom =
        Markup(page.rendered_head.value_or(page.head), page.rendered_body.value_or(page.body));
    extractor::Rendering rendering = {
        .document = extractor::ParseDocument(observer.RenderedRequest(), dom),
        .navigation = page.navigates_to};
    if (page.render_fails) rendering.failure = "timeout";
    rendering.facts.set_navigated_away(page.navigates_to.has_value());
    observer.AddRendering(std::move(rendering));
  }
  return std::move(observer).Finish().observation();
}

}  // namespace

auditor::Verdicts AuditHtml(const HtmlPage& page) {
  v1::AuditSettings settings;
  if (!google::protobuf::TextFormat::ParseFromString(page.settings, &settings)) std::abort();
  auditor::Verdicts verdicts;
  auditor::ConfiguredChecks(auditor::AllChecks(), std::move(settings))
      .Judge(Observe(page), /*as_page=*/true, verdicts);
  return verdicts;
}

}  // namespace parallax
