#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <lockstep/cli/output.hpp>
#include <lockstep/export/xml.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {

std::string xml_text(std::string_view text) {
  // Writing it as JSON replaces the bytes that are not UTF-8.
  const Report printable = to_text(schema::Value(std::string(text)));
  return boost::property_tree::xml_parser::encode_char_entities(
      Report::parse(to_text(printable)).get<std::string>());
}

}  // namespace lockstep
