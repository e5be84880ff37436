//! Requests with one token, and their answers.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request, Response};

use crate::{PATIENCE, fields, lines, list, text};

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) url: String,
    /// The bearer token. An empty one is not sent.
    pub(crate) token: String,
    header: Option<(&'static str, String)>,
    agent: Agent,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl Client {
    pub(crate) fn new(url: &str, token: &str) -> Self {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false);
        let config = config.max_idle_connections(64).max_idle_connections_per_host(64);
        let agent = config.timeout_recv_response(Some(PATIENCE)).timeout_recv_body(Some(PATIENCE));
        let url = url.to_owned();
        let token = token.to_owned();
        Self { url, token, header: None, agent: agent.build().into() }
    }

    pub(crate) fn bearing(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    pub(crate) fn header(&self, name: &'static str, value: impl ToString) -> Self {
        Self { header: Some((name, value.to_string())), ..self.clone() }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<&[u8]>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let bearer = Some(("authorization", format!("Bearer {}", self.token)));
        for (name, value) in bearer.iter().filter(|_| !self.token.is_empty()).chain(&self.header) {
            request = request.header(*name, value);
        }
        match body {
            Some(body) => self.agent.run(request.body(body)?),
            None => self.agent.run(request.body(())?),
        }
    }

    pub(crate) fn request(
        &self,
        method: &str,
        path: &str,
        body: Option<&[u8]>,
    ) -> Result<Answer, ureq::Error> {
        let (parts, mut body) = self.send(method, path, body)?.into_parts();
        let body = body.with_config().read_to_vec()?;
        Ok(Answer { status: parts.status.as_u16(), headers: parts.headers, body })
    }

    /// A `GET`, or with a body a `POST`.
    pub(crate) fn attempt(&self, path: &str, body: Option<&[u8]>) -> Result<Answer, ureq::Error> {
        self.request(if body.is_some() { "POST" } else { "GET" }, path, body)
    }

    #[track_caller]
    pub(crate) fn delete(&self, path: &str) -> Answer {
        self.request("DELETE", path, None).unwrap()
    }

    #[track_caller]
    pub(crate) fn get(&self, path: &str) -> Answer {
        self.attempt(path, None).unwrap()
    }

    #[track_caller]
    pub(crate) fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.attempt(path, Some(body.to_string().as_bytes())).unwrap()
    }

    /// The verdict on a submission.
    #[track_caller]
    pub(crate) fn submit(&self, log: impl AsRef<[u8]>) -> Value {
        self.attempt("/v1/submissions", Some(log.as_ref())).unwrap().ok()
    }

    /// The feed's events as they come, each with its `id` and the `place` that this begins with,
    /// until the stream ends or breaks.
    pub(crate) fn follow(
        &self,
        query: &str,
    ) -> Result<impl Iterator<Item = Value> + use<>, ureq::Error> {
        let answer = self.send("GET", &format!("/v1/feed{query}"), None)?;
        assert_eq!(answer.status(), 200);
        assert_eq!(answer.headers()["content-type"], "text/event-stream");
        let mut id = String::new();
        let mut data = None;
        let stream = BufReader::new(answer.into_body().into_reader()).lines().map_while(Result::ok);
        Ok(stream.filter_map(move |line| {
            match line.split_once(": ") {
                Some(("id", given)) => id = given.to_owned(),
                Some(("data", json)) => data = Some(json.to_owned()),
                _ => {}
            }
            let mut event = lines(&data.take_if(|_| line.is_empty())?).remove(0);
            event["place"] = id.split('-').next().unwrap().parse::<u64>().unwrap().into();
            event["id"] = id.as_str().into();
            Some(event)
        }))
    }

    /// A client that resumes the feed after these events.
    pub(crate) fn after(&self, seen: &[Value]) -> Self {
        self.header("last-event-id", seen.last().map_or("0", |event| text(&event["id"])))
    }

    pub(crate) fn feed(&self) -> Vec<Value> {
        self.follow("?follow=false").unwrap().collect()
    }

    pub(crate) fn ladder(&self, player: &str, ruleset: &str, custody: &str) -> Value {
        let player = self.get(&format!("/v1/players/{player}")).ok();
        let is_wanted = |it: &&Value| fields(it, "ruleset custody") == json!([ruleset, custody]);
        list(&player["ladders"]).iter().find(is_wanted).unwrap().clone()
    }

    /// A player's rating, and their runs finished, abandoned and open.
    pub(crate) fn standing(&self, player: &str, ruleset: &str, custody: &str) -> [i64; 4] {
        let ladder = self.ladder(player, ruleset, custody);
        ["rating", "finished", "abandoned", "open"].map(|key| ladder[key].as_i64().unwrap())
    }

    /// Everything that a successful cheat by these players would change: their ratings, the stored runs and
    /// the feed.
    pub(crate) fn earnings(&self, players: &[&str]) -> Value {
        let players = players.iter().map(|name| self.get(&format!("/v1/players/{name}")).ok());
        json!([players.collect::<Value>(), self.get("/v1/runs").ok(), self.ended_runs()])
    }

    /// The feed without its rejections.
    pub(crate) fn ended_runs(&self) -> Vec<Value> {
        self.feed().into_iter().filter(|event| event["kind"] == "run").collect()
    }

    /// The value of a series, named with its labels.
    #[track_caller]
    pub(crate) fn metric(&self, series: &str) -> u64 {
        let all = self.bearing("").get("/metrics").text();
        let value = all.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in\n{all}")).parse().unwrap()
    }
}

impl Answer {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub(crate) fn ok(&self) -> Value {
        assert!([200, 201].contains(&self.status), "{}: {}", self.status, self.text());
        self.json()
    }

    /// Asserts that it is this problem document.
    #[track_caller]
    pub(crate) fn is(&self, status: u16, code: &str) {
        let problem = self.json();
        assert_eq!((self.status, problem["code"].as_str()), (status, Some(code)), "{problem}");
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!(problem["status"], status);
        assert!(["type", "title", "detail"].iter().all(|key| problem[key].is_string()));
    }
}
