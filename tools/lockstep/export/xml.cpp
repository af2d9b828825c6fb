#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <lockstep/cli/output.hpp>
#include <lockstep/export/xml.hpp>
#include <lockstep/fields/json_text.hpp>

namespace lockstep {

std::string xml_text(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(as_utf8(printable(text)));
}

}  // namespace lockstep
