//! Results go to standard output; progress and remarks go to standard error.
//!
//! Names and labels come from strangers' logs, so all text passes through [`escape`].

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reprise_journal::RemovalCause;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::escape::{self, printable};

/// Buffered standard output. End with [`flush`](Self::flush), which reports what a drop would hide.
pub(crate) struct Out(BufWriter<StdoutLock<'static>>);

impl Out {
    pub(crate) fn new() -> Self {
        Self(BufWriter::new(io::stdout().lock()))
    }

    /// One line for people.
    pub(crate) fn line(&mut self, text: impl Display) -> Result<()> {
        // Nearly every line fits, and so is not moved as it grows.
        let mut line = String::with_capacity(256);
        fmt::Write::write_fmt(&mut line, format_args!("{text}")).ok();
        writeln!(self.0, "{}", printable(&line)).map_err(Error::output)
    }

    /// Several lines for people.
    pub(crate) fn lines(&mut self, text: &str) -> Result<()> {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// A titled list of at most `most` items, and nothing if it is empty.
    pub(crate) fn list(&mut self, title: &str, items: &[impl Display], most: usize) -> Result<()> {
        if !items.is_empty() {
            self.lines(&format!("\n{title}:"))?;
        }
        items.iter().take(most).try_for_each(|item| self.line(format_args!("  {item}")))?;
        match items.len().saturating_sub(most) {
            0 => Ok(()),
            more => self.line(format_args!("  and {more} more, which --json gives")),
        }
    }

    /// One line of JSON.
    pub(crate) fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let text = serde_json::to_string(value).map_err(|error| Error::output(error.into()))?;
        writeln!(self.0, "{}", escape::as_json(&text)).map_err(Error::output)
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(Error::output)
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(Error::output)
    }
}

/// A line on standard error.
pub(crate) fn aside(text: impl Display) {
    // With standard error gone, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", printable(&escape::without_logins(&text.to_string())));
}

/// Prints an error, and returns its exit code.
pub(crate) fn report(error: Error) -> u8 {
    if let Some(message) = error.message {
        aside(format_args!("error: {message}"));
    }
    error.exit
}

/// A count of runs on standard error, shown only on a terminal.
pub(crate) fn progress(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total), "{bar:30} {human_pos}/{human_len} runs, {eta} left")
        }
        None => (ProgressBar::no_length(), "{spinner} {human_pos} runs in {elapsed}"),
    };
    let style = ProgressStyle::with_template(template);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// `1 run`, `2 runs`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Milliseconds since 1970, as RFC 3339 in UTC.
pub(crate) fn time(milliseconds: u64) -> String {
    match i64::try_from(milliseconds).map(jiff::Timestamp::from_millisecond) {
        Ok(Ok(time)) => format!("{time:.3}"),
        _ => milliseconds.to_string(),
    }
}

/// A cause as the service's routes name it.
pub(crate) fn removal_cause(cause: RemovalCause) -> &'static str {
    match cause {
        RemovalCause::Erasure => "erasure",
        RemovalCause::Pruning => "pruning",
    }
}
