// node timing.js REPORT.html: how soon a report can be used, in a browser that has only just started.
'use strict';

const fs = require('node:fs');
const {tmpdir} = require('node:os');
const path = require('node:path');
const {Browser} = require('./browser.js');

/** Runs in the page, before its own scripts. */
function watchForFirstUnit() {
    if (document.querySelector('[aria-busy=false]')) {
        performance.mark('drawn');
    } else {
        requestAnimationFrame(watchForFirstUnit);
    }
}

/** @param {string} profile @param {string} page */
async function measure(profile, page) {
    const browser = await Browser.start(profile);
    try {
        await browser.send('Page.addScriptToEvaluateOnNewDocument', {source: `(${watchForFirstUnit})()`});
        await browser.open(page);
        const drawn = await browser.run(async () => {
            while (performance.getEntriesByName('drawn').length === 0) {
                await new Promise(requestAnimationFrame);
            }
            return performance.getEntriesByName('drawn')[0].startTime;
        });
        console.log(`The list and the first unit: ${drawn.toFixed()} ms`);
        for (const [action, ...keys] of [['The next unit', 'ArrowDown'], ['A search', '/', '5']]) {
            const start = performance.now();
            await browser.press(...keys);
            console.log(`${action}: ${(performance.now() - start).toFixed()} ms`);
        }
    } finally {
        await browser.stop();
    }
}

const profile = fs.mkdtempSync(path.join(tmpdir(), 'eyelevel-timing-'));
measure(profile, path.resolve(process.argv[2]))
    .finally(() => fs.rmSync(profile, {recursive: true, maxRetries: 3}));
