#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <lockstep/analysis/exports/xml.hpp>
#include <lockstep/common/output.hpp>
#include <lockstep/values/fields/json_text.hpp>

namespace lockstep::detail {

std::string xml_text(std::string_view text) {
  std::string legal = as_utf8(printable(text));
  // Besides control characters, these are all that UTF-8 can hold and XML cannot.
  boost::replace_all(legal, "\uFFFE", "\\ufffe");
  boost::replace_all(legal, "\uFFFF", "\\uffff");
  return boost::property_tree::xml_parser::encode_char_entities(legal);
}

}  // namespace lockstep::detail
