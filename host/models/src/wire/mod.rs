//! Converts between our messages and `rig-core`'s.

mod decode;
mod encode;
mod opaque;

use calzone_core::{err, limits};
use futures::StreamExt;
use rig_core::completion::{CompletionRequest, ReplayTarget};
use rig_core::driver::{Model, Transport};
use rig_core::operation::Completion;
use rig_core::streaming::{Item, StreamEvent};
use rig_core::wire::{Encoded, Wire};

pub use self::encode::definition;
use crate::endpoint::Endpoint;
use crate::memo::Newest;
use crate::{Facts, Fault, Listener, Progress, Reply, Request};

/// One attempt at a request.
pub struct Attempt<'a, 'r> {
    /// The model's full name, as `provider:model`.
    pub name: &'a str,
    pub model: &'a str,
    pub facts: &'a Facts,
    pub request: &'a Request<'r>,
    pub listener: Listener<'a>,
}

impl Attempt<'_, '_> {
    /// Sends the request to `model`. `adjust` adds the options that are specific to the provider.
    pub async fn of<W: Wire<Op = Completion> + ReplayTarget, T: Transport<W>>(
        self,
        model: Model<W, T>,
        at: &Endpoint,
        adjust: impl FnOnce(&mut CompletionRequest),
    ) -> Result<Reply, Fault> {
        let all = self.request.memo.whole(self.request.messages);
        self.send(model, all, at, adjust).await
    }

    /// Like `of`, but for a wire format whose earlier turns needn't be encoded again.
    pub async fn spliced<W: Wire<Op = Completion, Payload = Encoded> + ReplayTarget, T: Transport<W>>(
        self,
        model: Model<W, T>,
        at: &Endpoint,
        adjust: impl FnOnce(&mut CompletionRequest),
    ) -> Result<Reply, Fault> {
        let newest = self.request.memo.newest(self.request.messages);
        let model = newest.wrap_transport(model, self.request.tools.clone());
        self.send(model, newest, at, adjust).await
    }

    async fn send<W: Wire<Op = Completion> + ReplayTarget, T: Transport<W>>(
        self,
        model: Model<W, T>,
        newest: Newest<'_>,
        at: &Endpoint,
        adjust: impl FnOnce(&mut CompletionRequest),
    ) -> Result<Reply, Fault> {
        let mut encoded = encode::request(&self, &newest, &model.wire)?;
        adjust(&mut encoded);
        let fault = |error| Fault::of(&error, at);
        let silent = |_| Fault::passing(format!("The model was silent for {} s.", at.silence.as_secs()));
        let mut stream = model.stream(encoded).map_err(fault)?;
        let mut size = 0;
        drop(model);
        while let Some(item) = tokio::time::timeout(at.silence, stream.next()).await.map_err(silent)? {
            let Item::Event(event) = item.map_err(fault)? else { continue };
            match &event {
                StreamEvent::Text { text, .. } => (self.listener)(Progress::Text(text)),
                StreamEvent::Reasoning { text, .. } => (self.listener)(Progress::Reasoning(text)),
                _ => {}
            }
            size += match &event {
                StreamEvent::Text { text, .. } | StreamEvent::Reasoning { text, .. } => text.len(),
                StreamEvent::Arguments { json, .. } => json.len(),
                // Starts and ends count too, so that an endless stream of empty parts reaches the limit.
                StreamEvent::Start { .. } | StreamEvent::End { .. } => 1024,
            };
            if size > limits::MODEL_ANSWER.bytes() {
                return Err(err!(Limit, "The model's answer went over the limit of {}.", limits::MODEL_ANSWER).into());
            }
        }
        decode::reply(stream.finish().await.map_err(fault)?, &self, at)
    }
}
