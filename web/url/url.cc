#include "web/url/url.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"
#include "web/encoding/transcode.h"
#include "web/url/site_host.h"
#include "web/url/url_host.h"
#include "web/url/userinfo.h"

namespace parallax::web {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;

// A percent-encode set: controls, the space, all that is not ASCII, and `extra`.
class EncodeSet {
 public:
  constexpr explicit EncodeSet(const char* extra) {
    for (size_t byte = 0; byte < members_.size(); ++byte)
      members_[byte] = byte <= ' ' || byte > '~';
    for (; *extra != '\0'; ++extra) members_[static_cast<uint8_t>(*extra)] = true;
  }

  // The length of the longest prefix that holds no member.
  size_t Span(absl::string_view text) const {
    size_t length = 0;
    while (length < text.size() && !members_[static_cast<uint8_t>(text[length])]) ++length;
    return length;
  }

  void Append(absl::string_view text, std::string& out) const {
    constexpr absl::string_view kHex = "0123456789ABCDEF";
    while (true) {
      const size_t plain = Span(text);
      out.append(text.data(), plain);
      if (plain == text.size()) return;
      const auto byte = static_cast<uint8_t>(text[plain]);
      out += {'%', kHex[byte >> 4], kHex[byte & 0xF]};
      text.remove_prefix(plain + 1);
    }
  }

 private:
  std::array<bool, 256> members_ = {};
};

constexpr EncodeSet kQuerySet("\"#<>'");
constexpr EncodeSet kPathSet("\"#<>?^`{}");
constexpr EncodeSet kUserinfoSet("\"#<>?^`{}/:;=@[\\]|");
// What keeps a path from being copied as it is: a backslash separates, and "%2e" is a dot.
constexpr EncodeSet kPathWorkSet("\"#<>?^`{}\\%");

enum class Outcome : uint8_t { kParsed, kNoScheme, kOtherScheme, kNoHost, kBadHost, kBadPort };

bool IsSlash(char c) { return c == '/' || c == '\\'; }
bool IsTabOrNewline(char c) { return c == '\t' || c == '\n' || c == '\r'; }

size_t FirstSlash(absl::string_view text) {
  return std::find_if(text.begin(), text.end(), IsSlash) - text.begin();
}

size_t LeadingSlashes(absl::string_view text) {
  return std::find_if_not(text.begin(), text.end(), IsSlash) - text.begin();
}

// `input` less surrounding controls and spaces, tabs and newlines, and its fragment. The result may
// point into `scratch`.
absl::string_view Clean(absl::string_view input, std::string& scratch) {
  while (!input.empty() && static_cast<uint8_t>(input.front()) <= ' ') input.remove_prefix(1);
  while (!input.empty() && static_cast<uint8_t>(input.back()) <= ' ') input.remove_suffix(1);
  input = input.substr(0, input.find('#'));
  if (std::none_of(input.begin(), input.end(), IsTabOrNewline)) return input;
  scratch.assign(input.data(), input.size());
  std::erase_if(scratch, IsTabOrNewline);
  return scratch;
}

// Removes and returns the scheme; empty if there is none.
absl::string_view TakeScheme(absl::string_view& input) {
  if (input.empty() || !absl::ascii_isalpha(input[0])) return {};
  const auto* const end = std::find_if_not(input.begin(), input.end(), [](char c) {
    return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.';
  });
  if (end == input.end() || *end != ':') return {};
  const absl::string_view scheme = input.substr(0, end - input.begin());
  input.remove_prefix(scheme.size() + 1);
  return scheme;
}

// Where the colon before the port is, or the end.
size_t HostLength(absl::string_view host_and_port) {
  const size_t from = absl::StartsWith(host_and_port, "[") ? host_and_port.find(']') : 0;
  return std::min(host_and_port.find(':', from), host_and_port.size());
}

// `text` is empty or starts with the colon.
std::optional<int> ParsePort(absl::string_view text, bool https) {
  if (text.size() <= 1) return https ? 443 : 80;
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), port);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return port;
}

void AppendCredentials(absl::string_view userinfo, std::string& out) {
  if (userinfo.empty() || userinfo == ":") return;
  const size_t colon = userinfo.find(':');
  kUserinfoSet.Append(userinfo.substr(0, colon), out);
  if (colon != kNotFound && colon + 1 < userinfo.size()) {
    out += ':';
    kUserinfoSet.Append(userinfo.substr(colon + 1), out);
  }
  out += '@';
}

Outcome AppendSchemeAndAuthority(bool https, absl::string_view authority, std::string& out) {
  out += https ? "https://" : "http://";
  if (const size_t at = authority.rfind('@'); at != kNotFound) {
    AppendCredentials(authority.substr(0, at), out);
    authority.remove_prefix(at + 1);
  }
  const absl::string_view host = authority.substr(0, HostLength(authority));
  if (host.empty()) return Outcome::kNoHost;
  if (!AppendHost(host, out)) return Outcome::kBadHost;
  const std::optional<int> port = ParsePort(authority.substr(host.size()), https);
  if (!port) return Outcome::kBadPort;
  if (*port != (https ? 443 : 80)) absl::StrAppend(&out, ":", *port);
  return Outcome::kParsed;
}

// 1 for ".", 2 for "..", however they are encoded; else 0.
int DotCount(absl::string_view segment) {
  int dots = 0;
  for (; !segment.empty(); ++dots) {
    const bool plain = segment[0] == '.';
    if (dots == 2 || (!plain && !absl::StartsWithIgnoreCase(segment, "%2e"))) return 0;
    segment.remove_prefix(plain ? 1 : 3);
  }
  return dots;
}

// Continues the path in `out`, which ends in a slash, and whose first slash is at `root`.
void AppendPath(absl::string_view path, size_t root, std::string& out) {
  if (kPathWorkSet.Span(path) == path.size() && !absl::StartsWith(path, ".") &&
      !absl::StrContains(path, "/.")) {
    out.append(path.data(), path.size());
    return;
  }
  while (true) {
    const absl::string_view segment = path.substr(0, FirstSlash(path));
    const int dots = DotCount(segment);
    if (dots == 0) kPathSet.Append(segment, out);
    if (dots == 2 && out.size() > root + 1) out.resize(out.rfind('/', out.size() - 2) + 1);
    if (segment.size() == path.size()) return;
    if (dots == 0) out += '/';
    path.remove_prefix(segment.size() + 1);
  }
}

// `query` is empty or starts with its question mark.
void AppendQuery(absl::string_view query, absl::string_view encoding, std::string& out) {
  if (encoding == "UTF-8" || base::IsAscii(query)) {
    kQuerySet.Append(query, out);
  } else {
    kQuerySet.Append(EncodeForQuery(query, encoding), out);
  }
}

// Appends all but the query of a reference that names its own host.
Outcome AppendAbsolute(bool https, absl::string_view reference, std::string& out) {
  reference.remove_prefix(LeadingSlashes(reference));
  const size_t slash = FirstSlash(reference);
  const Outcome outcome = AppendSchemeAndAuthority(https, reference.substr(0, slash), out);
  if (outcome != Outcome::kParsed) return outcome;
  out += '/';
  if (slash < reference.size()) AppendPath(reference.substr(slash + 1), out.size() - 1, out);
  return outcome;
}

// The same for a reference that takes its host from `base`.
void AppendRelative(absl::string_view base, absl::string_view path, std::string& out) {
  const size_t root = base.size() - PathAndQuery(base).size();
  base = base.substr(0, base.find('?', root));
  if (path.empty()) {
    out.append(base.data(), base.size());
  } else if (IsSlash(path[0])) {
    out.append(base.data(), root + 1);
    AppendPath(path.substr(1), root, out);
  } else {
    out.append(base.data(), base.rfind('/') + 1);
    AppendPath(path, root, out);
  }
}

// The basic URL parser, working on whole components instead of single characters. `base` is an
// href, or empty. Unless something has to be encoded, `out` is the only allocation.
Outcome ParseInto(absl::string_view input, absl::string_view base, absl::string_view encoding,
                  std::string& out) {
  std::string scratch;
  input = Clean(input, scratch);
  const bool base_is_https = absl::StartsWith(base, "https");
  bool https = base_is_https;
  if (const absl::string_view scheme = TakeScheme(input); !scheme.empty()) {
    https = absl::EqualsIgnoreCase(scheme, "https");
    if (!https && !absl::EqualsIgnoreCase(scheme, "http")) return Outcome::kOtherScheme;
  } else if (base.empty()) {
    return Outcome::kNoScheme;
  }

  const absl::string_view reference = input.substr(0, input.find('?'));
  if (base.empty() || https != base_is_https || LeadingSlashes(reference) >= 2) {
    out.reserve(input.size() + sizeof("https://"));
    const Outcome outcome = AppendAbsolute(https, reference, out);
    if (outcome != Outcome::kParsed) return outcome;
  } else if (input.empty()) {
    out.assign(base.data(), base.size());
  } else {
    out.reserve(base.size() + input.size());
    AppendRelative(base, reference, out);
  }
  AppendQuery(input.substr(reference.size()), encoding, out);
  return Outcome::kParsed;
}

absl::string_view Explain(Outcome outcome) {
  switch (outcome) {
    case Outcome::kNoHost:
      return "it has no host";
    case Outcome::kBadHost:
      return "its host is not a valid name or IP address";
    case Outcome::kBadPort:
      return "its port is not a number from 0 to 65535";
    default:
      return "it does not start with http:// or https://";
  }
}

}  // namespace

absl::StatusOr<Url> Url::Parse(absl::string_view input) {
  constexpr size_t kMaxQuotedBytes = 200;
  std::string href;
  const Outcome outcome = ParseInto(input, "", "UTF-8", href);
  if (outcome == Outcome::kParsed) return Url(std::move(href));
  const std::string shown = HidePassword(input);
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", base::Printable(base::TruncateUtf8(shown, kMaxQuotedBytes)),
      shown.size() > kMaxQuotedBytes ? "…" : "", "\" is not an http(s) URL: ", Explain(outcome)));
}

std::optional<Url> Url::Resolve(absl::string_view input, absl::string_view encoding) const {
  std::string href;
  if (ParseInto(input, href_, encoding, href) != Outcome::kParsed) return std::nullopt;
  return Url(std::move(href));
}

absl::string_view Url::host() const {
  const absl::string_view host_and_port = HostAndPort(href_);
  return host_and_port.substr(0, HostLength(host_and_port));
}

int Url::port() const {
  const absl::string_view host_and_port = HostAndPort(href_);
  return ParsePort(host_and_port.substr(HostLength(host_and_port)), is_https()).value_or(0);
}

std::string Url::origin() const { return OriginOf(href_); }

absl::string_view Url::path() const {
  const absl::string_view rest = path_and_query();
  return rest.substr(0, rest.find('?'));
}

std::optional<absl::string_view> Url::query() const {
  const size_t mark = href_.find('?');
  if (mark == kNotFound) return std::nullopt;
  return absl::string_view(href_).substr(mark + 1);
}

absl::string_view Url::path_and_query() const { return PathAndQuery(href_); }

}  // namespace parallax::web
