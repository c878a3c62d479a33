// Package notes drafts release notes from a list of merges.
package notes

import (
	"fmt"
	"slices"
	"sync"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
)

// ByRelease is the Group that makes a whole changelog, with a part for each release.
const ByRelease = "release"

// Options shape a draft.
type Options struct {
	// Group is the label family to group by, or ByRelease. If it is empty, it is
	// whichever of sig, kind and area sorts the entries best.
	Group string
	// Titles also lists the merges that have no note, by title.
	Titles bool
	// Query is what chose the merges.
	Query query.Query
}

// Draft is the notes for some merges, each of which is in one of its lists.
type Draft struct {
	history *model.Snapshot
	options Options
	// noted have a release note, or a title that announces a breaking change; the
	// silent have a body without one; the unrecorded have no body, so nothing says
	// whether they had a note.
	noted, silent, unrecorded []model.Row
	outline                   func() *outline
}

// New sorts the items, which are of that snapshot, into a draft. A backport is left out if its sources are in, unless it is partial.
func New(h *model.Snapshot, items []model.Item, options Options) *Draft {
	d := &Draft{history: h, options: options}
	rows := make([]model.Row, len(items))
	for i, item := range items {
		rows[i] = item.Row
	}
	slices.Sort(rows)
	for _, row := range rows {
		switch m := &h.Merges[row]; {
		case repeats(m, rows):
		case m.Note != "" || m.ActionRequired:
			d.noted = append(d.noted, row)
		case m.Body != "":
			d.silent = append(d.silent, row)
		default:
			d.unrecorded = append(d.unrecorded, row)
		}
	}
	d.outline = sync.OnceValue(func() *outline { return newOutline(h, rows, options) })
	return d
}

func among(sorted []model.Row, row model.Row) bool {
	_, found := slices.BinarySearch(sorted, row)
	return found
}

func repeats(m *model.Merge, sorted []model.Row) bool {
	return m.Has(model.CherryPickOf) && !slices.ContainsFunc(m.Links, func(link model.Link) bool {
		return link.Relation == model.CherryPickOf && (link.Partial || !among(sorted, link.Row))
	})
}

// Items returns the merges that the draft draws on, reverted ones too.
func (d *Draft) Items() []model.Item {
	if d.options.Titles {
		return d.history.Items(slices.Concat(d.noted, d.unrecorded, d.silent))
	}
	return d.history.Items(d.noted)
}

// Parts returns the notes as they are published: one part, or with ByRelease one for each release, newest first.
func (d *Draft) Parts() []Part { return d.outline().parts }

// Listed counts the merges in the Parts.
func (d *Draft) Listed() int { return d.outline().listed }

// Coverage says how much of the range the notes can speak for.
func (d *Draft) Coverage() string {
	total := len(d.noted) + len(d.silent) + len(d.unrecorded)
	s := fmt.Sprintf("Of %s: %s with a release note, %s with a body but no note, and %s with no recorded body or note.",
		text.Count(total, "pull request"), text.Number(len(d.noted)), text.Number(len(d.silent)), text.Number(len(d.unrecorded)))
	if len(d.unrecorded) > 0 {
		s += " Git does not hold the notes of those, so this is not a complete upgrade checklist. `mergelog --sync` gets any that the forge holds."
	}
	if n := d.history.AbsentChangelogs; n > 0 {
		s += " This partial clone lacks " + text.Count(n, "changelog") + ", which may hold more notes; `git fetch --refetch --no-filter` gets what is missing."
	}
	if !d.options.Titles && total > len(d.noted) {
		s += " `mergelog notes --titles` lists the rest by title."
	}
	return s
}

// Remarks are for whoever publishes the Parts: what they leave out, and what in them is a guess.
func (d *Draft) Remarks() []string {
	o, remarks := d.outline(), []string{d.Coverage()}
	if o.inferred > 0 {
		remarks = append(remarks, fmt.Sprintf("Placed by an inferred label: %s of %s listed. --no-infer puts those under %q.",
			text.Number(o.inferred), text.Number(o.listed), otherHeading))
	}
	if len(o.cancelled) > 0 {
		const named = 12
		refs := ""
		for _, row := range o.cancelled[:min(named, len(o.cancelled))] {
			refs += " " + d.history.Merges[row].Ref()
		}
		if more := len(o.cancelled) - named; more > 0 {
			refs += " and " + text.Number(more) + " more"
		}
		remarks = append(remarks, "Left out, since a change and its revert cancel:"+refs+".")
	}
	return remarks
}
