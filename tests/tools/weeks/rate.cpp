// A project's own shared library, which is built once for each week.
extern "C" double weekly_rate() { return WEEK; }
