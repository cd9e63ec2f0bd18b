#include "cli/print/page_text.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"
#include "base/text/utf8.h"

namespace parallax::cli {
namespace {

std::string Moment(const google::protobuf::Timestamp& time) {
  if (time.seconds() == 0) return "never";
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", base::FromProto(time), absl::LocalTimeZone());
}

std::string StatusOf(const v1::Page& page) {
  std::string status =
      page.has_status_code() ? absl::StrCat("HTTP ", page.status_code()) : "no response";
  if (page.is_tombstone()) return status + ", deleted";
  if (page.has_redirects_to()) return absl::StrCat(status, ", redirects to ", page.redirects_to());
  return status;
}

std::string FieldsText(const v1::Page& page, Style style) {
  std::string text;
  const auto row = [&](absl::string_view label, absl::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&text, "  ", style(Colour::kFaint, absl::StrFormat("%-15s", label)),
                    base::Printable(value), "\n");
  };
  row("Id", page.page_id());
  row("Status", StatusOf(page));
  row("Last error", page.last_error());
  if (page.error_count() > 0)
    row("Failed", base::Counted(page.error_count(), "crawl") + " in a row");
  row("Canonical", page.canonical_url());
  row("Depth", page.has_depth() ? base::Grouped(page.depth()) : "no link leads here");
  row("Linked from", page.referrer_url());
  row("First seen", Moment(page.first_seen()));
  row("Last seen", Moment(page.last_seen()));
  row("Last crawled", Moment(page.last_crawled()));
  row("Last changed", Moment(page.last_changed()));
  row("ETag", page.etag());
  row("Last-Modified", page.last_modified());
  row("Content hash", page.content_hash());
  return text;
}

std::string VersionsText(const PageDetails& details, Style style) {
  const v1::Page& page = details.page;
  std::string text = style(Colour::kBold, base::Counted(page.version_count(), "version")) + "\n";
  for (const v1::PageVersion& version : details.versions) {
    absl::StrAppend(&text, "  ", base::Printable(version.version_id()), "  ",
                    Moment(version.created_at()), version.has_dom_hash() ? "  rendered" : "",
                    version.version_id() == page.current_version_id() ? "  current" : "", "\n");
  }
  return text;
}

std::string FindingsText(const std::vector<v1::Finding>& findings, Style style) {
  std::string text = style(Colour::kBold, base::Counted(findings.size(), "finding")) + "\n";
  for (const v1::Finding& finding : findings) {
    const Colour colour = finding.severity() == v1::SEVERITY_ERROR     ? Colour::kRed
                          : finding.severity() == v1::SEVERITY_WARNING ? Colour::kYellow
                                                                       : Colour::kCyan;
    const std::string severity = base::EnumWord(v1::Severity_descriptor(), finding.severity());
    absl::StrAppend(&text, "  ", style(colour, absl::StrFormat("%-8s", severity)), " ",
                    base::Printable(finding.check_id()), ": ", base::Printable(finding.message()),
                    "\n");
  }
  return text;
}

template <typename Message>
void AppendMember(absl::string_view name, const std::vector<Message>& messages,
                  base::JsonWriter& json, std::string& out) {
  absl::StrAppend(&out, ",\"", name, "\":[");
  const char* separator = "";
  for (const Message& message : messages) {
    out += std::exchange(separator, ",");
    json.Append(message, out);
  }
  out += ']';
}

}  // namespace

std::string PageDetailsText(const PageDetails& details, Style style) {
  return absl::StrCat(style(Colour::kBold, base::Printable(details.page.url())), "\n\n",
                      FieldsText(details.page, style), "\n", VersionsText(details, style), "\n",
                      FindingsText(details.findings, style));
}

std::string PageDetailsJson(const PageDetails& details) {
  base::JsonWriter json;
  std::string out;
  json.Append(details.page, out);
  out.pop_back();
  AppendMember("versions", details.versions, json, out);
  AppendMember("findings", details.findings, json, out);
  return out + "}\n";
}

std::string BodyForTerminal(absl::string_view body) {
  std::string text;
  for (const absl::string_view line : absl::StrSplit(absl::StripSuffix(body, "\n"), '\n')) {
    for (const absl::string_view cell : absl::StrSplit(absl::StripSuffix(line, "\r"), '\t')) {
      absl::StrAppend(&text, base::Printable(cell), "\t");
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace parallax::cli
