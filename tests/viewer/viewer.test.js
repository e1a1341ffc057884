// The viewer in Chromium, on reports that the program makes. `./dev viewer` runs it, with eyelevel on the
// PATH.
'use strict';

const assert = require('node:assert/strict');
const {execSync} = require('node:child_process');
const fs = require('node:fs');
const {tmpdir} = require('node:os');
const path = require('node:path');
const {after, afterEach, before, describe, it} = require('node:test');
const {Browser} = require('./browser.js');

const GREEN = {
    name: 'green',
    colour: '#00ff00',
    shine: 0
};
const TEAM = {
    name: 'team',
    colour: '#ffffff',
    shine: 0,
    team: true
};

/** Green, with a nose, a head in the player's colour, and a hollow under its brim that no direction shows. */
const WALKER = {
    materials: [GREEN, TEAM],
    joints: [{name: 'arm', at: [0, 0, 20]}],
    parts: [
        {shape: 'box', at: [0, 0, 15], size: [12, 12, 30], material: 'green'},
        {shape: 'box', at: [0, 0, 31], size: [34, 34, 3], material: 'green'},
        {shape: 'box', at: [0, 16, 12], size: [5, 26, 5], material: 'green', joint: 'arm'},
        {shape: 'ellipsoid', at: [0, 0, 38], size: [12, 12, 12], material: 'team'},
    ],
    poses: [{}, {turn: {arm: [10, 0, 0]}}, {turn: {arm: [20, 0, 0]}}, {still: true}],
};
const HULL = {
    camera: {tilt: 45, ground_dy: 10, box: [96, 96]},
    materials: [GREEN],
    parts: [{shape: 'box', at: [0, 0, 7], size: [30, 44, 14], material: 'green'}],
};
/** It is drawn 6 too low and 10 too far forward, which its mount makes good. */
const TURRET = {
    camera: HULL.camera,
    footing: 'as_placed',
    materials: [TEAM],
    parts: [
        {shape: 'box', at: [0, 0, 13], size: [14, 14, 10], material: 'team'},
        {shape: 'box', at: [0, 14, 14], size: [4, 20, 4], material: 'team'},
    ],
};
const EFFECT = {
    directions: 1,
    layers: ['diffuse'],
    materials: [{name: 'fire', colour: '#c08040', wear: 1}],
    parts: [{shape: 'box', size: [170, 120, 120], material: 'fire'}],
};
const ODD_NAME = `-<img src=x onerror=alert(1)> "it's" $(touch owned) \`é\` #1 100%.anim`;

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'eyelevel-viewer-'));
let browser;

function shell(command) {
    return execSync(command, {cwd: scratch, stdio: 'pipe'});
}

/** One unit of the sample game is damaged, so its build ends with 1. */
function pastTorn(build) {
    return `{ ${build}; [ $? = 1 ]; }`;
}

function synth(name, scene) {
    fs.writeFileSync(path.join(scratch, 'scene.json'), JSON.stringify(scene));
    shell('eyelevel synth scene.json -o made.anim');
    fs.mkdirSync(path.dirname(path.join(scratch, name)), {recursive: true});
    fs.renameSync(path.join(scratch, 'made.anim'), path.join(scratch, name));
}

function open(unit, page = 'report.html') {
    return browser.open(path.join(scratch, page), unit);
}

/** The bounds and the count of the canvas's pixels of a kind, in its left or right half or in all of it. */
function find(kind, half) {
    return browser.run((kind, half) => {
        const test = {
            green: (r, g, b) => g > 2 * r + 20 && g > 2 * b + 20,
            red: (r, g, b) => r > 3 * g + 20 && r > 3 * b + 20,
            blue: (r, g, b) => b > 2 * g && b > 6 * r + 20,
            guessed: (r, g, b) => r > 140 && b > 130 && r > g + 10,
            line: (r, g, b) => b > 145 && g > 125 && r > 100 && r < g,
        }[kind];
        const canvas = document.querySelector('canvas');
        const {data, width} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const start = half === 'right' ? width / 2 : 0;
        const found = {count: 0, left: 1e9, top: 1e9, right: 0, bottom: 0};
        for (let at = 0; at < data.length / 4; at++) {
            const [x, y] = [at % width - start, Math.floor(at / width)];
            if (x >= 0 && (!half || x < width / 2) &&
                test(data[4 * at], data[4 * at + 1], data[4 * at + 2])) {
                found.count++;
                found.left = Math.min(found.left, x);
                found.top = Math.min(found.top, y);
                found.right = Math.max(found.right, x + 1);
                found.bottom = Math.max(found.bottom, y + 1);
            }
        }
        return {...found, width: found.right - found.left, height: found.bottom - found.top};
    }, kind, half);
}

function assertNear(got, wanted, tolerance) {
    assert.ok(Math.abs(got - wanted) <= tolerance, `${got} is not within ${tolerance} of ${wanted}`);
}

async function number(selector) {
    return parseFloat(await browser.text(selector));
}

async function setSlider(id, value) {
    await browser.run((id, value) => {
        Object.assign(document.getElementById(id), {value}).dispatchEvent(new Event('input'));
    }, id, value);
    await browser.settle();
}

describe('the viewer', () => {
    before(async () => {
        synth('game/main_239.anim', WALKER);
        synth('game/main_250.anim', HULL);
        synth('game/main_251.anim', TURRET);
        synth('game/blast.anim', EFFECT);
        synth(`game/${ODD_NAME}`, HULL);
        synth('game/ruled.anim', {...WALKER, poses: [{}, {}]});
        fs.writeFileSync(path.join(scratch, 'game/torn.anim'), 'no sprite');
        fs.mkdirSync(path.join(scratch, 'my calib'));
        fs.writeFileSync(path.join(scratch, 'my calib/main_251.json'), JSON.stringify({mount: [0, -10, 6]}));
        fs.writeFileSync(path.join(scratch, 'my calib/ruled.json'),
                         JSON.stringify({rulings: [{first: 17, last: 33, treatment: 'copy'}]}));
        for (const page of ['report.html', 'again.html']) {
            shell(pastTorn(`eyelevel build game -o out --calib "my calib" --report ${page}`));
        }
        browser = await Browser.start(path.join(scratch, 'profile'));
    });

    after(async () => {
        await browser?.stop();
        fs.rmSync(scratch, {recursive: true, maxRetries: 3});
    });

    afterEach(() => assert.deepEqual(browser.errors.splice(0), []));

    it('lists failures and warnings first, with stock names, and asks for no other file', async () => {
        await open();
        assert.deepEqual(
            await browser.texts('.unit b'),
            ['torn.anim', 'ruled.anim', ODD_NAME, 'Marine', 'Siege Tank', 'Siege Tank turret', 'blast.anim']);
        assert.match(await browser.text('.warning'), /17 frames were copied/);
        await browser.press('ArrowUp');
        assert.match(await browser.text('#remarks'), /torn.anim: is not a StarCraft/);
        assert.equal(browser.requests.length, 1);
    });

    it('filters and searches', async () => {
        await open();
        await browser.press('f', 'f');
        assert.deepEqual(await browser.texts('.unit b'), ['ruled.anim']);
        await browser.click('#filters button');
        await browser.press('/', ...'TANK 25', 'ArrowDown');
        assert.deepEqual(await browser.texts('.unit small'), ['main_250.anim', 'main_251.anim']);
        assert.equal(await browser.text('#name'), 'main_251.anim');
        await browser.press('9');
        assert.equal(await browser.text('#no-match'), 'No unit matches.');
    });

    it('stands the redrawn unit on the ground line', async () => {
        await open('main_239.anim');
        assert.deepEqual(await browser.texts('#captions span'),
                         ['Before, from 35°', 'After, from eye level']);
        const [scale, line] = [await number('#zoom-text'), await find('line', 'right')];
        const [body, head] = [await find('green', 'right'), await find('red', 'right')];
        assertNear(body.bottom, line.top, 1.5 * scale);
        assertNear(line.top - head.top, 44 * scale, 2 * scale);
        assert.ok((await find('green', 'left')).bottom > line.top + 3 * scale);
        await browser.press('v');
        assertNear((await find('green', 'left')).bottom, body.bottom, 0);
    });

    it('turns through 32 headings, of which 15 are mirrored', async () => {
        await open('main_239.anim');
        const seen = new Set();
        for (let i = 0; i < 33; i++) {
            seen.add(await browser.text('#pose-text'));
            await browser.press('ArrowLeft');
        }
        assert.equal(seen.size, 32);
        assert.equal([...seen].filter(text => text.includes('mirrored')).length, 15);
        await setSlider('heading', 8);
        const [east, head] = [await find('green', 'right'), await find('red', 'right')];
        assert.ok(east.right - head.right > 1.5 * (head.left - east.left), 'the nose points right');
        await browser.drag('canvas', 240, 0);
        assert.equal(await browser.text('#heading-text'), '270°');
        assert.match(await browser.text('#pose-text'), /frame 8 mirrored/);
        const west = await find('green', 'right');
        assertNear(west.width, east.width, 1);
        assertNear((await find('red', 'right')).left - west.left, east.right - head.right, 2);
    });

    it('steps, plays and pauses', async () => {
        await open('main_239.anim');
        await browser.press('.');
        assert.equal(await browser.text('#pose-text'), 'Pose 2 of 3 · frame 29 · carved');
        await browser.press(',', ',');
        assert.equal(await browser.text('#pose-text'), 'Still 1 of 1 · frame 51 · lifted');
        await browser.click('#step-on');
        await browser.press(' ');
        const played = [];
        while (played.length < 5) {
            const pose = (await browser.text('#pose-text')).slice(0, 6);
            played.push(...(pose === played.at(-1) ? [] : [pose]));
        }
        assert.ok(played.every(pose => pose.startsWith('Pose')));
        await browser.press(' ');
        const paused = await browser.text('#pose-text');
        await browser.run(() => new Promise(resolve => setTimeout(resolve, 250)));
        assert.equal(await browser.text('#pose-text'), paused);
    });

    it('plays a sheet’s own animations, in their order', async () => {
        fs.writeFileSync(path.join(scratch, 'scene.json'), JSON.stringify({...WALKER, poses: [{steps: 4}]}));
        shell('eyelevel synth scene.json -o four.png');
        const file = path.join(scratch, 'four.json');
        const animations =
            [{name: 'stand', poses: [0]}, {name: '<b>swing', poses: [3, 2, 1], loop: 'ping-pong', ms: 20}];
        fs.writeFileSync(file, JSON.stringify({...JSON.parse(fs.readFileSync(file)), animations}));
        shell('eyelevel build four.json -o played.png --report played.html');
        await open(undefined, 'played.html');
        assert.deepEqual(await browser.texts('#animation option'), ['stand', '<b>swing']);
        await browser.press('n');
        const played = await browser.run(() => new Promise(resolve => {
                                             const poses = [];
                                             const changeState = change;
                                             change = changes => {
                                                 changeState(changes);
                                                 if ('pose' in changes && poses.push(changes.pose) === 5) {
                                                     resolve(poses);
                                                 }
                                             };
                                             toggle('playing');
                                         }));
        assert.deepEqual(played, [2, 1, 2, 3, 2]);
    });

    it('zooms, tints and marks guesses', async () => {
        await open('main_239.anim');
        const head = await find('red', 'right');
        await browser.press('-', '-');
        assertNear((await find('red', 'right')).width, head.width / 2, 2);
        await browser.press('0', 'c');
        assert.equal((await find('red')).count, 0);
        assertNear((await find('blue', 'right')).width, head.width, head.width / 6);
        assert.equal((await find('guessed')).count, 0);
        await browser.press('g');
        const guessed = await find('guessed', 'right');
        assert.ok(guessed.count > 0 && guessed.top > head.bottom, 'they are under the brim');
        assert.equal((await find('guessed', 'left')).count, 0);
    });

    it('puts a turret on its hull, and turns it', async () => {
        for (const unit of ['main_250.anim', 'main_251.anim']) {
            await open(unit);
            await setSlider('heading', 8);
            const scale = await number('#zoom-text');
            const [hull, turret] = [await find('green', 'right'), await find('red', 'right')];
            assertNear(turret.bottom, hull.top, 2 * scale);
            assertNear(turret.left - hull.left, (22 - 10 - 7) * scale, 2 * scale);
            assertNear(turret.width, 31 * scale, 2 * scale);
            await browser.press(...'[[[[[[[[');
            assertNear((await find('red', 'right')).width, 14 * scale, 2 * scale);
            assertNear((await find('green', 'right')).width, hull.width, 0);
            await browser.press('t');
            assert.equal((await find(unit === 'main_250.anim' ? 'red' : 'green')).count, 0);
        }
    });

    it('shows the unit as the player sees it', async () => {
        await open('main_239.anim');
        await browser.press('p');
        await setSlider('distance', 6);
        const [width, height] = await browser.run(() => [canvas.width, canvas.height]);
        const scale = width / 2 / Math.tan(33 * Math.PI / 180) / 64 / 4;
        const [body, head] = [await find('green'), await find('red')];
        assertNear(body.bottom - head.top, 44 * scale, 1.5 * scale);
        assertNear((body.bottom + head.top) / 2, height / 2, 2 * scale);
        await browser.press('a');
        assert.notEqual((await find('green')).count, body.count);

        // 18 degrees down to a point 8 up, from 64 away, is an eye at 28.8.
        await browser.press(...'aeeee');
        assert.equal(await browser.text('#left-caption'), 'Looking down by 17.4° · The redrawn art');
        assertNear((await find('green')).height, body.height, 1);
        await setSlider('eye', 30);
        assert.match(await browser.text('#left-caption'), /^Looking down by 19.0° · The original art/);
        assert.ok((await find('green')).height > body.height + 3 * scale);
        await browser.press('x');
        assertNear((await find('green')).height, body.height, 1);
    });

    it('shows what the mod would get wrong, and the first-person target gets right', async () => {
        const sideways = async page => {
            await open('main_239.anim', page);
            await browser.press('p');
            const places = [];
            for (const heading of [8, 24]) {
                await setSlider('heading', heading);
                places.push((await find('red')).left);
            }
            return Math.abs(places[0] - places[1]);
        };
        shell(
            'eyelevel build game/main_239.anim game/main_25?.anim -o mod/ --target first-person --report mod.html');
        assert.ok(await sideways('report.html') > 10, 'a mirrored frame jumps');
        assertNear(await sideways('mod.html'), 0, 3);
        await open('main_250.anim');
        await browser.press('p');
        assert.match(await browser.text('#hint'), /The hull stores no tilt/);
        await open('main_250.anim', 'mod.html');
        await browser.press('p');
        assert.equal(await browser.text('#hint'), 'Drag to turn · Scroll to walk');
    });

    it('shows a unit that was up to date as it did when it was built', async () => {
        const pictures = [];
        for (const page of ['report.html', 'again.html']) {
            await open('main_239.anim', page);
            await browser.press('g');
            pictures.push(await browser.run(() => canvas.toDataURL()));
        }
        assert.equal(await browser.text('#summary'), '0 built, 6 skipped, 1 failed');
        assert.ok(pictures[0] === pictures[1]);
    });

    it('works from the keyboard alone', async () => {
        await open('main_239.anim');
        const reached = new Set();
        for (let i = 0; i < 40; i++) {
            await browser.press('Tab');
            reached.add(await browser.run(() => document.activeElement.id));
        }
        const missed = ['search', 'units', 'player-view', 'play', 'heading', 'guesses', 'tilt'].filter(
            id => !reached.has(id));
        assert.deepEqual(missed, []);
        await browser.press('Escape', '?');
        assert.ok(await browser.run(() => document.querySelector('dialog').open));
        await browser.press('Escape', 'End');
        assert.equal(await browser.text('#title'), 'blast.anim');
        assert.equal(await browser.text('#left-caption'), 'Copied as it is');
    });

    it('keeps a name as text, and gives commands that correct the unit', async () => {
        await open(ODD_NAME);
        assert.equal(await browser.text('#title'), ODD_NAME);
        assert.equal(await browser.run(() => document.images.length), 0);
        await browser.click('#ground');
        await browser.run(() => document.activeElement.select());
        await browser.press(...'7.5');
        const [calibrate, build, plot, retouch, finish] = await browser.texts('.command pre div');
        shell(`${calibrate} && ${plot} && ${pastTorn(build)}`);
        await open(ODD_NAME);
        assert.equal(await browser.text('#summary'), '1 built, 5 skipped, 1 failed');
        assert.equal(await browser.run(() => document.getElementById('ground').value), '7.5');
        shell(`${retouch} && ls retouch/*/012.png && ${pastTorn(finish)}`);
        assert.ok(!fs.existsSync(path.join(scratch, 'owned')));
    });

    it('reads only the chosen unit’s pictures of 1,000, and says if they are gone', async () => {
        fs.mkdirSync(path.join(scratch, 'many'));
        for (let i = 0; i < 1000; i++) {
            fs.linkSync(path.join(scratch, 'game/blast.anim'), path.join(scratch, `many/#${i} é.anim`));
        }
        shell('eyelevel build many -o "many out" --report pages/many.html');
        await open('#500 é.anim', 'pages/many.html');
        assert.equal((await browser.texts('.unit')).length, 1000);
        assert.equal(await browser.text('#left-caption'), 'Copied as it is');
        assert.equal(browser.requests.length, 2);
        fs.rmSync(path.join(scratch, 'many out/.eyelevel/#501 é.anim.js'));
        await browser.press('ArrowDown');
        assert.match(await browser.text('#notice'), /pictures are missing/);
    });
});
