use proptest::prelude::*;

use super::*;

const FIXTURES: [&str; 3] = [
    include_str!("../../../../tests/fixtures/run-v1.json"),
    include_str!("../../../../tests/fixtures/run-v2-rules.json"),
    include_str!("../../../../tests/fixtures/run-v2-trial.json"),
];

#[test]
fn every_version_is_written_as_it_is_read() {
    for fixture in FIXTURES {
        assert_eq!(to_json(&from_json(fixture.as_bytes()).unwrap()), fixture);
    }
}

fn assert_damaged(fixture: &str, change: fn(&mut Stored)) {
    let mut file: Stored = serde_json::from_str(fixture).unwrap();
    change(&mut file);
    file.checksum = file.expected_checksum();
    let error = from_json(&serde_json::to_vec(&file).unwrap()).unwrap_err();
    assert!(matches!(error, FileError::Damaged(_)), "{error}");
}

#[test]
fn a_right_checksum_does_not_excuse_wrong_values() {
    let changes: [fn(&mut Stored); 10] = [
        |file| file.counts[0].count.0 += 1,
        |file| file.counts[0].count.0 = u64::MAX,
        |file| file.counts[1].score = Some(u32::MAX),
        |file| file.counts[1].outcome = Some(4096),
        |file| file.done[0].end.0 = u64::MAX,
        |file| file.hold = Some(0),
        |file| file.turns = None,
        |file| file.shard = Some(0),
        |file| file.shard_count = Some(u32::MAX),
        |file| file.format_version = 3 - file.format_version,
    ];
    for fixture in FIXTURES {
        changes.into_iter().for_each(|change| assert_damaged(fixture, change));
    }
    assert_damaged(FIXTURES[1], |file| file.counts[1].outcome = Some(4000));
    assert_damaged(FIXTURES[2], |file| {
        file.experiment = Some(Identity::Trial(String::new()));
    });
}

proptest! {
    #![proptest_config(crate::seeded(6000))]

    #[test]
    fn a_changed_byte_is_refused_or_changes_nothing(
        fixture in prop::sample::select(&FIXTURES[..]),
        position: prop::sample::Index,
        byte in prop_oneof![any::<u8>(), b'0'..=b'9'],
    ) {
        let mut bytes = fixture.as_bytes().to_vec();
        *position.get_mut(&mut bytes) = byte;
        if let Ok(run) = from_json(&bytes) {
            prop_assert_eq!(run, from_json(fixture.as_bytes()).unwrap());
        }
    }
}
