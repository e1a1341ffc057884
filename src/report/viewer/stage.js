// The canvas: drawing the chosen view, and dragging on it.
'use strict';

/**
 * @typedef {object} Drawn What a view made of the scene.
 * @property {string[]} captions
 * @property {string[]} notes
 * @property {number} scale Screen pixels to one of the scene.
 * @property {number} [distance]
 */

const DRAG_DEGREES = 0.75;    // of turn for a pixel
const WHEEL_STOPS = 1 / 400;  // doublings of the zoom for a pixel of scrolling

const canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));

/** @type {Drawn} */
let drawn = {captions: [], notes: [], scale: 1};

function showHint() {
    const {notes} = drawn;
    const help =
        `${headingCount() > 1 ? 'Drag to turn · ' : ''}Scroll to ${state.asPlayer ? 'walk' : 'zoom'}`;
    byId('hint').className = notes.length > 0 ? 'warning' : '';
    byId('hint').textContent = notes.join(' ') || help;
}

function drawStage() {
    const {clientWidth: width, clientHeight: height} = canvas;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingQuality = 'high';
    const {scene} = state;
    const draw = state.asPlayer ? drawPlayerView : drawComparison;
    drawn = scene ? draw(context, scene, width, height) : {captions: [], notes: [], scale: 1};
    byId('left-caption').textContent = drawn.captions[0] ?? '';
    byId('right-caption').textContent = drawn.captions[1] ?? '';
    byId('hint').hidden = !scene;
    showHint();
}

/** @param {number} x @param {number} y Screen pixels. */
function panBy(x, y) {
    change({pan: {x: state.pan.x + x / drawn.scale, y: state.pan.y + y / drawn.scale}});
}

/**
 * In the player's view it walks instead. The point (x, y) from a pane's middle stays where it is.
 * @param {number} stops Doublings.
 */
function zoomBy(stops, x = 0, y = 0) {
    if (state.asPlayer) {
        const distance = state.distance ?? drawn.distance ?? TILE;
        change({distance: 2 ** withinRange('distance', Math.log2(distance) - stops)});
        return;
    }
    const zoom = withinRange('zoom', state.zoom + stops);
    const shift = 1 - 2 ** (state.zoom - zoom);
    panBy(x * shift, y * shift);
    change({zoom});
}

/**
 * Sideways it turns what turns, so that the near side follows the pointer.
 * @param {PointerEvent} start
 */
function drag(start) {
    canvas.setPointerCapture(start.pointerId);
    let last = start;
    canvas.onpointermove = event => {
        const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
        last = event;
        const turns = !event.shiftKey && headingCount() > 1;
        panBy(turns ? 0 : -x, -y);
        change(turns ? {heading: state.heading - x * DRAG_DEGREES} : {});
    };
}

/** @param {WheelEvent} event */
function wheel(event) {
    event.preventDefault();
    const paneWidth = canvas.clientWidth / Math.max(drawn.captions.length, 1);
    zoomBy(-event.deltaY * WHEEL_STOPS, event.offsetX % paneWidth - paneWidth / 2,
           event.offsetY - canvas.clientHeight / 2);
}

function startStage() {
    canvas.onpointerdown = drag;
    canvas.addEventListener('lostpointercapture', () => {
        canvas.onpointermove = null;
    });
    canvas.addEventListener('wheel', wheel, {passive: false});
    canvas.ondblclick = resetView;
    new ResizeObserver(() => change({})).observe(canvas);
}
