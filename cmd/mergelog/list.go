package main

import (
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mergelog/model"
	"mergelog/model/text"
)

func (a *app) list(cmd *cobra.Command, args []string) error {
	a.rowsOnly = !a.json || a.countBy != ""
	h, rows, err := a.search(cmd.Context(), args)
	if err != nil {
		return err
	}
	limit := uint(math.MaxInt)
	if cmd.Flags().Changed("max-count") {
		limit = a.limit
	}
	if a.countBy != "" {
		tallies := countBy(h, rows, a.countBy)
		return a.writeTallies(tallies[:min(limit, uint(len(tallies)))])
	}
	return a.writeRows(h, rows[:min(limit, uint(len(rows)))])
}

func (a *app) writeRows(h *model.Snapshot, rows []model.Row) (err error) {
	for _, row := range rows {
		if a.json {
			err = a.writeJSON(newMergeJSON(h, row))
		} else {
			_, err = a.out.WriteString(summary(h, row) + "\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// summary is a merge on one line: number, date, title, author, labels and links.
func summary(h *model.Snapshot, row model.Row) string {
	m := &h.Merges[row]
	line := m.Ref() + strings.Repeat(" ", max(0, 6-len(m.Ref()))) + "  " + m.Date() + "  " + m.Title
	if m.Author != "" {
		line += "  (" + m.Author + ")"
	}
	var marks []string
	for _, l := range h.LabelsOf(row) {
		marks = append(marks, l.Mark()+l.Name)
	}
	if marks = append(marks, m.Badges()...); len(marks) > 0 {
		line += "  [" + strings.Join(marks, ", ") + "]"
	}
	return text.Line(line)
}

func (a *app) batches(cmd *cobra.Command, args []string) error {
	h, rows, err := a.search(cmd.Context(), args)
	if err != nil {
		return err
	}
	seen := map[*model.Batch]bool{nil: true}
	slices.Sort(rows)
	for _, row := range rows {
		batch := h.BatchOf(row)
		if seen[batch] {
			continue
		}
		seen[batch] = true
		newest := &h.Merges[batch.Members[0]]
		if a.json {
			err = a.writeJSON(batchJSON{newBatchRefJSON(h, batch), h.MemberNumbers(batch), timeJSON(newest)})
		} else {
			err = a.printf("%s  %s\n", newest.Date(), h.DescribeBatch(batch, 0))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) labels(cmd *cobra.Command, args []string) error {
	a.rowsOnly = true
	h, rows, err := a.search(cmd.Context(), args)
	if err != nil {
		return err
	}
	return a.writeTallies(h.CountLabels(rows, ""))
}
