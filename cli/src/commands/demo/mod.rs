//! `reprise demo`: play, store, verify, forge, catch, show.

mod forge;
mod serve;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Instant;

use reprise_core::log::Log;
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Seed, catch_panic};
use reprise_verifier::{Report, Verdict, judge};
use reprise_viewer::Replay;
use serde_json::{Value, json};

use super::serve::{ADDRESS, check_unserved, parse_address};
use super::{import, view};
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs::{Input, Inputs};
use crate::options::Jobs;
use crate::output::{Out, counted};
use crate::save::Target;
use crate::verdicts::{Tally, grounds};

const RUNS: u32 = 100;
/// Marks a folder as the demo's own, so that it may be used again.
const MARK: &str = ".demo";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A new or empty folder for the demo's own journal, its forged logs and its page
    #[arg(long, value_name = "DIR", default_value = "reprise-demo")]
    out: PathBuf,

    /// Then serve that journal, and print a link with which every game can be played in a browser
    #[arg(long)]
    serve: bool,

    /// The address to serve on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = parse_address, requires = "serve", default_value = ADDRESS)]
    listen: SocketAddr,
}

/// Tells each step in words, or as a line of JSON.
struct Narrator {
    out: Out,
    json: bool,
}

impl Narrator {
    fn say(&mut self, words: &str) -> Result<()> {
        if !self.json {
            self.out.lines(words)?;
        }
        self.out.flush()
    }

    fn step(&mut self, words: &str, fact: Value) -> Result<()> {
        if self.json {
            self.out.json(&fact)?;
        }
        self.say(words)
    }
}

pub(crate) fn run(args: Args, outer: &Context) -> Result<u8> {
    claim(&args.out)?;
    let folder = args.out.join("journal");
    let new_context =
        || Context::new(outer.registry.clone(), Some(folder.clone()), None, outer.json);
    let mut narrator = Narrator { out: Out::new(), json: outer.json };
    if args.serve && folder.exists() {
        check_unserved(&folder)?;
        return serve::run(args.listen, &new_context(), &mut narrator);
    }
    // The tour's context holds the journal until it is dropped.
    let id = tour(&args.out, &new_context(), &mut narrator)?;
    if args.serve {
        return serve::run(args.listen, &new_context(), &mut narrator);
    }
    let journal = folder.display();
    narrator.say(&format!(
        "\nLook around:\n   reprise --journal {journal} list\n   reprise --journal {journal} log \
         {id:.8}\n   reprise --journal {journal} state {id:.8} --at 10\n   reprise verify {} --json\n\n\
         To play in a browser: reprise demo --serve",
        args.out.display(),
    ))?;
    Ok(0)
}

/// Plays, verifies, forges and shows. It returns the id of the run that it has shown.
fn tour(folder: &Path, context: &Context, narrator: &mut Narrator) -> Result<Hash> {
    let journal = context.journal_folder().display();
    narrator.say(&format!("1. Bots play whole runs. Each is stored in {journal}."))?;
    let honest = play(context, narrator)?;

    narrator.say("\n2. Every run is read from the journal and played again.")?;
    let started = Instant::now();
    let mut tally = Tally::new(false);
    // People may have left games open in a demo that was served.
    let reports = verify(context, &[], true)?;
    reports
        .iter()
        .filter(|report| report.verdict != Verdict::Incomplete)
        .for_each(|report| tally.add(report));
    let words = format!("   {}, in {:.0?}", tally.summary(0), started.elapsed());
    narrator.step(&words, json!({"step": "verify", "summary": tally.summary(0)}))?;
    if tally.exit != 0 {
        return Err(Error::new(
            FAULT,
            format_args!("runs in {journal} fail; remove it to start anew"),
        ));
    }

    let id = honest.header.id();
    narrator.say(&format!("\n3. Run {id:.12} of {} is forged.", honest.header.ruleset))?;
    let ruleset = context.registry.for_header(&honest.header)?;
    for forgery in catch_panic(|| forge::all(&honest, ruleset))? {
        catch(context, narrator, folder, forgery)?;
    }

    let page = folder.join("run.html");
    let replay = Replay::of(judge(honest.into(), &context.registry), &context.registry);
    view::write(&replay, &Target::new(context, Some(&page), |_| false)?)?;
    let page = page.display().to_string();
    let words = format!("\n4. The true run is a page now. Open {page} in a browser to watch it.");
    narrator.step(&words, json!({"step": "view", "file": page}))?;
    Ok(id)
}

/// Marks the folder as the demo's own, and refuses one that holds other files. Runs cannot be removed from a
/// journal, so the demo must never write to a user's.
fn claim(folder: &Path) -> Result<()> {
    let failed = |error| Error::io(folder.display(), error);
    std::fs::create_dir_all(folder).map_err(failed)?;
    if !folder.join(MARK).exists() && folder.read_dir().map_err(failed)?.next().is_some() {
        let folder = folder.display();
        return Err(Error::usage(format_args!(
            "{folder} holds files that the demo did not write; give --out a new or empty folder"
        )));
    }
    std::fs::write(folder.join(MARK), "").map_err(failed)
}

/// Plays and stores runs of every game, and gives the first.
fn play(context: &Context, narrator: &mut Narrator) -> Result<Log> {
    let mut first = None;
    for ruleset in context.registry.newest() {
        let name = &ruleset.identity().name;
        let simulation = Simulation::new(ruleset, Seed::from_phrase("demo"));
        let logs = (0..RUNS).map(|index| {
            import::verify_bot_run(catch_panic(|| simulation.play(index))??, &context.registry)
        });
        let logs = logs.collect::<Result<Vec<_>>>()?;
        if let Some(refused) = import::store(context, &logs)?.into_iter().find_map(|it| it.err()) {
            let folder = context.journal_folder().display();
            return Err(Error::new(
                FAULT,
                format_args!("{refused}; remove {folder} to start anew"),
            ));
        }
        let events: usize = logs.iter().map(|(log, _)| log.events.len()).sum();
        narrator.step(
            &format!("   {name}: {RUNS} runs, {}", counted(events as u64, "event")),
            json!({"step": "play", "ruleset": name, "runs": RUNS, "events": events}),
        )?;
        first = first.or(logs.into_iter().next().map(|(log, _)| log.into_log()));
    }
    first.ok_or_else(|| Error::usage("this build has no rulesets"))
}

fn verify(context: &Context, files: &[PathBuf], all: bool) -> Result<Vec<Report>> {
    let registry = &context.registry;
    let mut reports = Vec::new();
    let logs = Inputs::find(context, files, all)?.logs();
    let work = |input: Input| input.verify(registry);
    Jobs::default().pool()?.map(logs, Input::size, work, |group| {
        for judged in group {
            let (_, judged) = judged?;
            reports.push(judged.report);
        }
        Ok::<_, Error>(())
    })?;
    Ok(reports)
}

/// Writes a forgery to a file, and verifies that file as it would any other.
fn catch(
    context: &Context,
    narrator: &mut Narrator,
    folder: &Path,
    forgery: forge::Forgery,
) -> Result<()> {
    let file = folder.join(forgery.file);
    std::fs::write(&file, &forgery.bytes).map_err(|error| Error::io(file.display(), error))?;
    for report in verify(context, std::slice::from_ref(&file), false)? {
        let file = file.display().to_string();
        let how = &forgery.how;
        narrator.step(
            &format!("\n   {how} ({file})\n   -> {}: {}", report.verdict, grounds(&report)),
            json!({"step": "forge", "how": how, "file": file, "report": report}),
        )?;
        if report.verdict.is_storable() {
            return Err(Error::new(FAULT, format_args!("the forgery in {file} was not caught")));
        }
    }
    Ok(())
}
