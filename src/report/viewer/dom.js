// Finding and making elements. Text only ever enters the page as text.
'use strict';

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/** @param {Element} button @param {boolean} pressed */
function press(button, pressed) {
    button.setAttribute('aria-pressed', String(pressed));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
    return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
