//! From an agent's turns to what its model is sent, and from the model's calls to entries.

use std::sync::Arc;

use calzone_core::{
    Access, Error, Exchange, FileRef, Message, Outcome, Payload, Reach, Result, ToolSpec, limits, text,
};
use calzone_models::Memo;
use calzone_sandbox::blocking;
use serde_json::{Value, json};

use crate::Engine;
use crate::state::{Asked, Turn};

/// Those that every provider takes.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// Kept between steps. Only its end grows, so providers can cache the rest.
#[derive(Default)]
pub struct Transcript {
    pub model: Option<String>,
    /// The system prompt and the tools.
    pub prefix: Option<(String, Vec<ToolSpec>)>,
    pub messages: Vec<Message>,
    /// How many turns are among `messages`.
    pub turns: usize,
    pub memo: Memo,
}

impl Transcript {
    pub async fn take_in(&mut self, engine: &Engine, turns: Vec<Turn>) -> Result<()> {
        for turn in turns {
            self.messages.push(message(engine, turn).await?);
            self.turns += 1;
        }
        Ok(())
    }
}

/// Each call's tool and arguments, and why it can't be run at all.
pub async fn stash_calls(
    engine: &Engine,
    calls: Vec<(String, Result<Value>)>,
) -> Result<Vec<(String, Payload, Option<Error>)>> {
    let mut asked = Vec::new();
    for (tool, arguments) in calls {
        let fault = arguments.as_ref().err().cloned();
        asked.push((text::line(&tool, 200), engine.stash(arguments.unwrap_or_else(|_| json!({}))).await?, fault));
    }
    Ok(asked)
}

pub fn folder_list(reach: &Reach) -> String {
    let line = |it: calzone_core::Folder| {
        format!("\n- /local/{}{}", it.name, if it.access == Access::Read { " (read-only)" } else { "" })
    };
    let folders: String = reach.effective().map(line).collect();
    format!(
        "\nPaths are absolute. / is scratch space. The user's folders:{}",
        if folders.is_empty() { " none yet." } else { &folders }
    )
}

async fn message(engine: &Engine, turn: Turn) -> Result<Message> {
    Ok(match turn {
        Turn::User(text) => Message::User(text),
        Turn::UserCall(asked) => {
            let Exchange { tool, arguments, result, .. } = exchange(engine, *asked).await?;
            Message::User(format!("I called {tool} with {arguments}. It returned:\n{result}"))
        }
        Turn::Answer(answer, calls) => {
            let mut exchanges = Vec::new();
            for asked in calls {
                exchanges.push(exchange(engine, asked).await?);
            }
            Message::Assistant(answer, exchanges)
        }
    })
}

async fn exchange(engine: &Engine, Asked { call, tool, arguments, edited, outcome }: Asked) -> Result<Exchange> {
    let outcome = outcome.ok_or_else(|| Error::internal(format!("Call {call} has no result.")))?;
    let failed = matches!(outcome, Outcome::Error(_));
    let mut result = engine.for_reader(&outcome, limits::RESULT_CHARS).await?;
    if failed {
        result.insert_str(0, "Error: ");
    } else if result.is_empty() {
        result += "(no output)";
    }
    if let Some(edited) = edited {
        let arguments = text::clip(&engine.fetch(&edited).await?.to_string(), limits::RESULT_CHARS);
        result = format!("The user edited this call. Its arguments became: {arguments}\n{result}");
    }
    Ok(Exchange {
        call,
        tool,
        arguments: engine.fetch(&arguments).await?,
        result,
        failed,
        pictures: pictures(engine, outcome).await?,
    })
}

async fn pictures(engine: &Engine, outcome: Outcome) -> Result<Vec<(String, Arc<[u8]>)>> {
    let is_shown = |it: &FileRef| PICTURE_TYPES.contains(&&*it.media_type) && it.size <= limits::PICTURE.0;
    let mut pictures = Vec::new();
    if let Outcome::Ok { files, .. } = outcome {
        for FileRef { media_type, blob, .. } in files.into_iter().filter(is_shown).take(limits::PICTURES) {
            let blobs = engine.store.blobs.clone();
            pictures.push((media_type, blocking(move || blobs.get(blob)).await?.into()));
        }
    }
    Ok(pictures)
}
