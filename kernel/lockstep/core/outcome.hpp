// What became of a request to the organisation or the post.
#pragma once

#include <array>
#include <cstdint>

namespace lockstep {

enum class Outcome : std::uint8_t {
  ok,
  no_such_group,
  no_such_role,
  group_exists,
  already_a_member,
  role_already_held,
  role_not_held,
  not_a_member,
  access_denied,
  no_recipient,
  dead_address,
};

constexpr auto enum_names(Outcome /*tag*/) {
  return std::array{"ok",
                    "no such group",
                    "no such role",
                    "group exists",
                    "already a member",
                    "role already held",
                    "role not held",
                    "not a member",
                    "access denied",
                    "no recipient",
                    "dead address"};
}

}  // namespace lockstep
