// A SQLite VFS under which other processes come between this one's file operations.
#pragma once

/// Reads LAB_TIMING. `stop:N` raises SIGSTOP before the Nth operation on a file, lock or shared
/// memory. `race` has another program empty the log just before each checkpoint, and write to the
/// table `notes` during and after it. `lockless` makes SQLite's kind of lock do nothing, which is
/// how the locks of another host look.
void install_bad_timing();
