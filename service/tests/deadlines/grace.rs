//! A new leader gives more time to the runs whose life ended while there was none.

use std::sync::Arc;
use std::time::Duration;

use reprise_core::Registry;
use reprise_journal::Journal;
use reprise_service::requests::challenges;
use reprise_service::{Key, Service, Settings};
use serde_json::json;

use crate::{Fixture, MILLISECOND, TICKET_LIFE, backend, forfeit, parse};

const GRACE: Duration = Duration::from_secs(60);

fn take_over_after(old: Fixture, outage: Duration) -> Fixture {
    let Fixture { service, clock, folder } = old;
    drop(service);
    clock.advance(outage);
    let journal = Arc::new(Journal::open(&folder).unwrap());
    let settings = Settings { grace: Some(GRACE), ..Settings::default() };
    let service = Service::start(journal, Registry::builtin().unwrap(), settings, clock.clone());
    Fixture { service: service.unwrap(), clock, folder }
}

#[test]
fn a_ticket_that_expires_in_an_outage_lapses_only_after_the_grace() {
    let fixture = Fixture::new();
    let ticket = fixture.open("autobattler", "ticketed", &["ann"]);
    let fixture = take_over_after(fixture, TICKET_LIFE + GRACE);
    let players = ["bo"];
    let later = fixture
        .open_with(json!({"ruleset": "autobattler", "custody": "ticketed", "players": players, "life_seconds": 5}));
    fixture.wait(GRACE - MILLISECOND);
    assert_eq!(fixture.describe(&ticket)["status"], "open");
    assert_eq!(fixture.describe(&later)["status"], "forfeited");
    fixture.wait(MILLISECOND);
    assert_eq!(fixture.describe(&ticket)["forfeit"], forfeit(0, "lapse"));
}

#[test]
fn a_challenge_keeps_its_seed_while_an_attempt_goes_on_past_its_close() {
    let fixture = Fixture::new();
    let setup = json!({"faction": "order", "leader": "high_cleric"});
    let daily = json!({
        "id": "daily", "ruleset": "autobattler", "custody": "refereed", "setup": setup, "duration_seconds": 100,
    });
    challenges::create(&fixture.service, &Key::backend(), parse(daily)).unwrap();
    let attempt = fixture.open_with(json!({"challenge": "daily", "players": ["ann"]}));
    let seed = |fixture: &Fixture| {
        json!(challenges::get(&fixture.service, &backend(), "daily".to_owned()).unwrap())["seed"]
            .take()
    };

    // The challenge closes while this leader can record nothing.
    let fixture = take_over_after(fixture, Duration::ZERO);
    fixture.clock.advance(Duration::from_secs(101));
    assert!(seed(&fixture).is_null());
    let fixture = take_over_after(fixture, Duration::from_secs(10));
    fixture.wait(GRACE / 2);
    let fixture = take_over_after(fixture, Duration::from_secs(5));
    fixture.wait(GRACE - MILLISECOND);
    assert!(seed(&fixture).is_null());
    fixture.give(&attempt, 0, json!("abandon")).unwrap();
    assert_eq!(fixture.describe(&attempt)["status"], "ended");
    fixture.wait(MILLISECOND);
    assert!(seed(&fixture).is_string());
}
