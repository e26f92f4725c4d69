import { test } from "bun:test";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

const executablePath = Bun.which("chromium") ?? Bun.which("chromium-browser") ?? Bun.which("google-chrome");
if (!executablePath) console.warn("SKIPPED: the tests in a real browser. Install Chromium to run them.");

export const withBrowser = executablePath ? test : test.skip;

/**
 * Signs in to a site in a fresh Chromium. It throws if any request left the site's origin, a script failed or raised a dialog,
 * or the page's policy blocked something.
 */
export async function browse(
  site: { url: string; token?: string },
  visit: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const browser = await chromium.launch({
    executablePath: executablePath ?? undefined,
    args: ["--disable-gpu", "--disable-quic"],
  });
  try {
    const page = await (await browser.newContext({ baseURL: site.url, ...options })).newPage();
    page.setDefaultTimeout(90_000);
    const faults: string[] = [];
    page.on("request", (request) => {
      if (!request.url().startsWith(`${site.url}/`) && !request.url().startsWith("data:"))
        faults.push(`asked for ${request.url()}`);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    if (site.token) await page.goto(`/?token=${site.token}`);
    await visit(page);
    if (faults.length > 0) throw new Error(faults.join("\n"));
  } finally {
    await browser.close();
  }
}
