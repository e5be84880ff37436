//! `GET /v1/feed`. An event's id begins with its verdict's number in the journal, and every event is read from
//! there, so a reader that resumes has no gap and no repeat.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::body::Body;
use reprise_core::Hash;
use reprise_journal::{Rejection, Ruling};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::Summary;
use crate::http::{Call, EventStream};
use crate::problem::{Problem, Result};
use crate::service::{self, Service};

const PAGE: u64 = 64;
const POLL: Duration = Duration::from_millis(25);
/// So many polls without news, and a comment keeps the connection open through proxies.
const QUIET_POLLS: u32 = 600;

pub(super) const EVENT_ID: &str = "^[0-9]{1,19}(-[0-9a-f]{8})?$";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resume {
    /// Begin after the event with this id, or this number. `Last-Event-ID` takes its place. The default is 0.
    #[schemars(regex(pattern = EVENT_ID))]
    after: Option<String>,
    /// With `false`, end at the newest verdict and do not wait for more.
    follow: Option<bool>,
}

/// A verdict in the feed: on a run that has ended, or on a log that was turned down.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "FeedEntry")]
pub(super) enum Entry {
    Run(Box<Summary>),
    Rejection {
        number: u64,
        run: Option<Hash>,
        submitted_by: Option<String>,
        verdict: String,
        at: Option<u32>,
        code: Option<String>,
        message: Option<String>,
        rejected_at: String,
    },
}

pub(super) fn get(service: &Arc<Service>, call: Call<Resume>) -> Result<EventStream<Entry>> {
    let id = call.header("last-event-id")?.or(call.query.after.as_deref()).unwrap_or("0");
    let (after, given) =
        id.split_once('-').map_or((id, None), |(number, mark)| (number, Some(mark)));
    let after: u64 = after
        .parse()
        .map_err(|_| Problem::bad_request("bad_cursor", "that is no id of an event"))?;
    let found = service.journal().ruling(after)?;
    if after > 0 && found.is_none_or(|ruling| given.is_some_and(|given| given != mark(&ruling))) {
        let detail = "the feed has no such event; the journal is another, or was restored";
        return Err(Problem::conflict("unknown_position", detail));
    }
    let (service, follows) = (Arc::clone(service), call.query.follow.unwrap_or(true));
    let events = futures_util::stream::try_unfold(after, move |after| {
        next(Arc::clone(&service), after, follows)
    });
    Ok(EventStream(Body::from_stream(events), PhantomData))
}

/// The next stretch of the stream, and the id that it ends at.
async fn next(
    service: Arc<Service>,
    after: u64,
    follows: bool,
) -> std::io::Result<Option<(String, u64)>> {
    for _ in 0..QUIET_POLLS {
        let last = service.journal().rulings().min(after + PAGE);
        if service.is_stopping.load(Ordering::Relaxed) || (last == after && !follows) {
            return Ok(None);
        }
        if last > after {
            let read = move || {
                (after + 1..=last).map(|id| event(&service, id)).collect::<Result<String>>()
            };
            let page = tokio::task::spawn_blocking(read).await?;
            return page
                .map(|page| Some((page, last)))
                .map_err(|it| std::io::Error::other(it.detail));
        }
        tokio::time::sleep(POLL).await;
    }
    Ok(Some((":\n\n".to_owned(), after)))
}

/// The end of an id. After a restore, numbers come again for other verdicts.
fn mark(ruling: &Ruling) -> String {
    match ruling {
        Ruling::Run(info, _) => format!("{:.8}", info.head),
        Ruling::Rejection(rejection) => format!("{:.8}", rejection.digest),
    }
}

fn event(service: &Service, id: u64) -> Result<String> {
    let ruling = service.journal().ruling(id)?;
    let mark = ruling.as_ref().map(mark).unwrap_or_default();
    let entry = match ruling {
        Some(Ruling::Run(info, _)) => Entry::Run(Box::new(Summary::of(service, info)?)),
        Some(Ruling::Rejection(Rejection {
            number, run, submitted_by, time, judgement, ..
        })) => Entry::Rejection {
            number,
            run,
            submitted_by,
            verdict: judgement.verdict,
            at: judgement.at,
            code: judgement.code,
            message: judgement.message,
            rejected_at: service::time(time),
        },
        None => {
            return Err(Problem::internal("journal_error", format_args!("verdict {id} is lost")));
        }
    };
    Ok(format!("id: {id}-{mark}\nevent: verdict\ndata: {}\n\n", serde_json::json!(entry)))
}
