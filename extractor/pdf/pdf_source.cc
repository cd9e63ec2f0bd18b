#include "extractor/pdf/pdf_source.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/pdf/pdf_layout.h"
#include "extractor/pdf/poppler_tool.h"

namespace parallax::extractor {
namespace {

using Paragraphs = std::vector<PdfParagraph>;

constexpr size_t kMaxTextMib = 16;
// poppler takes six times as long to give the words' positions as to give the text.
constexpr int kMaxPagesByLayout = 500;

absl::Status CheckSize(size_t text_bytes) {
  if (text_bytes <= kMaxTextMib << 20) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the PDF has over ", kMaxTextMib, " MiB of text"));
}

struct Metadata {
  std::string title;
  int pages = 0;
};

absl::StatusOr<Metadata> ReadMetadata(absl::string_view pdf) {
  Metadata metadata;
  bool is_first = true;
  const auto take_line = [&](absl::string_view line) {
    if (std::exchange(is_first, false) && absl::ConsumePrefix(&line, "Title:")) {
      metadata.title = base::CollapseWhitespace(line);
    } else if (int pages = 0;
               absl::ConsumePrefix(&line, "Pages:") && absl::SimpleAtoi(line, &pages)) {
      metadata.pages = pages;
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(RunPopplerTool({"pdfinfo", "-enc", "UTF-8", "-"}, pdf, take_line));
  return metadata;
}

absl::StatusOr<Paragraphs> ReadByLayout(absl::string_view pdf) {
  PdfLayout layout;
  RETURN_IF_ERROR(RunPopplerTool({"pdftotext", "-tsv", "-enc", "UTF-8", "-", "-"}, pdf,
                                 [&](absl::string_view row) {
                                   layout.AddRow(row);
                                   return CheckSize(layout.text_bytes());
                                 }));
  return std::move(layout).Finish();
}

// Blank lines and new pages set the paragraphs apart.
absl::StatusOr<Paragraphs> ReadPlainly(absl::string_view pdf) {
  Paragraphs paragraphs(1);
  size_t bytes = 0;
  RETURN_IF_ERROR(
      RunPopplerTool({"pdftotext", "-enc", "UTF-8", "-", "-"}, pdf, [&](absl::string_view line) {
        if (line.empty() || line[0] == '\f') paragraphs.emplace_back();
        absl::StrAppend(&paragraphs.back().text, line, " ");
        return CheckSize(bytes += line.size() + 1);
      }));
  return paragraphs;
}

// Hebrew, Arabic and their neighbours, or Arabic's presentation forms.
bool HasRightToLeftText(const PdfParagraph& paragraph) {
  const std::string& text = paragraph.text;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] >= '\xD7' && text[i] <= '\xDF') || (text[i] == '\xEF' && text[i + 1] == '\xBA')) {
      return true;
    }
  }
  return false;
}

absl::StatusOr<Paragraphs> ReadParagraphs(absl::string_view pdf, const Metadata& metadata) {
  if (metadata.pages > kMaxPagesByLayout) return ReadPlainly(pdf);
  ASSIGN_OR_RETURN(Paragraphs paragraphs, ReadByLayout(pdf));
  // Only poppler's plain text has those scripts in the order in which they are read.
  if (std::ranges::any_of(paragraphs, HasRightToLeftText)) return ReadPlainly(pdf);
  return paragraphs;
}

// Without ligatures, which no search would find, controls, and the marks of direction that poppler
// adds.
std::string Cleaned(absl::string_view text) {
  std::string clean = absl::StrReplaceAll(base::RepairUtf8(text), {{"\uFB00", "ff"},
                                                                   {"\uFB01", "fi"},
                                                                   {"\uFB02", "fl"},
                                                                   {"\uFB03", "ffi"},
                                                                   {"\uFB04", "ffl"},
                                                                   {"\u202A", ""},
                                                                   {"\u202B", ""},
                                                                   {"\u202C", ""}});
  std::ranges::replace_if(clean, [](char c) { return absl::ascii_iscntrl(c); }, ' ');
  return clean;
}

void Open(absl::string_view name, DocumentEvents& events) {
  events.Open({.name = name, .kind = KindOf(name)});
}

void SendElement(absl::string_view name, absl::string_view text, DocumentEvents& events) {
  if (text.empty()) return;
  Open(name, events);
  events.Text(Cleaned(text));
  events.Close();
}

}  // namespace

absl::Status ReadPdf(absl::string_view pdf, DocumentEvents& events) {
  ASSIGN_OR_RETURN(const Metadata metadata, ReadMetadata(pdf));
  ASSIGN_OR_RETURN(const Paragraphs paragraphs, ReadParagraphs(pdf, metadata));
  Open("html", events);
  Open("head", events);
  SendElement("title", metadata.title, events);
  events.Close();
  Open("body", events);
  constexpr absl::string_view kNameOfLevel[] = {"p", "h1", "h2", "h3"};
  for (const PdfParagraph& paragraph : paragraphs) {
    SendElement(kNameOfLevel[paragraph.heading_level], paragraph.text, events);
  }
  events.Close();
  events.Close();
  return absl::OkStatus();
}

}  // namespace parallax::extractor
