// The files of page/, and Chart.js, which the build embeds.
#pragma once

namespace lockstep::page::assets {

extern const char* const html;
extern const char* const style;
extern const char* const script;
extern const char* const chart;

}  // namespace lockstep::page::assets
