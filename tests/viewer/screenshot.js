// node screenshot.js OUT.webp: the viewer, on the units of data/. `./dev pictures` runs it.
'use strict';

const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const {tmpdir} = require('node:os');
const path = require('node:path');
const {Browser} = require('./browser.js');

const UNITS = ['flyer', 'knight', 'tank-hull', 'tank-turret', 'trooper', 'truck', 'wyvern'];

/** @param {string} scratch @param {string} output */
async function shoot(scratch, output) {
    /** @param {string[]} words */
    const eyelevel = (...words) => execFileSync('eyelevel', words, {cwd: scratch});
    for (const unit of UNITS) {
        eyelevel('synth', path.join(__dirname, `../../data/${unit}.json`), '-o', `game/${unit}.anim`);
    }
    eyelevel('build', 'game/', '-o', 'eyelevel/', '--target', 'first-person', '--report', 'report.html');
    const browser = await Browser.start(path.join(scratch, 'profile'), {width: 1400, height: 700});
    try {
        await browser.open(path.join(scratch, 'report.html'), 'trooper.anim');
        await browser.press('c');
        fs.writeFileSync(output, await browser.screenshot({format: 'webp', quality: 85}));
    } finally {
        await browser.stop();
    }
}

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'eyelevel-screenshot-'));
shoot(scratch, process.argv[2]).finally(() => fs.rmSync(scratch, {recursive: true, maxRetries: 3}));
