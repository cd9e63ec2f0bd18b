#include "cli/print/page_text.h"

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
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

// Labels and values in two columns. One with no value is left out.
class Fields {
 public:
  explicit Fields(Style style) : style_(style) {}

  void Add(absl::string_view label, absl::string_view value) {
    if (value.empty()) return;
    absl::StrAppend(&text_, "  ",
                    style_(Colour::kFaint, absl::StrFormat("%-14s ", base::Printable(label))),
                    base::Printable(base::CollapseWhitespace(value)), "\n");
  }

  const std::string& text() const { return text_; }

 private:
  const Style style_;
  std::string text_;
};

std::string DepthText(bool is_known, uint32_t depth) {
  return is_known ? base::Grouped(depth) : "no link leads here";
}

void AddRow(const v1::TableRow& entry, Fields& fields) {
  const v1::PageRow& row = entry.page();
  fields.Add("Type", row.content_type());
  fields.Add("Indexable", row.indexable()
                              ? "yes"
                              : absl::StrCat("no (",
                                             base::EnumWord(v1::IndexabilityReason_descriptor(),
                                                            row.indexability_reason()),
                                             ")"));
  fields.Add("Title", row.title());
  fields.Add("Description", row.description());
  fields.Add("H1", row.h1());
  fields.Add("Canonical", row.canonical());
  if (row.has_word_count()) fields.Add("Words", base::Grouped(row.word_count()));
  fields.Add("Depth", DepthText(row.has_depth(), row.depth()));
  fields.Add("Links", absl::StrCat("from ", base::Counted(row.inlinks(), "page"), ", to ",
                                   base::Counted(row.outlinks(), "page")));
  fields.Add("Link score", absl::StrFormat("%.1f", row.link_score()));
  if (row.has_in_sitemap()) fields.Add("In sitemap", row.in_sitemap() ? "yes" : "no");
  if (row.has_clicks()) {
    fields.Add("Search", absl::StrCat(base::Counted(row.clicks(), "click"), ", ",
                                      base::Counted(row.impressions(), "impression")));
  }
  for (const auto& [name, value] : std::map(entry.extracted().begin(), entry.extracted().end()))
    fields.Add(name, value);
}

std::string SummaryText(const PageDetails& details, Style style) {
  const v1::Page& page = details.page;
  Fields fields(style);
  fields.Add("Status", StatusOf(page));
  fields.Add("Last error", page.last_error());
  if (page.error_count() > 0)
    fields.Add("Failed", base::Counted(page.error_count(), "crawl") + " in a row");
  if (details.row) {
    AddRow(*details.row, fields);
  } else {
    fields.Add("Canonical", page.canonical_url());
    fields.Add("Depth", DepthText(page.has_depth(), page.depth()));
  }
  return fields.text();
}

std::string HistoryText(const v1::Page& page, Style style) {
  Fields fields(style);
  fields.Add("Id", page.page_id());
  fields.Add("Found on", page.referrer_url());
  fields.Add("First seen", Moment(page.first_seen()));
  fields.Add("Last seen", Moment(page.last_seen()));
  fields.Add("Last crawled", Moment(page.last_crawled()));
  fields.Add("Last changed", Moment(page.last_changed()));
  fields.Add("ETag", page.etag());
  fields.Add("Last-Modified", page.last_modified());
  fields.Add("Content hash", page.content_hash());
  return fields.text();
}

std::string LinksText(const PageDetails& details, Style style) {
  constexpr size_t kShown = 25;
  std::string text = style(Colour::kBold, base::Counted(details.link_count, "link") + " in") + "\n";
  for (const v1::PageLink& link : absl::MakeSpan(details.links_in).subspan(0, kShown)) {
    std::string note = absl::StrCat("\"", base::TruncateUtf8(link.anchor_text(), 80), "\"");
    if (link.redirects_to() == details.page.url())
      absl::StrAppend(&note, ", redirected from ", link.target());
    if (link.is_js_only()) note += ", script only";
    absl::StrAppend(&text, "  ", base::Printable(link.source()), "  ",
                    style(Colour::kFaint, base::Printable(note)), "\n");
  }
  if (details.link_count > kShown) {
    absl::StrAppend(&text, "  and ", base::Grouped(details.link_count - kShown),
                    " more; see --json, or export links\n");
  }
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
                      SummaryText(details, style), "\n", HistoryText(details.page, style), "\n",
                      VersionsText(details, style), "\n", FindingsText(details.findings, style),
                      "\n", LinksText(details, style));
}

std::string PageDetailsJson(const PageDetails& details) {
  base::JsonWriter json;
  std::string out;
  json.Append(details.page, out);
  out.pop_back();
  AppendMember("versions", details.versions, json, out);
  AppendMember("findings", details.findings, json, out);
  const v1::TableRow row = details.row.value_or(v1::TableRow());
  for (const auto& [name, field] : {std::pair("row", "page"), {"extracted", "extracted"}}) {
    absl::StrAppend(&out, ",\"", name, "\":");
    json.AppendField(row, *v1::TableRow::descriptor()->FindFieldByName(field), out);
  }
  AppendMember("linksIn", details.links_in, json, out);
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
