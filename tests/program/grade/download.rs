//! Whose each file is, in the downloads of each site.

use std::io::Write;

use super::{assert_says, programs, solution};
use crate::sandbox::{Sandbox, has};

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The student, the id and the points of each row.
fn rows(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let row = |one: &serde_json::Value| {
        let [student, id] =
            ["student", "id"].map(|key| one[key].as_str().unwrap_or("-"));
        format!("{student} {id} {}", one["points"].as_f64().unwrap())
    };
    programs(sandbox, &format!("{args} --turns 100 --late 50%"))
        .iter()
        .map(row)
        .collect()
}

/// Grades the files as a zip file, as a folder, and as a zip file of that.
fn assert_rows(files: &[(&str, &[u8])], expected: &[&str]) -> Option<Sandbox> {
    let sandbox = has("g++").then(Sandbox::new)?;
    sandbox.write("class.zip", zip(files));
    let inner: Vec<_> = files
        .iter()
        .map(|(name, bytes)| (format!("class/{name}"), *bytes))
        .collect();
    for (name, bytes) in &inner {
        std::fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
        sandbox.write(name, bytes);
    }
    sandbox.write(
        "wrapped.zip",
        zip(&Vec::from_iter(inner.iter().map(|(n, b)| (&**n, *b)))),
    );
    for args in ["class.zip", "class", "wrapped.zip"] {
        assert_eq!(rows(&sandbox, args), expected, "{args}");
    }
    Some(sandbox)
}

#[test]
fn canvas_s_students_each_get_a_row() {
    let (right, broken) = (solution().into_bytes(), b"int main() { oops }");
    let split = solution()
        .replace("srand(SEED);", "start();")
        .replace("int main", "#include \"start.h\"\nint main");
    let own_zip =
        zip(&[("pig/main.cpp", &right), ("__MACOSX/pig/._main.cpp", broken)]);
    let files: [(&str, &[u8]); 12] = [
        ("anon_x7Kp2_90_main.cpp", &right),
        ("de_la_a_11_91_main.cpp", broken),
        ("de_la_a_11_92_main-1.cpp", &right),
        ("b_LATE_12_93_my_2_3_pig.cpp", &right),
        ("学生_13_94_pig.zip", &own_zip),
        ("d_14_text.html", b"<p>Sorry</p>"),
        ("e_15_95_main.cpp", split.as_bytes()),
        ("e_15_96_start-2.h", b"void start();"),
        (
            "e_15_97_start.cpp",
            b"#include <cstdlib>\nvoid start() { srand(1000); }",
        ),
        ("f_16_98_pig.zip", b"not a zip"),
        ("notes.pdf", b"%PDF"),
        (".DS_Store", b""),
    ];
    let expected = [
        "anon x7Kp2 12",
        "b 12 6",
        "d 14 0",
        "de_la_a 11 12",
        "e 15 12",
        "f 16 0",
        "学生 13 12",
        "- - 0",
    ];
    let Some(sandbox) = assert_rows(&files, &expected) else { return };
    let names = files[..10].iter().map(|file| format!("class/{} ", file.0));
    assert_eq!(rows(&sandbox, &names.collect::<String>()), expected[..7]);

    sandbox.run("grade class.zip --feedback notes --turns 1").exits(1);
    assert_eq!(std::fs::read_dir(sandbox.path("notes")).unwrap().count(), 8);
    assert!(sandbox.read("notes/d_14.txt").contains("no file was handed in"));
    assert!(
        sandbox.read("notes/f_16.txt").contains("pig.zip cannot be opened")
    );
}

#[test]
fn moodle_s_and_blackboard_s_students_each_get_a_row() {
    let (right, broken) = (solution().into_bytes(), b"int main() { oops }");
    assert_rows(
        &[
            ("Student A_21_assignsubmission_file_/main.cpp", &right),
            ("Student B_22_assignsubmission_file/main.cpp", &right),
            ("Student C_23_assignsubmission_file_main.cpp", &right),
            ("Student D_24_assignsubmission_onlinetext_/text.html", b""),
        ],
        &[
            "Student A 21 12",
            "Student B 22 12",
            "Student C 23 12",
            "Student D 24 0",
        ],
    );
    assert_rows(
        &[
            ("Lab_1_s_a_attempt_2026-01-30-10-00-00_main.cpp", broken),
            ("Lab_1_s_a_attempt_2026-01-31-23-59-59_pig.cpp", &right),
            (
                "Lab_1_s_a_attempt_2026-01-31-23-59-59.txt",
                b"Name: Student A (s_a)\n",
            ),
            ("Lab_1_sb_attempt_2026-01-30-10-00-00_main.cpp", &right),
            ("Lab_1_sb_attempt_2026-01-31-10-00-00.txt", b""),
        ],
        &["Student A s_a 12", "sb sb 0"],
    );
}

#[test]
fn folders_are_students_and_so_are_several_files_with_a_main() {
    let (right, broken) = (solution().into_bytes(), b"int main() { oops }");
    assert_rows(
        &[
            ("a/src/main.cpp", &right),
            ("a/tests/test.cpp", broken),
            ("a/.git/main.cpp", broken),
            ("b/README.md", b""),
            ("c/pig.cpp", &right),
        ],
        &["a a 12", "b b 0", "c c 12"],
    );
    assert_rows(&[("a.cpp", &right), ("b.cpp", broken)], &["- - 12", "- - 0"]);
}

#[test]
fn a_zip_past_a_limit_is_refused_and_a_student_s_spoils_no_other() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (0..20_001).map(|n| n.to_string()).collect();
    let many: Vec<_> = names.iter().map(|name| (&**name, &b""[..])).collect();
    // The size is read from the list at the end of the file.
    let mut large = zip(&[("main.cpp", b"")]);
    let list = large.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    large[list + 24..][..4].copy_from_slice(&(600u32 << 20).to_le_bytes());
    for (bytes, cause) in [
        (zip(&[("../main.cpp", b"")]), "would lie outside"),
        (zip(&[("/main.cpp", b"")]), "would lie outside"),
        (zip(&[(&("a/".repeat(40) + "b"), b"")]), "more than 32 deep"),
        (zip(&many), "limit of 20,000 files"),
        (large, "larger than the limit"),
    ] {
        sandbox.write("class.zip", &bytes);
        sandbox.run("grade class.zip").refuses(cause);
        sandbox.write("class.zip", zip(&[("a_1_2_pig.zip", &bytes)]));
        assert_says(&programs(&sandbox, "class.zip")[0], cause);
    }
    let nested =
        (0..5).fold(Vec::new(), |inner, _| zip(&[("a_1_2_pig.zip", &inner)]));
    sandbox.write("class.zip", nested);
    assert_says(&programs(&sandbox, "class.zip")[0], "more than 3 deep");
    assert_eq!(sandbox.files(), ["class.zip"]);
}
