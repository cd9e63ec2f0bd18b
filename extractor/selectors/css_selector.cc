#include "extractor/selectors/css_selector.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/html/element.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

using enum SimpleSelector::Kind;

constexpr int kMaxNesting = 32;

// Nobody has visited, pointed at or typed into a crawled page.
constexpr absl::string_view kNothing = ":not(*)";

constexpr std::pair<absl::string_view, absl::string_view> kSpelledOut[] = {
    {"root", ":not(* > *)"},
    {"first-child", ":nth-child(1)"},
    {"last-child", ":nth-last-child(1)"},
    {"only-child", ":first-child:last-child"},
    {"first-of-type", ":nth-of-type(1)"},
    {"last-of-type", ":nth-last-of-type(1)"},
    {"only-of-type", ":first-of-type:last-of-type"},
    {"link", ":is(a, area)[href]"},
    {"checked", "input:is([type=checkbox], [type=radio])[checked], option[selected]"},
    {"enabled", ":is(button, input, select, textarea, fieldset, optgroup, option):not(:disabled)"},
    {"disabled",
     ":is(optgroup, option)[disabled], optgroup[disabled] > option,"
     ":is(button, input, select, textarea, fieldset):is([disabled], fieldset[disabled] > *,"
     " fieldset[disabled] > :not(legend:first-of-type) *)"},
    {"visited", kNothing},
    {"hover", kNothing},
    {"active", kNothing},
    {"focus", kNothing},
    {"target", kNothing},
};

// HTML, "Case-sensitivity of selectors".
constexpr absl::string_view kCaselessAttributes =
    "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact "
    "declare defer dir direction disabled enctype face frame hreflang http-equiv lang language "
    "link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope "
    "scrolling selected shape target text type valign valuetype vlink";

bool StartsName(char c) {
  return absl::ascii_isalpha(c) || c == '_' || c == '\\' || !absl::ascii_isascii(c);
}
bool ContinuesName(char c) { return StartsName(c) || absl::ascii_isdigit(c) || c == '-'; }

// `digits` is empty or has at most nine.
int64_t Signed(absl::string_view sign, absl::string_view digits, int64_t if_empty) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(digits, &number)) number = if_empty;
  return sign == "-" ? -number : number;
}

class Parser {
 public:
  explicit Parser(absl::string_view text) : rest_(text) {}

  absl::StatusOr<SelectorList> ReadAll() {
    ASSIGN_OR_RETURN(SelectorList list, ReadList(/*is_relative=*/false));
    if (!rest_.empty()) return Expected("a combinator or a comma");
    return list;
  }

 private:
  absl::StatusOr<SelectorList> ReadList(bool is_relative) {
    if (++nesting_ > kMaxNesting) {
      return absl::InvalidArgumentError(absl::StrCat("it nests over ", kMaxNesting, " deep"));
    }
    SelectorList list;
    do {
      ASSIGN_OR_RETURN(list.emplace_back(), ReadComplex(is_relative));
    } while (Take(","));
    --nesting_;
    return list;
  }

  absl::StatusOr<ComplexSelector> ReadComplex(bool is_relative) {
    ComplexSelector complex;
    SkipSpace();
    while (true) {
      CompoundSelector compound;
      if (is_relative || !complex.empty()) compound.combinator = TakeOneOf(">+~", ' ');
      SkipSpace();
      RETURN_IF_ERROR(ReadCompound(compound.tests));
      complex.push_back(std::move(compound));
      const bool has_space = SkipSpace();
      if (rest_.empty() || NextIsOneOf(",)") || !(has_space || NextIsOneOf(">+~"))) return complex;
    }
  }

  absl::Status ReadCompound(std::vector<SimpleSelector>& tests) {
    const bool has_namespace = Take("*|");
    const bool is_universal = Take("*");
    if (!is_universal && (has_namespace || AtName())) {
      ASSIGN_OR_RETURN(const std::string name, ReadName("an element's name"));
      tests.push_back({.kind = kType, .name = absl::AsciiStrToLower(name)});
    }
    for (SkipComments(); const char sign = TakeOneOf("#.[:", 0); SkipComments()) {
      SimpleSelector& test = tests.emplace_back();
      RETURN_IF_ERROR(sign == '['   ? ReadAttribute(test)
                      : sign == ':' ? ReadPseudoClass(test)
                                    : ReadIdOrClass(sign == '#', test));
    }
    if (NextIsOneOf("|")) return absl::InvalidArgumentError("namespace prefixes are not supported");
    return is_universal || !tests.empty() ? absl::OkStatus() : Expected("a selector");
  }

  absl::Status ReadIdOrClass(bool is_id, SimpleSelector& test) {
    test = {.kind = kAttribute, .name = is_id ? "id" : "class", .comparison = is_id ? '=' : '~'};
    ASSIGN_OR_RETURN(test.value, ReadName("a name that does not start with a digit"));
    return absl::OkStatus();
  }

  absl::Status ReadAttribute(SimpleSelector& test) {
    test.kind = kAttribute;
    SkipSpace();
    Take("*|");
    ASSIGN_OR_RETURN(test.name, ReadName("an attribute's name"));
    absl::AsciiStrToLower(&test.name);
    SkipSpace();
    if (Take("]")) return absl::OkStatus();
    test.comparison = TakeOneOf("~|^$*", '=');
    if (!Take("=")) return Expected(test.comparison == '=' ? "\"]\" or \"=\"" : "\"=\"");
    SkipSpace();
    ASSIGN_OR_RETURN(test.value, ReadValue());
    SkipSpace();
    const char flag = absl::ascii_tolower(TakeOneOf("iIsS", 0));
    test.ignores_case = flag == 'i' || (flag == 0 && HasToken(kCaselessAttributes, test.name));
    SkipSpace();
    return Take("]") ? absl::OkStatus() : Expected("\"]\", or quotes around the value,");
  }

  absl::Status ReadPseudoClass(SimpleSelector& test) {
    if (NextIsOneOf(":")) {
      return absl::InvalidArgumentError(
          "a pseudo-element is no element of the page; select the element itself");
    }
    ASSIGN_OR_RETURN(std::string name, ReadName("a pseudo-class"));
    absl::AsciiStrToLower(&name);
    if (Take("(")) {
      SkipSpace();
      RETURN_IF_ERROR(ReadArguments(name, test));
      SkipSpace();
      return Take(")") ? absl::OkStatus() : Expected("\")\"");
    }
    test.kind = name == "empty" ? kEmpty : kIs;
    if (test.kind == kEmpty) return absl::OkStatus();
    for (const auto& [known, meaning] : kSpelledOut) {
      if (known != name) continue;
      ASSIGN_OR_RETURN(test.arguments, Parser(meaning).ReadAll());
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrCat(":", name, " is not supported"));
  }

  absl::Status ReadArguments(absl::string_view name, SimpleSelector& test) {
    if (HasToken("is where not has", name)) {
      test.kind = name == "has" ? kHas : name == "not" ? kNot : kIs;
      ASSIGN_OR_RETURN(test.arguments, ReadList(/*is_relative=*/test.kind == kHas));
    } else if (HasToken("nth-child nth-last-child nth-of-type nth-last-of-type", name)) {
      test = {.kind = kPosition,
              .from_end = absl::StrContains(name, "last"),
              .of_type = absl::EndsWith(name, "type")};
      return ReadPositions(test);
    } else if (name == "lang") {
      test.kind = kLanguage;
      ASSIGN_OR_RETURN(test.value, ReadValue());
    } else {
      return absl::InvalidArgumentError(absl::StrCat(":", name, "() is not supported"));
    }
    return absl::OkStatus();
  }

  // CSS Syntax, "The An+B microsyntax".
  absl::Status ReadPositions(SimpleSelector& test) {
    static const LazyRE2 kSeries = {R"(([+-]?)(\d{0,9})n(?:\s*([+-])\s*(\d{1,9}))?)"};
    static const LazyRE2 kSingle = {R"(([+-]?)(\d{1,9}))"};
    const absl::string_view written = rest_.substr(0, rest_.find(')'));
    std::string text = absl::AsciiStrToLower(absl::StripTrailingAsciiWhitespace(written));
    if (text == "odd" || text == "even") text = text == "odd" ? "2n+1" : "2n";
    std::string step_sign, step, first_sign, first;
    if (RE2::FullMatch(text, *kSeries, &step_sign, &step, &first_sign, &first)) {
      test.step = Signed(step_sign, step, 1);
    } else if (!RE2::FullMatch(text, *kSingle, &first_sign, &first)) {
      return Expected("a position such as 3, odd or 2n+1");
    }
    test.first = Signed(first_sign, first, 0);
    rest_.remove_prefix(written.size());
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadValue() {
    const char quote = TakeOneOf("\"'", 0);
    if (quote == 0) return ReadName("a value in quotes");
    std::string value;
    while (!Take({&quote, 1})) {
      if (rest_.empty() || NextIsOneOf("\n\r\f")) return Expected("a closing quote");
      if (!Take("\\\n")) RETURN_IF_ERROR(ReadCharacter(value));
    }
    return value;
  }

  bool AtName() const {
    const absl::string_view text = absl::StripPrefix(rest_, "-");
    return !text.empty() && (StartsName(text[0]) || text[0] == '-');
  }

  absl::StatusOr<std::string> ReadName(absl::string_view what) {
    if (!AtName()) return Expected(what);
    std::string name;
    while (!rest_.empty() && ContinuesName(rest_[0])) RETURN_IF_ERROR(ReadCharacter(name));
    return name;
  }

  // A byte, or an escape.
  absl::Status ReadCharacter(std::string& out) {
    constexpr size_t kMaxHexDigits = 6;
    const bool is_escape = Take("\\");
    if (rest_.empty() || rest_[0] == '\n') return Expected("a character after the backslash");
    const absl::string_view digits =
        rest_.substr(0, std::min(kMaxHexDigits, rest_.find_first_not_of("0123456789abcdefABCDEF")));
    if (uint32_t code = 0; is_escape && absl::SimpleHexAtoi(digits, &code)) {
      const bool is_scalar = code != 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
      base::AppendUtf8(is_scalar ? code : 0xFFFD, out);
      rest_.remove_prefix(digits.size());
      TakeOneOf(" \t\n\r\f", 0);
    } else {
      out += rest_[0];
      rest_.remove_prefix(1);
    }
    return absl::OkStatus();
  }

  void SkipComments() {
    while (absl::StartsWith(rest_, "/*")) {
      const size_t end = rest_.find("*/", 2);
      if (end == absl::string_view::npos) return;
      rest_.remove_prefix(end + 2);
    }
  }

  // Whether there was any, besides comments.
  bool SkipSpace() {
    bool skipped = false;
    for (SkipComments(); TakeOneOf(" \t\n\r\f", 0) != 0; SkipComments()) skipped = true;
    return skipped;
  }

  bool Take(absl::string_view text) { return absl::ConsumePrefix(&rest_, text); }
  bool NextIsOneOf(absl::string_view signs) const {
    return !rest_.empty() && absl::StrContains(signs, rest_[0]);
  }
  char TakeOneOf(absl::string_view signs, char otherwise) {
    if (!NextIsOneOf(signs)) return otherwise;
    const char sign = rest_[0];
    rest_.remove_prefix(1);
    return sign;
  }

  absl::Status Expected(absl::string_view what) const {
    constexpr size_t kShownBytes = 20;
    return absl::InvalidArgumentError(absl::StrCat(
        "expected ", what, " at ",
        rest_.empty() ? "the end"
                      : absl::StrCat("\"", base::TruncateUtf8(rest_, kShownBytes), "\"")));
  }

  absl::string_view rest_;
  int nesting_ = 0;
};

}  // namespace

absl::StatusOr<SelectorList> ParseCssSelector(absl::string_view text) {
  return Parser(text).ReadAll();
}

}  // namespace parallax::extractor
