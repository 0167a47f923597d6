//! The `pigsim` program.

fn main() -> std::process::ExitCode {
    pigsim::cli::main()
}
