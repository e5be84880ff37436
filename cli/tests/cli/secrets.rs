//! No file or message repeats a secret, and no command writes over a backup.

use crate::{Workdir, game};

#[test]
fn a_password_in_an_argument_is_in_no_file_and_no_message() {
    let workdir = Workdir::new();
    workdir.write("a.jsonl", game(&["h2e2"]));
    workdir.ok("import a.jsonl");
    for line in [
        "verify --all --nats nats://ann:hunter2@127.0.0.1:1/a",
        "verify --all --nats nats://hunter2:4222/rest@127.0.0.1:1",
        "verify --all --nats-url nats://ann:hunter2@127.0.0.1:1",
        "verify --all --jobs nats://ann:hunter2@127.0.0.1:1",
        "verify --all nats://ann:hunter2@127.0.0.1:1",
        "worker nats://hunter2@127.0.0.1:1",
        "worker ann:hunter2@127.0.0.1:1",
    ] {
        let ran = workdir.run(line);
        assert!(ran.exit > 1 && !(ran.text() + &ran.err).contains("hunter2"), "{line}: {ran:?}");
        let holder = String::from_utf8(workdir.read(".reprise/holder")).unwrap();
        assert!(holder.starts_with("process ") && !holder.contains("hunter2"), "{holder}");
    }
}

#[test]
fn no_output_replaces_a_backup_or_a_file_of_another_journal() {
    let workdir = Workdir::new();
    workdir.write("a.jsonl", game(&["h2e2"]));
    workdir.ok("import a.jsonl --journal other");
    workdir.ok("journal backup --journal other --out saved");
    for file in ["saved", "other/head"] {
        let before = workdir.read(file);
        for command in ["export a.jsonl --out", "view a.jsonl --out", "trace a.jsonl --out"] {
            let ran = workdir.run(&format!("{command} {file}"));
            assert!(ran.exit == 2 && ran.err.contains(file), "{command} {file}: {ran:?}");
            assert_eq!(workdir.read(file), before);
        }
    }
}
