//! `reprise demo`: play, store, verify, forge, catch, show.

mod forge;

use std::path::{Path, PathBuf};
use std::time::Instant;

use reprise_core::log::Log;
use reprise_core::simulate::Simulation;
use reprise_core::{Seed, catch_panic};
use reprise_verifier::{Report, judge};
use reprise_viewer::Replay;
use serde_json::{Value, json};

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
    let context =
        Context::new(outer.registry.clone(), Some(args.out.join("journal")), None, outer.json);
    let journal = context.journal_folder().display();
    let mut narrator = Narrator { out: Out::new(), json: outer.json };

    narrator.say(&format!("1. Bots play whole runs. Each is stored in {journal}."))?;
    let honest = play(&context, &mut narrator)?;

    narrator.say("\n2. Every run is read from the journal and played again.")?;
    let started = Instant::now();
    let mut tally = Tally::new(false);
    verify(&context, &[], true)?.iter().for_each(|report| tally.add(report));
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
        catch(&context, &mut narrator, &args.out, forgery)?;
    }

    let page = args.out.join("run.html");
    let replay = Replay::of(judge(honest.into(), &context.registry), &context.registry);
    view::write(&replay, &Target::new(&context, Some(&page), |_| false)?)?;
    let page = page.display().to_string();
    let words = format!("\n4. The true run is a page now. Open {page} in a browser to watch it.");
    narrator.step(&words, json!({"step": "view", "file": page}))?;

    narrator.say(&format!(
        "\nLook around:\n   reprise --journal {journal} list\n   reprise --journal {journal} log \
         {id:.8}\n   reprise --journal {journal} state {id:.8} --at 10\n   reprise verify {} --json",
        args.out.display(),
    ))?;
    Ok(0)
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

/// Plays and stores runs of every ruleset, and gives the first.
fn play(context: &Context, narrator: &mut Narrator) -> Result<Log> {
    let mut first = None;
    for ruleset in context.registry.iter() {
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
        first = first.or(logs.into_iter().next().map(|(log, _)| log));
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
