// Calzone's SDK for JavaScript.
//
// Each export of plugin.js that `tool` or `skill` made is one of the plugin's, under the export's name. A tool is one
// step, with `files` and `http`. A skill is a workflow whose every effect is a call through its `Context`, and which
// the host replays after a pause. Schemas are zod's.
export * as z from "zod";
export { Context } from "./context.js";
export { skill, tool } from "./exports.js";
export { Failure } from "./failure.js";
export * as files from "./files.js";
export * as http from "./http.js";
export { WithFiles } from "./output.js";
export { filePath } from "./schema.js";
