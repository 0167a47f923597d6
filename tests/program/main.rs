//! Tests that run the real `pigsim`.

mod batch;
mod check;
mod errors;
mod manual;
mod merge;
mod reference;
mod reports;
mod rps;
mod run_files;
mod sandbox;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;
