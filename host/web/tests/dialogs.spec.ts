import { button, dialog, expect, gate, open, test } from "./harness";

test("work that ends after its dialog was dismissed leaves the next dialog open", async ({ page, calzone }) => {
  const id = await calzone.ask("Bake", ["Done."]);
  await open(page, id);
  const [sent, held] = [gate(), gate()];
  await page.route(`**/api/threads/${id}`, async (route) => {
    if (route.request().method() !== "DELETE") return route.continue();
    sent.open();
    await held;
    await route.continue();
  });
  await button(page, "Thread options").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(dialog(page), "Delete").click();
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
