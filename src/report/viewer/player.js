// The unit as the first-person mod draws it. Lengths are in the game's pixels, of which a map tile has 32.
'use strict';

// The mod's own numbers.
const MOD = {
    fieldOfView: 66,  // degrees, across
    eyeHeight: 12,
    switchAngle: 18,  // degrees of looking down, from which it shows the original art
    aimHeight: 8,     // of the point that this angle is measured to
    elevation: 5,     // degrees that it takes redrawn art to be seen from
    hdPixels: 4,      // to one of the game's
    dimming: 1400,    // the distance at which a unit would be black,
    dimmest: 0.4,     // but for this
};

const TILE = 32;
const FLOOR_TILES = 40;    // drawn each way
const MARINE_HEIGHT = 28;  // which other games' art is given
const PLAYER_FILL = 0.55;  // of the screen, at the distance that is chosen for a unit
const NOTICEABLE_GAP = 1;  // between the unit's ground and the floor

/**
 * The mod stands a sprite on the median of its frames' bottom edges. In the scene's units.
 * @param {Album} album
 * @param {number} side
 */
function floorOf(album, side) {
    const atlas = album.sides[sideOf(album, side)];
    const bottoms =
        Int32Array.from(atlas.frames, ([, top, , height]) => top + height * atlas.texelSize).sort();
    return (bottoms[bottoms.length >> 1] - atlas.boxHeight / 2) / growthOf(album, side);
}

/**
 * The game's pixels to one of the scene.
 * @param {Scene} scene
 * @param {number} side
 */
function worldScale(scene, side) {
    const album = scene.base;
    if (album.art !== 'other' && album.forMod && side === AFTER) {
        return growthOf(album, side) / MOD.hdPixels;
    }
    const {top, bottom} = boundsOf(scene, AFTER);
    return {remastered: 1 / MOD.hdPixels, classic: 1, other: MARINE_HEIGHT / (bottom - top)}[album.art];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number} height
 * @param {{horizon: number, focal: number, distance: number}} eye
 */
function drawFloor(context, width, height, {horizon, focal, distance}) {
    const sky = context.createLinearGradient(0, horizon - height, 0, horizon);
    sky.addColorStop(0, '#222c4e');
    sky.addColorStop(1, '#6a7ca8');
    context.fillStyle = sky;
    context.fillRect(0, 0, width, height);
    context.fillStyle = '#5c5645';
    context.fillRect(0, Math.max(horizon, 0), width, height);

    // The unit stands on a corner of the tiles.
    context.beginPath();
    const nearest = Math.ceil(-distance / TILE) - 1;
    for (let row = nearest; row < nearest + FLOOR_TILES; row++) {
        const [near, far] = [row, row + 1].map(edge => focal / Math.max(distance + edge * TILE, 1));
        const reach = Math.ceil(width / 2 / far / TILE);
        for (let column = -reach - (row + reach & 1); column < reach; column += 2) {
            context.moveTo(width / 2 + column * TILE * near, horizon + state.eye * near);
            context.lineTo(width / 2 + (column + 1) * TILE * near, horizon + state.eye * near);
            context.lineTo(width / 2 + (column + 1) * TILE * far, horizon + state.eye * far);
            context.lineTo(width / 2 + column * TILE * far, horizon + state.eye * far);
        }
    }
    context.fillStyle = '#6b6450';
    context.fill();
    const haze =
        context.createLinearGradient(0, horizon, 0, horizon + state.eye * focal / (FLOOR_TILES * TILE / 5));
    haze.addColorStop(0.2, '#6a7794');
    haze.addColorStop(1, '#6a779400');
    context.fillStyle = haze;
    context.fillRect(0, Math.max(horizon, 0), width, height);
}

/**
 * What would spoil the unit in the mod.
 * @param {Scene} scene
 * @returns {string[]}
 */
function modNotes(scene) {
    const {own, base, turret} = scene;
    const after = own.sides[sideOf(own, AFTER)];
    if (own.art === 'other' || !base.camera) {
        return [];
    }
    const notes = [];
    if (!own.forMod || after.texelSize !== 1) {
        notes.push('The mod reads only HD .anim files.');
    } else if (after.frames.length !== own.sides[0].frames.length) {
        notes.push('The mod ignores a file with another number of frames.');
    } else if (turret && !base.tiltStored) {
        notes.push('The hull stores no tilt, so the mod places the turret as if seen from above.');
    }
    const gap = (floorOf(base, AFTER) - base.camera.ground) * worldScale(scene, AFTER);
    if (Math.abs(gap) >= NOTICEABLE_GAP) {
        notes.push(`The mod stands it ${Math.abs(gap).toFixed(1)} px too ${gap > 0 ? 'high' : 'low'}.`);
    }
    return notes.length > 0 ? [`${notes.join(' ')} Build with --target first-person.`] : [];
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @param {number} focal
 */
function distanceThatFits(scene, width, height, focal) {
    const {left, top, right, bottom} = boundsOf(scene, AFTER);
    const share = Math.max((right - left) / width, (bottom - top) / height) * worldScale(scene, AFTER);
    return Math.max(Math.round(share * focal / PLAYER_FILL), TILE);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @returns {Drawn}
 */
function drawPlayerView(context, scene, width, height) {
    const focal = width / 2 / Math.tan(radians(MOD.fieldOfView / 2));
    const distance = state.distance ?? distanceThatFits(scene, width, height, focal);
    const angle = Math.atan2(state.eye - MOD.aimHeight, distance) * 180 / Math.PI;
    const switched = state.switching && angle >= MOD.switchAngle;
    const side = switched || state.flipped ? BEFORE : AFTER;

    // The player looks at the unit's middle. The mod does that by moving the horizon.
    const middle = (floorOf(scene.base, AFTER) - boundsOf(scene, AFTER).top) * worldScale(scene, AFTER) / 2;
    const horizon = height / 2 - (state.eye - middle) * focal / distance;
    drawFloor(context, width, height, {horizon, focal, distance});

    const scale = worldScale(scene, side) * focal / distance;
    const tilt = side === AFTER && scene.base.tiltStored ? MOD.elevation : tiltOf(scene.base, BEFORE);
    const look =
        {team: TEAMS[state.team].colour, guesses: state.guesses, asMod: true, alphaTest: state.alphaTest};
    context.save();
    context.translate(width / 2, horizon + state.eye * focal / distance - floorOf(scene.base, side) * scale);
    context.scale(scale, scale);
    context.imageSmoothingEnabled = false;
    context.filter = `brightness(${Math.max(1 - distance / MOD.dimming, MOD.dimmest)})`;
    for (const part of placeScene(scene, side, state, {tilt, flipsInPlace: true})) {
        drawPlaced(context, part, look);
    }
    context.restore();

    const original = scene.own.hasBefore && sideOf(scene.own, side) === BEFORE;
    const art =
        original ? `The original art${switched ? `, past ${MOD.switchAngle}°` : ''}` : 'The redrawn art';
    const caption = `Looking ${angle < 0 ? 'up' : 'down'} by ${Math.abs(angle).toFixed(1)}° · ${art}`;
    return {captions: [caption], notes: modNotes(scene), scale, distance};
}
