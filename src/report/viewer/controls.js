// The buttons and sliders under the stage.
'use strict';

/** The game's eight players. */
const TEAMS = [
    {name: 'Red', colour: [244, 4, 4]},
    {name: 'Blue', colour: [12, 72, 204]},
    {name: 'Teal', colour: [44, 180, 148]},
    {name: 'Purple', colour: [136, 64, 156]},
    {name: 'Orange', colour: [248, 140, 20]},
    {name: 'Brown', colour: [112, 48, 20]},
    {name: 'White', colour: [204, 224, 208]},
    {name: 'Yellow', colour: [252, 252, 56]},
];

/** Each button's id, and the part of the state that it switches. */
const TOGGLES = /** @type {const} */ ([
    ['play', 'playing'],
    ['guesses', 'guesses'],
    ['together', 'together'],
    ['alpha-test', 'alphaTest'],
    ['switching', 'switching'],
    ['flipped', 'flipped'],
]);

/** @param {typeof TOGGLES[number][1] | 'asPlayer'} key */
function toggle(key) {
    change({[key]: !state[key]});
}

/** @param {string} slider @param {number} value */
function withinRange(slider, value) {
    return clamp(value, Number(inputById(slider).min), Number(inputById(slider).max));
}

/** The views that the heading chooses from: of the chosen unit, or of its partner if only that turns. */
function turningViews() {
    const {scene} = state;
    const own = scene ? viewsOf(scene.own, state.pose) : [];
    const views = scene && own.length === 1 && scene.turret ? viewsOf(scene.turret.album, 0) : own;
    return [...views].sort((a, b) => wrapped(a.heading) - wrapped(b.heading));
}

function headingCount() {
    return turningViews().length;
}

/** Degrees between the turret's directions. */
function turretStep() {
    const turret = state.scene?.turret;
    return turret ? 360 / viewsOf(turret.album, 0).length : 360;
}

/** @param {number} steps Clockwise. */
function turn(steps) {
    const views = turningViews();
    if (views.length > 1) {
        const at = views.indexOf(nearestView(views, state.heading));
        change({heading: views[(at + steps + views.length) % views.length].heading});
    }
}

/** @param {number} steps */
function turnTurret(steps) {
    change({turret: wrapped(state.turret + steps * turretStep())});
}

/** @param {number} frame As the input numbers it. */
function showFrame(frame) {
    const {album} = state;
    for (let pose = 0; album && pose < lengthOf(album); pose++) {
        if (viewsOf(album, pose).some(view => view.picks[BEFORE]?.[0] === frame)) {
            change({pose, playing: false});
        }
    }
}

function resetView() {
    change({zoom: 0, pan: {x: 0, y: 0}, distance: null, eye: MOD.eyeHeight, turret: 0});
}

/** @param {Scene} scene */
function describePose(scene) {
    const {poses, stills, sets} = scene.own;
    const {picks} = viewIn(scene, scene.own, state);
    const place = state.pose < poses.length ? `Pose ${state.pose + 1} of ${poses.length}` :
                                              `Still ${state.pose - poses.length + 1} of ${stills.length}`;
    const pick = picks.at(-1);
    const source = picks[BEFORE]?.[0] ?? -1;
    const set = sets.find(({first, last}) => first <= source && source <= last);
    const frame = pick && `frame ${pick[0]}${pick[1] ? ' mirrored' : ''}`;
    return [place, frame, set && TREATMENTS[set.treatment]].filter(Boolean).join(' · ');
}

/**
 * @param {string} id
 * @param {number} value
 * @param {string} text
 * @param {number} [count] Of its places.
 */
function showSlider(id, value, text, count) {
    const slider = inputById(id);
    if (count !== undefined) {
        slider.max = String(Math.max(count - 1, 0));
        slider.disabled = count < 2;
    }
    slider.value = String(value);
    slider.setAttribute('aria-valuetext', text);
    byId(`${id}-text`).textContent = text;
}

/** @param {Scene} scene */
function showSliders(scene) {
    const views = turningViews();
    const view = nearestView(views, state.heading);
    const distance = drawn.distance ?? TILE;
    showSlider('pose', state.pose, describePose(scene), lengthOf(scene.own));
    showSlider('heading', views.indexOf(view),
               views.length > 1 ? `${Math.round(wrapped(view.heading))}°` : '', views.length);
    showSlider('turret', state.turret / turretStep(), `+${Math.round(state.turret)}°`,
               Math.round(360 / turretStep()));
    showSlider('zoom', state.zoom, `${drawn.scale.toFixed(1)}×`);
    showSlider('distance', Math.log2(distance), `${Math.round(distance)} px`);
    showSlider('eye', state.eye, `${state.eye} px`);
}

function showControls() {
    const {scene, unit} = state;
    press(byId('compare-view'), !state.asPlayer);
    press(byId('player-view'), state.asPlayer);
    TOGGLES.forEach(([id, key]) => press(byId(id), state[key]));
    TEAMS.forEach((_, team) => press(byId('colours').children[team], team === state.team));
    byId('controls').toggleAttribute('disabled', !scene);
    byId('together').hidden = !unit || !partnerOf(unit);
    byId('turret-control').hidden = !scene?.turret;
    showPlayback();
    if (scene) {
        showSliders(scene);
    } else {
        document.querySelectorAll('output').forEach(output => output.replaceChildren());
    }
}

function startControls() {
    /** @type {Record<string, (value: number) => Partial<State>>} */
    const sliders = {
        pose: pose => ({pose, playing: false}),
        heading: step => ({heading: turningViews()[step].heading}),
        turret: step => ({turret: step * turretStep()}),
        zoom: zoom => ({zoom}),
        distance: stops => ({distance: 2 ** stops}),
        eye: eye => ({eye}),
    };
    for (const [id, changes] of Object.entries(sliders)) {
        byId(id).oninput = () => change(changes(inputById(id).valueAsNumber));
    }
    for (const [id, key] of TOGGLES) {
        byId(id).onclick = () => toggle(key);
    }
    TEAMS.forEach(({name, colour}, team) => {
        const button = make('button', {title: `${name} (C)`, onclick: () => change({team})});
        button.style.background = `rgb(${colour})`;
        byId('colours').append(button);
    });
    byId('compare-view').onclick = () => change({asPlayer: false});
    byId('player-view').onclick = () => change({asPlayer: true});
    byId('step-back').onclick = () => stepPose(-1);
    byId('step-on').onclick = () => stepPose(1);
    startPlayback();
}
