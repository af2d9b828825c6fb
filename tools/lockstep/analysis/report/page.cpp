#include <boost/algorithm/string/replace.hpp>
#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/common/assets.hpp>
#include <ostream>

namespace lockstep::detail::page {

void write(const Report& data, std::ostream& out) {
  // With no < in it, no text can end its script element.
  const std::string json = boost::replace_all_copy(to_text(data), "<", "\\u003c");
  std::string_view rest = assets::html;
  for (const auto& [mark, content] :
       {std::pair<std::string_view, std::string_view>{"@style@", assets::style},
        {"@data@", json},
        {"@chart@", assets::chart},
        {"@script@", assets::script}}) {
    const std::size_t at = rest.find(mark);
    out << rest.substr(0, at) << content;
    rest.remove_prefix(at + mark.size());
  }
  out << rest;
}

}  // namespace lockstep::detail::page
