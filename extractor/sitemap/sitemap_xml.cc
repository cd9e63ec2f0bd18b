#include "extractor/sitemap/sitemap_xml.h"

#include <libxml/parser.h>
#include <libxml/xmlerror.h>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "base/text/utf8.h"
#include "web/encoding/meta_charset.h"
#include "web/http/date.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

// libxml2 takes quadratic time over attributes, so what no sitemap needs is refused.
constexpr int kMaxAttributes = 128;
constexpr int kMaxDepth = 128;
constexpr size_t kMaxMarkupBytes = size_t{256} * 1024;
// With its URL, an entry still fits a chunk.
constexpr size_t kMaxAlternatesBytes = SitemapChunker::kMaxChunkBytes / 2;

absl::string_view View(const xmlChar* text) {
  return absl::NullSafeStringView(reinterpret_cast<const char*>(text));
}

absl::string_view View(const xmlChar* text, ptrdiff_t length) {
  return {reinterpret_cast<const char*>(text), static_cast<size_t>(length)};
}

struct Element {
  bool Is(absl::string_view other) const { return absl::EqualsIgnoreCase(name, other); }

  std::optional<std::string> Attribute(absl::string_view wanted) const {
    // Five pointers each: name, prefix, namespace, and the start and end of the value.
    const xmlChar** attribute = attributes;
    for (int i = 0; i < attribute_count; ++i, attribute += 5) {
      if (View(attribute[0]) != wanted) continue;
      // Unless it may expand entities, libxml2 leaves ampersands escaped.
      return absl::StrReplaceAll(View(attribute[3], attribute[4] - attribute[3]), {{"&#38;", "&"}});
    }
    return std::nullopt;
  }

  // The views last as long as the parser.
  absl::string_view name;
  absl::string_view prefix;
  absl::string_view space;
  const xmlChar** attributes;
  int attribute_count;
};

// Turns elements into entries. It goes by local names, so any namespace will do.
class EntryReader {
 public:
  EntryReader(absl::string_view url, SitemapChunker& chunker) : chunker_(chunker) {
    if (absl::StatusOr<web::Url> base = web::Url::Parse(url); base.ok())
      bases_.push_back({*std::move(base), 0});
  }

  // False if `element` is the root, and of no known format.
  bool Open(const Element& element) {
    if (++depth_ == 1 && !ChooseFormat(element)) return false;
    if (format_ == Format::kAtom && depth_ <= entry_depth() + 1) OpenBase(element);
    if (depth_ == entry_depth() && IsEntry(element)) {
      entry_ = {.is_open = true,
                .is_sitemap = format_ == Format::kIndex || element.Is("sitemap"),
                .prefix = element.prefix,
                .space = element.space};
    } else if (entry_.is_open && depth_ == entry_depth() + 1) {
      OpenField(entry_, element);
    }
    return true;
  }

  void AddText(absl::string_view text) {
    if (!entry_.is_open) return;
    std::string* target = depth_ == entry_depth() ? &entry_.own_text : field_;
    if (target == nullptr) return;
    if (target->empty()) text = absl::StripLeadingAsciiWhitespace(text);
    absl::StrAppend(target, text.substr(0, SitemapChunker::kMaxUrlBytes + 1 - target->size()));
  }

  void Close() {
    field_ = nullptr;
    if (!bases_.empty() && bases_.back().depth == depth_) bases_.pop_back();
    if (depth_-- == entry_depth() && std::exchange(entry_.is_open, false)) Submit(entry_);
  }

  int depth() const { return depth_; }

 private:
  enum class Format : uint8_t { kUrlSet, kIndex, kRss, kRdf, kAtom };

  struct Entry {
    bool is_open = false;
    bool is_sitemap = false;
    absl::string_view prefix;
    absl::string_view space;
    std::string location;
    // These two stand in for a missing location.
    std::string own_text;
    std::string guid;
    std::string date;
    internal::SitemapUrl details;
    size_t alternates_bytes = 0;
  };

  // What references resolve against, within the element at `depth`.
  struct Base {
    web::Url url;
    int depth = 0;
  };

  // RFC 4287, section 2: any element may have an xml:base, itself relative to the one around it.
  void OpenBase(const Element& element) {
    const std::optional<std::string> written = element.Attribute("base");
    if (!written || written->size() > SitemapChunker::kMaxUrlBytes) return;
    if (absl::StatusOr<web::Url> url = web::Url::Parse(Resolve(*written)); url.ok()) {
      bases_.push_back({*std::move(url), depth_});
    }
  }

  bool ChooseFormat(const Element& root) {
    for (const auto& [name, format] :
         {std::pair("urlset", Format::kUrlSet), std::pair("sitemapindex", Format::kIndex),
          std::pair("rss", Format::kRss), std::pair("rdf", Format::kRdf),
          std::pair("feed", Format::kAtom)}) {
      if (!root.Is(name)) continue;
      format_ = format;
      return true;
    }
    return false;
  }

  bool is_feed() const { return format_ != Format::kUrlSet && format_ != Format::kIndex; }
  int entry_depth() const { return format_ == Format::kRss ? 3 : 2; }

  bool IsEntry(const Element& element) const {
    if (is_feed()) return element.Is(format_ == Format::kAtom ? "entry" : "item");
    return element.Is("url") || element.Is("sitemap");
  }

  void OpenField(Entry& entry, const Element& field) {
    // An extension's <image:loc> or <atom:link> is not the entry's own.
    const bool own = field.prefix.empty() || field.prefix == entry.prefix ||
                     (!field.space.empty() && field.space == entry.space);
    if (field.Is("link") && !is_feed()) {
      AddAlternate(entry, field);
    } else if (field.Is("link") && own && format_ == Format::kAtom) {
      const std::optional<std::string> href = field.Attribute("href");
      if (href && entry.location.empty() && IsAlternate(field)) entry.location = Resolve(*href);
    } else if (own && field.Is(is_feed() ? "link" : "loc")) {
      Capture(entry.location);
    } else if (own && field.Is("guid")) {
      Capture(entry.guid);
    } else if (is_feed() ? field.Is("updated") || field.Is("pubDate") || field.Is("date")
                         : own && field.Is("lastmod")) {
      Capture(entry.date);
    }
  }

  // The first of each field counts.
  void Capture(std::string& target) { field_ = target.empty() ? &target : nullptr; }

  static bool IsAlternate(const Element& link) {
    return absl::EqualsIgnoreCase(
        absl::StripAsciiWhitespace(link.Attribute("rel").value_or("alternate")), "alternate");
  }

  void AddAlternate(Entry& entry, const Element& link) {
    const std::optional<std::string> lang = link.Attribute("hreflang");
    const std::optional<std::string> href = link.Attribute("href");
    if (!lang || !href || !IsAlternate(link)) return;
    v1::HreflangAttribute alternate;
    alternate.set_lang(base::RepairUtf8(*lang));
    alternate.set_written_href(base::RepairUtf8(*href));
    alternate.set_href(Resolve(alternate.written_href()));
    entry.alternates_bytes += alternate.ByteSizeLong() + 4;
    if (entry.alternates_bytes <= kMaxAlternatesBytes)
      *entry.details.add_alternates() = std::move(alternate);
  }

  // As written if it does not parse.
  std::string Resolve(const std::string& reference) const {
    const std::optional<web::Url> url =
        bases_.empty() ? std::nullopt : bases_.back().url.Resolve(reference);
    return url ? url->href() : reference;
  }

  void Submit(Entry& entry) {
    if (entry.location.empty()) {
      // A feed's item need not stand for a page.
      if (is_feed() && !web::Url::Parse(entry.guid).ok()) return;
      entry.location = is_feed() ? entry.guid : entry.own_text;
    }
    SetLastmod(absl::StripAsciiWhitespace(entry.date), entry.details);
    if (entry.is_sitemap) return chunker_.AddSitemap(entry.location, std::move(entry.details));
    chunker_.AddPage(entry.location, std::move(entry.details));
  }

  void SetLastmod(absl::string_view date, internal::SitemapUrl& page) const {
    constexpr size_t kMaxQuotedBytes = 64;
    if (date.empty()) return;
    if (!is_feed() && !web::IsW3cDate(date)) {
      page.set_invalid_lastmod(base::RepairUtf8(base::TruncateUtf8(date, kMaxQuotedBytes)));
    }
    std::optional<absl::Time> time = web::ParseW3cDate(date);
    if (!time) time = web::ParseHttpDate(date);
    if (!time) return;
    const timespec parts = absl::ToTimespec(*time);
    page.mutable_lastmod()->set_seconds(parts.tv_sec);
    page.mutable_lastmod()->set_nanos(static_cast<int32_t>(parts.tv_nsec));
  }

  std::vector<Base> bases_;
  SitemapChunker& chunker_;
  Format format_ = Format::kUrlSet;
  int depth_ = 0;
  Entry entry_;
  // The member of `entry_` that text goes to, or null.
  std::string* field_ = nullptr;
};

// libxml2's push parser. It has no handler that could declare an entity or load anything.
class XmlParser {
 public:
  XmlParser(EntryReader& reader, bool is_utf8) : reader_(reader) {
    static std::once_flag once;
    std::call_once(once, xmlInitParser);
    xmlSAXHandler handler = {};
    handler.initialized = XML_SAX2_MAGIC;
    handler.startElementNs = OnOpen;
    handler.endElementNs = OnClose;
    handler.characters = handler.ignorableWhitespace = handler.cdataBlock = OnText;
    // For this thread. Unlike the handler's own, it also keeps decoding errors off stderr.
    xmlSetStructuredErrorFunc(this, OnError);
    context_ = xmlCreatePushParserCtxt(&handler, this, nullptr, 0, nullptr);
    xmlCtxtUseOptions(context_, XML_PARSE_NONET | (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
  }
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  ~XmlParser() {
    // libxml2 makes a document of its own accord when it meets an entity declaration.
    if (context_ != nullptr) xmlFreeDoc(context_->myDoc);
    xmlFreeParserCtxt(context_);
    xmlSetStructuredErrorFunc(nullptr, nullptr);
  }

  // An empty block ends the document.
  void Feed(absl::string_view block) {
    if (block.empty() && reader_.depth() > 0) Fail("the XML ends before its elements are closed");
    bytes_since_event_ += block.size();
    if (bytes_since_event_ > kMaxMarkupBytes) Fail("a tag, comment or declaration is too long");
    if (!error_.empty()) return;
    xmlParseChunk(context_, block.data(), static_cast<int>(block.size()), block.empty() ? 1 : 0);
    if (context_ == nullptr || context_->disableSAX != 0) Fail("the XML is not well-formed");
  }

  const std::string& error() const { return error_; }

 private:
  // The parser behind a callback, or null once it has failed.
  static XmlParser* Live(void* self) {
    auto* parser = static_cast<XmlParser*>(self);
    parser->bytes_since_event_ = 0;
    return parser->error_.empty() ? parser : nullptr;
  }

  static void OnOpen(void* self, const xmlChar* name, const xmlChar* prefix, const xmlChar* space,
                     int namespace_count, const xmlChar**, int attribute_count, int,
                     const xmlChar** attributes) {
    XmlParser* parser = Live(self);
    if (parser == nullptr) return;
    if (attribute_count + namespace_count > kMaxAttributes) {
      parser->Fail("an element has too many attributes");
    } else if (parser->reader_.depth() == kMaxDepth) {
      parser->Fail("its elements are nested too deeply");
    } else if (!parser->reader_.Open(
                   {View(name), View(prefix), View(space), attributes, attribute_count})) {
      parser->Fail(
          absl::StrCat("its root element is <", View(name), ">, not that of a sitemap or a feed"));
    }
  }

  static void OnClose(void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
    if (XmlParser* parser = Live(self)) parser->reader_.Close();
  }

  static void OnText(void* self, const xmlChar* text, int length) {
    if (XmlParser* parser = Live(self)) parser->reader_.AddText(View(text, length));
  }

  // A template, because later versions of libxml2 make the error const.
  template <typename Error>
  static void OnError(void* self, Error* error) {
    if (error->level != XML_ERR_FATAL && error->code != XML_WAR_UNDECLARED_ENTITY) return;
    static_cast<XmlParser*>(self)->Fail(
        absl::StrCat("XML error on line ", error->line, ": ",
                     base::CollapseWhitespace(absl::NullSafeStringView(error->message))));
  }

  void Fail(absl::string_view why) {
    if (error_.empty()) error_ = std::string(why);
  }

  EntryReader& reader_;
  xmlParserCtxtPtr context_ = nullptr;
  size_t bytes_since_event_ = 0;
  std::string error_;
};

}  // namespace

std::string ReadXmlSitemap(absl::string_view url, SitemapBytes& bytes, SitemapChunker& chunker) {
  // This takes a declaration of UTF-16 for one of UTF-8, which the bytes are by now.
  const web::Encoding* declared =
      web::DeclaredEncoding(bytes.block().substr(0, bytes.block().find('>') + 1));
  EntryReader reader(url, chunker);
  XmlParser parser(reader, declared == nullptr || declared->form == web::Encoding::Form::kUtf8);
  for (; !bytes.block().empty(); bytes.Advance()) {
    parser.Feed(bytes.block());
    if (chunker.full()) return "";
    if (!parser.error().empty()) return parser.error();
  }
  if (!bytes.cut_short()) parser.Feed("");
  return parser.error();
}

}  // namespace parallax::extractor
