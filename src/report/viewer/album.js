// Loading a unit's album, from this page or from its own file.
'use strict';

/** @type {WeakMap<Element, Album>} */
const receivedAlbums = new WeakMap();

/** @type {WeakMap<Atlas, {colours: HTMLImageElement, masks: ?HTMLImageElement}[]>} */
const sheetImages = new WeakMap();

const READING_POLL = 20;  // milliseconds

/**
 * An album's script calls this.
 * @param {Album} album
 */
function receiveAlbum(album) {
    receivedAlbums.set(/** @type {Element} */ (document.currentScript), album);
}

/** @param {string} src @returns {Promise<HTMLImageElement>} */
function loadImage(src) {
    return new Promise((resolve, reject) => {
        const image = make('img', {src, onerror: reject});
        image.onload = () => resolve(image);
    });
}

/**
 * It waits until the browser has read that far.
 * @param {Unit} unit
 */
async function embeddedAlbum({index}) {
    while (document.readyState === 'loading' && !byId(`album-${index}`)?.nextSibling) {
        await new Promise(resolve => setTimeout(resolve, READING_POLL));
    }
    return byId(`album-${index}`)?.textContent ?? '';
}

/** @param {Unit} unit @returns {Promise<Album | undefined>} */
async function runAlbum(unit) {
    const script = make('script');
    const src = unit.albumUrl;
    if (src) {
        await new Promise(
            done => document.head.append(Object.assign(script, {src, onload: done, onerror: done})));
    } else {
        script.text = await embeddedAlbum(unit);
        document.head.append(script);
    }
    script.remove();
    return receivedAlbums.get(script);
}

/**
 * Fails if the album is missing or damaged.
 * @param {Unit} unit
 */
async function loadAlbum(unit) {
    const album = await runAlbum(unit);
    if (!album) {
        throw new Error(`${unit.name} has no album`);
    }
    await Promise.all(album.sides.map(async atlas => {
        const sheets = atlas.sheets.map(async ({colours, masks}) => ({
                                            colours: await loadImage(colours),
                                            masks: masks ? await loadImage(masks) : null,
                                        }));
        sheetImages.set(atlas, await Promise.all(sheets));
    }));
    return album;
}
