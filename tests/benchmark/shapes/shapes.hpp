// Models of awkward shapes, written as a user would. Each has the one parameter `size`.
#pragma once

#include <lockstep/kernel.hpp>
#include <vector>

std::vector<lockstep::Model> shapes();
