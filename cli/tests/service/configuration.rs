//! The service as a container runs it: options in the environment and a file, mounted secrets, and a shared volume.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::launch::{Launched, refusal};
use crate::process::{Service, Workdir};
use crate::text;

const KEY: &str = "the-key-of-the-backend";
const SECRET: &str = "the secret that signs tokens";

#[test]
fn options_come_from_the_environment_and_a_file_as_windows_saves_it() {
    let workdir = Workdir::new(Some(KEY));
    fs::create_dir(workdir.path("etc é")).unwrap();
    let lines =
        ["\u{feff}journal = 'data'", "listen = '127.0.0.1:0'", "allow = ['duel']", "json = true"];
    workdir.write("etc é/reprise.toml", lines.join("\r\n"));
    let variables = [
        ("REPRISE_CONFIG", "etc é/reprise.toml"),
        ("REPRISE_ALLOW", "xiangqi"),
        ("REPRISE_JOURNAL", ""),
        ("REPRISE_RUN_FUEL", ""),
        ("REPRISE_TOKEN_FILE", ""),
        ("REPRISE_PORT", "tcp://10.0.0.1:7377"),
        ("REPRISE_SERVICE_HOST", "10.0.0.1"),
    ];
    let service = Launched::new(
        workdir
            .command("serve --game-memory 5")
            .envs(variables)
            .env("REPRISE_GAME_MEMORY", "overridden"),
    );
    let backend = service.client(KEY);
    backend.referee("xiangqi", &["ann", "bo"]);
    let duel =
        serde_json::json!({"ruleset": "duel", "custody": "refereed", "players": ["ann", "bo"]});
    assert_eq!(backend.post("/v1/runs", duel).status, 422);
    let refused = backend.attempt("/v1/runs", Some(b"{\"players\": [\"Ren\xe9\"]}")).unwrap();
    assert!(text(&refused.json()["detail"]).contains("not UTF-8"));
    assert!(workdir.path("etc é/data/head").exists() && !workdir.path(".reprise").exists());

    let ran =
        Workdir::finish(workdir.command("rules").envs(variables).env("REPRISE_CONFIG", "none"));
    assert_eq!((ran.exit, ran.out), (0, workdir.ok("rules").out));
}

#[test]
fn a_pipe_is_read_only_once_when_an_argument_is_wrong() {
    let workdir = Workdir::new(None);
    assert!(Command::new("mkfifo").arg(workdir.path("pipe")).status().unwrap().success());
    for (line, text) in
        [("serve --config pipe", "deadline = 5"), ("simulate duel --setup @pipe", "{}")]
    {
        let pipe = workdir.path("pipe");
        let writer = std::thread::spawn(move || fs::write(pipe, text));
        let ran = refusal(&mut workdir.command(&format!("{line} --jsno")));
        assert!(ran.exit == 2 && ran.err.contains("--jsno"), "{ran:?}");
        writer.join().unwrap().unwrap();
    }
}

#[test]
fn secrets_come_from_mounted_files_or_variables_and_stay_out_of_the_journal() {
    let workdir = Workdir::new(None);
    fs::create_dir(workdir.path("..data")).unwrap();
    for (name, secret, mode) in [("key", KEY, 0o644), ("secret", SECRET, 0o444)] {
        let file = format!("..data/{name}");
        workdir.write(&file, format!("\u{feff}{secret}\r\n"));
        fs::set_permissions(workdir.path(&file), Permissions::from_mode(mode)).unwrap();
        symlink(file, workdir.path(name)).unwrap();
    }
    let serve = || workdir.command("serve --listen 127.0.0.1:0 --json");
    let files = [("REPRISE_TOKEN_FILE", "key"), ("REPRISE_TOKEN_SECRET_FILE", "secret")];
    let service = Launched::new(serve().envs(files));
    assert_eq!(service.started["key_in"], "key");
    let duel = service.client(KEY).referee("duel", &["ann", "bo"]);
    let mut list =
        workdir.command(&format!("list --journal none --server {}", text(&service.started["url"])));
    assert!(Workdir::finish(list.envs(files)).out.contains("duel"));
    assert!(
        !workdir.path(".reprise/backend-key").exists()
            && !workdir.path(".reprise/token-secret").exists()
    );
    drop(service);

    let status_of_player = |variables: &[(&str, &str)]| {
        let service = Launched::new(serve().envs(variables.iter().copied()));
        service.client(text(&duel.opened["tokens"][0])).get(&duel.path("/state")).status
    };
    assert_eq!(status_of_player(&[("REPRISE_TOKEN_SECRET", SECRET)]), 200);
    assert_eq!(status_of_player(&[]), 401);
    // The secret means the same in the journal's own file, so an operator can move it from there.
    let of_powershell =
        format!("\u{feff}{SECRET}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [Vec::from(SECRET), of_powershell] {
        workdir.write(".reprise/token-secret", file);
        assert_eq!(status_of_player(&[]), 200);
    }
    assert_eq!(status_of_player(&[("REPRISE_TOKEN_SECRET", "another secret altogether")]), 401);
}

#[test]
fn a_secret_that_cannot_be_used_is_named_but_never_shown() {
    let workdir = Workdir::new(None);
    workdir.write("short", "hunter2\n");
    workdir.write("empty", "\n");
    let assert_refused = |variables: &[(&str, &str)], words: &str| {
        let mut serve = workdir.command("serve --listen 127.0.0.1:0 --nats nats://127.0.0.1:0");
        if variables.iter().any(|(name, _)| name.starts_with("REPRISE_TOKEN_SECRET")) {
            serve.env_remove("REPRISE_TOKEN_SECRET");
        }
        let ran = refusal(serve.envs(variables.iter().copied()));
        assert!(
            ran.exit == 2 && ran.err.contains(words) && !ran.err.contains("hunter2"),
            "{ran:?}"
        );
        assert!(!workdir.path(".reprise").exists());
    };
    for name in
        ["REPRISE_TOKEN", "REPRISE_TOKEN_SECRET", "NATS_USER", "NATS_PASSWORD", "NATS_TOKEN"]
    {
        let file = &format!("{name}_FILE");
        assert_refused(
            &[(name, "hunter2"), (file, "short")],
            &format!("{name} and {file} are both set"),
        );
        assert_refused(&[(file, "hunter2")], &format!("{file} names: No such file"));
        assert_refused(&[(file, "empty")], &format!("{file} names: it is empty"));
    }
    assert_refused(&[("REPRISE_TOKEN_FILE", "short")], "short must have at least 16");
    assert_refused(
        &[("REPRISE_TOKEN_SECRET", "hunter2")],
        "REPRISE_TOKEN_SECRET must have at least 16",
    );

    let variables = [("REPRISE_TOKEN", "hunter2"), ("REPRISE_NATS", "nats://ann:hunter2@host")];
    let help = Workdir::finish(workdir.command("serve --help").envs(variables));
    assert!(help.out.contains("REPRISE_TOKEN_FILE") && !help.out.contains("hunter2"), "{help:?}");
}

/// Changes the modes as Kubernetes does for a pod's `fsGroup`.
fn share_with_group(path: &Path) {
    let added = if path.is_dir() { 0o2770 } else { 0o660 };
    let mode = path.metadata().unwrap().permissions().mode();
    fs::set_permissions(path, Permissions::from_mode(mode | added)).unwrap();
    for entry in path.read_dir().into_iter().flatten() {
        share_with_group(&entry.unwrap().path());
    }
}

#[test]
fn key_files_may_be_open_to_their_group_but_not_to_everyone() {
    let mut service = Service::new();
    let game = service.referee("xiangqi", &["ann", "bo"]);
    game.give(0, "resign".into()).ok();
    let keys = service.get("/.well-known/jwks.json").ok();
    service.kill();

    share_with_group(&service.workdir.path(".reprise"));
    service.workdir.ok(&format!("receipt issue {}", game.id));
    service.restart();
    assert_eq!(service.get("/.well-known/jwks.json").ok(), keys);
    service.bearing(text(&game.opened["tokens"][0])).get(&game.path("/receipt")).ok();
    service.kill();

    for name in ["backend-key", "token-secret", "receipt-key"] {
        let file = service.workdir.path(".reprise").join(name);
        for mode in [0o664, 0o662] {
            fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
            let ran = refusal(&mut service.workdir.command("serve --listen 127.0.0.1:0"));
            assert!(
                ran.exit == 4 && ran.err.contains(name) && ran.err.contains("chmod"),
                "{ran:?}"
            );
        }
        fs::set_permissions(&file, Permissions::from_mode(0o660)).unwrap();
    }
}
