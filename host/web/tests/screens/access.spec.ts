import { atBothSizes, button, call, dialog, expect, item, open, region, test } from "../harness";
import { get, install, ledger, pack } from "../harness/plugins";
import { look } from "../harness/screens";

atBothSizes(() => {
  test("access and changes", async ({ page, calzone, site }) => {
    await calzone.grant("notes", "write", { "menu.md": "Calzone 11\nMarinara 7\n", "old.md": "Old", "a.md": "A" });
    await install(calzone, pack(calzone, ledger(site)));
    await calzone.api("/rules", { ...(await calzone.api("/rules")), expiry_seconds: 7200 }, "PUT");
    const reason = "The invoices that you asked about are there.";
    const steps = [{ read: "/local/books/2025.csv" }, get(site)];
    const id = await calzone.ask(
      "Bring the menu up to date",
      [
        [call("ledger__read", { steps }), call("read_file", { file_path: "/local/notes/.env" })],
        [
          call("edit_file", { file_path: "/local/notes/menu.md", old_string: "11", new_string: "12" }),
          call("write_file", { file_path: "/local/notes/winter.md", content: "Chestnut calzone\n" }),
          call("move", { from: "/local/notes/a.md", to: "/local/notes/archive/a.md" }),
          call("delete", { file_path: "/local/notes/old.md" }),
        ],
        "The menu is up to date, but I could not check the books.",
      ],
      "done",
    );
    await open(page, id);
    await region(page, "Denied").scrollIntoViewIfNeeded();
    await look(page, "denials");
    await button(page, "Changes").click();
    await item(dialog(page), "menu.md").getByRole("button").click();
    await expect(dialog(page).getByRole("figure")).toBeVisible();
    await look(page, "changes");
    calzone.write("notes/winter.md", "Mine");
    await button(page, "Undo all").click();
    await button(page, "Undo").click();
    await expect(button(page, "Undo the rest")).toBeVisible();
    await look(page, "undo");

    calzone.write("Invoices/1.txt", "");
    const asks = [call("request_access", { path: "~/Invoices", reason }), call("ledger__write", { steps: [] })];
    await open(page, await calzone.ask("Check the invoices", [asks], "waiting"));
    await expect(button(page, "Always")).toBeEnabled();
    await look(page, "access-card");
    await button(page, "For this thread").click();
    await expect(button(page, "Always")).toBeHidden();
    await expect(button(page, "Always allow")).toBeEnabled();
    await look(page, "switch-card");
    await calzone.api("/access/grant", { holder: "fetch", need: { type: "host", host: site.host } });
    await page.goto(`${calzone.url}/settings/access`);
    await expect(page.getByText("Only in the thread")).toBeVisible();
    await look(page, "access");
    for (const name of ["Used", "Denied", "Rules"]) {
      await page.getByRole("radio", { name }).click();
      await expect(name === "Rules" ? page.getByLabel("Hidden") : region(page, "The agent")).toBeVisible();
      await look(page, `access-${name.toLowerCase()}`);
    }
    await page.getByRole("radio", { name: "History" }).click();
    await expect(item(page, "The plugin ledger is installed")).toBeVisible();
    await look(page, "access-history");
  });
});
