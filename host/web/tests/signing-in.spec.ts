import jsQR from "jsqr";
import { PNG } from "pngjs";
import { box, button, dialog, expect, rows, test } from "./harness";
import { failSignIns } from "./harness/upkeep";

test("a link works once, and leaves a cookie that scripts can't read and that survives a restart", async ({
  browser,
  calzone,
}) => {
  const link = await calzone.link();
  const [first, second] = [await browser.newPage(), await browser.newPage()];
  await first.goto(link);
  await expect(box(first, "All")).toBeVisible();
  expect(first.url()).toBe(`${calzone.url}/all`);
  const cookies = await first.context().cookies();
  expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  expect(cookies[0].value).not.toContain(calzone.token);

  await second.goto(link);
  await expect(second.getByRole("alert")).toContainText("already used");
  await second.getByRole("textbox").fill(` ${await calzone.link()}\n`);
  await button(second, "Sign in").click();
  await expect(box(second, "All")).toBeVisible();

  await calzone.kill();
  await calzone.serve();
  await calzone.ask("After the restart", ["Done."]);
  await first.reload();
  await expect(rows(first)).toContainText("After the restart");
});

test("after too many failures the page says how long to wait, and keeps the link for then", async ({
  browser,
  calzone,
}) => {
  const [link, page] = [await calzone.link(), await browser.newPage()];
  await failSignIns(calzone);
  await page.goto(link);
  await expect(page.getByRole("alert")).toHaveText(/too many failed sign-ins\. Try again in \d+ s\./);
  await expect(page.getByRole("textbox")).toHaveValue(link);
  await expect(async () => {
    if (page.url().endsWith("/sign-in")) await button(page, "Sign in").click({ timeout: 1000 });
    await expect(box(page, "All")).toBeVisible({ timeout: 5000 });
  }).toPass();
});

test("the QR code in Settings signs another device in, and signing it out empties its page at once", async ({
  page,
  browser,
  calzone,
}) => {
  await calzone.ask("A secret plan", ["Done."]);
  await page.goto(`${calzone.url}/settings/devices`);
  await button(page, "Make a link").click();
  const { data, width, height } = PNG.sync.read(await page.getByRole("img", { name: "QR code" }).screenshot());
  const phone = await browser.newPage({
    userAgent: "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36",
  });
  await phone.goto(jsQR(data, width, height).data);
  await expect(rows(phone)).toContainText("A secret plan");

  await button(page.getByRole("listitem").filter({ hasText: "Android" }), "Sign out").click();
  await button(dialog(page), "Sign out").click();
  await expect(phone.getByText("Sign in to Calzone")).toBeVisible();
  await expect(phone.getByText("A secret plan")).toBeHidden();
  await expect(page.getByRole("list", { name: "Signed in" }).getByRole("listitem")).toHaveText([/This browser/]);
});

test("a page on another port of this computer can't use the cookie", async ({ browser, calzone }) => {
  const page = await browser.newPage();
  await page.goto(await calzone.link());
  await expect(box(page, "All")).toBeVisible();
  await page.goto(`${calzone.model.url}/v1/models`);
  await page.evaluate(
    (url) =>
      fetch(`${url}/api/threads`, {
        method: "POST",
        mode: "no-cors",
        credentials: "include",
        body: '{"prompt":"x"}',
      }).catch(() => undefined),
    calzone.url,
  );
  const [answer] = await Promise.all([
    page.waitForResponse("**/api/grants"),
    page.evaluate((url) => (location.href = `${url}/api/grants`), calzone.url),
  ]);
  expect(answer.status()).toBe(401);
  expect((await calzone.api("/inbox")).all).toBe(0);
});
