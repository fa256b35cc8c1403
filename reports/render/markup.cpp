#include "reports/render/markup.h"

#include <algorithm>

#include "base/json.h"

namespace skew {

std::string markup_text(std::string_view text) {
  std::string valid = Json::parse(to_line(text));
  // U+FFFE and U+FFFF are no characters of XML either.
  for (const std::string_view forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (size_t at = 0; (at = valid.find(forbidden, at)) != std::string::npos;) {
      valid[at + 2] = '\xbd';
    }
  }
  std::string escaped;
  for (const char letter : valid) {
    if (std::string_view("<>&\"\n\t").find(letter) != std::string_view::npos) {
      escaped += formatted("&#{};", static_cast<int>(letter));
    } else {
      escaped += static_cast<unsigned char>(letter) < 0x20 ? ' ' : letter;
    }
  }
  return escaped;
}

bool is_web_address(std::string_view link) {
  return (link.starts_with("https://") || link.starts_with("http://")) &&
         std::ranges::none_of(link, [](unsigned char byte) {
           return byte <= ' ' || std::string_view("<>\"\\|`").find(static_cast<char>(byte)) !=
                                     std::string_view::npos;
         });
}

}  // namespace skew
