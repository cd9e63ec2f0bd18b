#include "fetcher/http/headers.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace parallax::fetcher {
namespace {

bool DescribesBytes(absl::string_view name) {
  return name == "content-type" || name == "content-length" || name == "content-encoding" ||
         name == "content-range" || name == "transfer-encoding";
}

}  // namespace

absl::string_view HeaderValue(const Headers& headers, absl::string_view name) {
  for (const internal::Header& header : headers) {
    if (absl::EqualsIgnoreCase(header.name(), name)) return header.value();
  }
  return "";
}

std::string HeaderList(const Headers& headers, absl::string_view name) {
  std::string list;
  for (const internal::Header& header : headers) {
    if (!absl::EqualsIgnoreCase(header.name(), name)) continue;
    absl::StrAppend(&list, list.empty() ? "" : ",", header.value());
  }
  return list;
}

void AddHeader(Headers& headers, absl::string_view name, absl::string_view value) {
  internal::Header& header = *headers.Add();
  header.set_name(name.data(), name.size());
  header.set_value(value.data(), value.size());
}

void RemoveHeader(Headers& headers, absl::string_view name) {
  const auto named = [name](const internal::Header& header) {
    return absl::EqualsIgnoreCase(header.name(), name);
  };
  headers.erase(std::remove_if(headers.begin(), headers.end(), named), headers.end());
}

void SetHeader(Headers& headers, absl::string_view name, absl::string_view value) {
  RemoveHeader(headers, name);
  AddHeader(headers, name, value);
}

Headers ValidatorsOf(const Headers& stored) {
  Headers validators;
  if (const absl::string_view tag = HeaderValue(stored, "etag"); !tag.empty()) {
    AddHeader(validators, "If-None-Match", tag);
  }
  if (const absl::string_view date = HeaderValue(stored, "last-modified"); !date.empty()) {
    AddHeader(validators, "If-Modified-Since", date);
  }
  return validators;
}

void MergeNotModified(const Headers& fresh, Headers& stored) {
  for (const internal::Header& header : fresh) {
    if (!DescribesBytes(header.name())) RemoveHeader(stored, header.name());
  }
  for (const internal::Header& header : fresh) {
    if (!DescribesBytes(header.name())) *stored.Add() = header;
  }
}

bool IsRedirect(int status_code) {
  return (status_code >= 301 && status_code <= 303) || status_code == 307 || status_code == 308;
}

}  // namespace parallax::fetcher
