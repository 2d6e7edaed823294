//! Puts text on the clipboard, where it stays after the command has ended.

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::env;
use std::io::{IsTerminal, Write, stderr};
use std::process::{Command, Stdio};

/// Each keeps the text itself, or leaves a process behind that does.
const PROGRAMS: &[&[&str]] = &[
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

/// Returns how it was done.
pub fn copy(text: &str) -> Result<String> {
    // Over SSH a program would fill the clipboard of the wrong machine.
    let is_remote = ["SSH_CONNECTION", "SSH_TTY"]
        .iter()
        .any(|name| env::var_os(name).is_some());
    if let Some(program) = PROGRAMS
        .iter()
        .find(|program| !is_remote && pipe(program, text).is_some())
    {
        return Ok(format!("copied with {}", program[0]));
    }
    let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    if stderr().is_terminal() {
        stderr().write_all(sequence.as_bytes())?;
    } else if let Ok(mut terminal) = std::fs::File::options().write(true).open("/dev/tty") {
        terminal.write_all(sequence.as_bytes())?;
    } else {
        bail!(
            "cannot reach a clipboard: there is no terminal, \
             and none of pbcopy, wl-copy, xclip, xsel and clip.exe worked"
        );
    }
    Ok("asked the terminal to copy the file (OSC 52); some terminals ignore that".to_owned())
}

fn pipe(program: &[&str], text: &str) -> Option<()> {
    let mut command = Command::new(program[0]);
    // A process left behind must not hold our output open.
    command
        .args(&program[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.env("LC_CTYPE", "UTF-8").spawn().ok()?;
    let bytes = match program[0] {
        "clip.exe" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let written = child.stdin.take()?.write_all(&bytes);
    (child.wait().ok()?.success() && written.is_ok()).then_some(())
}
