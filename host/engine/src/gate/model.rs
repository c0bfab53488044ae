//! A program's `model` call: one prompt, no tools and no history.

use calzone_core::{Code, Message, Result, limits, parse_json, schema, text};
use calzone_models::{Memo, Request};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Tree;
use serde::Deserialize;
use serde_json::Value;

use super::{Passage, Passed};
use crate::tools::{check_against, typed};

impl Passage {
    /// That of the nearest specialist which names one, or else the thread's.
    pub fn wanted_model(&self) -> Option<String> {
        let registry = self.engine().registry();
        let named =
            self.caller.chain.iter().rev().find_map(|link| link.specialist(&registry)?.file().ok()?.form.model.clone());
        named.or_else(|| self.drive.thread.read(|state| state.model.clone()))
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
        let schema = schema.as_ref().map(schema::flatten).transpose()?;
        let wanted = self.wanted_model();
        if self.call.model_calls > limits::MODEL_CALLS_PER_RUN {
            return Err(Code::Limit
                .because(format!("This run went over its limit of {} model calls.", limits::MODEL_CALLS_PER_RUN)));
        }
        self.note(calzone_core::Need::Model, false);
        let tree = self.witness().tree(&self.caller, true);
        let prompt = blocking(move || with_files(prompt, &files, &tree)).await?;
        self.drive.thread.synced().await?;
        self.engine().ask_once(wanted.as_deref(), prompt, schema).await.map(Passed::Value)
    }
}

impl crate::Engine {
    /// Gives text, or with a flattened `schema`, JSON of that form.
    pub(crate) async fn ask_once(&self, model: Option<&str>, prompt: String, schema: Option<Value>) -> Result<Value> {
        // Not every server heeds the schema in the request.
        let system = match &schema {
            Some(schema) => format!("Answer with JSON that fits this schema, and nothing else: {schema}"),
            None => "Answer with what is asked for, and nothing else.".to_owned(),
        };
        let (messages, memo) = (&[Message::User(prompt)], &Memo::default());
        let request = Request { system: &system, tools: &[], messages, memo, schema: schema.as_ref() };
        let reply = self.models.answer(&self.models.choose(model).await?, &request, &mut |_| ()).await?;
        if reply.cut_off {
            return Err(Code::Limit.because("The model ran out of output tokens in mid-answer.").hint("Ask for less."));
        }
        in_form(reply.answer.text(), schema.as_ref()).await
    }
}

/// A model's answer as text, or as the JSON that was asked for.
pub async fn in_form(answer: String, schema: Option<&Value>) -> Result<Value> {
    let Some(schema) = schema else { return Ok(answer.into()) };
    let unfenced = answer.trim().trim_start_matches("```json").trim_matches('`');
    let not_json = |_| Code::Failed.because(format!("The model's answer is not JSON: {}", text::line(&answer, 200)));
    check_against(schema, "the model's answer", parse_json(unfenced).map_err(not_json)?).await
}

/// The prompt, followed by the text of files that the caller may read.
fn with_files(mut prompt: String, files: &[String], tree: &Tree) -> Result<String> {
    for path in files {
        prompt += &format!("\n\nThe file {path}:\n{}", tree.read_whole(path)?);
        if prompt.len() > limits::PROMPT.bytes() {
            return Err(
                Code::Limit.because(format!("With {path}, the prompt is over the limit of {}.", limits::PROMPT))
            );
        }
    }
    Ok(prompt)
}
