import { rmSync } from "node:fs";
import { join } from "node:path";
import { button, dialog, expect, gate, open, test } from "./harness";
import { guest, install, plugin } from "./harness/plugins";
import { addPantry, server } from "./harness/servers";

test("work that ends after its dialog was dismissed leaves the next dialog open", async ({ page, calzone }) => {
  const id = await calzone.ask("Bake", ["Done."]);
  await calzone.api(`/threads/${id}`, { trashed: true }, "PATCH");
  await open(page, id, "trash");
  const [sent, held] = [gate(), gate()];
  await page.route(`**/api/threads/${id}?force=*`, async (route) => {
    sent.open();
    await held;
    await route.continue();
  });
  await button(page, "Erase").click();
  await button(dialog(page), "Erase").click();
  await sent;
  await button(dialog(page), "Cancel").click();
  await expect(dialog(page)).toHaveCount(0);

  await page.keyboard.press("Control+k");
  const field = dialog(page).getByRole("combobox");
  await field.fill("Still here");
  // The draft goes in the same turn in which the deletion succeeds.
  await page.evaluate((key) => localStorage.setItem(key, '"A draft"'), `draft/${id}/mark`);
  held.open();
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain(`draft/${id}/mark`);
  await expect(page).not.toHaveURL(new RegExp(id));
  await expect(field).toHaveValue("Still here");
});

const CHANGED = "Its access changed while this was open";

test("saving a plugin's reach does not give back what was revoked meanwhile", async ({ page, calzone, site }) => {
  await install(calzone, guest("probe"));
  const setHosts = (hosts) =>
    calzone.api("/plugins/probe/reach", { folders: {}, hosts, tools: [], skills: [], model: false }, "PUT");
  await setHosts([site.host]);
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  await button(page, "Change its access").click();
  await page.getByLabel("Ask the model").check();
  await setHosts([]);
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toContainText(CHANGED);
  await expect(dialog(page).getByLabel(`Reach ${site.host}`)).toHaveCount(0);
  expect((await plugin(calzone, "probe")).reach).toMatchObject({ hosts: [], model: false });

  await page.getByLabel("Ask the model").check();
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await plugin(calzone, "probe")).reach).toMatchObject({ hosts: [], model: true });
});

test("a list of folders that arrives late does not change the path that is being typed", async ({ page, calzone }) => {
  calzone.write("Own/a.txt", "A");
  const held = gate();
  await page.route("**/api/disk?*", (route) => held.then(() => route.continue()));
  await page.goto(`${calzone.url}/settings/files`);
  await button(page, "Grant a folder").click();
  await page.getByLabel("Folder on the server").selectText();
  held.open();
  await expect(page.getByRole("option", { name: "Own" })).toBeVisible();
  await page.keyboard.type("~/Own");
  await expect(page.getByLabel("Folder on the server")).toHaveValue("~/Own");
});

test("a save that failed half way is not taken for a change made elsewhere", async ({ page, calzone }) => {
  await install(calzone, guest("probe"));
  calzone.write("Own/a.txt", "A");
  await page.goto(`${calzone.url}/settings/plugins/probe`);
  await button(page, "Change its access").click();
  await page.getByLabel("Ask the model").check();
  await button(page, "Browse").click();
  await page.getByLabel("Folder on the server").fill(join(calzone.root, "Own"));
  await page.keyboard.press("Enter");
  await button(page, "Choose Own").click();
  await expect(dialog(page)).toHaveCount(1);
  rmSync(join(calzone.root, "Own"), { recursive: true });
  await button(page, "Save").click();
  await expect(dialog(page)).toContainText("The next step failed");

  calzone.write("Own/a.txt", "A");
  await button(page, "Save").click();
  await expect(dialog(page)).toHaveCount(0);
  expect((await plugin(calzone, "probe")).reach).toMatchObject({ folders: { Own: "read" }, model: true });
});

test("saving a server's reach does not give back what was revoked meanwhile", async ({ page, calzone }) => {
  await addPantry(calzone);
  const setNetwork = (network) => calzone.api("/mcp-servers/pantry/reach", { folders: {}, files: {}, network }, "PUT");
  await setNetwork("open");
  await page.goto(`${calzone.url}/settings/mcp/pantry`);
  await button(page, "Change its access").click();
  await setNetwork("off");
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toContainText(CHANGED);
  await expect(dialog(page).getByRole("radio", { name: "Off", exact: true })).toBeChecked();
  expect((await server(calzone, "pantry")).reach.network).toBe("off");
});
