#ifndef PARALLAX_WEB_ENCODING_ENCODING_LABEL_H_
#define PARALLAX_WEB_ENCODING_ENCODING_LABEL_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace parallax::web {

// An encoding of the WHATWG Encoding Standard.
struct Encoding {
  enum class Form : uint8_t {
    kUtf8,
    kUtf16,
    kSingleByte,
    kBig5,
    kEucJp,
    kEucKr,
    kGb18030,
    kIso2022Jp,
    kShiftJis,
    kReplacement,
  };

  absl::string_view name;
  Form form;
  // ICU's nearest converter; null if it has none.
  const char* converter;
  // The labels other than the name, separated by spaces.
  absl::string_view labels;
};

// The encoding with this name or label, in any case, or null. It has static storage.
const Encoding* FindEncoding(absl::string_view label);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ENCODING_ENCODING_LABEL_H_
