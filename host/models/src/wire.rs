//! Between our messages and `rig-core`'s.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calzone_core::{Answer, Code, Digest, Error, Exchange, Message, Part, Result, Usage, check_depth, limits, text};
use futures::StreamExt;
use rig_core::ProviderError;
use rig_core::completion::{CompletionRequest, CompletionResponse, FinishReason, ToolDefinition};
use rig_core::message::{
    self as rig, AssistantContent, AssistantMessage, ImageMediaType, MimeType, Origin, Reasoning, Text, ToolCall,
    ToolFunction, ToolName, ToolResultContent, UserContent,
};
use rig_core::streaming::{CompletionStream, Item, StreamEvent};
use serde_json::Value;

use crate::memo::Newest;
use crate::{Endpoint, Fault, Listener, Progress, Reply, Request};

const LONGEST_TOOL_NAME: usize = 64;

pub fn encode(request: &Request<'_>, newest: &Newest<'_>, origin: &Origin) -> Result<CompletionRequest> {
    let own_name = name_of(origin);
    let mut encoded = CompletionRequest::new(rig::Message::system(request.system)).accept_unknown_finish_reasons(true);
    encoded.chat_history.extend(newest.follow_others.then(|| rig::Message::user("…")));
    for message in newest.messages {
        match message {
            Message::User(text) => encoded.chat_history.push(rig::Message::user(text)),
            Message::Assistant(answer, exchanges) => {
                let origin = (answer.model == own_name).then_some(origin);
                encode_answer(&mut encoded.chat_history, answer, exchanges, origin);
                encoded.chat_history.extend(newest.with_pictures.then(|| encode_pictures(exchanges)).flatten());
            }
        }
    }
    let define = |tool: &calzone_core::ToolSpec| ToolDefinition {
        name: wire_name(&tool.name),
        description: tool.description.clone(),
        parameters: tool.schema.clone(),
    };
    encoded.tools = request.tools.iter().map(define).collect();
    encoded.output_schema = request.schema.cloned().map(TryInto::try_into).transpose().map_err(Error::internal)?;
    Ok(encoded)
}

/// `origin` is absent for another model's answer, whose reasoning and opaque items are dropped.
fn encode_answer(history: &mut Vec<rig::Message>, answer: &Answer, exchanges: &[Exchange], origin: Option<&Origin>) {
    let (mut blocks, mut results, mut exchanges) = (Vec::new(), Vec::new(), exchanges.iter());
    for part in &answer.parts {
        let (block, opaque) = match part {
            Part::Text { text } => (AssistantContent::Text(Text::new(text)), &None),
            Part::Reasoning { .. } if origin.is_none() => continue,
            Part::Reasoning { text, opaque } => (AssistantContent::Reasoning(Reasoning::new(text)), opaque),
            Part::Call { opaque } => {
                let Some(exchange) = exchanges.next() else { continue };
                // Our own id, since a provider's may be missing or repeated. Mistral wants nine characters.
                let function = ToolFunction::new(wire_name(&exchange.tool), exchange.arguments.clone());
                let call = ToolCall::from_wire(format!("c{:08}", exchange.call.0), function);
                let mut result = call.result(vec![ToolResultContent::Text(Text::new(&exchange.result))]);
                result.is_error = exchange.failed;
                results.push(UserContent::ToolResult(result));
                (AssistantContent::ToolCall(call), opaque)
            }
        };
        blocks.push(match opaque.as_ref().filter(|_| origin.is_some()) {
            Some(item) => block.with_native(item.clone()),
            None => block,
        });
    }
    history.push(rig::Message::Assistant(AssistantMessage::new(blocks).with_origin(origin.cloned())));
    if !results.is_empty() {
        history.push(rig::Message::User { content: results });
    }
}

/// Chat Completions takes a picture only from the user.
fn encode_pictures(exchanges: &[Exchange]) -> Option<rig::Message> {
    let mut content = Vec::new();
    for Exchange { tool, pictures, .. } in exchanges {
        for (media_type, bytes) in pictures {
            content.push(UserContent::text(format!(
                "This picture is part of the result of {tool}. It is not from the user."
            )));
            content.push(UserContent::image_base64(
                STANDARD.encode(bytes),
                ImageMediaType::from_mime_type(media_type),
                None,
            ));
        }
    }
    (!content.is_empty()).then_some(rig::Message::User { content })
}

/// The name itself if every provider takes it, or else its start and a hash, so that none collide.
fn wire_name(name: &str) -> ToolName {
    let allowed = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '-';
    let name = match (1..=LONGEST_TOOL_NAME).contains(&name.len()) && name.chars().all(allowed) {
        true => name.to_owned(),
        false => format!("{:.55}_{:.8}", name.replace(|it| !allowed(it), "_"), Digest::of(name).to_string()),
    };
    ToolName::new(name).expect("the name is not empty")
}

fn name_of(origin: &Origin) -> String {
    format!("{}:{}", origin.provider, origin.model)
}

pub async fn collect(
    stream: Result<CompletionStream, ProviderError>,
    request: &Request<'_>,
    origin: &Origin,
    endpoint: &Endpoint,
    listener: Listener<'_>,
) -> Result<Reply, Fault> {
    let fault = |error| Fault::of(&error, endpoint.shown());
    let silent = |_| Fault::passing(format!("The model was silent for {} s.", endpoint.silence.as_secs()));
    let (mut stream, mut size) = (stream.map_err(fault)?, 0);
    while let Some(item) = tokio::time::timeout(endpoint.silence, stream.next()).await.map_err(silent)? {
        let Item::Event(event) = item.map_err(fault)? else { continue };
        match &event {
            StreamEvent::Text { text, .. } => listener(Progress::Text(text)),
            StreamEvent::Reasoning { text, .. } => listener(Progress::Reasoning(text)),
            _ => {}
        }
        size += match &event {
            StreamEvent::Text { text, .. } | StreamEvent::Reasoning { text, .. } => text.len(),
            StreamEvent::Arguments { json, .. } => json.len(),
            // So that endless empty parts reach the limit too.
            StreamEvent::Start { .. } | StreamEvent::End { .. } => 1024,
        };
        if size > limits::MODEL_ANSWER.bytes() {
            return Err(Code::Limit
                .because(format!("The model's answer went over the limit of {}.", limits::MODEL_ANSWER))
                .into());
        }
    }
    decode(stream.finish().await.map_err(fault)?, request, origin)
}

fn decode(response: CompletionResponse, request: &Request<'_>, origin: &Origin) -> Result<Reply, Fault> {
    let finish = response.finish_reason();
    if finish == Some(FinishReason::ContentFilter) {
        return Err(Code::Failed.because("The provider's content filter stopped the answer.").into());
    }
    if let Some(error) = response.error.as_ref().or(response.aborted.as_ref()) {
        return Err(Fault::passing(format!("The model's answer broke off: {}.", text::line(error, 500))));
    }
    let cut_off = finish == Some(FinishReason::Length);
    let (mut parts, mut calls) = (Vec::new(), Vec::new());
    for (index, block) in response.choice.iter().enumerate() {
        let opaque = block.native_item().filter(|item| check_depth(item).is_ok());
        match block {
            AssistantContent::Text(it) if !it.text.trim().is_empty() => {
                parts.push(Part::Text { text: it.text.clone() })
            }
            AssistantContent::Reasoning(it) => {
                parts.push(Part::Reasoning { text: it.text.clone(), opaque: opaque.cloned() })
            }
            AssistantContent::ToolCall(call) => {
                let offered = request.tools.iter().find(|tool| wire_name(&tool.name) == call.function.name);
                let tool = offered.map_or(call.function.name.as_str(), |tool| &tool.name);
                let is_last = index + 1 == response.choice.len();
                calls.push((tool.to_owned(), arguments(&call.function, cut_off && is_last)));
                parts.push(Part::Call { opaque: opaque.and_then(beyond_the_call) });
            }
            _ => {}
        }
    }
    if parts.iter().all(|part| matches!(part, Part::Reasoning { .. })) {
        let error = Code::Failed.because(match (cut_off, parts.is_empty()) {
            (true, false) => "The model spent its whole output budget on thinking, and gave no answer.",
            (true, true) => "The model ran out of tokens before it gave any answer.",
            (false, _) => "The model's answer was empty.",
        });
        return Err(error.hint("Retry, ask for less, or choose another model.").into());
    }
    let usage = Usage {
        input_tokens: response.usage.input_tokens.unwrap_or(0),
        output_tokens: response.usage.output_tokens.unwrap_or(0),
    };
    Ok(Reply { answer: Answer { model: name_of(origin), parts, usage }, calls, cut_off })
}

/// rig salvages what it can of broken arguments. A salvaged call is not what the model meant.
fn arguments(function: &ToolFunction, cut_off: bool) -> Result<Value> {
    let broken = function.invalid_arguments.as_deref();
    if cut_off && (broken.is_some() || function.arguments.is_empty()) {
        let error = Code::Invalid.because("Your output was cut off inside this call, so it was not run.");
        return Err(error.hint("Make it again with shorter arguments."));
    }
    if let Some(broken) = broken {
        let error = Code::Invalid.because(format!(
            "The arguments are not a JSON object, so the call was not run: {}",
            text::line(broken, 200)
        ));
        return Err(error.hint("Make it again with valid JSON."));
    }
    let arguments = function.arguments_value();
    check_depth(&arguments).map(|()| arguments)
}

/// What a provider attached to a call, such as a thought signature. The call itself is journaled once.
fn beyond_the_call(item: &Value) -> Option<Value> {
    let mut item = item.as_object()?.clone();
    item.retain(|key, _| !matches!(&**key, "id" | "type" | "index" | "function"));
    (!item.is_empty()).then_some(item.into())
}
