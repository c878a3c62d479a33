package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/text"
)

func (a *app) show(cmd *cobra.Command, args []string) error {
	h, err := a.load(cmd.Context())
	if err != nil {
		return err
	}
	rows, err := a.find(cmd.Context(), h, args[0])
	if err != nil {
		return err
	}
	rows = h.Prefer(rows)
	if len(rows) > 1 {
		var others []string
		for _, row := range rows[1:] {
			m := &h.Merges[row]
			others = append(others, fmt.Sprintf("%s (%s, %s)", m.ID(), m.Date(), m.Title))
		}
		warn(args[0] + " also names " + strings.Join(others, ", "))
	}
	m := &h.Merges[rows[0]]
	change, err := a.repo.Files(h.Index, m)
	if err != nil {
		return err
	}
	if a.diff {
		return a.showDiff(cmd.Context(), h, rows[0], change)
	}
	if change.Absent != "" {
		warn(change.Absent)
	}
	if a.json {
		return a.writeJSON(newDetailJSON(h, rows[0], change))
	}
	return a.printf("%s", describe(h, rows[0], change, ""))
}

// find takes a name as a number, then a merge's URL or id, then a line of a file, then any revision.
func (a *app) find(ctx context.Context, h *model.Snapshot, name string) ([]model.Row, error) {
	number, notNumber := strconv.Atoi(strings.TrimLeft(name, "#!"))
	if rows := h.Numbered(number); notNumber == nil && rows != nil {
		return rows, nil
	}
	if strings.Contains(name, "://") {
		return findURL(h, name)
	}
	if row := h.RowOf(name); row != model.NoRow && strings.Contains(name, ":") {
		return []model.Row{row}, nil
	}
	if _, isLine := model.ParsePlace(name); isLine && !strings.HasPrefix(name, ":/") {
		return a.findLine(ctx, h, name)
	}
	hash, err := a.repo.Resolve(name)
	// Four digits of a mistyped number are the start of some hash in any large history.
	if notNumber == nil && (err != nil || len(name) < 7) {
		return nil, fmt.Errorf("no merged pull request has the number %d; fetch newer history, or name its branch with -r", number)
	} else if err != nil {
		return nil, err
	}
	if rows := h.Bringing(h.Graph.Find(hash)); rows != nil {
		return rows, nil
	}
	return nil, errors.New("no merge in " + h.Range + " or a release branch brought in " + hash.Short() + "; name its branch with -r")
}

// findURL also takes the address of a pull request's tab or comment.
func findURL(h *model.Snapshot, url string) ([]model.Row, error) {
	for row := range h.Merges {
		own := h.Merges[row].URL
		if rest, ok := strings.CutPrefix(url, own); ok && own != "" && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
			return []model.Row{model.Row(row)}, nil
		}
	}
	return nil, fmt.Errorf("no merged pull request is known at %s; give its number", url)
}

// describe puts indent before each line of the body.
func describe(h *model.Snapshot, row model.Row, change model.Change, indent string) string {
	m := &h.Merges[row]
	var out strings.Builder
	line := func(s string) { out.WriteString(text.Line(s) + "\n") }
	line(m.Ref() + " " + m.Title)
	line("")
	for _, fact := range h.Facts(row) {
		line(fmt.Sprintf("%-16s %s", fact.Name, fact.Value))
	}
	if cleaned := body.Clean(m.Body); cleaned != "" {
		out.WriteString("\n" + indent + strings.ReplaceAll(cleaned, "\n", "\n"+indent) + "\n")
	}
	if standIns := h.StandIns(m); standIns != nil {
		out.WriteString("\nNo body is recorded; these are its commit messages.\n")
		for _, c := range standIns {
			out.WriteString("\n    " + strings.ReplaceAll(strings.TrimSpace(c.Message), "\n", "\n    ") + "\n")
		}
	}
	out.WriteString("\n" + text.Count(len(m.Commits), "commit") + "\n")
	for _, id := range m.Commits {
		c := &h.Graph.Commits[id]
		line("  " + c.Hash.Short() + "  " + c.Subject() + "  (" + h.AuthorOf(c) + ")")
	}
	files := change.Entries()
	if files != nil || change.Absent == "" {
		out.WriteString("\n" + text.Count(len(files), "file") + "\n")
	}
	for _, file := range files {
		line(strings.TrimSuffix("  "+file.Letter()+"  "+file.Name()+"  ("+strings.Join(file.Remarks(), ", ")+")", "  ()"))
	}
	return out.String()
}
