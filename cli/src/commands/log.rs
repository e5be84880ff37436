//! `reprise log`: the events as they were recorded, and with `--effects` what happens in them. It
//! judges nothing, so it shows a bad log too.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use reprise_core::log::{Action, Claim, UnverifiedEvent, UnverifiedLog};
use reprise_core::{Actor, Description, Part, Ruleset, catch_panic, spelling};
use reprise_verifier::{Moment, StateError, effects};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::Result;
use crate::inputs::OneLog;
use crate::output::{self, Out};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    log: OneLog,

    /// Play the run, and tell what happens in each event
    #[arg(long)]
    effects: bool,

    /// Only this event, or those from N to M
    #[arg(long, value_name = "N[-M]", value_parser = parse_events)]
    event: Option<RangeInclusive<u32>>,

    /// Only effects on these units, by name, number or both: knight, 3, knight#3
    #[arg(long, value_name = "UNIT", value_delimiter = ',')]
    unit: Vec<String>,

    /// Only effects of these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
}

fn parse_events(text: &str) -> std::result::Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected an event such as 8, or a range such as 8-12")
}

struct Printer<'a> {
    out: Out,
    json: bool,
    log: &'a UnverifiedLog,
    ruleset: Option<&'a Ruleset>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let log = args.log.read(context)?;
    let header = &log.header;
    let found = context.registry.for_encoding(header);
    let ruleset = found
        .inspect_err(|lack| {
            output::aside(format_args!("note: {lack}; commands are shown as bytes"))
        })
        .ok();
    let mut printer = Printer { out: Out::new(), json: context.json, log: &log, ruleset };
    let is_filtered = !args.unit.is_empty() || !args.kind.is_empty();
    let is_whole = !context.json && !is_filtered && args.event.is_none();

    let events = args.event.clone().unwrap_or(0..=u32::MAX);
    if *events.start() as usize > log.events.len() {
        return Err(StateError::NoSuchEvent(*events.start(), log.events.len()).into());
    }
    if is_whole {
        printer.header()?;
    }
    if args.effects || is_filtered {
        // The effects printed so far are flushed before any error is reported.
        let described = print_effects(&mut printer, &args, events, context);
        printer.out.flush().and(described)?;
    } else {
        let mut steps = (1..).zip(&log.events).filter(|(number, _)| events.contains(number));
        steps.try_for_each(|(number, step)| printer.event(number, step))?;
    }
    if is_whole {
        printer.seal()?;
    }
    printer.out.flush().map(|()| 0)
}

fn print_effects(
    printer: &mut Printer<'_>,
    args: &Args,
    events: RangeInclusive<u32>,
    context: &Context,
) -> Result<()> {
    let log = printer.log;
    let mut kinds = BTreeSet::new();
    let mut units = BTreeSet::new();
    let is_filtered = !args.unit.is_empty() || !args.kind.is_empty();
    for (event, described) in (0..=*events.end()).zip(effects(log, &context.registry)) {
        let described = described?;
        if !events.contains(&event) {
            continue;
        }
        let step = log.events.get((event as usize).wrapping_sub(1));
        let mut heading = step.filter(|_| !printer.json);
        if let Some(step) = heading.take_if(|_| !is_filtered) {
            printer.event(event, step)?;
        }
        for (number, (effect, description)) in (1..).zip(described) {
            let kind = effect["kind"].as_str().unwrap_or_default();
            kinds.insert(kind.to_owned());
            units.extend(
                description
                    .units
                    .iter()
                    .flat_map(|it| it.split('#').chain([&**it]))
                    .map(str::to_owned),
            );
            if (args.kind.is_empty() || args.kind.iter().any(|it| it == kind))
                && (args.unit.is_empty() || args.unit.iter().any(|it| description.involves(it)))
            {
                heading.take().map(|step| printer.event(event, step)).transpose()?;
                printer.effect(Moment { event, effect: Some(number) }, &effect, &description)?;
            }
        }
    }
    for (what, asked, seen) in [("kind", &args.kind, kinds), ("unit", &args.unit, units)] {
        for word in asked.iter().filter(|&word| !seen.contains(word)) {
            let names =
                seen.iter().filter(|it| !it.contains(|c: char| c == '#' || c.is_ascii_digit()));
            let hint = spelling::hint(word, names.map(String::as_str));
            output::aside(format_args!("note: no effect has the {what} `{word}`; {hint}"));
        }
    }
    Ok(())
}

impl Printer<'_> {
    fn header(&mut self) -> Result<()> {
        let header = &self.log.header;
        let setup = self.shown(Part::Setup, &self.log.header.setup);
        let out = &mut self.out;
        out.line(format_args!("run      {}", header.id()))?;
        out.line(format_args!("ruleset  {} {}", header.ruleset, header.rules_version))?;
        out.line(format_args!("players  {}", header.players.join(", ")))?;
        out.line(format_args!("setup    {setup}"))?;
        header
            .labels
            .iter()
            .try_for_each(|(key, value)| out.line(format_args!("label    {key}: {value}")))
    }

    fn event(&mut self, number: u32, step: &UnverifiedEvent) -> Result<()> {
        let (key, what) = match &step.action {
            Action::Command { command, .. } => ("command", self.shown(Part::Command, command)),
            Action::Forfeit(forfeit) => ("forfeit", json!(forfeit)),
        };
        let by = step.action.by();
        if self.json {
            return self
                .out
                .json(&json!({"event": number, "by": by, key: what, "state": step.state}));
        }
        let name = match by {
            Actor::Player(index) => self.log.header.players.get(usize::from(index)).cloned(),
            Actor::Referee => Some("(referee)".to_owned()),
        };
        let name = name.unwrap_or_else(|| by.to_string());
        let state = step.state.map(|state| format!("{state:.12}  ")).unwrap_or_default();
        let verb = if key == "forfeit" { "forfeit " } else { "" };
        self.out.line(format_args!("{number:>5}  {state}{name:<12} {verb}{what}"))
    }

    fn effect(&mut self, at: Moment, effect: &Value, description: &Description) -> Result<()> {
        if !self.json {
            return self.out.line(format_args!("       {at:<9} {}", description.text));
        }
        self.out.json(&json!({
            "event": at.event,
            "effect": at.effect,
            "kind": effect.get("kind"),
            "text": description.text,
            "units": description.units,
            "happened": effect,
        }))
    }

    fn seal(&mut self) -> Result<()> {
        self.out.line(match self.log.seal.as_ref().map(|seal| &seal.claim) {
            Some(Claim::Encoded(claim)) => format!("claim    {}", self.shown(Part::Outcome, claim)),
            Some(Claim::Impossible(claim)) => format!("claim    {claim}"),
            _ if self.log.cut => "cut inside the next record".to_owned(),
            _ => "no seal".to_owned(),
        })
    }

    /// A part as JSON or, where the rules cannot read it, as its bytes.
    fn shown(&self, part: Part, bytes: &[u8]) -> Value {
        let read = self.ruleset.and_then(|it| catch_panic(|| it.to_json(part, bytes)).ok()?.ok());
        read.unwrap_or_else(|| json!({"unreadable_bytes": bytes}))
    }
}
