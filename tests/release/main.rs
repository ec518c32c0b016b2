//! What release 0.1.0 (commit b9b8de8) did, which every later release must still do.
//!
//! If a test here fails, change the code and not the record. The exceptions are a result that was
//! wrong, and the wording in `transcripts/text.txt`.
//!
//! `files` holds inputs, and files that the release stored. Its other stored files are tested beside
//! their features, under names that end in `-v1`. `tests/python/test_release.py` covers Python.

#[cfg(unix)] // The transcripts are lines for `sh`. `.ci/emulate` replays them with the Windows program.
mod commands;
mod library;
