//! Webhooks, against receivers on loopback.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::client::Client;
use crate::endpoint::{Endpoint, Received};
use crate::launch::Launched;
use crate::offline::abandoned;
use crate::process::{Service, Workdir};
use crate::{each, fields, list, text, until};

/// A signature of the Standard Webhooks specification, with HMAC written out from RFC 2104 so that it shares no code
/// with the service's.
fn sign(secret: &str, id: &str, timestamp: &str, body: &str) -> String {
    let mut key = STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
    assert!((24..=64).contains(&key.len()));
    key.resize(64, 0);
    let padded =
        |pad: u8| Sha256::new().chain_update(key.iter().map(|byte| byte ^ pad).collect::<Vec<_>>());
    let inner = padded(0x36).chain_update(format!("{id}.{timestamp}.{body}")).finalize();
    format!("v1,{}", STANDARD.encode(padded(0x5c).chain_update(inner).finalize()))
}

#[test]
fn the_signer_of_these_tests_gives_the_published_test_vector() {
    let secret = concat!("whsec", "_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
    let signature =
        sign(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", r#"{"test": 2432232314}"#);
    assert_eq!(signature, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
}

fn willing() -> Endpoint {
    Endpoint::answering(|_| "200 OK".into())
}

/// One that fails until its flag is set. It asks for a long pause, so that only a resume or a restart retries.
fn broken() -> (Endpoint, Arc<AtomicBool>) {
    let is_mended = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_mended);
    let answer = move |_| {
        if flag.load(Ordering::SeqCst) { "200 OK" } else { "503 Busy\r\nretry-after: 500" }.into()
    };
    (Endpoint::answering(answer), is_mended)
}

fn add(service: &Client, url: &str) -> Value {
    service.post("/v1/webhooks", json!({"url": url})).ok()
}

fn end_run(service: &Client, player: &str) {
    let ticket = service.ticket(player);
    ticket.submit(abandoned(ticket.header()));
}

fn players(received: &[Received]) -> Value {
    received.iter().map(|it| it.json()["data"]["players"][0].take()).collect()
}

/// The first webhook, once `is_ready` holds of it.
#[track_caller]
fn first_when(service: &Client, is_ready: impl Fn(&Value) -> bool) -> Value {
    until("the webhook", || {
        Some(service.get("/v1/webhooks").ok()["webhooks"][0].take()).filter(&is_ready)
    })
}

fn resume(service: &Client, webhook: &Value) -> Value {
    service.post(&format!("/v1/webhooks/{}/resume", text(&webhook["id"])), "{}").ok()
}

#[test]
fn each_new_entry_of_the_feed_is_delivered_in_order_and_signed() {
    let service = Service::new();
    end_run(&service, "earlier");
    let endpoint = willing();
    let webhook = add(&service, &format!("{}/hook?token=sesame", endpoint.url));
    let choosy = willing();
    service.post("/v1/webhooks", json!({"url": choosy.url, "events": ["player.unbanned"]})).ok();

    let ticket = service.ticket("ann");
    ticket.submit(abandoned(ticket.header()));
    service.submit("no log");
    let why = json!({"reason": "a test"});
    for path in [&ticket.path("/annul"), "/v1/players/ann/ban"] {
        service.post(path, &why).ok();
        service.delete(path).ok();
    }
    service.post("/v1/ladders/autobattler/seasons", json!({"season": 1})).ok();
    let received = endpoint.wait_for(7);
    let bodies: Vec<_> = received.iter().map(Received::json).collect();
    let types = "run.ended log.rejected run.annulled run.reinstated player.banned player.unbanned season.ended";
    assert_eq!(each(&bodies, "type"), json!(types.split(' ').collect::<Vec<_>>()));
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    for (delivery, event) in received.iter().zip(&service.feed()[1..]) {
        let timestamp = &delivery.headers["webhook-timestamp"];
        let signature = sign(text(&webhook["secret"]), delivery.id(), timestamp, &delivery.body);
        assert_eq!(delivery.headers["webhook-signature"], signature);
        assert!(now.abs_diff(timestamp.parse().unwrap()) < 300);
        assert_eq!(delivery.headers["content-type"], "application/json");
        assert_eq!(delivery.id(), format!("{}_{}", text(&webhook["id"]), text(&event["id"])));
        assert_eq!(
            fields(&delivery.json()["data"], "kind number run"),
            fields(event, "kind number run")
        );
    }
    assert_eq!(bodies[0]["timestamp"], bodies[0]["data"]["accepted_at"]);
    service.delete("/v1/players/ann").ok();
    assert_eq!(endpoint.wait_for(8)[7].json()["type"], "player.erased");
    let listed = first_when(&service, |it| it["delivered"] == 8);
    assert_eq!(fields(&listed, "pending last_error paused secret"), json!([0, null, false, null]));
    assert_eq!(
        choosy.wait_for(1).iter().map(|it| it.json()["type"].take()).collect::<Value>(),
        json!(["player.unbanned"])
    );

    service.delete(&format!("/v1/webhooks/{}?reason=done", text(&webhook["id"]))).ok();
    service.post("/v1/players/bo/ban", &why).ok();
    service.delete("/v1/players/bo/ban").ok();
    choosy.wait_for(2);
    assert_eq!(endpoint.received().len(), 8);
    let public = service.get("/v1/audit").text() + &service.workdir.read("service.log");
    assert!(public.contains("create_webhook") && public.contains("delete_webhook"));
    assert!(!public.contains("sesame") && !public.contains(&text(&webhook["secret"])[6..]));
}

#[test]
fn a_failure_is_tried_again_with_the_same_id_and_no_redirect_is_followed() {
    let service = Service::new();
    let elsewhere = willing();
    let redirect = format!("307 Temporary Redirect\r\nlocation: {}", elsewhere.url);
    let endpoint = Endpoint::answering(move |number| match number {
        0 => "500 Oops".into(),
        1 => redirect.clone(),
        _ => "202 Accepted".into(),
    });
    add(&service, &format!("{}/sesame", endpoint.url));
    end_run(&service, "ann");
    end_run(&service, "bo");
    let received = endpoint.wait_for(4);
    assert_eq!(players(&received), json!(["ann", "ann", "ann", "bo"]));
    assert!(received[0].id() == received[2].id() && received[2].id() != received[3].id());
    assert!(elsewhere.received().is_empty());
    assert!(!service.workdir.read("service.log").contains("sesame"));
}

#[test]
fn deliveries_go_on_after_a_kill_and_a_clean_stop_repeats_none() {
    let mut service = Service::new();
    let (endpoint, is_mended) = broken();
    add(&service, &endpoint.url);
    end_run(&service, "ann");
    end_run(&service, "bo");
    let failing = first_when(&service, |it| it["last_error"].is_string());
    assert_eq!(fields(&failing, "delivered pending"), json!([0, 2]));
    assert!(text(&failing["last_error"]).contains("503") && failing["next_try_at"].is_string());
    service.kill();
    is_mended.store(true, Ordering::SeqCst);
    service.restart();
    first_when(&service, |it| it["delivered"] == 2);
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
    service.restart();
    end_run(&service, "cy");
    let received = endpoint.wait_for(4);
    assert_eq!(players(&received), json!(["ann", "ann", "bo", "cy"]));
    assert_eq!(received[0].id(), received[1].id());
}

#[test]
fn a_kill_repeats_nothing_once_the_place_has_been_stored() {
    let mut service = Service::new();
    let (endpoint, is_mended) = broken();
    let webhook = add(&service, &endpoint.url);
    end_run(&service, "ann");
    first_when(&service, |it| it["last_error"].is_string());
    is_mended.store(true, Ordering::SeqCst);
    let commit = || service.get("/healthz").ok()["commit"].as_u64().unwrap();
    let before = commit();
    resume(&service, &webhook);
    until("the commits of the resume and of the place", || (commit() == before + 2).then_some(()));
    service.restart();
    end_run(&service, "bo");
    assert_eq!(players(&endpoint.wait_for(3)), json!(["ann", "ann", "bo"]));
}

#[test]
fn a_silent_endpoint_holds_up_neither_another_nor_a_stop() {
    let mut service = Service::new();
    let silent = Endpoint::answering(|_| String::new());
    let endpoint = willing();
    add(&service, &silent.url);
    add(&service, &endpoint.url);
    end_run(&service, "ann");
    silent.wait_for(1);
    end_run(&service, "bo");
    assert_eq!(players(&endpoint.wait_for(2)), json!(["ann", "bo"]));
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
    // Had anything waited for the silent endpoint, its try would have timed out.
    assert!(!service.workdir.read("service.log").contains("a delivery has failed"));
}

#[test]
fn a_name_that_is_erased_while_its_delivery_waits_is_not_sent() {
    let service = Service::new();
    let (endpoint, is_mended) = broken();
    let webhook = add(&service, &endpoint.url);
    end_run(&service, "annabel");
    first_when(&service, |it| it["last_error"].is_string());
    service.delete("/v1/players/annabel").ok();
    is_mended.store(true, Ordering::SeqCst);
    resume(&service, &webhook);
    let received = endpoint.wait_for(3);
    assert_eq!(players(&received[..2]), json!(["annabel", "(erased)"]));
    assert_eq!(received[0].id(), received[1].id());
    assert!(received[1..].iter().all(|it| !it.body.contains("annabel")));
}

#[test]
fn a_restored_copy_posts_nothing_until_an_admin_resumes_it() {
    let mut service = Service::new();
    let endpoint = willing();
    let webhook = add(&service, &endpoint.url);
    service.workdir.write("old.backup", service.get("/v1/backup").body);
    service.kill();
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok("journal restore old.backup");
    service.restart();

    let drill = willing();
    add(&service, &drill.url);
    end_run(&service, "ann");
    drill.wait_for(1);
    assert_eq!(fields(&first_when(&service, |_| true), "paused pending"), json!([true, 1]));
    assert!(endpoint.received().is_empty());
    assert_eq!(resume(&service, &webhook)["paused"], false);
    assert_eq!(players(&endpoint.wait_for(1)), json!(["ann"]));
    service.restart();
    assert_eq!(
        each(list(&service.get("/v1/webhooks").ok()["webhooks"]), "paused"),
        json!([false, false])
    );
}

#[test]
fn a_planned_move_keeps_a_webhook_going_from_its_place() {
    let mut service = Service::new();
    let endpoint = willing();
    add(&service, &endpoint.url);
    end_run(&service, "ann");
    first_when(&service, |it| it["delivered"] == 1);
    service.signal("TERM");
    assert_eq!(service.exit_code(), Some(0));
    service.workdir.ok("journal backup --move --out move.backup");
    fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
    service.workdir.ok("journal restore --move move.backup");
    service.restart();
    end_run(&service, "bo");
    assert_eq!(players(&endpoint.wait_for(2)), json!(["ann", "bo"]));
}

#[test]
fn an_answer_of_410_pauses_the_webhook() {
    let service = Service::new();
    let endpoint =
        Endpoint::answering(|number| if number == 0 { "410 Gone" } else { "200 OK" }.into());
    let webhook = add(&service, &endpoint.url);
    end_run(&service, "ann");
    assert_eq!(first_when(&service, |it| it["paused"] == true)["pending"], 1);
    resume(&service, &webhook);
    assert_eq!(players(&endpoint.wait_for(2)), json!(["ann", "ann"]));
}

#[test]
fn no_proxy_of_the_environment_is_used_for_loopback() {
    let key = "a-key-for-this-test-alone";
    let workdir = Workdir::new(Some(key));
    let proxy = Endpoint::answering(|_| "502 Bad Gateway".into());
    let mut command = workdir.command("serve --listen 127.0.0.1:0 --json");
    let launched =
        Launched::new(command.env("ALL_PROXY", &proxy.url).env("HTTP_PROXY", &proxy.url));
    let service = launched.client(key);
    let endpoint = willing();
    add(&service, &endpoint.url);
    end_run(&service, "ann");
    endpoint.wait_for(1);
    assert!(proxy.received().is_empty());
}

#[test]
fn a_webhook_that_cannot_work_is_refused() {
    let service = Service::new();
    let url = willing().url;
    for bad in [
        "",
        "/hook",
        &url[7..],
        &url.replace("http", "ftp"),
        &format!("{url}/a b"),
        &format!("{url}x"),
    ] {
        service.post("/v1/webhooks", json!({"url": bad})).is(400, "bad_request");
    }
    for events in [json!([]), json!(["run.begun"])] {
        assert_eq!(service.post("/v1/webhooks", json!({"url": url, "events": events})).status, 400);
    }
    service.delete("/v1/webhooks/none").is(404, "no_such_webhook");
    (0..20).for_each(|_| drop(add(&service, &url)));
    service.post("/v1/webhooks", json!({"url": url})).is(409, "too_many_webhooks");
}
