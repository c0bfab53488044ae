import { serveGroupware } from "../../../bench/jobs/groupware.mjs";
import { button, dialog, expect, region, test } from "./harness";
import { addPantry, server } from "./harness/servers";

test("a mailbox is connected in its dialog, which keeps what was typed after a wrong password", async ({
  page,
  calzone,
}) => {
  const servers = await serveGroupware();
  try {
    await page.goto(`${calzone.url}/settings/connections/mail`);
    await button(page, "More settings").click();
    await page.getByLabel("IMAP server").fill(servers.mail.imap);
    await page.getByLabel("SMTP server").fill(servers.mail.smtp);
    await page.getByLabel("Mail address").fill(servers.mail.address);
    const password = dialog(page).getByLabel(/^Password/);
    await password.fill("not the one");
    await button(dialog(page), "Connect").click();
    await expect(dialog(page).getByRole("alert")).toContainText("password");
    await password.fill(servers.mail.password);
    await button(dialog(page), "Connect").click();
    await expect(dialog(page).getByRole("status")).toContainText("Connected.");
    await button(page, "Done").click();
    await expect(dialog(page)).toHaveCount(0);
    await expect(region(page, "Yours")).toContainText(servers.mail.address);
  } finally {
    await servers.stop();
  }
});

for (const verb of ["Save", "Try it"]) {
  test(`${verb} confirms the reads that were ticked for a service of the catalogue`, async ({ page, calzone }) => {
    await addPantry(calzone);
    // The catalogue's own services are all on the internet, so a local server stands in for one.
    const entry = { id: "pantry", name: "Pantry", about: "", reach: "", needs: "", example: "Look", request: {} };
    await page.route("**/api/catalog", (route) => route.fulfill({ json: { entries: [entry], mail_providers: [] } }));
    await page.route("**/api/connections", (route) =>
      route.request().method() === "POST" ? route.fulfill({ json: { server: "pantry" } }) : route.continue(),
    );
    calzone.model.script("Looked.");
    await page.goto(`${calzone.url}/settings/connections/pantry`);
    await button(dialog(page), "Add").click();
    await page.getByLabel("Takes a photo").uncheck();
    await button(page, verb).click();
    await expect(dialog(page)).toHaveCount(0);
    expect((await server(calzone, "pantry")).reads).toEqual(["pantry__read"]);
  });
}
