// Which frames show a unit, or a hull with its turret, and where they go. Places are from the centre of the
// hull's box, in the pixels of the box that it had before.
'use strict';

/**
 * @typedef {object} Scene
 * @property {Album} own The chosen unit's.
 * @property {Album} base The hull's, or else the same.
 * @property {?{album: Album, mount: Mount}} turret
 */

/** @typedef {{pose: number, heading: number, turret: number}} Stance The stills follow the poses. */

/** @typedef {Bounds & {atlas: Atlas, frame: Frame, mirrored: boolean}} Placed */

const BEFORE = 0;
const AFTER = 1;

/** @param {number} degrees */
function radians(degrees) {
    return degrees * Math.PI / 180;
}

/** @param {number} degrees @returns {number} From 0 to 360. */
function wrapped(degrees) {
    return (degrees % 360 + 360) % 360;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}

/**
 * An album with one side shows it as both.
 * @param {Album} album
 * @param {number} side
 */
function sideOf(album, side) {
    return Math.min(side, album.sides.length - 1);
}

/**
 * Box pixels of a side to one of the first.
 * @param {Album} album
 * @param {number} side
 */
function growthOf(album, side) {
    return album.sides[sideOf(album, side)].boxWidth / album.sides[0].boxWidth || 1;
}

/** @param {Album} album */
function lengthOf(album) {
    return album.poses.length + album.stills.length;
}

/**
 * All the poses or all the stills, whichever `pose` is among: a death does not belong in a walk.
 * @param {Album} album
 * @param {number} pose
 */
function runAround(album, pose) {
    return pose < album.poses.length ? [0, album.poses.length] : [album.poses.length, lengthOf(album)];
}

/**
 * @param {Album} album
 * @param {number} pose
 * @returns {View[]}
 */
function viewsOf(album, pose) {
    return album.poses[pose] ?? [album.stills[pose - album.poses.length]];
}

/** @param {View[]} views @param {number} heading */
function nearestView(views, heading) {
    /** @param {View} view */
    const apart = view => Math.abs(wrapped(view.heading - heading + 180) - 180);
    return views.reduce((best, view) => (apart(view) < apart(best) ? view : best));
}

/**
 * The chosen unit plays its poses, and its partner holds its first.
 * @param {Scene} scene
 * @param {Album} album
 * @param {Stance} stance
 */
function viewIn(scene, album, stance) {
    const heading = stance.heading + (album === scene.base ? 0 : stance.turret);
    return nearestView(viewsOf(album, album === scene.own ? stance.pose : 0), heading);
}

/**
 * Where a camera that looks down by `tilt` sees a point of a unit.
 * @param {Mount} point
 * @param {number} heading
 * @param {number} tilt
 */
function project([right, forward, up], heading, tilt) {
    const [sine, cosine] = [Math.sin(radians(heading)), Math.cos(radians(heading))];
    const away = forward * cosine - right * sine;
    return {
        x: right * cosine + forward * sine,
        y: -away * Math.sin(radians(tilt)) - up * Math.cos(radians(tilt))
    };
}

/** @typedef {{tilt: number, flipsInPlace?: boolean}} Placing The game flips about the box's centre. */

/**
 * @param {Album} album
 * @param {number} side
 * @param {View} view
 * @param {{x: number, y: number}} centre
 * @param {Placing} placing
 * @returns {Placed[]}
 */
function placeView(album, side, view, centre, placing) {
    const pick = view.picks[sideOf(album, side)];
    if (!pick) {
        return [];
    }
    const atlas = album.sides[sideOf(album, side)];
    const [frame, mirrored] = [atlas.frames[pick[0]], pick[1]];
    const growth = growthOf(album, side);
    const [width, height] = [frame[2] * atlas.texelSize / growth, frame[3] * atlas.texelSize / growth];
    const offset = (frame[0] - atlas.boxWidth / 2) / growth;
    const left = centre.x + (mirrored && !placing.flipsInPlace ? -offset - width : offset);
    const top = centre.y + (frame[1] - atlas.boxHeight / 2) / growth;
    return [{atlas, frame, mirrored, left, top, right: left + width, bottom: top + height}];
}

/**
 * A mirrored hull has its turret's place mirrored too.
 * @param {Scene} scene
 * @param {number} side
 * @param {Stance} stance
 * @param {Placing} placing
 */
function placeScene(scene, side, stance, placing) {
    const view = viewIn(scene, scene.base, stance);
    const placed = placeView(scene.base, side, view, {x: 0, y: 0}, placing);
    if (!scene.turret) {
        return placed;
    }
    const {album, mount: [right, forward, up]} = scene.turret;
    const centre = project([placed[0]?.mirrored ? -right : right, forward, up], view.heading, placing.tilt);
    return [...placed, ...placeView(album, side, viewIn(scene, album, stance), centre, placing)];
}

/**
 * How far a side's camera looks down.
 * @param {Album} album
 * @param {number} side
 */
function tiltOf(album, side) {
    return album.hasBefore && sideOf(album, side) === BEFORE ? album.camera?.tilt ?? 0 : album.elevation;
}

/** @param {Bounds} a @param {Bounds} b @returns {Bounds} */
function joined(a, b) {
    return {
        left: Math.min(a.left, b.left),
        top: Math.min(a.top, b.top),
        right: Math.max(a.right, b.right),
        bottom: Math.max(a.bottom, b.bottom),
    };
}

/** @type {WeakMap<Scene, Map<string, Bounds>>} */
const knownBounds = new WeakMap();

/**
 * What holds a side at every heading, in the poses from `first` up to `end`.
 * @param {Scene} scene
 * @param {number} side
 */
function boundsOf(scene, side, first = 0, end = 1) {
    const known = knownBounds.get(scene) ?? new Map();
    knownBounds.set(scene, known);
    const key = String([side, first, end]);
    if (!known.has(key)) {
        const placing = {tilt: tiltOf(scene.base, side)};
        const turretViews = scene.turret ? viewsOf(scene.turret.album, 0) : [];
        /** @type {Bounds[]} */
        const placed = [];
        for (let pose = first; pose < end; pose++) {
            for (const {heading} of [...viewsOf(scene.own, pose), ...turretViews]) {
                placed.push(...placeScene(scene, side, {pose, heading, turret: 0}, placing));
            }
        }
        known.set(key, placed.reduce(joined, placed[0] ?? {left: -1, top: -1, right: 1, bottom: 1}));
    }
    return /** @type {Bounds} */ (known.get(key));
}

/**
 * Draws on a context whose units are the scene's.
 * @param {CanvasRenderingContext2D} context
 * @param {Placed} placed
 * @param {Look} look
 */
function drawPlaced(context, {atlas, frame, mirrored, left, top, right, bottom}, look) {
    context.save();
    context.translate(mirrored ? right : left, top);
    context.scale(mirrored ? -1 : 1, 1);
    const [width, height] = [frame[2] / atlas.shrinkage, frame[3] / atlas.shrinkage];
    context.drawImage(pictureOf(atlas, frame, look), 0, 0, width, height, 0, 0, right - left, bottom - top);
    context.restore();
}
