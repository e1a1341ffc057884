// A frame as a picture, with the player's colour and the marks on it.
'use strict';

/**
 * @typedef {object} Look
 * @property {number[]} team
 * @property {boolean} guesses Mark them.
 * @property {boolean} asMod Tint as the first-person mod does, not as the game does.
 * @property {boolean} alphaTest
 */

/** In stripes, since art may have either colour itself. */
const GUESS_COLOURS = [[255, 40, 230], [255, 225, 255]];
const GUESS_OPACITY = 0.7;
const HALF = 128;           // of 255: the least alpha that the mod draws, and the least mask that is on
const MOD_TINT_GAIN = 1.6;  // times the luma
const MOST_PAINTED_PIXELS = 32e6;  // that are kept: 128 MB

const painted = {
    look: '',
    pixels: 0,
    /** @type {WeakMap<Frame, HTMLCanvasElement>} */
    canvases: new WeakMap(),
};

/** @param {number} width @param {number} height */
function makeContext(width, height) {
    const canvas = make('canvas', {width, height});
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {willReadFrequently: true}));
}

/**
 * @param {ImageData} picture
 * @param {?Uint8ClampedArray} masks
 * @param {Look} look
 */
function applyLook({data: pixels, width}, masks, look) {
    for (let at = 0; at < pixels.length; at += 4) {
        if (masks && masks[at] >= HALF) {
            const lit = MOD_TINT_GAIN * (0.3 * pixels[at] + 0.59 * pixels[at + 1] + 0.11 * pixels[at + 2]);
            for (let channel = 0; channel < 3; channel++) {
                pixels[at + channel] = (look.asMod ? lit : pixels[at + channel]) * look.team[channel] / 255;
            }
        }
        if (masks && look.guesses && masks[at + 1] >= HALF) {
            const mark = GUESS_COLOURS[(at / 4 % width + Math.floor(at / 4 / width)) % 3 === 0 ? 1 : 0];
            for (let channel = 0; channel < 3; channel++) {
                pixels[at + channel] += GUESS_OPACITY * (mark[channel] - pixels[at + channel]);
            }
        }
        if (look.alphaTest) {
            pixels[at + 3] = pixels[at + 3] >= HALF ? 255 : 0;
        }
    }
}

/**
 * @param {Atlas} atlas
 * @param {Frame} frame
 * @param {Look} look
 */
function paintFrame(atlas, frame, look) {
    const [, , texelsAcross, texelsDown, sheet, x, y] = frame;
    const width = Math.ceil(texelsAcross / atlas.shrinkage);
    const height = Math.ceil(texelsDown / atlas.shrinkage);
    const context = makeContext(width, height);
    /** @param {HTMLImageElement} image */
    const cut = image => {
        context.clearRect(0, 0, width, height);
        context.drawImage(image, -x, -y);
        return context.getImageData(0, 0, width, height);
    };
    const {colours, masks} = (sheetImages.get(atlas) ?? [])[sheet];
    const picture = cut(colours);
    applyLook(picture, masks && cut(masks).data, look);
    context.putImageData(picture, 0, 0);
    return context.canvas;
}

/**
 * @param {Atlas} atlas
 * @param {Frame} frame
 * @param {Look} look
 */
function pictureOf(atlas, frame, look) {
    const key = JSON.stringify(look);
    if (painted.look !== key || painted.pixels > MOST_PAINTED_PIXELS) {
        Object.assign(painted, {look: key, pixels: 0, canvases: new WeakMap()});
    }
    let canvas = painted.canvases.get(frame);
    if (!canvas) {
        canvas = paintFrame(atlas, frame, look);
        painted.canvases.set(frame, canvas);
        painted.pixels += canvas.width * canvas.height;
    }
    return canvas;
}
