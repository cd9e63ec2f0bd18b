#include "web/http/media_type.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/http/http_token.h"

namespace parallax::web {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;

struct MediaType {
  std::string essence;
  std::string charset;
};

// Removes and returns what precedes the first `separator` outside double quotes.
absl::string_view TakeUntil(char separator, absl::string_view& text) {
  bool quoted = false;
  size_t end = 0;
  for (; end < text.size() && (quoted || text[end] != separator); ++end) {
    if (text[end] == '"') quoted = !quoted;
    if (quoted && text[end] == '\\') ++end;
  }
  const absl::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return absl::StripAsciiWhitespace(taken);
}

MediaType ParseOne(absl::string_view text) {
  absl::string_view essence = TakeUntil(';', text);
  // Browsers forgive a missing semicolon, as in "text/html charset=utf-8".
  essence = essence.substr(0, essence.find_first_of(" \t("));
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(essence, absl::MaxSplits('/', 1));
  if (!IsHttpToken(parts.first) || !IsHttpToken(parts.second) || essence == "*/*") return {};
  MediaType type = {.essence = absl::AsciiStrToLower(essence)};
  while (!text.empty() && type.charset.empty()) {
    absl::string_view parameter = TakeUntil(';', text);
    if (!absl::StartsWithIgnoreCase(parameter, "charset=")) continue;
    parameter.remove_prefix(parameter.find('=') + 1);
    if (absl::ConsumePrefix(&parameter, "\"")) parameter = parameter.substr(0, parameter.find('"'));
    type.charset = std::string(parameter);
  }
  return type;
}

// Of several values the last valid one counts, as in the Fetch Standard.
MediaType Parse(absl::string_view content_type) {
  MediaType type;
  while (!content_type.empty()) {
    MediaType next = ParseOne(TakeUntil(',', content_type));
    if (next.essence.empty()) continue;
    if (next.essence != type.essence || !next.charset.empty()) type = std::move(next);
  }
  return type;
}

bool StartsWithHtmlTag(absl::string_view text) {
  if (!absl::ConsumePrefix(&text, "<")) return false;
  const absl::string_view name = text.substr(0, text.find_first_of(" \t\r\n\f/>"));
  if (absl::EqualsIgnoreCase(name, "!doctype")) {
    return absl::StartsWithIgnoreCase(absl::StripLeadingAsciiWhitespace(text.substr(name.size())),
                                      "html");
  }
  for (const absl::string_view known :
       {"html", "head", "body", "title", "meta", "script", "style", "iframe", "h1", "div", "font",
        "table", "a", "b", "br", "p"}) {
    if (absl::EqualsIgnoreCase(name, known)) return name.size() < text.size();
  }
  return false;
}

bool IsUnknown(absl::string_view type) {
  return type.empty() || type == "unknown/unknown" || type == "application/unknown";
}

// A "binary data byte" of the MIME Sniffing Standard.
bool IsBinaryByte(unsigned char byte) {
  return byte < ' ' && !absl::StrContains("\t\n\f\r\x1b", static_cast<char>(byte));
}

}  // namespace

std::string MediaTypeOf(absl::string_view content_type) { return Parse(content_type).essence; }

std::string CharsetOf(absl::string_view content_type) { return Parse(content_type).charset; }

bool IsHtml(absl::string_view content_type, absl::string_view body) {
  const std::string type = MediaTypeOf(content_type);
  if (IsUnknown(type)) {
    return LooksLikeHtml(body) || absl::StartsWith(absl::StripLeadingAsciiWhitespace(body), "<!--");
  }
  return type == "text/html" || type == "application/xhtml+xml";
}

bool IsPdf(absl::string_view content_type, absl::string_view body) {
  const std::string type = MediaTypeOf(content_type);
  if (IsUnknown(type) || absl::EndsWith(type, "/octet-stream"))
    return absl::StartsWith(body, "%PDF-");
  return absl::EndsWith(type, "/pdf") || absl::EndsWith(type, "/x-pdf");
}

bool IsTextType(absl::string_view content_type) {
  const std::string type = MediaTypeOf(content_type);
  if (absl::StartsWith(type, "text/")) return type != "text/event-stream";
  for (const absl::string_view end :
       {"/xml", "+xml", "/json", "+json", "javascript", "ecmascript", "/pdf", "/x-pdf"}) {
    if (absl::EndsWith(type, end)) return true;
  }
  return false;
}

bool IsSniffedAsText(absl::string_view content_type, absl::string_view start) {
  if (!IsUnknown(MediaTypeOf(content_type))) return false;
  for (const absl::string_view signature : {"%PDF-", "\xFE\xFF", "\xFF\xFE"}) {
    if (absl::StartsWith(start, signature)) return true;
  }
  return IsHtml(content_type, start) || std::ranges::none_of(start, IsBinaryByte);
}

bool LooksLikeHtml(absl::string_view body) {
  absl::ConsumePrefix(&body, "\uFEFF");
  // Sitemaps and Markdown may open with a comment or an XML declaration too: what follows decides.
  while (true) {
    body = absl::StripLeadingAsciiWhitespace(body);
    const bool comment = absl::StartsWith(body, "<!--");
    if (!comment && !absl::StartsWith(body, "<?")) return StartsWithHtmlTag(body);
    const absl::string_view closer = comment ? "-->" : ">";
    const size_t end = body.find(closer);
    if (end == kNotFound) return false;
    body.remove_prefix(end + closer.size());
  }
}

}  // namespace parallax::web
