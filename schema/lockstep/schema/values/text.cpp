#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

std::size_t valid_length(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const start = next;
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end())))
      return start - text.begin();
  }
  return text.size();
}

}  // namespace

std::string identifier(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

std::string folded(std::string_view name) {
  return boost::to_lower_copy(std::string(name), std::locale::classic());
}

bool is_utf8(std::string_view text) { return valid_length(text) == text.size(); }

std::string readable(std::string_view text) {
  std::string out;
  for (std::size_t length = 0; (length = valid_length(text)) < text.size();
       text.remove_prefix(length + 1)) {
    out.append(text.substr(0, length))
        .append(fmt::format("\\x{:02x}", static_cast<unsigned char>(text[length])));
  }
  return out.append(text);
}

}  // namespace lockstep::detail::schema
