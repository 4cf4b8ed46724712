// Makes the page's elements. Users' text only ever becomes text nodes, and never markup.

/**
 * @param {string} name a tag, with any classes after dots
 * @param {...(Node | string)} children
 */
function element(name, ...children) {
    const [tag, ...classes] = name.split(".");
    const made = document.createElement(tag);
    made.classList.add(...classes);
    made.append(...children);
    return made;
}

/**
 * @param {() => void} act
 * @param {...(Node | string)} children
 */
function button(act, ...children) {
    const made = element("button", ...children);
    made.addEventListener("click", act);
    return made;
}

/**
 * A heading with its contents, or nothing if there are none.
 * @param {string} title
 * @param {string} name the element that holds the contents
 * @param {(Node | string)[]} contents
 */
function section(title, name, contents) {
    const body = element(name);
    for (const part of contents) body.append(part);
    return contents.length ? [element("h3", title), body] : [];
}

/** @param {number} count */
function numberText(count) {
    return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Place | undefined} place */
function placeText(place) {
    return !place ? "" : place.line ? `${place.name}:${place.line}` : place.name;
}
