// The list of units, with its filter and search.
'use strict';

/** @param {Unit} unit */
function isRedrawn({figures}) {
    return figures !== null && figures.carved + figures.lifted > 0;
}

/** @type {[name: string, admits: (unit: Unit) => boolean][]} */
const FILTERS = [
    ['All', () => true],
    ['Failed', unit => unit.state === 'failed'],
    ['Warnings', unit => unit.warnings.length > 0],
    ['Redrawn', isRedrawn],
    ['Copied', unit => unit.figures !== null && !isRedrawn(unit)],
    ['Just built', unit => unit.state === 'built'],
];

const list = {
    filter: FILTERS[0],
    /** Those that admit some units but not all, after the first. */
    filters: FILTERS,
    /** @type {HTMLElement[]} */
    rows: [],
    /** @type {Unit[]} */
    shown: [],
};

/** A row gets its thumbnail when it is about to be seen. */
const thumbnailLoader = new IntersectionObserver(entries => {
    for (const {target} of entries.filter(entry => entry.isIntersecting)) {
        const {thumbnail} = report.units[list.rows.indexOf(/** @type {HTMLElement} */ (target))];
        /** @type {HTMLElement} */ (target.firstChild).style.backgroundImage =
            thumbnail ? `url("${thumbnail}")` : '';
        thumbnailLoader.unobserve(target);
    }
}, {root: byId('units'), rootMargin: '100% 0px'});

/** @param {Unit} unit */
function makeRow(unit) {
    const failed = unit.state === 'failed';
    const [, folder, file] = /^(.*[/\\])?(.*)$/s.exec(unit.name) ?? [];
    const {carved = 0, lifted = 0, copied = 0} = unit.figures ?? {};
    const size = unit.figures ? counted(carved + lifted + copied, 'frame') : 'not built';
    const [heading, under] = unit.title ? [unit.title, unit.name] : [file, folder ?? size];
    const row = make('div', {id: `unit-${unit.index}`, className: `unit ${unit.state}`, title: unit.name},
                     make('i'), make('b', {}, heading), make('small', {}, under));
    if (failed || unit.warnings.length > 0) {
        const title = failed ? 'Failed' : counted(unit.warnings.length, 'warning');
        row.append(make('em', {title}, failed ? '×' : String(unit.warnings.length)));
    }
    row.setAttribute('role', 'option');
    row.onclick = () => choose(unit);
    thumbnailLoader.observe(row);
    return row;
}

/**
 * Every word must be in the name, the title or a warning. A number is not looked for in the warnings.
 * @param {Unit} unit
 * @param {string[]} words
 */
function matches(unit, words) {
    const names = `${unit.name} ${unit.title ?? ''}`.normalize().toLowerCase();
    return words.every(
        word => names.includes(word) ||
            (/^\D+$/.test(word) && unit.warnings.some(({text}) => text.toLowerCase().includes(word))));
}

function applyFilter() {
    const words = inputById('search').value.normalize().toLowerCase().split(/\s+/);
    list.shown = report.units.filter(unit => list.filter[1](unit) && matches(unit, words));
    const shown = new Set(list.shown);
    report.units.forEach(unit => list.rows[unit.index].toggleAttribute('hidden', !shown.has(unit)));
    list.filters.forEach((filter, i) => press(byId('filters').children[i], filter === list.filter));
    byId('no-match').hidden = shown.size > 0;
    if (state.unit && shown.size > 0) {
        choose(shown.has(state.unit) ? state.unit : list.shown[0]);
    }
}

/** @param {typeof FILTERS[0]} filter */
function setFilter(filter) {
    list.filter = filter;
    applyFilter();
}

function nextFilter() {
    setFilter(list.filters[(list.filters.indexOf(list.filter) + 1) % list.filters.length]);
}

/** @param {number} rows */
function moveInList(rows) {
    const at = state.unit ? list.shown.indexOf(state.unit) : -1;
    if (list.shown.length > 0) {
        choose(list.shown[clamp(at + rows, 0, list.shown.length - 1)]);
    }
}

/** @param {Unit} unit */
function markInList(unit) {
    const row = list.rows[unit.index];
    byId('units').querySelector('[aria-selected]')?.removeAttribute('aria-selected');
    byId('units').setAttribute('aria-activedescendant', row.id);
    row.setAttribute('aria-selected', 'true');
    row.scrollIntoView({block: 'nearest'});
}

function startList() {
    const {units} = report;
    const [built, failed] =
        ['built', 'failed'].map(outcome => units.filter(unit => unit.state === outcome).length);
    byId('summary').textContent =
        `${built} built, ${units.length - built - failed} skipped, ${failed} failed`;
    list.filters = FILTERS.filter(([, admits], i) => i === 0 || (units.some(admits) && !units.every(admits)));
    for (const filter of list.filters) {
        const count = make('small', {}, String(units.filter(filter[1]).length));
        byId('filters').append(make('button', {onclick: () => setFilter(filter)}, filter[0], count));
    }
    list.rows = units.map(unit => byId('units').appendChild(makeRow(unit)));
    byId('search').oninput = applyFilter;
    applyFilter();
}
