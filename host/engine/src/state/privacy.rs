//! Whether a thread is private: whether it holds more than the user's typed words and public pages.

use calzone_core::{Need, PluginRef};
use calzone_registry::{Registry, plugin_of};

use super::access::ThreadAccess;

/// How private a thread's data is. The variants are ordered from least to most private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Privacy {
    Public,
    /// The thread has read pages from this computer or its network. They may be sent there, but not to a public host.
    OwnNetwork,
    Private,
}

impl ThreadAccess {
    /// Returns the thread's privacy towards `callee`. A server's own folders and results are not private from it.
    pub fn privacy_towards(&self, registry: &Registry, callee: &PluginRef) -> Privacy {
        let is_the_callee = |id: &str| registry.server(id).is_some_and(|it| it.who == *callee);
        let of_use = |(holder, need): (Option<&PluginRef>, &Need)| match need {
            _ if holder == Some(callee) && is_the_callee(&callee.id) => Privacy::Public,
            Need::Folder { .. } | Need::Memories { .. } | Need::Attachments | Need::Connection { .. } => {
                Privacy::Private
            }
            Need::Secret { .. } if holder != Some(callee) => Privacy::Private,
            Need::Tool { name } if registry.tool(name).is_err() && !is_the_callee(plugin_of(name)) => Privacy::Private,
            // A search service gives public results, even if it runs on the user's own network.
            Need::Host { .. } | Need::Address { .. } if holder == Some(&PluginRef::bundled("search")) => {
                Privacy::Public
            }
            Need::Host { .. } | Need::Address { .. } if !need.is_public_host() => Privacy::OwnNetwork,
            _ => Privacy::Public,
        };
        // The thread can read a loaded skill's files as they are now, and the agent may have rewritten them since.
        let mut loaded = self.loaded.iter().filter_map(|it| it.link.skill.as_ref());
        let told = if self.was_told_private_data || loaded.any(|it| registry.is_proposed(it)) {
            Privacy::Private
        } else {
            Privacy::Public
        };
        self.used().map(of_use).fold(told, Privacy::max)
    }

    /// Returns true if the thread holds a stranger's words: a payload, a page, or a plugin's skill or result.
    pub fn has_outside_text(&self, registry: &Registry) -> bool {
        let is_outside = |(_, need): (_, &Need)| match need {
            Need::Host { .. } => true,
            Need::Tool { name } if !name.contains("__") => false,
            Need::Tool { name } => !registry.plugin(plugin_of(name)).is_ok_and(|it| it.who.is_bundled()),
            _ => false,
        };
        self.has_inherited_outside_text
            || self.attachments.iter().any(|it| it.outside)
            || self.loaded.iter().any(|it| !it.link.who.is_bundled())
            || self.used().any(is_outside)
    }
}
