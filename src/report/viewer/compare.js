// Before and after, side by side on one ground line.
'use strict';

const FILL = 0.86;     // of a pane, at the zoom that fits
const MOST_FIT = 10;   // screen pixels to a texel, likewise
const CRISP_FROM = 5;  // screen pixels to a texel, from which smooth art is shown as squares too

/**
 * @typedef {{scale: number, x: number, y: number}} Framing Screen pixels to one of the scene, and its point
 * that is in the middle of a pane.
 */

/**
 * How the panes hold the unit. It moves `state.pan` back if that would lose the unit.
 * @param {Scene} scene
 * @param {number} width Of a pane.
 * @param {number} height
 * @returns {Framing}
 */
function frameScene(scene, width, height) {
    const run = state.stepped ? runAround(scene.own, state.pose) : [];
    const {left, top, right, bottom} =
        joined(boundsOf(scene, BEFORE, ...run), boundsOf(scene, AFTER, ...run));
    const {texelSize, hardEdged} = scene.base.sides[0];
    let fit = Math.min(FILL * width / (right - left), FILL * height / (bottom - top), MOST_FIT / texelSize);
    fit = hardEdged && fit * texelSize > 2 ? Math.floor(fit * texelSize) / texelSize : fit;
    const scale = fit * 2 ** state.zoom;
    const slackX = Math.max((right - left - FILL * width / scale) / 2, 0);
    const slackY = Math.max((bottom - top - FILL * height / scale) / 2, 0);
    state.pan = {x: clamp(state.pan.x, -slackX, slackX), y: clamp(state.pan.y, -slackY, slackY)};
    return {scale, x: (left + right) / 2 + state.pan.x, y: (top + bottom) / 2 + state.pan.y};
}

/**
 * The ground line, and a disc of the ground as the side's camera sees it.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} tilt
 * @param {number} radius
 * @param {Bounds} pane
 * @param {number} scale
 */
function drawGround(context, {axis, ground}, tilt, radius, pane, scale) {
    context.fillStyle = '#0c101755';
    context.fillRect(pane.left, ground, pane.right - pane.left, pane.bottom - ground);
    context.beginPath();
    context.ellipse(axis, ground, radius, radius * Math.abs(Math.sin(radians(tilt))), 0, 0, 2 * Math.PI);
    context.fillStyle = '#c8dcff14';
    context.fill();
    context.fillStyle = '#9fc4ec90';
    context.fillRect(pane.left, ground, pane.right - pane.left, 1 / scale);
}

/**
 * The axis and the ground that have been typed in as a correction.
 * @param {CanvasRenderingContext2D} context
 * @param {Bounds} pane
 * @param {number} scale
 */
function drawProposal(context, pane, scale) {
    const {axis, ground} = state.proposal;
    context.beginPath();
    if (axis !== undefined) {
        context.moveTo(axis, pane.top);
        context.lineTo(axis, pane.bottom);
    }
    if (ground !== undefined) {
        context.moveTo(pane.left, ground);
        context.lineTo(pane.right, ground);
    }
    context.setLineDash([6 / scale, 4 / scale]);
    context.lineWidth = 1.5 / scale;
    context.strokeStyle = '#f2b84b';
    context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context With the scene's units.
 * @param {Scene} scene
 * @param {number} side
 * @param {Bounds} pane
 * @param {number} scale
 */
function drawSide(context, scene, side, pane, scale) {
    const tilt = tiltOf(scene.base, side);
    const look = {team: TEAMS[state.team].colour, guesses: state.guesses, asMod: false, alphaTest: false};
    const placed = placeScene(scene, side, state, {tilt});
    const camera = scene.base.camera;
    if (camera) {
        const {left, right} = boundsOf(scene, BEFORE);
        const axis = placed[0]?.mirrored ? -camera.axis : camera.axis;
        drawGround(context, {...camera, axis}, tilt, 0.4 * (right - left), pane, scale);
    }
    for (const part of placed) {
        const enlargement = scale * (part.right - part.left) / part.frame[2];
        context.imageSmoothingEnabled = enlargement < (part.atlas.hardEdged ? 1 : CRISP_FROM);
        drawPlaced(context, part, look);
    }
    if (scene.own === scene.base) {
        drawProposal(context, pane, scale);
    }
}

/** @param {Album} album @param {number} side */
function captionOf(album, side) {
    const shrinkage = album.sides[side].shrinkage;
    const detail = shrinkage > 1 ? ` · shown at 1/${shrinkage} of its detail` : '';
    if (!album.camera && album.hasBefore && album.sides.length === 1) {
        return `Copied as it is${detail}`;
    }
    const tilt = tiltOf(album, side);
    const from = tilt === 0 ? 'from eye level' : `from ${Math.round(tilt)}°`;
    return album.hasBefore && side === BEFORE ? `Before${album.camera ? `, ${from}` : ''}${detail}` :
                                                `After, ${from}${detail}`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @returns {Drawn}
 */
function drawComparison(context, scene, width, height) {
    const sides = [...scene.own.sides.keys()];
    if (state.flipped) {
        sides.reverse();
    }
    const paneWidth = width / sides.length;
    const framing = frameScene(scene, paneWidth, height);
    const {scale, x, y} = framing;
    const [across, down] = [paneWidth / 2 / scale, height / 2 / scale];
    const pane = {left: x - across, top: y - down, right: x + across, bottom: y + down};
    const backdrop = context.createLinearGradient(0, 0, 0, height);
    backdrop.addColorStop(0, '#414a58');
    backdrop.addColorStop(1, '#5d6878');
    context.fillStyle = backdrop;
    context.fillRect(0, 0, width, height);
    sides.forEach((side, place) => {
        context.save();
        context.beginPath();
        context.rect(place * paneWidth, 0, paneWidth, height);
        context.clip();
        context.translate(Math.round(place * paneWidth - pane.left * scale), Math.round(-pane.top * scale));
        context.scale(scale, scale);
        drawSide(context, scene, side, pane, scale);
        context.restore();
        context.fillStyle = '#14171c';
        context.fillRect(place * paneWidth - 1, 0, 1, height);
    });
    return {captions: sides.map(side => captionOf(scene.own, side)), notes: [], scale};
}
