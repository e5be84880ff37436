//! `reprise player erase`

use serde_json::json;

use super::player_name::Player;
use crate::answers::show;
use crate::api::{Api, Reason};
use crate::broker::Nats;
use crate::confirm::Confirm;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{self, counted};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    player: Player,

    #[command(flatten)]
    reason: Reason,

    #[command(flatten)]
    confirm: Confirm,

    #[command(flatten)]
    nats: Nats,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let name = &args.player.name;
    let broker = args.nats.broker()?;
    args.confirm.ask(|| Ok(format!("this erases `{name}` and the logs of all their runs")))?;
    let erased = Api::open(context)?.delete(&args.player.path(""), &args.reason);
    let is_unknown =
        |error: &Error| error.message.as_ref().is_some_and(|it| it.ends_with("[no_such_player]"));
    let mut answer = match erased {
        // The name may be in the workers' streams alone, or an earlier try may have failed to reach those.
        Err(error) if broker.is_some() && is_unknown(&error) => {
            output::aside("note: the journal holds nothing about that name");
            json!({"erased_at": null, "runs": 0, "rejections": 0})
        }
        erased => erased?,
    };
    if let Some(broker) = broker {
        let deleted = reprise_nats::erase_from_queue(&broker, name, &context.registry);
        let deleted = deleted.map_err(|cause| {
            let Error { exit, message } = cause.into();
            let cause = message.unwrap_or_default();
            Error::new(
                exit,
                format_args!(
                    "the name is out of the journal, but not of NATS; repeat the command. {cause}"
                ),
            )
        })?;
        if deleted.is_none() {
            output::aside("note: this NATS login and prefix reach no streams of workers");
        }
        answer["nats_messages"] = deleted.unwrap_or(0).into();
    }
    show(context, &answer, |out| {
        let nouns = [
            ("runs", "run log"),
            ("rejections", "rejected log"),
            ("nats_messages", "NATS message"),
        ];
        let counts =
            nouns.iter().filter_map(|(key, noun)| Some(counted(answer[key].as_u64()?, noun)));
        out.line(format_args!("erased: {}", counts.collect::<Vec<_>>().join(", ")))?;
        out.line("earlier backups still hold the name; keep the output of `journal erasures --json` with them")
    })
}
