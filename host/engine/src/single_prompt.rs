//! One prompt to a model, with no tools and no history.

use calzone_core::{Message, Result, ThreadId, err};
use calzone_models::{Fault, Listener, Memo, Models, QueueTicket, Reply, Request};
use serde_json::Value;

use crate::schemas::in_form;

/// Asks a model outside any run. Returns text, or JSON that fits `schema`, which must be flattened.
pub async fn ask_once(models: &Models, model: Option<&str>, prompt: String, schema: Option<Value>) -> Result<Value> {
    let messages = [Message::User(prompt)];
    let ticket = QueueTicket::of(&ThreadId::random());
    let model = models.choose(model).await?;
    let reply = ask_model(models, &model, &messages, schema.as_ref(), &ticket, 1, &mut |_| ()).await?;
    whole_answer(reply, schema.as_ref()).await
}

pub async fn ask_model(
    models: &Models,
    model: &str,
    messages: &[Message],
    schema: Option<&Value>,
    ticket: &QueueTicket,
    attempts: u32,
    listener: Listener<'_>,
) -> Result<Reply, Fault> {
    // Not every server heeds the schema in the request.
    let system = match schema {
        Some(schema) => format!("Answer with JSON that fits this schema, and nothing else: {schema}"),
        None => "Answer with what is asked for, and nothing else.".to_owned(),
    };
    let memo = &Memo::default();
    let request = Request { system: &system, tools: &Default::default(), messages, memo, schema, ticket, attempts };
    models.answer(model, &request, listener).await
}

pub async fn whole_answer(reply: Reply, schema: Option<&Value>) -> Result<Value> {
    if reply.cut_off {
        return Err(err!(Limit, "The model ran out of output tokens in mid-answer.").hint("Ask for less."));
    }
    in_form(reply.answer.text(), schema).await
}
