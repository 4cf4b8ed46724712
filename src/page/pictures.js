// Draws which work-items have failed, or which elements of a buffer differ. A picture has a few
// thousand cells at most, however large its launch or its buffer is.

/**
 * @typedef {[x: number, y: number, width: number, height: number]} Box
 * @typedef {{boxes: Box[], share: number, label: string}} Cell
 * @typedef {object} Picture
 * @property {number} width
 * @property {number} height
 * @property {Box[]} ground all that could have failed
 * @property {Cell[]} cells
 * @property {[topLeft: string, bottomRight: string]} corners
 * @property {string} caption
 */

const CELLS_IN_ROW = 64;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children);
    return made;
}

/** @param {Picture} picture */
function draw({ width, height, ground, cells, corners, caption }) {
    const [mostWide, mostHigh, largestCell, thinnest, labelHeight] = [384, 240, 24, 2, 16];
    const scale = Math.min(mostWide / width, mostHigh / height, largestCell);
    const [wide, high] = [width, height].map((length) => Math.max(length * scale, 12));
    const rectangle = (/** @type {Box} */ [x, y, w, h]) =>
        shape("rect", {
            x: Math.min((x / width) * wide, wide - thinnest),
            y: Math.min((y / height) * high, high - thinnest) + labelHeight,
            width: Math.max((w / width) * wide, thinnest),
            height: Math.max((h / height) * high, thinnest),
        });
    // One failure among a million must show, so no cell is fainter than a third.
    const most = Math.max(...cells.map((cell) => cell.share));
    const marks = cells.map(({ boxes, share, label }) =>
        shape(
            "g",
            { class: "cell", "fill-opacity": (1 + (2 * share) / most) / 3 },
            shape("title", {}, label),
            ...boxes.map(rectangle),
        ),
    );
    const total = high + 2 * labelHeight;
    const right = wide > 120 ? { x: wide, "text-anchor": "end" } : { x: 0, "text-anchor": "start" };
    const drawing = shape(
        "svg",
        { width: mostWide, height: total, viewBox: `0 0 ${mostWide} ${total}`, role: "img" },
        shape("text", { x: 0, y: labelHeight - 4 }, corners[0]),
        shape("text", { ...right, y: total - 4 }, corners[1]),
        shape("g", { class: "ground" }, ...ground.map(rectangle)),
        ...marks,
    );
    drawing.setAttribute("aria-label", caption);
    return element("figure", drawing, element("figcaption", caption));
}

/**
 * @param {number} start
 * @param {number} end
 */
function spanText(start, end) {
    return end - start > 1 ? `${start} to ${end - 1}` : `${start}`;
}

/**
 * The boxes that a run of consecutive things takes, in rows of this width.
 * @param {number} start
 * @param {number} end
 * @param {number} width
 */
function runBoxes(start, end, width) {
    /** @type {Box[]} */
    const boxes = [];
    while (start < end) {
        const x = start % width;
        const rows = x ? 0 : Math.floor((end - start) / width);
        const length = rows ? width : Math.min(end - start, width - x);
        boxes.push([x, Math.floor(start / width), length, rows || 1]);
        start += length * (rows || 1);
    }
    return boxes;
}

/**
 * Lays out things that have one axis, in rows.
 * @param {{size: number, offset: number, perCell: number, width: number}} line
 * @param {[cell: number, count: number][]} counts
 * @param {(count: number, span: string) => string} describe
 * @returns {Picture}
 */
function linePicture({ size, offset, perCell, width }, counts, describe) {
    // Rows of the user's own are drawn to scale. In ours, a row is as high as a cell is wide.
    const rowHeight = width ? 1 : perCell;
    width ||= Math.min(size, CELLS_IN_ROW * perCell);
    const boxesOf = (/** @type {number} */ start, /** @type {number} */ end) =>
        runBoxes(start, end, width).map(
            ([x, y, w, h]) => /** @type {Box} */ ([x, y * rowHeight, w, h * rowHeight]),
        );
    const endOf = (/** @type {number} */ cell) => Math.min(size, (cell + 1) * perCell);
    const spanOf = (/** @type {number} */ first, /** @type {number} */ last) =>
        spanText(offset + first * perCell, offset + endOf(last));
    const total = counts.reduce((sum, [, count]) => sum + count, 0);
    return {
        width,
        height: Math.ceil(size / width) * rowHeight,
        ground: boxesOf(0, size),
        cells: counts.map(([cell, count]) => ({
            boxes: boxesOf(cell * perCell, endOf(cell)),
            share: count / (endOf(cell) - cell * perCell),
            label: describe(count, spanOf(cell, cell)),
        })),
        corners: [`${offset}`, `${offset + size - 1}`],
        caption:
            describe(total, spanOf(counts[0][0], counts[counts.length - 1][0])) +
            (size > width ? `. A row is ${numberText(width)}` : "") +
            (perCell > 1 ? `. A cell is ${numberText(perCell)}.` : "."),
    };
}

/**
 * @param {number} count
 * @param {string} span
 */
function failuresText(count, span) {
    return `${counted(count, "failure")} at ${span}`;
}

/**
 * Lays out work-items with two or three axes. The layers of the third stand in rows.
 * @param {Grid} grid
 * @returns {Picture}
 */
function boxPicture({ size, offset, per_cell: perCell, cells }) {
    const axes = size[2] > 1 ? [0, 1, 2] : [0, 1];
    const layers = Math.ceil(size[2] / perCell[2]);
    const across = Math.min(layers, Math.ceil(Math.sqrt((layers * size[1]) / size[0])));
    const gap = Math.max(size[0], size[1]) / 10;
    const cornerOf = (/** @type {number} */ layer) => [
        (layer % across) * (size[0] + gap),
        Math.floor(layer / across) * (size[1] + gap),
    ];
    const endOf = (/** @type {number[]} */ cell, /** @type {number} */ axis) =>
        Math.min(size[axis], (cell[axis] + 1) * perCell[axis]);
    const spanOf = (/** @type {number[]} */ first, /** @type {number[]} */ last) =>
        axes
            .map((axis) => {
                const start = offset[axis] + first[axis] * perCell[axis];
                return `${"xyz"[axis]} ${spanText(start, offset[axis] + endOf(last, axis))}`;
            })
            .join(", ");
    const [least, most] = [Math.min, Math.max].map((pick) =>
        axes.map((axis) => pick(...cells.map((cell) => cell[axis]))),
    );
    const total = cells.reduce((sum, cell) => sum + cell[3], 0);
    const cellSize = axes.map((axis) => perCell[axis]);
    return {
        width: across * (size[0] + gap) - gap,
        height: Math.ceil(layers / across) * (size[1] + gap) - gap,
        ground: Array.from({ length: layers }, (_, layer) => {
            const [x, y] = cornerOf(layer);
            return [x, y, size[0], size[1]];
        }),
        cells: cells.map((cell) => {
            const [x, y] = cornerOf(cell[2]);
            const [w, h, d] = [0, 1, 2].map(
                (axis) => endOf(cell, axis) - cell[axis] * perCell[axis],
            );
            return {
                boxes: [[x + cell[0] * perCell[0], y + cell[1] * perCell[1], w, h]],
                share: cell[3] / (w * h * d),
                label: failuresText(cell[3], spanOf(cell, cell)),
            };
        }),
        corners: [
            `(${axes.map((axis) => offset[axis]).join(", ")})`,
            `(${axes.map((axis) => offset[axis] + size[axis] - 1).join(", ")})`,
        ],
        caption:
            failuresText(total, spanOf(least, most)) +
            (layers > 1 ? ". Each panel is one layer of cells along z" : "") +
            (Math.max(...cellSize) > 1 ? `. A cell is ${cellSize.join(" × ")}.` : "."),
    };
}

/** @param {Grid | undefined} grid */
function drawGrid(grid) {
    if (!grid?.cells.length) return [];
    if (grid.size[1] > 1 || grid.size[2] > 1) return [draw(boxPicture(grid))];
    const line = {
        size: grid.size[0],
        offset: grid.offset[0],
        perCell: grid.per_cell[0],
        width: 0,
    };
    const counts = grid.cells.map(([x, , , count]) => /** @type {[number, number]} */ ([x, count]));
    return [draw(linePicture(line, counts, (count, span) => failuresText(count, `x ${span}`)))];
}

/** @param {BufferMap} map */
function drawMap({ buffer, elements, width, per_cell: perCell, cells }) {
    const counts = [...cells.entries()].filter(([, count]) => count);
    const describe = (/** @type {number} */ count, /** @type {string} */ span) =>
        `${counted(count, "difference")} in ${buffer}[${span}]`;
    const line = { size: elements, offset: 0, perCell, width };
    return counts.length ? [draw(linePicture(line, counts, describe))] : [];
}

/** @param {FaultRecord} record */
function picturesOf(record) {
    if (record.map)
        return section(`Where ${record.map.buffer} differs`, "div", drawMap(record.map));
    const launch = drawGrid(record.in_launch);
    const lack = record.group_id ? [element("p.faint", "No picture was kept for this check.")] : [];
    return [
        ...section(
            `Work-items that failed in launch ${record.launch}`,
            "div",
            launch.length ? launch : lack,
        ),
        ...section("The same, by their place in the work-group", "div", drawGrid(record.in_group)),
    ];
}
