// The viewer's state. Everything goes through change(), which has the stage and its controls drawn again.
'use strict';

/**
 * @typedef {object} State
 * @property {?Unit} unit
 * @property {?Album} album
 * @property {?Scene} pair The unit with its hull or turret.
 * @property {?Scene} alone
 * @property {?Scene} scene One of those two.
 * @property {number} pose
 * @property {boolean} stepped It has left its first pose, so the view makes room for the others.
 * @property {number} heading
 * @property {number} turret Degrees that it is turned on its hull.
 * @property {number} zoom Doublings of the size that fits.
 * @property {{x: number, y: number}} pan
 * @property {number} team
 * @property {boolean} playing
 * @property {boolean} guesses
 * @property {boolean} together
 * @property {boolean} flipped
 * @property {boolean} asPlayer
 * @property {?number} distance Null suits it to the unit.
 * @property {number} eye
 * @property {boolean} alphaTest
 * @property {boolean} switching
 * @property {Partial<Camera>} proposal The values that have been typed in.
 */

/** @type {State} */
const state = {
    unit: null,
    album: null,
    pair: null,
    alone: null,
    scene: null,
    pose: 0,
    stepped: false,
    heading: 135,
    turret: 0,
    zoom: 0,
    pan: {x: 0, y: 0},
    team: 0,
    playing: false,
    guesses: false,
    together: true,
    flipped: false,
    asPlayer: false,
    distance: null,
    eye: MOD.eyeHeight,
    alphaTest: true,
    switching: true,
    proposal: {},
};

/** @type {{command: ?Command, units: Unit[]}} */
const report = {
    command: null,
    units: []
};

let redrawAsked = false;

/** @param {Partial<State>} changes */
function change(changes) {
    Object.assign(state, changes);
    state.stepped ||= state.pose > 0;
    state.scene = (state.together && state.pair) || state.alone;
    if (!redrawAsked) {
        redrawAsked = true;
        requestAnimationFrame(() => {
            redrawAsked = false;
            document.body.className = state.asPlayer ? 'playing-game' : 'comparing';
            drawStage();
            showControls();
            if (!loading) {
                showCommands();
            }
            byId('stage').setAttribute('aria-busy', String(loading));
        });
    }
}

/**
 * A turret's hull, or a hull's turret, if that has pictures.
 * @param {Unit} unit
 */
function partnerOf(unit) {
    return report.units.find(other => other.thumbnail &&
                                 (unit.hull?.name === other.name || other.hull?.name === unit.name));
}

/**
 * A partner that cannot be loaded leaves the unit alone.
 * @param {Unit} unit
 */
async function loadScenes(unit) {
    const partner = partnerOf(unit);
    const [album, other] =
        await Promise.all([loadAlbum(unit), partner && loadAlbum(partner).catch(() => undefined)]);
    const carried = unit.hull?.name === partner?.name;
    const mount = (carried ? unit : partner)?.hull?.mount;
    const pair = other && mount ?
        {own: album, base: carried ? other : album, turret: {album: carried ? album : other, mount}} :
        null;
    return {album, pair, alone: {own: album, base: album, turret: null}};
}

/** @param {Unit} unit */
function whyUnseen({albumUrl, thumbnail, state: outcome}) {
    if (!thumbnail) {
        return outcome === 'failed' ? 'It was not built.' : 'There is nothing to show.';
    }
    return albumUrl ?
        `Its pictures are missing from ${albumUrl}. A report of this size must stay where it was written, ` +
            'with the outputs. The same build makes them again.' :
        'Its pictures are missing: this page is cut short.';
}

let loading = false;

/** One unit is loaded at a time, so that holding a key down skips those that it passes. */
async function loadChosen() {
    loading = true;
    for (let unit = null; state.unit && unit !== state.unit;) {
        unit = state.unit;
        const loaded = unit.thumbnail ? await loadScenes(unit).catch(() => null) : null;
        if (unit === state.unit) {
            change(loaded ?? {album: null, pair: null, alone: null});
            change({pose: 0, stepped: false, pan: {x: 0, y: 0}, proposal: {}});
            byId('notice').textContent = loaded ? '' : whyUnseen(unit);
            showDetails(unit, state.album);
        }
    }
    loading = false;
}

/**
 * The address names the unit, so that it is still there after another build and a reload.
 * @param {Unit} unit
 */
function choose(unit) {
    markInList(unit);
    if (unit === state.unit) {
        return;
    }
    change({unit});
    byId('stage').setAttribute('aria-busy', 'true');
    byId('title').textContent = unit.title ?? unit.name;
    byId('name').textContent = unit.title ? unit.name : '';
    if (!loading) {
        loadChosen();
    }
    history.replaceState(null, '', `#${encodeURIComponent(unit.name)}`);
}

function chooseByAddress() {
    const named = report.units.find(unit => `#${encodeURIComponent(unit.name)}` === location.hash);
    const unit = named ?? state.unit ?? report.units.find(unit => unit.thumbnail) ?? report.units[0];
    if (unit) {
        choose(unit);
    }
}

/**
 * The page calls this with its list.
 * @param {?Command} command
 * @param {[Unit, string?][]} entries
 */
function openReport(command, entries) {
    report.command = command;
    report.units = entries.map(([unit, albumUrl], index) => ({...unit, index, albumUrl}));
    startList();
    startStage();
    startControls();
    startKeys();
    addEventListener('hashchange', chooseByAddress);
    chooseByAddress();
}
