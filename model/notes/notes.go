// Package notes drafts release notes from a list of merges.
package notes

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
)

// Options shape a draft.
type Options struct {
	// Group is the label family to group by. If it is empty, the first of sig,
	// kind and area that the entries have is used.
	Group string
	// Titles also lists the merges that have no note, by title.
	Titles bool
	// Query is what chose the merges.
	Query query.Query
}

// Draft is the notes for some merges, each of which is in one of its lists.
type Draft struct {
	history *model.History
	options Options
	// noted have a release note, or a title that announces a breaking change; the
	// silent have a body without one; the unrecorded have no body, so nothing says
	// whether they had a note.
	noted, silent, unrecorded []model.Row
}

// New sorts the rows into a draft. A backport is left out if its sources are in.
func New(h *model.History, rows []model.Row, options Options) *Draft {
	d := &Draft{history: h, options: options}
	rows = slices.Sorted(slices.Values(rows))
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
	for _, family := range []string{"sig", "kind", "area"} {
		if d.options.Group == "" && len(h.CountLabels(d.Rows(), family+"/")) > 0 {
			d.options.Group = family
		}
	}
	return d
}

func repeats(m *model.Merge, sorted []model.Row) bool {
	return m.Has(model.CherryPickOf) && !slices.ContainsFunc(m.Links, func(link model.Link) bool {
		_, listed := slices.BinarySearch(sorted, link.Row)
		return link.Relation == model.CherryPickOf && !listed
	})
}

// Rows returns the merges that the draft lists.
func (d *Draft) Rows() []model.Row {
	if d.options.Titles {
		return slices.Concat(d.noted, d.unrecorded, d.silent)
	}
	return d.noted
}

// Coverage says how much of the range the notes can speak for.
func (d *Draft) Coverage() string {
	total := len(d.noted) + len(d.silent) + len(d.unrecorded)
	s := fmt.Sprintf("Of %s: %s with a release note, %s with a body but no note, and %s with no recorded body or note.",
		text.Count(total, "pull request"), text.Number(len(d.noted)), text.Number(len(d.silent)), text.Number(len(d.unrecorded)))
	if len(d.unrecorded) > 0 {
		s += " Git does not hold the notes of those, so this is not a complete upgrade checklist."
	}
	if !d.options.Titles && total > len(d.noted) {
		s += " `mergelog notes --titles` lists the rest by title."
	}
	return s
}

// Markdown returns the draft, safe to print.
func (d *Draft) Markdown() string {
	h := d.history
	var out strings.Builder
	subject := h.Range
	if terms := d.options.Query.String(); terms != "" {
		subject += " (" + terms + ")"
	}
	fmt.Fprintf(&out, "# Release notes for %s\n\n%s\n", escape(subject), d.Coverage())
	section := func(heading string, rows []model.Row) {
		if len(rows) > 0 {
			fmt.Fprintf(&out, "\n%s\n\n", heading)
			for _, row := range rows {
				out.WriteString(d.entry(&h.Merges[row]))
			}
		}
	}
	grouped := func(level string, rows []model.Row) {
		groups := map[string][]model.Row{}
		for _, row := range rows {
			name := d.groupOf(row)
			groups[name] = append(groups[name], row)
		}
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			if name != "" {
				section(level+" "+escape(name), groups[name])
			}
		}
		section(level+" Other", groups[""])
	}
	urgent := func(row model.Row) bool { return h.Merges[row].ActionRequired }
	section("## Action required", slices.DeleteFunc(slices.Clone(d.noted), func(row model.Row) bool { return !urgent(row) }))
	grouped("##", slices.DeleteFunc(slices.Clone(d.noted), urgent))
	if d.options.Titles {
		for i, rows := range [][]model.Row{d.unrecorded, d.silent} {
			if len(rows) > 0 {
				out.WriteString([]string{"\n## No recorded body or note\n", "\n## No release note\n"}[i])
				grouped("###", rows)
			}
		}
	}
	return text.Safe(out.String())
}

// groupOf picks one label of the family, so that a merge is listed once: the one
// that the query asked for, or else the most certain.
func (d *Draft) groupOf(row model.Row) (name string) {
	for _, l := range d.history.LabelsOf(row) {
		if l.Family() == d.options.Group && (name == "" || d.options.Query.Names(l)) {
			name = l.Name
		}
	}
	return name
}

func (d *Draft) entry(m *model.Merge) string {
	note := cmp.Or(strings.TrimSpace(m.Note), escape(m.Title))
	lines := slices.DeleteFunc(strings.Split(note, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	lines[0] = strings.TrimPrefix(strings.TrimPrefix(lines[0], "- "), "* ")

	ref := m.Ref()
	if m.URL != "" {
		ref = "[" + ref + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(m.URL) + ")"
	}
	author := escape(m.Author)
	if m.ByLogin {
		author = "@" + author
	}
	credit := "(" + ref + ", " + author + ")"
	for _, link := range m.Links {
		if link.Relation == model.RevertedBy || link.Relation == model.RelandedBy {
			credit += " **" + link.Relation.String() + " " + escape(d.history.Describe(m, link))
			if !d.history.Contains(link.Row) {
				credit += ", outside this range"
			}
			credit += "**"
		}
	}
	// A note's last line may close a fence or a list, so a long note's credit gets a line of its own.
	if len(lines) > 1 {
		return "- " + strings.Join(lines, "\n  ") + "\n\n  " + credit + "\n"
	}
	return "- " + lines[0] + " " + credit + "\n"
}

// escape keeps a title or name from being read as markup. Code spans
// are left alone, since a backslash shows inside them.
func escape(s string) string {
	parts := strings.Split(text.Line(s), "`")
	for i := range parts {
		if i%2 == 0 || i == len(parts)-1 {
			parts[i] = markup.ReplaceAllStringFunc(parts[i], func(mark string) string {
				return `\` + mark[:1] + strings.ReplaceAll(mark[1:], "_", `\_`)
			})
		}
	}
	return strings.Join(parts, "`")
}

// An underscore inside a word starts no emphasis, so snake_case stays readable.
var markup = regexp.MustCompile(`[\\<\[\]*~]|\b_+|&#?\w+;|^(?:#+ |>)`)
