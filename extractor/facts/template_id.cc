#include "extractor/facts/template_id.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/ids.h"
#include "base/status_macros.h"
#include "extractor/facts/resources.h"
#include "extractor/html/element.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/html/stream/stream_source.h"

namespace parallax::extractor {
namespace {

// <html>, <body> and three more.
constexpr size_t kOuterLevels = 5;

std::string FirstWordWithoutDigits(absl::string_view list) {
  std::string word(list.begin(), std::ranges::find_if(list, IsHtmlSpace));
  std::erase_if(word, absl::ascii_isdigit);
  return word;
}

bool IsContainer(const Element& element) {
  return HasToken("div section article aside nav header footer table", element.name);
}

bool CountsAnywhere(const Element& element) {
  return HasToken("main article form iframe frame", element.name) ||
         absl::StrContains(element.name, '-');
}

// The words of a script outside its strings. Numbers and strings are where a page's own data lies.
std::string NamesIn(absl::string_view script) {
  const auto is_in_name = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; };
  std::set<absl::string_view> names;
  for (size_t at = 0; at < script.size();) {
    const size_t start = at++;
    const char first = script[start];
    if (first == '"' || first == '\'') {
      while (at < script.size() && script[at] != first && script[at] != '\n') {
        at += script[at] == '\\' ? 2 : 1;
      }
      ++at;
    } else if (is_in_name(first)) {
      while (at < script.size() && is_in_name(script[at])) ++at;
      if (!absl::ascii_isdigit(first)) names.insert(script.substr(start, at - start));
    }
  }
  return absl::StrJoin(names, " ");
}

class TemplateReader final : public DocumentEvents {
 public:
  void HeadWrittenUpTo(size_t /*offset*/) override {}

  void Open(const Element& element) override {
    const bool is_in_main = !open_.empty() && open_.back().is_main;
    if (!open_.empty()) open_.back().mount_id.clear();
    OpenElement& opened = open_.emplace_back();
    if (element.space != Namespace::kHtml) return;
    opened.is_main = element.kind.tag == Tag::kMain;
    if (element.kind.tag == Tag::kScript) return OpenScript(element, opened);
    const bool is_div = element.name == "div";
    const std::string id = is_div ? FirstWordWithoutDigits(element.Trimmed("id")) : "";
    opened.mount_id = id;
    const bool is_outer = open_.size() <= kOuterLevels;
    if (CountsAnywhere(element) || ((is_outer || is_in_main) && IsContainer(element))) {
      traits_.insert(absl::StrCat(element.name, ".",
                                  FirstWordWithoutDigits(element.Trimmed("class")), "#",
                                  is_outer ? id : ""));
    }
  }

  void Text(absl::string_view text) override {
    if (open_.empty()) return;
    if (open_.back().is_inline_script) absl::StrAppend(&script_, text);
    if (!absl::StripAsciiWhitespace(text).empty()) open_.back().mount_id.clear();
  }

  void Close() override {
    const OpenElement& closing = open_.back();
    if (closing.is_inline_script) traits_.insert("script " + NamesIn(script_));
    if (!closing.mount_id.empty()) traits_.insert("empty " + closing.mount_id);
    script_.clear();
    open_.pop_back();
  }

  uint64_t Finish(const web::Url& url) {
    for (const std::string& source : script_sources_) {
      const std::optional<web::Url> resolved = url.Resolve(source);
      traits_.insert(resolved ? resolved->href() : source);
    }
    return base::MakeNumericId({absl::StrJoin(traits_, "\n")}) | 1;
  }

 private:
  struct OpenElement {
    bool is_main = false;
    bool is_inline_script = false;
    // The id of a <div> that is empty so far: scripts often fill one.
    std::string mount_id;
  };

  void OpenScript(const Element& script, OpenElement& opened) {
    if (TypeOfScript(script) != ScriptType::kExecutable) return;
    opened.is_inline_script = !script.Find("src");
    if (!opened.is_inline_script) script_sources_.emplace_back(script.Trimmed("src"));
  }

  std::vector<OpenElement> open_;
  std::string script_;
  std::vector<std::string> script_sources_;
  std::set<std::string> traits_;
};

}  // namespace

absl::StatusOr<uint64_t> TemplateIdOf(const web::Url& url, absl::string_view html, bool is_xhtml) {
  if (!is_xhtml) {
    if (const auto reader = StreamInto<TemplateReader>(html)) return reader->Finish(url);
  }
  TemplateReader reader;
  RETURN_IF_ERROR(ReadWithGumbo(html, is_xhtml, reader));
  return reader.Finish(url);
}

}  // namespace parallax::extractor
