//! Serves our tools as an MCP server on standard input and output.

use async_trait::async_trait;
use calzone_core::{Error, Result, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::unavailable;

#[async_trait]
pub trait Toolbox: Send + Sync + 'static {
    async fn tools(&self) -> Result<Vec<ToolSpec>>;
    /// The future is dropped if the client cancels the call.
    async fn call(&self, tool: &str, arguments: Value) -> Result<String>;
}

struct Server<T>(T);

/// Serves the tools until the client closes its end.
pub async fn serve(toolbox: impl Toolbox) -> Result<()> {
    let serving = Server(toolbox).serve(rmcp::transport::stdio()).await;
    let serving = serving.map_err(|error| unavailable("No MCP client spoke on standard input", &error))?;
    serving.waiting().await.map(drop).map_err(Error::internal)
}

impl<T: Toolbox> ServerHandler for Server<T> {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new("calzone", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build()).with_server_info(identity)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let specs = self.0.tools().await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let tool =
            |it: ToolSpec| Tool::new(it.name, it.description, it.schema.as_object().cloned().unwrap_or_default());
        Ok(ListToolsResult::with_all_items(specs.into_iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = self.0.call(&request.name, request.arguments.unwrap_or_default().into());
        let called = context.ct.run_until_cancelled(call).await;
        Ok(match called.ok_or_else(|| ErrorData::internal_error("The call was cancelled.", None))? {
            Ok(output) => CallToolResult::success(vec![ContentBlock::text(output)]).into(),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into(),
        })
    }
}
