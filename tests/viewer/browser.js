// Drives headless Chromium with a real keyboard and mouse, through its DevTools protocol on a pipe.
'use strict';

const {spawn} = require('node:child_process');
const {EventEmitter, once} = require('node:events');
const {pathToFileURL} = require('node:url');

const FLAGS = [
    '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync', '--remote-debugging-pipe'
];
const SHIFT = 8;
const KEY_CODES = {
    Tab: 9,
    Enter: 13,
    Escape: 27,
    ' ': 32,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40
};

class Browser {
    /** The page's uncaught errors, and each address that it asked for. */
    errors = [];
    requests = [];

    #replies = new EventEmitter();
    #lastId = 0;
    #process;
    #session;

    /** CHROMIUM may name the program. `profile` is a new folder for it. */
    static async start(profile, {width = 1280, height = 720} = {}) {
        const browser = new Browser(profile);
        const {targetId} = await browser.send('Target.createTarget', {url: 'about:blank'});
        browser.#session = (await browser.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
        await Promise.all(['Page', 'Runtime', 'Network'].map(domain => browser.send(`${domain}.enable`)));
        await browser.resize(width, height);
        return browser;
    }

    constructor(profile) {
        const flags =
            [...FLAGS, `--user-data-dir=${profile}`, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
        this.#process = spawn(process.env.CHROMIUM ?? 'chromium', flags,
                              {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        this.#process.on('exit',
                         status => status && this.#replies.emit('error', new Error(`Chromium: ${status}`)));
        let unread = '';
        this.#process.stdio[4].setEncoding('utf8').on('data', text => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.map(message => JSON.parse(message)).forEach(message => this.#receive(message));
        });
    }

    #receive({id, method, params, result, error}) {
        if (method === 'Runtime.exceptionThrown') {
            this.errors.push(params.exceptionDetails.exception.description);
        } else if (method === 'Network.requestWillBeSent' && !params.request.url.startsWith('data:')) {
            this.requests.push(params.request.url);
        }
        this.#replies.emit(method ?? String(id), result, error);
    }

    async send(method, params = {}) {
        const id = ++this.#lastId;
        this.#process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.#session})}\0`);
        const [result, error] = await once(this.#replies, String(id));
        if (error) {
            throw new Error(`${method}: ${error.message}`);
        }
        return result;
    }

    async stop() {
        this.#session = undefined;
        await Promise.all([once(this.#process, 'exit'), this.send('Browser.close')]);
    }

    resize(width, height) {
        return this.send('Emulation.setDeviceMetricsOverride',
                         {width, height, deviceScaleFactor: 1, mobile: false});
    }

    /** Runs a function in the page, and gives its result. */
    async run(action, ...values) {
        const expression = `(${action})(...${JSON.stringify(values)})`;
        const {result, exceptionDetails} =
            await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
        if (exceptionDetails) {
            throw new Error(exceptionDetails.exception.description);
        }
        return result.value;
    }

    /** Waits until the chosen unit is drawn. */
    settle() {
        return this.run(async () => {
            do {
                await new Promise(requestAnimationFrame);
            } while (document.querySelector('[aria-busy=true]'));
        });
    }

    async open(path, unit) {
        for (const url
                 of ['about:blank', pathToFileURL(path) + (unit ? `#${encodeURIComponent(unit)}` : '')]) {
            this.requests = [];
            await Promise.all(
                [once(this.#replies, 'Page.loadEventFired'), this.send('Page.navigate', {url})]);
        }
        await this.settle();
    }

    /** Each is a character, or a name such as "ArrowLeft" or "Shift ArrowLeft". */
    async press(...names) {
        for (const name of names) {
            const key = name.replace(/^Shift /, '');
            const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
            const event =
                {key, text, modifiers: key === name ? 0 : SHIFT, windowsVirtualKeyCode: KEY_CODES[key]};
            await this.send('Input.dispatchKeyEvent', {...event, type: 'keyDown'});
            await this.send('Input.dispatchKeyEvent', {...event, type: 'keyUp'});
        }
        await this.settle();
    }

    /** Presses the mouse on an element's middle, moves it, and lets go. */
    async drag(selector, across, down) {
        const [x, y] = await this.run(selector => {
            const {left, top, width, height} = document.querySelector(selector).getBoundingClientRect();
            return [left + width / 2, top + height / 2];
        }, selector);
        const end = {x: x + across, y: y + down};
        for (const event of [{type: 'mousePressed', x, y}, {type: 'mouseMoved', ...end},
                             {type: 'mouseReleased', ...end}]) {
            await this.send('Input.dispatchMouseEvent', {...event, button: 'left', clickCount: 1});
        }
        await this.settle();
    }

    click(selector) {
        return this.drag(selector, 0, 0);
    }

    /** The text of each element that matches and is not hidden. */
    texts(selector) {
        return this.run(selector => [...document.querySelectorAll(selector)]
                                        .filter(element => !element.closest('[hidden]'))
                                        .map(element => element.textContent),
                        selector);
    }

    async text(selector) {
        return (await this.texts(selector)).join('\n');
    }

    async screenshot(options = {format: 'png'}) {
        return Buffer.from((await this.send('Page.captureScreenshot', options)).data, 'base64');
    }
}

module.exports = {Browser};
