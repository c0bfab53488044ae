import openapiTS, { astToString } from "openapi-typescript";
import { expect, test } from "./harness";

test("the page's API types are the server's, and `npm run types` writes them anew", async ({ calzone }) => {
  const options = { defaultNonNullable: false, rootTypes: true, rootTypesNoSchemaPrefix: true };
  const types = astToString(await openapiTS(await calzone.api("/openapi.json"), options));
  expect(`// Generated from the server's OpenAPI document by \`npm run types\`.\n\n${types}`).toMatchSnapshot([
    "schema.d.ts",
  ]);
});
