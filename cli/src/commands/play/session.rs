//! The dialogue: the board, the choices, a line from the person, and what comes of it.

use std::io::{self, IsTerminal};

use reprise_core::log::Action;
use reprise_core::visibility::may_see_command;
use reprise_core::{Actor, Part};
use serde_json::Value;

use super::choices::{self, Choice, word};
use super::event_report::EventReport;
use super::keyboard::Keyboard;
use super::menu;
use super::stored_run::StoredRun;
use super::typed::{self, Meaning};
use crate::error::{Error, FAULT, Result};
use crate::output::{Out, counted};

const HELP: &str = "\
Give a choice by its number, in its words, or as JSON. Where only one kind of
command fits, the first word may be left out. A part of a command lists the
choices that fit it, and plays nothing.

  board    the board and the choices again
  all      every choice, however many
  details  all that you may see, as JSON
  more     everything that happened since your last command
  hint     what the bot would do in your place
  bot      do that
  q, quit  stop; every command is saved as you give it";

pub(super) struct Session<'a> {
    stored_run: StoredRun<'a>,
    keyboard: Keyboard,
    out: &'a mut Out,
    /// The person's last command and all since, in full.
    history: Vec<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(stored_run: StoredRun<'a>, keyboard: Keyboard, out: &'a mut Out) -> Self {
        Self { stored_run, keyboard, out, history: Vec::new() }
    }

    /// Gives an exit code if the run ends, and none if the person leaves.
    pub(super) fn play(&mut self) -> Result<Option<u8>> {
        self.out.line("Type a choice or its number, `help` or `quit`.")?;
        loop {
            self.play_automatic_actions()?;
            self.board()?;
            if let Some(outcome) = self.stored_run.run().outcome() {
                return self.end(&outcome).map(Some);
            }
            if !self.stored_run.run().actors().contains(self.stored_run.person()) {
                return Err(Error::new(FAULT, "the run waits for another, who has no command"));
            }
            if !self.turn()? {
                return Ok(None);
            }
        }
    }

    /// Plays for the bots and the referee.
    fn play_automatic_actions(&mut self) -> Result<()> {
        let mut hidden_events = 0;
        while let Some(action) = self.stored_run.next_automatic_action() {
            // Only the refusal's code is shown, because its message may quote hidden state.
            let report = self.stored_run.play(&action)?.map_err(|refusal| {
                let by = action.by();
                let code = refusal.code;
                Error::new(FAULT, format_args!("the rules refuse the command for {by} [{code}]"))
            })?;
            if report.is_public || !report.digest.is_empty() {
                self.hidden_events(std::mem::take(&mut hidden_events))?;
                self.tell(action, report)?;
            } else {
                hidden_events += 1;
            }
        }
        self.hidden_events(hidden_events)
    }

    /// Mentions the bot's hidden events. Their number is left out, because even that may give something away.
    fn hidden_events(&mut self, count: u32) -> Result<()> {
        if count == 0 { Ok(()) } else { self.out.line("The bot acts in secret.") }
    }

    fn tell(&mut self, action: Action, report: EventReport) -> Result<()> {
        let by = action.by();
        let stored_run = &self.stored_run;
        let name = match by {
            Actor::Player(seat) => {
                stored_run.header.players.get(usize::from(seat)).map_or("", |it| it)
            }
            Actor::Referee => "referee",
        };
        let heading = match may_see_command(&action, Some(stored_run.seat), report.is_public) {
            true => format!("{name}: {}", Choice::of(action, stored_run.ruleset)),
            false => format!("{name} acts"),
        };
        let indented = |line: &String| format!("  {line}").trim_end().to_owned();
        self.out.line(&heading)?;
        report.digest.iter().try_for_each(|line| self.out.line(indented(line)))?;
        self.history.extend([heading].into_iter().chain(report.effects.iter().map(indented)));
        self.out.flush()
    }

    fn board(&mut self) -> Result<()> {
        self.out.line("")?;
        match self.stored_run.run().draw_view(self.stored_run.seat) {
            Some(drawing) => self.out.lines(drawing.trim_end()),
            None => self.details(),
        }?;
        self.out.line("")
    }

    fn details(&mut self) -> Result<()> {
        let view = self.stored_run.run().view(self.stored_run.seat).unwrap_or_default();
        self.out.lines(&format!("{view:#}"))
    }

    fn menu<'c>(&mut self, of: impl IntoIterator<Item = &'c Choice>, most: usize) -> Result<()> {
        let choices: Vec<_> = of.into_iter().collect();
        if choices.is_empty() {
            return self.out.line("The game lists no choices. Give a command as JSON, or `bot`.");
        }
        menu::lines(&choices, most).iter().try_for_each(|line| self.out.line(line))
    }

    /// Asks until a command is played, and says whether one was.
    fn turn(&mut self) -> Result<bool> {
        let person = self.stored_run.person();
        let ruleset = self.stored_run.ruleset;
        let choices = choices::legal(self.stored_run.run(), person, ruleset);
        self.menu(&choices, menu::FEW)?;
        let is_quit = |line: &str| ["q", "quit", "exit"].contains(&line.to_lowercase().as_str());
        while let Some(line) = self.ask()?.filter(|line| !is_quit(line)) {
            let Some(action) = self.answer(&line, &choices)? else { continue };
            match self.stored_run.play(&action)? {
                Ok(report) => {
                    self.history.clear();
                    return self.tell(action, report).map(|()| true);
                }
                Err(refusal) => self.out.line(format_args!("Refused: {refusal}"))?,
            }
        }
        Ok(false)
    }

    fn ask(&mut self) -> Result<Option<String>> {
        self.out.bytes(b"> ").and_then(|()| self.out.flush())?;
        let line = self.keyboard.line(|| self.stored_run.release_journal())?;
        // A terminal echoes a line by itself.
        if line.is_none() || !io::stdin().is_terminal() {
            self.out.line(line.as_deref().unwrap_or_default())?;
        }
        Ok(line)
    }

    /// Gives the command that a line asks for, or else answers the line.
    fn answer(&mut self, line: &str, choices: &[Choice]) -> Result<Option<Action>> {
        let person = self.stored_run.person();
        let ruleset = self.stored_run.ruleset;
        match line {
            "" => Ok(()),
            "help" | "?" => self.out.lines(HELP),
            "board" => self.board().and_then(|()| self.menu(choices, menu::FEW)),
            "all" => self.menu(choices, usize::MAX),
            "details" => self.details(),
            "more" if self.history.is_empty() => self.out.line("Nothing has happened yet."),
            "more" => self.history.iter().try_for_each(|line| self.out.line(line)),
            "hint" | "bot" => match self.stored_run.bot(self.stored_run.seat) {
                None => self.out.line("The bot has no command here."),
                Some(action) if line == "bot" => return Ok(Some(action)),
                Some(action) => {
                    let choice = Choice::of(action, ruleset);
                    self.out.line(format_args!("The bot would play `{choice}`; `bot` does."))
                }
            },
            _ => match typed::read(line, choices, person, ruleset) {
                Meaning::Command(action) => return Ok(Some(action)),
                Meaning::Narrowed(some) => self.menu(some, menu::SHORT),
                Meaning::Unclear(why) => self.out.line(format_args!("Not understood: {why}")),
            },
        }
        .map(|()| None)
    }

    fn end(&mut self, outcome: &[u8]) -> Result<u8> {
        // A run may end before its first event.
        if self.stored_run.verdict.is_none() {
            self.stored_run.store(Vec::new())?;
        }
        let StoredRun { ruleset, seat, verdict, .. } = &self.stored_run;
        let run = self.stored_run.run();
        let outcome = match ruleset.to_json(Part::Outcome, outcome).unwrap_or_default() {
            Value::Object(fields) => {
                let fields = fields.iter().map(|(key, value)| format!("{key} {}", word(value)));
                fields.collect::<Vec<_>>().join(", ")
            }
            other => word(&other),
        };
        let scores = run.scores().unwrap_or_default();
        let others =
            (0..).zip(&scores).filter(|(each, _)| each != seat).map(|(_, score)| score).max();
        let standing = match (scores.get(usize::from(*seat)), others) {
            (Some(own), Some(best)) if own > best => "You win.".to_owned(),
            (Some(own), Some(best)) if own < best => "You lose.".to_owned(),
            (Some(_), Some(_)) => "It is a draw.".to_owned(),
            (Some(own), None) => format!("You score {own}."),
            (None, _) => "The run has ended.".to_owned(),
        };
        self.out.line(format_args!("{standing} Outcome: {outcome}"))?;
        let found = verdict.clone().unwrap_or_default();
        let events = counted(run.events().into(), "event");
        let grounds = found.message.as_ref().unwrap_or(&events);
        self.out.line(format_args!("Verdict: {}, {grounds}", found.verdict))?;
        // A run that was just played fails its verification only if the rules are not deterministic.
        Ok(if found.code.is_none() { 0 } else { FAULT })
    }
}
