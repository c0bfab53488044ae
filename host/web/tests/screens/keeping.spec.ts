import { atBothSizes, button, call, cards, dialog, expect, item, open, region, test } from "../harness";
import { look } from "../harness/screens";
import { addPantry, pantry } from "../harness/servers";
import { age } from "../harness/upkeep";

atBothSizes(() => {
  test("the Trash, and the questions before an only copy goes", async ({ page, calzone }) => {
    await calzone.grant("notes", "write", { "lease.pdf": "Signed.", "menu.md": "Rye." });
    const clear = (name) =>
      calzone.ask(`Remove ${name}`, [[call("delete", { file_path: `/local/notes/${name}` })], "It is gone."]);
    const [trashed, old] = [await clear("lease.pdf"), await clear("menu.md")];
    await calzone.api(`/threads/${trashed}`, { trashed: true }, "PATCH");
    await open(page, trashed, "trash");
    await expect(button(page, "Restore")).toBeVisible();
    await look(page, "trash");
    await button(page, "Erase").click();
    await expect(item(dialog(page), "lease.pdf")).toBeVisible();
    await look(page, "erase");

    await calzone.api(`/threads/${old}`, { unread: false }, "PATCH");
    age(calzone, old, 100);
    await calzone.api("/settings", { retention_days: 90 }, "PATCH");
    await open(page, old, "action");
    await expect(button(page, "Keep it")).toBeEnabled();
    await look(page, "erase-card");
  });

  test("a request from a private thread", async ({ page, calzone, site }) => {
    await calzone.grant("notes", "read", { "pay.md": "3,100 a month" });
    const url = `http://${site.host}/search?q=${encodeURIComponent("is 3,100 a month fair for a head baker in Turin")}`;
    const turns = [[call("read_file", { file_path: "/local/notes/pay.md" })], [call("fetch__page", { url })]];
    await open(page, await calzone.ask("Is the pay fair?", turns, "waiting"));
    await expect(cards(page).getByLabel("What would be sent")).toContainText(
      `${url}\nThat reads: ${decodeURIComponent(url)}`,
    );
    await look(page, "private-request");
  });

  test("clashes, and what was set aside", async ({ page, calzone }) => {
    await addPantry(calzone);
    await page.goto(`${calzone.url}/settings/mcp`);
    await button(page, "Add a server").click();
    await page.getByLabel("Config").fill(JSON.stringify({ pantry: pantry(calzone, { args: ["--second"] }) }));
    await button(dialog(page), "Add").click();
    await page.getByRole("radio", { name: "Replace mine" }).click();
    await look(page, "clashes");
    await button(dialog(page), "Add").click();
    await expect(dialog(page).getByRole("link", { name: "pantry" })).toBeVisible();
    await page.goto(`${calzone.url}/settings/storage`);
    await expect(item(region(page, "Set aside"), "pantry")).toBeVisible();
    await look(page, "set-aside");
  });
});
