// Everything that a watcher type of your own needs, or a program that records a simulation itself.
#pragma once

#include <lockstep/recorder/recorder.hpp>
#include <lockstep/watchers/role_fields.hpp>
#include <lockstep/watchers/watcher_type.hpp>
