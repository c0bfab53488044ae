//! A program's `model` call: one prompt, no tools and no history.

use std::sync::Arc;

use calzone_core::{Code, Event, Measure, Message, Need, Result, ThreadId, limits, parse_json, schema, text};
use calzone_models::{Fault, Listener, Memo, Models, Progress, Reply, Request, Seat};
use serde::Deserialize;
use serde_json::Value;

use super::{Passage, Passed};
use crate::programs::dialogue::{enclosure, warn_of_unseen};
use crate::tools::{check_against, typed};

impl Passage {
    /// That of the nearest specialist which names one, or else the thread's.
    pub fn wanted_model(&self) -> Option<String> {
        let registry = self.engine().registry();
        let named =
            self.caller.chain.iter().rev().find_map(|link| link.specialist(&registry)?.file().ok()?.form.model.clone());
        named.or_else(|| self.drive.chosen_model())
    }

    pub(super) async fn model(&self, arguments: Value) -> Result<Passed> {
        #[derive(Deserialize)]
        struct Arguments {
            prompt: String,
            schema: Option<Value>,
            #[serde(default)]
            files: Vec<String>,
        }
        let Arguments { prompt, schema, files } = typed(arguments)?;
        let (schema, drive) = (schema.as_ref().map(schema::flatten).transpose()?, &self.drive);
        if self.call.model_calls > limits::MODEL_CALLS_PER_RUN {
            return Err(Code::Limit
                .because(format!("This run went over its limit of {} model calls.", limits::MODEL_CALLS_PER_RUN)));
        } else if drive.asks_for_more(&[Measure::Tokens, Measure::Dollars, Measure::Minutes])? {
            return Ok(Passed::Journaled);
        }
        self.note(Need::Model, false);
        let (models, messages) = (self.engine().models(), self.with_files(prompt, &files).await?);
        let model = drive.model(self.wanted_model()).await?;
        drive.thread.synced().await?;
        let (seat, attempts) = (&drive.seat, drive.attempts());
        let mut listener = |progress: Progress<'_>| drive.charge_for_retry(&progress);
        let reply = match ask(&models, &model, &messages, schema.as_ref(), seat, attempts, &mut listener).await {
            Ok(reply) => reply,
            Err(Fault::TooLong(error, _)) => return Err(error.hint("Give the model less at a time.")),
            Err(fault) => return drive.sleep_through(fault).map(|()| Passed::Journaled),
        };
        drive.write(|pen| {
            let usage = drive.charged(reply.answer.usage, false);
            drive.warn_if_unpriced(pen, &model, &usage);
            warn_of_unseen(pen, &model, &reply.unseen);
            pen.put(self.call.parent, self.caller.principal.clone(), Event::Spent { usage });
        });
        whole(reply, schema.as_ref()).await.map(Passed::Value)
    }

    /// The prompt, followed by files that the caller may read. A program would not notice one that was cut short.
    async fn with_files(&self, prompt: String, files: &[String]) -> Result<Vec<Message>> {
        let (tree, mut size, mut bytes) = (Arc::new(self.witness().tree(&self.caller, true)), prompt.len(), 0);
        let mut messages = vec![Message::User(prompt)];
        for path in files {
            let reading = self.engine().read_for_model(tree.clone(), path).await?;
            size += reading.text.as_ref().map_or(0, String::len);
            bytes += reading.media.as_ref().map_or(0, |(_, bytes)| bytes.len());
            for (amount, limit) in [(size, limits::PROMPT), (bytes, limits::ATTACHMENT)] {
                if amount > limit.bytes() {
                    return Err(Code::Limit.because(format!("With {path}, the prompt is over the limit of {limit}.")));
                }
            }
            messages.push(Message::File(enclosure(path, "", reading, usize::MAX)));
        }
        Ok(messages)
    }
}

impl crate::Engine {
    /// Outside any run. Gives text, or with a flattened `schema`, JSON of that form.
    pub(crate) async fn ask_once(&self, model: Option<&str>, prompt: String, schema: Option<Value>) -> Result<Value> {
        let (models, messages, seat) = (self.models(), [Message::User(prompt)], Seat::of(&ThreadId::random()));
        let model = models.choose(model).await?;
        let reply = ask(&models, &model, &messages, schema.as_ref(), &seat, 1, &mut |_| ()).await?;
        whole(reply, schema.as_ref()).await
    }
}

async fn ask(
    models: &Models,
    model: &str,
    messages: &[Message],
    schema: Option<&Value>,
    seat: &Seat,
    attempts: u32,
    listener: Listener<'_>,
) -> Result<Reply, Fault> {
    // Not every server heeds the schema in the request.
    let system = match schema {
        Some(schema) => format!("Answer with JSON that fits this schema, and nothing else: {schema}"),
        None => "Answer with what is asked for, and nothing else.".to_owned(),
    };
    let (tools, memo) = (&Default::default(), &Memo::default());
    let request = Request { system: &system, tools, messages, memo, schema, seat, attempts };
    models.answer(model, &request, listener).await
}

async fn whole(reply: Reply, schema: Option<&Value>) -> Result<Value> {
    if reply.cut_off {
        return Err(Code::Limit.because("The model ran out of output tokens in mid-answer.").hint("Ask for less."));
    }
    in_form(reply.answer.text(), schema).await
}

/// A model's answer as text, or as the JSON that was asked for.
pub async fn in_form(answer: String, schema: Option<&Value>) -> Result<Value> {
    let Some(schema) = schema else { return Ok(answer.into()) };
    let unfenced = answer.trim().trim_start_matches("```json").trim_matches('`');
    let not_json = |_| Code::Failed.because(format!("The model's answer is not JSON: {}", text::line(&answer, 200)));
    check_against(schema, "the model's answer", parse_json(unfenced).map_err(not_json)?).await
}
