// download.mjs URL SCRIPT FILE: opens a page with the recorder as a <script> of its own, presses F9, and saves the file.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { chromium } from 'playwright-core';

const [url, script, file] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: [
    ...['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader'],
    '--disable-background-networking',
  ],
});
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.route(url, async (route) => {
    const html = await (await route.fetch()).text();
    const body = html.replace('<canvas', () => `<script>${fs.readFileSync(script, 'utf8')}</script><canvas`);
    await route.fulfill({ contentType: 'text/html', body });
  });
  await page.goto(url);
  const download = page.waitForEvent('download');
  await page.keyboard.press('F9');
  await (await download).saveAs(file);
} finally {
  await browser.close();
}
