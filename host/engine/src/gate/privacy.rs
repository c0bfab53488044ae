//! What may leave a thread that holds private data.
//!
//! A thread is private once it holds more than the user's typed words and public pages. From then on, a request that
//! a model or its script composed asks before it leaves, unless the user has let the thread read from that host, or
//! the address came whole from the user or from a public page.

use std::collections::HashSet;
use std::sync::Arc;

use calzone_core::{
    CallId, Destination, Disclosure, Event, Need, Outcome, Payload, PluginRef, Principal, Result, limits, texts_in,
};
use linkify::{LinkFinder, LinkKind};
use parking_lot::Mutex;
use serde_json::Value;
use url::Url;

use super::Passage;
use crate::driver::Drive;
use crate::registry::{Registry, plugin_of};
use crate::state::Access;

/// In order, each with more to keep in than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Privacy {
    Public,
    /// It has read pages of this computer or its own network, which may go there again, but not to a public host.
    OwnNetwork,
    Private,
}

impl Registry {
    /// What a thread holds that `callee` hasn't had all along, as a server has its own folders and results.
    pub fn privacy_of(&self, access: &Access, callee: &PluginRef) -> Privacy {
        let is_the_callee = |id: &str| self.server(id).is_some_and(|it| it.who == *callee);
        let of_use = |(holder, need): (Option<&PluginRef>, &Need)| match need {
            _ if holder == Some(callee) && is_the_callee(&callee.id) => Privacy::Public,
            Need::Folder { .. } | Need::Memories { .. } | Need::Attachments => Privacy::Private,
            Need::Secret { .. } if holder != Some(callee) => Privacy::Private,
            Need::Tool { name } if self.tool(name).is_err() && !is_the_callee(plugin_of(name)) => Privacy::Private,
            Need::Host { .. } | Need::Address { .. } if !need.is_public_host() => Privacy::OwnNetwork,
            _ => Privacy::Public,
        };
        let told = if access.was_told_private_data { Privacy::Private } else { Privacy::Public };
        access.used().map(of_use).fold(told, Privacy::max)
    }

    /// Whether a thread has taken in a stranger's words: a payload, a page, or what a server or an installed plugin said.
    pub fn has_outside_text(&self, access: &Access) -> bool {
        let is_outside = |(_, need): (_, &Need)| match need {
            Need::Host { .. } => true,
            Need::Tool { name } => !self.plugin(plugin_of(name)).is_ok_and(|it| it.who.is_bundled()),
            _ => false,
        };
        access.attachments.iter().any(|it| it.outside) || access.used().any(is_outside)
    }
}

impl Passage {
    /// Of what this call's arguments may hold. A plugin's own calls are covered by the card for starting it, and the
    /// user's by the user.
    pub(super) fn privacy_for(&self, callee: &PluginRef, lends_a_file: bool) -> Privacy {
        match self.caller.principal {
            Principal::User | Principal::Plugin(_) => Privacy::Public,
            _ if lends_a_file => Privacy::Private,
            _ => self.drive.thread.read(|state| self.engine().registry().privacy_of(&state.access, callee)),
        }
    }
}

/// A request, as far as it decides whether it may leave.
pub struct Leaving<'a> {
    pub to: &'a Destination,
    pub address: &'a str,
    /// A GET or HEAD with no body.
    pub is_read: bool,
    pub has_headers: bool,
}

/// Judges the requests of one call.
pub struct RequestFilter {
    pub drive: Arc<Drive>,
    pub call: CallId,
    pub privacy: Privacy,
    pub disclosures: Vec<Disclosure>,
    /// The tool is Calzone's own, so its headers hold nothing that it was given.
    pub is_bundled: bool,
    /// Where the hosts that it has read from sent it on to. They know only what they were allowed to.
    pub redirects: Mutex<Vec<String>>,
}

impl RequestFilter {
    pub async fn lets_out(&self, request: &Leaving<'_>) -> Result<bool> {
        let host = request.to.rule();
        let is_disclosed = self.disclosures.iter().any(|it| match it {
            Disclosure::Call => true,
            Disclosure::Send(approved) | Disclosure::Read(approved) => *approved == host,
        });
        if is_disclosed || self.privacy < if request.to.is_private() { Privacy::Private } else { Privacy::OwnNetwork } {
            return Ok(true);
        } else if !request.is_read {
            return Ok(false);
        } else if self.drive.thread.read(|state| state.access.readable_hosts.contains(&host)) {
            return Ok(true);
        }
        let is_plain = self.is_bundled || !request.has_headers;
        let Some(address) = without_scheme(request.address).filter(|_| is_plain) else { return Ok(false) };
        if self.redirects.lock().contains(&address)
            || self.drive.thread.read(|state| state.access.followed.contains(&address))
        {
            return Ok(true);
        }
        let (of_the_user, of_public_pages) = self.texts().await?;
        if self.any_names(&of_the_user, &address).await? {
            return Ok(true);
        } else if !self.any_names(&of_public_pages, &address).await? {
            return Ok(false);
        }
        let follow = self.drive.write(|pen| {
            pen.access.followed.len() < limits::FOLLOWED_LINKS
                && pen.put_for(self.call, Event::Followed { call: self.call, address })
        });
        Ok(follow == Some(true))
    }

    pub fn follow_redirect(&self, from: &str, location: &str) {
        let next = Url::parse(from).and_then(|from| from.join(location));
        self.redirects.lock().extend(next.ok().and_then(|it| without_scheme(it.as_str())));
    }

    /// All that the user wrote in the thread, and all that Calzone's own tools have brought from the web.
    /// An installed plugin's result doesn't count, since it could hand back its arguments as a link.
    async fn texts(&self) -> Result<(Vec<Payload>, Vec<Payload>)> {
        let (engine, thread) = (&self.drive.engine, &self.drive.thread);
        let reads_the_web = |tool: &str| {
            let registry = engine.registry();
            let plugin = registry.plugin(plugin_of(tool)).ok().filter(|it| it.who.is_bundled());
            plugin.and_then(|it| it.manifest()).is_some_and(|it| !it.hosts.is_empty())
        };
        let (mut typed, mut pages, mut readers) = (Vec::new(), Vec::new(), HashSet::new());
        thread.synced().await?;
        let visit = |entry: calzone_core::Entry| match entry.event {
            Event::Message { text, .. } => typed.push(Payload::Json(text.into())),
            Event::Decision { decision, .. } => typed.extend(decision.message.map(|it| Payload::Json(it.into()))),
            Event::Call { arguments, .. } if entry.principal == Principal::User => typed.push(arguments),
            Event::Call { call, tool, .. } if tool.contains("__") && reads_the_web(&tool) => drop(readers.insert(call)),
            Event::Result { call, outcome: Outcome::Ok { value, .. }, .. } if readers.contains(&call) => {
                pages.push(value)
            }
            _ => {}
        };
        engine.each_entry(&thread.id, visit).await?;
        // What the user approved as an edit of this very call is their own too.
        typed.extend(thread.read(|state| state.open_call(self.call)?.edited.clone()));
        Ok((typed, pages))
    }

    async fn any_names(&self, texts: &[Payload], address: &str) -> Result<bool> {
        for text in texts.iter().rev() {
            if names(&self.drive.engine.fetch(text).await?, address) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// An address as it is compared. People leave out `https://`, and a fragment is never sent.
fn without_scheme(address: &str) -> Option<String> {
    let url =
        Url::parse(address).ok().filter(Url::has_host).or_else(|| Url::parse(&format!("https://{address}")).ok())?;
    Some(url[url::Position::BeforeUsername..url::Position::AfterQuery].to_owned())
}

/// Whether the address stands whole in any text of this value.
fn names(value: &Value, address: &str) -> bool {
    [true, false].into_iter().any(|needs_scheme| {
        let mut finder = LinkFinder::new();
        finder.kinds(&[LinkKind::Url]).url_must_have_scheme(needs_scheme);
        let mut links = texts_in(value).into_iter().flat_map(|text| finder.links(text));
        links.any(|link| without_scheme(link.as_str()).as_deref() == Some(address))
    })
}

#[test]
fn an_address_counts_only_where_it_stands_whole() {
    for (text, address, is_named) in [
        ("Read https://example.org/a?b=1, please.", "https://example.org/a?b=1", true),
        ("Read example.org/a#top.", "https://example.org:443/a", true),
        ("(see HTTP://Example.org)", "http://example.org/", true),
        ("[Next](http://127.0.0.1:8080/next) page", "http://127.0.0.1:8080/next", true),
        ("https://example.org/caffè", "https://example.org/caff%C3%A8", true),
        ("https://example.org/abc", "https://example.org/ab", false),
        ("https://example.org/a", "https://example.org/a?secret", false),
        ("https://example.org/a", "https://secret.example.org/a", false),
        ("https://example.org/a", "https://example.org:4242/a", false),
        ("https://example.org/?to=https://other.example/", "https://other.example/", false),
    ] {
        assert_eq!(names(&text.into(), &without_scheme(address).unwrap()), is_named, "{address} in {text}");
    }
}
