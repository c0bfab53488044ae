import { box, button, call, dialog, expect, gate, messages, row, test as base } from "./harness";
import { findChromium } from "./harness/chromium.js";
import { attach, text } from "./harness/files";
import { freePort, Nginx } from "./harness/nginx";
import { download, exportAs } from "./harness/upkeep";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  nginx: async ({}, use) => {
    const nginx = new Nginx(await freePort());
    await use(nginx);
    await nginx.remove();
  },
  variables: ({ nginx }, use) => use({ CALZONE_PUBLIC_URL: nginx.url }),
});

// `ignoreHTTPSErrors` would leave out the workers, and the shared one holds the stream of events.
test.use({ launchOptions: { executablePath: findChromium(), args: ["--ignore-certificate-errors"] } });

test("a whole job goes through nginx with TLS, under the config that is shipped", async ({
  context,
  calzone,
  nginx,
}) => {
  await nginx.start(calzone.url);
  await calzone.grant("notes", "ask");
  const [page, link] = [await context.newPage(), await calzone.link()];
  await page.goto(link);
  await page.waitForURL(`${nginx.url}/all`);
  expect(await context.cookies()).toMatchObject([{ domain: "localhost", secure: true, httpOnly: true }]);
  let loads = 0;
  page.on("request", (request) => request.isNavigationRequest() && loads++);

  const [think, finish] = [gate(), gate()];
  const write = call("write_file", { file_path: "/local/notes/menu.md", content: "Chestnut calzone\n" });
  calzone.model.script(["Let me see.", think, write], "The menu is written.", ["That is a lot", finish, " of flour."]);
  await page.getByRole("textbox", { name: "Task" }).fill("Write the winter menu");
  await button(page, "Start").click();
  await expect(messages(page)).toContainText("Let me see.");
  await box(page, "Action").click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  think.open();
  await row(page, "winter menu").click();
  await button(page, "Approve").click();
  await box(page, "Unread").click();
  await row(page, "The menu is written.").click();
  expect(calzone.read("notes/menu.md")).toBe("Chestnut calzone\n");

  // By its own default, nginx refuses more than 1 MiB.
  const orders = text("orders.txt", "One sack of flour, please.\n".repeat(250_000));
  await attach(page, orders);
  await page.getByRole("textbox", { name: "Reply" }).fill("Here are the orders");
  await page.getByRole("textbox", { name: "Reply" }).press("Enter");
  // Half an answer is only ever in the stream, so it shows that nginx holds nothing back.
  await expect(messages(page)).toContainText("That is a lot");
  finish.open();
  await expect(messages(page)).toContainText("That is a lot of flour.");
  expect(loads).toBe(0);

  await messages(page)
    .getByRole("button", { name: /^orders.txt/ })
    .click();
  const { bytes } = await download(page, dialog(page).getByRole("link"));
  expect(bytes.equals(orders.buffer)).toBe(true);
  await button(page, "Close").click();
  const exported = await exportAs(page, "Markdown");
  expect(String(exported.bytes)).toMatch(/Write the winter menu.*The menu is written.*orders\.txt.*a lot of flour/s);
});
