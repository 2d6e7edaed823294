//! Takes JSON posts from browser extensions on this machine.

use crate::verdict::excerpt::printable;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

const HEAD_LIMIT: u64 = 256 << 10;
const BODY_LIMIT: u64 = 16 << 20;
const SILENCE_LIMIT: Duration = Duration::from_secs(5);

/// Listens on loopback. Returns the port, which the system picks if given 0, and the messages.
///
/// Each post is answered as soon as it is queued, because the extension waits only 500 ms.
pub fn start<T: DeserializeOwned + Send + 'static>(port: u16) -> Result<(u16, Receiver<T>)> {
    let failure = || format!("cannot listen on port {port}; choose another with --port");
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(failure)?;
    let port = first.local_addr()?.port();
    // A browser may take `localhost` to mean either address, and a machine may lack IPv6.
    let second = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            return Err(error).with_context(failure);
        }
        second => second.ok(),
    };
    let (sender, receiver) = mpsc::channel();
    for listener in [Some(first), second].into_iter().flatten() {
        let sender = sender.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || serve(&stream, &sender));
            }
        });
    }
    Ok((port, receiver))
}

/// An HTTP status, and the reason in our own words.
struct Refusal(&'static str, String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self("400 Bad Request", error.to_string())
    }
}

fn serve<T: DeserializeOwned>(mut stream: &TcpStream, sender: &Sender<T>) -> io::Result<()> {
    stream.set_read_timeout(Some(SILENCE_LIMIT))?;
    let mut reader = BufReader::new(stream);
    // Browsers open spare connections and never use them.
    if reader.fill_buf()?.is_empty() {
        return Ok(());
    }
    let status = match receive(&mut reader) {
        Ok(message) => sender
            .send(message)
            .map_or("503 Service Unavailable", |()| "200 OK"),
        Err(Refusal(status, reason)) => {
            anstream::eprintln!("ignored a request: {}", printable(reason.as_bytes()));
            status
        }
    };
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    stream.write_all(reply.as_bytes())?;
    // Closing on unread bytes would reset the connection and lose the reply.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut reader.take(2 * BODY_LIMIT), &mut io::sink()).map(drop)
}

fn receive<T: DeserializeOwned>(reader: &mut impl BufRead) -> Result<T, Refusal> {
    let (mut head, mut lines) = (Vec::new(), reader.take(HEAD_LIMIT));
    while lines.read_until(b'\n', &mut head)? > "\r\n".len() {}
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    let refuse = |status, reason: &str| Err(Refusal(status, reason.into()));
    if request.parse(&head)?.is_partial() {
        return refuse("400 Bad Request", "its headers are cut short or too long");
    }
    let header = |name| {
        let header = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value))
    };

    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    // Any page can make a browser post here, but cannot stop it from naming the origin.
    if let Some(origin) = header("Origin").filter(|origin| !is_extension(origin)) {
        return refuse(
            "403 Forbidden",
            &format!("it comes from the web page {origin}"),
        );
    }
    let Some(length) = header("Content-Length") else {
        return refuse("411 Length Required", "it has no Content-Length");
    };
    let length: u64 = length.parse()?;
    if length > BODY_LIMIT {
        return refuse(
            "413 Content Too Large",
            &format!("it is over {} MB", BODY_LIMIT >> 20),
        );
    }
    let mut body = vec![0; length as usize];
    reader.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body)?)
}

fn is_extension(origin: &str) -> bool {
    let scheme = origin.split_once("://").map(|(scheme, _)| scheme);
    matches!(
        scheme,
        Some("chrome-extension" | "moz-extension" | "safari-web-extension")
    )
}
