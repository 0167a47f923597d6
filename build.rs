//! Writes the gates of the common dice out as code, and records how the program
//! was built, for `pigsim bench` to report.

#[path = "src/pig"]
mod pig {
    pub mod faces;
    #[path = "kernel/general/synthesis.rs"]
    pub mod synthesis;
}

use std::env::var;
use std::process::Command;

use pig::faces::{Tables, compiled};
use pig::synthesis::{FIRST_WORD, Gate, Kind, synthesise};

/// A loop that draws and decodes a block. Wire n is the variable `wn`.
fn block(die: &Tables) -> String {
    let (gates, results) = synthesise(die, true);
    let first_gate = FIRST_WORD + die.words as usize;
    let draws = (FIRST_WORD..first_gate).step_by(3).map(|n| {
        format!("let [w{n}, w{}, w{}] = V::draw(generator);", n + 1, n + 2)
    });
    let gates = (first_gate..).zip(gates).map(|(n, gate)| {
        let Gate { kind, inputs: [a, b, c] } = gate;
        match kind {
            Kind::And => format!("let w{n} = w{a} & w{b};"),
            Kind::Or => format!("let w{n} = w{a} | w{b};"),
            Kind::Xor => format!("let w{n} = w{a} ^ w{b};"),
            Kind::AndNot => format!("let w{n} = w{a} & !w{b};"),
            Kind::Select => format!("let w{n} = select(w{c}, w{a}, w{b});"),
        }
    });
    let rows = results.len();
    let stores =
        (0..).zip(results).map(|(k, n)| format!("rows[{k}][i] = w{n};"));
    let body = Vec::from_iter(draws.chain(gates).chain(stores)).join("\n");
    format!("let rows = &mut rows[..{rows}];\nfor i in 0..BLOCK {{\n{body}\n}}")
}

fn draw_compiled() -> String {
    let dice = compiled().map(|faces| block(&Tables::of(&faces)));
    let arm = |(index, code)| format!("{index} => {{\n{code}\n}}\n");
    let arms: String = dice.into_iter().enumerate().map(arm).collect();
    format!(
        "#[inline(always)]
        #[allow(unused_variables, clippy::needless_range_loop)]
        fn draw_compiled<V: Vector>(
            die: usize,
            generator: &mut V::Generator,
            rows: &mut [Row<V>],
        ) {{
            let (w0, w1) = (V::splat(0), V::splat(!0));
            match die {{ {arms} _ => unreachable!() }}
        }}"
    )
}

fn main() {
    let directory = std::env::var_os("OUT_DIR").expect("cargo sets it");
    let path = std::path::Path::new(&directory).join("draw_compiled.rs");
    std::fs::write(path, draw_compiled()).expect("the directory is writable");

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
