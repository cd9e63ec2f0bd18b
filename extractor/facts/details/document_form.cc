#include "extractor/facts/details/document_form.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/text/utf8.h"
#include "web/encoding/encoding_label.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxLangBytes = 100;
constexpr size_t kNone = absl::string_view::npos;
constexpr absl::string_view kReplacement = "\uFFFD";

// Browsers heed a doctype only where nothing but comments and whitespace stands before it.
bool HasDoctype(absl::string_view html) {
  while (true) {
    html = absl::StripLeadingAsciiWhitespace(html);
    if (absl::StartsWithIgnoreCase(html, "<!doctype")) return true;
    if (!absl::StartsWith(html, "<!") && !absl::StartsWith(html, "<?")) return false;
    const absl::string_view closer = absl::StartsWith(html, "<!--") ? "-->" : ">";
    const size_t end = html.find(closer);
    if (end == kNone) return false;
    html.remove_prefix(end + closer.size());
  }
}

size_t FindReplacement(absl::string_view text) { return text.find(kReplacement); }

size_t FindNonAscii(absl::string_view text) {
  const auto found = std::ranges::find_if_not(text, absl::ascii_isascii);
  return found == text.end() ? kNone : found - text.begin();
}

// The text around the first character that `find` finds in a title, a description or the body.
std::optional<std::string> Excerpt(const v1::Pass& pass, absl::string_view body_text,
                                   absl::FunctionRef<size_t(absl::string_view)> find) {
  const auto around = [&](absl::string_view text) -> std::optional<std::string> {
    constexpr size_t kReach = 40;
    const size_t at = find(text);
    if (at == kNone) return std::nullopt;
    text.remove_prefix(base::TruncateUtf8(text, at - std::min(at, kReach)).size());
    return base::CollapseWhitespace(base::TruncateUtf8(text, 2 * kReach));
  };
  for (const auto* texts : {&pass.titles(), &pass.descriptions()}) {
    for (const v1::PlacedText& placed : *texts) {
      if (std::optional<std::string> excerpt = around(placed.text())) return excerpt;
    }
  }
  return around(body_text);
}

std::optional<std::string> MisdecodedText(absl::string_view bytes, absl::string_view encoding,
                                          absl::string_view body_text, const v1::Pass& pass) {
  bytes = base::DropCutCharacter(bytes);
  if (encoding == "UTF-8") {
    std::optional<std::string> excerpt = Excerpt(pass, body_text, FindReplacement);
    // A page may hold the replacement character itself.
    return excerpt && !base::IsValidUtf8(bytes) ? excerpt : std::nullopt;
  }
  const web::Encoding* declared = web::FindEncoding(encoding);
  if (declared == nullptr || declared->form != web::Encoding::Form::kSingleByte ||
      base::IsAscii(bytes) || !base::IsValidUtf8(bytes)) {
    return std::nullopt;
  }
  return Excerpt(pass, body_text, FindNonAscii).value_or("");
}

}  // namespace

void ReadRootElement(const Element& root, v1::DocumentForm& form) {
  const absl::string_view lang = root.Trimmed(root.Trimmed("lang").empty() ? "xml:lang" : "lang");
  form.set_lang(std::string(base::TruncateUtf8(lang, kMaxLangBytes)));
  form.set_is_amp(root.Find("amp") || root.Find("⚡"));
}

void ReadSource(const DocumentSource& source, absl::string_view encoding,
                absl::string_view body_text, v1::Pass& pass) {
  v1::DocumentForm& form = *pass.mutable_form();
  form.set_has_doctype(HasDoctype(source.html));
  form.set_is_ascii(base::IsAscii(source.bytes));
  if (form.is_ascii()) return;
  if (const auto text = MisdecodedText(source.bytes, encoding, body_text, pass)) {
    form.set_misdecoded_text(*text);
  }
}

}  // namespace parallax::extractor
