//! Passes an MCP client's calls on to the server, where the gate is.

use async_trait::async_trait;
use calzone_core::{Code, Result, ToolSpec};
use calzone_engine::CallOutput;
use calzone_mcp::Toolbox;
use calzone_server::bodies::ClientTools;
use serde_json::{Value, json};

use crate::client::connect;

/// The relay finds the server again for each request, since it lives for days and a restart may change the port.
pub struct Relay;

#[async_trait]
impl Toolbox for Relay {
    async fn tools(&self) -> Result<Vec<ToolSpec>> {
        Ok(connect().await?.get::<ClientTools>(&["mcp-client", "tools"]).await?.tools)
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<String> {
        let called: CallOutput =
            connect().await?.post(&["mcp-client", "tools", tool, "call"], &json!({ "arguments": arguments })).await?;
        if called.ok { Ok(called.output) } else { Err(Code::Failed.because(called.output)) }
    }
}
