//! A service from its first start, while a client plays.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use super::Recording;
use crate::process::{Running, checked_head, reprise};
use crate::runs::{self, GAME};
use crate::trials::{Outcome, Trials, ensure};

/// The test starts a copy of itself as the process that runs the service and its client. This variable tells it so.
const OPERATOR: &str = "REPRISE_TRIAL_SERVICE";
const SECRETS: [&str; 3] = ["receipt-key", "backend-key", "token-secret"];

/// Runs the service and its client, if this process is to.
pub(super) fn is_child() -> bool {
    env::var(OPERATOR).map(|_| play(Path::new("."), 3).unwrap()).is_ok()
}

/// Starts the service, has some runs played, and kills it.
fn play(folder: &Path, runs: u32) -> Outcome {
    let mut serve = reprise(folder, "--journal j --json serve --listen 127.0.0.1:0");
    serve.env("XDG_STATE_HOME", std::path::absolute(folder.join("state")).unwrap());
    let mut service = Running::start(serve);
    let mut started = None;
    service.until(|out| {
        started = serde_json::from_slice::<Value>(out).ok();
        started.is_some()
    })?;
    let Some(url) = started.as_ref().and_then(|it| it["url"].as_str()) else {
        return Err(format!("the service has ended with {}", service.kill()));
    };
    let mut client =
        reprise(folder, &format!("--json simulate {GAME} --runs {runs} --server {url}"));
    client.env("REPRISE_TOKEN", fs::read_to_string(folder.join("j/backend-key")).unwrap().trim());
    let ended = Running::start(client).wait()?;
    ensure!(ended.status.success(), "the client has ended with {ended}");
    Ok(())
}

pub(super) fn suffer(trials: &mut Trials) {
    let top = tempfile::tempdir().unwrap();
    let mut operator = Command::new(env::current_exe().unwrap());
    operator.args(["--ignored", "--exact", "power_cuts::nothing_acknowledged_is_lost", "-q"]);
    operator.env(OPERATOR, "1");
    let recording = Recording::make(top.path(), &[operator]);
    let secrets = |folder: &Path| SECRETS.map(|name| fs::read(folder.join("j").join(name)).ok());
    let whole = runs::held(&top.path().join("j")).unwrap();
    recording.suffer(trials, "a service", |folder, printed| {
        play(folder, 1)?;
        let has_started = printed.contains("\"url\"");
        ensure!(!has_started || secrets(folder) == secrets(top.path()), "a secret has changed");
        ensure!(!folder.join("j/restored").exists(), "the journal is taken for an old copy");
        let held = runs::held(&folder.join("j"))?;
        for (id, log) in whole.iter().filter(|(id, _)| printed.contains(&id.to_string())) {
            ensure!(held.get(id) == Some(log), "run {id:.12} was acknowledged, and is lost");
        }
        checked_head(folder, "j").map(drop)
    });
}
