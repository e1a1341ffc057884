// The keyboard. The list that "?" shows comes from the same table.
'use strict';

const PAGE_ROWS = 10;
const PAN_PIXELS = 40;
const ZOOM_STEP = 0.5;  // doublings
const EYE_STEP = 4;

/** @param {number} rise */
function raiseEye(rise) {
    change({asPlayer: true, eye: withinRange('eye', state.eye + rise)});
}

/** @type {[meaning: string, actions: Record<string, () => void>][]} */
const KEYS = [
    ['Choose a unit', {'↑': () => moveInList(-1), '↓': () => moveInList(1)}],
    [
        'Go further in the list', {
            PageUp: () => moveInList(-PAGE_ROWS),
            PageDown: () => moveInList(PAGE_ROWS),
            Home: () => moveInList(-Infinity),
            End: () => moveInList(Infinity),
        }
    ],
    [
        'Search', {
            '/': () => {
                inputById('search').focus();
                inputById('search').select();
            }
        }
    ],
    ['Next filter', {F: nextFilter}],
    ['Turn', {'←': () => turn(1), '→': () => turn(-1)}],
    ['Turn the turret', {'[': () => turnTurret(1), ']': () => turnTurret(-1)}],
    ['Play or pause', {Space: () => toggle('playing')}],
    ['Next animation', {N: () => chooseClip(clipInView() + 1)}],
    ['Step the poses', {',': () => stepPose(-1), '.': () => stepPose(1)}],
    ['Zoom, or walk', {'+': () => zoomBy(ZOOM_STEP), '-': () => zoomBy(-ZOOM_STEP)}],
    [
        'Move a zoomed picture', {
            'Shift ←': () => panBy(-PAN_PIXELS, 0),
            'Shift →': () => panBy(PAN_PIXELS, 0),
            'Shift ↑': () => panBy(0, -PAN_PIXELS),
            'Shift ↓': () => panBy(0, PAN_PIXELS),
        }
    ],
    ['Reset the view', {0: resetView}],
    ['Next player’s colour', {C: () => change({team: (state.team + 1) % TEAMS.length})}],
    ['Mark guessed pixels', {G: () => toggle('guesses')}],
    ['Hull and turret together', {T: () => toggle('together')}],
    ['Swap before and after', {V: () => toggle('flipped')}],
    ['As the player sees it', {P: () => toggle('asPlayer')}],
    ['Lower or raise the eye', {Q: () => raiseEye(-EYE_STEP), E: () => raiseEye(EYE_STEP)}],
    ['Alpha test', {A: () => toggle('alphaTest')}],
    ['Switch to the original art at 18°', {X: () => toggle('switching')}],
    ['These keys', {'?': () => keysDialog.showModal()}],
];

/** @type {Record<string, string>} */
const KEY_NAMES = {
    ArrowUp: '↑',
    ArrowDown: '↓',
    ArrowLeft: '←',
    ArrowRight: '→',
    ' ': 'Space',
    '=': '+'
};

const keysDialog = /** @type {HTMLDialogElement} */ (byId('keys'));

/** @param {KeyboardEvent} event */
function nameOf({key, shiftKey}) {
    const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
    return shiftKey && key.startsWith('Arrow') ? `Shift ${name}` : name;
}

/**
 * Whether the element that has the focus has its own use for a key.
 * @param {Element} focus
 * @param {string} name
 */
function isTaken(focus, name) {
    if (focus.matches('[type=search]')) {
        return name !== '↑' && name !== '↓';
    }
    return focus.matches('[type=number]') || (focus.matches('button, summary, select') && name === 'Space') ||
        (focus.matches('[type=range], select') && /^([←→↑↓]|Page.*|Home|End)$/.test(name));
}

/**
 * Some layouts type "[" with AltGr, which comes as Ctrl and Alt together.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
    const focus = /** @type {Element} */ (event.target);
    const name = nameOf(event);
    if (keysDialog.open || event.metaKey || event.ctrlKey !== event.altKey) {
        return;
    }
    if (name === 'Escape' || (name === 'Enter' && focus.matches('input'))) {
        byId('stage').focus();
    }
    const action = KEYS.map(([, actions]) => actions[name]).find(Boolean);
    if (action && !isTaken(focus, name)) {
        event.preventDefault();
        action();
    }
}

function startKeys() {
    for (const [meaning, actions] of KEYS) {
        const keys = Object.keys(actions).map(name => make('kbd', {}, name));
        byId('key-list').append(make('dt', {}, ...keys), make('dd', {}, meaning));
    }
    byId('show-keys').onclick = () => keysDialog.showModal();
    document.addEventListener('keydown', onKey);
    // After the mouse has used a control, the keys go on meaning what they did.
    document.addEventListener('click', ({target, detail}) => {
        if (detail > 0 && !keysDialog.open &&
            /** @type {Element} */ (target).closest('main button, nav button, .slider')) {
            byId('stage').focus({preventScroll: true});
        }
    });
}
