use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases in every run.
pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1000);
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}
