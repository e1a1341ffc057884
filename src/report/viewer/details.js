// The panel beside the unit: its warnings, its figures, and how to correct it.
'use strict';

const MOST_SET_ROWS = 200;
const TREATMENTS = {
    carve: 'carved',
    lift: 'lifted',
    copy: 'copied'
};

/** @param {string} text @param {() => void} onclick */
function makeLink(text, onclick) {
    return make('button', {className: 'link', onclick}, text);
}

/** @param {string} text */
function sentence(text) {
    return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith('.') ? '' : '.');
}

/** @param {Unit} unit */
function showRemarks(unit) {
    const remarks = unit.warnings.map(({text, frame}) => {
        const link = frame === null ? '' : makeLink(`Show frame ${frame}`, () => showFrame(frame));
        return make('p', {className: 'warning'}, sentence(text), link);
    });
    if (unit.message) {
        remarks.unshift(make('p', {className: unit.state === 'failed' ? 'failure' : ''}, unit.message));
    }
    const partner = partnerOf(unit);
    if (partner) {
        const role =
            unit.hull ? 'This turret has its hull’s camera and ground.' : 'This hull carries a turret.';
        remarks.push(
            make('p', {}, role, makeLink(`Go to ${partner.title ?? partner.name}`, () => choose(partner))));
    }
    byId('remarks').replaceChildren(...remarks);
}

/** @param {Unit} unit */
function showFigures({state: outcome, figures}) {
    const rows = [];
    if (figures) {
        const counts =
            Object.entries({carved: figures.carved, lifted: figures.lifted, copied: figures.copied});
        rows.push([
            'Frames',
            counts.filter(([, count]) => count > 0).map(([name, count]) => `${count} ${name}`).join(', ')
        ]);
        rows.push(figures.fit === null ? [] : ['Worst fit', `${figures.fit.toFixed(3)} IoU`]);
        rows.push(figures.guessed === null ?
                      [] :
                      ['Guessed', `${(100 * figures.guessed).toFixed(1)}% of the pixels`]);
        rows.push(['This run', outcome === 'built' ? 'built' : 'up to date']);
    }
    byId('figures').replaceChildren(
        ...rows.flatMap(row => row.map((text, i) => make(i ? 'dd' : 'dt', {}, text))));
}

/** @param {?Album} album */
function showSets(album) {
    const sets = album?.sets ?? [];
    const rows = sets.slice(0, MOST_SET_ROWS).map(({first, last, treatment, iou, reason}) => {
        const frames = makeLink(first === last ? `${first}` : `${first}–${last}`, () => showFrame(first));
        const why = iou === null ? reason : `${reason} (IoU ${iou.toFixed(3)})`;
        return make('tr', {}, ...[frames, TREATMENTS[treatment], why].map(cell => make('td', {}, cell)));
    });
    if (sets.length > rows.length) {
        rows.push(make('tr', {},
                       make('td', {colSpan: 3}, `and ${counted(sets.length - rows.length, 'more set')}`)));
    }
    byId('sets').replaceChildren(...rows);
    byId('treatments').hidden = rows.length === 0;
}

/**
 * A word is an element, so that the line does not break inside it.
 * @param {string[]} words
 */
function makeLine(words) {
    return make('div', {}, ...words.flatMap(word => [' ', make('span', {}, word)]).slice(1));
}

/** @param {Advice} advice */
function makeCommand({purpose, lines}) {
    const text = make('pre', {}, ...lines.map(makeLine));
    const copy = make('button', {}, 'Copy');
    copy.onclick = async () => {
        getSelection()?.selectAllChildren(text);  // so that the keyboard can copy it, if a script may not
        await navigator.clipboard.writeText(lines.map(words => words.join(' ')).join('\n'));
        copy.textContent = 'Copied';
    };
    return make('div', {className: 'command'}, make('p', {}, purpose, copy), text);
}

let shownAdvice = '';

/** They follow the frame and the typed values, and are otherwise left alone, with any selection in them. */
function showCommands() {
    const {scene, unit, album} = state;
    const frame = scene ? viewIn(scene, scene.own, state).picks.at(-1)?.[0] : undefined;
    const advice = report.command && unit ? adviceFor(report.command, unit, album, frame) : [];
    if (JSON.stringify(advice) !== shownAdvice) {
        shownAdvice = JSON.stringify(advice);
        byId('commands').replaceChildren(...advice.map(makeCommand));
    }
    byId('correction').hidden = advice.length === 0 && !state.album?.camera;
}

/**
 * Why a value cannot be corrected here; empty if it can.
 * @param {Unit} unit
 * @param {keyof Camera} key
 */
function whyFixed(unit, key) {
    if (!report.command) {
        return 'This report does not know the command that made it';
    }
    if (optionValue(report.command, CAMERA_OPTIONS[key]) !== undefined) {
        return `The build’s ${CAMERA_OPTIONS[key]} outranks a calibration file`;
    }
    return unit.hull && key !== 'axis' ? 'Correct its hull, and the turret follows' : '';
}

/** @param {Unit} unit @param {?Camera} camera */
function showCamera(unit, camera) {
    byId('camera').hidden = !camera;
    for (const key of CAMERA_KEYS) {
        const field = inputById(key);
        field.value = String(camera?.[key] ?? '');
        field.className = '';
        field.title = whyFixed(unit, key);
        field.disabled = field.title !== '';
        field.oninput = () => {
            const {rangeOverflow, rangeUnderflow} = field.validity;
            const edited = field.value !== '' && !rangeOverflow && !rangeUnderflow &&
                field.valueAsNumber !== camera?.[key];
            field.className = edited ? 'edited' : '';
            delete state.proposal[key];
            change({proposal: edited ? {...state.proposal, [key]: field.valueAsNumber} : state.proposal});
        };
    }
}

/** @param {Unit} unit @param {?Album} album */
function showDetails(unit, album) {
    showRemarks(unit);
    showFigures(unit);
    showCamera(unit, album?.camera ?? null);
    showSets(album);
}
