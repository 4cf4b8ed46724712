// Shows the source around some places. Where the page has no file for a place, it shows the lines
// that the places themselves quote.

/** @param {Place} place */
function fileKey(place) {
    return place.file === undefined ? `named ${place.name}` : `file ${place.file}`;
}

/** @param {Place} place */
function rowNumber(place) {
    return place.row ?? place.line;
}

class SourcePane {
    /**
     * @param {Run} run
     * @param {Place[]} places all that the pane will be asked for
     */
    constructor(run, places) {
        this.run = run;
        this.places = places;
        this.element = element("div.source");
        this.element.tabIndex = 0;
        /** @type {Map<string, {table: HTMLElement, rows: Map<number, HTMLElement>}>} */
        this.listings = new Map();
    }

    /** @param {Place} place */
    linesOf(place) {
        if (place.file !== undefined) return this.run.files[place.file];
        const alike = this.places.filter((other) => fileKey(other) === fileKey(place));
        return Object.fromEntries(alike.map((other) => [other.line, other.source ?? ""]));
    }

    /** @param {Place} place */
    listingOf(place) {
        const known = this.listings.get(fileKey(place));
        if (known) return known;
        const listing = { table: element("table"), rows: new Map() };
        let last = 0;
        for (const [key, text] of Object.entries(this.linesOf(place))) {
            const number = Number(key);
            if (!number) continue;
            if (number > last + 1) listing.table.append(element("tr", element("td", "⋮")));
            const row = element("tr", element("td", key), element("td", text));
            listing.table.append(row);
            listing.rows.set(number, row);
            last = number;
        }
        this.listings.set(fileKey(place), listing);
        return listing;
    }

    /**
     * @param {Place} place
     * @param {number} below for a later line of the place's statement
     */
    rowOf(place, below = 0) {
        return this.listingOf(place).rows.get(rowNumber(place) + below);
    }

    /**
     * Scrolls only if the line is near an edge or out of sight, so that a loop stands still.
     * @param {Place} place
     */
    show(place) {
        const { table } = this.listingOf(place);
        if (!table.isConnected) this.element.replaceChildren(element("p.place", place.name), table);
        const line = this.rowOf(place)?.getBoundingClientRect();
        const pane = this.element.getBoundingClientRect();
        const margin = pane.height / 6;
        if (line && (line.top < pane.top + margin || line.bottom > pane.bottom - margin))
            this.element.scrollTop += line.top - pane.top - pane.height / 3;
    }
}
