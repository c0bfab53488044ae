//! The one way out of a network namespace: an HTTP proxy in the host, to granted hosts only.

use std::collections::BTreeSet;
use std::io;
use std::net::IpAddr;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use calzone_core::hosts::is_public;
use calzone_core::{Destination, HostRule, limits};
use http::Uri;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::Log;
use crate::egress::dial;

const LONGEST_HEAD: u64 = 64 << 10;

struct Proxy {
    hosts: BTreeSet<HostRule>,
    closed_port: Option<u16>,
    log: Log,
}

/// `listener` was made inside the namespace. Dropping the handle closes every connection.
pub fn serve(
    listener: OwnedFd,
    hosts: BTreeSet<HostRule>,
    closed_port: Option<u16>,
    log: Log,
) -> io::Result<AbortOnDropHandle<()>> {
    let listener = std::net::TcpListener::from(listener);
    listener.set_nonblocking(true)?;
    let (listener, proxy) = (TcpListener::from_std(listener)?, Arc::new(Proxy { hosts, closed_port, log }));
    Ok(AbortOnDropHandle::new(tokio::spawn(async move {
        let mut open = JoinSet::new();
        loop {
            tokio::select! {
                accepted = listener.accept(), if open.len() < limits::PROXY_CONNECTIONS => match accepted {
                    Ok((inner, _)) => drop(open.spawn(proxy.clone().relay(inner))),
                    Err(_) => tokio::time::sleep(std::time::Duration::from_millis(100)).await,
                },
                Some(_) = open.join_next() => {}
            }
        }
    })))
}

impl Proxy {
    async fn relay(self: Arc<Self>, inner: TcpStream) -> io::Result<()> {
        let mut inner = BufReader::new(inner);
        let head = tokio::time::timeout(limits::CONNECT_TIME, read_head(&mut inner)).await??;
        let (to, passed_on) = parse(&head).ok_or(io::ErrorKind::InvalidData)?;
        let mut outer = match self.dial(&to).await {
            Ok(outer) => outer,
            Err((status, why)) => {
                let words = format!("Calzone did not connect to {}: {why}.", to.rule());
                let answer =
                    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{words}", words.len());
                (self.log)(words);
                return inner.write_all(answer.as_bytes()).await;
            }
        };
        match passed_on {
            Some(head) => outer.write_all(head.as_bytes()).await?,
            None => inner.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
        }
        tokio::io::copy_bidirectional(&mut inner, &mut outer).await.map(drop)
    }

    /// A name is looked up only once it is granted, and the address that was checked is the one that is dialled.
    async fn dial(&self, to: &Destination) -> Result<TcpStream, (&'static str, String)> {
        let (refused, failed) = (|why: &str| ("403 Forbidden", why.to_owned()), |why: String| ("502 Bad Gateway", why));
        if let Some(why) = objection(&self.hosts, self.closed_port, to) {
            return Err(refused(why));
        }
        let is_named = |address: IpAddr| self.hosts.iter().any(|it| it.names(address, to.port));
        let mut addresses = dial::resolve(to).await.map_err(|_| failed("its name was not found".into()))?;
        addresses.retain(|address| is_public(*address) || is_named(*address));
        if addresses.is_empty() {
            return Err(refused("its address is private, and needs a grant that names it"));
        }
        let opened = tokio::time::timeout(limits::CONNECT_TIME, dial::open(to, &addresses)).await;
        opened.map_err(io::Error::from).flatten().map_err(|error| failed(error.to_string()))
    }
}

/// Calzone's port is closed on every host, as with an open network: behind NAT, any address may lead back here.
fn objection(hosts: &BTreeSet<HostRule>, closed_port: Option<u16>, to: &Destination) -> Option<&'static str> {
    if !hosts.iter().any(|host| host.covers(to)) {
        return Some("it is not among the server's hosts");
    }
    (closed_port == Some(to.port)).then_some("Calzone listens on that port, so it is closed on every host")
}

async fn read_head(inner: &mut BufReader<TcpStream>) -> io::Result<String> {
    let (mut head, mut limited) = (String::new(), inner.take(LONGEST_HEAD));
    while !head.ends_with("\r\n\r\n") {
        if limited.read_line(&mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

/// Where a request is going, and unless it asks for a tunnel, the head to send there.
fn parse(head: &str) -> Option<(Destination, Option<String>)> {
    let (first, headers) = head.split_once("\r\n")?;
    let [method, target, version] = first.split(' ').collect::<Vec<_>>()[..] else { return None };
    let uri: Uri = target.parse().ok()?;
    let to = Destination::new(uri.host()?, uri.port_u16(), method == "CONNECT")?;
    if method == "CONNECT" {
        return Some((to, None));
    }
    // The next request on this connection might be for another host.
    let is_kept =
        |line: &&str| !["proxy-", "connection:", "host:"].iter().any(|it| line.to_ascii_lowercase().starts_with(it));
    let headers: String = headers.split_inclusive("\r\n").filter(is_kept).collect();
    let (path, host) =
        (uri.path_and_query().map_or("/", |it| it.as_str()), uri.authority()?.as_str().rsplit('@').next()?);
    (uri.scheme_str() == Some("http"))
        .then(|| (to, Some(format!("{method} {path} {version}\r\nHost: {host}\r\nConnection: close\r\n{headers}"))))
}

#[test]
fn no_grant_opens_calzones_port() {
    for (rule, host) in [("*", "example.org"), ("example.org", "example.org"), ("localhost", "localhost")] {
        let hosts = BTreeSet::from([HostRule::try_from(rule.to_owned()).unwrap()]);
        let is_open =
            |port| objection(&hosts, Some(8080), &Destination::new(host, Some(port), false).unwrap()).is_none();
        assert_eq!((is_open(8080), is_open(8081)), (false, true), "{rule}");
    }
}
