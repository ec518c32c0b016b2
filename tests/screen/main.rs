//! `scan` and `drive`. The tests in `games` and `guards` need Xvfb and the games; `.ci/steps/screen.sh`
//! installs those and runs them.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)] // It needs an X server.
mod desktop;
#[cfg(unix)] // It needs an X server.
mod games;
#[cfg(unix)] // It needs an X server.
mod guards;
mod paint;
mod scan;
mod skins;
