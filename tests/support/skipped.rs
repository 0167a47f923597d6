use std::io::Write;

/// Says that a test is skipped, past the harness, which would keep it quiet.
pub fn skipped(why: &str) {
    let line = format!("skipped: {why}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether `test` can run. Where `PIGSIM_TEST_OPENCL` is set, it must.
#[cfg(feature = "gpu")]
pub fn has_opencl(test: &str, found_a_device: bool) -> bool {
    if !found_a_device {
        assert!(std::env::var_os("PIGSIM_TEST_OPENCL").is_none());
        skipped(&format!("{test} on OpenCL, as there is no device"));
    }
    found_a_device
}
