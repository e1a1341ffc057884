// What src/report/*.c writes for these scripts. Lengths are in box pixels and angles in degrees, as in
// eyelevel/base.h. Only the type checker reads this file.

/**
 * @typedef {object} Unit An entry of the list.
 * @property {string} name
 * @property {?string} title
 * @property {'built' | 'skipped' | 'failed'} state
 * @property {?string} message
 * @property {{text: string, frame: ?number}[]} warnings
 * @property {?{carved: number, lifted: number, copied: number, fit: ?number, guessed: ?number}} figures
 * @property {?{name: string, mount: Mount}} hull
 * @property {?Input} input
 * @property {?string} calibration
 * @property {?string} thumbnail A URL; null if it has no album.
 * @property {number} index Added by openReport, as is the next.
 * @property {string} [albumUrl] Absent where the page holds the album.
 */

/** @typedef {{path: string, takes: string[]}} Input With the kinds of option that its format takes. */

/** @typedef {[right: number, forward: number, up: number]} Mount */

/**
 * @typedef {object} Command The build's command line.
 * @property {string[]} inputs
 * @property {string[]} options
 * @property {string[]} surveyOptions
 * @property {string[]} redrawOptions
 * @property {boolean} windows
 */

/**
 * @typedef {object} Album
 * @property {'remastered' | 'classic' | 'other'} art
 * @property {boolean} hasBefore
 * @property {number} elevation
 * @property {boolean} forMod
 * @property {boolean} tiltStored
 * @property {?Camera} camera
 * @property {{first: number, last: number, treatment: 'carve' | 'lift' | 'copy', iou: ?number, reason:
 * string}[]} sets
 * @property {View[][]} poses Each right round, with the mirrored directions too.
 * @property {View[]} stills
 * @property {Clip[]} animations Those that the file names.
 * @property {Atlas[]} sides Before and after, or just one of them.
 */

/** @typedef {{name: string, steps: {pose: number, seconds: number}[]}} Clip Stills count after poses. */

/** @typedef {{tilt: number, axis: number, ground: number}} Camera */

/**
 * @typedef {object} View
 * @property {number} heading
 * @property {([frame: number, mirrored: boolean] | null)[]} picks One for each side.
 */

/**
 * @typedef {object} Atlas
 * @property {number} boxWidth
 * @property {number} boxHeight
 * @property {number} texelSize
 * @property {number} shrinkage Texels to a side of a sheet's pixel.
 * @property {boolean} hardEdged
 * @property {Frame[]} frames
 * @property {{colours: string, masks: ?string}[]} sheets URLs.
 */

/**
 * Its width and height are in texels, and (x, y) is its corner in the sheet.
 * @typedef {[left: number, top: number, width: number, height: number, sheet: number, x: number, y: number]}
 * Frame
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */
