// Text that stays text in XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace skew {

// For an element, or an attribute in double quotes. It is valid UTF-8 without the control
// characters that XML cannot hold at all.
std::string markup_text(std::string_view text);

// Whether a user's link may be followed. Any other, such as `javascript:`, is only shown.
bool is_web_address(std::string_view link);

}  // namespace skew
