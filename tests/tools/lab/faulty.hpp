// A model with the faults that users really make, one at a time.
#pragma once

#include <lockstep/model/model.hpp>

lockstep::Model faulty_model();
