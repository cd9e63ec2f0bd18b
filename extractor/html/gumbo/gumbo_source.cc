#include "extractor/html/gumbo/gumbo_source.h"

#include <gumbo.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/html/gumbo/gumbo_input.h"

namespace parallax::extractor {
namespace {

// Holds a whole tree, which is never freed node by node: that would recurse.
using Arena = std::pmr::monotonic_buffer_resource;

// Enough for most pages. It is kept between them, which saves its page faults.
constexpr size_t kFirstBlockBytes = size_t{8} << 20;

GumboNode* Parse(const std::string& html, Arena& arena) {
  GumboOptions options = kGumboDefaultOptions;
  options.userdata = &arena;
  options.allocator = [](void* memory, size_t size) {
    return static_cast<Arena*>(memory)->allocate(std::max<size_t>(size, 1), alignof(void*));
  };
  options.deallocator = [](void*, void*) {};
  // Each error would hold a copy of the stack of open elements.
  options.max_errors = 0;
  return gumbo_parse_with_options(&options, html.data(), html.size())->root;
}

bool IsElement(const GumboNode& node) {
  return node.type == GUMBO_NODE_ELEMENT || node.type == GUMBO_NODE_TEMPLATE;
}

absl::Span<GumboNode*> ChildrenOf(const GumboNode& element) {
  const GumboVector& children = element.v.element.children;
  return {reinterpret_cast<GumboNode**>(children.data), children.length};
}

absl::string_view AttributeOf(const GumboNode& node, const char* name) {
  if (!IsElement(node)) return "";
  const GumboAttribute* attribute = gumbo_get_attribute(&node.v.element.attributes, name);
  return attribute == nullptr ? "" : attribute->value;
}

// All unknown elements share one id, so their names are read from the markup.
absl::string_view WrittenName(const GumboNode& element) {
  const GumboStringPiece& written = element.v.element.original_tag;
  absl::string_view tag(written.data, written.length);
  // Gumbo counts an ignored "</>" as part of the next tag.
  while (absl::ConsumePrefix(&tag, "</>")) {
  }
  absl::ConsumePrefix(&tag, "<");
  return tag.substr(0, tag.find_first_of(" \t\n\f\r/>"));
}

bool IsShadowRoot(const GumboNode* node) {
  if (node->type != GUMBO_NODE_TEMPLATE) return false;
  const Attribute mode = {"shadowrootmode", AttributeOf(*node, "shadowrootmode")};
  return Element{.attributes = {&mode, 1}}.IsShadowRoot();
}

// The first <slot> of each name in a shadow tree.
absl::flat_hash_map<absl::string_view, GumboNode*> FindSlots(GumboNode& shadow_root) {
  absl::flat_hash_map<absl::string_view, GumboNode*> slots;
  std::vector<GumboNode*> pending = {&shadow_root};
  while (!pending.empty()) {
    GumboNode* node = pending.back();
    pending.pop_back();
    if (absl::EqualsIgnoreCase(WrittenName(*node), "slot")) {
      slots.try_emplace(AttributeOf(*node, "name"), node);
    }
    const absl::Span<GumboNode*> children = ChildrenOf(*node);
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      if ((*child)->type == GUMBO_NODE_ELEMENT) pending.push_back(*child);
    }
  }
  return slots;
}

void SetChildren(GumboNode& element, const std::vector<GumboNode*>& children, Arena& arena) {
  GumboNode** copy = std::pmr::polymorphic_allocator<GumboNode*>(&arena).allocate(children.size());
  std::copy(children.begin(), children.end(), copy);
  const auto length = static_cast<unsigned>(children.size());
  element.v.element.children = {reinterpret_cast<void**>(copy), length, length};
}

// Moves the children of a shadow host into their slots. Those without one stay, after the shadow
// tree: they are hidden, and hidden text counts.
void FillSlots(GumboNode& host, Arena& arena) {
  const absl::Span<GumboNode*> children = ChildrenOf(host);
  const auto root = std::find_if(children.begin(), children.end(), IsShadowRoot);
  if (root == children.end()) return;
  const auto slots = FindSlots(**root);
  absl::flat_hash_map<GumboNode*, std::vector<GumboNode*>> children_by_parent = {{&host, {*root}}};
  for (GumboNode* child : children) {
    if (child == *root || child->type == GUMBO_NODE_COMMENT) continue;
    const auto slot = slots.find(AttributeOf(*child, "slot"));
    children_by_parent[slot == slots.end() ? &host : slot->second].push_back(child);
  }
  for (const auto& [parent, assigned] : children_by_parent) SetChildren(*parent, assigned, arena);
}

ElementKind KindOfKnown(GumboTag tag) {
  static const auto kinds = [] {
    std::array<ElementKind, GUMBO_TAG_UNKNOWN> table;
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = KindOf(gumbo_normalized_tagname(static_cast<GumboTag>(i)));
    }
    return table;
  }();
  return kinds[tag];
}

Namespace NamespaceOf(const GumboElement& element) {
  if (element.tag_namespace == GUMBO_NAMESPACE_HTML) return Namespace::kHtml;
  return element.tag_namespace == GUMBO_NAMESPACE_SVG ? Namespace::kSvg : Namespace::kMathMl;
}

// Plays the nodes of one parse. That of a <noscript> has its own, which never has a further one.
class TreeWalk {
 public:
  // `input` starts at `offset` in the document.
  TreeWalk(const GumboInput& input, size_t offset, Arena& arena, DocumentEvents& events)
      : input_(input), offset_(offset), arena_(arena), events_(events) {}

  absl::Status Play(absl::Span<GumboNode*> nodes) {
    // For each open element, the siblings that follow it.
    std::vector<absl::Span<GumboNode*>> following;
    while (!nodes.empty() || !following.empty()) {
      if (nodes.empty()) {
        events_.Close();
        nodes = following.back();
        following.pop_back();
        continue;
      }
      GumboNode& node = *nodes.front();
      nodes.remove_prefix(1);
      repaired_.clear();
      if (IsElement(node)) {
        RETURN_IF_ERROR(Open(node));
        FillSlots(node, arena_);
        following.push_back(nodes);
        nodes = ChildrenOf(node);
      } else if (node.type != GUMBO_NODE_COMMENT) {
        events_.Text(Valid(node.v.text.text));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Open(const GumboNode& node) {
    const GumboElement& parsed = node.v.element;
    Element element = {.space = NamespaceOf(parsed),
                       .attributes = ReadAttributes(parsed),
                       .offset = offset_ + parsed.start_pos.offset};
    const GumboInput::Original* original = FindOriginal(node);
    if (original != nullptr || parsed.tag == GUMBO_TAG_UNKNOWN) {
      const absl::string_view name = original != nullptr ? original->name : WrittenName(node);
      name_.assign(name.data(), name.size());
      absl::AsciiStrToLower(&name_);
      element.name = name_;
      element.kind = KindOf(name_);
    } else {
      element.name = gumbo_normalized_tagname(parsed.tag);
      element.kind = KindOfKnown(parsed.tag);
    }
    events_.Open(element);
    if (original == nullptr || original->content.empty()) return absl::OkStatus();
    return PlayNoscript(original->content, element.offset);
  }

  const GumboInput::Original* FindOriginal(const GumboNode& node) const {
    const GumboTag tag = node.v.element.tag;
    if (tag != GUMBO_TAG_NOFRAMES && tag != GUMBO_TAG_HGROUP) return nullptr;
    const auto found =
        input_.renamed.find(static_cast<size_t>(WrittenName(node).data() - input_.html.data()));
    return found == input_.renamed.end() ? nullptr : &found->second;
  }

  absl::Status PlayNoscript(absl::string_view content, size_t offset) {
    const std::string document = absl::StrCat("<body>", content);
    ASSIGN_OR_RETURN(const GumboInput input, PrepareForGumbo(document, {.scripting = false}));
    for (const GumboNode* child : ChildrenOf(*Parse(input.html, arena_))) {
      if (IsElement(*child) && child->v.element.tag == GUMBO_TAG_BODY) {
        return TreeWalk(input, offset, arena_, events_).Play(ChildrenOf(*child));
      }
    }
    return absl::OkStatus();
  }

  absl::Span<const Attribute> ReadAttributes(const GumboElement& element) {
    attributes_.clear();
    for (unsigned i = 0; i < element.attributes.length; ++i) {
      const auto& attribute = *static_cast<const GumboAttribute*>(element.attributes.data[i]);
      // Gumbo drops the prefix of "xlink:href", which would then pass for "href".
      if (attribute.attr_namespace != GUMBO_ATTR_NAMESPACE_NONE) continue;
      attributes_.push_back({attribute.name, Valid(attribute.value)});
    }
    return attributes_;
  }

  // A numeric character reference that overflows comes out of Gumbo as an arbitrary byte.
  absl::string_view Valid(absl::string_view text) {
    return base::IsValidUtf8(text) ? text : repaired_.emplace_back(base::RepairUtf8(text));
  }

  const GumboInput& input_;
  size_t offset_;
  Arena& arena_;
  DocumentEvents& events_;

  // What the current event's views point into.
  std::string name_;
  std::vector<Attribute> attributes_;
  std::deque<std::string> repaired_;
};

}  // namespace

absl::Status ReadWithGumbo(absl::string_view html, bool is_xhtml, DocumentEvents& events) {
  ASSIGN_OR_RETURN(const GumboInput input, PrepareForGumbo(html, {.is_xhtml = is_xhtml}));
  thread_local const auto first_block = std::make_unique_for_overwrite<char[]>(kFirstBlockBytes);
  Arena arena(first_block.get(), kFirstBlockBytes);
  GumboNode* root = Parse(input.html, arena);
  events.HeadWrittenUpTo(input.written_head_end);
  return TreeWalk(input, 0, arena, events).Play({&root, 1});
}

}  // namespace parallax::extractor
