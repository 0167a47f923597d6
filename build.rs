//! Records how the program was built, for `pigsim bench` to report.

use std::env::var;
use std::process::Command;

fn main() {
    let version = Command::new(var("RUSTC").unwrap_or("rustc".into()))
        .arg("--version")
        .output();
    let version = version.map(|output| output.stdout).unwrap_or_default();
    let [target, profile, level] = ["TARGET", "PROFILE", "OPT_LEVEL"]
        .map(|name| var(name).unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-env=PIGSIM_COMPILER={}",
        String::from_utf8_lossy(&version).trim()
    );
    println!("cargo::rustc-env=PIGSIM_TARGET={target}");
    println!("cargo::rustc-env=PIGSIM_PROFILE={profile}");
    println!("cargo::rustc-env=PIGSIM_OPT_LEVEL={level}");
}
