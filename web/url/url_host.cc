#include "web/url/url_host.h"

#include <unicode/uidna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "web/url/address.h"
#include "web/url/percent_decode.h"

namespace parallax::web {
namespace {

// Far more than DNS carries, and a bound on the work that Punycode takes.
constexpr size_t kMaxUnicodeDomainBytes = 4096;

bool AppendIpv6(absl::string_view input, std::string& out) {
  const std::optional<IpAddress> address = IpAddress::Parse(input);
  if (!address) return false;
  std::array<int, 8> pieces = {};
  size_t gap_start = pieces.size();
  size_t gap_length = 1;
  for (size_t i = 0, zeros = 0; i < pieces.size(); ++i) {
    pieces[i] = address->bytes[2 * i] << 8 | address->bytes[2 * i + 1];
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_length) {
      gap_start = i + 1 - zeros;
      gap_length = zeros;
    }
  }
  out += '[';
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i == gap_start) {
      out += i == 0 ? "::" : ":";
      i += gap_length - 1;
    } else {
      absl::StrAppend(&out, absl::Hex(pieces[i]), i + 1 < pieces.size() ? ":" : "");
    }
  }
  out += ']';
  return true;
}

// Decimal, octal or hexadecimal. Too large a number saturates.
std::optional<uint64_t> ParseIpv4Number(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  const int base = absl::ConsumePrefix(&text, "0x") ? 16 : absl::ConsumePrefix(&text, "0") ? 8 : 10;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (end != text.data() + text.size()) return std::nullopt;
  return error == std::errc::result_out_of_range ? UINT64_MAX : number;
}

bool EndsInNumber(absl::string_view domain) {
  absl::ConsumeSuffix(&domain, ".");
  const absl::string_view last = domain.substr(domain.rfind('.') + 1);
  return !last.empty() && absl::ascii_isdigit(last[0]) &&
         (std::all_of(last.begin(), last.end(), absl::ascii_isdigit) || ParseIpv4Number(last));
}

std::optional<uint32_t> ParseIpv4(absl::string_view domain) {
  absl::ConsumeSuffix(&domain, ".");
  uint64_t address = 0;
  for (int bits_left = 32; bits_left > 0; bits_left -= 8) {
    const size_t dot = domain.find('.');
    const bool last = dot == absl::string_view::npos;
    const std::optional<uint64_t> number = ParseIpv4Number(domain.substr(0, dot));
    // The last number fills all the bytes that are left.
    if (!number || *number >> (last ? bits_left : 8) != 0) return std::nullopt;
    if (last) return static_cast<uint32_t>(address | *number);
    address |= *number << (bits_left - 8);
    domain.remove_prefix(dot + 1);
  }
  return std::nullopt;
}

// UTS #46 with the URL Standard's options. Empty on failure.
std::string IdnaToAscii(absl::string_view unicode) {
  constexpr uint32_t kTolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                  UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                  UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  static const UIDNA* const idna = [] {
    UErrorCode status = U_ZERO_ERROR;
    return uidna_openUTS46(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII,
                           &status);
  }();
  if (idna == nullptr || unicode.size() > kMaxUnicodeDomainBytes) return "";
  // Before Unicode 15.1, the capital sharp s was mapped to "ss".
  const std::string name = absl::StrReplaceAll(unicode, {{"\u1E9E", "\u00DF"}});
  std::string ascii(8 * name.size() + 64, '\0');
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  UErrorCode status = U_ZERO_ERROR;
  const int32_t length =
      uidna_nameToASCII_UTF8(idna, name.data(), static_cast<int32_t>(name.size()), ascii.data(),
                             static_cast<int32_t>(ascii.size()), &info, &status);
  if (U_FAILURE(status) || (info.errors & ~kTolerated) != 0) return "";
  ascii.resize(length);
  return ascii;
}

bool IsForbidden(char c) { return c <= ' ' || absl::StrContains("#%/:<>?@[\\]^|\x7F", c); }

// Empty on failure.
std::string DomainToAscii(absl::string_view input) {
  std::string domain = PercentDecode(input);
  absl::AsciiStrToLower(&domain);
  if (!base::IsAscii(domain)) domain = IdnaToAscii(domain);
  if (std::any_of(domain.begin(), domain.end(), IsForbidden)) domain.clear();
  return domain;
}

// Whether `DomainToAscii` would leave it as it is.
bool IsPlain(absl::string_view input) {
  return std::all_of(input.begin(), input.end(), [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.' || c == '-';
  });
}

bool AppendAsciiHost(absl::string_view domain, std::string& out) {
  if (!EndsInNumber(domain)) {
    out.append(domain.data(), domain.size());
    return !domain.empty();
  }
  const std::optional<uint32_t> address = ParseIpv4(domain);
  if (!address) return false;
  absl::StrAppend(&out, *address >> 24, ".", *address >> 16 & 0xFF, ".", *address >> 8 & 0xFF, ".",
                  *address & 0xFF);
  return true;
}

}  // namespace

bool AppendHost(absl::string_view input, std::string& out) {
  if (IsPlain(input)) return AppendAsciiHost(input, out);
  if (input.front() == '[') return AppendIpv6(input, out);
  return AppendAsciiHost(DomainToAscii(input), out);
}

}  // namespace parallax::web
