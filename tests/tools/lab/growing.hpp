// Models whose records are hard to store or to query.
#pragma once

#include <lockstep/kernel.hpp>

/// Has rows in every table, with births, deaths and a sparse role.
lockstep::Model office_model();

/// Its one field has another type or spelling in each week.
lockstep::Model evolving_model();
