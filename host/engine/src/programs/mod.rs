//! The programs: the agent, a specialist, a component skill and a script.
//! None does anything itself: each only asks for calls.

pub mod agent;
pub mod component;
pub mod dialogue;
mod replay;
pub mod script;
mod specialist;
pub mod task;

use std::sync::Arc;

use calzone_core::{Code, Digest, Event, Pin, Result, Setting, limits, random_bytes};
use calzone_sandbox::guest::Guest;

use crate::gate::Passage;
use crate::standing::Link;

impl Passage {
    fn within_nesting(&self) -> Result<()> {
        match self.caller.depth < limits::NESTED_PROGRAMS {
            true => Ok(()),
            false => Err(Code::Limit.because(format!(
                "Skills and scripts are nested deeper than the limit of {}.",
                limits::NESTED_PROGRAMS
            ))),
        }
    }

    /// Loads a guest program, and pins it if this is its first start. `component` counts only then.
    async fn begin(&self, component: Digest, link: Option<Link>) -> Result<Guest> {
        let engine = self.engine();
        if let Some(program) = &self.call.program {
            return engine.guest(program.pin.component).await;
        }
        self.within_nesting()?;
        let guest = engine.guest(component).await?;
        // The next release may bundle other bytes.
        if !engine.store.blobs.has(component)
            && let Some(bytes) = crate::bundled_bytes(component)
        {
            engine.with_room(move |blobs| blobs.put(bytes)).await?;
        }
        let inside = self.caller.inside(link.clone());
        let setting = Setting {
            tools: inside.tools(&engine.registry()).into_iter().map(|tool| tool.name).collect(),
            time_zone: inside.time_zone().iana_name().unwrap_or("UTC").to_owned(),
            locale: locale(),
        };
        let (plugin, skill) = link.map_or((None, None), |link| (Some(link.who), link.skill));
        let seed =
            self.call.earlier.as_ref().and_then(|it| it.began).map_or_else(|| Digest(random_bytes()), |(seed, _)| seed);
        let pin = Arc::new(Pin { component, plugin, skill, seed, setting });
        self.drive.write(|pen| pen.put_for(self.id, Event::Program { call: self.id, pin }));
        Ok(guest)
    }
}

/// `it_IT.UTF-8` is `it-IT`.
pub fn locale() -> String {
    let set = ["LC_ALL", "LANG"].iter().filter_map(|name| std::env::var(name).ok()).find(|it| !it.is_empty());
    let tag = set.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    if matches!(&*tag, "" | "C" | "POSIX") { "en-US".into() } else { tag }
}
