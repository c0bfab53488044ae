/** Plugins made of the test guests. */

import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const guest = (name) => join(process.env.CALZONE_GUESTS, `${name}.wasm`);

/** The probe's step that asks the site for a page. */
export const get = (site) => ({ request: ["GET", `http://${site.host}/`, [], ""] });

/** A manifest that wants one of each thing. */
export function ledger(site, { version = "1.0.0", description = "Keeps the books.", more = "" } = {}) {
  return `id = "ledger"
version = "${version}"
description = "${description}"
hosts = ["${site.host}"]
tools = ["fetch__page"]
model = true
${more}

[folders.books]
access = "write"
description = "Holds a CSV file for each year."

[secrets.token]
host = "${site.host}"
header = "Authorization"
prefix = "Bearer "
description = "From your bank's settings."

[interruptOn]
self__write = { allowedDecisions = ["approve", "reject"] }
`;
}

/** Makes a folder of the probe and this manifest, and gives its path. */
export function pack(calzone, manifest, folder = "ledger-source") {
  calzone.write(`${folder}/component.wasm`, readFileSync(guest("probe")));
  calzone.write(`${folder}/calzone.toml`, manifest);
  return join(calzone.root, folder);
}

export const install = (calzone, source, id = undefined) => calzone.api("/plugins", { source, id });

export async function plugin(calzone, id) {
  return (await calzone.api("/plugins")).plugins.find((it) => it.id === id);
}

/** Takes the install dialog as far as what the plugin wants. */
export async function inspect(page, calzone, source) {
  await page.goto(`${calzone.url}/settings/plugins`);
  await page.getByRole("button", { name: "Install a plugin" }).click();
  await page.getByLabel("Source").fill(source);
  await page.getByRole("button", { name: "Inspect" }).click();
  await expect(page.getByRole("region", { name: "What it wants" })).toBeVisible();
}
