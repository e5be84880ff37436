//! An operator's commands, through a service and on a journal that none holds.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::moderation::win;
use crate::offline::abandoned;
use crate::process::{Ran, Service, Workdir};
use crate::{each, fields, list, text};

#[track_caller]
fn answer(workdir: &Workdir, line: &str) -> Value {
    workdir.ok(&format!("{line} --json")).lines().remove(0)
}

/// Runs a command whose last argument may hold anything.
#[track_caller]
fn about(workdir: &Workdir, line: &str, name: &str) -> Ran {
    let ran = Workdir::finish(workdir.command(line).args(["--", name]));
    assert_eq!(ran.exit, 0, "{line} {name}: {ran:?}");
    ran
}

#[track_caller]
fn refused(workdir: &Workdir, line: &str, why: &str) {
    let ran = workdir.run(line);
    assert!(ran.exit == 2 && ran.err.contains(why), "{line}: {ran:?}");
}

#[test]
fn a_moderator_annuls_and_bans_from_afar_but_cannot_erase() {
    let service = Service::new();
    let run = win(&service, ["ann", "bo"]).id.clone();
    let key = service.workdir.ok("key create dana --role moderator").out;
    let dana = Workdir::new(Some(key.trim()));
    let remote = |line: &str| format!("{line} --server {}", service.url);
    let ratings = || each(list(&answer(&dana, &remote("ladder xiangqi"))["entries"]), "rating");

    let preview = dana.ok(&remote(&format!("annul {run:.8} --reason collusion --preview"))).out;
    assert!(
        preview.starts_with("1 run would be annulled") && preview.contains("1016"),
        "{preview}"
    );
    assert_eq!(ratings(), json!([1016, 984]));
    dana.ok(&remote(&format!("annul {run} --reason collusion")));
    assert_eq!(service.standing("ann", "xiangqi", "refereed")[0], 1000);
    assert_eq!(answer(&service.workdir, "list")["annulled"], true);
    assert!(service.workdir.ok("list").out.contains("annulled"));
    assert!(service.workdir.ok(&format!("receipt issue {run}")).err.contains("is annulled"));
    dana.ok(&remote(&format!("annul {run} --undo --reason appeal&more")));

    dana.ok(&remote("player ban bo --reason spam --for 7d"));
    assert_eq!(ratings(), json!([1016]));
    assert!(dana.ok(&remote("player show bo")).out.starts_with("bo is banned from"));
    assert_eq!(dana.ok(&remote("player unban bo")).out, "bo is no longer banned\n");
    refused(&dana, &remote("player erase bo --yes"), "[forbidden]");
    let trail = dana.ok(&remote("audit --json --limit 4")).lines();
    assert_eq!(each(&trail, "reason"), json!([null, "spam", "appeal&more", "collusion"]));
    assert!(trail.iter().all(|action| action["by"]["name"] == "dana"));

    service.workdir.ok(&format!("key revoke {}", text(&trail[0]["by"]["id"])));
    assert!(service.workdir.ok("key list").out.contains("dana"));
    refused(&dana, &remote("audit"), "[key_revoked]");
}

#[test]
fn any_name_can_be_given_and_none_controls_the_terminal() {
    let service = Service::new();
    let workdir = &service.workdir;
    for name in ["a/b", "50%41", "who?#", "two words+", ".", "..", "-x", "王明", "\u{202e}evil"] {
        win(&service, [name, "bo"]);
        let shown = about(workdir, "player show --json", name).lines().remove(0);
        assert_eq!(shown["player"], name);
        let played = list(&shown["ladders"]).iter().filter(|ladder| ladder["finished"] == 1);
        assert_eq!(played.count(), 1, "{name}");
        let mut ladder = workdir.command("ladder xiangqi --around 0");
        let table = Workdir::finish(ladder.arg(format!("--player={name}"))).out;
        assert!(
            table.ends_with(&format!("  {}\n", name.replace('\u{202e}', "\\u{202e}"))),
            "{table}"
        );
        assert_eq!(
            about(workdir, "player ban --reason test --json", name).lines()[0]["player"],
            name
        );
        assert_eq!(list(&about(workdir, "player export", name).lines()[0]["runs"]).len(), 1);
        assert_eq!(about(workdir, "player erase --yes --json", name).lines()[0]["runs"], 1);
    }
}

#[test]
fn passes_tokens_seasons_challenges_and_webhooks_have_commands() {
    let service = Service::new();
    let workdir = &service.workdir;
    let pass = workdir.ok("pass issue ann --ruleset autobattler --for 2h --reason test").out;
    let me = |token: &str| service.bearing(token.trim()).get("/v1/me");
    assert_eq!(me(&pass).ok()["player"], "ann");
    workdir.ok(&format!("pass revoke {}", text(&answer(workdir, "player passes ann")["id"])));
    me(&pass).is(401, "pass_revoked");

    let run = service.referee("xiangqi", &["ann", "bo"]);
    let token = workdir.ok(&format!("token reissue {} 1", run.id)).out;
    me(&token).ok();
    run.seat(1).get("/v1/me").is(401, "token_revoked");
    workdir.ok(&format!("token revoke {} 1", run.id));
    me(&token).is(401, "token_revoked");

    win(&service, ["cy", "di"]);
    workdir.ok("season end xiangqi 1 --keep-percent 50");
    assert_eq!(each(&workdir.ok("season list xiangqi --json").lines(), "season"), json!([1, 2]));
    let top = |options: &str| {
        answer(workdir, &format!("ladder xiangqi {options}"))["entries"][0]["rating"].take()
    };
    assert_eq!([top("--season 1"), top("")], [1016, 1008]);

    workdir.write("setup.json", crate::opened_run::setup().to_string());
    workdir.ok("challenge create autobattler --custody ticketed --id daily --setup @setup.json --repeat daily --public");
    let attempt = service.open(json!({"challenge": "daily", "players": ["bo"]}));
    attempt.submit(abandoned(attempt.header()));
    assert_eq!(answer(workdir, "challenge leaderboard daily --player bo")["player"]["rank"], 1);
    assert_eq!(
        fields(&answer(workdir, "challenge list --status open"), "repeat public"),
        json!(["daily", true])
    );
    workdir.ok("challenge stop daily");
    assert_eq!(
        fields(&answer(workdir, "challenge show daily"), "repeat status"),
        json!([null, "open"])
    );

    // No season ends after this, so nothing is sent.
    let url = format!("{}/healthz", service.url);
    assert!(
        workdir.ok(&format!("webhook add {url} --events season.ended")).out.starts_with("whsec_")
    );
    let webhook = answer(workdir, "webhook list");
    assert_eq!(fields(&webhook, "url events"), json!([url, ["season.ended"]]));
    workdir.ok(&format!("webhook resume {}", text(&webhook["id"])));
    workdir.ok(&format!("webhook remove {}", text(&webhook["id"])));
    assert_eq!(workdir.ok("webhook list").err, "there are no webhooks\n");
}

#[test]
fn a_list_longer_than_a_page_is_joined() {
    let service = Service::new();
    for number in 0..105 {
        service.post(&format!("/v1/players/p{number}/ban"), json!({"reason": "test"})).ok();
    }
    let ran = service.workdir.ok("audit --order oldest --limit 103 --json");
    assert_eq!(
        each(&ran.lines(), "player"),
        (0..103).map(|it| format!("p{it}")).collect::<Value>()
    );
    assert!(ran.err.contains("--limit gives more"), "{ran:?}");
}

#[test]
fn a_restored_journal_is_erased_from_again_with_no_service_and_no_side_effect() {
    let service = Service::new();
    win(&service, ["zoe.quixley", "bo"]);
    service.referee("xiangqi", &["zoe.quixley", "bo"]);
    let open = service.referee("xiangqi", &["cy", "di"]);
    let restored = Workdir::new(None);
    restored.write("older.backup", service.get("/v1/backup").body);
    refused(&service.workdir, "player erase zoe.quixley", "give --yes");
    service.workdir.ok("player export zoe.quixley --out zoe.json");
    refused(&service.workdir, "player export zoe.quixley --out zoe.json", "nothing is overwritten");
    service.workdir.ok("player erase zoe.quixley --yes");

    // The list takes several requests, and is saved as PowerShell would save it.
    let real = answer(&service.workdir, "journal erasures")["erasures"][0].take();
    let digests: Vec<_> = (0..5000).map(|number| format!("{number:064x}")).collect();
    let at = &real["erased_at"];
    let mut all: Vec<_> = (0..4000)
        .map(
            |number| json!({"erased_at": at, "person": format!("{number:032x}"), "rejections": []}),
        )
        .collect();
    all.extend([json!({"erased_at": at, "person": null, "rejections": digests}), real.clone()]);
    let saved = format!("\u{feff}{}\r\n", json!({"erasures": all}));
    restored.write(
        "erasures.json",
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );

    assert!(restored.ok("journal restore older.backup").err.contains("journal erasures --apply"));
    assert_eq!(answer(&restored, "journal erasures --apply erasures.json")["applied"], 1);
    refused(&restored, "journal erasures --apply older.backup", "is not the output");
    refused(&restored, "pass issue cy --ruleset autobattler", "no token secret");
    let runs = restored.ok("list --json").lines();
    assert_eq!(each(&runs, "status"), json!(["ended", "voided", "open"]));
    assert_eq!(fields(&runs[2], "run removed"), json!([open.id, null]));
    assert_eq!(runs[0]["players"], json!(["(erased)", "bo"]));
    assert_eq!(answer(&restored, "audit --action erase")["by"]["name"], "command line");
    let files = fs::read_dir(restored.path(".reprise")).unwrap();
    let files: BTreeSet<_> =
        files.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    let secrets = ["backend-key", "token-secret", "receipt-key", "service"];
    assert!(secrets.iter().all(|name| !files.contains(*name)), "{files:?}");
}

#[test]
fn commands_skip_the_runs_whose_logs_are_gone_and_say_so() {
    let workdir = Workdir::new(None);
    workdir.ok("simulate duel --runs 3 --seed 1");
    let old = answer(&workdir, "list")["run"].take();
    assert!(
        workdir
            .ok("journal prune --older-than-days 0 --preview")
            .out
            .starts_with("would drop 3 logs")
    );
    refused(&workdir, "journal prune --older-than-days 0", "this drops 3 logs");
    assert_eq!(answer(&workdir, "journal prune --older-than-days 0 --yes")["runs"], 3);
    for line in ["verify --all", "export --all", "stats --all"] {
        assert!(workdir.ok(line).err.contains("skipped 3 runs"), "{line}");
    }
    workdir.ok("simulate duel --runs 2 --seed 2");
    assert_eq!(each(&workdir.ok("verify --all --json").lines(), "index"), json!([3, 4]));
    for command in ["verify", "export", "log", "state", "play --resume"] {
        refused(&workdir, &format!("{command} {}", text(&old)), "was pruned at");
    }
    assert_eq!(workdir.ok("list").out.matches("(log pruned)").count(), 3);
    assert_eq!(
        fields(&answer(&workdir, "journal check")["removals"][0], "cause runs"),
        json!(["pruning", 3])
    );
    assert!(workdir.ok("journal check").out.contains("\npruned at 2"));
}
