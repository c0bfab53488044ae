use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{self, Poll, Wake, Waker};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::bindings::calls;
use crate::bindings::types::Output;
use crate::{Error, FailureKind, Result, Setting, WithFiles};

/// A skill's only way to an effect. Any call may wait for days, across restarts of the host.
///
/// A call starts when it is made, not when it is awaited, so several can be under way at once.
#[derive(Clone, Default)]
pub struct Context(Rc<RefCell<Mailbox>>);

#[derive(Default)]
struct Mailbox {
    arrived: BTreeMap<u32, Result<Output>>,
    waiting: BTreeMap<u32, Waker>,
}

impl Context {
    /// Calls a tool by name and reads its result as `T`. This plugin's own are `self__<tool>`.
    pub fn call<T: DeserializeOwned>(&self, tool: &str, arguments: Value) -> impl Future<Output = Result<T>> + use<T> {
        let call = self.call_with_files(tool, arguments);
        async { Ok(call.await?.value) }
    }

    /// Like [`call`](Self::call), for a tool that returns files beside its value.
    pub fn call_with_files<T: DeserializeOwned>(
        &self,
        tool: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<WithFiles<T>>> + use<T> {
        let call = calls::start(tool, &arguments.to_string());
        let context = self.clone();
        async move {
            let Output { json, files } = poll_fn(|task| context.take(call, task)).await?;
            let value = serde_json::from_str(&json)?;
            Ok(WithFiles { value, files })
        }
    }

    /// Runs another skill. This plugin's own are `self__<skill>`.
    pub fn skill<T: DeserializeOwned>(&self, id: &str, input: Value) -> impl Future<Output = Result<T>> + use<T> {
        self.call("task", json!({ "subagent_type": id, "input": input }))
    }

    /// The whole text of a file.
    pub fn read_file(&self, path: impl AsRef<str>) -> impl Future<Output = Result<String>> {
        self.call("read_file", json!({ "file_path": path.as_ref() }))
    }

    /// Creates or replaces a file, and says what it did.
    pub fn write_file(&self, path: impl AsRef<str>, content: impl AsRef<str>) -> impl Future<Output = Result<String>> {
        self.call("write_file", json!({ "file_path": path.as_ref(), "content": content.as_ref() }))
    }

    /// Puts a question in Action and waits for the answer, which need not be one of the choices.
    pub fn ask(&self, question: impl AsRef<str>, choices: &[impl Serialize]) -> impl Future<Output = Result<String>> {
        self.call("ask_user", json!({ "question": question.as_ref(), "choices": choices }))
    }

    /// Asks for Yes or No. Any other answer counts as no.
    pub fn confirm(&self, question: impl AsRef<str>) -> impl Future<Output = Result<bool>> {
        let answer = self.ask(question, &["Yes", "No"]);
        async { Ok(answer.await?.trim().eq_ignore_ascii_case("yes")) }
    }

    /// Asks the model once, with no tools and no history.
    pub fn model(&self, prompt: impl AsRef<str>) -> impl Future<Output = Result<String>> {
        self.call("model", json!({ "prompt": prompt.as_ref() }))
    }

    /// Like [`model`](Self::model), for an answer of the type `T`.
    pub fn model_json<T: DeserializeOwned + JsonSchema>(
        &self,
        prompt: impl AsRef<str>,
    ) -> impl Future<Output = Result<T>> {
        self.call("model", json!({ "prompt": prompt.as_ref(), "schema": crate::export::schema_of::<T>() }))
    }

    /// Like [`model`](Self::model), with pictures, documents or text files that this skill may read.
    pub fn model_with_files(&self, prompt: impl AsRef<str>, files: &[&str]) -> impl Future<Output = Result<String>> {
        self.call("model", json!({ "prompt": prompt.as_ref(), "files": files }))
    }

    /// Like [`model_with_files`](Self::model_with_files), for an answer of the type `T`.
    pub fn model_json_with_files<T: DeserializeOwned + JsonSchema>(
        &self,
        prompt: impl AsRef<str>,
        files: &[&str],
    ) -> impl Future<Output = Result<T>> {
        let schema = crate::export::schema_of::<T>();
        self.call("model", json!({ "prompt": prompt.as_ref(), "schema": schema, "files": files }))
    }

    /// Waits, at no cost to the host.
    pub fn sleep(&self, duration: Duration) -> impl Future<Output = Result<()>> + use<> {
        self.call("sleep", json!({ "ms": u64::try_from(duration.as_millis()).unwrap_or(u64::MAX) }))
    }

    /// Runs futures side by side, and gives their values in order. The first error ends the rest.
    pub async fn all<T>(&self, futures: impl IntoIterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
        futures_util::future::try_join_all(futures).await
    }

    /// The tools that this skill may call, and the user's time zone and locale.
    pub fn setting(&self) -> Setting {
        calls::get_setting()
    }

    fn take(&self, call: u32, task: &task::Context<'_>) -> Poll<Result<Output>> {
        let mut mailbox = self.0.borrow_mut();
        if let Some(outcome) = mailbox.arrived.remove(&call) {
            return Poll::Ready(outcome);
        }
        mailbox.waiting.insert(call, task.waker().clone());
        Poll::Pending
    }

    /// Drives a skill to its end, taking one result from the host whenever it is stuck.
    pub(crate) fn run<T>(&self, skill: impl Future<Output = Result<T>>) -> Result<T> {
        let mut skill = pin!(skill);
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        loop {
            if let Poll::Ready(end) = skill.as_mut().poll(&mut task::Context::from_waker(&waker)) {
                return end;
            }
            while !woken.0.swap(false, Ordering::Relaxed) {
                self.receive()?;
            }
        }
    }

    fn receive(&self) -> Result<()> {
        let stuck = "The skill waits for something that is not a call, so it would wait forever.";
        let settled = calls::next().ok_or_else(|| Error::new(FailureKind::Failed, stuck))?;
        let mut mailbox = self.0.borrow_mut();
        let outcome = settled.outcome.map_err(Error::from);
        mailbox.arrived.insert(settled.call, outcome);
        if let Some(waker) = mailbox.waiting.remove(&settled.call) {
            waker.wake();
        }
        Ok(())
    }
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}
