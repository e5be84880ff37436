//! How players with passes find an opponent: the bot, the queue or an invitation.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::http::HeaderMap;
use reprise_service::OpenSeat;
use reprise_service::requests::bot_games::{self, BotGame, NewBotGame};
use reprise_service::requests::invitations::{
    self, InvitationLink, InvitationTerms, NewInvitation, Withdrawn,
};
use reprise_service::requests::queue::{self, Queued};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::auth::{OnlyPass, PassOrNone};
use crate::body::Json;
use crate::extract::{self, NoQuery, Path};
use crate::openapi;
use crate::problem::Result;
use crate::response::{Created, Reply};
use crate::work::Work;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/bot-games",
            post_with(open_bot_game, |op| op.summary("Play against the game's bot")),
        )
        .api_route(
            "/v1/queue",
            post_with(enter_queue, |op| {
                op.summary("Wait for an opponent of a near rating. Repeat it each second")
            })
            .delete_with(leave_queue, |op| op.summary("Stop waiting for an opponent")),
        )
        .api_route(
            "/v1/invitations",
            post_with(invite, |op| op.summary("Make a link that invites an opponent"))
                .delete_with(withdraw, |op| op.summary("Withdraw the player's invitation")),
        )
        .api_route(
            "/v1/invitations/{code}",
            get_with(describe, |op| op.summary("What an invitation offers")),
        )
        .api_route(
            "/v1/invitations/{code}/accept",
            post_with(accept, |op| {
                let description = "A random text, with which a guest gets the first answer again";
                openapi::header(
                    op.summary("Accept an invitation"),
                    "Idempotency-Key",
                    "^[ -~]*$",
                    description,
                )
            }),
        )
}

/// The path parameter `{code}`.
#[derive(Deserialize, JsonSchema)]
struct Code {
    code: String,
}

async fn open_bot_game(
    work: Work,
    OnlyPass(pass): OnlyPass,
    _: NoQuery,
    Json(request): Json<NewBotGame>,
) -> Result<Created<BotGame>> {
    work.live(move |service| bot_games::open(service, &pass, request).map(Reply::new)).await
}

async fn enter_queue(work: Work, OnlyPass(pass): OnlyPass, _: NoQuery) -> Result<Reply<Queued>> {
    work.live(move |service| queue::enter(service, &pass).map(Reply::new)).await
}

async fn leave_queue(work: Work, OnlyPass(pass): OnlyPass, _: NoQuery) -> Result<Reply<Queued>> {
    work.live(move |service| queue::leave(service, &pass).map(Reply::new)).await
}

async fn invite(
    work: Work,
    OnlyPass(pass): OnlyPass,
    _: NoQuery,
    headers: HeaderMap,
    Json(request): Json<NewInvitation>,
) -> Result<Created<InvitationLink>> {
    let address = extract::public_address(&headers)?;
    work.live(move |service| invitations::create(service, &pass, request, &address).map(Reply::new))
        .await
}

async fn withdraw(work: Work, OnlyPass(pass): OnlyPass, _: NoQuery) -> Result<Reply<Withdrawn>> {
    work.live(move |service| invitations::withdraw(service, &pass).map(Reply::new)).await
}

async fn describe(
    work: Work,
    Path(Code { code }): Path<Code>,
    _: NoQuery,
) -> Result<Reply<InvitationTerms>> {
    work.live(move |service| invitations::get(service, &code).map(Reply::new)).await
}

async fn accept(
    work: Work,
    PassOrNone(pass): PassOrNone,
    Path(Code { code }): Path<Code>,
    _: NoQuery,
    headers: HeaderMap,
) -> Result<Created<OpenSeat>> {
    let key = extract::header(&headers, "idempotency-key")?;
    work.live(move |service| {
        invitations::accept(service, pass.as_ref(), &code, key.as_deref()).map(Reply::new)
    })
    .await
}
