// A SQLite VFS that goes wrong at one write or sync.
#pragma once

/// Reads LAB_DISK=KIND:N, where N counts writes and syncs from 1. `full` and `broken` fail that
/// one and all later ones, and `hiccup` that one alone. `power` ends the process there, or at its
/// exit, and takes back all or some of what has not been synced.
void install_bad_disk();
