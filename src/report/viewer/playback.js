// Stepping and playing the poses, by the file's own animations if it names any.
'use strict';

const POSE_SECONDS = 0.1;

const clipMenu = /** @type {HTMLSelectElement} */ (byId('animation'));

/** A pose may be in several animations, and more than once in each. */
const playback = {
    clip: 0,
    step: 0
};

/** @param {?Album} album */
function clipsOf(album) {
    return album?.animations.filter(({steps}) => steps.length > 0) ?? [];
}

/** The animation that was last chosen, if it has the pose in view; else the first that has, or -1. */
function clipInView() {
    const having = clipsOf(state.album).map(({steps}) => steps.some(({pose}) => pose === state.pose));
    return having[playback.clip] ? playback.clip : having.indexOf(true);
}

/** @param {Album} album */
function stepsInView(album) {
    const [first, end] = runAround(album, state.pose);
    return clipsOf(album)[clipInView()]?.steps ??
        Array.from({length: end - first}, (_, i) => ({pose: first + i, seconds: POSE_SECONDS}));
}

function playOn() {
    let seconds = POSE_SECONDS;
    if (state.playing && state.album) {
        const steps = stepsInView(state.album);
        const resumed = steps[playback.step]?.pose === state.pose;
        const step = resumed ? playback.step : steps.findIndex(({pose}) => pose === state.pose);
        playback.clip = clipInView();
        playback.step = (step + 1) % steps.length;
        seconds = steps[playback.step].seconds;
        change({pose: steps[playback.step].pose});
    }
    setTimeout(playOn, 1000 * seconds);
}

/** @param {number} steps */
function stepPose(steps) {
    const length = state.album ? lengthOf(state.album) : 1;
    change({playing: false, pose: (state.pose + steps + length) % length});
}

/** @param {number} index Past the last comes the first. */
function chooseClip(index) {
    const clips = clipsOf(state.album);
    if (clips.length > 0) {
        Object.assign(playback, {clip: index % clips.length, step: 0});
        change({pose: clips[playback.clip].steps[0].pose});
    }
}

function showPlayback() {
    const names = clipsOf(state.album).map(({name}) => name);
    if (String(names) !== String([...clipMenu.options].map(({value}) => value))) {
        clipMenu.replaceChildren(...names.map(name => make('option', {value: name}, name)));
    }
    clipMenu.hidden = names.length < 2;
    if (clipMenu.selectedIndex !== clipInView()) {
        clipMenu.selectedIndex = clipInView();
    }
}

function startPlayback() {
    clipMenu.onchange = () => chooseClip(clipMenu.selectedIndex);
    playOn();
}
