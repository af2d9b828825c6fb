// Grids, planes, turtles, networks and layers, for the models that need them.
#pragma once

#include <lockstep/kernel.hpp>
#include <lockstep/spaces/grid.hpp>
#include <lockstep/spaces/layer.hpp>
#include <lockstep/spaces/network.hpp>
#include <lockstep/spaces/turtles.hpp>
