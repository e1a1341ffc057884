// The commands that correct a unit, ready to paste into the shell that ran the build.
'use strict';

const CAMERA_OPTIONS = {
    tilt: '--tilt',
    axis: '--axis-dx',
    ground: '--ground-dy'
};
const CAMERA_KEYS = /** @type {(keyof Camera)[]} */ (Object.keys(CAMERA_OPTIONS));

// Folders, where the build names none.
const NEW_CALIBRATIONS = 'calib';
const NEW_RETOUCHES = 'retouch';

/** A command refuses those that its one input's format has no use for. */
const FORMAT_OPTIONS = {
    grid: /^--(grid|directions|half-turn|first|clockwise|counter-clockwise|by-rows)(=|$)/,
    palette: /^--palette=/,
    shadows: /^--keep-shadows$/,
};

/** @typedef {{purpose: string, lines: string[][]}} Advice Each line is its words, quoted. */

/**
 * On Windows, double quotes serve both shells, but only PowerShell's single ones hold any text.
 * @param {string} word
 * @param {boolean} windows
 */
function quoted(word, windows) {
    if (windows) {
        if (/^[\w./\\:=+-]+$/.test(word)) {
            return word;
        }
        return /[$%!`"“-„]|\\$/.test(word) ? `'${word.replace(/['‘-‛]/g, '$&$&')}'` : `"${word}"`;
    }
    return /^[\w./:+,@-][\w./:=+,@-]*$/.test(word) ? word : `'${word.replace(/'/g, `'\\''`)}'`;
}

/**
 * "--name=value" is easier to read as two words, unless the value would pass for an option.
 * @param {Command} command
 * @param {string} verb
 * @param {string[]} inputs
 * @param {string[]} options
 */
function commandLine(command, verb, inputs, options) {
    const words = options.flatMap(option => {
        const [, name, value] = /^(--[\w-]+)=((?!-\D).*)$/s.exec(option) ?? [];
        return name ? [name === '--output' ? '-o' : name, value] : [option];
    });
    const paths = inputs.map(input => (input.startsWith('-') ? `./${input}` : input));
    return ['eyelevel', verb, ...paths, ...words].map(word => quoted(word, command.windows));
}

/** @param {Command} command @param {string} name */
function optionValue(command, name) {
    return command.options.find(option => option.startsWith(`${name}=`))?.slice(name.length + 1);
}

/** @param {string} path */
function withoutExtension(path) {
    return path.replace(/\.[^./\\]*$/, '');
}

/**
 * The build again, with `added` in place of any options of their names.
 * @param {Command} command
 * @param {string[]} added
 */
function rebuildLine(command, added) {
    const names = added.map(option => option.split('=')[0]);
    const kept = command.options.filter(option => !names.includes(option.split('=')[0]));
    return commandLine(command, 'build', command.inputs, [...kept, ...added]);
}

/**
 * A command for one unit, with those of the build's options that it needs.
 * @param {Command} command
 * @param {'calibrate' | 'retouch'} verb
 * @param {Input} input
 * @param {string[]} added
 */
function unitLine(command, verb, input, added) {
    const unused = Object.entries(FORMAT_OPTIONS).filter(([kind]) => !input.takes.includes(kind));
    const options = (verb === 'calibrate' ? command.surveyOptions : command.redrawOptions)
                        .filter(option => !unused.some(([, form]) => form.test(option)));
    return commandLine(command, verb, [input.path], [...options, ...added]);
}

/**
 * @param {Command} command
 * @param {Unit} unit
 * @param {Input} input
 * @returns {Advice}
 */
function calibrationAdvice(command, unit, input) {
    const folder = optionValue(command, '--calib') ?? NEW_CALIBRATIONS;
    const file = unit.calibration ?? `${folder.replace(/[/\\]$/, '')}/${withoutExtension(unit.name)}.json`;
    const edits = CAMERA_KEYS.filter(key => key in state.proposal)
                      .map(key => `${CAMERA_OPTIONS[key]}=${state.proposal[key]}`);
    return {
        purpose: edits.length > 0 ? 'Keep these values, and build again' :
                                    'Change a value above, or edit the file that the first line writes',
        lines: [
            unitLine(command, 'calibrate', input, [`--output=${file}`, ...edits]),
            rebuildLine(command, [`--calib=${folder}`])
        ],
    };
}

/**
 * @param {Command} command
 * @param {Unit} unit
 * @param {?Album} album
 * @param {number | undefined} frame The output's, that is being shown.
 * @returns {Advice[]}
 */
function adviceFor(command, unit, album, frame) {
    const {input} = unit;
    if (!input || (album && !album.hasBefore)) {
        return [];
    }
    if (unit.state === 'failed') {
        return [{purpose: 'Once that is mended, build again', lines: [rebuildLine(command, [])]}];
    }
    if (!unit.thumbnail) {
        const purpose = 'Replace it, and every other output that was changed';
        return [{purpose, lines: [rebuildLine(command, ['--force'])]}];
    }
    const advice = [calibrationAdvice(command, unit, input)];
    if (unit.figures?.carved) {
        const edited = unit.calibration ? [`--output=${unit.calibration}`] : [];
        const lines = [unitLine(command, 'calibrate', input, [...edited, '--plot'])];
        advice.push({purpose: 'Plot how each direction fits', lines});
    }
    if (frame !== undefined && isRedrawn(unit)) {
        const folder = optionValue(command, '--retouch') ?? NEW_RETOUCHES;
        const write = unitLine(command, 'retouch', input, [`--frames=${frame}`, `--output=${folder}`]);
        advice.push({purpose: `Write frame ${frame} to paint on`, lines: [write]}, {
            purpose: 'Build again with your strokes',
            lines: [rebuildLine(command, [`--retouch=${folder}`])]
        });
    }
    return advice;
}
